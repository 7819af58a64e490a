"""Prediction-powered inference of class shares (Angelopoulos et al. 2023).

A model's mean probability is precise but biased, and a sample of labels is unbiased but noisy. The
model's mean error on the sample measures its bias, and varies less than the labels themselves.
Arrays of shares have a row for each group and a column for each class.
"""

from typing import NamedTuple, Self

import numpy as np

from sail._core.arrays import Floats, Ints
from sail.analysis.groups import group_sums
from sail.nbtree.forest import softmax

Z = 1.96
# Few labels say little about a spread, so the model's own view of it counts as this many labels.
VARIANCE_PRIOR = 10
# A group's estimate follows its own labels halfway when it has this many.
GROUP_PRIOR = 40
MAX_LEAN = 1.5  # standard errors away from what its own labels say
# A handful of labels cannot show how good the model is, so both variances gain that of one label.
HANDFUL = 0.25
# A sheet that shows no error does not rule out three (the rule of three).
UNSEEN_ERRORS = 3
_SLOPE_PENALTY = 4.0
_OFFSET_PENALTY = 0.25
_LEAST_PROBABILITY = 1e-3
_TINY = 1e-12


class Shares(NamedTuple):
    """An estimate, and its 95% interval or NaN. The last axis is the class."""

    share: Floats
    low: Floats
    high: Floats


class Calibration(NamedTuple):
    """A slope for the log-probabilities, and an offset for each class.

    The slope does what the tuning of PPI++ does: it falls to 0 where the model tells nothing.
    """

    slope: float
    offsets: Floats

    def apply(self, probabilities: Floats) -> Floats:
        return softmax(self.slope * np.log(probabilities + _LEAST_PROBABILITY) + self.offsets)

    @classmethod
    def fit(cls, probabilities: Floats, labels: Floats) -> Self:
        """Maximise the likelihood of one-hot labels, with a weak pull towards no change."""
        from scipy.optimize import minimize

        logs = np.log(probabilities + _LEAST_PROBABILITY)
        n_classes = labels.shape[1]
        penalties = np.array([_SLOPE_PENALTY, *[_OFFSET_PENALTY] * n_classes])

        def loss(change: Floats) -> tuple[float, Floats]:
            fitted = cls(1 + change[0], change[1:]).apply(probabilities)
            errors = fitted - labels
            value = penalties @ change**2 / 2 - np.log((fitted * labels).sum(1) + _TINY).sum()
            return value, penalties * change + [(errors * logs).sum(), *errors.sum(0)]

        change = minimize(loss, np.zeros(1 + n_classes), jac=True, method="L-BFGS-B").x
        return cls(1 + change[0], change[1:])


class Labelled(NamedTuple):
    """The texts that have a label. A text's size is its number of copies, or 1."""

    group: Ints
    sizes: Floats
    odds: Floats  # against the text's being drawn
    predicted: Floats
    labels: Floats  # one-hot


class Unlabelled(NamedTuple):
    """Sums over the other texts of each group."""

    size: Floats  # one column
    squared_sizes: Floats  # one column
    predicted: Floats


