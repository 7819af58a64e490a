"""What training for ordered classes gains: ``python -m scripts.evaluation.ordered``.

The same labels are given once as numbers and once as names, and scored on the development sets.
"""

import random

import numpy as np

import sail
from sail.evaluation.scores import score
from scripts import corpora
from scripts.tables import table

# Each corpus with its column of ordered labels, a number of training rows, and of draws.
RUNS = (
    ("sst", "fine", 500, 5),
    ("sst", "fine", 4000, 1),
    ("valence-2018", "ordinal", 300, 5),
    ("valence-2018", "ordinal", 1000, 2),
)
MEASURES = ("mae", "weighted_kappa")


def rows_of(part: str, corpus: str, column: str) -> list[tuple[str, int]]:
    rows = corpora.tab_separated(f"wide/{part}/{corpus}")
    return [(row["text"], int(row[column])) for row in rows]


def measures(training: list[tuple[str, int]], development: list[tuple[str, int]]) -> list[float]:
    """Return each measure for names, then for numbers."""
    (texts, labels), (asked, truth) = (zip(*rows, strict=True) for rows in (training, development))
    names = sail.SailClassifier().fit(texts, [f"class {label}" for label in labels]).predict(asked)
    by_name = [int(name.removeprefix("class ")) for name in names]
    by_number = sail.SailClassifier().fit(texts, labels).predict(asked)
    scores = score(truth, by_name), score(truth, by_number)
    return [each.measures[name] for name in MEASURES for each in scores]


def main() -> None:
    results = []
    for corpus, column, size, draws in RUNS:
        training, development = (rows_of(part, corpus, column) for part in ("train", "dev"))
        samples = (random.Random(seed).sample(training, size) for seed in range(draws))
        means = np.mean([measures(sample, development) for sample in samples], axis=0)
        results.append([corpus, f"{size:,}", draws, *(f"{mean:.3f}" for mean in means)])
    titles = ["Error, names", "Error, numbers", "Kappa, names", "Kappa, numbers"]
    table(["Corpus", "Labels", "Draws", *titles], results)


if __name__ == "__main__":
    main()
