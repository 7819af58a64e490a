"""Everything that is measured of a model on one set of labelled texts."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sail._core.arrays import Bools, Ints
from sail._core.errors import SailError
from sail.analysis.shares import Shares, class_shares
from sail.evaluation.calibration import Calibration, calibration
from sail.evaluation.examples import Examples, column
from sail.evaluation.measures import label_names
from sail.evaluation.outputs import FoldModel, ModelOutputs
from sail.evaluation.scores import Difference, Scores, compare, figure, score
from sail.evaluation.subtasks import Subtask, subtasks
from sail.io.cells import ANSWERS, spelling
from sail.model import Model
from sail.text.batch import Texts
from sail.text.marked import Spans
from sail.text.targets import TargetNames

if TYPE_CHECKING:
    from sail.estimators import SailClassifier

MAX_SLICES = 500


class Comparison(NamedTuple):
    name: str
    scores: Scores
    differences: dict[str, Difference]  # the model's lead over this system
    seen: int  # texts that it is known to have been trained on

    def to_dict(self) -> dict[str, Any]:
        differences = {name: each._asdict() for name, each in self.differences.items()}
        return {
            "name": self.name,
            **self.scores.measures,
            "seen": self.seen,
            "differences": differences,
        }


@dataclass(frozen=True, repr=False)
class Evaluation:
    """What `evaluate` measured. Printing it shows the main measures.

    Attributes
    ----------
    scores : Scores
        The measures with their intervals, the confusion matrix and the figures for each class.
    subtasks : dict of Subtask
        With targets, the measures of SemEval-2017's subtasks B and D, or C and E.
    calibration : Calibration
        The expected calibration error, the Brier score and the log loss.
    shares : Shares or None
        The estimated share of each class.
    slices : dict of Scores
        The scores within each slice.
    comparisons : list of Comparison
        The scores of each other system, and the model's lead over it.
    """

    outputs: ModelOutputs
    scores: Scores
    subtasks: dict[str, Subtask]
    calibration: Calibration
    shares: Shares | None
    members: dict[str, Bools]  # the rows of each slice
    slices: dict[str, Scores]
    comparisons: list[Comparison]

    def __repr__(self) -> str:
        by_target = [
            f"Subtask {name}: {figure(of.measure, of.score, of.interval)}, on {of.n:,} {of.unit}"
            for name, of in self.subtasks.items()
        ]
        return "\n".join([repr(self.scores), *by_target, *self.warnings])

    @property
    def labels(self) -> NDArray[np.str_]:
        """The true label of each text."""
        return self.outputs.examples.labels

    @property
    def warnings(self) -> list[str]:
        """Reasons to read the scores with care."""
        warnings, classes = [], self.outputs.classes
        overlaps = [("the model", self.outputs.seen.sum())]
        for name, seen in overlaps + [(other.name, other.seen) for other in self.comparisons]:
            if seen:
                warnings.append(
                    f"{seen:,} of {self.scores.n:,} texts were in the training data of {name}, "
                    "which flatters its scores."
                )
        has_targets = self.outputs.examples.targets is not None
        if has_targets and self.outputs.models[0].model.task != "target":
            warnings.append("The model is not one for targets, so it judges each whole text.")
        if absent := [name for name in classes if name not in self.labels]:
            advice = " `force_choice` rules it out." if len(classes) - len(absent) > 1 else ""
            warnings.append(
                f"No text is labelled {' or '.join(absent)}: the means leave that out, and "
                f"predicting it is an error.{advice}"
            )
        return warnings

    def errors(self) -> Ints:
        """Return the rows that the model got wrong, the most confident first."""
        wrong = np.flatnonzero(self.outputs.predicted != self.labels)
        return wrong[np.argsort(-self.outputs.probabilities[wrong].max(1), kind="stable")]

    def class_shares(self) -> dict[str, dict[str, float | None]]:
        """Return each class's true share, its estimate and its share of the predicted labels."""
        if self.shares is None:
            return {}
        predicted = self.outputs.predicted
        return {
            name: {"true": np.mean(self.labels == name), "counted": np.mean(predicted == name)}
            | {"share": self.shares.share[c], "low": None, "high": None}
            for c, name in enumerate(self.outputs.classes)
        }

    def to_dict(self) -> dict[str, Any]:
        """Return what ``sail evaluate --json`` prints."""
        return self.scores.to_dict() | {
            "subtasks": {name: each._asdict() for name, each in self.subtasks.items()},
            "seen": int(self.outputs.seen.sum()),
            "calibration": asdict(self.calibration),
            "shares": self.class_shares(),
            "slices": {name: scores.to_dict() for name, scores in self.slices.items()},
            "comparisons": [each.to_dict() for each in self.comparisons],
        }


