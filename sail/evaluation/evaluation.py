"""Everything that is measured of a model on one set of labelled texts."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sail.arrays import Bools, Floats, Ints
from sail.errors import SailError
from sail.evaluation.calibration import Calibration, calibration
from sail.evaluation.scores import Difference, Scores, compare, score
from sail.evaluation.shares import Shares, class_shares
from sail.explanation.explanation import Explanation
from sail.text.batch import as_batch

if TYPE_CHECKING:
    from sail.model import Model


class Judge(NamedTuple):
    """A model and the rows that it answers for: all of them, or the fold that it did not see."""

    model: "Model"
    rows: Ints


@dataclass(frozen=True)
class Answers:
    """What one model, or one for each fold, says of the texts."""

    texts: Sequence[str]
    spans: Ints | None
    judges: Sequence[Judge]
    classes: list[str]
    probabilities: Floats
    priors: Floats | None  # what the probabilities assume; unknown of a sarcasm output
    seen: Bools
    slices: dict[str, Bools]

    @property
    def predicted(self) -> Any:
        return np.array(self.classes)[self.probabilities.argmax(1)]

    def explain(self, rows: Ints) -> list[Explanation]:
        found: dict[int, Explanation] = {}
        for model, own in self.judges:
            asked = np.intersect1d(rows, own)
            explained = model.explain_many(*select(self.texts, self.spans, asked))
            found.update(zip(asked.tolist(), explained, strict=True))
        return [found[row] for row in rows]

    def among(self, names: Sequence[str]) -> "Answers":
        """The answers when the model must choose one of these classes."""
        kept = np.isin(self.classes, names)
        shares = np.maximum(self.probabilities[:, kept], np.finfo(float).tiny)
        return replace(
            self,
            classes=np.array(self.classes)[kept].tolist(),
            probabilities=shares / shares.sum(1, keepdims=True),
            priors=None if self.priors is None else self.priors[kept],
        )


def select(texts: Sequence[str], spans: Ints | None, rows: Ints) -> tuple[list[str], Ints | None]:
    return [texts[row] for row in rows], None if spans is None else spans[rows]


def answer(
    model: "Model | Sequence[Judge]",
    texts: Sequence[str],
    spans: Ints | None = None,
    sarcasm: bool = False,
) -> Answers:
    """With ``sarcasm``, a polarity model answers yes or no by its sarcasm output."""
    texts = as_batch(texts).strings()
    judges = model if isinstance(model, Sequence) else [Judge(model, np.arange(len(texts)))]
    first = judges[0].model
    sarcasm &= first.task != "sarcasm"
    classes = ["no", "yes"] if sarcasm else list(map(str, first.classes_))
    probabilities, seen = np.zeros((len(texts), len(classes))), np.zeros(len(texts), bool)
    slices: dict[str, Bools] = {}
    for judge, rows in judges:
        own, own_spans = select(texts, spans, rows)
        if sarcasm:
            probabilities[rows] = _sarcasm(judge, own, own_spans)
        else:
            probabilities[rows] = judge.predict_proba(own, own_spans)
        seen[rows] = judge.seen(own)
        for name, member in judge.slices(own).items():
            slices.setdefault(name, np.zeros(len(texts), bool))[rows] = member
    priors = None if sarcasm else np.mean([judge.model.priors for judge in judges], axis=0)
    return Answers(texts, spans, judges, classes, probabilities, priors, seen, slices)


def _sarcasm(model: "Model", texts: list[str], spans: Ints | None) -> Floats:
    yes = model.columns(texts, spans).get("sail_sarcasm")
    if yes is None:
        raise SailError("This model has no sarcasm output: train one with --task sarcasm.")
    return np.column_stack([1 - yes, yes])


class Comparison(NamedTuple):
    name: str
    scores: Scores
    differences: dict[str, Difference]  # the model's lead over this system

    def to_dict(self) -> dict[str, Any]:
        differences = {name: each._asdict() for name, each in self.differences.items()}
        return {"name": self.name, **self.scores.measures, "differences": differences}


@dataclass(frozen=True)
class Evaluation:
    answers: Answers
    labels: Any  # NumPy strings
    scores: Scores
    calibration: Calibration
    shares: Shares | None
    members: dict[str, Bools]  # the rows of each slice
    slices: dict[str, Scores]
    comparisons: list[Comparison]

    @property
    def headline(self) -> str:
        """The measure to quote when there is room for one."""
        return next(iter(self.scores.measures))

    @property
    def warnings(self) -> list[str]:
        warnings, classes = [], self.answers.classes
        if seen := self.answers.seen.sum():
            warnings.append(
                f"{seen:,} of {self.scores.n:,} texts were in the model's training data, "
                "which flatters its scores."
            )
        if absent := [name for name in classes if name not in self.labels]:
            advice = " --force-choice rules it out." if len(classes) - len(absent) > 1 else ""
            warnings.append(
                f"No text is labelled {' or '.join(absent)}: the means leave that out, and "
                f"predicting it is an error.{advice}"
            )
        return warnings

    def errors(self) -> Ints:
        """The rows that the model got wrong, the most confident first."""
        wrong = np.flatnonzero(self.answers.predicted != self.labels)
        return wrong[np.argsort(-self.answers.probabilities[wrong].max(1), kind="stable")]

    def class_shares(self) -> dict[str, dict[str, float]]:
        """Each class's true share, beside the estimate and the count of predicted labels."""
        if self.shares is None:
            return {}
        predicted = self.answers.predicted
        return {
            name: {"true": np.mean(self.labels == name), "counted": np.mean(predicted == name)}
            | {part: of[c] for part, of in self.shares._asdict().items()}
            for c, name in enumerate(self.answers.classes)
        }

    def to_dict(self) -> dict[str, Any]:
        return self.scores.to_dict() | {
            "seen": int(self.answers.seen.sum()),
            "calibration": asdict(self.calibration),
            "shares": self.class_shares(),
            "slices": {name: scores.to_dict() for name, scores in self.slices.items()},
            "comparisons": [each.to_dict() for each in self.comparisons],
        }


def evaluate(
    answers: Answers,
    labels: ArrayLike,
    *,
    groups: ArrayLike | None = None,
    slices: Mapping[str, Bools] | None = None,
    others: Mapping[str, ArrayLike] | None = None,
) -> Evaluation:
    """Score the answers. ``others`` holds other systems' labels for the same texts, by name."""
    labels, predicted = np.asarray(labels).astype(str), answers.predicted
    scores = score(labels, predicted, groups)
    if unknown := sorted(set(labels.tolist()) - set(answers.classes)):
        raise SailError(
            f"The model has no class {unknown[0]!r}, only {', '.join(answers.classes)}: "
            "rename or drop that label with --label-map."
        )
    truth = (labels[:, None] == np.array(answers.classes)).argmax(1)
    unseen = {"unseen": ~answers.seen} if answers.seen.any() else {}
    members = {**answers.slices, **unseen, **(slices or {})}
    members = {name: rows for name, rows in members.items() if rows.any()}

    def within(rows: Bools) -> Scores:
        own_groups = None if groups is None else np.asarray(groups)[rows]
        return score(labels[rows], predicted[rows], own_groups)

    return Evaluation(
        answers,
        labels,
        scores,
        calibration(truth, answers.probabilities),
        None if answers.priors is None else class_shares(answers.probabilities, answers.priors),
        members,
        {name: within(rows) for name, rows in members.items()},
        [
            Comparison(
                name, score(labels, other, groups), compare(labels, predicted, other, groups)
            )
            for name, other in (others or {}).items()
        ],
    )
