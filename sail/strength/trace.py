"""The word-by-word account of a text's strengths. Offsets count characters of the text."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cache
from typing import Any

import numpy as np

from sail._core.arrays import Floats
from sail.strength.lists import MAX_VALENCE, strength_of
from sail.strength.lookup import MEANINGS
from sail.strength.rules import Rules
from sail.strength.scoring import USUAL_LENGTH, rounded
from sail.strength.words import Applied, ListedWords, Role
from sail.text.elongation import respelled
from sail.text.keys import MISSING
from sail.text.tokens import Tokens

_ROLE_NAMES = {
    Role.SLANG: "slang",
    Role.BOOSTER: "booster",
    Role.NEGATOR: "negator",
}
_NAMED = sum(_ROLE_NAMES)
_SHOWN = MEANINGS | Role.RESPELLED


@dataclass(slots=True)
class Step:
    """A word, idiom, emoticon or mark that a list holds or a rule touched."""

    text: str
    start: int
    end: int
    read_as: str  # in lower case, after spelling correction
    term: str | None  # the entry that it matched, such as "happ*"
    listed: float | None  # that entry's strength
    positive: float  # 1 to 5, after the rules
    negative: float  # -1 to -5
    rules: tuple[str, ...]


@dataclass(slots=True)
class Trace:
    positive: int
    negative: int
    words: list[Step]
    unrounded: tuple[float, float]
    rules: tuple[str, ...]  # those that led from the words' strengths to the text's

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        """One line, such as ``very[booster] happy[happ* 3, boosters: 4] = 4 -1``."""
        rules = f" ({', '.join(self.rules)})" if self.rules else ""
        words = "".join(f"{_describe(step)} " for step in self.words)
        return f"{words}= {self.positive} {self.negative}{rules}"


def _describe(step: Step) -> str:
    causes = list(step.rules)
    if step.term is not None:
        entry = "" if step.term == step.read_as else f"{step.term} "
        causes.insert(0, f"{entry}{step.listed:g}")
    final = [value for value in (step.positive, step.negative) if abs(value) > 1]
    changed = final != [step.listed] and (final or abs(step.listed or 1) > 1)
    result = ": " + " ".join(f"{value:g}" for value in final or [1]) if changed else ""
    return f"{step.text}[{', '.join(causes)}{result}]"


@cache
def _rule_names(role: int, applied: int) -> tuple[str, ...]:
    names = [name for bit, name in _ROLE_NAMES.items() if role & bit]
    return (*names, *(rule.name.lower() for rule in Applied if applied & rule))


def _text_rules(steps: list[Step], n_tokens: int, rules: Rules) -> tuple[str, ...]:
    ups, downs = sum(s.positive > 1 for s in steps), sum(s.negative < -1 for s in steps)
    acted = {
        "over_words": rules.over_words == "mean" and ups + downs > 1,
        "over_sentences": rules.over_sentences == "mean" and ups + downs,
        "accumulation": rules.accumulation and max(ups, downs) > 1,
        "opposition": rules.opposition and ups and downs,
        "dilution": rules.dilution and ups + downs and n_tokens > USUAL_LENGTH,
    }
    return tuple(name for name in acted if acted[name])


def build_traces(
    tokens: Tokens,
    texts: Sequence[str],
    found: ListedWords,
    strengths: Floats,
    terms: Sequence[str],
    valences: Floats,
    rules: Rules,
) -> list[Trace]:
    words = found.items
    shown = (words["term"] != MISSING) | (words["applied"] != 0)
    shown |= words["role"] & _SHOWN != 0
    owners = np.arange(len(texts)).repeat(found.first[1:] - found.first[:-1])[shown]
    words = words[shown]
    places, spans = tokens.first[owners] + words["place"], tokens.spans()
    starts, ends = spans[places, 0].tolist(), spans[places + words["length"] - 1, 1].tolist()
    steps: list[list[Step]] = [[] for _ in texts]
    covered = 0
    for i, row, start, end, word in zip(
        places.tolist(), owners.tolist(), starts, ends, words.tolist(), strict=True
    ):
        _, term, role, _, positive, negative, applied, length, singles = word
        if i < covered:
            continue
        covered = i + length
        text = texts[row][start:end]
        read_as, names = text.lower(), _rule_names(role & _NAMED, applied)
        if role & Role.RESPELLED and length == 1:
            form = tokens.form(i).removeprefix("#")
            read_as = respelled(form, singles)
            if read_as != form:
                names = ("spelling", *names)
        entry, listed = None, None
        if term != MISSING:
            entry, listed = terms[term], round(strength_of(float(valences[term])), 2)
        up, down = (round(1 + min(size, MAX_VALENCE), 2) for size in (positive, negative))
        if entry or names:
            steps[row].append(Step(text, start, end, read_as, entry, listed, up, -down, names))
    lengths = found.n_tokens.tolist()
    return [
        Trace(
            whole[0],
            whole[1],
            own,
            (round(up, 2), -round(down, 2)),
            _text_rules(own, n_tokens, rules),
        )
        for own, whole, (up, down), n_tokens in zip(
            steps, rounded(strengths).tolist(), strengths.tolist(), lengths, strict=True
        )
    ]
