"""Folds for cross-validation that no duplicate text, and no group, straddles."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from sail._core.arrays import Ints
from sail._core.errors import SailError
from sail.text.batch import Batch, Texts, as_batch
from sail.text.fingerprint import fingerprints


def folds(
    texts: Texts | Batch,
    labels: ArrayLike,
    n: int,
    groups: Iterable[object] | None = None,
    seed: int = 0,
) -> Ints:
    """Deal rows into folds for cross-validation, with the classes spread evenly.

    Parameters
    ----------
    texts : list or column of str, of length n_texts
        Copies of a text share a fold, even if their links and mentions differ.
    labels : array-like of shape (n_texts,)
    n : int
        The number of folds.
    groups : array-like of shape (n_texts,), optional
        The rows of a group share a fold too.
    seed : int

    Returns
    -------
    ndarray of shape (n_texts,)
        Each row's fold, from 0 to ``n - 1``.

    Examples
    --------
    >>> folds(["late", "LATE!", "on time"], ["bad", "bad", "good"], 2).tolist()
    [0, 0, 1]
    """
    unit = units(as_batch(texts), groups)
    if (found := unit.max(initial=-1) + 1) < n:
        what = "distinct texts" if groups is None else "groups"
        raise SailError(f"{n} folds need at least {n} {what}, but there are {found}.")
    return deal(unit, np.unique(np.asarray(labels), return_inverse=True)[1], n, seed)


def deal(unit: Ints, y: Ints, n: int, seed: int) -> Ints:
    """Deal the units into ``n`` folds like cards, class by class and the largest first."""
    sizes = np.bincount(unit)
    unit_class = np.empty(len(sizes), np.int64)
    unit_class[unit] = y
    chance = np.random.default_rng(seed).random(len(sizes))
    fold = np.empty(len(sizes), np.int64)
    fold[np.lexsort((chance, -sizes, unit_class))] = np.arange(len(sizes)) % n
    return fold[unit]


def units(batch: Batch, groups: Iterable[object] | None) -> Ints:
    """Number the sets of rows that must stay together."""
    text = np.unique(fingerprints(batch), return_inverse=True)[1]
    if groups is None:
        return text
    group = np.unique([str(group) for group in groups], return_inverse=True)[1]
    if len(group) != len(text):
        raise SailError(f"There are {len(text):,} texts but {len(group):,} groups.")
    links = coo_array((np.ones(len(text)), (text, len(text) + group)), shape=(2 * len(text),) * 2)
    return np.unique(connected_components(links, directed=False)[1][text], return_inverse=True)[1]
