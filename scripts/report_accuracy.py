"""Print the tables of docs/accuracy.md: ``python -m scripts.report_accuracy [TABLE...]``."""

import argparse
import random
from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

import sail
from sail.evaluation.scores import score
from sail.model import Model
from sail.reports.tables import measured, points
from sail.training.candidates import CandidateFeatures
from sail.training.train import train
from scripts import corpora
from scripts.benchmark import peers
from scripts.build_models.polarity import calibrated, pipeline_corpora, polarity_candidates
from scripts.corpora import TESTS_2014, WIDE_TESTS, Labelled, without_cues
from scripts.reproduce_paper import phrase_scores
from scripts.tables import table
from scripts.teach.development import Labeller, macro_recalls
from scripts.teach.posts import development_posts, sarcasm_and_praise

TEACHER_SAMPLE = 800  # texts of each set, since the teacher is slow
ABLATED = ("SentiStrength", "valence", "PMI", "characters", "contrast", "taught", "masking")


def figure(label: Labeller, test: Labelled, measure: str) -> str:
    return measured(score(test.labels, label(test.texts)), measure)


def macro_recall(label: Labeller, test: Labelled) -> float:
    return float(balanced_accuracy_score(test.labels, label(test.texts)))


def polarity_sets() -> dict[str, tuple[Labelled, str]]:
    """Each test set, with the measure by which it is usually scored."""
    sets = {"Twitter2017": (corpora.semeval("test/Twitter2017.tsv"), "macro_recall")}
    sets |= {name: (corpora.semeval(f"test/{name}.tsv"), "f1_pn") for name in TESTS_2014}
    sets["figurative-2015"] = corpora.figurative("test"), "f1_pn"
    sets["figurative-2015, no cues"] = without_cues(corpora.figurative("test")), "f1_pn"
    return sets | {name: (corpora.wide("test", name), "macro_recall") for name in WIDE_TESTS}


@cache
def _trained(peer: Callable[[Labelled], Labeller], corpus: str) -> Labeller:
    if corpus in WIDE_TESTS:
        return peer(corpora.trainable(corpora.wide("train", corpus)))
    if corpus == "SemEval":
        return peer(corpora.trainable(corpora.semeval("train/*")))
    sets = corpora.polarity_corpora().values()
    return peer(Labelled.of(row for labelled in sets for row in labelled.rows()))


def polarity() -> None:
    """A peer gets the better of two training sets: the test set's own corpus, or all of them."""
    model = sail.load()
    rows = []
    for name, (test, measure) in polarity_sets().items():
        own = name if name in WIDE_TESTS else "SemEval"
        trained = (
            max(
                (_trained(peer, own), _trained(peer, "all")),
                key=lambda label: score(test.labels, label(test.texts)).measures[measure],
            )
            for peer in (peers.tf_idf, peers.fast_text)
        )
        systems = (model.predict, *trained, peers.vader())
        rows.append([name, *(figure(label, test, measure) for label in systems)])
    table(["Set", "sail", "TF-IDF", "fastText", "VADER"], rows)


def teacher() -> None:
    """The teacher and sail on the same random texts of each set. This needs the rebuild extra."""
    systems = (sail.load().predict, peers.teacher())
    rows = []
    for name, (test, measure) in polarity_sets().items():
        if name != "figurative-2015":
            size = min(len(test.texts), TEACHER_SAMPLE)
            drawn = Labelled.of(random.Random(0).sample(test.rows(), size))
            rows.append([name, *(figure(label, drawn, measure) for label in systems)])
    table(["Set", "sail", "The teacher"], rows)


def phrases() -> None:
    scores = phrase_scores(sail.load(task="phrase"))
    table(
        ["Set", "sail"],
        ([name, measured(s, "f1_pn")] for name, s in zip(TESTS_2014, scores, strict=True)),
    )


