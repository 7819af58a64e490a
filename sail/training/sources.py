"""Gathering what a recipe rates tokens with, before any label is looked at."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from sail._core.errors import SailError
from sail.lexicon.bundled import bundled_lexica
from sail.lexicon.lexicon import Lexicon
from sail.lexicon.readers import read_lexicon
from sail.model import Model, load
from sail.scorers.base import Source
from sail.scorers.characters import Characters
from sail.scorers.network import TAUGHT, VALENCE, taught
from sail.scorers.strength import Strengths
from sail.scorers.table import RatingTable
from sail.scorers.tokens import Rater
from sail.strength.model import StrengthModel
from sail.text.language import english
from sail.text.tokenizer import scan
from sail.training.examples import Examples
from sail.training.recipe import Settings

# Past this share of texts that the bundled model was trained on, it would look better than it is.
MOST_SEEN = 0.02

_bundled_model = cache(load)


class Gathered(NamedTuple):
    rater: Rater
    base: Model | None  # the bundled model, if training leans on it
    credits: list[str]
    vectors: Any  # for the paper's similarity features


def gather(examples: Examples, settings: Settings) -> Gathered:
    own = [item if isinstance(item, Lexicon) else read_lexicon(item) for item in settings.lexica]
    vectors = None
    if settings.recipe.published:
        from sail.features.similarity.sts import training_sets
        from sail.lexicon.build.paper import paper_resources

        resources = Path(settings.resources or "")
        if settings.task != "phrase":
            training_sets(resources)  # so that a missing file is named at once
        labels = examples.classes[examples.y].tolist()
        found = paper_resources(resources, examples.batch.strings(), labels, settings.recipe.cache)
        lexica, vectors = _named_apart([*found.lexica, *own], settings), found.vectors
    else:
        lexica = _named_apart([*bundled_lexica(), *own], settings)
    base = _base(examples, settings)
    sources: dict[str, Source] = {}
    if not settings.recipe.published and TAUGHT not in settings.without:
        sources["context"] = taught()
    characters = Characters.of(scan(chunk) for _, chunk in examples.batch.chunks())
    if base:
        inherited = base.rater.sources
        sources["context"] = inherited["context"]
        if isinstance(signs := inherited.get("characters"), Characters):
            characters = Characters(characters.signs | signs.signs)
    sources |= {"table": RatingTable.of(lexica, english()), "characters": characters}
    if not settings.recipe.published:
        sources["strength"] = Strengths(StrengthModel.bundled())
    valence = VALENCE if "context" in sources else sources["table"].ratings[0]
    rater = Rater(english(), sources, valence).with_words(dict(settings.words))
    return Gathered(rater, base, [lexicon.credit for lexicon in lexica if lexicon.credit], vectors)


def _named_apart(lexica: list[Lexicon], settings: Settings) -> list[Lexicon]:
    """Features are known by their lexicon's name, so a second of one name gets a number."""
    taken = {TAUGHT, settings.recipe.learned_name, "SemEval", "characters", "SentiStrength"}
    named = []
    for lexicon in lexica:
        if not lexicon.terms:
            raise SailError(f"The lexicon {lexicon.name} has no entries.")
        numbered = (f"{lexicon.name} {number}" for number in range(2, len(taken) + 3))
        name = next(name for name in (lexicon.name, *numbered) if name not in taken)
        taken.add(name)
        named.append(replace(lexicon, name=name))
    return named


def _base(examples: Examples, settings: Settings) -> Model | None:
    recipe = settings.recipe
    if recipe.published or not recipe.leans or settings.without or settings.task != "polarity":
        return None
    model = _bundled_model()
    same_classes = set(examples.classes.tolist()) <= set(model.classes_.tolist())
    return model if same_classes and model.seen(examples.batch).mean() <= MOST_SEEN else None
