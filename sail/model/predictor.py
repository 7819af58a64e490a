"""Selected features and the tree over them: from rated tokens to log-odds."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from sail._core.archive import Packed
from sail._core.arrays import Floats
from sail.features.extractor import Extractor
from sail.features.statistics import Measured
from sail.nbtree.forest import Forest
from sail.scorers.tokens import Rated, Rater

BLANK_LEAD = 2.0  # how far the log-odds of a text with no evidence favour the class for those


@dataclass(frozen=True, eq=False)
class Predictor:
    extractor: Extractor
    forest: Forest
    blank_class: int

    @cached_property
    def blank(self) -> Floats:
        lead = BLANK_LEAD * (np.arange(self.forest.n_classes) == self.blank_class)
        return lead - lead.mean()

    def log_odds(self, rated: Rated) -> Floats:
        return self.decide(self.extractor.measure(rated))

    def decide(self, measured: Measured) -> Floats:
        values, blank, _ = measured
        log_odds = self.forest.log_odds(values)
        if len(blank):
            log_odds[blank] = self.blank
        return log_odds

    def with_rater(self, rater: Rater) -> Self:
        return replace(self, extractor=replace(self.extractor, rater=rater))

    def pack(self) -> Packed:
        return self.extractor.pack() | {
            "forest": self.forest.pack(),
            "blank_class": self.blank_class,
        }

    @classmethod
    def unpack(cls, packed: Packed, rater: Rater) -> Self:
        extractor, forest = Extractor.unpack(packed, rater), Forest.unpack(packed["forest"])
        blank_class = int(packed["blank_class"])
        if forest.n_features != len(extractor.features) or not 0 <= blank_class < forest.n_classes:
            raise ValueError("the tree does not match the features")
        return cls(extractor, forest, blank_class)
