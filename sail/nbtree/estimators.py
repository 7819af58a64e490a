"""What the scikit-learn estimators share: features are float32, and NaN is welcome."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from sail._core.arrays import Floats, Ints

ClassWeight = dict[Any, float] | str | None
_FEATURES = {"dtype": np.float32, "ensure_all_finite": "allow-nan"}


class Supervised(BaseEstimator):
    def _training_data(self, X: ArrayLike, y: ArrayLike) -> tuple[Floats, Ints, NDArray[Any]]:
        """Return the features, each row's class number, and the classes."""
        features, labels = validate_data(self, X, y, **_FEATURES)
        check_classification_targets(labels)
        classes, numbers = np.unique(labels, return_inverse=True)
        return features, numbers, classes

    def _features(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return validate_data(self, X, reset=False, **_FEATURES)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.target_tags.required = True
        return tags


def class_weights(
    given: ClassWeight, classes: NDArray[Any], y: Ints, sample_weight: Floats | None = None
) -> Floats:
    if given == "balanced":
        counts = np.bincount(y, sample_weight)
        return 1 / np.where(counts > 0, counts, np.inf)
    return compute_class_weight(given, classes=classes, y=classes[y])
