"""Probabilities by group, in memory that does not grow with the number of texts."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np

from sail._core.arrays import Floats, Ints
from sail._core.errors import SailError
from sail.analysis.shares import Shares, group_shares

STEPS = 24
MAX_GROUPS = 100_000


class Groups(NamedTuple):
    """Each array is (groups, classes)."""

    names: list[Any]
    labels: Ints  # how many texts got each label
    shares: Shares

    @property
    def sizes(self) -> Ints:
        return self.labels.sum(1)


class Tally:
    """Pools a group's texts into cells, and keeps each cell's count and summed probabilities.

    Texts share a cell when their two likeliest classes are the same, and as likely to within
    1 / ``STEPS``. Three classes fill about 350 cells.
    """

    def __init__(self, n_classes: int) -> None:
        self.numbers: dict[Hashable, int] = {}  # of the groups
        self._grid = (n_classes, n_classes, STEPS + 1, STEPS + 1)
        self._n_cells = int(np.prod(self._grid))
        self._keys = [np.zeros(0, np.int64)]
        self._sums = [np.zeros((0, 1 + n_classes))]
        self._waiting = 0

    def add(self, probabilities: Floats, names: Sequence[Hashable], group: Ints) -> None:
        """Text ``i`` belongs to the group ``names[group[i]]``."""
        top = np.argsort(-probabilities, axis=1, kind="stable")[:, :2]
        steps = (np.take_along_axis(probabilities, top, 1) * STEPS).astype(np.int64)
        cell = np.ravel_multi_index((*top.T, *steps.T), self._grid)
        self._keys.append(self._number(names)[group] * self._n_cells + cell)
        self._sums.append(np.column_stack([np.ones(len(cell)), probabilities]))
        self._waiting += len(cell)
        if self._waiting > len(self._keys[0]):
            self._pool()

    def merged(self, rename: Callable[[Any], Hashable]) -> "Tally":
        """Return a tally with every group renamed. Groups that get the same name are joined."""
        self._pool()
        group, cell = np.divmod(self._keys[0], self._n_cells)
        new = Tally(self._grid[0])
        new._keys = [new._number(list(map(rename, self.numbers)))[group] * self._n_cells + cell]
        new._sums = list(self._sums)
        return new

    def groups(self, priors: Floats, order: Callable[[Any], Any] = str) -> Groups:
        self._pool()
        group, cell = np.divmod(self._keys[0], self._n_cells)
        counts, sums = self._sums[0][:, 0], self._sums[0][:, 1:]
        labels = np.zeros((len(self.numbers), len(priors)), np.int64)
        np.add.at(labels, (group, np.unravel_index(cell, self._grid)[0]), counts.astype(np.int64))
        shares = group_shares(sums / priors, counts, group, len(labels))
        names = sorted(self.numbers, key=order)
        rows = [self.numbers[name] for name in names]
        return Groups(names, labels[rows], Shares(*(part[rows] for part in shares)))

    def _number(self, names: Sequence[Hashable]) -> Ints:
        numbers = [self.numbers.setdefault(name, len(self.numbers)) for name in names]
        if len(self.numbers) > MAX_GROUPS:
            raise SailError(
                f"Shares are limited to {MAX_GROUPS:,} groups: choose a column with fewer values."
            )
        return np.array(numbers, np.int64)

    def _pool(self) -> None:
        keys, cell = np.unique(np.concatenate(self._keys), return_inverse=True)
        sums = [np.bincount(cell, column, len(keys)) for column in np.concatenate(self._sums).T]
        self._keys, self._sums, self._waiting = [keys], [np.stack(sums, axis=1)], 0
