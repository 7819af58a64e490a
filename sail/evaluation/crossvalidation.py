"""Training a model for each fold, which then predicts the rows that it did not see."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import ArrayLike
from sklearn.base import clone

from sail._core.arrays import Ints
from sail._core.errors import SailError
from sail.estimators import SailClassifier
from sail.evaluation.outputs import FoldModel, select
from sail.text.batch import Texts, as_batch
from sail.training.folds import folds


def splits(
    texts: Texts,
    labels: ArrayLike,
    n_folds: int,
    groups: ArrayLike | None = None,
    spans: Ints | None = None,
) -> Iterator[tuple[dict[str, Any], Ints]]:
    """For each fold, yield what to train on and the rows that are left to test on."""
    texts, labels = as_batch(texts).strings(), np.asarray(labels)
    fold = folds(texts, labels, n_folds, None if groups is None else np.asarray(groups))
    for name in np.unique(labels):
        if len(np.unique(fold[labels == name])) < 2:
            raise SailError(
                f"Every {str(name)!r} row falls in one fold, so it cannot be cross-validated: "
                "add rows of that class, or merge or drop it, as `label_map` does for files."
            )
    for number in np.unique(fold):
        rows = np.flatnonzero(fold != number)
        own_texts, own_spans = select(texts, spans, rows)
        own_groups = None if groups is None else np.asarray(groups)[rows]
        yield (
            {"texts": own_texts, "labels": labels[rows], "groups": own_groups, "spans": own_spans},
            np.flatnonzero(fold == number),
        )


def cross_validate(
    classifier: SailClassifier,
    texts: Texts,
    labels: ArrayLike,
    n_folds: int = 5,
    groups: ArrayLike | None = None,
    spans: Ints | None = None,
    n_jobs: int | None = None,
) -> Iterator[FoldModel]:
    """Yield a model for each fold, trained on the other folds."""

    def fit(training: dict[str, Any], held_out: Ints) -> FoldModel:
        texts_and_labels = training.pop("texts"), training.pop("labels")
        return FoldModel(clone(classifier).fit(*texts_and_labels, **training).model_, held_out)

    parallel = Parallel(n_jobs, prefer="threads", return_as="generator")
    return parallel(delayed(fit)(*split) for split in splits(texts, labels, n_folds, groups, spans))
