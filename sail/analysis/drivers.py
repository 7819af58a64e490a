"""The words and hashtags that drive each class across many texts."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from sail.model.explanation.explanation import MIN_CONTRIBUTION, Explanation

SILENT = ("mention", "link", "url", "punctuation", "number")


class Driver(NamedTuple):
    term: str
    pull: float  # its contribution to the log-odds, summed over the texts
    texts: int


def drivers(explanations: Iterable[Explanation], label: object) -> list[Driver]:
    """Rank terms by their total contribution to a label, over the texts that got it.

    Parameters
    ----------
    explanations : iterable of Explanation
        As `Model.explain_many` gives them.
    label
        One of the model's classes.

    Returns
    -------
    list of Driver
        Each has the ``term``, its total as ``pull``, and the number of ``texts`` that have it.

    Examples
    --------
    >>> import sail
    >>> drivers(sail.load().explain_many(["the soup was awful"]), "negative")[0].term
    'awful'
    """
    totals: defaultdict[str, float] = defaultdict(float)
    texts: Counter[str] = Counter()
    for each in explanations:
        if each.label != label:
            continue
        column, terms = each.classes.index(label), set()
        for piece in each.pieces:
            # Small contributions are left out, or "the" would lead by sheer number.
            if piece.kind not in SILENT and piece.pull[column] >= MIN_CONTRIBUTION:
                term = piece.text if piece.kind == "emoticon" else piece.text.lower()
                term += " (negated)" if piece.negated else ""
                totals[term] += piece.pull[column]
                terms.add(term)
        texts.update(terms)
    found = [Driver(term, total, texts[term]) for term, total in totals.items()]
    return sorted(found, key=lambda driver: (-driver.pull, driver.term))
