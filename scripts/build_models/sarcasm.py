"""The bundled model's sarcasm detector, which gives ``sail_sarcasm``."""

from dataclasses import replace

import numpy as np
from scipy.special import logit
from sklearn.linear_model import LogisticRegression

from sail import SailClassifier
from sail._core.arrays import Floats
from sail.model import Model
from sail.model.predictor import Predictor
from sail.nbtree.forest import Forest
from sail.nbtree.nodes import Leaf, LeafTable
from sail.scorers.network import taught
from sail.text.batch import as_batch
from scripts import corpora
from scripts.build_models.parts import RECIPE, sample, with_all_ratings
from scripts.corpora import CUES, Labelled
from scripts.teach.development import development_sets
from scripts.teach.labels import sarcastic_tweets
from scripts.teach.posts import development_posts, sarcasm_and_praise, training_posts

SARCASM_PRIOR = 0.15
LOG_ODDS_CUTS = np.linspace(-8, 4, 96)  # The detector's log-odds rise by a step at each of these.


def sarcasm_examples(sets: dict[str, Labelled]) -> Labelled:
    """Sarcasm against sincere texts, most of which are praise and thanks."""
    figurative = corpora.for_pipeline(corpora.for_training(corpora.figurative("train"))).texts
    rows = [(CUES.sub("", text), "yes") for text in figurative if CUES.search(text)]
    rows += corpora.for_pipeline(corpora.for_training(corpora.isarcasm("train"))).rows()
    posts = sarcasm_and_praise(training_posts())
    rows += sample([(post.text, "yes" if post.sarcastic else "no") for post in posts])
    for name in ("SemEval", "chat", "goemotions", "valence-2018"):
        rows += [(text, "no") for text, label in sets[name].rows() if label == "positive"]
    return Labelled.of(rows)


def held_back_sarcasm() -> dict[str, list[str]]:
    posts = sarcasm_and_praise(development_posts())
    return {
        "Sarcastic posts": [post.text for post in posts if post.sarcastic],
        "Sarcastic tweets": [CUES.sub("", text) for text in sarcastic_tweets(held_back=True)],
    }


def held_back_praise() -> dict[str, list[str]]:
    posts = [post for post in sarcasm_and_praise(development_posts()) if post.label == "positive"]
    rows = [row for labelled in development_sets().values() for row in labelled.rows()]
    return {
        "Thanks and compliments": [post.text for post in posts if post.kind != "sarcasm"],
        "Sincere twins of sarcastic posts": [post.text for post in posts if post.kind == "sarcasm"],
        "All positive development texts": [text for text, label in rows if label == "positive"],
    }


def with_sarcasm_detector(model: Model, sets: dict[str, Labelled]) -> Model:
    """The detector reads only the taught lexicon, so that it needs no pass of its own."""
    apart = ["characters", "tags", "valence", "PMI", "SentiStrength"]
    recipe = replace(RECIPE, learned_name="sarcasm", max_ngrams=0, max_features=1, Cs=(0.0003,))
    classifier = SailClassifier(recipe, task="sarcasm", without=apart)
    detector = classifier.fit(*sarcasm_examples(sets)).model_
    model = with_all_ratings(model, taught(), detector.scorer.scorers["context"])
    return replace(model, sarcasm=calibrated(detector))


def calibrated(detector: Model) -> Predictor:
    """Replace the detector's tree by a logistic curve over its one feature (Platt scaling).

    The taught lexicon has seen the detector's training posts, so they make the tree too sure, and
    leave it few cells where the classes meet. The curve is fitted to held-back texts instead.
    """
    sincere, sarcastic = held_back_praise().values(), held_back_sarcasm().values()
    values, labels, weights = [], [], []
    for label, sets in enumerate((sincere, sarcastic)):
        for texts in sets:  # Each class counts equally, and so does each set within it.
            values.append(_feature_values(detector, texts))
            labels += [label] * len(texts)
            weights += [1 / len(sets) / len(texts)] * len(texts)
    curve = LogisticRegression(C=np.inf).fit(np.vstack(values), labels, weights)
    slope, intercept = curve.coef_.item(), curve.intercept_.item() + logit(SARCASM_PRIOR)
    step = LOG_ODDS_CUTS[1] - LOG_ODDS_CUTS[0]
    middles = np.append(LOG_ODDS_CUTS - step / 2, LOG_ODDS_CUTS[-1] + step / 2)
    log_odds = np.append(logit(SARCASM_PRIOR), middles)  # The first is for a feature with no value.
    table = LeafTable(0, (LOG_ODDS_CUTS - intercept) / slope, np.outer(log_odds, [0, 1]))
    leaf = Leaf(np.zeros(2), [table], len(labels))
    return replace(detector.predictor, forest=Forest.of([leaf], n_features=1))


def _feature_values(model: Model, texts: list[str]) -> Floats:
    chunks = model.scorer.score_chunks(as_batch(texts), None)
    return np.vstack([model.predictor.feature_set.measure(scored).values for _, scored in chunks])


def report_sarcasm(model: Model) -> None:
    for name, texts in (held_back_sarcasm() | held_back_praise()).items():
        flagged = np.mean(model.columns(texts)["sail_sarcasm"] > 0.5)
        print(f"{name}, flagged as sarcastic: {flagged:.1%}")
