"""The steps that the bundled models have in common."""

import random
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from sail._core.arrays import Floats
from sail.model import Model
from sail.scorers.base import Rating, Scorer
from sail.scorers.network import ContextLexicon
from sail.text.batch import as_batch
from sail.text.fingerprint import fingerprints
from sail.training.recipe import RECIPES

Row = TypeVar("Row")

# The default recipe. It cannot build on the bundled model, since it makes that model,
# and it tunes no copy of the taught lexicon, whose arrays the bundled models share.
RECIPE = replace(RECIPES["default"], learned_name="bundled", blend=False, rows_to_tune=np.inf)
MOST_ROWS = 3000  # of each corpus
# Shorter texts, such as "Thank you!", recur everywhere, so they are no sign of overlap.
SENTENCE = re.compile(r"(?:\b[A-Za-z']+[,.!?]* ){3}")


def sample(rows: Sequence[Row]) -> list[Row]:
    return random.Random(0).sample(rows, min(len(rows), MOST_ROWS))


def with_all_ratings(model: Model, *lexica: Scorer) -> Model:
    """Have the model's network give the ratings of these lexica too, which share its channels."""
    heads: dict[Rating, Floats] = {}
    for lexicon in (*lexica, model.scorer.scorers["context"]):
        assert isinstance(lexicon, ContextLexicon)
        heads |= dict(zip(lexicon.ratings, lexicon.head.T, strict=True))
        joined = lexicon.with_head(tuple(heads), np.array(list(heads.values())).T)
    scorer = replace(model.scorer, scorers=model.scorer.scorers | {"context": joined})
    return replace(model, scorer=scorer)


def shifted(model: Model, shift: Floats) -> Model:
    """Add this to the log-odds of the classes."""
    return replace(model, predictor=replace(model.predictor, forest=model.forest.shifted(shift)))


def having_seen(model: Model, texts: Iterable[str]) -> Model:
    """The model's lexicon learned from these texts, so the model has seen them too."""
    sentences = as_batch([text for text in texts if SENTENCE.search(text)])
    return replace(model, training_keys=np.unique(fingerprints(sentences)))
