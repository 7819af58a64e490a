"""Ratings of how tokens are written, from which the paper's character features are drawn."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from sail._core.archive import Packed
from sail._core.arrays import Floats, Ints, Keys, Records
from sail._core.kernel import kernel
from sail._core.recording import Run, at_once
from sail.scorers.base import Rating
from sail.text.preprocess import term_keys
from sail.text.tokens import Kind, Tokens

NAME = "characters"
TOKENS, LETTERS, CAPITALS, LONGEST_RUN = COUNTS = tuple(
    Rating(NAME, name) for name in ("tokens", "letters", "capitals", "run of one character")
)
SIGN_FAMILIES = {Kind.PUNCTUATION: "punctuation", Kind.EMOTICON: "emoticons"}
_SIGNS_PER_FAMILY = 20
_MIN_USES = 5


@dataclass(frozen=True)
class CharacterScorer:
    """Rates tokens by size, capitals and repetition, and by being one of some ``signs``."""

    signs: dict[str, str]  # a punctuation mark or emoticon, and its family

    @classmethod
    def of(cls, chunks: Iterable[Tokens]) -> Self:
        """Make a scorer for the commonest signs in some texts."""
        uses: dict[str, Counter[str]] = {family: Counter() for family in SIGN_FAMILIES.values()}
        forms: dict[int, str] = {}
        for tokens in chunks:
            for kind, family in SIGN_FAMILIES.items():
                where = np.flatnonzero(tokens.items["kind"] == kind)
                found = np.unique(tokens.items["key"][where], return_index=True, return_counts=True)
                for key, first, count in zip(*found, strict=True):
                    uses[family][forms.setdefault(key, tokens.form(where[first]))] += count
        return cls(
            {
                sign: family
                for family, counts in uses.items()
                for sign, count in counts.most_common(_SIGNS_PER_FAMILY)
                if count >= _MIN_USES
            }
        )

    @cached_property
    def ratings(self) -> tuple[Rating, ...]:
        return COUNTS + tuple(map(sign_rating, self.signs))

    @cached_property
    def _keys(self) -> Keys:
        return np.array(term_keys(list(self.signs)))

    def rate(self, tokens: Tokens, values: Floats, rows: Ints, run: Run = at_once) -> None:
        run(_rate, tokens.items, tokens.first, self._keys, values, rows)

    def take(self, wanted: Collection[Rating]) -> Self:
        return type(self)(
            {s: family for s, family in self.signs.items() if sign_rating(s) in wanted}
        )

    def pack(self) -> Packed:
        return {"signs": list(self.signs.items())}

    @classmethod
    def unpack(cls, packed: Packed) -> Self:
        return cls({str(sign): str(family) for sign, family in packed["signs"]})


def sign_rating(sign: str) -> Rating:
    return Rating(NAME, f'uses of "{sign}"')


@kernel
def _rate(items: Records, first: Ints, signs: Keys, values: Floats, rows: Ints) -> None:
    for i in range(first[-1]):
        token = items[i]
        values[rows[0], i] = 1
        values[rows[1], i] = (
            0 if token.kind == Kind.LINK or token.kind == Kind.MENTION else token.end - token.start
        )
        values[rows[2], i] = token.capitals
        values[rows[3], i] = token.longest_run
        for sign in range(len(signs)):
            values[rows[4 + sign], i] = token.key == signs[sign]
