"""The Naive Bayes tree as published (Kohavi 1996), with the rules of Weka's NBTree."""

import numpy as np

from sail._core.arrays import Floats, Ints
from sail._core.kernel import kernel, step
from sail.nbtree.bins import class_counts, cuts_of, mdl_bins
from sail.nbtree.cuts import CutSearch, best_cut, find_bins, midpoint, row_of, sort_columns
from sail.nbtree.labels import Labels
from sail.nbtree.nodes import Leaf, LeafTable, Node, Split

N_FOLDS = 5
MIN_ROWS_TO_SPLIT = 30
MIN_CHILD_ROWS = 6
MIN_ERROR_FALL = 0.05
_OUTSIDE = -1  # the fold of a row that is not in the node


def grow(values: Floats, rows: Labels, depth: int, random: np.random.Generator) -> Node:
    """Grow a tree of at most this depth over ``values`` (features x rows)."""
    may_split = depth and rows.weight.sum() >= MIN_ROWS_TO_SPLIT and np.ptp(rows.y)
    best = _best_split(values, rows, random) if may_split else None
    if best is None:
        return naive_bayes(values, rows)
    feature, below, above = best
    column = values[feature]
    highest, lowest = column[below[-1]], column[above[0]]
    threshold = -np.inf if np.isnan(highest) else float(midpoint(highest, lowest))
    missing_above = not np.isnan(column[below[0]]) and len(above) > len(below)
    low, high = (
        grow(values[:, side], rows.take(side), depth - 1, random)
        for side in (np.sort(below), np.sort(above))
    )
    return Split(feature, threshold, missing_above, low, high)


def naive_bayes(values: Floats, rows: Labels) -> Leaf:
    """Fit add-one-smoothed Naive Bayes on MDL bins. NaN has a bin only if it occurs."""
    bins = mdl_bins(values, rows, by_candidates=False)
    counts = class_counts(bins, np.arange(len(bins)), rows, int(bins.max(initial=1)) + 1)
    tables = []
    for feature, (column, binned) in enumerate(zip(values, bins, strict=True)):
        cuts, _ = cuts_of(column, binned)
        used = np.flatnonzero(counts[feature].any(axis=1))
        scores = np.zeros((len(cuts) + 2, rows.n_classes))
        scores[used] = np.log((counts[feature, used] + 1) / (rows.counts + len(used)))
        tables.append(LeafTable(feature, cuts, scores))
    return Leaf(np.log(rows.counts * rows.class_weight + 1), tables, rows.weight.sum())


def _best_split(
    values: Floats, rows: Labels, random: np.random.Generator
) -> tuple[int, Ints, Ints] | None:
    """Return the feature of the winning split and the rows on each side, in order of value."""
    entries, search, n = sort_columns(values), CutSearch.over(rows), len(rows.y)
    unsplit = errors(entries, search, rows, np.arange(n) * N_FOLDS // n)
    if not unsplit:
        return None
    by_class = random.permutation(n)
    by_class = by_class[np.argsort(rows.y[by_class], kind="stable")]

    def child_errors(side: Ints) -> float:
        inside = np.zeros(n, bool)
        inside[side] = True
        folds = np.full(n, _OUTSIDE)
        folds[by_class[inside[by_class]]] = np.arange(len(side)) % N_FOLDS
        return errors(entries, search, rows, folds)

    best, fewest = None, np.inf
    for feature, cut in enumerate(c45_cuts(entries, search).tolist()):
        below, above = np.split(entries[feature] & 0xFFFFFFFF, [cut])
        if min(rows.weight[below].sum(), rows.weight[above].sum()) >= MIN_CHILD_ROWS:
            split = child_errors(below) + child_errors(above)
            if split < fewest:
                best, fewest = (feature, below, above), split
    return best if (unsplit - fewest) / unsplit >= MIN_ERROR_FALL else None


def c45_cuts(entries: Ints, search: CutSearch) -> Ints:
    """Count the rows below each column's C4.5 split, if it has one. NaN is the lowest value."""
    n = int(search.repeats.sum())
    least = float(np.clip(0.1 * n / search.counts.shape[1], 2, 25))
    cuts = np.zeros(len(entries), np.int64)
    _c45_cuts(entries, search, n, least, cuts)
    return cuts


def errors(entries: Ints, search: CutSearch, rows: Labels, folds: Ints) -> float:
    """Count the cross-validated errors of Naive Bayes on the rows that have a fold."""
    inside = np.flatnonzero(folds != _OUTSIDE)
    held = np.zeros((N_FOLDS, rows.n_classes))
    np.add.at(held, (folds[inside], rows.y[inside]), rows.weight[inside])
    trained = held.sum(axis=0) - held
    scores = np.log(trained * rows.class_weight + 1)[folds]
    scratch = np.empty(entries.shape[1] + 1, np.int64)
    _add_held_out(entries, search, rows.weight, folds, trained, held, scratch, scores)
    wrong = scores[inside].argmax(axis=1) != rows.y[inside]
    return float(rows.importance[inside] @ wrong)


@kernel
def _c45_cuts(entries: Ints, search: CutSearch, n: int, least: float, cuts: Ints) -> None:
    for column in range(len(entries)):
        cut, gain, candidates = best_cut(entries[column], search, least)
        if candidates and gain > np.log2(float(candidates)) / n + 1e-9:
            cuts[column] = cut


@step
def _held_out_likelihoods(counts: Floats, trained: Floats, n_bins: int) -> None:
    """Turn a bin's counts (folds x classes) into its log-likelihoods without each fold."""
    for label in range(counts.shape[1]):
        total = 0.0
        for fold in range(N_FOLDS):
            total += counts[fold, label]
        for fold in range(N_FOLDS):
            likelihood = (total - counts[fold, label] + 1) / (trained[fold, label] + n_bins)
            counts[fold, label] = np.log(likelihood)


@kernel
def _add_held_out(
    entries: Ints,
    search: CutSearch,
    weight: Floats,
    folds: Ints,
    trained: Floats,
    table: Floats,
    inside: Ints,
    scores: Floats,
) -> None:
    for column in range(len(entries)):
        n = 0
        for entry in entries[column]:
            inside[n] = entry
            n += folds[row_of(entry)] != _OUTSIDE
        ends = search.ends[: find_bins(inside[:n], search, False)]
        n_bins = len(ends) - 1 if ends[0] == 0 else len(ends)  # the bin of NaN may be empty
        if n_bins <= 1:
            continue
        start = 0
        for end in ends:
            for fold in range(N_FOLDS):
                for label in range(table.shape[1]):
                    table[fold, label] = 0
            for entry in inside[start:end]:
                row = row_of(entry)
                table[folds[row], search.y[row]] += weight[row]
            _held_out_likelihoods(table, trained, n_bins)
            for entry in inside[start:end]:
                row = row_of(entry)
                for label in range(table.shape[1]):
                    scores[row, label] += table[folds[row], label]
            start = end
