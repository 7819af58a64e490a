"""A Naive Bayes tree whose leaves weigh each feature's log-likelihood."""

from typing import NamedTuple

import numpy as np

from sail._core.arrays import Bytes, Floats, Ints
from sail.nbtree.bins import N_CELLS, class_counts, cuts_of, fitted_cells, sum_by_bin
from sail.nbtree.labels import Labels
from sail.nbtree.likelihoods import Likelihoods, whittaker_smooth
from sail.nbtree.nodes import Leaf, LeafTable, Node, Split
from sail.nbtree.weights import fit_weights, held_out_losses, with_bias

MIN_CHILD_ROWS = 50
MIN_CHILD_SHARE = 0.05
STIFFNESS = 0.01  # the penalty on bends in a table, for each training row
SPLITS_TRIED = 3
MIN_LOSS_FALL = 0.004  # a split must lower the held-out loss by this share

_WEIGHT_STEPS = 4096  # coarser than rounding errors, which depend on the order of the rows


class _FittedLeaf(NamedTuple):
    leaf: Leaf
    members: Ints
    residuals: Floats  # classes x members
    losses: Floats  # held out


class Grower:
    """Grows trees over ``values`` (features x rows).

    All leaves and all bagged trees share one set of cells, so that their tables can be added up.
    """

    def __init__(self, values: Floats, rows: Labels, alpha: float) -> None:
        self.rows, self.alpha = rows, alpha
        self.cells = fitted_cells(values, rows)
        self.cuts = [cuts_of(*column) for column in zip(values, self.cells, strict=True)]

    def grow(self, members: Ints, depth: int) -> Node:
        """Grow a tree of at most this depth from these rows."""
        return self._split(self._fit(members), depth)

    def _fit(self, members: Ints) -> _FittedLeaf:
        binned, rows = self.cells.take(members, axis=1), self.rows.take(members)
        features = np.arange(len(binned))
        counts = class_counts(binned, features, rows, N_CELLS)
        likelihoods = Likelihoods.of(counts, rows)
        design = with_bias(likelihoods.held_out(binned, features, rows.y))
        fit = fit_weights(design, rows, self.alpha)
        weights = np.rint(fit.weights * _WEIGHT_STEPS) / _WEIGHT_STEPS
        tables, stiffness = [], STIFFNESS * rows.weight.sum()
        for feature, (cuts, used) in enumerate(self.cuts):
            scores = whittaker_smooth(
                likelihoods.full[feature, used], counts[feature, used], stiffness
            )
            tables.append(LeafTable(feature, cuts, scores * weights[:, 1 + feature]))
        leaf = Leaf(weights[:, 0], tables, rows.weight.sum())
        losses = held_out_losses(fit, design, rows, self.alpha)
        return _FittedLeaf(leaf, members, fit.residuals(rows), losses)

    def _split(self, model: _FittedLeaf, depth: int) -> Node:
        rows = self.rows.take(model.members)
        if not depth or rows.weight.sum() < 2 * MIN_CHILD_ROWS or not np.ptp(rows.y):
            return model.leaf
        binned = self.cells.take(model.members, axis=1)
        # The best of so many splits gains about the logarithm of their number by luck.
        best, most = None, np.log(1 + len(binned) * N_CELLS)
        for feature, cell in _promising_splits(binned, rows, model.residuals):
            above = binned[feature] > cell
            low, high = self._fit(model.members[~above]), self._fit(model.members[above])
            falls = model.losses.copy()
            falls[~above] -= low.losses
            falls[above] -= high.losses
            fall = rows.lower_bound(falls)
            if fall > most and rows.importance @ (falls - MIN_LOSS_FALL * model.losses) > 0:
                best, most = (feature, cell, low, high), fall
        if best is None:
            return model.leaf
        feature, cell, low, high = best
        cuts, used = self.cuts[feature]
        threshold = float(cuts[np.searchsorted(used, cell) - 1]) if cell else -np.inf
        missing_above = bool(binned[feature].all() and high.leaf.rows > low.leaf.rows)
        below, over = self._split(low, depth - 1), self._split(high, depth - 1)
        return Split(feature, threshold, missing_above, below, over)


def _promising_splits(binned: Bytes, rows: Labels, residuals: Floats) -> list[tuple[int, int]]:
    """Propose splits, each as a feature and the last cell below the cut.

    One is the purest. The rest are those across which the trends of the residuals differ most, by
    a score test for a change of parameters, as in model-based recursive partitioning.
    """
    features = np.arange(len(binned))
    measured = binned > 0
    middles = binned.sum(axis=1, keepdims=True) / np.maximum(measured.sum(axis=1, keepdims=True), 1)
    ranks = np.vstack([np.ones(len(rows.y)), (binned - middles) * measured / N_CELLS])
    gradients = (residuals[1:] * rows.importance).astype(np.float32)
    trends = (gradients[:, None] * ranks.astype(np.float32)).reshape(-1, len(rows.y))
    noise = np.square(gradients).sum(axis=0)
    noise /= max(noise.sum(), 1e-30)
    trends -= np.outer(trends.sum(axis=1), noise)
    sizes, axes = np.linalg.eigh((trends @ trends.T).astype(float))
    whitening = axes / np.sqrt(np.abs(sizes) + 1e-3 * sizes.mean() + 1e-12)

    amounts = np.column_stack([rows.weight, noise])
    below, share = sum_by_bin(binned, features, amounts, N_CELLS).cumsum(axis=1).transpose(2, 0, 1)
    change = np.zeros(below.shape)
    for feature in features:
        members = (binned[feature] == np.arange(N_CELLS, dtype=np.uint8)[:, None]).astype("f4")
        change[feature] = np.square((members @ trends.T).cumsum(axis=0) @ whitening).sum(axis=1)
    change /= np.maximum(share * (1 - share), 1e-3)
    total = rows.weight.sum()
    least = max(MIN_CHILD_ROWS, MIN_CHILD_SHARE * total)
    allowed = (below >= least) & (below <= total - least) & (np.diff(below, prepend=0) > 0)
    splits = _best(_purity(binned, rows) * allowed, 1) + _best(change * allowed, SPLITS_TRIED)
    return list(dict.fromkeys(splits))


def _purity(binned: Bytes, rows: Labels) -> Floats:
    """Return features x cells: Gini's purity of the two sides of a split after that cell."""
    below = class_counts(binned, np.arange(len(binned)), rows, N_CELLS).cumsum(axis=1)
    sides = np.stack([below, below[:, -1:] - below]) * rows.class_weight
    return np.asarray((np.square(sides).sum(-1) / np.maximum(sides.sum(-1), 1e-9)).sum(axis=0))


def _best(merits: Floats, n: int) -> list[tuple[int, int]]:
    features = np.argsort(-merits.max(axis=1), kind="stable")[:n].tolist()
    return [(f, int(merits[f].argmax())) for f in features if merits[f].any()]
