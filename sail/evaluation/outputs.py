"""What a model, or one model for each fold, predicts for some texts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sail._core.arrays import Bools, Floats, Ints
from sail._core.errors import SailError
from sail.io.cells import POLARITIES, spelling
from sail.model import Model
from sail.model.explanation.explanation import Explanation


class FoldModel(NamedTuple):
    """A model and the rows that it predicts: the fold that it did not see, or all of them."""

    model: Model
    rows: Ints


@dataclass(frozen=True)
class ModelOutputs:
    texts: Sequence[str]
    spans: Ints | None
    models: Sequence[FoldModel]
    classes: list[str]
    probabilities: Floats
    priors: Floats | None  # what the probabilities assume, which a sarcasm output does not say
    seen: Bools
    slices: dict[str, Bools]

    @classmethod
    def of(
        cls, models: Sequence[FoldModel], texts: Sequence[str], spans: Ints | None, sarcasm: bool
    ) -> "ModelOutputs":
        """Run the models. With ``sarcasm``, their sarcasm output gives the classes no and yes."""
        classes = ["no", "yes"] if sarcasm else list(map(str, models[0].model.classes_))
        probabilities = np.zeros((len(texts), len(classes)))
        seen = np.zeros(len(texts), bool)
        slices: dict[str, Bools] = {}
        for model, rows in models:
            own_texts, own_spans = select(texts, spans, rows)
            if sarcasm:
                probabilities[rows] = _sarcasm(model, own_texts, own_spans)
            else:
                probabilities[rows] = model.predict_proba(own_texts, own_spans)
            seen[rows] = model.seen(own_texts)
            for name, is_member in model.slices(own_texts).items():
                slices.setdefault(name, np.zeros(len(texts), bool))[rows] = is_member
        priors = None if sarcasm else np.mean([model.priors for model, _ in models], axis=0)
        return cls(texts, spans, models, classes, probabilities, priors, seen, slices)

    @property
    def predicted(self) -> NDArray[np.str_]:
        return np.array(self.classes)[self.probabilities.argmax(1)]

    def explain(self, rows: Ints) -> list[Explanation]:
        found: dict[int, Explanation] = {}
        for model, own in self.models:
            asked = np.intersect1d(rows, own)
            explained = model.explain_many(*select(self.texts, self.spans, asked))
            found.update(zip(asked.tolist(), explained, strict=True))
        return [found[row] for row in rows]

    def named_for(self, labels: NDArray[np.str_]) -> "ModelOutputs":
        """Check that every label is a class, after writing out classes such as POS if need be."""
        names = [POLARITIES.get(spelling(name), name) for name in self.classes]
        if np.isin(labels, self.classes).all() or len(set(names)) < len(names):
            names = self.classes
        check_labels(labels, names)
        return replace(self, classes=names)

    def limited_to(self, labels: NDArray[np.str_]) -> "ModelOutputs":
        """Return the outputs when the model must choose one of these labels."""
        kept = np.isin(self.classes, labels)
        if kept.sum() < 2:
            raise SailError("`force_choice` needs texts of at least two classes.")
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
            "rename or drop that label, as `label_map` does for files."
        )


def _sarcasm(model: Model, texts: list[str], spans: Ints | None) -> Floats:
    if model.sarcasm is None:
        raise SailError("This model has no sarcasm output: train one whose `task` is sarcasm.")
    yes = model.columns(texts, spans)["sail_sarcasm"]
    return np.column_stack([1 - yes, yes])
