"""What each feature family and lexicon is worth: the change in the scores without it."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sail._core.arrays import Ints
from sail.evaluation.answers import check_labels, select
from sail.evaluation.crossvalidation import splits
from sail.evaluation.scores import Difference, Scores, compare, score
from sail.training.train import ablations

ALL = "all"


class Examples(NamedTuple):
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
    training: Examples,
    tests: Mapping[str, Examples] | None = None,
    n_folds: int = 3,
    trained: Callable[[], object] = lambda: None,
    **settings: Any,
) -> dict[str, Ablation]:
    """Score on each named test set or, without any, by cross-validation.

    ``settings`` are ``parts`` (the names to leave out in turn; all by default) and the keywords of
    ``SailClassifier``. ``trained`` is called after each model.
    """
    rounds: list[tuple[dict[str, Any], dict[str, Ints]]]  # what to learn from, and rows to predict
    if tests:
        for test in tests.values():
            check_labels(test.labels, np.unique(np.asarray(training.labels).astype(str)).tolist())
        rows = {name: np.arange(len(test.texts)) for name, test in tests.items()}
        rounds = [(training._asdict(), rows)]
    else:
        name = f"{n_folds} folds"
        tests = {name: training}
        folded = splits(training.texts, training.labels, n_folds, training.groups, training.spans)
        rounds = [(examples, {name: held_out}) for examples, held_out in folded]

    predicted: dict[str, dict[str, Any]] = defaultdict(dict)
    for examples, rows in rounds:
        for part, model in ablations(**examples, **settings):
            for name, test in tests.items():
                labels = predicted[name].setdefault(part, np.empty(len(test.texts), object))
                labels[rows[name]] = model.predict(*select(test.texts, test.spans, rows[name]))
            trained()
    return {name: _ablation(test, predicted[name]) for name, test in tests.items()}


def _ablation(test: Examples, predicted: dict[str, Any]) -> Ablation:
    whole = predicted.pop(ALL)
    return Ablation(
        score(test.labels, whole, test.groups),
        {part: compare(test.labels, of, whole, test.groups) for part, of in predicted.items()},
    )
