"""The log-likelihoods of weighted leaves: fine cells, smoothed as far as the data asks."""

from typing import NamedTuple

import numpy as np

from sail._core.arrays import Bytes, Floats, Ints
from sail.nbtree.bins import N_CELLS
from sail.nbtree.rows import Rows

_PRIOR_ROWS = 1.5  # added to every cell, in the proportions of the classes


def _bell(width: float) -> Floats:
    """How much each cell borrows from each other. NaN has no neighbours."""
    cell = np.arange(N_CELLS)
    shares = np.exp(-0.5 * ((cell[:, None] - cell) / width) ** 2)
    shares[0, 1:] = shares[1:, 0] = 0
    return np.where(shares > 1e-6, shares, 0).astype(np.float32)


_BELLS = [_bell(width) for width in (10, 5, 2.5, 1.25, 0.1)]
_MARGIN = 2.0  # nats by which a narrower bell must predict better


class Likelihoods(NamedTuple):
    """log P(cell | class) / P(cell), as features x cells x classes.

    A training row must not vouch for itself, or noisy features would earn large weights. So it
    gets ``own`` for its class and ``other`` for the rest, both counted without it.
    """

    full: Floats
    own: Floats
    other: Floats

    @classmethod
    def of(cls, counts: Floats, rows: Rows) -> "Likelihoods":
        """Smooth each feature's counts with the bell that best predicts rows left out."""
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

        for bell in _BELLS:
            smoothed = (counts.reshape(-1, N_CELLS) @ bell).reshape(counts.shape)
            fit = np.einsum("fkc,fkc->f", counts, ratio(smoothed, one, one))
            better = fit > best + _MARGIN
            best[better], smooth[better] = fit[better], smoothed[better]
        tables = ratio(smooth, 0, 0), ratio(smooth, one, one), ratio(smooth, 0, one)
        return cls(*(table.transpose(0, 2, 1) for table in tables))

    def held_out(self, cells: Bytes, features: Ints, y: Ints) -> Floats:
        """What the training rows get from these features, as classes x features x rows."""
        n_classes = self.full.shape[2]
        design = np.empty((n_classes, len(features), len(y)), np.float32)
        own = [np.uint8(N_CELLS) * (y == label) for label in range(n_classes)]
        for i, feature in enumerate(features):
            tables = np.concatenate([self.other[feature], self.own[feature]]).T
            for label, table in enumerate(tables):
                table.take(cells[feature] + own[label], out=design[label, i], mode="clip")
        return design


def steadied(scores: Floats, counts: Floats, stiffness: float) -> Floats:
    """One feature's cells x classes, where a cell of few rows follows its neighbours' trend.

    A bell would blur a steep trend, so a strong feature gets none, and its tails are left noisy.
    This is Whittaker's smoother, which penalises bends. The first cell, of NaN, is left alone.
    """
    bends = np.diff(np.eye(len(scores) - 1), 2, axis=0)
    steady = scores.astype(float)
    for label, trust in enumerate(counts[1:].T + 0.5):
        system = np.diag(trust) + stiffness * bends.T @ bends
        steady[1:, label] = np.linalg.solve(system, trust * scores[1:, label])
    return steady
