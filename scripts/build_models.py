"""Rebuild the bundled models: ``python -m scripts.build_models [polarity] [phrase]``.

With ``--development`` it saves nothing, and scores what choices may be made on.
"""

import argparse
import random
from dataclasses import replace

import numpy as np
from sklearn.utils.class_weight import compute_sample_weight

from sail import SailClassifier
from sail._core.arrays import Floats
from sail._core.bundled import MODELS
from sail.evaluation.estimate import estimate
from sail.evaluation.scores import score
from sail.model import Model
from sail.nbtree.forest import softmax
from sail.reports.tables import measured
from sail.scorers.network import taught
from sail.training.recipe import RECIPES
from sail.training.train import candidate_features, train
from scripts import corpora
from scripts.corpora import Labelled
from scripts.strength.corpora import as_polarity
from scripts.tables import table

RECIPE = replace(RECIPES["default"], learned_name="SemEval", min_abs_weight=0.03, blend=False)
# At this price the polarity model reads no further lexicon: each would add a sixth to its time.
# Nor does it weigh n-grams, which add nothing on other topics and sites.
QUICK = replace(RECIPE, time_penalty=1e-4, max_ngrams=0)
# With a larger C, it learns the style of figurative tweets, and takes sincere praise for mockery.
STIFF = replace(QUICK, Cs=(0.0005,))
N_CHAT, N_FIGURATIVE = 10_000, 1100
SARCASM_PRIOR = 0.25
CARD = {"licence": "CC BY-SA 4.0; models/README.md credits each source"}


def sarcasm_examples() -> Labelled:
    """What neither the teacher nor the student learned from, against ordinary tweets."""
    cued = [
        t for t in corpora.split(corpora.figurative("train"), 6)[1].texts if corpora.CUES.search(t)
    ]
    rows = [
        (text if row % 8 == 0 else corpora.CUES.sub("", text), "yes")
        for row, text in enumerate(cued)
    ]
    rows += corpora.split(corpora.isarcasm("train"), 6)[1].rows()
    ordinary = (
        corpora.training().texts[::30] + corpora.split(corpora.extraction("train"), 8)[1].texts[::5]
    )
    ordinary += random.Random(0).sample(corpora.unlabelled("pan-2019"), 1000)
    return Labelled.of(rows + [(text, "no") for text in ordinary])


def with_other_kinds(semeval: Labelled) -> Labelled:
    """Everyday chat, and as much mockery as the development sets of ordinary tweets bear."""
    rng = random.Random(0)
    chat = corpora.split(corpora.extraction("train"), 8)[0].rows()
    figurative = corpora.without_cues(corpora.split(corpora.figurative("train"), 6)[0]).rows()
    return Labelled.of(
        semeval.rows() + rng.sample(chat, N_CHAT) + rng.sample(figurative, N_FIGURATIVE)
    )


def polarity(semeval: Labelled) -> Model:
    model = train(pool := candidate_features(*with_other_kinds(semeval), recipe=STIFF))
    # The detector reads only ratings in context, so that it needs no pass of its own.
    apart = ["characters", "similarity", "tags", "valence", "PMI", "SentiStrength"]
    recipe = replace(QUICK, learned_name="sarcasm")
    detector = SailClassifier(recipe, task="sarcasm", without=apart).fit(*sarcasm_examples()).model_
    sarcasm = detector.with_priors({"no": 1 - SARCASM_PRIOR, "yes": SARCASM_PRIOR}).predictor
    heads = {
        rating: head
        for context in (pool.scorer.scorers["context"], detector.scorer.scorers["context"])
        for rating, head in zip(context.ratings, context.head.T, strict=True)
    }
    both = taught().with_head(tuple(heads), np.array(list(heads.values())).T)
    scorer = replace(model.scorer, scorers=model.scorer.scorers | {"context": both})
    model = replace(model, scorer=scorer, sarcasm=sarcasm)
    model.card.update(CARD, trained_on="SemEval 2013 to 2016, chat of 2009, and figurative tweets")
    return model


def shift_for_other_topics(model: Model) -> Floats:
    """The change in log-odds after which the development sets' classes are equally likely.

    On new topics and years, a model finds more polarity than people do.
    """
    sets = corpora.development().values()
    log_odds = np.concatenate([model.decision_function(texts) for texts, _ in sets])
    weights = np.concatenate([compute_sample_weight("balanced", y) / len(y) for _, y in sets])
    shift = np.zeros(len(model.classes_))
    for _ in range(30):
        shift -= np.log(len(shift) * np.average(softmax(log_odds + shift), 0, weights))
    return shift - shift.mean()


def shifted(model: Model, shift: Floats) -> Model:
    return replace(model, predictor=replace(model.predictor, forest=model.forest.shifted(shift)))


def phrase(development: bool) -> None:
    (texts, labels), spans = corpora.phrases("train/*")
    classifier = SailClassifier(RECIPE, task="phrase")
    if development:
        print("phrases:", estimate(classifier, texts, labels, None, spans))
        return
    model = classifier.fit(texts, labels, spans=spans).model_
    model.card.update(CARD, trained_on="SemEval 2013, phrase polarity")
    model.save(MODELS / "phrase.sail")


def report_development(model: Model) -> None:
    figurative = corpora.without_cues(corpora.split(corpora.figurative("train"), 6)[1])
    sets = corpora.development() | as_polarity() | {"figurative, no cues": figurative}
    scores = {name: score(labels, model.predict(texts)) for name, (texts, labels) in sets.items()}
    rows = ([name, measured(s, "macro_recall"), measured(s, "f1_pn")] for name, s in scores.items())
    table(["Development set", "Macro recall", "F1"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=["polarity", "phrase"])
    parser.add_argument("--development", action="store_true")
    options = parser.parse_args()
    if "polarity" in options.models:
        trial = polarity(corpora.training())
        shift = shift_for_other_topics(trial)
        print("Shift in log-odds:", shift.round(2))
        print(
            "Features:",
            *trial.predictor.feature_set.names,
            *trial.sarcasm.feature_set.names,
            sep="\n  ",
        )
        report_development(shifted(trial, shift))
        if not options.development:
            final = polarity(corpora.trainable(corpora.semeval("train/*")))
            shifted(final, shift).save(MODELS / "polarity.sail")
    if "phrase" in options.models:
        phrase(options.development)


if __name__ == "__main__":
    main()
