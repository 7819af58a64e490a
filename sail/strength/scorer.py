"""``sail.SentiStrength``: the algorithm as a scikit-learn estimator."""

import os
from collections.abc import Mapping
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import Tags, check_random_state

from sail._core.arrays import Floats, Ints
from sail._core.errors import SailError
from sail.strength.measures import Agreement, agreements
from sail.strength.model import StrengthModel, on_scale
from sail.strength.optimiser import IndexedTexts, as_sizes, optimise, search_for
from sail.strength.rules import preset
from sail.strength.trace import Trace
from sail.text.batch import Texts, as_batch


class SentiStrength(BaseEstimator):
    """How positive (1 to 5) and how negative (-1 to -5) each text is. It needs no fitting.

    Parameters
    ----------
    data : path, optional
        A folder of word lists in SentiStrength's layout. The default is the bundled lists.
    preset : {"default", "paper"}
        "paper" gives the rules as they were published.
    rules : dict, optional
        Changes to the preset, such as ``{"questions": True}``. docs/strength.md lists the rules.
    words : dict, optional
        Your own terms, each with a valence from -4 to 4.
    objective : {"exact", "correlation"}
        What ``fit`` improves. The paper counts exact answers.
    min_gain : float, optional
        The gain for which ``fit`` keeps a step. For exact answers, the default is 2.
    random_state : int, RandomState or None
        Seeds the order in which ``fit`` visits the terms.

    Attributes
    ----------
    changes_ : dict
        After ``fit``, the old and new strength of each term that moved.

    Examples
    --------
    >>> SentiStrength().predict(["I love it, but the ending is awful"]).tolist()
    [[3, -3]]
    """

    def __init__(
        self,
        data: str | os.PathLike[str] | None = None,
        preset: str = "default",
        rules: Mapping[str, Any] | None = None,
        words: Mapping[str, float] | None = None,
        objective: str = "exact",
        min_gain: float | None = None,
        random_state: Any = 0,
    ) -> None:
        self.data = data
        self.preset = preset
        self.rules = rules
        self.words = words
        self.objective = objective
        self.min_gain = min_gain
        self.random_state = random_state

    def predict(self, texts: Texts, scale: str | None = None) -> Ints:
        """Return the positive and negative strengths, of shape (n_texts, 2).

        With a ``scale`` of "trinary", "binary" or "summed", return one number for each text.
        """
        model = self._model()
        return model.predict(texts) if scale is None else on_scale(model.sizes(texts), scale)

    def predict_unrounded(self, texts: Texts) -> Floats:
        """Return the strengths before rounding, which rank texts more finely."""
        return self._model().sizes(texts) * [1, -1]

    def trace(self, text: str) -> Trace:
        """Say which entry and which rule did what, word by word."""
        if not isinstance(text, str):
            raise SailError(f"trace takes one string, not {type(text).__name__}.")
        return self._model().trace_many([text])[0]

    def fit(self, texts: Texts, y: Any) -> "SentiStrength":
        """Optimise the listed strengths for people's ratings ``y``, of shape (n_texts, 2)."""
        model = self._unfitted()
        corpus = IndexedTexts.of(model, texts)
        targets = as_sizes(y, len(corpus.words.n_tokens))
        rng = np.random.default_rng(check_random_state(self.random_state).randint(1 << 31))
        search = search_for(self.objective, self.min_gain)
        valences = optimise(corpus, targets, model.valences, model.settings, search, rng)
        self.model_ = model.with_valences(valences)
        self.changes_ = model.changes(valences)
        return self

    def evaluate(self, texts: Texts, y: Any) -> dict[str, Agreement]:
        """Return the paper's measures for "positive" and "negative"."""
        batch = as_batch(texts)
        return agreements(self._model().predict(batch), as_sizes(y, batch.n_texts))

    def score(self, texts: Texts, y: Any) -> float:
        """Return the share of exact answers, over both scales."""
        return sum(side.exact for side in self.evaluate(texts, y).values()) / 2

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the lists, as fitted, to a new folder that ``data`` can name."""
        self._model().lists.write(folder)

    def _model(self) -> StrengthModel:
        return self.model_ if hasattr(self, "model_") else self._unfitted()

    def _unfitted(self) -> StrengthModel:
        """Compile the lists once, and again whenever a parameter has changed."""
        settings = (self.data, self.preset, dict(self.rules or {}), dict(self.words or {}))
        if getattr(self, "_compiled", (None,))[0] != settings:
            model = StrengthModel.open(self.data, preset(self.preset).changed(settings[2]))
            self._compiled = settings, model.with_words(settings[3]) if settings[3] else model
        return self._compiled[1]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags
