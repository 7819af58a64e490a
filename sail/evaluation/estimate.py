"""A quick, fair score for a model that has just been trained."""

from numpy.typing import ArrayLike

from sail._core.arrays import Ints
from sail._core.errors import SailError
from sail.estimators import SailClassifier
from sail.evaluation.crossvalidation import cross_validate
from sail.evaluation.examples import Examples
from sail.evaluation.scores import score
from sail.text.targets import TargetNames

N_FOLDS = 5
ENOUGH_ROWS = 3000  # the interval is then under 2 points either way, so more folds are not run


def estimate(
    classifier: SailClassifier,
    texts: list[str],
    labels: ArrayLike,
    groups: ArrayLike | None,
    spans: Ints | None,
    targets: TargetNames | None = None,
) -> str:
    """Return the scores as one line. Every step of training is redone without the scored rows."""
    examples = Examples.of(texts, labels, groups, spans, targets)
    truth, predicted = [], []
    try:
        for model, rows in cross_validate(classifier, examples, N_FOLDS):
            held_out = examples.take(rows)
            truth += held_out.labels.tolist()
            predicted += model.predict(held_out.texts, **held_out.marks(model.task)).tolist()
            if len(truth) >= ENOUGH_ROWS:
                break
    except SailError as error:
        return f"no score. {error}"
    return repr(score(truth, predicted)).replace(" texts", " held-out texts")
