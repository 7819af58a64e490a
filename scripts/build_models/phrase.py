"""The bundled model of marked phrases."""

from sail import SailClassifier
from sail.evaluation.estimate import estimate
from sail.model import Model
from scripts import corpora
from scripts.build_models.parts import RECIPE


def build(development: bool) -> Model:
    (texts, labels), spans = corpora.phrases("train/*")
    classifier = SailClassifier(RECIPE, task="phrase")
    if development:
        print("phrases:", estimate(classifier, texts, labels, None, spans))
    model = classifier.fit(texts, labels, spans=spans).model_
    model.card["trained_on"] = "SemEval 2013, phrase polarity"
    return model
