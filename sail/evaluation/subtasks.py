"""The measures of SemEval-2017 Task 4 for sentiment towards a target (Rosenthal et al. 2017).

As in the organisers' scorers, B and C pool the texts of all targets, while D and E compare the
class shares of each target and take the mean over the targets.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from sail._core.arrays import Floats, Ints
from sail.evaluation.measures import scale_of
from sail.evaluation.outputs import ModelOutputs
from sail.evaluation.scores import mean_interval, score

POLAR = ("negative", "positive")
MIN_TARGETS = 10  # Resampling fewer would give an interval that is far too narrow.
MAX_STEPS = 200
TOLERANCE = 1e-5


class Subtask(NamedTuple):
    measure: str
    score: float
    interval: tuple[float, float] | None  # 95%
    n: int
    unit: str  # what ``n`` counts: texts or targets


def subtasks(outputs: ModelOutputs) -> dict[str, Subtask]:
    """Measure C and E if the classes are numbers, or B and D on the positive and negative texts."""
    if outputs.examples.targets is None:
        return {}
    if scale_of(outputs.classes) is not None:
        return {"C": _pooled(outputs, "macro_mae"), "E": _by_target(outputs, emd, mean_shares)}
    if np.isin(POLAR, outputs.examples.labels).all():
        polar = outputs.take(np.flatnonzero(np.isin(outputs.examples.labels, POLAR))).forced()
        return {"B": _pooled(polar, "macro_recall"), "D": _by_target(polar, kld, adjusted_shares)}
    return {}


def kld(counts: Floats, estimated: Floats) -> Floats:
    """Return each target's Kullback-Leibler divergence, with both sides smoothed by 1/(2n)."""
    n_texts = counts.sum(1, keepdims=True)
    epsilon = 1 / (2 * n_texts)
    total = 1 + epsilon * counts.shape[1]
    true, estimated = (counts / n_texts + epsilon) / total, (estimated + epsilon) / total
    return (true * np.log(true / estimated)).sum(1)


def emd(counts: Floats, estimated: Floats) -> Floats:
    """Return each target's earth mover's distance. Neighbouring classes are one step apart."""
    return np.abs(np.cumsum(_normalised(counts) - estimated, axis=1)).sum(1)


def mean_shares(outputs: ModelOutputs, target: Ints) -> Floats:
    """Estimate each target's shares as the mean of its texts' probabilities."""
    return _normalised(_sums(outputs.probabilities, target))


def adjusted_shares(outputs: ModelOutputs, target: Ints) -> Floats:
    """Estimate each target's shares by prior adjustment (Saerens et al. 2002).

    Most topics lean far to one side, which the mean of two classes' probabilities understates.
    """
    assert outputs.priors is not None
    likelihoods = outputs.probabilities / outputs.priors
    shares = mean_shares(outputs, target)
    for _ in range(MAX_STEPS):
        posteriors = _normalised(likelihoods * shares[target])
        # One more text of each class keeps a few texts from claiming 0 or 100%.
        previous, shares = shares, _normalised(_sums(posteriors, target) + 1)
        if np.abs(shares - previous).max() < TOLERANCE:
            break
    return shares


def _sums(values: Floats, target: Ints) -> Floats:
    return np.column_stack([np.bincount(target, column) for column in values.T])


def _normalised(values: Floats) -> Floats:
    return values / values.sum(1, keepdims=True)


def _pooled(outputs: ModelOutputs, measure: str) -> Subtask:
    scores = score(outputs.examples.labels, outputs.predicted, outputs.examples.groups)
    return Subtask(measure, scores.measures[measure], scores.intervals[measure], scores.n, "texts")


def _by_target(
    outputs: ModelOutputs,
    distance: Callable[[Floats, Floats], Floats],
    estimate: Callable[[ModelOutputs, Ints], Floats],
) -> Subtask:
    names, target = np.unique(np.strings.lower(outputs.examples.target_names), return_inverse=True)
    counts = _sums(np.eye(len(outputs.classes))[outputs.true_classes], target)
    distances = distance(counts, estimate(outputs, target))
    interval = mean_interval(distances) if len(names) >= MIN_TARGETS else None
    return Subtask(distance.__name__, float(distances.mean()), interval, len(names), "targets")
