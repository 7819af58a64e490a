"""The pipeline as scikit-learn estimators of raw texts: a classifier, and the features alone."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from sail._core.arrays import Floats
from sail.features.candidates import PAPER_SPANS
from sail.features.extractor import Extractor
from sail.lexicon.lexicon import Lexicon
from sail.model.explanation.explanation import Explanation
from sail.model.model import Model, Spans
from sail.text.batch import Texts, as_batch
from sail.training.examples import Examples
from sail.training.pool import Pool
from sail.training.recipe import Path, Recipe, Settings
from sail.training.train import pool_of, train


class SailClassifier(ClassifierMixin, BaseEstimator):
    """Learn two or more classes, of any names, from labelled texts.

    Parameters
    ----------
    recipe : "default" or "paper"
        The paper recipe is the published system, and needs ``resources``.
    resources : path
        A folder of lexica and corpora, laid out as docs/rebuilding.md describes.
    task : "polarity", "phrase" or "sarcasm"
        For "phrase", ``fit`` and ``predict`` take ``spans``, which mark a phrase in each text.
    lexica : sequence of paths or ``Lexicon``
        More lexica to draw features from.
    words : dict
        Your own terms, each with a valence from -4 to 4. They override every lexicon.
    without : sequence of str
        Feature families or lexica to leave out; ``parts()`` lists them.
    class_weight : "auto", "balanced", None or dict
        "auto" is "balanced", but None for the paper recipe and for phrases. For sarcasm, the
        priors then move to where the F1 of the second class ("yes", True or 1) is best.
    random_state : int
        Seeds the folds and the tree.

    Attributes
    ----------
    model_ : Model
        What was learned; ``sail.load`` gives the same.

    Examples
    --------
    >>> texts = ["love it", "so good", "great fun", "hate it", "so bad", "awful mess"]
    >>> classifier = SailClassifier().fit(texts, ["positive"] * 3 + ["negative"] * 3)
    >>> classifier.predict(["what a lovely day"]).tolist()
    ['positive']
    """

    def __init__(
        self,
        recipe: str | Recipe = "default",
        *,
        resources: Path | None = None,
        task: str = "polarity",
        lexica: Sequence[Lexicon | Path] = (),
        words: Mapping[str, float] | None = None,
        without: Sequence[str] = (),
        class_weight: str | Mapping[Any, float] | None = "auto",
        random_state: int | None = 0,
    ) -> None:
        self.recipe = recipe
        self.resources = resources
        self.task = task
        self.lexica = lexica
        self.words = words
        self.without = without
        self.class_weight = class_weight
        self.random_state = random_state

    def fit(
        self, X: Texts, y: ArrayLike, groups: Iterable[object] | None = None, spans: Spans = None
    ) -> Self:
        """Rows of one group, like copies of one text, stay together in every inner fold."""
        pool = pool_of(X, y, groups, spans, **self.get_params())
        self.model_ = train(pool)
        self.classes_ = self.model_.classes_
        self._parts = list(pool.parts)
        return self

    def parts(self) -> list[str]:
        """The feature families and lexica that ``without`` can name."""
        check_is_fitted(self)
        return self._parts

    def predict(self, X: Texts, spans: Spans = None) -> NDArray[Any]:
        return self._model.predict(X, spans)

    def predict_proba(self, X: Texts, spans: Spans = None) -> Floats:
        return self._model.predict_proba(X, spans)

    def explain(self, text: str, span: tuple[int, int] | None = None) -> Explanation:
        return self._model.explain(text, span)

    def save(self, path: str | os.PathLike[str]) -> None:
        self._model.save(path)

    @property
    def _model(self) -> Model:
        check_is_fitted(self)
        return self.model_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


class SailFeatures(TransformerMixin, BaseEstimator):
    """Turn texts into named features: texts x features, as float32.

    With labels, one lexicon is learned from them, and ``fit_transform`` gives its ratings out of
    fold. So, as with ``TargetEncoder``, it differs from ``fit`` followed by ``transform``.

    Parameters
    ----------
    recipe, resources, lexica, without, random_state
        As for ``SailClassifier``. Every selector is applied to the prefixes and suffixes too.
    max_features : int or None
        With labels, keep this many, the most correlated with the class. None keeps them all:
        some 25,000, or 100 kB a text.
    missing : float
        The value where a text has nothing to measure, such as the mean of no adjectives. sail's
        own estimators do best with NaN.

    Examples
    --------
    >>> features = SailFeatures().fit(["so happy", "not good"])
    >>> "lowest valence (taught) among adjectives" in features.get_feature_names_out()
    True
    """

    def __init__(
        self,
        recipe: str = "default",
        *,
        resources: Path | None = None,
        lexica: Sequence[Lexicon | Path] = (),
        without: Sequence[str] = (),
        max_features: int | None = 2000,
        missing: float = 0.0,
        random_state: int | None = 0,
    ) -> None:
        self.recipe = recipe
        self.resources = resources
        self.lexica = lexica
        self.without = without
        self.max_features = max_features
        self.missing = missing
        self.random_state = random_state

    def fit(self, X: Texts, y: ArrayLike | None = None) -> Self:
        self._fit(X, y)
        return self

    def fit_transform(self, X: Texts, y: ArrayLike | None = None) -> Floats:
        return self._filled(self._fit(X, y).measure(self.extractor_))

    def transform(self, X: Texts) -> Floats:
        check_is_fitted(self)
        chunks = self.extractor_.rater.rate_chunks(as_batch(X), None)
        return self._filled(
            np.concatenate([self.extractor_.measure(rated).values for _, rated in chunks])
        )

    def get_feature_names_out(self, input_features: object = None) -> NDArray[Any]:
        check_is_fitted(self)
        return np.array(self.extractor_.names, object)

    def _fit(self, X: Texts, y: ArrayLike | None) -> Pool:
        settings = Settings.of(
            self.recipe,
            self.resources,
            lexica=self.lexica,
            without=self.without,
            random_state=self.random_state,
        )
        recipe = settings.recipe
        brief = tuple(span for span in recipe.brief_spans if span not in PAPER_SPANS)
        settings = replace(
            settings, recipe=replace(recipe, full_spans=PAPER_SPANS, brief_spans=brief, leans=False)
        )
        if y is None:
            settings = replace(
                settings, without=settings.without | {recipe.learned_name, "similarity"}
            )
        pool = Pool(
            Examples.unlabelled(X)
            if y is None
            else Examples.of(X, y, "polarity", seed=settings.seed),
            settings,
        )
        kept = pool.allowed(settings.without)
        if y is not None and self.max_features is not None:
            kept = np.sort(
                kept[np.argsort(-pool.binned[1][kept], kind="stable")[: self.max_features]]
            )
        self.extractor_: Extractor = pool.extractor(kept).narrowed()
        return pool

    def _filled(self, values: Floats) -> Floats:
        return np.nan_to_num(values, copy=False, nan=self.missing)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags
