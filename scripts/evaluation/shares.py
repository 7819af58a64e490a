"""Class shares by prior adjustment against counting labels, on resampled test sets.

python -m scripts.evaluation.shares [MODEL]
"""

import sys

import numpy as np

import sail
from sail.analysis.shares import class_shares
from scripts import corpora

SETS = ("Twitter2013", "Twitter2014", "Twitter2017", "SMS2013", "LiveJournal2014")
SAMPLES = 200
SIZE = 1000


def row(model: sail.Model, name: str, labelled: corpora.Labelled) -> str:
    """Mean absolute errors in points, with true shares drawn evenly from all that are possible."""
    rng = np.random.default_rng(0)
    probabilities = model.predict_proba(labelled.texts)
    members = [np.flatnonzero(np.array(labelled.labels) == label) for label in model.classes_]

    def errors(rows: np.ndarray, truth: np.ndarray) -> list[float]:
        found = class_shares(probabilities[rows], model.priors)
        counted = np.bincount(probabilities[rows].argmax(1), minlength=len(truth)) / len(rows)
        covered = float(np.mean((found.low <= truth) & (truth <= found.high)))
        return [np.abs(counted - truth).mean(), np.abs(found.share - truth).mean(), covered]

    results = []
    for truth in rng.dirichlet(np.ones(len(members)), SAMPLES):
        sizes = rng.multinomial(SIZE, truth)
        results.append(errors(np.concatenate(list(map(rng.choice, members, sizes))), truth))
    counting, adjusting, covered = 100 * np.mean(results, axis=0)
    sizes = np.array(list(map(len, members)))
    whole = 100 * np.array(errors(np.concatenate(members), sizes / sizes.sum()))
    return (
        f"| {name} | {counting:.1f} | {adjusting:.1f} | {covered:.0f}% "
        f"| {whole[0]:.1f} | {whole[1]:.1f} |"
    )


def main() -> None:
    model = sail.load(*sys.argv[1:])
    print("| Test set | Resampled: counted | Estimated | Covered | As it is: counted | Estimated |")
    print("|---|---|---|---|---|---|")
    for name in SETS:
        print(row(model, name, corpora.semeval(f"test/{name}.*")))


if __name__ == "__main__":
    main()
