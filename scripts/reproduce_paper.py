"""Tables 1, 2 and 3 of Malandrakis et al. (2014): ``python -m scripts.reproduce_paper``."""

import argparse
from collections import Counter
from dataclasses import replace
from typing import Any

from sail import SailClassifier
from sail.evaluation.scores import Scores, score
from sail.model import Model
from sail.reports.tables import measured, points
from sail.training.recipe import RECIPES
from sail.training.train import ablations
from scripts import corpora
from scripts.corpora import TESTS_2014
from scripts.tables import table

SETTINGS: dict[str, Any] = {
    "recipe": replace(RECIPES["paper"], cache=corpora.BUILD / "paper"),
    "resources": corpora.DATA,
}
REMOVALS = (
    *("lexica", "Emotiword+Emotiword by perplexity+Emotiword by keywords", "Emotiword"),
    *("Emotiword by perplexity+Emotiword by keywords", "NRC Hashtag", "Sentiment140"),
    *("SentiWordNet+SentiWordNet by tag", "capitals", "punctuation", "repetition", "emoticons"),
    *("similarity", "contrast", "prefix", "suffix"),
)


def message_scores(model: Model) -> list[Scores]:
    tests = (corpora.semeval(f"test/{name}.tsv") for name in TESTS_2014)
    return [score(labels, model.predict(texts)) for texts, labels in tests]


def phrase_scores(model: Model) -> list[Scores]:
    tests = (corpora.phrases(f"test/{name}.tsv") for name in TESTS_2014)
    return [score(labels, model.predict(texts, spans)) for (texts, labels), spans in tests]


def selected(model: Model) -> None:
    lexical = [feature for feature in model.features if feature.family == "lexica"]
    counts = {
        "family": Counter(feature.family for feature in model.features),
        "lexicon": Counter(feature.lexicon for feature in lexical),
        "selector": Counter(feature.selector for feature in lexical),
        "statistic": Counter(feature.statistic for feature in lexical),
        "span": Counter(feature.span.split()[0] for feature in model.features),
    }
    rows = (
        [by, ", ".join(f"{name} {n}" for name, n in of.most_common())] for by, of in counts.items()
    )
    table(["Table 2", f"{len(model.features)} features"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="subtask B alone, with no ablation")
    quick = parser.parse_args().quick
    training = corpora.trainable(corpora.semeval("train/twitter-2013*"))
    models = ablations(*training, parts=REMOVALS, **SETTINGS)
    _, whole = next(models)
    selected(whole)
    table(["Table 1", *TESTS_2014], [["B", *(measured(s, "f1_pn") for s in message_scores(whole))]])
    if quick:
        return
    rows = (
        [part, *(points(s.measures["f1_pn"]) for s in message_scores(model))]
        for part, model in models
    )
    table(["Table 3: without", *TESTS_2014], rows)
    labelled, spans = corpora.phrases("train/*")
    phrases = SailClassifier(task="phrase", **SETTINGS).fit(*labelled, spans=spans).model_
    table(
        ["Table 1", *TESTS_2014], [["A", *(measured(s, "f1_pn") for s in phrase_scores(phrases))]]
    )


if __name__ == "__main__":
    main()
