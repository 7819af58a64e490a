"""Whether a model is right as often as its probabilities say."""

from dataclasses import dataclass

import numpy as np

from sail._core.arrays import Floats, Ints

BINS = 10


@dataclass(frozen=True)
class Bin:
    n: int
    confidence: float  # the mean probability of the predicted label
    accuracy: float


@dataclass(frozen=True)
class Calibration:
    ece: float  # expected calibration error: the bins' mean gap between confidence and accuracy
    brier: float
    log_loss: float
    bins: list[Bin]  # equal steps of confidence; empty ones are left out


def calibration(truth: Ints, probabilities: Floats) -> Calibration:
    """``truth`` holds the column of each text's true class."""
    confidence, right = probabilities.max(1), probabilities.argmax(1) == truth
    step = np.minimum(confidence * BINS, BINS - 1).astype(int)
    bins = [
        Bin(int(rows.sum()), float(confidence[rows].mean()), float(right[rows].mean()))
        for rows in (step == number for number in np.unique(step))
    ]
    of_truth = probabilities[np.arange(len(truth)), truth]
    return Calibration(
        ece=sum(each.n * abs(each.accuracy - each.confidence) for each in bins) / len(truth),
        brier=float(np.mean(np.square(probabilities).sum(1) - 2 * of_truth + 1)),
        log_loss=float(-np.log(np.maximum(of_truth, 1e-15)).mean()),
        bins=bins,
    )
