"""The features alone, as a scikit-learn transformer of raw texts."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from sail.arrays import Floats
from sail.features.candidates import PAPER_SPANS
from sail.features.extractor import Extractor
from sail.lexicon.lexicon import Lexicon
from sail.text.batch import Texts, as_batch
from sail.training.examples import Examples
from sail.training.pool import Pool
from sail.training.recipe import Path, Settings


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
