"""The tasks besides labelling, through Python, on a small and a large input."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import sail
from scripts import corpora
from scripts.benchmark.texts import tweets
from scripts.benchmark.timing import seconds
from scripts.tables import table

SMALL = 3000
SEEDS = Path(__file__).parents[2] / "samples" / "seeds.tsv"


def tasks(largest: int) -> None:
    model, texts = sail.load(), tweets(min(largest, 100_000))
    seeds = sail.read_lexicon(SEEDS)

    def evaluate(some: list[str]) -> object:
        return sail.evaluate(model, some, [corpora.CLASSES[len(text) % 3] for text in some])

    work: dict[str, Callable[[list[str]], object]] = {
        "`sail.shares`": partial(sail.shares, model=model),
        "`sail.sample`": sail.sample,
        "`sail.topics`": sail.topics,
        "`sail.evaluate`": evaluate,
        "`sail.pmi_lexicon`": lambda some: sail.pmi_lexicon(sail.Corpus.of(some)),
        "`sail.domain_lexicon`": lambda some: sail.domain_lexicon(sail.Corpus.of(some), seeds),
    }

    def timed(task: Callable[[list[str]], object]) -> list[str]:
        task(texts[-SMALL:])  # It imports, loads and compiles what the task needs.
        return [f"{seconds(partial(task, some)):.2f}" for some in (texts[:SMALL], texts)]

    table(
        ["Task", f"Seconds for {SMALL:,} tweets", f"For {len(texts):,}"],
        ([name, *timed(task)] for name, task in work.items()),
    )
