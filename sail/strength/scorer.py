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
from sail.strength.optimiser import Corpus, as_sizes, optimise, search_for
from sail.strength.rules import preset
from sail.strength.trace import Trace
from sail.text.batch import Texts, as_batch


class SentiStrength(BaseEstimator):
    """How positive (1 to 5) and how negative (-1 to -5) each text is. It needs no fitting.

    >>> SentiStrength().predict(["I love it, but the ending is awful"]).tolist()
    [[3, -3]]

    Parameters
    ----------
    data : a folder of word lists in SentiStrength's layout; None for the bundled lists.
    preset : "default", or "paper" for the rules as they were published.
    rules : changes to the preset, such as ``{"questions": True}``; see ``sail.strength.rules``.
    words : your own terms, each with a valence from -4 to 4.
    objective : what ``fit`` improves: "exact" answers, as in the paper, or "correlation".
    min_gain : the gain for which ``fit`` keeps a step; for exact answers, 2 by default.
    random_state : seeds the order in which ``fit`` visits the terms.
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
        """n x 2 strengths; or one number a text, on the "trinary", "binary" or "summed" scale."""
        model = self._model()
        return model.predict(texts) if scale is None else on_scale(model.sizes(texts), scale)

    def predict_unrounded(self, texts: Texts) -> Floats:
        """The same n x 2 strengths before rounding, which rank texts more finely."""
        return self._model().sizes(texts) * [1, -1]

    def trace(self, text: str) -> Trace:
        """Which entry and which rule did what, word by word."""
        if not isinstance(text, str):
            raise SailError(f"trace takes one string, not {type(text).__name__}.")
        return self._model().trace_many([text])[0]

    def fit(self, texts: Texts, y: Any) -> "SentiStrength":
        """Optimise the listed strengths for ``y``, n x 2. ``changes_`` tells what moved."""
        model = self._unfitted()
        corpus = Corpus.of(model, texts)
        targets = as_sizes(y, len(corpus.words.n_tokens))
        rng = np.random.default_rng(check_random_state(self.random_state).randint(1 << 31))
        search = search_for(self.objective, self.min_gain)
        valences = optimise(corpus, targets, model.valences, model.settings, search, rng)
        self.model_ = model.with_valences(valences)
        self.changes_ = model.changes(valences)
        return self

    def evaluate(self, texts: Texts, y: Any) -> dict[str, Agreement]:
        """The paper's measures for "positive" and "negative"."""
        batch = as_batch(texts)
        return agreements(self._model().predict(batch), as_sizes(y, batch.n_texts))

    def score(self, texts: Texts, y: Any) -> float:
        """The share of exact answers, over both scales."""
        return sum(side.exact for side in self.evaluate(texts, y).values()) / 2

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the lists, as fitted, to a new folder that ``data`` can name."""
        self._model().lists.write(folder)

    def _model(self) -> StrengthModel:
        return self.model_ if hasattr(self, "model_") else self._unfitted()

    def _unfitted(self) -> StrengthModel:
        """Compiled once, and again whenever a parameter has changed."""
        settings = (self.data, self.preset, dict(self.rules or {}), dict(self.words or {}))
        if getattr(self, "_compiled", (None,))[0] != settings:
            model = StrengthModel.open(self.data, preset(self.preset).changed(settings[2]))
            self._compiled = settings, model.with_words(settings[3]) if settings[3] else model
        return self._compiled[1]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags
