"""Feature selection as a scikit-learn transformer."""

from numbers import Integral
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted, check_scalar

from sail._core.arrays import Bools
from sail.nbtree.bins import bin_columns
from sail.nbtree.cfs import forward_cfs
from sail.nbtree.estimators import ClassWeight, Supervised, class_weights
from sail.nbtree.stepwise import select_weighted


class CorrelationSelector(SelectorMixin, Supervised):
    """Keep features that tell much about the class and little about each other (Hall 1999).

    Parameters
    ----------
    n_features : int, optional
        Stop at this many. If CFS stops sooner, go on with the features that add significantly to
        a weighted leaf.
    locally_predictive : bool
        Also keep each feature that is closer to the class than to any kept feature.
    class_weight : dict or "balanced", optional
        How much each class counts in the search beyond CFS.

    Attributes
    ----------
    selected_ : ndarray
        The kept columns, in the order of choice.
    scores_ : ndarray of shape (n_features_in_,)
        Each column's symmetric uncertainty with the class.

    Examples
    --------
    >>> X, y = [[x % 2, x, 2 * x] for x in range(20)], [0] * 10 + [1] * 10
    >>> CorrelationSelector(locally_predictive=False).fit(X, y).get_support().tolist()
    [False, True, False]
    """

    def __init__(
        self,
        n_features: int | None = None,
        *,
        locally_predictive: bool = True,
        class_weight: ClassWeight = None,
    ) -> None:
        self.n_features = n_features
        self.locally_predictive = locally_predictive
        self.class_weight = class_weight

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Choose the features."""
        if self.n_features is not None:
            check_scalar(self.n_features, "n_features", Integral, min_val=1)
        features, numbers, classes = self._training_data(X, y)
        bins, self.scores_ = bin_columns(features.T, numbers)
        self.selected_ = forward_cfs(bins, self.scores_, self.locally_predictive, self.n_features)
        if self.n_features is not None and len(self.selected_) < self.n_features:
            self.selected_ = select_weighted(
                bin_columns(features.T, numbers, fine=True)[0],
                numbers,
                self.n_features,
                start=self.selected_.tolist(),
                class_weight=class_weights(self.class_weight, classes, numbers),
            )
        return self

    def _get_support_mask(self) -> Bools:
        check_is_fitted(self)
        return np.isin(np.arange(self.n_features_in_), self.selected_)
