"""SentiStrength as two ratings, whose extremes over a span are that span's strengths."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Self

from sail._core.archive import Packed
from sail._core.arrays import Floats, Ints
from sail._core.recording import Run, at_once
from sail.scorers.base import Rating
from sail.strength.model import StrengthModel
from sail.text.tokens import Tokens

NAME = "SentiStrength"
POSITIVE, NEGATIVE = Rating(NAME, "positive strength"), Rating(NAME, "negative strength")


@dataclass(frozen=True)
class StrengthScorer:
    model: StrengthModel
    ratings = (POSITIVE, NEGATIVE)

    def rate(self, tokens: Tokens, values: Floats, rows: Ints, run: Run = at_once) -> None:
        self.model.rate_tokens(tokens, values, rows, run)

    def take(self, wanted: Collection[Rating]) -> Self:
        return self

    def pack(self) -> Packed:
        return self.model.pack()

    @classmethod
    def unpack(cls, packed: Packed) -> Self:
        return cls(StrengthModel.unpack(packed))
