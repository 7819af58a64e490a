"""The bundled model of whole texts, with its sarcasm detector and its score."""

import numpy as np
from sklearn.utils.class_weight import compute_sample_weight

from sail.features.feature import Span
from sail.model import Model
from sail.scorers.network import VALENCE
from sail.training.adjusting import shift_to_priors
from sail.training.candidates import CandidateFeatures
from sail.training.train import candidate_features, train
from scripts import corpora
from scripts.build_models.parts import RECIPE, having_seen, sample, shifted
from scripts.build_models.sarcasm import report_sarcasm, with_sarcasm_detector
from scripts.build_models.scale import Rated, with_scale
from scripts.corpora import Labelled
from scripts.teach.development import development_sets, report
from scripts.teach.examples import intensities
from scripts.teach.grades import graded_sentences
from scripts.teach.labels import labelled_tweets
from scripts.teach.posts import training_posts

INTENSITY = VALENCE._replace(name="intensity")


def pipeline_corpora() -> dict[str, Labelled]:
    """What the taught lexicon has not learned from, and a sample of the model-labelled texts."""
    sets = {name: corpora.for_pipeline(rows) for name, rows in corpora.polarity_corpora().items()}
    sets["posts"] = Labelled.of((post.text, post.label) for post in training_posts())
    sets["tweets"] = labelled_tweets(held_back=False)
    return {name: Labelled.of(sample(labelled.rows())) for name, labelled in sets.items()}


def polarity_candidates(sets: dict[str, Labelled]) -> CandidateFeatures:
    rows = [(*row, name) for name, labelled in sets.items() for row in labelled.rows()]
    texts, labels, names = map(list, zip(*rows, strict=True))
    return candidate_features(texts, labels, corpora=names, recipe=RECIPE)


def calibrated(model: Model) -> Model:
    """Shift the log-odds so that, over the development sets, the classes are equally likely."""
    sets = development_sets().values()
    log_odds = np.concatenate([model.decision_function(texts) for texts, _ in sets])
    weights = np.concatenate([compute_sample_weight("balanced", y) / len(y) for _, y in sets])
    even = np.full(len(model.classes_), 1 / len(model.classes_))
    return shifted(model, shift_to_priors(log_odds, weights, even))


def build(development: bool) -> Model:
    sets = pipeline_corpora()
    model = calibrated(train(polarity_candidates(sets)))
    model = with_sarcasm_detector(model, sets)
    known = intensities()
    texts = [
        [text for text in sets[name].texts if text in known] for name in ("valence-2018", "sst")
    ]
    rated = [Rated(of_corpus, [known[text] for text in of_corpus]) for of_corpus in texts]
    graded = sample(list(graded_sentences().items()))
    rated.append(Rated([text for text, _ in graded], [intensity for _, intensity in graded]))
    model = with_scale(model, INTENSITY, Span.WHOLE, rated)
    model = having_seen(
        model, (t for rows in corpora.polarity_corpora().values() for t in rows.texts)
    )
    model.card["trained_on"] = ", ".join(sets)
    print("Features:", *model.predictor.feature_set.names, sep="\n  ")
    report(model.predict)
    report_sarcasm(model)
    return model
