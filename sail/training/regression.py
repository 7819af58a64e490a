"""Logistic regression on many sparse columns beside a few dense ones.

scikit-learn would hold both in one sparse matrix, and takes ever more steps as the rows grow,
because common words and correlated columns outweigh the rest. Here the columns are whitened for
the search, so the number of steps hardly grows. The optimum is the same.
"""

from typing import NamedTuple

import numpy as np
from scipy import optimize, sparse

from sail._core.arrays import Floats, Ints
from sail.nbtree.forest import softmax

_CURVATURE = 0.01  # of a row's loss; understated, since correlated words share theirs
_MAX_STEPS = 60  # noisy labels need about 40; past this, only near-certain rows still move
_TOLERANCE = 5e-5  # the search ends when a step lowers the loss by less than this share


class Columns(NamedTuple):
    """Coefficients are columns x classes, the sparse columns first; x 1 for two classes."""

    counts: sparse.csr_array
    dense: Floats

    def losses(self, y: Ints, coefficients: Floats) -> tuple[Floats, Floats]:
        """Each row's log-loss, and its slope in the row's log-odds."""
        of_counts, of_dense = np.split(coefficients.astype(np.float32), [self.counts.shape[1]])
        log_odds = self.counts @ of_counts + self.dense @ of_dense
        implied = int(coefficients.shape[1] == 1)
        slopes, right = softmax(np.pad(log_odds, [(0, 0), (implied, 0)])), (np.arange(len(y)), y)
        losses = -np.log(np.maximum(slopes[right], 1e-30), dtype=float)
        slopes[right] -= 1
        return losses, slopes[:, implied:]


def regress(columns: Columns, y: Ints, weights: Floats, freedom: float, start: Floats) -> Floats:
    """Minimise the weighted log-loss plus the squared coefficients over ``2 * freedom``."""
    if not weights.all():
        rows = np.flatnonzero(weights)
        columns, y, weights = Columns(*(block[rows] for block in columns)), y[rows], weights[rows]
    (counts, dense), weights = columns, weights.astype(np.float32)
    scale = (_CURVATURE * (weights @ counts.power(2)) + 1 / freedom)[:, None] ** -0.5
    sizes, axes = np.linalg.eigh(_CURVATURE * weights.mean() * (dense.T @ dense).astype(float))
    whitening = axes * (sizes.clip(0) + 1 / freedom) ** -0.5

    def moved(move: Floats) -> Floats:
        of_counts, of_dense = np.split(move.reshape(start.shape), [len(scale)])
        return start + np.vstack([scale * of_counts, whitening @ of_dense])

    def objective(move: Floats) -> tuple[float, Floats]:
        coefficients = moved(move)
        losses, slopes = columns.losses(y, coefficients)
        slopes = np.ascontiguousarray(slopes * weights[:, None])
        slope = np.vstack([counts.T @ slopes, dense.T @ slopes]) + coefficients / freedom
        of_counts, of_dense = np.split(slope, [len(scale)])
        loss = weights @ losses + np.vdot(coefficients, coefficients) / (2 * freedom)
        return loss, np.vstack([scale * of_counts, whitening.T @ of_dense]).ravel()

    options = {"maxiter": _MAX_STEPS, "ftol": _TOLERANCE, "maxcor": 6}
    found = optimize.minimize(
        objective, np.zeros(start.size), jac=True, method="L-BFGS-B", options=options
    )
    return moved(found.x)
