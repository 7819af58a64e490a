"""A trained model, which classifies, explains and is saved. It needs no scikit-learn."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from sail._core import archive
from sail._core.archive import Packed, checked
from sail._core.arrays import Bools, Floats, Keys
from sail._core.bundled import MODELS
from sail._core.errors import SailError
from sail.features.feature import Feature, TextFeature
from sail.features.feature_set import trimmed_scorer
from sail.features.traits import traits
from sail.model.predictor import Predictor
from sail.nbtree.forest import Forest, softmax
from sail.scorers.tokens import ScoredTokens, TokenScorer
from sail.text.batch import CHUNK_BYTES, Batch, Texts, as_batch
from sail.text.fingerprint import fingerprints
from sail.text.identification import skip_reasons
from sail.text.marked import Spans, checked_spans

if TYPE_CHECKING:
    from sail.model.explanation.explanation import Explanation

TASKS = ("polarity", "phrase", "sarcasm")


@dataclass(frozen=True, eq=False)
class Model:
    """A trained model, from `load` or ``SailClassifier.model_``.

    A model never changes, so threads may share one, and it can be sent to other processes.
    Its methods take ``texts`` as a list, or as a NumPy, pandas, Polars or Arrow column, in which
    a missing text counts as empty. A phrase model also takes ``spans``, which give the first
    character and the end of each text's phrase, as in a slice.

    Attributes
    ----------
    task : {"polarity", "phrase", "sarcasm"}
    classes_ : ndarray of shape (n_classes,)
    priors : ndarray of shape (n_classes,)
        The class shares that the probabilities assume.
    card : dict
        How the model was made, and whom it credits.

    Examples
    --------
    >>> load().predict(["what a great match", "so fed up with this printer"]).tolist()
    ['positive', 'negative']
    """

    task: str
    classes_: NDArray[Any]
    priors: Floats
    scorer: TokenScorer = field(repr=False)  # both predictors read the tokens that it scores
    predictor: Predictor = field(repr=False)
    sarcasm: Predictor | None = field(repr=False)  # its classes are no and yes
    training_keys: Keys = field(repr=False)  # the sorted fingerprints of the training texts
    card: dict[str, Any] = field(repr=False)

    @property
    def features(self) -> list[Feature | TextFeature]:
        """The features that the tree reads."""
        return self.predictor.feature_set.features

    @property
    def forest(self) -> Forest:
        """The Naive Bayes trees."""
        return self.predictor.forest

    @cached_property
    def digest(self) -> str:
        """A hash of everything in the model."""
        return archive.digest(self.pack())

    def predict(self, texts: Texts, spans: Spans = None) -> NDArray[Any]:
        """Return the most probable class of each text."""
        return self.classes_[self.decision_function(texts, spans).argmax(1)]

    def predict_proba(self, texts: Texts, spans: Spans = None) -> Floats:
        """Return probabilities of shape (n_texts, n_classes), in the order of ``classes_``."""
        return softmax(self.decision_function(texts, spans))

    def decision_function(self, texts: Texts, spans: Spans = None) -> Floats:
        """Return log-odds of shape (n_texts, n_classes). Each row sums to zero."""
        chunks = self._score(self._label_scorer, texts, spans)
        return _joined([self.predictor.log_odds(scored) for scored in chunks])

    def columns(
        self, texts: Texts, spans: Spans = None, top_words: int = 0
    ) -> dict[str, NDArray[Any]]:
        """Return the columns that ``sail classify`` adds, by name.

        Every text gets an answer. ``sail_skipped`` is None, or says why that answer means nothing:
        the text is empty, or is in a language that the model was not trained on.

        Parameters
        ----------
        top_words : int
            If above 0, ``sail_words`` lists this many words that contribute most to each label.
        """
        scorer = self.scorer if top_words else self._columns_scorer
        chunks = self._score(scorer, texts, spans)
        return _joined_columns([self._columns(scored, top_words) for scored in chunks])

    def explain(self, text: str | None, span: tuple[int, int] | None = None) -> "Explanation":
        """Say why one text gets its label. Print the result, or show it in a notebook."""
        if not isinstance(text, str | None):
            raise SailError("explain takes one text; explain_many takes several.")
        return self.explain_many([text], None if span is None else [span])[0]

    def explain_many(self, texts: Texts, spans: Spans = None) -> list["Explanation"]:
        """Explain each text. This is quicker than calling `explain` on each."""
        from sail.model.explanation.build import explanations

        classes = tuple(self.classes_.tolist())
        # Explanations show the tags, even where no feature reads them.
        chunks = self._score(replace(self.scorer, tags=True), texts, spans)
        return [
            explanation
            for scored in chunks
            for explanation in explanations(
                scored, self.scorer, self.predictor, self.sarcasm, classes
            )
        ]

    def seen(self, texts: Texts | Batch) -> Bools:
        """Say whether each text, or a copy with other links and mentions, was trained on."""
        return np.isin(fingerprints(as_batch(texts)), self.training_keys)

    def slices(self, texts: Texts) -> dict[str, Bools]:
        """Say which texts have negation, emoji, hashtags and contrast."""
        chunks = self.scorer.score_chunks(as_batch(texts))
        return _joined_columns([traits(scored) for _, scored in chunks])

    def with_words(self, words: Mapping[str, float]) -> Self:
        """Return a model in which your terms override every lexicon.

        Parameters
        ----------
        words : dict
            Words and phrases, each with a valence from -4 to 4.

        Examples
        --------
        >>> load().with_words({"zorbly": 4}).predict(["that was so zorbly"]).tolist()
        ['positive']
        """
        return replace(self, scorer=self.scorer.with_words(dict(words)))

    def with_priors(self, shares: Mapping[Any, float]) -> Self:
        """Return a model for texts whose classes come in these proportions.

        Examples
        --------
        >>> load().with_priors({"negative": 2, "neutral": 5, "positive": 3}).priors.tolist()
        [0.2, 0.5, 0.3]
        """
        given = {str(name): share for name, share in shares.items()}
        names = [str(name) for name in self.classes_]
        if set(given) != set(names) or not all(0 < share < np.inf for share in given.values()):
            raise SailError(f"Priors need a share above 0 for each class: {', '.join(names)}.")
        priors = np.array([given[name] for name in names]) / sum(given.values())
        forest = self.forest.shifted(np.log(priors / self.priors))
        return replace(self, priors=priors, predictor=replace(self.predictor, forest=forest))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model to one file, which `load` opens."""
        archive.write(path, "model", self.pack())

    def pack(self) -> Packed:
        """Return the arrays and JSON values that a model file holds."""
        return {
            "task": self.task,
            "classes": self.classes_.tolist(),
            "priors": self.priors,
            "rater": self.scorer.pack(),
            "predictor": self.predictor.pack(),
            "sarcasm": self.sarcasm and self.sarcasm.pack(),
            "training_keys": self.training_keys,
            "card": self.card,
        }

    @classmethod
    def unpack(cls, packed: Packed) -> Self:
        """Check what `pack` gave, and rebuild the model from it."""
        scorer = TokenScorer.unpack(packed["rater"])
        predictor = Predictor.unpack(packed["predictor"], scorer)
        sarcasm = Predictor.unpack(packed["sarcasm"], scorer) if packed["sarcasm"] else None
        task, classes = packed["task"], np.array(packed["classes"])
        if classes.shape != (predictor.forest.n_classes,) or task not in TASKS:
            raise ValueError("its task or its classes are wrong")
        if sarcasm and sarcasm.forest.n_classes != 2:
            raise ValueError("its sarcasm detector is wrong")
        priors = checked(packed["priors"], np.float64, classes.shape, (1e-300, 1))
        keys = checked(packed["training_keys"], np.uint64, (None,))
        return cls(task, classes, priors, scorer, predictor, sarcasm, keys, dict(packed["card"]))

    # Each rating costs time, so labels and columns are scored with only the ratings they read.

    @cached_property
    def _label_scorer(self) -> TokenScorer:
        return trimmed_scorer(self.scorer, [self.predictor.feature_set])

    @cached_property
    def _columns_scorer(self) -> TokenScorer:
        predictors = filter(None, (self.predictor, self.sarcasm))
        return trimmed_scorer(self.scorer, [predictor.feature_set for predictor in predictors])

    def _score(self, scorer: TokenScorer, texts: Texts, spans: Spans) -> Iterable[ScoredTokens]:
        """Check the input, and score it a chunk at a time."""
        batch = as_batch(texts)
        offsets = checked_spans(batch, spans, self.task)
        if len(batch.data) <= CHUNK_BYTES:  # the generators would slow a call on one text
            return [scorer.score(batch, offsets)]
        return (scored for _, scored in scorer.score_chunks(batch, offsets))

    def _columns(self, scored: ScoredTokens, top_words: int) -> dict[str, NDArray[Any]]:
        measured = self.predictor.feature_set.measure(scored)
        log_odds = self.predictor.decide(measured)
        columns = {"sail_label": self.classes_[log_odds.argmax(1)]}
        for name, column in zip(self.classes_, softmax(log_odds).T, strict=True):
            columns[f"sail_p_{name}"] = column
        if self.sarcasm:
            columns["sail_sarcasm"] = softmax(self.sarcasm.log_odds(scored))[:, 1]
        if top_words:
            from sail.model.explanation.occlusion import occlude, strongest_words

            occlusion = occlude(scored, measured, self.scorer, self.predictor)
            texts, labels = scored.chunk.strings(), log_odds.argmax(1)
            columns["sail_words"] = strongest_words(texts, labels, occlusion, top_words)
        languages = self.card.get("other languages")
        columns["sail_skipped"] = skip_reasons(
            scored.tokens, self.scorer.extended_language, languages
        )
        return columns


def load(path: str | os.PathLike[str] | None = None, task: str = "polarity") -> Model:
    """Open a saved model, or a bundled one.

    Parameters
    ----------
    path : path, optional
        A file that `Model.save` or ``sail train`` wrote. Opening it never runs code.
    task : {"polarity", "phrase", "sarcasm"}
        Which bundled model to open when there is no ``path``. The polarity model also detects
        sarcasm.

    Returns
    -------
    Model

    Examples
    --------
    >>> load().classes_.tolist()
    ['negative', 'neutral', 'positive']
    """
    if path is None:
        if task not in TASKS:
            raise SailError(f"There is no task {task!r}: choose from {', '.join(TASKS)}.")
        path = MODELS / ("phrase.sail" if task == "phrase" else "polarity.sail")
    return archive.read(path, "model", Model.unpack)


def _joined(parts: list[NDArray[Any]]) -> NDArray[Any]:
    return parts[0] if len(parts) == 1 else np.concatenate(parts)


def _joined_columns(parts: list[dict[str, NDArray[Any]]]) -> dict[str, NDArray[Any]]:
    return {name: _joined([part[name] for part in parts]) for name in parts[0]}
