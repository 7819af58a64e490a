"""The log-likelihoods of weighted leaves: fine cells, smoothed as far as the data asks."""

from typing import NamedTuple

import numpy as np

from sail._core.arrays import Bytes, Floats, Ints
from sail.nbtree.bins import N_CELLS
from sail.nbtree.labels import Labels

_PRIOR_ROWS = 1.5  # added to every cell, in the proportions of the classes


def _gaussian(width: float) -> Floats:
    """Return a smoothing matrix over the cells. The cell of NaN has no neighbours."""
    cell = np.arange(N_CELLS)
    shares = np.exp(-0.5 * ((cell[:, None] - cell) / width) ** 2)
    shares[0, 1:] = shares[1:, 0] = 0
    return np.where(shares > 1e-6, shares, 0).astype(np.float32)


_GAUSSIANS = [_gaussian(width) for width in (10, 5, 2.5, 1.25, 0.1)]
_MARGIN = 2.0  # nats by which a narrower Gaussian must predict better


class Likelihoods(NamedTuple):
    """log P(cell | class) / P(cell), as features x cells x classes.

    If a training row were part of its own counts, noisy features would get large weights. So it
    gets ``own`` for its class and ``other`` for the rest, which are both leave-one-out estimates.
    """

    full: Floats
    own: Floats
    other: Floats

    @classmethod
    def of(cls, counts: Floats, rows: Labels) -> "Likelihoods":
        """Smooth each feature's counts with the Gaussian that best predicts rows left out."""
        one = float(min(1, rows.weight.mean()))
        sizes = rows.counts.astype(np.float32)[:, None]
        counts = np.ascontiguousarray(counts.transpose(0, 2, 1), np.float32)
        best, smooth = np.full(len(counts), -np.inf), counts.copy()

        def ratio(counts: Floats, from_class: float, from_total: float) -> Floats:
            priors = np.maximum(sizes - from_class, 1e-6) / np.maximum(
                sizes.sum() - from_total, 1e-6
            )
            total = np.maximum(counts.sum(axis=1, keepdims=True) - from_total, 0) + _PRIOR_ROWS
            return np.log((np.maximum(counts - from_class, 0) / priors + _PRIOR_ROWS) / total)

        for gaussian in _GAUSSIANS:
            smoothed = (counts.reshape(-1, N_CELLS) @ gaussian).reshape(counts.shape)
            fit = np.einsum("fkc,fkc->f", counts, ratio(smoothed, one, one))
            better = fit > best + _MARGIN
            best[better], smooth[better] = fit[better], smoothed[better]
        tables = ratio(smooth, 0, 0), ratio(smooth, one, one), ratio(smooth, 0, one)
        return cls(*(table.transpose(0, 2, 1) for table in tables))

    def held_out(self, cells: Bytes, features: Ints, y: Ints) -> Floats:
        """Return the training rows' leave-one-out log-likelihoods, as classes x features x rows."""
        n_classes = self.full.shape[2]
        design = np.empty((n_classes, len(features), len(y)), np.float32)
        own = [np.uint8(N_CELLS) * (y == label) for label in range(n_classes)]
        for i, feature in enumerate(features):
            tables = np.concatenate([self.other[feature], self.own[feature]]).T
            for label, table in enumerate(tables):
                table.take(cells[feature] + own[label], out=design[label, i], mode="clip")
        return design


def whittaker_smooth(scores: Floats, counts: Floats, stiffness: float) -> Floats:
    """Smooth one feature's cells x classes, so that a cell of few rows follows the trend.

    A Gaussian would blur a steep trend, so a strong feature gets hardly any, and its tails stay
    noisy. Whittaker's smoother penalises bends instead. The first cell, of NaN, is left alone.
    """
    bends = np.diff(np.eye(len(scores) - 1), 2, axis=0)
    smooth = scores.astype(float)
    for label, weight in enumerate(counts[1:].T + 0.5):
        system = np.diag(weight) + stiffness * bends.T @ bends
        smooth[1:, label] = np.linalg.solve(system, weight * scores[1:, label])
    return smooth
