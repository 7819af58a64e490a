"""Whole processes, with their peak memory: starting, explaining a long text, and training."""

import json
import os
import random
import subprocess
import sys
import tempfile

from scripts import corpora
from scripts.benchmark.texts import tweets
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
EXPLAIN = """
import sys, time, sail
model, text = sail.load(), open(sys.argv[1], encoding="utf-8", errors="ignore").read()
str(model.explain(text[:100]))
start = time.process_time()
str(model.explain(text))
print(time.process_time() - start)
"""


def run(*command: object, **environment: str) -> tuple[float, float, str]:
    """Processor seconds, peak megabytes and output."""
    # Through a small parent, since a child's peak starts from that of the process that forked it.
    wrapper = (
        "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], check=True);"
        "u = r.getrusage(r.RUSAGE_CHILDREN); print(u.ru_utime + u.ru_stime, u.ru_maxrss)"
    )
    arguments = [sys.executable, "-S", "-c", wrapper, *map(str, command)]
    done = subprocess.run(
        arguments, env=os.environ | environment, capture_output=True, text=True, check=True
    )
    output, _, usage = done.stdout.strip().rpartition("\n")
    spent, peak = usage.split()
    return float(spent), int(peak) / 1024, output


def start(largest: int) -> None:
    def best(*command: str) -> float:
        return min(run(*command)[0] for _ in range(5))

    hello = (*SAIL, "classify", "-t", "hello")
    numba = best(sys.executable, "-c", "import numba")
    timed = {"`sail --help`": best(*SAIL, "--help"), "`sail classify -t hello`": best(*hello)}
    with tempfile.TemporaryDirectory() as empty:
        timed["the same, on the first run"] = run(*hello, NUMBA_CACHE_DIR=empty)[0]
    table(
        ["Command", "Seconds", "× `import numba`"],
        ([name, f"{spent:.2f}", f"{spent / numba:.1f}"] for name, spent in timed.items()),
    )


def long_text(largest: int) -> None:
    with tempfile.NamedTemporaryFile() as file:
        file.write(" ".join(tweets(10_000)).encode()[:900_000])
        file.flush()
        _, peak, output = run(sys.executable, "-c", EXPLAIN, file.name)
    table(["Seconds to `explain` 900 kB", "Peak MB"], [[f"{float(output):.1f}", peak]])


def fit(largest: int) -> None:
    """Past the 42,000 tweets that there are, on pairs of halves with the same label."""
    rng, rows = random.Random(0), corpora.semeval("train/*").rows()
    rng.shuffle(rows)
    alike = {name: [text for text, label in rows if label == name] for name in corpora.CLASSES}
    while len(rows) < min(largest, 400_000):
        label = rng.choice(rows)[1]
        one, other = (text.split() for text in rng.sample(alike[label], 2))
        rows.append((" ".join(one[: len(one) // 2] + other[len(other) // 2 :]), label))

    def timed(n: int) -> list[object]:
        with tempfile.NamedTemporaryFile("w") as file:
            json.dump(corpora.Labelled.of(rows[:n]), file)
            file.flush()
            _, peak, output = run(sys.executable, "-c", FIT, file.name)
        return [n, f"{float(output):.1f}", peak]

    table(
        ["Tweets", "Seconds to `fit`", "Peak MB"],
        (timed(n) for n in (3000, 42_000, 400_000) if n <= len(rows)),
    )
