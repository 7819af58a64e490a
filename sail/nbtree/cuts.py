"""The search for cuts in a sorted column: by information gain (C4.5) and by MDL (Fayyad-Irani).

A sorted column is an array of *entries*: integers with a value's place in the order of all
floats in the high half, and its row in the low half. NaN comes first.
"""

from typing import NamedTuple

import numpy as np

from sail._core.arrays import Floats, Ints
from sail._core.kernel import kernel, step
from sail.nbtree.labels import Labels

MAX_BINS = 255  # besides the bin of NaN
_NAN = -(1 << 31)
_BIT = 1 << 28  # entropies are in fixed point, so that equally good cuts tie exactly


class CutSearch(NamedTuple):
    """What the search reads, and its scratch space."""

    y: Ints
    repeats: Ints
    n_log_n: Ints
    counts: Ints  # of each class: in the span, below the cut, above the cut
    ends: Ints  # of the bins found
    pending: Ints  # the ends of the spans still to search

    @classmethod
    def over(cls, rows: Labels) -> "CutSearch":
        repeats = rows.repeats
        n = np.arange(repeats.sum() + 1)
        n_log_n = np.rint(n * np.log2(np.maximum(n, 1)) * _BIT).astype(np.int64)
        counts = np.empty((3, rows.n_classes), np.int64)
        ends, pending = np.empty((2, MAX_BINS + 1), np.int64)
        return cls(rows.y, repeats, n_log_n, counts, ends, pending)


def sort_columns(values: Floats) -> Ints:
    """Return the sorted entries of each column of ``values`` (columns x rows)."""
    entries = np.empty(values.shape, np.int64)
    _enter(np.require(values, np.float32, ["C", "W"]).view(np.int32), entries)
    entries.sort()
    return entries


@kernel
def _enter(bits: Ints, entries: Ints) -> None:
    for column in range(bits.shape[0]):
        for row in range(bits.shape[1]):
            size = bits[column, row] & 0x7FFFFFFF
            place = -size if bits[column, row] < 0 else size
            entries[column, row] = (_NAN if size > 0x7F800000 else place) << 32 | row


def midpoint(below: Floats, above: Floats) -> Floats:
    """Return a float32 cut with ``below <= cut < above``, even between neighbouring floats."""
    middle = (below / 2 + above / 2).astype(np.float32)
    return np.where((below <= middle) & (middle < above), middle, below).astype(np.float32)


@step
def row_of(entry: int) -> int:
    return entry & 0xFFFFFFFF


@step
def differ(entry: int, other: int) -> bool:
    return entry >> 32 != other >> 32


@step
def count_missing(entries: Ints) -> int:
    n = 0
    while n < len(entries) and entries[n] >> 32 == _NAN:
        n += 1
    return n


@step
def _count(entries: Ints, search: CutSearch, counts: Ints) -> None:
    for label in range(len(counts)):
        counts[label] = 0
    for entry in entries:
        counts[search.y[row_of(entry)]] += search.repeats[row_of(entry)]


@step
def _entropy(counts: Ints, n_log_n: Ints) -> tuple[int, int, float]:
    """Return the number of rows, the number of classes present, and the entropy in bits."""
    n = present = spread = 0
    for count in counts:
        n += count
        present += count > 0
        spread += n_log_n[count]
    return n, present, (n_log_n[n] - spread) / (n * _BIT)


@step
def best_cut(entries: Ints, search: CutSearch, least: float) -> tuple[int, float, int]:
    """Find the first cut of least class entropy that leaves ``least`` rows on each side.

    Return the number of entries below it, its information gain in bits, and the number of cuts.
    """
    whole, below, table = search.counts[0], search.counts[1], search.n_log_n
    _count(entries, search, whole)
    _count(entries[:0], search, below)
    n, _, _ = _entropy(whole, table)
    n_below = gained = best = candidates = 0
    most = -(1 << 62)
    for at in range(1, len(entries)):
        entry = entries[at - 1]
        label, moved = search.y[row_of(entry)], search.repeats[row_of(entry)]
        low, high = below[label], whole[label] - below[label]
        gained += table[low + moved] - table[low]
        gained += table[high - moved] - table[high]
        below[label] = low + moved
        n_below += moved
        if differ(entry, entries[at]) and least <= n_below <= n - least:
            candidates += 1
            gain = gained - table[n_below] - table[n - n_below]
            if gain > most:
                most, best = gain, at
    return best, (most + table[n]) / (n * _BIT), candidates


@step
def _mdl_cut(entries: Ints, search: CutSearch, by_candidates: bool) -> int:
    """Return the best cut if its gain exceeds (log2 C + delta) / N, and otherwise 0."""
    cut, gain, candidates = best_cut(entries, search, 0.0)
    if candidates == 0 or gain <= 0:
        return 0
    whole, below, above = search.counts[0], search.counts[1], search.counts[2]
    _count(entries[:cut], search, below)
    for label in range(len(whole)):
        above[label] = whole[label] - below[label]
    n, k, h = _entropy(whole, search.n_log_n)
    _, k1, h1 = _entropy(below, search.n_log_n)
    _, k2, h2 = _entropy(above, search.n_log_n)
    delta = np.log2(3.0 ** float(k) - 2) - (k * h - k1 * h1 - k2 * h2)
    choices = candidates if by_candidates else n - 1
    return cut if gain > (np.log2(float(choices)) + delta) / n else 0


@step
def find_bins(entries: Ints, search: CutSearch, by_candidates: bool) -> int:
    """Count the MDL bins, and put their ends in ``search.ends``. The first, NaN's, may be empty."""
    ends, pending = search.ends, search.pending
    ends[0], pending[0] = count_missing(entries), len(entries)
    done, waiting = 0, 1 if ends[0] < len(entries) else 0
    while waiting:
        start, stop = ends[done], pending[waiting - 1]
        cut = _mdl_cut(entries[start:stop], search, by_candidates)
        if cut and done + waiting < MAX_BINS:
            pending[waiting] = start + cut
            waiting += 1
        else:
            done, waiting = done + 1, waiting - 1
            ends[done] = stop
    return done + 1
