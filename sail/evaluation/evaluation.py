"""Everything that is measured of a model on one set of labelled texts."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sail.arrays import Bools, Ints
from sail.evaluation.answers import Answers, check_labels
from sail.evaluation.calibration import Calibration, calibration
from sail.evaluation.scores import Difference, Scores, compare, score
from sail.evaluation.shares import Shares, class_shares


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
    check_labels(labels, answers.classes)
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
