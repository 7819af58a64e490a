"""Selected features and the tree over them: from scored tokens to log-odds."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from sail._core.archive import Packed
from sail._core.arrays import Bools, Floats
from sail._core.kernel import kernel
from sail._core.recording import Run, at_once
from sail.features.feature_set import FeatureSet
from sail.features.statistics import FeatureValues
from sail.nbtree.forest import Forest
from sail.scorers.tokens import ScoredTokens, TokenScorer

BLANK_LEAD = 2.0  # in log-odds: how far ``blank_class`` leads for a text with no evidence


@dataclass(frozen=True, eq=False)
class Predictor:
    feature_set: FeatureSet
    forest: Forest
    blank_class: int  # the class of a text with no evidence

    @cached_property
    def blank_log_odds(self) -> Floats:
        log_odds = np.zeros(self.forest.n_classes)
        log_odds[self.blank_class] = BLANK_LEAD
        return log_odds - log_odds.mean()

    def log_odds(self, scored: ScoredTokens, run: Run = at_once) -> Floats:
        return self.decide(self.feature_set.measure(scored, run), run)

    def decide(self, measured: FeatureValues, run: Run = at_once) -> Floats:
        """Return the log-odds, given features that are already measured."""
        log_odds = self.forest.log_odds(measured.values, run)
        run(_set_rows, log_odds, measured.is_blank, self.blank_log_odds)
        return log_odds

    def pack(self) -> Packed:
        tree = {"forest": self.forest.pack(), "blank_class": self.blank_class}
        return self.feature_set.pack() | tree

    @classmethod
    def unpack(cls, packed: Packed, scorer: TokenScorer) -> Self:
        feature_set = FeatureSet.unpack(packed, scorer)
        forest = Forest.unpack(packed["forest"])
        blank_class = int(packed["blank_class"])
        if forest.n_features != len(feature_set.features):
            raise ValueError("the tree does not match the features")
        if not 0 <= blank_class < forest.n_classes:
            raise ValueError("the class of blank texts is wrong")
        return cls(feature_set, forest, blank_class)


@kernel
def _set_rows(table: Floats, is_chosen: Bools, values: Floats) -> None:
    for row in range(len(table)):
        if is_chosen[row]:
            for column in range(len(values)):
                table[row, column] = values[column]
