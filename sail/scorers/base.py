"""The interface that every scorer has, and the name of what it gives."""

from collections.abc import Collection, Sequence
from typing import NamedTuple, Protocol, Self

from sail._core.archive import Packed
from sail._core.arrays import Floats, Ints
from sail._core.recording import Run, at_once
from sail.text.tokens import Tokens


class Rating(NamedTuple):
    """Names one number that each token is given. A bigram's number is on its first token."""

    lexicon: str
    name: str
    ngram: int = 1

    @classmethod
    def unpack(cls, packed: Sequence[object]) -> "Rating":
        lexicon, name, ngram = packed
        return cls(str(lexicon), str(name), 2 if ngram == 2 else 1)


class Scorer(Protocol):
    """Gives each token one or more ratings."""

    @property
    def ratings(self) -> tuple[Rating, ...]: ...

    def rate(self, tokens: Tokens, values: Floats, rows: Ints, run: Run = at_once) -> None:
        """Add rating ``r`` of token ``i`` to ``values[rows[r], i]``, or NaN where it has none."""

    def take(self, wanted: Collection[Rating]) -> Self:
        """Return a scorer that gives the wanted ratings, and as few others as it can."""

    def pack(self) -> Packed: ...

    @classmethod
    def unpack(cls, packed: Packed) -> Self: ...
