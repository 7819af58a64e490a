"""Logistic regression on many sparse columns beside a few dense ones.

scikit-learn would hold both in one sparse matrix, and takes ever more steps as the rows grow,
because common words and correlated columns outweigh the rest. Here the columns are whitened for
the search, so the number of steps hardly grows. The optimum is the same.
"""

from typing import NamedTuple

import numpy as np
from scipy import optimize, sparse

from sail._core.arrays import Floats, Ints
from sail.training.coding import Coding

_CURVATURE = 0.01  # assumed for a row's loss; it is low because correlated words share theirs
_MAX_STEPS = 60  # noisy labels need about 40; past this, only near-certain rows still move
_TOLERANCE = 5e-5  # the search ends when a step lowers the loss by less than this share


class Columns(NamedTuple):
    """Coefficients are columns x ratings, with the sparse columns first."""

    counts: sparse.csr_array
    dense: Floats

    def totals(self, coefficients: Floats) -> Floats:
        """Return rows x ratings."""
        of_counts, of_dense = np.split(coefficients.astype(np.float32), [self.counts.shape[1]])
        return _product(self.counts, of_counts) + self.dense @ of_dense


def _product(matrix: sparse.sparray, columns: Floats) -> Floats:
    """SciPy multiplies by a few columns three times as fast if it is given one at a time."""
    return np.column_stack([matrix @ column for column in columns.T])


def regress(
    columns: Columns, y: Ints, coding: Coding, weights: Floats, C: float, start: Floats
) -> Floats:
    """Minimise the weighted log-loss plus the squared coefficients over ``2 * C``."""
    if not weights.all():
        rows = np.flatnonzero(weights)
        columns, y, weights = Columns(*(block[rows] for block in columns)), y[rows], weights[rows]
    counts, dense = columns
    weights = weights.astype(np.float32)
    scale = (_CURVATURE * (weights @ counts.power(2)) + 1 / C)[:, None] ** -0.5
    eigenvalues, axes = np.linalg.eigh(
        _CURVATURE * weights.mean() * (dense.T @ dense).astype(float)
    )
    whitening = axes * (eigenvalues.clip(0) + 1 / C) ** -0.5

    def unwhitened(move: Floats) -> Floats:
        of_counts, of_dense = np.split(move.reshape(start.shape), [len(scale)])
        return start + np.vstack([scale * of_counts, whitening @ of_dense])

    def objective(move: Floats) -> tuple[float, Floats]:
        coefficients = unwhitened(move)
        losses, gradients = coding.losses(columns.totals(coefficients), y)
        gradients = np.ascontiguousarray(gradients * weights[:, None])
        gradient = (
            np.vstack([_product(counts.T, gradients), dense.T @ gradients]) + coefficients / C
        )
        of_counts, of_dense = np.split(gradient, [len(scale)])
        loss = weights @ losses + np.vdot(coefficients, coefficients) / (2 * C)
        return loss, np.vstack([scale * of_counts, whitening.T @ of_dense]).ravel()

    options = {"maxiter": _MAX_STEPS, "ftol": _TOLERANCE, "maxcor": 6}
    found = optimize.minimize(
        objective, np.zeros(start.size), jac=True, method="L-BFGS-B", options=options
    )
    return unwhitened(found.x)
