"""How well lists learned our way agree with people, on texts that they did not learn from.

    python -m scripts.strength.evaluate

Every fold fits the blend of sources, the rules' amounts and the terms' strengths from the start.
"""

import numpy as np

from sail._core.arrays import Ints
from sail.strength.measures import agreements
from sail.strength.scoring import rounded
from scripts.strength.build import learner
from scripts.strength.corpora import FILES
from scripts.strength.learning import Learner

N_FOLDS = 10


def report(learner: Learner, title: str, folds: Ints) -> None:
    sizes = np.empty_like(learner.sizes)
    for fold in np.unique(folds):
        fit = learner.fit(np.flatnonzero(folds != fold))
        sizes[folds == fold] = learner.predict(fit)[folds == fold]
    print(f"{title}: exact, within one, r, error; positive, then negative")
    for source, name in enumerate(FILES):
        own = learner.source == source
        print(f"{name:8}", *agreements(rounded(sizes[own]), learner.sizes[own]).values())


def evaluate(learner: Learner) -> None:
    folds = np.random.default_rng(0).permutation(len(learner.sizes)) % N_FOLDS
    report(learner, f"{N_FOLDS} folds", folds)
    report(learner, "One corpus left out", learner.source)


if __name__ == "__main__":
    evaluate(learner())
