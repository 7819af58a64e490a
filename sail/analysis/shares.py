"""The share of each class among texts, estimated from their probabilities.

Counting labels carries the classifier's errors into the shares: a rare class gains more from the
others than it loses. Prior adjustment (Saerens, Latinne and Decaestecker 2002) instead finds the
priors under which the probabilities are likeliest.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sail._core.arrays import Floats, Ints

PSEUDOCOUNT = (
    1.0  # texts added to each class, which keep a handful of texts from claiming 0 or 100%
)
# Prior adjustment is exact for exact probabilities, but multiplies the errors of real ones. Raising
# them to a power moves it part of the way to counting; 2 to 3 did best on the development sets.
SHARPNESS = 2.5
TOLERANCE = 1e-6
MAX_STEPS = 2000
Z = 1.96


class Shares(NamedTuple):
    """The estimate and its 95% interval. The last axis is the class."""

    share: Floats
    low: Floats
    high: Floats


def class_shares(
    probabilities: ArrayLike, priors: ArrayLike, sharpness: float = SHARPNESS
) -> Shares:
    """Estimate the share of each class among some texts.

    Parameters
    ----------
    probabilities : array-like of shape (n_texts, n_classes)
        From ``model.predict_proba(texts)``.
    priors : array-like of shape (n_classes,)
        From ``model.priors``.
    sharpness : float
        1 is exact for well-calibrated probabilities. More moves the estimate towards counting.

    Returns
    -------
    Shares
        Each class's ``share``, with an interval from ``low`` to ``high`` for sampling error alone.

    Examples
    --------
    >>> class_shares([[1, 0]] * 7 + [[0, 1]], [0.5, 0.5]).share.round(2).tolist()
    [0.8, 0.2]
    """
    likelihoods = np.asarray(probabilities, float) / np.asarray(priors, float)
    n = len(likelihoods)
    by_group = group_shares(likelihoods, np.ones(n), np.zeros(n, np.int64), 1, sharpness)
    return Shares(*(part[0] for part in by_group))


def group_shares(
    likelihoods: Floats, counts: Floats, group: Ints, n_groups: int, sharpness: float = SHARPNESS
) -> Shares:
    """Estimate the shares in every group at once. Row ``i`` stands for ``counts[i]`` texts."""
    n_classes, likelihoods = likelihoods.shape[1], likelihoods**sharpness

    def total(values: Floats) -> Floats:
        sums = [np.bincount(group, counts * column, n_groups) for column in values.T]
        return np.stack(sums, axis=1)

    def posterior(share: Floats) -> Floats:
        joint = likelihoods * share[group]
        return joint / joint.sum(1, keepdims=True)

    size = total(np.ones((len(group), 1))) + PSEUDOCOUNT * n_classes
    share = np.full((n_groups, n_classes), 1 / n_classes)
    for _ in range(MAX_STEPS):  # expectation-maximisation
        previous, share = share, (total(posterior(share)) + PSEUDOCOUNT) / size
        if np.abs(share - previous).max(initial=0) < TOLERANCE:
            break

    # The observed information about the log shares (Louis 1982): what true labels would give,
    # less what is lost by knowing each label only up to its probabilities.
    posteriors = posterior(share)
    identity = np.eye(n_classes)
    away = identity - share[:, None, :]  # row c: the gradient of log share c
    lost = [total(posteriors[:, [c]] * (identity[c] - posteriors)) for c in range(n_classes)]
    information = (size * share)[:, :, None] * away - np.stack(lost, axis=1)
    covariance = np.linalg.inv(information[:, 1:, 1:])  # relative to the first class
    gradient = away[:, :, 1:] / (1 - share)[:, :, None]  # of each share's log-odds
    error = np.sqrt(np.einsum("gci,gij,gcj->gc", gradient, covariance, gradient))
    low, high = (share / (share + (1 - share) * np.exp(z * error)) for z in (Z, -Z))
    return Shares(share, low, high)
