"""The pipeline as scikit-learn estimators of raw texts: a classifier, and the features alone."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from sail._core.arrays import Floats
from sail._core.paths import FilePath
from sail.features.candidates import PAPER_SPANS
from sail.features.feature_set import trimmed_scorer
from sail.lexicon.lexicon import Lexicon
from sail.model import Model
from sail.model.explanation.explanation import Explanation
from sail.text.batch import Texts, as_batch
from sail.text.marked import Spans
from sail.text.targets import Target, TargetNames
from sail.training.candidates import CandidateFeatures
from sail.training.examples import TrainingSet
from sail.training.recipe import RandomState, Recipe, Settings
from sail.training.train import candidate_features, train


class _TextEstimator(BaseEstimator):
    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags


class SailClassifier(ClassifierMixin, _TextEstimator):
    """Learn two or more classes, of any names, from labelled texts.

    Parameters
    ----------
    recipe : {"default", "paper"}
        The paper recipe is the published system, and needs ``resources``.
    resources : path, optional
        A folder of lexica and corpora, laid out as docs/rebuilding.md describes.
    task : {"polarity", "phrase", "sarcasm", "target"}
        For "phrase", ``fit`` and ``predict`` take ``spans``, which mark a phrase in each text.
        For "target", they take ``targets``.
    lexica : sequence of paths or Lexicon
        More lexica to draw features from.
    words : dict, optional
        Your own terms, each with a valence from -4 to 4. They override every lexicon.
    without : sequence of str
        Feature families or lexica to leave out. ``parts()`` lists them.
    class_weight : "auto", "balanced", None or dict
        "auto" is None for the paper recipe and for phrases, and otherwise "balanced". For
        sarcasm, it also moves the priors to where the F1 of the second class is best.
    random_state : int, RandomState or None
        Seeds the folds and the tree. With None, each fit draws from NumPy's global state.
    n_jobs : int, optional
        The number of threads that fit the inner folds and measure the features. None is one,
        and -1 is all cores.

    Attributes
    ----------
    model_ : Model
        What was learned. It is what ``sail.load`` gives after ``save``.
    classes_ : ndarray of shape (n_classes,)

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
        resources: FilePath | None = None,
        task: str = "polarity",
        lexica: Sequence[Lexicon | FilePath] = (),
        words: Mapping[str, float] | None = None,
        without: Sequence[str] = (),
        class_weight: str | Mapping[Any, float] | None = "auto",
        random_state: RandomState = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.recipe = recipe
        self.resources = resources
        self.task = task
        self.lexica = lexica
        self.words = words
        self.without = without
        self.class_weight = class_weight
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(
        self,
        X: Texts,
        y: ArrayLike,
        groups: Iterable[object] | None = None,
        spans: Spans = None,
        sample_weight: ArrayLike | None = None,
        corpora: Iterable[object] | None = None,
        targets: TargetNames | None = None,
    ) -> Self:
        """Train a model.

        Parameters
        ----------
        X : list or column of str, of length n_texts
        y : array-like of shape (n_texts,)
        groups : array-like of shape (n_texts,), optional
            Rows of one group stay together in every inner fold, as copies of a text always do.
        spans : array-like of shape (n_texts, 2), optional
            For the phrase task, the first character and the end of each text's phrase.
        sample_weight : array-like of shape (n_texts,), optional
            How much each row counts. Only the ratios matter, and a row of weight 0 is left out.
            The paper recipe uses the other weights in its tree, but not to select features.
        corpora : array-like of shape (n_texts,), optional
            The corpus that each row comes from, to train for texts of yet another kind. Every
            corpus then counts equally, and so does every class within it. A feature or a split is
            kept only if it helps across the corpora, and five or more are held out whole in the
            inner folds.
        targets : str or array-like of shape (n_texts,), optional
            For the target task, the name that each label is about, or one name for all of them.
        """
        parameters = self.get_params()
        candidates = candidate_features(
            X, y, groups, spans, sample_weight, corpora, targets, **parameters
        )
        self.model_: Model = train(candidates)
        self.classes_: NDArray[Any] = self.model_.classes_
        self._parts = list(candidates.parts)
        return self

    def parts(self) -> list[str]:
        """List the feature families and lexica that ``without`` can name."""
        check_is_fitted(self)
        return self._parts

    def predict(
        self, X: Texts, spans: Spans = None, targets: TargetNames | None = None
    ) -> NDArray[Any]:
        """Return the most probable class of each text."""
        return self._model.predict(X, spans, targets)

    def predict_proba(
        self, X: Texts, spans: Spans = None, targets: TargetNames | None = None
    ) -> Floats:
        """Return probabilities of shape (n_texts, n_classes), in the order of ``classes_``."""
        return self._model.predict_proba(X, spans, targets)

    def explain(
        self, text: str, span: tuple[int, int] | None = None, target: str | Target | None = None
    ) -> Explanation:
        """Say why one text gets its label."""
        return self._model.explain(text, span, target)

    def save(self, path: FilePath) -> None:
        """Write the model to one file, which ``sail.load`` opens."""
        self._model.save(path)

    @property
    def _model(self) -> Model:
        check_is_fitted(self)
        return self.model_


