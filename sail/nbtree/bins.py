"""Columns of floats as bytes. Bin 0 holds NaN, "nothing to measure"; the rest rise with value.

*MDL bins* are the few that the classes justify. *Cells* are fine, and ignore the classes: a value's
cell follows from its rank, with narrower cells in the tails, where rare and telling values lie.
"""

import numpy as np

from sail._core.arrays import Bytes, Floats, Ints
from sail._core.kernel import kernel
from sail.nbtree.cuts import (
    CutSearch,
    count_missing,
    differ,
    find_bins,
    midpoint,
    row_of,
    sort_columns,
)
from sail.nbtree.labels import Labels
from sail.nbtree.uncertainty import symmetric_uncertainty

N_CELLS = 33  # with that of NaN
_CELL_ENDS = np.sin(np.linspace(0, np.pi / 2, N_CELLS)) ** 2  # as shares of the rows
_BLOCK_VALUES = 1 << 18  # sorted at a time, to stay in the processor's cache


def bin_columns(values: Floats, y: Ints, fine: bool = False) -> tuple[Bytes, Floats]:
    """Bin candidate features (columns x rows), and give the class SU of each one's MDL bins.

    The bins are MDL's, as CFS takes them, or with ``fine`` the cells of weighted leaves.
    """
    if values.shape[1] != len(y):
        raise ValueError(f"The columns have {values.shape[1]} rows, but there are {len(y)} labels.")
    rows = Labels.of(y)
    search, labels = CutSearch.over(rows), rows.y.astype(np.uint8)
    bins, su = np.empty(values.shape, np.uint8), np.empty(len(values))
    size = 1 + _BLOCK_VALUES // len(y)
    for start in range(0, len(values), size):
        block = slice(start, start + size)
        entries = sort_columns(values[block])
        _mdl_bins(entries, search, True, bins[block])
        su[block] = symmetric_uncertainty(bins[block], np.arange(len(entries)), labels)
        if fine:
            _cells(entries, rows.weight, _CELL_ENDS, bins[block])
    return bins, su


def mdl_bins(values: Floats, rows: Labels, by_candidates: bool) -> Bytes:
    """Bin by MDL, which charges a cut as one choice among the candidate cuts or among the rows."""
    bins = np.empty(values.shape, np.uint8)
    _mdl_bins(sort_columns(values), CutSearch.over(rows), by_candidates, bins)
    return bins


def cells(values: Floats, rows: Labels) -> Bytes:
    bins = np.empty(values.shape, np.uint8)
    _cells(sort_columns(values), rows.weight, _CELL_ENDS, bins)
    return bins


def fitted_cells(values: Floats, rows: Labels) -> Bytes:
    """Return cells with an edge at each MDL cut, so that none straddles a change of class."""
    fine = cells(values, rows)
    for column, cell, coarse in zip(values, fine, mdl_bins(values, rows, True), strict=True):
        held = np.zeros((N_CELLS, coarse.max() + 1))
        np.add.at(held, (cell, coarse), rows.weight)
        order = np.argsort(column)[: np.count_nonzero(cell)]  # NaN sorts last
        moved = cell + np.sign(coarse - held.argmax(axis=1)[cell])
        cell[order] = np.maximum.accumulate(moved[order]).clip(1, N_CELLS - 1)
    return fine


def cuts_of(values: Floats, bins: Bytes) -> tuple[Floats, Ints]:
    """Return the cuts that give one column these bins, and the bins in use, always with 0."""
    measured = ~np.isnan(values)
    sizes = np.bincount(bins[measured], minlength=2)
    used = np.flatnonzero(sizes)
    ordered, ends = np.sort(values[measured]), sizes[used].cumsum()[:-1]
    return midpoint(ordered[ends - 1], ordered[ends]), np.r_[0, used if len(used) else 1]


def sum_by_bin(bins: Bytes, columns: Ints, amounts: Floats, n_bins: int) -> Floats:
    """Sum ``amounts`` (rows x classes) within each bin: columns x bins x classes."""
    sums = np.zeros((len(columns), n_bins, amounts.shape[1]))
    _sum_by_bin(bins, np.array(columns, np.int64), np.ascontiguousarray(amounts, float), sums)
    return sums


def class_counts(bins: Bytes, columns: Ints, rows: Labels, n_bins: int) -> Floats:
    return sum_by_bin(bins, columns, np.eye(rows.n_classes)[rows.y] * rows.weight[:, None], n_bins)


@kernel
def _mdl_bins(entries: Ints, search: CutSearch, by_candidates: bool, bins: Bytes) -> None:
    for column in range(len(entries)):
        start = 0
        for number in range(find_bins(entries[column], search, by_candidates)):
            end = search.ends[number]
            for entry in entries[column, start:end]:
                bins[column, row_of(entry)] = number
            start = end


@kernel
def _cells(entries: Ints, weight: Floats, cell_ends: Floats, bins: Bytes) -> None:
    """Equal values share the cell of their middle rank."""
    for column in range(len(entries)):
        ordered = entries[column]
        start, total = count_missing(ordered), 0.0
        for entry in ordered[:start]:
            bins[column, row_of(entry)] = 0
        for entry in ordered[start:]:
            total += weight[row_of(entry)]
        cell, below, run = 1, 0.0, 0.0
        for at in range(start + 1, len(ordered) + 1):
            run += weight[row_of(ordered[at - 1])]
            if at == len(ordered) or differ(ordered[at - 1], ordered[at]):
                while cell < N_CELLS - 1 and below + run / 2 > cell_ends[cell] * total:
                    cell += 1
                while start < at:
                    bins[column, row_of(ordered[start])] = cell
                    start += 1
                below, run = below + run, 0.0


@kernel
def _sum_by_bin(bins: Bytes, columns: Ints, amounts: Floats, sums: Floats) -> None:
    for i in range(len(columns)):
        column, total = bins[columns[i]], sums[i]
        # Three classes at a time: a loop over so few would cost more than its additions.
        for label in range(0, amounts.shape[1], 3):
            first, left = label, amounts.shape[1] - label
            second, third = label + 1, label + 2
            for row in range(len(column)):
                cell = column[row]
                total[cell, first] += amounts[row, first]
                if left > 1:
                    total[cell, second] += amounts[row, second]
                if left > 2:
                    total[cell, third] += amounts[row, third]