def prediction_powered(labelled: Labelled, rest: Unlabelled) -> tuple[Shares, Floats]:
    """Return the shares, and how many labels alone would tell as much about each group.

    The labelled texts are known, so only the shares among the rest are estimated. A group without
    labels gets the model's estimate and no interval.
    """
    group, n_groups = labelled.group, len(rest.size)

    def total(values: Floats) -> Floats:
        return group_sums(values, group, n_groups)

    sizes = labelled.sizes[:, None]
    weights = sizes * labelled.odds[:, None] + _TINY  # how much of the rest each text stands for
    weights /= total(weights)[group]
    n_labels = total(np.ones_like(sizes))
    n_rest = np.maximum(rest.size, 1)
    predicted = rest.predicted / n_rest
    bias = total(weights * (labelled.predicted - labelled.labels))
    direct = np.clip(predicted - bias, 0, 1)

    with_model, alone = _variances(labelled, weights, n_labels)
    unexplained = (n_labels * with_model + HANDFUL) / (n_labels * alone + HANDFUL)
    sampling = total(weights**2) + _TINY
    # The rest's own labels vary too, and the more so when copies share one.
    chance = rest.squared_sizes / n_rest**2
    low, high = _interval(direct, 1 / (unexplained * (sampling + chance)))
    # Wilson's interval is too short on the side of a count of 0 or 1 (Brown et al. 2001).
    counts = total(labelled.labels)
    low, high = np.where(counts <= 1, 0, low), np.where(counts >= n_labels - 1, 1, high)

    share = _leaning(direct, predicted, n_labels, limit=MAX_LEAN * (high - low) / (2 * Z))
    low = np.where(n_labels, np.floor(np.minimum(low, share) * n_rest), np.nan)
    high = np.where(n_labels, np.ceil(np.maximum(high, share) * n_rest), np.nan)
    in_rest = (np.minimum(count, rest.size) for count in (share * n_rest, low, high))
    known, size = total(sizes * labelled.labels), total(sizes) + rest.size
    shares = Shares(*((known + count) / size for count in in_rest))
    worth = alone.sum(1) / (alone * unexplained * sampling).sum(1)
    return shares, np.where(n_labels[:, 0], worth, 0)


def _leaning(direct: Floats, predicted: Floats, n_labels: Floats, limit: Floats) -> Floats:
    """Move a small group's estimate towards the model's, within a limit (Efron and Morris 1972)."""
    lean = (predicted - direct) * GROUP_PRIOR / (GROUP_PRIOR + n_labels)
    share = np.maximum(direct + np.clip(lean, -limit, limit), _TINY)
    return share / share.sum(1, keepdims=True)


def _variances(labelled: Labelled, weights: Floats, n_labels: Floats) -> tuple[Floats, Floats]:
    """Return the variance of one label around its prediction, and around its group's share."""
    group, predicted, labels = labelled.group, labelled.predicted, labelled.labels

    def mean(values: Floats, weights: Floats) -> Floats:
        sums = group_sums(weights * values, group, len(n_labels))
        return sums / (group_sums(weights, group, len(n_labels)) + _TINY)

    def blend(seen: Floats, expected: Floats) -> Floats:
        return (n_labels * seen + VARIANCE_PRIOR * expected) / (n_labels + VARIANCE_PRIOR) + _TINY

    def binomial(share: Floats) -> Floats:
        return share * (1 - share)

    # The errors are not centred, so a group that the model misjudges gets a wider interval.
    errors = predicted - labels
    with_model = blend(mean(errors**2, weights**2), mean(binomial(predicted), weights**2))
    alone = blend(binomial(mean(labels, weights)), binomial(mean(predicted, weights)))
    least = UNSEEN_ERRORS / len(labels)
    return np.hypot(with_model, least), np.hypot(alone, least)


def _interval(share: Floats, n: Floats) -> tuple[Floats, Floats]:
    """Return Wilson's interval, with Agresti and Coull's longer end on the side nearer 0 or 1.

    A rare class's estimate is less skewed than a count, since the model's false alarms lower it.
    """
    low, high = wilson(share, n)
    centre = (low + high) / 2
    margin = Z * np.sqrt(centre * (1 - centre) / (n + Z**2))
    low = np.where(share < 0.5, np.maximum(centre - margin, 0), low)
    return low, np.where(share > 0.5, np.minimum(centre + margin, 1), high)


def wilson(share: Floats, n: Floats) -> tuple[Floats, Floats]:
    """Return Wilson's 95% interval for a share among ``n`` labels."""
    centre = (n * share + Z**2 / 2) / (n + Z**2)
    margin = Z * np.sqrt(n * share * (1 - share) + Z**2 / 4) / (n + Z**2)
    return centre - margin, centre + margin
