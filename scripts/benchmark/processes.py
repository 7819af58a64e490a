"""Whole processes, by the wall clock: the command, the first run, and training."""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median

import pandas as pd

import sail
from scripts import corpora
from scripts.benchmark.texts import tweets
from scripts.benchmark.timing import seconds
from scripts.tables import table

SAIL = (sys.executable, "-m", "sail")
FIT = """
import json, sys, time, sail
texts, labels = json.load(open(sys.argv[1]))
sail.SailClassifier().fit(texts[:50], labels[:50])
start = time.process_time()
sail.SailClassifier().fit(texts, labels)
print(time.process_time() - start)
"""


def run(*command: object, **environment: str) -> tuple[float, float, str]:
    """Seconds, peak megabytes and output."""
    start = time.perf_counter()
    # Through a small parent, since a child's peak starts from that of the process that forked it.
    wrapper = (
        "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], check=True);"
        "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
    )
    arguments = [sys.executable, "-S", "-c", wrapper, *map(str, command)]
    done = subprocess.run(
        arguments, env=os.environ | environment, capture_output=True, text=True, check=True
    )
    output, _, peak = done.stdout.strip().rpartition("\n")
    return time.perf_counter() - start, int(peak) / 1024, output


def command(largest: int) -> None:
    texts = tweets(largest)
    predict = partial(sail.load().predict, texts)
    frame = pd.DataFrame({"id": [str(10**18 + row) for row in range(largest)], "text": texts})
    rows = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        frame.to_csv(folder / "in.csv", index=False)
        frame.to_json(folder / "in.jsonl", orient="records", lines=True, force_ascii=False)
        run(*SAIL, "classify", "-t", "warm up")
        for source in ("in.csv", "in.jsonl"):
            arguments = "classify", folder / source, "-o", folder / "out.parquet"
            turns = [(run(*SAIL, *arguments)[0], seconds(predict)) for _ in range(3)]
            whole, one_core = map(median, zip(*turns, strict=True))
            rows.append(
                [
                    f"`sail classify {source} -o out.parquet`",
                    f"{whole:.2f}",
                    f"{one_core / whole:.2f}",
                ]
            )
        for command in (("--help",), ("classify", "-t", "hello")):
            best = min(run(*SAIL, *command)[0] for _ in range(3))
            rows.append([f"`sail {' '.join(command)}`", f"{best:.2f}", ""])
        first = run(*SAIL, "classify", "-t", "hello", NUMBA_CACHE_DIR=str(folder / "cache"))[0]
        rows.append(["the same, on the first run", f"{first:.1f}", ""])
    table(["Command", "Seconds", "× one core of `predict`"], rows)


def fit(largest: int) -> None:
    """Past the 42,000 tweets that there are, on pairs of halves with the same label."""
    rng, rows = random.Random(0), corpora.semeval("train/*").rows()
    rng.shuffle(rows)
    alike = {name: [text for text, label in rows if label == name] for name in corpora.CLASSES}
    while len(rows) < min(largest, 420_000):
        label = rng.choice(rows)[1]
        start, end = (text.split() for text in rng.sample(alike[label], 2))
        rows.append((" ".join(start[: len(start) // 2] + end[len(end) // 2 :]), label))

    def timed(n: int) -> list[object]:
        with tempfile.NamedTemporaryFile("w") as file:
            json.dump(corpora.Labelled.of(rows[:n]), file)
            file.flush()
            _, peak, output = run(sys.executable, "-c", FIT, file.name)
        return [n, f"{float(output):.1f}", peak]

    table(
        ["Tweets", "Seconds to `fit`", "Peak MB"],
        (timed(n) for n in (2000, 42_000, 420_000) if n <= len(rows)),
    )
