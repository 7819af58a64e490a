"""The figures of docs/topics.md: ``python -m scripts.evaluation.topics [--speed]``."""

import argparse
import csv
import lzma
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
from sklearn.metrics import balanced_accuracy_score

import sail
from sail.analysis.topics.catalogue import Catalogue
from sail.analysis.topics.finder import TOP
from sail.analysis.topics.sentiment import target_model, towards_topics
from sail.text.batch import as_batch
from scripts import corpora, target_corpora
from scripts.tables import table

N_NAMED = 12
MILLION = 1_000_000


def names() -> Iterator[tuple[str, int, str]]:
    for title, texts in {
        "Airline tweets (a test set)": corpora.airline().texts,
        "Restaurant reviews (MAMS)": _sentences("train/mams"),
        "Reviews of electronics": corpora.wide("dev", "amazon").texts,
        "Financial news tweets": corpora.wide("train", "financial").texts,
        "Debate tweets": corpora.wide("dev", "debate").texts,
    }.items():
        yield title, len(texts), ", ".join(each["topic"] for each in sail.topics(texts)[:N_NAMED])


def _sentences(name: str) -> list[str]:
    return list(dict.fromkeys(opinion.text for opinion in target_corpora.read(name)))


def agreement(name: str, top: int) -> list[object]:
    """Compare the sentiment towards topics with people's, where their target is such a topic."""
    model, opinions = sail.load(), target_corpora.read(name)
    texts = _sentences(name)
    catalogue = Catalogue.learn(as_batch(texts), top)
    found, of_posts = catalogue.find(as_batch(texts)), model.predict_proba(texts)
    blended = towards_topics(
        target_model(model), pa.array(texts), of_posts, found, catalogue.targets
    )
    rows = {(texts[text], topic): row for row, (text, topic) in enumerate(np.transpose(found))}
    in_targets = catalogue.find(as_batch([opinion.target for opinion in opinions]))
    matched = {
        number: rows[opinions[number].text, topic]
        for number, topic in np.transpose(in_targets)
        if (opinions[number].text, topic) in rows
    }
    labels, chosen = [opinions[number].label for number in matched], list(matched.values())
    recalls = [
        balanced_accuracy_score(labels, model.classes_[probabilities[chosen].argmax(axis=1)])
        for probabilities in (of_posts[found.texts], blended)
    ]
    return [top, f"{len(matched) / len(opinions):.0%}", *(f"{100 * each:.1f}" for each in recalls)]


def _tweets() -> Iterator[str]:
    """These are streamed, because a process's peak memory starts at that of its parent."""
    for path in sorted(corpora.DATA.glob("unlabelled/*.txt.xz")):
        with lzma.open(path, "rt", encoding="utf-8", newline="\n") as file:
            yield from map(str.rstrip, file)


def speed(n_posts: int) -> list[object]:
    """Time the command on one thread, from its start, on distinct tweets over 28 days."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "posts.csv")
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["date", "text"])
            for number, text in enumerate(islice(_tweets(), n_posts)):
                writer.writerow([f"2025-03-{1 + number % 28:02}", text])
        command = [sys.executable, "-m", "sail", "topics", str(path), "--by", "day", "--jobs", "1"]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit("sail topics failed.")
    return [n_posts, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--speed", action="store_true")
    if parser.parse_args().speed:
        runs = map(speed, (10_000, MILLION // 4, MILLION))
        table(["Tweets", "CPU seconds", "Peak memory, MB"], runs)
        return
    table(["Corpus", "Texts", f"The first {N_NAMED} topics"], names())
    sets = {
        "Restaurants": ("test/restaurants", TOP),
        "MAMS": ("test/mams", TOP),
        "SemEval-2017 topics": ("test/semeval2017-five-point", 150),
    }
    header = ["Test set", "`--top`", "Targets found", "The post's label", "`sail topics`"]
    table(header, ([title, *agreement(*arguments)] for title, arguments in sets.items()))


if __name__ == "__main__":
    main()
