"""What a model, or one model for each fold, predicts for some labelled texts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sail._core.arrays import Bools, Floats, Ints
from sail._core.errors import SailError
from sail.evaluation.examples import Examples
from sail.evaluation.measures import in_order, label_names, scale_of
from sail.io.cells import POLARITIES, spelling
from sail.io.labels import FIVE_POINTS, is_five_point
from sail.model import Model
from sail.model.explanation.explanation import Explanation


class FoldModel(NamedTuple):
    """A model and the rows that it predicts: the fold that it did not see, or all of them."""

    model: Model
    rows: Ints


class Answers(NamedTuple):
    """One output of a model: its label, its rating or its judgement of sarcasm."""

    classes: list[str]
    probabilities: Floats
    choices: Ints  # A rating is not always the most probable class.
    priors: Floats | None = None  # what the probabilities assume, if the model says


@dataclass(frozen=True)
class ModelOutputs:
    examples: Examples
    models: Sequence[FoldModel]
    classes: list[str]
    probabilities: Floats
    choices: Ints
    priors: Floats | None
    seen: Bools
    slices: dict[str, Bools]

    @classmethod
    def of(cls, models: Sequence[FoldModel], examples: Examples, sarcasm: bool) -> "ModelOutputs":
        """Run the models, and take from them the output that answers to the labels."""
        first = models[0].model
        answer = _labels
        if sarcasm and first.task != "sarcasm":
            answer = _sarcasm
        elif _are_ratings(examples.labels) and {"negative", "positive"} <= set(first.classes_):
            answer = _ratings
        folds = [(model, examples.take(rows)) for model, rows in models]
        answers = [answer(model, own) for model, own in folds]
        slices = [model.slices(own.texts) for model, own in folds]
        places = np.argsort(np.concatenate([rows for _, rows in models]))
        priors = [each.priors for each in answers if each.priors is not None]
        return cls(
            examples,
            models,
            _named_for(examples.labels, answers[0].classes),
            np.concatenate([each.probabilities for each in answers])[places],
            np.concatenate([each.choices for each in answers])[places],
            np.mean(priors, axis=0) if priors else None,
            np.concatenate([model.seen(own.texts) for model, own in folds])[places],
            {name: np.concatenate([each[name] for each in slices])[places] for name in slices[0]},
        )

    @property
    def predicted(self) -> NDArray[np.str_]:
        return np.array(self.classes)[self.choices]

    @property
    def true_classes(self) -> Ints:
        """The column of each text's label."""
        return (self.examples.labels[:, None] == np.array(self.classes)).argmax(1)

    def explain(self, rows: Ints) -> list[Explanation]:
        found: dict[int, Explanation] = {}
        for model, own in self.models:
            asked = np.intersect1d(rows, own)
            examples = self.examples.take(asked)
            explained = model.explain_many(examples.texts, **examples.marks(model.task))
            found.update(zip(asked.tolist(), explained, strict=True))
        return [found[row] for row in rows]

    def take(self, rows: Ints) -> "ModelOutputs":
        """Return the answers for some rows, to be scored but not explained."""
        return replace(
            self,
            examples=self.examples.take(rows),
            models=(),
            probabilities=self.probabilities[rows],
            choices=self.choices[rows],
            seen=self.seen[rows],
            slices={},
        )

    def forced(self) -> "ModelOutputs":
        """Return the outputs when the model must choose a class that some text has."""
        kept = np.isin(self.classes, self.examples.labels)
        if kept.sum() < 2:
            raise SailError("`force_choice` needs texts of at least two classes.")
        shares = np.maximum(self.probabilities[:, kept], np.finfo(float).tiny)
        renumbered = np.cumsum(kept) - 1
        return replace(
            self,
            classes=np.array(self.classes)[kept].tolist(),
            probabilities=shares / shares.sum(1, keepdims=True),
            choices=np.where(kept[self.choices], renumbered[self.choices], shares.argmax(1)),
            priors=None if self.priors is None else self.priors[kept],
        )


def check_labels(labels: ArrayLike, classes: Sequence[str]) -> None:
    if unknown := sorted(set(label_names(labels).tolist()) - set(classes)):
        advice = "rename or drop that label, as `label_map` does for files."
        if "positive" in classes and scale_of(unknown) is not None:
            advice += (
                " To score its rating, map five stars with `label_map='1=-2,2=-1,3=0,4=1,5=2'`."
            )
        raise SailError(
            f"The model has no class {unknown[0]!r}, only {', '.join(classes)}: {advice}"
        )


def _are_ratings(labels: NDArray[np.str_]) -> bool:
    """Whether the labels are on the scale from -2 to 2, though a small set may lack a -2."""
    found = set(labels.tolist())
    return is_five_point(found) or {"-1", "2"} <= found <= set(FIVE_POINTS)


def _named_for(labels: NDArray[np.str_], classes: list[str]) -> list[str]:
    """Check that every label is a class, after writing out classes such as POS if need be."""
    names = [POLARITIES.get(spelling(name), name) for name in classes]
    if np.isin(labels, classes).all() or len(set(names)) < len(names):
        names = classes
    check_labels(labels, names)
    return names


def _labels(model: Model, examples: Examples) -> Answers:
    own = label_names(model.classes_).tolist()
    classes = in_order(own)
    order = list(map(own.index, classes))
    probabilities = model.predict_proba(examples.texts, **examples.marks(model.task))
    choices = np.argsort(order)[probabilities.argmax(1)]
    return Answers(classes, probabilities[:, order], choices, model.priors[order])


def _ratings(model: Model, examples: Examples) -> Answers:
    columns = model.columns(examples.texts, scale=5, **examples.marks(model.task))
    probabilities = model.scale.rating_probabilities(columns["sail_score"])
    return Answers(list(FIVE_POINTS), probabilities, columns["sail_rating"] - int(FIVE_POINTS[0]))


def _sarcasm(model: Model, examples: Examples) -> Answers:
    if model.sarcasm is None:
        raise SailError("This model has no sarcasm output: train one whose `task` is sarcasm.")
    yes = model.columns(examples.texts, **examples.marks(model.task))["sail_sarcasm"]
    probabilities = np.column_stack([1 - yes, yes])
    return Answers(["no", "yes"], probabilities, probabilities.argmax(1))
