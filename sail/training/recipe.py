"""The published system and the default one, as two settings of the same code."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from sail._core.errors import SailError
from sail._core.paths import FilePath
from sail.features.candidates import (
    AROUND_PHRASE,
    AROUND_TARGET,
    FOUND_SPANS,
    PAPER_SPANS,
    PHRASE_SPANS,
    TARGET_SPANS,
)
from sail.features.feature import Span
from sail.lexicon.lexicon import Lexicon
from sail.model.model import TASKS

RandomState = int | np.random.RandomState | None


@dataclass(frozen=True)
class Recipe:
    name: str
    published: bool  # whether to use the paper's lexica, similarity, CFS and plain leaves
    full_spans: tuple[Span, ...]  # these have features for every selector
    brief_spans: tuple[Span, ...] = ()  # these have only features over all their tokens
    max_features: int = 40
    time_penalty: float = 2e-6  # the log-loss that a feature must save per nanosecond it takes
    learned_name: str = "learned"  # the name of the lexicon that is learned from the labels
    # Inverse regularisation strengths for the learned lexicon, tried in order while they help.
    Cs: tuple[float, ...] = (0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0)
    max_ngrams: int = 250_000  # about as many as 100,000 tweets have
    min_abs_weight: float = 0.002  # n-grams with smaller weights would only crowd the cache
    rows_to_tune: float = 2000  # from this size on, a copy of the taught lexicon is tuned too
    blend: bool = True  # whether to build on the bundled model, where the classes are its own
    cache: FilePath | None = None  # a folder in which to keep the paper's lexica

    def spans(self, task: str) -> tuple[tuple[Span, ...], tuple[Span, ...]]:
        """Return the full spans and the brief spans for a task."""
        if task == "phrase":
            return PHRASE_SPANS, () if self.published else AROUND_PHRASE
        if task == "target":
            return TARGET_SPANS, AROUND_TARGET
        return self.full_spans, self.brief_spans


RECIPES = {
    "default": Recipe("default", False, PAPER_SPANS[:1], PAPER_SPANS[1:] + FOUND_SPANS),
    "paper": Recipe("paper", True, PAPER_SPANS, max_features=1000),
}


@dataclass(frozen=True)
class Settings:
    """The parameters of ``SailClassifier``, checked."""

    recipe: Recipe
    resources: FilePath | None = None
    task: str = "polarity"
    lexica: Sequence[Lexicon | FilePath] = ()
    words: Mapping[str, float] = field(default_factory=dict)
    without: frozenset[str] = frozenset()
    class_weight: str | Mapping[Any, float] | None = "auto"
    seed: int = 0
    n_jobs: int | None = None

    @classmethod
    def of(
        cls,
        recipe: str | Recipe = "default",
        resources: FilePath | None = None,
        task: str = "polarity",
        lexica: Sequence[Lexicon | FilePath] | Lexicon | FilePath | None = (),
        words: Mapping[str, float] | None = None,
        without: Sequence[str] | None = (),
        class_weight: str | Mapping[Any, float] | None = "auto",
        random_state: RandomState = 0,
        n_jobs: int | None = None,
    ) -> "Settings":
        if isinstance(recipe, str):
            if recipe not in RECIPES:
                raise SailError(f"There is no recipe {recipe!r}: choose from {', '.join(RECIPES)}.")
            recipe = RECIPES[recipe]
        if task not in TASKS:
            raise SailError(f"There is no task {task!r}: choose from {', '.join(TASKS)}.")
        if recipe.published and resources is None:
            raise SailError("The paper recipe needs `resources`: a folder of lexica and corpora.")
        if n_jobs is not None and (not isinstance(n_jobs, Integral) or n_jobs == 0):
            raise SailError(f"n_jobs is a number of jobs, or -1 for all cores, not {n_jobs!r}.")
        if isinstance(lexica, str | os.PathLike | Lexicon):
            lexica = [lexica]
        if isinstance(without, str):
            without = [without]
        return cls(
            recipe,
            resources,
            str(task),
            lexica or (),
            words or {},
            frozenset(without or ()),
            class_weight,
            _seed(random_state),
            n_jobs,
        )


def _seed(random_state: RandomState) -> int:
    """As in scikit-learn, None draws from NumPy's global state, and a generator is advanced."""
    generator = check_random_state(random_state)
    if isinstance(random_state, int | np.integer):
        return int(random_state)
    return int(generator.randint(2**31 - 1))
