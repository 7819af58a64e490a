"""The whole pipeline as a scikit-learn classifier of raw texts."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from sail.arrays import Floats
from sail.explanation.explanation import Explanation
from sail.lexicon.lexicon import Lexicon
from sail.model import Model, Spans
from sail.text.batch import Texts
from sail.training.recipe import Path, Recipe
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
