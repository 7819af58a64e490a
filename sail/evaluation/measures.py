"""The SemEval measures, as functions of tallies.

Tallies have the shape (..., 3, classes): how many texts of each class were labelled rightly, how
many there are, and how many were given its label. Leading axes hold resamples. A class that has no
text is left out of every mean, so a perfect system scores 1 on any file.
"""

from collections.abc import Sequence

import numpy as np

from sail._core.arrays import Floats

HITS, ACTUAL, PREDICTED = range(3)
TITLES = {
    "f1_yes": "F1 of yes",
    "macro_recall": "Macro recall",
    "f1_pn": "F1 pos/neg",
    "accuracy": "Accuracy",
    "macro_f1": "Macro F1",
}


def precision(tallies: Floats) -> Floats:
    return tallies[..., HITS, :] / np.maximum(tallies[..., PREDICTED, :], 1)


def recall(tallies: Floats) -> Floats:
    return tallies[..., HITS, :] / np.maximum(tallies[..., ACTUAL, :], 1)


def f1(tallies: Floats) -> Floats:
    both = tallies[..., ACTUAL, :] + tallies[..., PREDICTED, :]
    return 2 * tallies[..., HITS, :] / np.maximum(both, 1)


def measures(tallies: Floats, classes: Sequence[str]) -> dict[str, Floats]:
    """Compute each measure in ``TITLES``. It is NaN if none of its classes has a text."""
    actual = tallies[..., ACTUAL, :]

    def mean(values: Floats, among: Sequence[str] = classes) -> Floats:
        counted = (actual > 0) & np.isin(classes, among)
        with np.errstate(invalid="ignore"):
            return (values * counted).sum(-1) / counted.sum(-1)

    return {
        "f1_yes": mean(f1(tallies), ["yes"]),
        "macro_recall": mean(recall(tallies)),
        "f1_pn": mean(f1(tallies), ["positive", "negative"]),
        "accuracy": tallies[..., HITS, :].sum(-1) / actual.sum(-1),
        "macro_f1": mean(f1(tallies)),
    }
