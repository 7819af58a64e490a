"""Lists of different lengths, kept flat: list ``i`` is ``items[first[i]:first[i + 1]]``."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from sail._core.archive import checked
from sail._core.arrays import Ints


class Ragged(NamedTuple):
    items: NDArray[Any]
    first: Ints

    @classmethod
    def of(cls, items: NDArray[Any], owners: Ints, n_lists: int) -> "Ragged":
        """Make the lists from the items and, in rising order, the list that each belongs to."""
        return cls(items, np.searchsorted(owners, np.arange(n_lists + 1)).astype(np.int64))

    @property
    def sizes(self) -> Ints:
        return np.diff(self.first)

    @property
    def owners(self) -> Ints:
        return np.repeat(np.arange(len(self.first) - 1), self.sizes)

    def take(self, lists: Ints) -> "Ragged":
        sizes = self.first[lists + 1] - self.first[lists]
        first = np.append(0, sizes.cumsum())
        positions = np.repeat(self.first[lists] - first[:-1], sizes) + np.arange(first[-1])
        return Ragged(self.items[positions], first)

    @classmethod
    def unpack(cls, packed: list[Any], dtype: DTypeLike, n_lists: int | None = None) -> "Ragged":
        items = checked(packed[0], dtype, (None,))
        first = checked(packed[1], np.int64, (None if n_lists is None else n_lists + 1,))
        if not len(first) or first[0] or first[-1] != len(items) or (first[1:] < first[:-1]).any():
            raise ValueError("lists overlap")
        return cls(items, first)
