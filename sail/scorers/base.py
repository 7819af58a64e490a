"""What it takes to rate tokens. Every lexicon, and all else that features read, is a ``Source``."""

from collections.abc import Collection, Sequence
from typing import NamedTuple, Protocol, Self

from sail._core.archive import Packed
from sail._core.arrays import Floats, Ints
from sail.text.tokens import Tokens


class Rating(NamedTuple):
    """One number per token. A bigram's rating stands on its first token."""

    lexicon: str
    name: str
    ngram: int = 1

    @classmethod
    def unpack(cls, packed: Sequence[object]) -> "Rating":
        lexicon, name, ngram = packed
        return cls(str(lexicon), str(name), (1, 2)[ngram == 2])


class Source(Protocol):
    @property
    def ratings(self) -> tuple[Rating, ...]: ...

    def rate(self, tokens: Tokens, values: Floats, rows: Ints) -> None:
        """Add rating ``r`` of token ``i`` to ``values[rows[r], i]``; NaN where it has none."""

    def take(self, wanted: Collection[Rating]) -> Self:
        """A source that gives the wanted among its ratings, and as few others as it can."""

    def pack(self) -> Packed: ...

    @classmethod
    def unpack(cls, packed: Packed) -> Self: ...
