"""A trained model, which classifies, explains and is saved. It needs no scikit-learn."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from sail._core import archive
from sail._core.archive import Packed, checked
from sail._core.arrays import Bools, Floats, Keys
from sail._core.bundled import MODELS
from sail._core.errors import SailError
from sail._core.recording import Run
from sail.features.feature import Feature, TextFeature
from sail.features.feature_set import trimmed_scorer
from sail.features.traits import traits, traits_scorer
from sail.model.chunks import Answers, Columns, joined, scored_chunks, taken
from sail.model.predictor import Predictor
from sail.model.scale import PLAIN_SCALE, Scale, class_values
from sail.model.small_calls import SmallCalls
from sail.nbtree.forest import Forest, softmax
from sail.scorers.tokens import ScoredTokens, TokenScorer
from sail.text.batch import Batch, Texts, as_batch
from sail.text.fingerprint import fingerprints
from sail.text.identification import skip_reasons
from sail.text.marked import Marks, Spans, checked_marks
from sail.text.targets import Target, TargetNames, Targets, named

if TYPE_CHECKING:
    from sail.model.explanation.explanation import Explanation

TASKS = ("polarity", "phrase", "sarcasm", "target")


@dataclass(frozen=True, eq=False)
class Model:
    """A trained model, from `load` or ``SailClassifier.model_``.

    A model never changes, so threads may share one, and it can be sent to other processes.
    Its methods take ``texts`` as a list, or as a NumPy, pandas, Polars or Arrow column, in which
    a missing text counts as empty. A phrase model also takes ``spans``, which give the first
    character and the end of each text's phrase, as in a slice. A target model takes ``targets``:
    one name or `Target` for all the texts, or one for each.

    Attributes
    ----------
    task : {"polarity", "phrase", "sarcasm", "target"}
    classes_ : ndarray of shape (n_classes,)
    priors : ndarray of shape (n_classes,)
        The class shares that the probabilities assume.
    card : dict
        How the model was made, and whom it credits.
    whole_text : Model or None
        In a target model, the model that answers for a text that never names its target.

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
    scale: Scale = field(default=PLAIN_SCALE, repr=False)
    whole_text: "Model | None" = field(default=None, repr=False)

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

    @property
    def has_scores(self) -> bool:
        """Whether the classes are polarities or ordered numbers, which `scores` needs."""
        return self._class_values is not None

    def predict(
        self, texts: Texts, spans: Spans = None, targets: TargetNames | None = None
    ) -> NDArray[Any]:
        """Return the most probable class of each text."""
        return self.classes_.take(self.decision_function(texts, spans, targets).argmax(1))

    def predict_proba(
        self, texts: Texts, spans: Spans = None, targets: TargetNames | None = None
    ) -> Floats:
        """Return probabilities of shape (n_texts, n_classes), in the order of ``classes_``."""
        return softmax(self.decision_function(texts, spans, targets))

    def decision_function(
        self, texts: Texts, spans: Spans = None, targets: TargetNames | None = None
    ) -> Floats:
        """Return log-odds of shape (n_texts, n_classes). Each row sums to zero."""
        if spans is None and targets is None and self._small_calls:
            log_odds = self._small_calls.answer(texts)
            if log_odds is not None:
                return log_odds
        return self._answer(Model._log_odds, texts, spans, targets)

    def scores(
        self, texts: Texts, spans: Spans = None, targets: TargetNames | None = None
    ) -> Floats:
        """Return one number for each text, from -1 (most negative) to 1 (most positive).

        Examples
        --------
        >>> awful, good, wonderful = load().scores(["awful", "good", "wonderful"])
        >>> bool(awful < 0 < good < wonderful)
        True
        """
        self._check_has_scores()
        return self.columns(texts, spans, targets=targets)["sail_score"]

    def rating_proba(
        self, texts: Texts, spans: Spans = None, targets: TargetNames | None = None
    ) -> Floats:
        """Return the probabilities of the ratings from -2 to 2, of shape (n_texts, 5).

        They assume that strong feeling is as rare as people rate it, so their mean over many
        texts estimates the share of each rating.
        """
        return self.scale.rating_probabilities(self.scores(texts, spans, targets))

    def columns(
        self,
        texts: Texts,
        spans: Spans = None,
        top_words: int = 0,
        targets: TargetNames | None = None,
        scale: int | None = None,
    ) -> Columns:
        """Return the columns that ``sail classify`` adds, by name.

        Every text gets an answer. ``sail_skipped`` is None, or says why that answer means nothing:
        the text or its target is empty, or it is in a language that the model was not trained on.

        Parameters
        ----------
        top_words : int
            If above 0, ``sail_words`` lists this many words that contribute most to each label.
        scale : 5, optional
            Adds ``sail_rating``, a whole number from -2 to 2.
        """
        if scale not in (None, 5):
            raise SailError(f"The only scale is 5, for ratings from -2 to 2, not {scale!r}.")
        if scale:
            self._check_has_scores()

        def of_model(model: Model, batch: Batch, marks: Marks) -> Columns:
            chunks = scored_chunks(model._columns_scorer, batch, marks)
            return joined([model._columns(scored, top_words, scale) for scored in chunks])

        batch = as_batch(texts)
        checked_targets = None if targets is None else Targets.of(targets, batch.n_texts)
        columns = self._answer(of_model, batch, spans, checked_targets)
        if checked_targets is not None:
            columns["sail_skipped"][checked_targets.is_empty] = "no target"
        return columns

    def explain(
        self,
        text: str | None,
        span: tuple[int, int] | None = None,
        target: str | Target | None = None,
    ) -> "Explanation":
        """Say why one text gets its label. Print the result, or show it in a notebook."""
        if not isinstance(text, str | None):
            raise SailError("explain takes one text; explain_many takes several.")
        return self.explain_many([text], None if span is None else [span], target)[0]

    def explain_many(
        self, texts: Texts, spans: Spans = None, targets: TargetNames | None = None
    ) -> list["Explanation"]:
        """Explain each text. This is quicker than calling `explain` on each."""
        return self._answer(Model._explanations, texts, spans, targets)

    def seen(self, texts: Texts | Batch) -> Bools:
        """Say whether each text, or a copy with other links and mentions, was trained on."""
        return np.isin(fingerprints(as_batch(texts)), self.training_keys)

    def slices(self, texts: Texts) -> dict[str, Bools]:
        """Say which texts have negation, emoji, hashtags and contrast."""
        chunks = traits_scorer(self.scorer).score_chunks(as_batch(texts))
        return joined([traits(scored) for _, scored in chunks])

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
        whole_text = self.whole_text and self.whole_text.with_words(words)
        return replace(self, scorer=self.scorer.with_words(dict(words)), whole_text=whole_text)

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
        predictor = replace(self.predictor, forest=forest)
        whole_text = self.whole_text and self.whole_text.with_priors(shares)
        return replace(self, priors=priors, predictor=predictor, whole_text=whole_text)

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
            "scale": self.scale.pack(),
            "whole text": self.whole_text and self.whole_text.pack(),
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
        # Formats 1 and 2 have neither a scale nor a whole-text model.
        scale = Scale.unpack(packed["scale"], scorer) if "scale" in packed else PLAIN_SCALE
        whole_text = cls.unpack(packed["whole text"]) if task == "target" else None
        if whole_text and (
            whole_text.task != "polarity" or list(whole_text.classes_) != list(classes)
        ):
            raise ValueError("its whole-text model is wrong")
        card = dict(packed["card"])
        return cls(task, classes, priors, scorer, predictor, sarcasm, keys, card, scale, whole_text)

    # Each rating costs time, so labels and columns are scored with only the ratings they read.

    @cached_property
    def _label_scorer(self) -> TokenScorer:
        return trimmed_scorer(self.scorer, [self.predictor.feature_set])

    @cached_property
    def _columns_scorer(self) -> TokenScorer:
        readers = (self.predictor, self.sarcasm, self.scale)
        return trimmed_scorer(self.scorer, [reader.feature_set for reader in readers if reader])

    @cached_property
    def _small_calls(self) -> SmallCalls | None:
        """Phrases, targets and similarities need Python between the kernels."""
        if self.task in ("phrase", "target") or self.predictor.feature_set.similarity:
            return None
        return SmallCalls(partial(_chunk_log_odds, self._label_scorer, self.predictor))

    @cached_property
    def _class_values(self) -> Floats | None:
        return class_values(self.classes_)

    def _check_has_scores(self) -> None:
        if not self.has_scores:
            raise SailError(
                "Scores and ratings need classes that are polarities or ordered numbers, and this "
                f"model's are {', '.join(map(str, self.classes_))}."
            )

    def _answer(
        self,
        answer: Callable[["Model", Batch, Marks], Answers],
        texts: Texts | Batch,
        spans: Spans,
        targets: TargetNames | Targets | None,
    ) -> Answers:
        """Check the input. Texts that never name their target go to the whole-text model."""
        batch = as_batch(texts)
        marks = checked_marks(batch, spans, targets, self.task)
        if not (self.whole_text and isinstance(marks, Targets)):
            return answer(self, batch, marks)
        found = named(batch, marks)
        if found.all():
            return answer(self, batch, marks)
        rows, others = np.flatnonzero(found), np.flatnonzero(~found)
        towards_target = answer(self, batch.take(rows), marks[rows])
        of_whole_text = answer(self.whole_text, batch.take(others), None)
        return taken(joined([towards_target, of_whole_text]), np.append(rows, others).argsort())

    def _log_odds(self, batch: Batch, marks: Marks) -> Floats:
        chunks = scored_chunks(self._label_scorer, batch, marks)
        return joined([self.predictor.log_odds(scored) for scored in chunks])

    def _explanations(self, batch: Batch, marks: Marks) -> list["Explanation"]:
        from sail.model.explanation.explanation import Explanation
        from sail.model.explanation.tables import Tables

        classes = tuple(self.classes_.tolist())
        # Explanations show the tags, even where no feature reads them.
        chunks = scored_chunks(replace(self.scorer, tags=True), batch, marks)
        tables = (
            Tables(each, self.scorer, self.predictor, self.sarcasm, classes) for each in chunks
        )
        return [Explanation(each, row) for each in tables for row in range(len(each.texts))]

    def _columns(self, scored: ScoredTokens, top_words: int, scale: int | None) -> Columns:
        log_odds = self.predictor.log_odds(scored)
        columns = {"sail_label": self.classes_[log_odds.argmax(1)]}
        probabilities = softmax(log_odds)
        for name, column in zip(self.classes_, probabilities.T, strict=True):
            columns[f"sail_p_{name}"] = column
        if self._class_values is not None:
            columns["sail_score"] = self.scale.scores(scored, probabilities, self._class_values)
        if scale:
            columns["sail_rating"] = self.scale.ratings(columns["sail_score"])
        if self.sarcasm:
            columns["sail_sarcasm"] = softmax(self.sarcasm.log_odds(scored))[:, 1]
        if top_words:
            from sail.model.explanation.weights import strongest_words

            columns["sail_words"] = strongest_words(scored, self.scorer, self.predictor, top_words)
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
    task : {"polarity", "phrase", "sarcasm", "target"}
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
        path = MODELS / ("polarity.sail" if task == "sarcasm" else f"{task}.sail")
    return archive.read(path, "model", Model.unpack)


def _chunk_log_odds(scorer: TokenScorer, predictor: Predictor, chunk: Batch, run: Run) -> Floats:
    return predictor.log_odds(scorer.score(chunk, None, run), run)
