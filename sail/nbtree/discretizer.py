"""Supervised discretising as a scikit-learn transformer."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags

from sail._core.arrays import Bytes
from sail._core.errors import SailError
from sail.nbtree.bins import cuts_of, mdl_bins
from sail.nbtree.estimators import Supervised
from sail.nbtree.labels import Labels


class MDLDiscretizer(OneToOneFeatureMixin, TransformerMixin, Supervised):
    """Cut each feature where the classes justify it (Fayyad and Irani 1993).

    Parameters
    ----------
    choices : {"cuts", "rows"}
        MDL charges a cut as one choice among the cuts between distinct values, as CFS does, or
        among the rows, as the Naive Bayes tree does.

    Attributes
    ----------
    cuts_ : list of ndarray
        The cuts of each feature.

    Examples
    --------
    >>> X, y = [[x] for x in range(20)], [0] * 10 + [1] * 10
    >>> MDLDiscretizer().fit(X, y).transform([[3], [12], [np.nan]]).tolist()
    [[1], [2], [0]]
    """

    def __init__(self, *, choices: str = "cuts") -> None:
        self.choices = choices

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Find the cuts."""
        if self.choices not in ("cuts", "rows"):
            raise SailError(f"choices must be 'cuts' or 'rows', not {self.choices!r}.")
        features, numbers, _ = self._training_data(X, y)
        bins = mdl_bins(features.T, Labels.of(numbers), self.choices == "cuts")
        self.cuts_ = [cuts_of(*column)[0] for column in zip(features.T, bins, strict=True)]
        return self

    def transform(self, X: ArrayLike) -> Bytes:
        """Return the bin of each value: 0 for NaN, and from 1 up for numbers."""
        features = self._features(X)
        bins = [1 + cuts.searchsorted(x) for cuts, x in zip(self.cuts_, features.T, strict=True)]
        return np.where(np.isnan(features), 0, np.transpose(bins)).astype(np.uint8)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = []
        return tags
