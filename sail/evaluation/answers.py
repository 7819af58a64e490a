"""What a model, or one model for each fold, says of some texts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sail._core.arrays import Bools, Floats, Ints
from sail._core.errors import SailError
from sail.io.cells import POLARITIES, spelling
from sail.model.explanation.explanation import Explanation
from sail.text.batch import Texts, as_batch

if TYPE_CHECKING:
    from sail.model import Model


class Judge(NamedTuple):
    """A model and the rows that it answers for: all of them, or the fold that it did not see."""

    model: "Model"
    rows: Ints


@dataclass(frozen=True)
class Answers:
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

    def respelled(self) -> "Answers":
        """With classes such as ``POS`` named as they are once a labelled file is read."""
        names = [POLARITIES.get(spelling(name), name) for name in self.classes]
        return replace(self, classes=names) if len(set(names)) == len(names) else self

    def among(self, names: ArrayLike) -> "Answers":
        """The answers when the model must choose one of these classes."""
        check_labels(names, self.classes)
        kept = np.isin(self.classes, np.asarray(names).astype(str))
        if kept.sum() < 2:
            raise SailError("--force-choice needs texts of at least two classes.")
        shares = np.maximum(self.probabilities[:, kept], np.finfo(float).tiny)
        return replace(
            self,
            classes=np.array(self.classes)[kept].tolist(),
            probabilities=shares / shares.sum(1, keepdims=True),
            priors=None if self.priors is None else self.priors[kept],
        )


def select(texts: Sequence[str], spans: Ints | None, rows: Ints) -> tuple[list[str], Ints | None]:
    return [texts[row] for row in rows], None if spans is None else spans[rows]


def check_labels(labels: ArrayLike, classes: Sequence[str]) -> None:
    if unknown := sorted(set(np.asarray(labels).astype(str).tolist()) - set(classes)):
        raise SailError(
            f"The model has no class {unknown[0]!r}, only {', '.join(classes)}: "
            "rename or drop that label with --label-map."
        )


def answer(
    model: "Model | Sequence[Judge]",
    texts: Texts,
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
