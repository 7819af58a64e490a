"""What each feature family and lexicon is worth: the change in the scores without it."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from sail._core.arrays import Ints
from sail.evaluation.crossvalidation import splits
from sail.evaluation.examples import Examples
from sail.evaluation.measures import label_names
from sail.evaluation.outputs import check_labels
from sail.evaluation.scores import Difference, Scores, compare, score
from sail.training.train import ablations

ALL = "all"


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
        Texts and labels, and optionally groups, spans and targets.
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
    examples = Examples.of(*training)
    test_sets = {name: Examples.of(*test) for name, test in (tests or {}).items()}
    rounds: list[tuple[Examples, dict[str, Ints]]]  # what to learn from, and rows to predict
    if test_sets:
        for test in test_sets.values():
            check_labels(test.labels, np.unique(label_names(examples.labels)).tolist())
        rounds = [
            (examples, {name: np.arange(len(test.texts)) for name, test in test_sets.items()})
        ]
    else:
        name = f"{n_folds} folds"
        test_sets = {name: examples}
        rounds = [(lessons, {name: held_out}) for lessons, held_out in splits(examples, n_folds)]

    task = settings.get("task", "polarity")
    predicted: dict[str, dict[str, Any]] = defaultdict(dict)
    for lessons, rows in rounds:
        parameters = {"groups": lessons.groups, **lessons.marks(task), **settings}
        for part, model in ablations(lessons.texts, lessons.labels, **parameters):
            for name, test in test_sets.items():
                asked = test.take(rows[name])
                labels = predicted[name].setdefault(part, np.empty(len(test.texts), object))
                labels[rows[name]] = model.predict(asked.texts, **asked.marks(task))
            trained()
    return {name: _ablation(test, predicted[name]) for name, test in test_sets.items()}


def _ablation(test: Examples, predicted: dict[str, Any]) -> Ablation:
    whole = predicted.pop(ALL)
    return Ablation(
        score(test.labels, whole, test.groups),
        {part: compare(test.labels, of, whole, test.groups) for part, of in predicted.items()},
    )
