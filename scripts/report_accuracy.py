"""Print the tables of docs/accuracy.md: ``python -m scripts.report_accuracy [TABLE...]``."""

import argparse
import random
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

import sail
from sail.evaluation.ablation import Examples, ablate
from sail.evaluation.scores import score
from sail.reports.tables import gap, measured, points
from scripts import corpora
from scripts.benchmark import peers
from scripts.build_models import RECIPE
from scripts.corpora import TESTS_2014, Labelled, without_cues
from scripts.reproduce_paper import phrase_scores
from scripts.tables import table

Labeller = Callable[[list[str]], Sequence[str]]


def figure(label: Labeller, test: Labelled, measure: str = "f1_pn") -> str:
    return measured(score(test.labels, label(test.texts)), measure)


def polarity_sets() -> dict[str, Labelled]:
    sets = {name: corpora.semeval(f"test/{name}.tsv") for name in ("Twitter2017", *TESTS_2014)}
    sets["Twitter2014Sarcasm, no cues"] = without_cues(sets["Twitter2014Sarcasm"])
    sets["figurative-2015"] = corpora.figurative("test")
    return sets | {"figurative-2015, no cues": without_cues(sets["figurative-2015"])}


def polarity() -> None:
    early = corpora.trainable(corpora.semeval("train/twitter-2013*"))
    systems = {
        "sail": sail.load().predict,
        "sail, labels to 2013": sail.SailClassifier(RECIPE, without=["taught", "SentiStrength"])
        .fit(*early)
        .predict,
        "TF-IDF": peers.tf_idf(corpora.trainable(corpora.semeval("train/*"))),
        "fastText": peers.fast_text(),
        "VADER": peers.vader(),
    }
    rows = (
        [
            name,
            *(
                figure(label, test, "macro_recall" if "2017" in name else "f1_pn")
                for label in systems.values()
            ),
        ]
        for name, test in polarity_sets().items()
    )
    table(["Set", *systems], rows)


def phrases() -> None:
    scores = phrase_scores(sail.load(task="phrase"))
    table(
        ["Set", "sail"],
        ([name, measured(s, "f1_pn")] for name, s in zip(TESTS_2014, scores, strict=True)),
    )


def sarcasm() -> None:
    model = sail.load()

    def bundled(texts: list[str]) -> Sequence[str]:
        return np.where(model.columns(texts)["sail_sarcasm"] > 0.5, "yes", "no").tolist()

    rows = []
    for name, read in {"irony-2018": corpora.irony, "iSarcasm": corpora.isarcasm}.items():
        training = without_cues(corpora.trainable(read("train")))
        systems = (
            bundled,
            sail.SailClassifier(task="sarcasm").fit(*training).predict,
            peers.tf_idf(training),
        )
        for suffix, test in {"": read("test"), ", no cues": without_cues(read("test"))}.items():
            rows.append([name + suffix, *(figure(label, test, "f1_yes") for label in systems)])
    table(["Set", "`sail_sarcasm` above 0.5", "`--task sarcasm`", "TF-IDF"], rows)


def contrast() -> None:
    """With time free of charge, or selection would take no contrast feature to begin with."""
    sets = polarity_sets()
    tests = {
        name: Examples(*test)
        for name, test in sets.items()
        if "no cues" in name or "Sarc" in name or "fig" in name
    }
    training = Examples(*corpora.trainable(corpora.semeval("train/*")))
    found = ablate(training, tests, parts=["contrast"], recipe=replace(RECIPE, time_penalty=0))
    rows = [[name, gap(of.without["contrast"]["f1_pn"])] for name, of in found.items()]
    training, test = (
        Examples(*without_cues(s))
        for s in (corpora.trainable(corpora.irony("train")), corpora.irony("test"))
    )
    for name, of in ablate(
        training, {"irony-2018, no cues": test}, parts=["contrast"], task="sarcasm"
    ).items():
        rows.append([name, gap(of.without["contrast"]["f1_yes"])])
    table(["Set", "Change in F1 without the contrast features"], rows)


def own_labels() -> None:
    rows = list(
        {corpora.identity(text): (text, label) for text, label in corpora.airline().rows()}.values()
    )
    results = []
    for size, draws in ((100, 5), (500, 5), (10_000, 2)):
        recalls = []
        for seed in range(draws):
            random.Random(seed).shuffle(rows)
            training, test = Labelled.of(rows[:size]), Labelled.of(rows[size:])
            systems = (
                sail.SailClassifier().fit(*training).predict,
                sail.load().predict,
                peers.tf_idf(training),
            )
            recalls.append(
                [
                    score(test.labels, label(test.texts)).measures["macro_recall"]
                    for label in systems
                ]
            )
        spreads = (
            f"{points(np.mean(r))} ({points(min(r))} to {points(max(r))})"
            for r in zip(*recalls, strict=True)
        )
        results.append([size, draws, *spreads])
    table(["Labels", "Draws", "`sail train`", "The bundled model", "TF-IDF"], results)


if __name__ == "__main__":
    tables = {work.__name__: work for work in (polarity, phrases, sarcasm, contrast, own_labels)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=f"any of: {', '.join(tables)}")
    for name in parser.parse_args().tables or tables:
        tables[name]()
