"""Correlation-based feature selection (Hall 1999), searching forward."""

import numpy as np

from sail._core.arrays import Bytes, Floats, Ints
from sail.nbtree.uncertainty import symmetric_uncertainty

_N_FAVOURITES = 32


def forward_cfs(
    bins: Bytes, su: Floats, locally_predictive: bool = True, limit: int | None = None
) -> Ints:
    """Return the chosen columns of ``bins`` (columns x rows), in the order of choice.

    ``su`` is each column's symmetric uncertainty with the class. The search ends early at
    ``limit`` columns.
    """
    bins = np.require(bins, np.uint8, ["C", "W"])
    search = _ForwardSearch(bins, su)
    limit = len(bins) if limit is None else limit
    while len(search.chosen) < limit and search.add_best():
        pass
    chosen = search.chosen
    if locally_predictive:
        chosen = _add_locally_predictive(bins, su, chosen, limit)
    return np.array(chosen, int)


def _redundancy(bins: Bytes, columns: Ints, feature: int) -> Floats:
    su = symmetric_uncertainty(bins, columns, bins[feature])
    return np.where(su == 0, 1, su)  # as in Weka, where it keeps constant columns out


class _ForwardSearch:
    """Greedy search on merit = sum SU(feature, class) / sqrt(m + 2 sum SU(pairs)).

    A candidate is compared with the chosen features only while it can still win: each comparison
    can only lower its merit, so the merit from those made so far is an upper bound.
    """

    def __init__(self, bins: Bytes, su: Floats) -> None:
        self.bins, self.su = bins, su
        self.chosen: list[int] = []
        self.relevance = self.redundancy = self.merit = 0.0
        self.open = np.flatnonzero(su > 0)
        self.compared = np.zeros(len(su), int)  # how many chosen features each has met
        self.overlap = np.zeros(len(su))  # the sum of its SU with those

    def bound(self, columns: Ints) -> Floats:
        pairs = self.redundancy + self.overlap[columns]
        return (self.relevance + self.su[columns]) / np.sqrt(len(self.chosen) + 1 + 2 * pairs)

    def reaching(self, columns: Ints, floor: float) -> Ints:
        """Return the columns whose merit is at least ``floor``, after all their comparisons."""
        columns = columns[self.bound(columns) >= floor]
        for position, feature in enumerate(self.chosen):
            behind = columns[self.compared[columns] == position]
            if len(behind):
                self.overlap[behind] += _redundancy(self.bins, behind, feature)
                self.compared[behind] += 1
                columns = columns[self.bound(columns) >= floor]
        return columns

    def add_best(self) -> bool:
        favourites = self.open[np.argsort(-self.bound(self.open))[:_N_FAVOURITES]]
        floor = self.bound(self.reaching(favourites, self.merit)).max(initial=self.merit)
        contenders = self.reaching(self.open, floor)
        merits = self.bound(contenders)
        if merits.max(initial=0) <= self.merit * (1 + 1e-12):  # a copy ties, apart from rounding
            return False
        best = int(contenders[merits.argmax()])
        self.chosen.append(best)
        self.open = self.open[self.open != best]
        self.merit = merits.max()
        self.relevance += self.su[best]
        self.redundancy += self.overlap[best]
        return True


def _add_locally_predictive(bins: Bytes, su: Floats, chosen: list[int], limit: int) -> list[int]:
    """Add, best first, each feature that is no closer to any chosen one than to the class."""
    chosen = list(chosen)
    left = np.argsort(-su, kind="stable")
    left = left[(su[left] > 0) & ~np.isin(left, chosen)]
    for position, feature in enumerate(chosen):  # the loop also reaches those that it adds
        if len(chosen) == limit:
            break
        left = left[_redundancy(bins, left, feature) <= su[left]]
        if position == len(chosen) - 1 and len(left):
            chosen.append(int(left[0]))
            left = left[1:]
    return chosen
