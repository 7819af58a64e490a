"""The class of each training row, and how much the row counts."""

from typing import NamedTuple

import numpy as np

from sail._core.arrays import Floats, Ints
from sail._core.errors import SailError

MAX_CLASSES = 255  # a class fits in a byte, as a bin does
_MAX_REPEATS = 1 << 22


class Labels(NamedTuple):
    y: Ints  # class numbers, from 0
    weight: Floats  # a row of weight 2 counts as two rows
    class_weight: Floats  # changes the priors and the cost of a mistake, not the amount of data

    @classmethod
    def of(
        cls, y: Ints, sample_weight: Floats | None = None, class_weight: Floats | None = None
    ) -> "Labels":
        y = np.array(y, np.int64)
        weight = np.ones(len(y)) if sample_weight is None else np.array(sample_weight, float)
        factor = np.ones(y.max() + 1) if class_weight is None else np.array(class_weight, float)
        if len(factor) > MAX_CLASSES:
            raise SailError(f"There are {len(factor):,} classes; the limit is {MAX_CLASSES}.")
        if not all(np.isfinite(given).all() and given.min() >= 0 for given in (weight, factor)):
            raise SailError("Sample and class weights must be finite and not negative.")
        if not weight @ factor[y]:
            raise SailError("Every row has a weight of zero: give some a positive weight.")
        return cls(y, weight, factor * (weight.sum() / (weight @ factor[y])))

    @property
    def n_classes(self) -> int:
        return len(self.class_weight)

    @property
    def importance(self) -> Floats:
        """What a mistake on each row costs."""
        return self.weight * self.class_weight[self.y]

    @property
    def counts(self) -> Floats:
        return np.bincount(self.y, self.weight, self.n_classes).astype(float)

    @property
    def repeats(self) -> Ints:
        """The weights as whole numbers, so that the search for cuts can look entropies up."""
        scale = max(1, self.weight.sum() / max(_MAX_REPEATS, len(self.y)))
        return np.maximum(1, np.rint(self.weight / scale)).astype(np.int64)

    def take(self, rows: Ints) -> "Labels":
        return Labels(self.y[rows], self.weight[rows], self.class_weight)
