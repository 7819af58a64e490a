"""The class of each training row, and how much the row counts."""

from typing import NamedTuple

import numpy as np

from sail._core.arrays import Floats, Ints
from sail._core.errors import SailError

MAX_CLASSES = 255  # a class fits in a byte, as a bin does
STANDARD_ERRORS = 2.0  # a fall in loss is believed when it is this many above zero
_MAX_REPEATS = 1 << 22


class Labels(NamedTuple):
    y: Ints  # class numbers, from 0
    weight: Floats  # a row of weight 2 counts as two rows
    class_weight: Floats  # changes the priors and the cost of a mistake, not the amount of data
    corpus: Ints | None = None  # each row's corpus, from 0, where there are several

    @classmethod
    def of(
        cls,
        y: Ints,
        sample_weight: Floats | None = None,
        class_weight: Floats | None = None,
        corpus: Ints | None = None,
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
        return cls(y, weight, factor * (weight.sum() / (weight @ factor[y])), corpus)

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
        corpus = None if self.corpus is None else self.corpus[rows]
        return Labels(self.y[rows], self.weight[rows], self.class_weight, corpus)

    def lower_bound(self, falls: Floats) -> float:
        """Return the total of the rows' falls in loss, less ``STANDARD_ERRORS`` standard errors.

        Several corpora each count as one observation, so a fall that only some share is doubted.
        """
        falls = falls * self.class_weight[self.y]
        deviations = falls - np.average(falls, weights=self.weight)
        variance = self.weight @ deviations**2
        if self.corpus is not None:
            of_corpora = np.bincount(self.corpus, self.weight * deviations)
            n = len(of_corpora)
            variance = max(variance, of_corpora @ of_corpora * n / max(n - 1, 1))
        return float(self.weight @ falls - STANDARD_ERRORS * np.sqrt(variance))