class SailFeatures(TransformerMixin, _TextEstimator):
    """Turn texts into named features, as float32 of shape (n_texts, n_features).

    With labels, one lexicon is learned from them, and ``fit_transform`` gives its ratings out of
    fold. So, as with ``TargetEncoder``, it differs from ``fit`` followed by ``transform``.

    Parameters
    ----------
    recipe, resources, lexica, without, random_state, n_jobs
        As for ``SailClassifier``. Every selector is applied to the prefixes and suffixes too.
    max_features : int or None
        With labels, keep this many features, those most correlated with the class. None keeps
        them all: some 25,000, or 100 kB a text.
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
        resources: FilePath | None = None,
        lexica: Sequence[Lexicon | FilePath] = (),
        without: Sequence[str] = (),
        max_features: int | None = 2000,
        missing: float = 0.0,
        random_state: RandomState = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.recipe = recipe
        self.resources = resources
        self.lexica = lexica
        self.without = without
        self.max_features = max_features
        self.missing = missing
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Texts, y: ArrayLike | None = None) -> Self:
        """Choose the features, and learn a lexicon if there are labels."""
        self._fit(X, y)
        return self

    def fit_transform(self, X: Texts, y: ArrayLike | None = None) -> Floats:
        """Fit, and return the features of these texts out of fold."""
        return self._filled(self._fit(X, y).measure(self.feature_set_))

    def transform(self, X: Texts) -> Floats:
        """Return the features of new texts."""
        check_is_fitted(self)
        chunks = self.scorer_.score_chunks(as_batch(X))
        parts = [self.feature_set_.measure(scored).values for _, scored in chunks]
        return self._filled(np.concatenate(parts))

    def get_feature_names_out(self, input_features: object = None) -> NDArray[Any]:
        """Return each column's name, in plain words."""
        check_is_fitted(self)
        return np.array(self.feature_set_.names, object)

    def _fit(self, X: Texts, y: ArrayLike | None) -> CandidateFeatures:
        settings = self._settings(labelled=y is not None)
        if y is None:
            examples = TrainingSet.unlabelled(X)
        else:
            examples = TrainingSet.of(X, y, "polarity", seed=settings.seed)
        candidates = CandidateFeatures(examples, settings)
        kept = candidates.allowed(settings.without)
        if y is not None and self.max_features is not None:
            _, merits = candidates.binned
            kept = np.sort(kept[np.argsort(-merits[kept], kind="stable")[: self.max_features]])
        self.feature_set_ = candidates.feature_set(kept)
        self.scorer_ = trimmed_scorer(candidates.scorer, [self.feature_set_])
        return candidates

    def _settings(self, labelled: bool) -> Settings:
        settings = Settings.of(
            self.recipe,
            self.resources,
            lexica=self.lexica,
            without=self.without,
            random_state=self.random_state,
            n_jobs=self.n_jobs,
        )
        brief = tuple(span for span in settings.recipe.brief_spans if span not in PAPER_SPANS)
        recipe = replace(settings.recipe, full_spans=PAPER_SPANS, brief_spans=brief, blend=False)
        need_labels = set() if labelled else {recipe.learned_name, "similarity"}
        return replace(settings, recipe=recipe, without=settings.without | need_labels)

    def _filled(self, values: Floats) -> Floats:
        return np.nan_to_num(values, copy=False, nan=self.missing)
