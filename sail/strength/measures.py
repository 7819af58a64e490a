"""The paper's four measures of agreement with people's ratings."""

from typing import Any, NamedTuple

import numpy as np


class Agreement(NamedTuple):
    exact: float
    within_one: float
    r: float  # Pearson's; NaN if either side is constant
    percentage_error: float  # the mean of |predicted - actual| / actual, as a fraction

    def __str__(self) -> str:
        return (
            f"{self.exact:7.1%} {self.within_one:7.1%} {self.r:7.3f} {self.percentage_error:7.1%}"
        )


def agreement(predicted: Any, actual: Any) -> Agreement:
    """Measure the agreement on one scale. Negative strengths may have either sign."""
    predicted, actual = np.abs(predicted), np.abs(actual)
    gap = np.abs(predicted - np.floor(actual + 0.5))
    r = np.corrcoef(predicted, actual)[0, 1] if np.ptp(predicted) and np.ptp(actual) else np.nan
    error = np.abs(predicted - actual) / actual
    return Agreement(*map(float, (np.mean(gap == 0), np.mean(gap <= 1), r, error.mean())))


def agreements(predicted: Any, actual: Any) -> dict[str, Agreement]:
    """Measure the agreement on both scales, given strengths of shape (n_texts, 2)."""
    return {
        side: agreement(predicted[:, i], actual[:, i])
        for i, side in enumerate(("positive", "negative"))
    }


def comparison(predictions: dict[str, Any], actual: Any) -> str:
    """Return a table of the measures for each of several predictions."""
    lines = [f"{'':20} {'exact':>7} {'+/-1':>7} {'r':>7} {'error':>7}"]
    for name, predicted in predictions.items():
        lines += [f"{name:11}{side:9} {a}" for side, a in agreements(predicted, actual).items()]
    return "\n".join(lines)
