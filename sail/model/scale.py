"""One signed score for a text, and a rating on five points.

The score is the expected value of the classes, from -1 to 1. A model that has learned intensity
also weighs each class by how strongly the text expresses it, so "good" is below "wonderful".
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from sail._core.archive import Packed, checked
from sail._core.arrays import Floats, Ints
from sail.features.feature_set import FeatureSet
from sail.scorers.tokens import ScoredTokens, TokenScorer

RATINGS = np.arange(-2, 3)
POLARITIES = {"negative": -1, "neg": -1, "neutral": 0, "neu": 0, "positive": 1, "pos": 1}
MIN_ORDERED_CLASSES = 3  # Two numbers are more likely to be codes for no and yes.
_MAX_WEIGHT = 1e6


def class_values(classes: NDArray[Any]) -> Floats | None:
    """Place the classes from -1 to 1, if they are polarities or ordered numbers."""
    names = [str(name).lower() for name in classes]
    if set(names) <= set(POLARITIES):
        return np.array([POLARITIES[name] for name in names], float)
    return ordered_values(classes)


def ordered_values(classes: NDArray[Any]) -> Floats | None:
    """Place the classes from -1 to 1, if they are ordered numbers."""
    try:
        numbers = np.array([str(name) for name in classes], float)
    except ValueError:
        return None
    if len(set(numbers)) < MIN_ORDERED_CLASSES or not np.isfinite(numbers).all():
        return None
    return 2 * (numbers - numbers.min()) / np.ptp(numbers) - 1


def _sigmoid(log_odds: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


@dataclass(frozen=True, eq=False)
class Scale:
    feature_set: FeatureSet
    # Two logistic regressions over those features give the strength of a negative text, and that
    # of a positive one. The last row is their intercepts.
    weights: Floats
    cuts: Floats  # A rating changes at these four scores, which treat the five points alike.
    # An ordered logit gives the ratings' probabilities, with the extremes as rare as they are.
    slope: float
    thresholds: Floats

    def scores(self, scored: ScoredTokens, probabilities: Floats, values: Floats) -> Floats:
        """``probabilities`` and ``values`` are those of the model's classes."""
        if not self.feature_set.statistics:
            return probabilities @ values
        return self.weighed(self.feature_set.measure(scored).values, probabilities, values)

    def weighed(self, features: Floats, probabilities: Floats, values: Floats) -> Floats:
        strengths = _sigmoid(np.nan_to_num(features) @ self.weights[:-1] + self.weights[-1])
        negative, positive = probabilities @ values.clip(max=0), probabilities @ values.clip(min=0)
        return negative * strengths[:, 0] + positive * strengths[:, 1]

    def ratings(self, scores: Floats) -> Ints:
        return RATINGS[np.searchsorted(self.cuts, scores)]

    def rating_probabilities(self, scores: Floats) -> Floats:
        at_most = _sigmoid(self.slope * (self.thresholds - scores[:, None]))
        return np.diff(at_most, prepend=0, append=1)

    def pack(self) -> Packed:
        numbers = ("weights", "cuts", "slope", "thresholds")
        return self.feature_set.pack() | {name: getattr(self, name) for name in numbers}

    @classmethod
    def unpack(cls, packed: Packed, scorer: TokenScorer) -> Self:
        feature_set, slope = FeatureSet.unpack(packed, scorer), float(packed["slope"])
        shape, bounds = (len(feature_set.features) + 1, 2), (-_MAX_WEIGHT, _MAX_WEIGHT)
        weights = checked(packed["weights"], np.float64, shape, bounds)
        cuts, thresholds = (
            np.sort(checked(packed[name], np.float64, (len(RATINGS) - 1,), bounds))
            for name in ("cuts", "thresholds")
        )
        if not 0 < slope < _MAX_WEIGHT:
            raise ValueError("the scale's slope is wrong")
        return cls(feature_set, weights, cuts, slope, thresholds)


_EVEN_CUTS = np.array([-0.75, -0.25, 0.25, 0.75])
# This serves a model that has not learned intensity.
PLAIN_SCALE = Scale(FeatureSet([]), np.zeros((1, 2)), _EVEN_CUTS, 6.0, _EVEN_CUTS)
