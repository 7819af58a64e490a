"""Everything that is measured of a model on one set of labelled texts."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sail._core.arrays import Bools, Ints
from sail._core.errors import SailError
from sail.analysis.shares import Shares, class_shares
from sail.evaluation.answers import Answers, check_labels
from sail.evaluation.calibration import Calibration, calibration
from sail.evaluation.scores import Difference, Scores, compare, score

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
        overlaps = [("the model", self.answers.seen.sum())]
        for name, seen in overlaps + [(other.name, other.seen) for other in self.comparisons]:
            if seen:
                warnings.append(
                    f"{seen:,} of {self.scores.n:,} texts were in the training data of {name}, "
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
    others: Mapping[str, Answers | ArrayLike] | None = None,
) -> Evaluation:
    """Score the answers. ``others`` holds other systems' answers or labels, by name."""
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

    def against(name: str, other: Answers | ArrayLike) -> Comparison:
        seen = 0
        if isinstance(other, Answers):
            check_labels(labels, other.classes)
            seen, other = int(other.seen.sum()), other.predicted
        differences = compare(labels, predicted, other, groups)
        return Comparison(name, score(labels, other, groups), differences, seen)

    return Evaluation(
        answers,
        labels,
        scores,
        calibration(truth, answers.probabilities),
        None if answers.priors is None else class_shares(answers.probabilities, answers.priors),
        members,
        {name: within(rows) for name, rows in members.items()},
        [against(name, other) for name, other in (others or {}).items()],
    )


def column_slices(columns: Mapping[str, ArrayLike]) -> dict[str, Bools]:
    """A slice for each value of each column, named as in ``sarcastic=yes``."""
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
