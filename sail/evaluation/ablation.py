"""What each feature family and lexicon is worth: the change in the scores without it."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sail._core.arrays import Ints
from sail.evaluation.crossvalidation import splits
from sail.evaluation.outputs import check_labels, select
from sail.evaluation.scores import Difference, Scores, compare, score
from sail.training.train import ablations

ALL = "all"


class Examples(NamedTuple):
    """Labelled texts. A plain tuple in the same order does as well."""

    texts: Sequence[str]
    labels: ArrayLike
    groups: ArrayLike | None = None
    spans: Ints | None = None


class Ablation(NamedTuple):
    """The scores of the whole recipe on one set, and how they change without each part."""

    scores: Scores
    without: dict[str, dict[str, Difference]]  # by part, then measure; below 0, the part helps

    def to_dict(self) -> dict[str, Any]:
        without = {
            part: {
                name: {"score": self.scores.measures[name] + of.difference, **of._asdict()}
                for name, of in changes.items()
            }
            for part, changes in self.without.items()
        }
        return self.scores.to_dict() | {"without": without}


def ablate(
    training: tuple[Any, ...],
    tests: Mapping[str, tuple[Any, ...]] | None = None,
    n_folds: int = 3,
    trained: Callable[[], object] = lambda: None,
    **settings: Any,
) -> dict[str, Ablation]:
    """Train without one feature family or lexicon at a time, and measure what each is worth.

    Parameters
    ----------
    training : tuple
        Texts and labels, and optionally groups and spans.
    tests : dict, optional
        Such tuples by name, to score on. Without any, ``training`` is cross-validated.
    n_folds : int
        The number of folds when there are no ``tests``.
    trained : callable
        It is called after each model, to show progress.
    **settings
        ``parts`` names what to leave out in turn; the default is every part. The rest are the
        parameters of ``SailClassifier``, whose ``n_jobs`` also trains that many models at once.

    Returns
    -------
    dict of Ablation
        For each test set, the ``scores`` with every part and the changes ``without`` each.
    """
    training = Examples(*training)
    test_sets = {name: Examples(*test) for name, test in (tests or {}).items()}
    rounds: list[tuple[dict[str, Any], dict[str, Ints]]]  # what to learn from, and rows to predict
    if test_sets:
        for test in test_sets.values():
            check_labels(test.labels, np.unique(np.asarray(training.labels).astype(str)).tolist())
        rows = {name: np.arange(len(test.texts)) for name, test in test_sets.items()}
        rounds = [(training._asdict(), rows)]
    else:
        name = f"{n_folds} folds"
        test_sets = {name: training}
        folded = splits(training.texts, training.labels, n_folds, training.groups, training.spans)
        rounds = [(examples, {name: held_out}) for examples, held_out in folded]

    predicted: dict[str, dict[str, Any]] = defaultdict(dict)
    for examples, rows in rounds:
        for part, model in ablations(**examples, **settings):
            for name, test in test_sets.items():
                labels = predicted[name].setdefault(part, np.empty(len(test.texts), object))
                labels[rows[name]] = model.predict(
                    *select(list(test.texts), test.spans, rows[name])
                )
            trained()
    return {name: _ablation(test, predicted[name]) for name, test in test_sets.items()}


def _ablation(test: Examples, predicted: dict[str, Any]) -> Ablation:
    whole = predicted.pop(ALL)
    return Ablation(
        score(test.labels, whole, test.groups),
        {part: compare(test.labels, of, whole, test.groups) for part, of in predicted.items()},
    )
