"""The published system and the default one, as two settings of the same code."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from sail._core.errors import SailError
from sail.features.candidates import AROUND_PHRASE, FOUND_SPANS, PAPER_SPANS, PHRASE_SPANS
from sail.features.feature import Span
from sail.lexicon.lexicon import Lexicon
from sail.model.model import TASKS

Path = str | os.PathLike[str]


@dataclass(frozen=True)
class Recipe:
    name: str
    published: bool  # the paper's lexica, similarity, CFS and plain leaves, and nothing newer
    full_spans: tuple[Span, ...]  # with every selector
    brief_spans: tuple[Span, ...] = ()
    n_features: int = 40  # at most
    price: float = 2e-6  # the log-loss that a feature must save for each nanosecond that it takes
    learned_name: str = "learned"
    # scikit-learn's C for its regression, tried in this order while it helps
    freedoms: tuple[float, ...] = (0.003, 0.01, 0.03, 0.1, 0.3, 1.0)
    most_ngrams: int = 250_000  # that it weighs; it takes some 100,000 tweets to have so many
    faintest: float = 0.002  # of its weights; the fainter ones would only crowd the cache
    leans: bool = True  # on the bundled model, where the classes are its own
    cache: Path | None = None  # a folder in which to keep the paper's lexica

    def spans(self, task: str) -> tuple[tuple[Span, ...], tuple[Span, ...]]:
        if task == "phrase":
            return PHRASE_SPANS, () if self.published else AROUND_PHRASE
        return self.full_spans, self.brief_spans


RECIPES = {
    "default": Recipe("default", False, PAPER_SPANS[:1], PAPER_SPANS[1:] + FOUND_SPANS),
    "paper": Recipe("paper", True, PAPER_SPANS, n_features=1000),
}


@dataclass(frozen=True)
class Settings:
    """What a user chooses; ``SailClassifier`` describes each."""

    recipe: Recipe
    resources: Path | None = None
    task: str = "polarity"
    lexica: Sequence[Lexicon | Path] = ()
    words: Mapping[str, float] = field(default_factory=dict)
    without: frozenset[str] = frozenset()
    class_weight: str | Mapping[Any, float] | None = "auto"
    seed: int = 0

    @classmethod
    def of(
        cls,
        recipe: str | Recipe = "default",
        resources: Path | None = None,
        task: str = "polarity",
        lexica: Sequence[Lexicon | Path] | Lexicon | Path | None = (),
        words: Mapping[str, float] | None = None,
        without: Sequence[str] | None = (),
        class_weight: str | Mapping[Any, float] | None = "auto",
        random_state: int | None = 0,
    ) -> "Settings":
        if isinstance(recipe, str):
            if recipe not in RECIPES:
                raise SailError(f"There is no recipe {recipe!r}: choose from {', '.join(RECIPES)}.")
            recipe = RECIPES[recipe]
        if task not in TASKS:
            raise SailError(f"There is no task {task!r}: choose from {', '.join(TASKS)}.")
        if recipe.published and resources is None:
            raise SailError("The paper recipe needs --resources: a folder of lexica and corpora.")
        if isinstance(lexica, str | os.PathLike | Lexicon):
            lexica = [lexica]
        left_out = frozenset([without] if isinstance(without, str) else without or ())
        return cls(
            recipe,
            resources,
            str(task),
            lexica or (),
            words or {},
            left_out,
            class_weight,
            random_state or 0,
        )
