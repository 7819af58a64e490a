"""The Python interfaces."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from multiprocessing import get_context
from string import punctuation
from threading import Thread
from typing import Any

import numpy as np
import pyarrow as pa

import sail
from sail.features.feature_set import trimmed_scorer
from sail.text.batch import as_batch
from sail.text.tokenizer import scan
from scripts import corpora
from scripts.benchmark import peers
from scripts.benchmark.texts import KINDS, tweets
from scripts.benchmark.timing import Timed, rates, seconds
from scripts.tables import table


def _times(ratio: float) -> str:
    """Write a ratio with no more digits than it deserves."""
    return f"{ratio:,.0f}" if ratio >= 100 else f"{ratio:.1f}" if ratio >= 0.995 else f"{ratio:.2g}"


def side_by_side(largest: int) -> None:
    texts = corpora.semeval("test/Twitter2017.tsv").texts
    training = corpora.trainable(corpora.semeval("train/*"))
    systems: dict[str, Timed] = {
        "sail": (sail.load().predict, texts, 4096),
        "fastText": (peers.fastest_fast_text(), texts, 4096),
        "TF-IDF and logistic regression": (peers.tf_idf(training), texts, 4096),
        "VADER": (peers.vader(), texts, 1000),
    }
    if find_spec("transformers"):
        systems["The teacher, RoBERTa-large"] = peers.teacher(), texts[:900], 100
    speeds = rates(*systems.values())
    table(
        ["System", "Tweets a second", "sail is this many times quicker"],
        ([name, r, _times(speeds[0] / r)] for name, r in zip(systems, speeds, strict=True)),
    )


def sizes(largest: int) -> None:
    model = sail.load()

    def rows() -> Iterator[list[object]]:
        for kind, make in KINDS.items():
            texts = make(min(largest, 90_000))
            for size in (1, 100, 10_000):
                some = texts[:18_000] if size == 1 else texts
                ours, fast, vader = rates(
                    (model.predict, some, size),
                    (peers.fastest_fast_text(), some, size),
                    (peers.vader(), some[:4500], min(size, 500)),  # it has no batches
                )
                yield [kind, size, ours, fast, vader, f"{ours / fast:.1f}", f"{ours / vader:.1f}"]

    table(["Texts", "Per call", "sail", "fastText", "VADER", "× fastText", "× VADER"], rows())


def interfaces(largest: int) -> None:
    model, towards, texts = sail.load(), sail.load(task="target"), tweets(90_000)
    arrow = pa.array(texts[:10_000])
    own_words = model.with_words({"zorbly": 4, "big deal": 0})
    longest_word = {text: max(text.split(), key=len).strip(punctuation)[:50] for text in texts}

    def own_targets(some: list[str]) -> object:
        return towards.predict(some, targets=list(map(longest_word.get, some)))

    timed: dict[str, Timed] = {
        "`predict`": (model.predict, texts, 10_000),
        "`predict`, an Arrow column": (lambda _: model.predict(arrow), texts, len(arrow)),
        "`predict_proba`": (model.predict_proba, texts, 10_000),
        "`columns`": (model.columns, texts, 10_000),
        "`predict` with your own words": (own_words.predict, texts, 10_000),
        "`predict` with a target that each text names": (own_targets, texts, 10_000),
        "`predict` with a target that no text names": (
            partial(towards.predict, targets="Zorblax"),
            texts,
            10_000,
        ),
        "`SentiStrength.predict`": (sail.SentiStrength().predict, texts, 10_000),
        "`explain_many`": (model.explain_many, texts[:9000], 1000),
        "`explain`": (lambda some: model.explain(some[0]), texts[:900], 1),
    }
    vader, *speeds = rates((peers.vader(), texts[:9000], 1000), *timed.values())
    table(
        ["Interface", "Tweets a second", "× `predict`", "× VADER"],
        (
            [name, rate, _times(rate / speeds[0]), _times(rate / vader)]
            for name, rate in zip(timed, speeds, strict=True)
        ),
    )


def threads(largest: int) -> None:
    """Two processes share nothing, so they show what the machine's two cores can give."""
    model, texts = sail.load(), tweets(min(largest, 300_000))
    model.predict(texts)

    def label(share: list[str]) -> None:
        for at in range(0, len(share), 10_000):
            model.predict(share[at : at + 10_000])

    def run(worker: Callable[..., Any], n: int) -> None:
        size = len(texts) // n
        workers = [worker(target=label, args=[texts[i * size :][:size]]) for i in range(n)]
        for step in ("start", "join"):
            for each in workers:
                getattr(each, step)()

    ways = (Thread, 1), (Thread, 2), (get_context("fork").Process, 2)
    rounds = [[seconds(partial(run, *way), time.perf_counter) for way in ways] for _ in range(7)]
    one, *others = len(texts) / np.min(rounds, axis=0)
    table(["Two threads", "Two processes"], [[f"{two / one:.2f}×" for two in others]])


def stages(largest: int) -> None:
    model, texts = sail.load(), tweets(30_000)
    feature_set = model.predictor.feature_set
    scorer, spent = trimmed_scorer(model.scorer, [feature_set]), defaultdict[str, float](float)
    feature_set.measure(scorer.score(as_batch(texts[:10])))

    def timed(stage: str, work: Callable[..., Any], *arguments: object) -> Any:
        start = time.process_time()
        result = work(*arguments)
        spent[stage] += time.process_time() - start
        return result

    for _, chunk in timed("strings to UTF-8", as_batch, texts).chunks():
        timed("tokens", scan, chunk)
        tokens = timed(
            "spelling, hashtags, negation, expressions", scorer.language.reader.read, chunk
        )
        if scorer.names:
            tokens = timed("masking names", scorer.names.mask, tokens)
        values = np.zeros((len(scorer.ratings), len(tokens.items)), np.float32)
        for name, part in scorer.scorers.items():
            rows = np.array([scorer.ratings.index(rating) for rating in part.ratings])
            timed(f"ratings: {name}", part.rate, tokens, values, rows)
        measured = timed("statistics", feature_set.measure, scorer.score(chunk))
        timed("tree", model.forest.log_odds, measured.values)
    spent["spelling, hashtags, negation, expressions"] -= spent["tokens"]
    total = sum(spent.values())
    table(
        ["Stage", "Share of the time"], ([stage, f"{s / total:.0%}"] for stage, s in spent.items())
    )
