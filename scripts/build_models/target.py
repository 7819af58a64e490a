"""The bundled model of sentiment towards a target."""

from dataclasses import replace

import numpy as np

import sail
from sail.features.feature import Span
from sail.model import Model
from sail.scorers.network import TARGET_VALENCE, target_lexicon
from sail.training.train import candidate_features, train
from scripts import corpora, target_corpora
from scripts.build_models.parts import RECIPE, having_seen, sample, shifted, with_all_ratings
from scripts.build_models.scale import Rated, with_scale
from scripts.target_corpora import Opinion
from scripts.teach.development import report_targets
from scripts.teach.target_posts import written_opinions

INTENSITY = TARGET_VALENCE._replace(name="intensity")
# This lean towards neutral gives the best macro F1 over the development sets.
SHIFT = np.array([-0.05, 0.1, -0.05])


def pipeline_corpora() -> dict[str, list[Opinion]]:
    """What the target lexicon has not learned from."""
    written = [opinion for kind in written_opinions(held_back=False).values() for opinion in kind]
    sets = target_corpora.training() | {"posts": written}
    return {
        name: sample([opinion for opinion in opinions if corpora.is_for_pipeline(opinion.text)])
        for name, opinions in sets.items()
    }


def with_polarity_model(model: Model) -> Model:
    """It answers for a text that never names its target, and its sarcasm detector serves both."""
    polarity = sail.load()
    scorers = model.scorer.scorers | {"whole text": polarity.scorer.scorers["context"]}
    scorer = replace(model.scorer, scorers=scorers)
    return replace(model, scorer=scorer, sarcasm=polarity.sarcasm, whole_text=polarity)


def _rated(opinions: list[Opinion]) -> Rated:
    texts, targets, _, ratings = map(list, zip(*opinions, strict=True))
    return Rated(texts, ratings, targets)


def build(development: bool) -> Model:
    sets = pipeline_corpora()
    rows = [(*opinion[:3], name) for name, opinions in sets.items() for opinion in opinions]
    texts, targets, labels, names = map(list, zip(*rows, strict=True))
    recipe = replace(RECIPE, learned_name="bundled target")
    candidates = candidate_features(
        texts, labels, corpora=names, targets=targets, recipe=recipe, task="target"
    )
    candidates.whole_texts = None
    model = shifted(train(candidates), SHIFT)
    model = with_all_ratings(with_polarity_model(model), target_lexicon())
    rated = [_rated(sets[name]) for name in (target_corpora.TOPICS, "posts")]
    model = with_scale(model, INTENSITY, Span.TARGET_CLAUSE, rated)
    model = having_seen(
        model, (o.text for rows in target_corpora.training().values() for o in rows)
    )
    model.card["trained_on"] = ", ".join(sets)
    print("Features:", *model.predictor.feature_set.names, sep="\n  ")
    report_targets(model.predict)
    return model
