"""The words and hashtags that drive each class across many texts."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from sail.model.explanation.explanation import MIN_CONTRIBUTION, Explanation

SILENT = ("mention", "link", "url", "punctuation", "number")


class Driver(NamedTuple):
    term: str
    pull: float  # summed over the texts
    texts: int


def drivers(explanations: Iterable[Explanation], label: object) -> list[Driver]:
    """Terms by their total pull towards ``label`` in the texts that got it, strongest first."""
    pulls: defaultdict[str, float] = defaultdict(float)
    texts: Counter[str] = Counter()
    for each in explanations:
        if each.label != label:
            continue
        column, terms = each.classes.index(label), set()
        for piece in each.pieces:
            # Faint pulls are left out, or "the" would lead by sheer number.
            if piece.kind not in SILENT and piece.pull[column] >= MIN_CONTRIBUTION:
                term = piece.text if piece.kind == "emoticon" else piece.text.lower()
                term += " (negated)" if piece.negated else ""
                pulls[term] += piece.pull[column]
                terms.add(term)
        texts.update(terms)
    found = [Driver(term, pull, texts[term]) for term, pull in pulls.items()]
    return sorted(found, key=lambda driver: (-driver.pull, driver.term))
