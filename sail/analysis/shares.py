"""The share of each class among texts, estimated from their probabilities.

Counting labels carries the classifier's errors into the shares: a rare class gains more from the
others than it loses. Prior adjustment (Saerens, Latinne and Decaestecker 2002) instead finds the
priors under which the probabilities are likeliest.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sail._core.arrays import Floats, Ints

IMAGINED = 1.0  # texts added to each class, which keep a handful of texts from claiming 0 or 100%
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
    """The shares among some texts, from ``model.predict_proba(texts)`` and ``model.priors``."""
    likelihoods = np.asarray(probabilities, float) / np.asarray(priors, float)
    n = len(likelihoods)
    by_group = group_shares(likelihoods, np.ones(n), np.zeros(n, np.int64), 1, sharpness)
    return Shares(*(part[0] for part in by_group))


def group_shares(
    likelihoods: Floats, counts: Floats, group: Ints, n_groups: int, sharpness: float = SHARPNESS
) -> Shares:
    """The shares in every group at once. Row ``i`` stands for ``counts[i]`` texts."""
    n_classes, likelihoods = likelihoods.shape[1], likelihoods**sharpness

    def total(values: Floats) -> Floats:
        sums = [np.bincount(group, counts * column, n_groups) for column in values.T]
        return np.stack(sums, axis=1)

    def posterior(share: Floats) -> Floats:
        joint = likelihoods * share[group]
        return joint / joint.sum(1, keepdims=True)

    size = total(np.ones((len(group), 1))) + IMAGINED * n_classes
    share = np.full((n_groups, n_classes), 1 / n_classes)
    for _ in range(MAX_STEPS):  # expectation-maximisation
        previous, share = share, (total(posterior(share)) + IMAGINED) / size
        if np.abs(share - previous).max(initial=0) < TOLERANCE:
            break

    # The observed information about the log shares (Louis 1982): what true labels would give,
    # less what is lost by knowing each label only up to its probabilities.
    belief = posterior(share)
    identity = np.eye(n_classes)
    away = identity - share[:, None, :]  # row c: the gradient of log share c
    lost = [total(belief[:, [c]] * (identity[c] - belief)) for c in range(n_classes)]
    information = (size * share)[:, :, None] * away - np.stack(lost, axis=1)
    covariance = np.linalg.inv(information[:, 1:, 1:])  # relative to the first class
    gradient = away[:, :, 1:] / (1 - share)[:, :, None]  # of each share's log-odds
    error = np.sqrt(np.einsum("gci,gij,gcj->gc", gradient, covariance, gradient))
    low, high = (share / (share + (1 - share) * np.exp(z * error)) for z in (Z, -Z))
    return Shares(share, low, high)
