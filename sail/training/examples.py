"""Labelled texts, checked, numbered and dealt into folds."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sail._core.arrays import Ints
from sail._core.errors import SailError
from sail.features.spans import checked_targets
from sail.text.batch import Batch, Texts, as_batch
from sail.training.folds import deal, units

N_FOLDS, FOLDS_OF_MANY, MANY_ROWS = 5, 3, 100_000
MIN_ROWS = 6
MAX_CLASSES = 50


class Examples(NamedTuple):
    batch: Batch
    targets: Ints | None
    classes: NDArray[Any]
    y: Ints
    fold: Ints

    @classmethod
    def of(
        cls,
        texts: Texts,
        labels: ArrayLike,
        task: str,
        groups: Iterable[object] | None = None,
        spans: ArrayLike | None = None,
        seed: int = 0,
    ) -> "Examples":
        batch = as_batch(texts)
        classes, y = _numbered(labels, batch.n_texts)
        fold = deal(units(batch, groups), y, N_FOLDS if len(y) < MANY_ROWS else FOLDS_OF_MANY, seed)
        if not fold.any():
            raise SailError("The texts are all the same, or all in one group: training needs two.")
        return cls(batch, checked_targets(batch, spans, task), classes, y, fold)

    @classmethod
    def unlabelled(cls, texts: Texts) -> "Examples":
        batch = as_batch(texts)
        zeros = np.zeros(batch.n_texts, np.int64)
        return cls(batch, None, np.array([""]), zeros, zeros)

    def take(self, rows: Ints) -> "Examples":
        targets = None if self.targets is None else self.targets[rows]
        return Examples(self.batch.take(rows), targets, self.classes, self.y[rows], self.fold[rows])


def _numbered(labels: Any, n_texts: int) -> tuple[NDArray[Any], Ints]:
    if labels is None or isinstance(labels, str):
        raise SailError("Training needs a list of labels, one for each text.")
    given = np.asarray(labels if hasattr(labels, "__len__") else list(labels), object).ravel()
    if len(given) != n_texts:
        raise SailError(f"There are {n_texts:,} texts but {len(given):,} labels.")
    for row, label in enumerate(given):
        if label is None or str(label) in ("", "nan", "<NA>"):
            raise SailError(f"Text {row} has no label: leave such rows out.")
    classes, y = np.unique(np.array(given.tolist()), return_inverse=True)
    if n_texts < MIN_ROWS:
        raise SailError(
            f"Too few rows: training needs {MIN_ROWS} labelled texts, and has {n_texts}."
        )
    if len(classes) == 1:
        raise SailError(f"There is only one class, {classes.item()!r}: training needs two or more.")
    if len(classes) > min(MAX_CLASSES, n_texts - 1):
        raise SailError(
            f"There are {len(classes):,} different labels for {n_texts:,} texts (the limit is "
            f"{MAX_CLASSES}): choose the column of classes, or map scores to classes."
        )
    return classes, y
