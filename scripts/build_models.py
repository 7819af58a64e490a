"""Rebuild the bundled models: ``python -m scripts.build_models [polarity] [phrase]``.

With ``--development`` it saves nothing, and scores what choices may be made on.
"""

import argparse
import random
import re
from dataclasses import replace

import numpy as np
from sklearn.utils.class_weight import compute_sample_weight

from sail import SailClassifier
from sail._core.arrays import Floats
from sail._core.bundled import MODELS
from sail.evaluation.estimate import estimate
from sail.model import Model
from sail.nbtree.forest import softmax
from sail.scorers.base import Rating
from sail.scorers.network import ContextLexicon, taught
from sail.text.batch import as_batch
from sail.text.fingerprint import fingerprints
from sail.training.candidates import CandidateFeatures
from sail.training.recipe import RECIPES
from sail.training.train import candidate_features, train
from scripts import corpora
from scripts.corpora import CUES, Labelled
from scripts.teach.development import development_sets, report
from scripts.teach.labels import labelled_tweets
from scripts.teach.posts import development_posts, training_posts

# The default recipe. It cannot build on the bundled model, since it makes that model.
RECIPE = replace(RECIPES["default"], learned_name="bundled", blend=False)
MOST_ROWS = 3000  # of each corpus
# Shorter texts, such as "Thank you!", recur everywhere, so they are no sign of overlap.
SENTENCE = re.compile(r"(?:\b[A-Za-z']+[,.!?]* ){3}")
SARCASM_PRIOR = 0.1
CARD = {"licence": "CC BY-SA 4.0; models/README.md credits each source"}


def pipeline_corpora() -> dict[str, Labelled]:
    """What the taught lexicon has not learned from, and a sample of the model-labelled texts."""
    sets = {name: corpora.for_pipeline(rows) for name, rows in corpora.polarity_corpora().items()}
    sets["posts"] = Labelled.of((post.text, post.label) for post in training_posts())
    sets["tweets"] = labelled_tweets(held_back=False)
    return {name: _sample(labelled) for name, labelled in sets.items()}


def _sample(labelled: Labelled) -> Labelled:
    rows = labelled.rows()
    return Labelled.of(random.Random(0).sample(rows, min(len(rows), MOST_ROWS)))


def polarity_candidates(sets: dict[str, Labelled]) -> CandidateFeatures:
    rows = [(*row, name) for name, labelled in sets.items() for row in labelled.rows()]
    texts, labels, names = map(list, zip(*rows, strict=True))
    return candidate_features(texts, labels, corpora=names, recipe=RECIPE)


def sarcasm_examples(sets: dict[str, Labelled]) -> Labelled:
    """Sarcasm against sincere texts, most of which are praise and thanks."""
    figurative = corpora.for_pipeline(corpora.for_training(corpora.figurative("train"))).texts
    rows = [(CUES.sub("", text), "yes") for text in figurative if CUES.search(text)]
    rows += corpora.for_pipeline(corpora.for_training(corpora.isarcasm("train"))).rows()
    posts = [post for post in training_posts() if post.kind in ("sarcasm", "thanks")]
    rows += _sample(Labelled.of((p.text, "yes" if p.sarcastic else "no") for p in posts)).rows()
    for name in ("SemEval", "chat", "goemotions", "valence-2018"):
        rows += [(text, "no") for text, label in sets[name].rows() if label == "positive"]
    return Labelled.of(rows)


def with_sarcasm_detector(model: Model, examples: Labelled) -> Model:
    """The detector reads only the taught lexicon, so that it needs no pass of its own."""
    apart = ["characters", "tags", "valence", "PMI", "SentiStrength"]
    recipe = replace(RECIPE, learned_name="sarcasm", max_ngrams=0, max_features=1, Cs=(0.0003,))
    detector = SailClassifier(recipe, task="sarcasm", without=apart).fit(*examples).model_
    sarcasm = detector.with_priors({"no": 1 - SARCASM_PRIOR, "yes": SARCASM_PRIOR}).predictor
    heads: dict[Rating, Floats] = {}
    for lexicon in (taught(), model.scorer.scorers["context"], detector.scorer.scorers["context"]):
        assert isinstance(lexicon, ContextLexicon)
        heads |= dict(zip(lexicon.ratings, lexicon.head.T, strict=True))
    both = taught().with_head(tuple(heads), np.array(list(heads.values())).T)
    scorer = replace(model.scorer, scorers=model.scorer.scorers | {"context": both})
    return replace(model, scorer=scorer, sarcasm=sarcasm)


def calibrated(model: Model) -> Model:
    """Shift the log-odds so that, over the development sets, the classes are equally likely."""
    sets = development_sets().values()
    log_odds = np.concatenate([model.decision_function(texts) for texts, _ in sets])
    weights = np.concatenate([compute_sample_weight("balanced", y) / len(y) for _, y in sets])
    shift = np.zeros(len(model.classes_))
    for _ in range(30):
        shift -= np.log(len(shift) * np.average(softmax(log_odds + shift), 0, weights))
    forest = model.forest.shifted(shift - shift.mean())
    return replace(model, predictor=replace(model.predictor, forest=forest))


def report_sarcasm(model: Model) -> None:
    def flagged(texts: list[str]) -> float:
        return float(np.mean(model.columns(texts)["sail_sarcasm"] > 0.5))

    posts = [post for post in development_posts() if post.kind in ("sarcasm", "thanks")]
    print(f"Sarcastic posts flagged: {flagged([p.text for p in posts if p.sarcastic]):.1%}")
    sincere = [post.text for post in posts if post.label == "positive"]
    print(f"Sincere praise of the same style flagged: {flagged(sincere):.1%}")
    sets = development_sets().values()
    praise = [text for labelled in sets for text, label in labelled.rows() if label == "positive"]
    print(f"All positive development texts flagged: {flagged(praise):.1%}")


def polarity(development: bool) -> None:
    sets = pipeline_corpora()
    model = calibrated(train(polarity_candidates(sets)))
    model = with_sarcasm_detector(model, sarcasm_examples(sets))
    # The taught lexicon learned from the rest of each corpus, so the model has seen that too.
    seen = [text for texts, _ in corpora.polarity_corpora().values() for text in texts]
    seen = [text for text in seen if SENTENCE.search(text)]
    model = replace(model, training_keys=np.unique(fingerprints(as_batch(seen))))
    model.card.update(CARD, trained_on=", ".join(sets))
    print("Features:", *model.predictor.feature_set.names, sep="\n  ")
    report(model.predict)
    report_sarcasm(model)
    if not development:
        model.save(MODELS / "polarity.sail")


def phrase(development: bool) -> None:
    (texts, labels), spans = corpora.phrases("train/*")
    classifier = SailClassifier(RECIPE, task="phrase")
    if development:
        print("phrases:", estimate(classifier, texts, labels, None, spans))
        return
    model = classifier.fit(texts, labels, spans=spans).model_
    model.card.update(CARD, trained_on="SemEval 2013, phrase polarity")
    model.save(MODELS / "phrase.sail")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=["polarity", "phrase"])
    parser.add_argument("--development", action="store_true")
    options = parser.parse_args()
    for build in (polarity, phrase):
        if build.__name__ in options.models:
            build(options.development)


if __name__ == "__main__":
    main()
