"""Training a model for each fold, which then predicts the rows that it did not see."""

from collections.abc import Iterator

import numpy as np
from joblib import Parallel, delayed
from sklearn.base import clone

from sail._core.arrays import Ints
from sail._core.errors import SailError
from sail.estimators import SailClassifier
from sail.evaluation.examples import Examples
from sail.evaluation.outputs import FoldModel
from sail.training.folds import folds


def splits(examples: Examples, n_folds: int) -> Iterator[tuple[Examples, Ints]]:
    """For each fold, yield what to train on and the rows that are left to test on."""
    labels = examples.labels
    fold = folds(examples.texts, labels, n_folds, examples.groups)
    for name in np.unique(labels):
        if len(np.unique(fold[labels == name])) < 2:
            raise SailError(
                f"Every {str(name)!r} row falls in one fold, so it cannot be cross-validated: "
                "add rows of that class, or merge or drop it, as `label_map` does for files."
            )
    for number in np.unique(fold):
        yield examples.take(np.flatnonzero(fold != number)), np.flatnonzero(fold == number)


def cross_validate(
    classifier: SailClassifier, examples: Examples, n_folds: int, n_jobs: int | None = None
) -> Iterator[FoldModel]:
    """Yield a model for each fold, trained on the other folds."""

    def fit(training: Examples, held_out: Ints) -> FoldModel:
        marks = training.marks(classifier.task)
        fitted = clone(classifier).fit(training.texts, training.labels, training.groups, **marks)
        return FoldModel(fitted.model_, held_out)

    parallel = Parallel(n_jobs, prefer="threads", return_as="generator")
    return parallel(delayed(fit)(*split) for split in splits(examples, n_folds))
