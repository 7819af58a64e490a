"""Labelled texts, checked, numbered and dealt into folds."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sail._core.arrays import Floats, Ints
from sail._core.errors import SailError
from sail.text.batch import Batch, Texts, as_batch
from sail.text.marked import Marks, Spans, checked_marks, marks_of
from sail.text.targets import TargetNames
from sail.training.folds import deal, units

N_FOLDS = 5
MANY_ROWS = 100_000  # from this size on, fewer folds are enough
FOLDS_OF_MANY = 3
FULL_CLASS_ROWS = 100  # a class with fewer rows in a corpus counts for less than the others
MIN_ROWS = 6
MAX_CLASSES = 50


class TrainingSet(NamedTuple):
    batch: Batch
    marks: Marks
    classes: NDArray[Any]
    y: Ints  # each row's place in ``classes``
    fold: Ints
    sample_weight: Floats  # positive, with a mean of 1
    corpus: Ints | None = None  # each row's corpus, from 0, where there are several

    @classmethod
    def of(
        cls,
        texts: Texts,
        labels: ArrayLike,
        task: str,
        groups: Iterable[object] | None = None,
        spans: Spans = None,
        sample_weight: ArrayLike | None = None,
        seed: int = 0,
        corpora: Iterable[object] | None = None,
        targets: TargetNames | None = None,
    ) -> "TrainingSet":
        batch = as_batch(texts)
        given = _checked_labels(labels, batch.n_texts)
        marks = checked_marks(batch, spans, targets, task)
        weight = _checked_weights(sample_weight, batch.n_texts)
        unit = units(batch, groups)
        corpus = _numbered_corpora(corpora, batch.n_texts)
        if not weight.all():
            rows = np.flatnonzero(weight)
            batch, given, weight = batch.take(rows), given[rows], weight[rows]
            marks = marks_of(marks, rows)
            unit = np.unique(unit[rows], return_inverse=True)[1]
            corpus = None if corpus is None else _numbered_corpora(corpus[rows], len(rows))
        classes, y = _numbered(given)
        n_folds = N_FOLDS if len(y) < MANY_ROWS else FOLDS_OF_MANY
        fold = deal(unit, y, n_folds, seed)
        if corpus is not None:
            weight = _balanced_by_corpus(weight, y, corpus)
            if corpus.max() + 1 >= n_folds:
                fold = deal(corpus, np.zeros_like(y), n_folds, seed)
        if not fold.any():
            raise SailError("The texts are all the same, or all in one group: training needs two.")
        return cls(batch, marks, classes, y, fold, weight / weight.mean(), corpus)

    @classmethod
    def unlabelled(cls, texts: Texts) -> "TrainingSet":
        batch = as_batch(texts)
        zeros = np.zeros(batch.n_texts, np.int64)
        return cls(batch, None, np.array([""]), zeros, zeros, np.ones(batch.n_texts))

    @property
    def class_sizes(self) -> Floats:
        """The total weight of each class."""
        return np.bincount(self.y, self.sample_weight).astype(float)

    def take(self, rows: Ints) -> "TrainingSet":
        return self._replace(
            batch=self.batch.take(rows),
            marks=marks_of(self.marks, rows),
            y=self.y[rows],
            fold=self.fold[rows],
            sample_weight=self.sample_weight[rows],
            corpus=None if self.corpus is None else self.corpus[rows],
        )


def _numbered_corpora(corpora: Iterable[object] | None, n_texts: int) -> Ints | None:
    """Number each row's corpus from 0, or return None unless there are several."""
    if corpora is None:
        return None
    names, corpus = np.unique([str(name) for name in corpora], return_inverse=True)
    if len(corpus) != n_texts:
        raise SailError(f"There are {n_texts:,} texts, but corpora has {len(corpus):,} names.")
    return corpus if len(names) > 1 else None


def _balanced_by_corpus(weight: Floats, y: Ints, corpus: Ints) -> Floats:
    """Give each corpus, and each class within it, the same weight.

    A corpus's style then says nothing of the class. A class with few rows in a corpus gets less.
    """
    cell = corpus * (y.max() + 1) + y
    totals, sizes = np.bincount(cell, weight)[cell], np.bincount(cell)[cell]
    return weight / totals * np.minimum(sizes / FULL_CLASS_ROWS, 1)


def _checked_weights(sample_weight: ArrayLike | None, n_texts: int) -> Floats:
    if sample_weight is None:
        return np.ones(n_texts)
    message = f"sample_weight must be {n_texts:,} finite numbers, none negative and not all zero."
    try:
        weight = np.array(sample_weight, float)
    except (TypeError, ValueError):
        raise SailError(message) from None
    if weight.shape != (n_texts,) or (weight < 0).any() or not 0 < weight.sum() < np.inf:
        raise SailError(message)
    return weight


def _checked_labels(labels: Any, n_texts: int) -> NDArray[Any]:
    if labels is None or isinstance(labels, str):
        raise SailError("Training needs a list of labels, one for each text.")
    given = np.asarray(labels if hasattr(labels, "__len__") else list(labels), object).ravel()
    if len(given) != n_texts:
        raise SailError(f"There are {n_texts:,} texts but {len(given):,} labels.")
    for row, label in enumerate(given):
        if label is None or str(label) in ("", "nan", "<NA>"):
            raise SailError(f"Text {row} has no label: leave such rows out.")
    return np.array(given.tolist())


def _numbered(labels: NDArray[Any]) -> tuple[NDArray[Any], Ints]:
    """Return the classes, and each label's place among them."""
    classes, y = np.unique(labels, return_inverse=True)
    n_texts = len(y)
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
