"""The SemEval measures, as functions of tallies.

Tallies have the shape (..., 5, classes): how many texts of each class were labelled rightly, how
many there are, how many were given its label and, where the classes are numbers, the sums of the
absolute and the squared errors on its texts. Leading axes hold resamples. A class that has no
text is left out of every mean, so a perfect system scores 1 on any file.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sail._core.arrays import Floats
from sail.io.cells import number

N_TALLIES = 5
HITS, ACTUAL, PREDICTED, ABSOLUTE_ERROR, SQUARED_ERROR = range(N_TALLIES)
TITLES = {
    "f1_yes": "F1 of yes",
    "macro_recall": "Macro recall",
    "f1_pn": "F1 pos/neg",
    "accuracy": "Accuracy",
    "macro_f1": "Macro F1",
    "macro_mae": "Macro MAE",
    "mae": "MAE",
    "weighted_kappa": "Weighted kappa",
    "kld": "KL divergence",
    "emd": "Earth mover's distance",
}
ERRORS = ("macro_mae", "mae", "kld", "emd")  # Lower is better, and they are not fractions.


def label_names(labels: ArrayLike) -> NDArray[np.str_]:
    """Return labels as strings. The float 2.0 is the class 2, as pandas often makes it so."""
    values = np.asarray(labels)
    if values.dtype.kind != "f":
        return values.astype(str)
    distinct, places = np.unique(values + 0, return_inverse=True)  # Adding 0 makes -0.0 plain.
    return np.array([str(value).removesuffix(".0") for value in distinct], str)[places]


def scale_of(classes: Sequence[str]) -> Floats | None:
    """Return the value of each class, if all are numbers."""
    values = [number(name) for name in classes]
    return None if None in values else np.array(values)


def in_order(classes: Sequence[str]) -> list[str]:
    """Put classes that are numbers in the order of their values, and leave others as they are."""
    scale = scale_of(classes)
    return list(classes) if scale is None else [classes[c] for c in np.argsort(scale)]


def precision(tallies: Floats) -> Floats:
    return tallies[..., HITS, :] / np.maximum(tallies[..., PREDICTED, :], 1)


def recall(tallies: Floats) -> Floats:
    return tallies[..., HITS, :] / np.maximum(tallies[..., ACTUAL, :], 1)


def f1(tallies: Floats) -> Floats:
    both = tallies[..., ACTUAL, :] + tallies[..., PREDICTED, :]
    return 2 * tallies[..., HITS, :] / np.maximum(both, 1)


def weighted_kappa(tallies: Floats, scale: Floats) -> Floats:
    """Cohen's kappa with quadratic weights: 1 less the squared error over that of chance."""
    actual, predicted = tallies[..., ACTUAL, :], tallies[..., PREDICTED, :]
    squares = np.square(scale[:, None] - scale)
    by_chance = (actual @ squares * predicted).sum(-1) / actual.sum(-1)
    with np.errstate(invalid="ignore"):
        return 1 - tallies[..., SQUARED_ERROR, :].sum(-1) / by_chance


def measures(tallies: Floats, classes: Sequence[str]) -> dict[str, Floats]:
    """Compute each measure. It is NaN if none of its classes has a text."""
    actual = tallies[..., ACTUAL, :]

    def mean(values: Floats, among: Sequence[str] = classes) -> Floats:
        counted = (actual > 0) & np.isin(classes, among)
        with np.errstate(invalid="ignore"):
            return (values * counted).sum(-1) / counted.sum(-1)

    found = {
        "f1_yes": mean(f1(tallies), ["yes"]),
        "macro_recall": mean(recall(tallies)),
        "f1_pn": mean(f1(tallies), ["positive", "negative"]),
        "accuracy": tallies[..., HITS, :].sum(-1) / actual.sum(-1),
        "macro_f1": mean(f1(tallies)),
    }
    if (scale := scale_of(classes)) is not None:
        errors = tallies[..., ABSOLUTE_ERROR, :]
        found["macro_mae"] = mean(errors / np.maximum(actual, 1))
        found["mae"] = errors.sum(-1) / actual.sum(-1)
        found["weighted_kappa"] = weighted_kappa(tallies, scale)
    return found
