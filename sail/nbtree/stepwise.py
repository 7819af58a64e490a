"""Forward selection for weighted leaves: add the feature that best reduces the remaining loss.

CFS stops once the next feature overlaps too much with those chosen. Weighted leaves can discount
overlap, so here a candidate is judged by a score test against the weighted selection so far.
"""

from collections.abc import Callable, Sequence

import numpy as np

from sail._core.arrays import Bytes, Floats, Ints
from sail.nbtree.bins import N_CELLS, class_counts, sum_by_bin
from sail.nbtree.labels import Labels
from sail.nbtree.likelihoods import Likelihoods
from sail.nbtree.weights import ALPHA, fit_weights, newton_step, penalty, with_bias

_N_SCREENED = 400  # at every step; all candidates are screened each time the selection doubles
_SHORTLIST = 16  # candidates tested at every step
_BLOCK = 1024
# Chosen features are hardly shrunk, or a copy would gain just by sharing their penalty.
_CHOSEN_ALPHA = 1.0


def select_weighted(
    cells: Bytes,
    y: Ints,
    n_features: int,
    *,
    start: Sequence[int] = (),
    class_weight: Floats | None = None,
    sample_weight: Floats | None = None,
    corpus: Ints | None = None,
    min_gain: float | None = None,
    cost: Callable[[list[int]], Floats] | None = None,
    cost_penalty: float = 1e-5,
) -> Ints:
    """Choose up to ``n_features`` columns of ``cells``, from ``bin_columns(fine=True)``.

    The columns in ``start`` always come first. Any other must raise the log-likelihood by
    ``min_gain`` nats; by default ln(candidates), about the most that one of them gains by luck.
    ``cost(chosen)`` gives what each candidate would add to the run time, and each unit of that
    raises the gain that is needed by ``cost_penalty`` nats a row. Where ``corpus`` numbers the
    corpus of each row, the gain must also hold across the corpora.
    """
    cells = np.require(cells, np.uint8, ["C", "W"])
    rows = Labels.of(y, sample_weight, class_weight, corpus)
    if cells.shape[1] != len(y) or cells.max(initial=0) >= N_CELLS:
        raise ValueError("Expected the fine bins of the labelled rows, as columns x rows.")
    if not len(cells):
        return np.zeros(0, int)
    # Uneven class weights widen the spread of lucky gains.
    unevenness = rows.importance @ rows.class_weight[rows.y] / rows.weight.sum()
    threshold = (np.log(max(len(cells), 8)) if min_gain is None else min_gain) * unevenness
    selection = _Selection(cells, rows, list(dict.fromkeys(map(int, start))))
    screened, next_full_pass = np.zeros(0, int), 0
    while len(selection.chosen) < min(n_features, len(cells)):
        costs = np.zeros(len(cells))
        if cost:
            costs += cost_penalty * rows.weight.sum() * np.asarray(cost(list(selection.chosen)))
        full_pass = len(selection.chosen) >= next_full_pass or not len(screened)
        if full_pass:
            screened = np.setdiff1d(np.arange(len(cells)), selection.chosen)
            next_full_pass = 2 * len(selection.chosen)
        screened = screened[
            np.argsort(costs[screened] - selection.screen(screened), kind="stable")[:_N_SCREENED]
        ]
        shortlist = screened[: _SHORTLIST * (3 if full_pass else 1)]
        gains = selection.test(shortlist) - costs[shortlist]
        ranked = shortlist[np.argsort(-gains, kind="stable")][: (gains > threshold).sum()]
        if any(selection.try_to_add(column, costs[column]) for column in ranked.tolist()):
            screened = np.setdiff1d(
                screened, [selection.chosen[-1], *shortlist[gains <= threshold / 2]]
            )
        elif full_pass:
            break
        else:
            next_full_pass = 0
    return np.array(selection.chosen, int)


def _blocks(columns: Ints) -> list[Ints]:
    return np.split(columns, range(_BLOCK, len(columns), _BLOCK))


