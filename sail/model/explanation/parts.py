"""What an explanation consists of.

A *contribution* says how far something moves the log-odds towards each class. It has one number
per class, in the order of ``Explanation.classes``, and sums to zero. Pieces and reasons hold
theirs in the field ``pull``. Offsets count characters of the text.
"""

from dataclasses import dataclass
from typing import Any

Contribution = tuple[float, ...]


@dataclass(slots=True)
class Piece:
    """A word, multi-word expression, hashtag, emoji or other token."""

    text: str
    start: int
    end: int
    kind: str  # "word", "phrase", "hashtag", "emoji", "emoticon", "punctuation", ...
    tag: str  # the ARK tag of its first token
    negated: bool
    words: tuple[str, ...]  # what a hashtag was split into; empty otherwise
    pull: Contribution


@dataclass(slots=True)
class Reason:
    """One feature of the model, on this text."""

    feature: str  # in plain words: "lowest valence among adjectives"
    value: float | None  # None where the text has nothing to measure
    source: str  # the piece that did most to set the value; may be empty
    pull: Contribution


@dataclass(slots=True)
class Contrast:
    """The two spans, as (start, end), whose valence differs most, and the valence of each."""

    before: tuple[int, int]
    after: tuple[int, int]
    valence_before: float
    valence_after: float


@dataclass(slots=True)
class ExplanationFields:
    text: str
    label: Any
    classes: tuple[Any, ...]
    probabilities: tuple[float, ...]
    sarcasm: float | None
    baseline: Contribution
    pieces: list[Piece]  # in the order of the text
    reasons: list[Reason]  # strongest first
    contrast: Contrast | None
    path: list[str]  # the tests on the way to the leaf: "highest valence > 0.31"
    strength: Any  # the SentiStrength trace