def evaluate(
    model: "Model | SailClassifier",
    texts: Texts,
    labels: ArrayLike,
    *,
    spans: Spans = None,
    targets: TargetNames | None = None,
    groups: ArrayLike | None = None,
    slices: Mapping[str, ArrayLike] | None = None,
    against: Mapping[str, Model | ArrayLike] | None = None,
    sarcasm: bool = False,
    force_choice: bool = False,
    folds: int | None = None,
    n_jobs: int | None = None,
) -> Evaluation:
    """Score a model on labelled texts, with 95% intervals.

    Parameters
    ----------
    model : Model or SailClassifier
        A trained model or, with ``folds``, a classifier to train for each fold.
    texts : list or column of str, of length n_texts
    labels : array-like of shape (n_texts,)
        Against numbers from -2 to 2, a model of polarities is scored by its ``sail_rating``.
    spans : array-like of shape (n_texts, 2), optional
        For a phrase model, the first character and the end of each text's phrase.
    targets : str, Target or array-like of shape (n_texts,), optional
        What the labels are the sentiment towards: one name, or one for each text.
    groups : array-like of shape (n_texts,), optional
        The rows of a group are resampled together, and stay in one fold.
    slices : dict, optional
        Columns by name. The texts that share a value in a column are also scored apart.
    against : dict, optional
        Other systems by name, each a model or its predicted labels, for a paired comparison.
    sarcasm : bool
        Score a polarity model's sarcasm output, against labels that say yes or no.
    force_choice : bool
        Predict only classes that occur in ``labels``.
    folds : int, optional
        Cross-validate with this many folds.
    n_jobs : int, optional
        How many folds to train at once. None is one, and -1 is one for each core.

    Returns
    -------
    Evaluation

    Examples
    --------
    >>> import sail
    >>> texts = ["what a great match", "so fed up with this printer"]
    >>> sail.evaluate(sail.load(), texts, ["positive", "negative"]).scores.measures["accuracy"]
    1.0
    """
    examples = Examples.of(texts, labels, groups, spans, targets)
    examples = examples._replace(labels=_class_names(examples.labels, sarcasm))
    every_row = np.arange(len(examples.texts))
    own_slices = _column_slices(
        {name: column(cells, name, len(every_row)) for name, cells in (slices or {}).items()}
    )

    def outputs_of(models: Sequence[FoldModel]) -> ModelOutputs:
        outputs = ModelOutputs.of(models, examples, sarcasm)
        return outputs.forced() if force_choice else outputs

    if folds is None:
        ours = outputs_of([FoldModel(_trained(model), every_row)])
    else:
        from sail.estimators import SailClassifier
        from sail.evaluation.crossvalidation import cross_validate

        if not isinstance(model, SailClassifier) or folds < 2:
            raise SailError("`folds` must be 2 or more, and needs a SailClassifier to train.")
        ours = outputs_of(list(cross_validate(model, examples, folds, n_jobs)))
    others = {
        name: outputs_of([FoldModel(other, every_row)]) if isinstance(other, Model) else other
        for name, other in (against or {}).items()
    }
    return _evaluation(ours, own_slices, others)


def _trained(model: object) -> Model:
    trained = getattr(model, "model_", model)
    if not isinstance(trained, Model):
        raise SailError("Give a model from sail.load or a fitted SailClassifier, or set `folds`.")
    return trained


def _class_names(labels: NDArray[Any], sarcasm: bool) -> NDArray[np.str_]:
    names = label_names(labels)
    if sarcasm:
        return np.array([ANSWERS.get(spelling(label), label) for label in names.tolist()])
    return names


def _evaluation(
    outputs: ModelOutputs,
    slices: dict[str, Bools],
    others: Mapping[str, ModelOutputs | ArrayLike],
) -> Evaluation:
    labels, groups, predicted = outputs.examples.labels, outputs.examples.groups, outputs.predicted
    scores = score(labels, predicted, groups)
    unseen = {"unseen": ~outputs.seen} if outputs.seen.any() else {}
    members = {
        name: rows for name, rows in (outputs.slices | unseen | slices).items() if rows.any()
    }

    def within(rows: Bools) -> Scores:
        return score(labels[rows], predicted[rows], None if groups is None else groups[rows])

    def comparison(name: str, other: ModelOutputs | ArrayLike) -> Comparison:
        seen = 0
        if isinstance(other, ModelOutputs):
            seen, other = int(other.seen.sum()), other.predicted
        differences = compare(labels, predicted, other, groups)
        return Comparison(name, score(labels, other, groups), differences, seen)

    return Evaluation(
        outputs,
        scores,
        subtasks(outputs),
        calibration(outputs.true_classes, outputs.probabilities),
        None if outputs.priors is None else class_shares(outputs.probabilities, outputs.priors),
        members,
        {name: within(rows) for name, rows in members.items()},
        [comparison(name, other) for name, other in others.items()],
    )


def _column_slices(columns: Mapping[str, ArrayLike]) -> dict[str, Bools]:
    """Make a slice for each value of each column, with a name such as ``sarcastic=yes``."""
    slices: dict[str, Bools] = {}
    for name, cells in columns.items():
        cells = np.strings.strip(np.asarray(cells).astype(np.dtypes.StringDType()))
        # Values that differ only in letter case are one, in the spelling that comes first.
        _, firsts, value = np.unique(
            np.strings.lower(cells), return_index=True, return_inverse=True
        )
        if len(firsts) > MAX_SLICES:
            raise SailError(
                f"The column {name} has {len(firsts):,} values; slices are limited to {MAX_SLICES}."
            )
        slices |= {f"{name}={cells[row]}": value == n for n, row in enumerate(firsts)}
    return slices
