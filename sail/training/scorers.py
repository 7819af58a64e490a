"""Putting together the token scorer that a recipe starts from, before any label is learned."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from sail._core.errors import SailError
from sail.lexicon.bundled import bundled_lexica
from sail.lexicon.lexicon import Lexicon
from sail.lexicon.readers import read_lexicon
from sail.model import Model, load
from sail.scorers.base import Scorer
from sail.scorers.characters import CharacterScorer
from sail.scorers.network import TARGET_VALENCE, TAUGHT, ContextLexicon, target_lexicon, taught
from sail.scorers.strength import StrengthScorer
from sail.scorers.table import TableScorer
from sail.scorers.tokens import TokenScorer
from sail.strength.model import StrengthModel
from sail.text.language import english
from sail.text.masking import bundled_names
from sail.text.tokenizer import scan
from sail.training.examples import TrainingSet
from sail.training.recipe import Settings

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

# If the bundled model was trained on a larger share of the texts, it would look better than it is.
MAX_SEEN_SHARE = 0.02
MASKING = "masking"  # Leaving this part out lets a model learn from names and groups.

_bundled_model = cache(load)


class RecipeLexica(NamedTuple):
    lexica: list[Lexicon]
    vectors: "KeyedVectors | None" = None  # the paper's similarity features read them


def recipe_lexica(examples: TrainingSet, settings: Settings) -> RecipeLexica:
    """Return the recipe's lexica, followed by the user's."""
    own = [item if isinstance(item, Lexicon) else read_lexicon(item) for item in settings.lexica]
    if not settings.recipe.published:
        return RecipeLexica(_named_apart([*bundled_lexica(), *own], settings))
    from sail.features.similarity.sts import training_sets
    from sail.lexicon.build.paper import paper_resources

    resources = Path(settings.resources or "")
    if settings.task != "phrase":
        training_sets(resources)  # This names a missing file now, and not after minutes of work.
    labels = examples.classes[examples.y].tolist()
    found = paper_resources(resources, examples.batch.strings(), labels, settings.recipe.cache)
    return RecipeLexica(_named_apart([*found.lexica, *own], settings), found.vectors)


def model_to_build_on(examples: TrainingSet, settings: Settings) -> Model | None:
    """Return the bundled model, if training may start from its lexicon and blend with its tree."""
    recipe = settings.recipe
    if recipe.published or not recipe.blend or settings.without:
        return None
    if settings.task not in ("polarity", "target"):
        return None
    model = _bundled_model(task=settings.task)
    same_classes = set(examples.classes.tolist()) <= set(model.classes_.tolist())
    return model if same_classes and model.seen(examples.batch).mean() <= MAX_SEEN_SHARE else None


def initial_scorer(
    examples: TrainingSet, settings: Settings, lexica: list[Lexicon], bundled_model: Model | None
) -> TokenScorer:
    scorers: dict[str, Scorer] = {}
    characters = CharacterScorer.of(scan(chunk) for _, chunk in examples.batch.chunks())
    if bundled_model:
        inherited = bundled_model.scorer.scorers
        scorers = {name: one for name, one in inherited.items() if isinstance(one, ContextLexicon)}
        if isinstance(theirs := inherited.get("characters"), CharacterScorer):
            characters = CharacterScorer(characters.signs | theirs.signs)
    elif not settings.recipe.published and TAUGHT not in settings.without:
        scorers["context"] = taught()
        if settings.task == "target":
            scorers = {"context": target_lexicon(), "whole text": taught()}
    scorers["table"] = TableScorer.of(lexica, english())
    scorers["characters"] = characters
    if not settings.recipe.published:
        scorers["strength"] = StrengthScorer(StrengthModel.bundled())
    valence = scorers.get("context", scorers["table"]).ratings[0]
    masks = not settings.recipe.published and MASKING not in settings.without
    scorer = TokenScorer(english(), scorers, valence, names=bundled_names() if masks else None)
    return scorer.with_words(dict(settings.words))


def _named_apart(lexica: list[Lexicon], settings: Settings) -> list[Lexicon]:
    """Number any lexicon whose name is taken, because features are known by that name."""
    taken = {TAUGHT, settings.recipe.learned_name, "bundled", "characters", "SentiStrength"}
    taken |= {TARGET_VALENCE.lexicon, "bundled target"}
    named = []
    for lexicon in lexica:
        if not lexicon.terms:
            raise SailError(f"The lexicon {lexicon.name} has no entries.")
        numbered = (f"{lexicon.name} {number}" for number in range(2, len(taken) + 3))
        name = next(name for name in (lexicon.name, *numbered) if name not in taken)
        taken.add(name)
        named.append(replace(lexicon, name=name))
    return named
