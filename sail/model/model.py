"""A trained model: what classifies, explains, and is saved. It needs no scikit-learn."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sail._core import archive
from sail._core.archive import Packed, checked
from sail._core.arrays import Bools, Floats, Ints, Keys
from sail._core.bundled import MODELS
from sail._core.errors import SailError
from sail.features.feature import Feature, TextFeature
from sail.features.spans import checked_targets
from sail.features.traits import english_share, traits
from sail.model.predictor import Predictor
from sail.nbtree.forest import Forest, softmax
from sail.scorers.tokens import Rated, Rater
from sail.text.batch import CHUNK_BYTES, Batch, Texts, as_batch
from sail.text.fingerprint import fingerprints

if TYPE_CHECKING:
    from sail.model.explanation.explanation import Explanation

TASKS = ("polarity", "phrase", "sarcasm")
Spans = ArrayLike | None  # for the phrase task: texts x (first character, end), as in a slice


@dataclass(frozen=True, eq=False)
class Model:
    """Never changes once made, so threads may share one and it can be sent to other processes.

    Texts are a list, or a NumPy, pandas, Polars or Arrow column; a missing one counts as empty.
    """

    task: str
    classes_: NDArray[Any]
    priors: Floats  # the class shares that the probabilities assume
    predictor: Predictor = field(repr=False)
    sarcasm: Predictor | None = field(repr=False)  # over the same rater; its classes are no, yes
    training_keys: Keys = field(repr=False)  # sorted fingerprints
    card: dict[str, Any] = field(repr=False)

    @property
    def rater(self) -> Rater:
        return self.predictor.extractor.rater

    @property
    def features(self) -> list[Feature | TextFeature]:
        return self.predictor.extractor.features

    @property
    def forest(self) -> Forest:
        return self.predictor.forest

    @cached_property
    def digest(self) -> str:
        return archive.digest(self.pack())

    def decision_function(self, texts: Texts, spans: Spans = None) -> Floats:
        """Log-odds, texts x classes; each row sums to zero."""
        return _joined(self._lean._map(self._lean.predictor.log_odds, texts, spans))

    def predict(self, texts: Texts, spans: Spans = None) -> NDArray[Any]:
        """The class of highest probability for each text."""
        return self.classes_[self.decision_function(texts, spans).argmax(1)]

    def predict_proba(self, texts: Texts, spans: Spans = None) -> Floats:
        """Texts x classes, in the order of ``classes_``."""
        return softmax(self.decision_function(texts, spans))

    def columns(
        self, texts: Texts, spans: Spans = None, top_words: int = 0
    ) -> dict[str, NDArray[Any]]:
        """What ``sail classify`` adds to each row."""
        model = self if top_words else self._unexplained

        def of_chunk(rated: Rated) -> dict[str, NDArray[Any]]:
            measured = model.predictor.extractor.measure(rated)
            log_odds = model.predictor.decide(measured)
            columns = {"sail_label": self.classes_[log_odds.argmax(1)]}
            for name, column in zip(self.classes_, softmax(log_odds).T, strict=True):
                columns[f"sail_p_{name}"] = column
            if model.sarcasm:
                columns["sail_sarcasm"] = softmax(model.sarcasm.log_odds(rated))[:, 1]
            if top_words:
                from sail.model.explanation.pulls import strongest_words

                columns["sail_words"] = strongest_words(model.predictor, rated, measured, top_words)
            return columns

        return _joined_columns(model._map(of_chunk, texts, spans))

    def explain(self, text: str | None, span: tuple[int, int] | None = None) -> "Explanation":
        """Why one text gets its label. Print the result, or show it in a notebook."""
        if not isinstance(text, str | None):
            raise SailError("explain takes one text; explain_many takes several.")
        return self.explain_many([text], None if span is None else [span])[0]

    def explain_many(self, texts: Texts, spans: Spans = None) -> list["Explanation"]:
        from sail.model.explanation.build import explanations

        classes = tuple(self.classes_.tolist())
        chunks = self._tagging._map(
            partial(explanations, self.predictor, self.sarcasm, classes), texts, spans
        )
        return [explanation for chunk in chunks for explanation in chunk]

    def seen(self, texts: Texts | Batch) -> Bools:
        """Whether each text, or a copy with other links and mentions, was trained on."""
        return np.isin(fingerprints(as_batch(texts)), self.training_keys)

    def english_share(self, texts: Texts) -> Floats:
        """The share of each text's words that are English; NaN where it has none."""
        return _joined([english_share(self.rater, chunk) for _, chunk in as_batch(texts).chunks()])

    def slices(self, texts: Texts) -> dict[str, Bools]:
        """Which texts have negation, emoji, hashtags and contrast."""
        chunks = self.rater.rate_chunks(as_batch(texts), None)
        return _joined_columns([traits(self.rater, rated) for _, rated in chunks])

    def with_words(self, words: Mapping[str, float]) -> Self:
        """A model that takes your word for these terms, each with a valence from -4 to 4."""
        return self.with_rater(self.rater.with_words(dict(words)))

    def with_priors(self, shares: Mapping[Any, float]) -> Self:
        """A model for texts whose classes come in these proportions."""
        given = {str(name): share for name, share in shares.items()}
        names = [str(name) for name in self.classes_]
        if set(given) != set(names) or not all(0 < share < np.inf for share in given.values()):
            raise SailError(f"Priors need a share above 0 for each class: {', '.join(names)}.")
        priors = np.array([given[name] for name in names]) / sum(given.values())
        forest = self.forest.shifted(np.log(priors / self.priors))
        return replace(self, priors=priors, predictor=replace(self.predictor, forest=forest))

    def save(self, path: str | os.PathLike[str]) -> None:
        archive.write(path, "model", self.pack())

    def pack(self) -> Packed:
        return {
            "task": self.task,
            "classes": self.classes_.tolist(),
            "priors": self.priors,
            "rater": self.rater.pack(),
            "predictor": self.predictor.pack(),
            "sarcasm": self.sarcasm and self.sarcasm.pack(),
            "training_keys": self.training_keys,
            "card": self.card,
        }

    @classmethod
    def unpack(cls, packed: Packed) -> Self:
        rater = Rater.unpack(packed["rater"])
        predictor = Predictor.unpack(packed["predictor"], rater)
        sarcasm = Predictor.unpack(packed["sarcasm"], rater) if packed["sarcasm"] else None
        classes, shape = np.array(packed["classes"]), (predictor.forest.n_classes,)
        if classes.shape != shape or packed["task"] not in TASKS:
            raise ValueError("its task or its classes are wrong")
        if sarcasm and sarcasm.forest.n_classes != 2:
            raise ValueError("its sarcasm detector is wrong")
        priors = checked(packed["priors"], np.float64, shape, (1e-300, 1))
        keys = checked(packed["training_keys"], np.uint64, (None,))
        return cls(packed["task"], classes, priors, predictor, sarcasm, keys, dict(packed["card"]))

    def with_rater(self, rater: Rater) -> Self:
        sarcasm = self.sarcasm and self.sarcasm.with_rater(rater)
        return replace(self, predictor=self.predictor.with_rater(rater), sarcasm=sarcasm)

    @cached_property
    def _lean(self) -> "Model":
        return replace(self, sarcasm=None)._unexplained

    @cached_property
    def _unexplained(self) -> "Model":
        """Without the ratings that only explanations read."""
        extractor = self.predictor.extractor
        also = self.sarcasm.extractor.statistics if self.sarcasm else ()
        return self.with_rater(extractor.narrowed(also, explaining=not extractor.statistics).rater)

    @cached_property
    def _tagging(self) -> "Model":
        """Explanations show tags, even where no feature reads them."""
        return self.with_rater(replace(self.rater, tags=True))

    def _map(self, work: Callable[[Rated], Any], texts: Texts, spans: Spans) -> list[Any]:
        batch = as_batch(texts)
        targets: Ints | None = checked_targets(batch, spans, self.task)
        if len(batch.data) <= CHUNK_BYTES:
            return [work(self.rater.rate(batch, targets))]
        return [work(rated) for _, rated in self.rater.rate_chunks(batch, targets)]


def load(path: str | os.PathLike[str] | None = None, task: str = "polarity") -> Model:
    """Open a saved model or, with no path, the bundled one for ``task``: polarity or phrase."""
    if path is None:
        if task not in TASKS:
            raise SailError(f"There is no task {task!r}: choose from {', '.join(TASKS)}.")
        path = MODELS / ("phrase.sail" if task == "phrase" else "polarity.sail")
    return archive.read(path, "model", Model.unpack)


def _joined(parts: list[NDArray[Any]]) -> NDArray[Any]:
    return parts[0] if len(parts) == 1 else np.concatenate(parts)


def _joined_columns(parts: list[dict[str, NDArray[Any]]]) -> dict[str, NDArray[Any]]:
    return {name: _joined([part[name] for part in parts]) for name in parts[0]}