class _Selection:
    """One weighted leaf on the chosen columns, and what each other column would add to it."""

    def __init__(self, cells: Bytes, rows: Labels, chosen: list[int]) -> None:
        self.cells, self.rows, self.chosen = cells, rows, chosen
        parts = [self._summary(block) for block in _blocks(np.arange(len(cells)))]
        *tables, self.optimism, self.variance = map(np.concatenate, zip(*parts, strict=True))
        self.likelihoods = Likelihoods(*tables)
        self.design = with_bias(self.likelihoods.held_out(cells, np.array(chosen, int), rows.y))
        self.fit = fit_weights(self.design, rows, _CHOSEN_ALPHA)

    def _summary(self, columns: Ints) -> tuple[Floats, ...]:
        counts = class_counts(self.cells, columns, self.rows, N_CELLS)
        tables = Likelihoods.of(counts, self.rows)
        optimism = np.einsum("fck,fck->fk", counts, tables.other - tables.own)
        sizes = counts @ self.rows.class_weight
        return *tables, optimism, np.einsum("fc,fck->fk", sizes, tables.full**2)

    def try_to_add(self, column: int, cost: float) -> bool:
        """Add a column, unless it is not worth its cost across several corpora."""
        added = self.likelihoods.held_out(self.cells, np.array([column]), self.rows.y)
        design = np.concatenate([self.design, added], axis=1)
        start = np.pad(self.fit.weights, [(0, 0), (0, 1)])
        fit = fit_weights(design, self.rows, _CHOSEN_ALPHA, start, within=30.0)
        falls = self.fit.losses - fit.losses
        if self.rows.corpus is not None and self.rows.lower_bound(falls) <= cost:
            return False
        self.chosen.append(column)
        self.design, self.fit = design, fit
        return True

    def screen(self, columns: Ints) -> Floats:
        """Estimate the gains in one pass, as if no column overlapped with those chosen."""
        rows, p = self.rows, self.fit.probabilities
        gradients = np.ascontiguousarray((self.fit.residuals(rows) * rows.importance).T)
        slopes = np.concatenate(
            [
                np.einsum(
                    "fck,fck->fk",
                    sum_by_bin(self.cells, block, gradients, N_CELLS),
                    self.likelihoods.other[block],
                )
                for block in _blocks(columns)
            ]
        )
        slopes -= self.optimism[columns] * gradients.clip(0).sum(axis=0) / (rows.counts + 1)
        variance = np.average(p * (1 - p), axis=1, weights=rows.importance)
        return (slopes.clip(0) ** 2 / (self.variance[columns] * variance + ALPHA)).sum(axis=1) / 2

    def test(self, columns: Ints) -> Floats:
        """Return each column's gain in penalised log-likelihood, from one Newton step."""
        added = self.likelihoods.held_out(self.cells, columns, self.rows.y)
        design = np.concatenate([self.design, added], axis=1)
        n_classes, width, _ = design.shape
        is_new = np.arange(width) >= self.design.shape[1]
        prior = penalty(design, np.where(is_new, ALPHA, _CHOSEN_ALPHA))
        weights = np.pad(self.fit.weights, [(0, 0), (0, len(columns))])
        gradient = self.fit.gradient(design, self.rows) - prior @ weights.ravel()
        hessian = self.fit.information(design, self.rows) + prior
        places = np.arange(n_classes * width).reshape(n_classes, width)
        old, new = places[:, : -len(columns)][self.fit.free], places[:, -len(columns) :].T
        # Take out what the chosen features can already express.
        explained = np.linalg.solve(hessian[np.ix_(old, old)], hessian[old])
        gradient, hessian = (
            gradient - gradient[old] @ explained,
            hessian - hessian[:, old] @ explained,
        )
        slack = np.zeros(n_classes)
        return np.array([newton_step(gradient[i], hessian[np.ix_(i, i)], slack)[1] for i in new])
