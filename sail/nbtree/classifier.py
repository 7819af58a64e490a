"""The Naive Bayes tree as a scikit-learn classifier."""

from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import log_softmax
from sklearn.base import ClassifierMixin
from sklearn.utils import check_array, check_random_state, check_scalar

from sail._core.arrays import Floats
from sail._core.errors import SailError
from sail.nbtree.estimators import ClassWeight, Supervised, class_weights
from sail.nbtree.forest import softmax
from sail.nbtree.growing import grow_forest
from sail.nbtree.weights import ALPHA


class NBTreeClassifier(ClassifierMixin, Supervised):
    """A decision tree with Naive Bayes in its leaves (Kohavi 1996), split by cross-validation.

    Parameters
    ----------
    leaves : {"weighted", "plain"}
        "plain" is the published tree. Weighted leaves learn how far to trust each feature, so
        that correlated features are not counted twice.
    alpha : float
        The ridge penalty on the weights of a weighted leaf.
    max_depth : int, optional
        0 gives a single leaf. No tree is deeper than 64.
    n_estimators : int
        Above 1, average the log-odds of trees that are each grown on two thirds of the rows.
    class_weight : dict or "balanced", optional
        Sets the priors and the cost of mistakes.
    random_state : int, RandomState or None
        Seeds the bags, and the folds of plain trees.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    forest_ : Forest

    Examples
    --------
    >>> X, y = [[x] for x in range(20)], ["low"] * 10 + ["high"] * 10
    >>> NBTreeClassifier().fit(X, y).predict([[2], [17]]).tolist()
    ['low', 'high']
    """

    def __init__(
        self,
        leaves: str = "weighted",
        *,
        alpha: float = ALPHA,
        max_depth: int | None = None,
        n_estimators: int = 1,
        class_weight: ClassWeight = None,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.leaves = leaves
        self.alpha = alpha
        self.max_depth = max_depth
        self.n_estimators = n_estimators
        self.class_weight = class_weight
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Grow the tree. A row of ``sample_weight`` 2 counts as two rows."""
        check_scalar(self.alpha, "alpha", Real, min_val=0, include_boundaries="neither")
        check_scalar(self.n_estimators, "n_estimators", Integral, min_val=1)
        if self.max_depth is not None:
            check_scalar(self.max_depth, "max_depth", Integral, min_val=0)
        features, numbers, self.classes_ = self._training_data(X, y)
        weights = None
        if sample_weight is not None:
            weights = check_array(sample_weight, ensure_2d=False, dtype=float)
            if weights.shape != numbers.shape:
                raise SailError(f"sample_weight has shape {weights.shape}, not {numbers.shape}.")
        self.forest_ = grow_forest(
            features,
            numbers,
            self.leaves,
            class_weight=class_weights(self.class_weight, self.classes_, numbers, weights),
            sample_weight=weights,
            alpha=self.alpha,
            max_depth=self.max_depth,
            n_estimators=self.n_estimators,
            seed=check_random_state(self.random_state).randint(1 << 30),
        )
        return self

    def _log_odds(self, X: ArrayLike) -> Floats:
        features = self._features(X)
        return self.forest_.log_odds(features)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Return the most probable class of each row."""
        best = self._log_odds(X).argmax(axis=1)
        return self.classes_[best]

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Return probabilities of shape (n_rows, n_classes), in the order of ``classes_``."""
        return softmax(self._log_odds(X))

    def predict_log_proba(self, X: ArrayLike) -> Floats:
        """Return the logarithms of `predict_proba`."""
        return log_softmax(self._log_odds(X), axis=1)
