"""Numbering the groups that posts fall in, and summing over them."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from sail._core.arrays import Floats, Ints, Keys

Name = tuple[Any, ...]  # a value for each column that the posts are grouped by

_ODD = np.uint64(0x9E3779B97F4A7C15)


class Groups:
    """Gives each combination of values a number, which holds from batch to batch."""

    def __init__(self) -> None:
        self._numbers: dict[Name, int] = {}

    def __len__(self) -> int:
        return len(self._numbers)

    def number(self, columns: Sequence[pa.Array], n_rows: int) -> Ints:
        """Return each row's group. Without columns, all rows are in one."""
        first, in_batch = np.arange(min(n_rows, 1)), np.zeros(n_rows, np.int64)
        for column in columns:
            coded = column.dictionary_encode(null_encoding="encode")
            combined = in_batch * len(coded.dictionary) + coded.indices.to_numpy()
            _, first, in_batch = np.unique(combined, return_index=True, return_inverse=True)
        values = [column.take(first).to_pylist() for column in columns]
        names = [tuple(each[at] for each in values) for at in range(len(first))]
        numbers = [self._numbers.setdefault(name, len(self._numbers)) for name in names]
        return np.array(numbers, np.int64)[in_batch]

    def merged(self, rename: Callable[[Name], Name]) -> tuple[list[Name], Ints]:
        """Return the new names in order, and the place among them of each group's."""
        renamed = list(map(rename, self._numbers))
        names = sorted(set(renamed), key=lambda name: list(map(natural, name)))
        places = {name: place for place, name in enumerate(names)}
        return names, np.array([places[name] for name in renamed], np.int64)


def natural(value: Any) -> tuple[bool, int, str]:
    """Sort whole numbers by value, and then everything else as it is printed."""
    name = str(value)
    return not name.isdecimal(), len(name) if name.isdecimal() else 0, name


def keys_within(keys: Keys, groups: Ints | Keys) -> Keys:
    """Return keys that are equal where both the key and the group are."""
    return keys + groups.astype(np.uint64) * _ODD


def group_sums(values: Floats, group: Ints, n_groups: int) -> Floats:
    """Sum the rows of a matrix by group."""
    return np.stack([np.bincount(group, column, n_groups) for column in values.T], axis=1)