def sarcasm() -> None:
    model = sail.load()

    def bundled(texts: list[str]) -> list[str]:
        return ["yes" if chance > 0.5 else "no" for chance in model.columns(texts)["sail_sarcasm"]]

    rows = []
    for name, read in {"irony-2018, no cues": corpora.irony, "iSarcasm": corpora.isarcasm}.items():
        training, test = without_cues(corpora.trainable(read("train"))), without_cues(read("test"))
        own = sail.SailClassifier(task="sarcasm").fit(*training).predict
        systems = (bundled, own, peers.tf_idf(training))
        rows.append([name, *(figure(label, test, "f1_yes") for label in systems)])
    table(["Set", "`sail_sarcasm` above 0.5", "`--task sarcasm`", "TF-IDF"], rows)


def praise() -> None:
    """How often sincere praise and sarcasm are taken for sarcasm."""
    posts = sarcasm_and_praise(development_posts())
    figurative = corpora.figurative("test").texts
    sets = {
        "Airline tweets that all raters found positive": corpora.airline_praise(),
        "Sincere posts, held back": [post.text for post in posts if post.label == "positive"],
        "Sarcastic posts, held back": [post.text for post in posts if post.sarcastic],
        "figurative-2015's cued tweets, without the cue": [
            corpora.CUES.sub("", text) for text in figurative if corpora.CUES.search(text)
        ],
    }
    model = sail.load()
    chances = {name: model.columns(texts)["sail_sarcasm"] for name, texts in sets.items()}
    rows = ([name, len(of), f"{np.mean(of > 0.5):.1%}"] for name, of in chances.items())
    table(["Texts", "Number", "`sail_sarcasm` above 0.5"], rows)
    sincere, _, *sarcastic = chances.values()
    for name, of in zip(list(sets)[2:], sarcastic, strict=True):
        area = roc_auc_score([0] * len(sincere) + [1] * len(of), [*sincere, *of])
        print(f"AUC against the airline praise, {name}: {area:.3f}")


def ablation() -> None:
    """The bundled model's recipe without each family, on the development sets."""
    candidates = polarity_candidates(pipeline_corpora())

    def rebuilt(without: frozenset[str], time_penalty: float) -> Model:
        recipe = replace(candidates.settings.recipe, time_penalty=time_penalty)
        settings = replace(candidates.settings, recipe=recipe, without=without)
        return train(CandidateFeatures(candidates.examples, settings))

    price = candidates.settings.recipe.time_penalty
    models = {"Nothing": train(candidates), "The price of run time": rebuilt(frozenset(), 0)}
    for part in ABLATED:
        is_built_in = part in ("taught", "masking")
        models[part] = (
            rebuilt(frozenset([part]), price) if is_built_in else train(candidates, [part])
        )
    rows = []
    for name, model in models.items():
        mean = np.mean(list(macro_recalls(calibrated(model).predict).values()))
        rows.append([name, len(model.features), f"{mean:.1f}"])
    table(["Left out", "Features", "Mean macro recall"], rows)


def own_labels() -> None:
    distinct = {corpora.identity(text): (text, label) for text, label in corpora.airline().rows()}
    rows = list(distinct.values())
    bundled = sail.load()

    def recalls(training: Labelled, test: Labelled) -> list[float]:
        own = sail.SailClassifier().fit(*training).predict
        systems = (own, bundled.predict, peers.tf_idf(training))
        return [macro_recall(label, test) for label in systems]

    results = []
    for size, draws in ((100, 5), (500, 5), (10_000, 2)):
        of_draws = []
        for seed in range(draws):
            random.Random(seed).shuffle(rows)
            of_draws.append(recalls(Labelled.of(rows[:size]), Labelled.of(rows[size:])))
        spreads = (
            f"{points(np.mean(r))} ({points(min(r))} to {points(max(r))})"
            for r in zip(*of_draws, strict=True)
        )
        results.append([f"{size:,} airline tweets", draws, *spreads])
    training = corpora.trainable(corpora.wide("train", "financial"))
    financial = recalls(training, corpora.wide("test", "financial"))
    results.append([f"{len(training.texts):,} financial tweets", 1, *map(points, financial)])
    table(["Labels", "Draws", "`sail train`", "The bundled model", "TF-IDF"], results)


if __name__ == "__main__":
    works = (polarity, teacher, phrases, sarcasm, praise, ablation, own_labels)
    tables = {work.__name__: work for work in works}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=f"any of: {', '.join(tables)}")
    for name in parser.parse_args().tables or tables:
        tables[name]()
