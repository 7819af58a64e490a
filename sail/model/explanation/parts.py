"""What an explanation consists of.

A *contribution* says how far something moves the log-odds towards each class. It has one number
per class, in the order of ``Explanation.classes``, and sums to zero. Pieces and reasons hold
theirs in the field ``pull``. Offsets count characters of the text.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from sail.strength.trace import Trace

Contribution = tuple[float, ...]
Columns = tuple[list[Any], ...]  # one for each field of a part
Part = TypeVar("Part")


class Parts(Sequence[Part]):
    """A read-only list of some rows of a table, which makes an object of each as it is read.

    Keeping the objects instead would double an explanation's time, in the garbage collector.
    """

    __slots__ = ("_columns", "_make", "_rows")

    def __init__(self, make: Callable[..., Part], columns: Columns, rows: range) -> None:
        self._make, self._columns, self._rows = make, columns, rows

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[Part]:
        start, stop = self._rows.start, self._rows.stop
        return map(self._make, *[column[start:stop] for column in self._columns])

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, slice):
            return list(self)[at]
        return self._make(*[column[self._rows[at]] for column in self._columns])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        return repr(list(self))


@dataclass(slots=True)
class Piece:
    """A word, multi-word expression, hashtag, emoji or other token."""

    text: str
    start: int
    end: int
    kind: str  # "word", "phrase", "hashtag", "emoji", "emoticon", "punctuation", "target", ...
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
    pieces: Sequence[Piece]  # in the order of the text
    reasons: Sequence[Reason]  # strongest first
    contrast: Contrast | None
    path: list[str]  # the tests on the way to the leaf: "highest valence > 0.31"
    trace: Callable[[], Trace] = field(compare=False)  # called only if ``strength`` is read
