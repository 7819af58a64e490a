"""What an explanation consists of.

A *contribution* says how far something moves the log-odds towards each class. It has one number
per class, in the order of ``Explanation.classes``, and sums to zero. Pieces and reasons hold
theirs in the field ``pull``. Offsets count characters of the text.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

Contribution = tuple[float, ...]
Part = TypeVar("Part")


class Parts(Sequence[Part]):
    """A read-only list of some rows of a table, which makes an object of each as it is read.

    Keeping the objects instead would treble an explanation's time, in the garbage collector.
    """

    __slots__ = ("_read", "_rows")

    def __init__(self, read: Callable[[int, int], list[Part]], rows: range) -> None:
        self._read, self._rows = read, rows

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[Part]:
        return iter(self._read(self._rows.start, self._rows.stop) if self._rows else [])

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, slice):
            return list(self)[at]
        return self._read(self._rows[at], self._rows[at] + 1)[0]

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
