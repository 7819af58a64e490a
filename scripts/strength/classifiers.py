"""The paper's comparison with classifiers over 1- to 3-grams, on MySpace.

    python -m scripts.strength.classifiers [RUNS]

In each fold the n-grams are ranked by information gain, with and without subsumption. Each
classifier gets the number of features that the paper found best for its Weka counterpart.
"""

import sys
import warnings
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix, hstack
from scipy.special import xlogy
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import AdaBoostClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold
from sklearn.naive_bayes import MultinomialNB
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC, SVR
from sklearn.tree import DecisionTreeClassifier

from sail._core.arrays import Floats, Ints
from sail.strength.measures import Agreement, agreement
from sail.text.preprocess import forms
from scripts.strength.corpora import rated

ALPHA = 0.02
# Each with its number of features, for positive and for negative strength.
CLASSIFIERS = {
    "Logistic regression": (LogisticRegression(max_iter=200), 700, 800),
    "SVM": (SVC(kernel="linear", C=0.3), 800, 100),
    "Decision tree": (DecisionTreeClassifier(min_samples_leaf=5, random_state=0), 700, 400),
    "SVM regression": (SVR(kernel="linear", C=0.3), 100, 300),
    "AdaBoost": (AdaBoostClassifier(n_estimators=10, random_state=0), 100, 100),
    "Multilayer perceptron": (
        MLPClassifier(20, solver="lbfgs", max_iter=60, random_state=0),
        100,
        100,
    ),
    "Naive Bayes": (MultinomialNB(), 100, 200),
    "Commonest class": (DummyClassifier(), 1, 1),
    "Random": (DummyClassifier(strategy="uniform", random_state=0), 1, 1),
}


def ngrams(words: list[str]) -> Iterator[str]:
    for size in (1, 2, 3):
        yield from (" ".join(words[i : i + size]) for i in range(len(words) - size + 1))


def information_gain(counts: csr_matrix, labels: Ints) -> Floats:
    """In bits, of whether a text holds each n-gram."""

    def total_entropy(table: Floats) -> Floats:
        n = table.sum(axis=-1)
        return (xlogy(n, n) - xlogy(table, table).sum(axis=-1)) / np.log(2)

    classes = (labels[:, None] == np.unique(labels)).astype(float)
    present, every = (counts > 0).T @ classes, classes.sum(axis=0)
    left = total_entropy(present) + total_entropy(every - present)
    return (total_entropy(every) - left) / len(labels)


def subsumed(names: list[str], gains: Floats, alpha: float) -> np.ndarray:
    """The n-grams that gain no more than ``alpha`` over a shorter one within them (Riloff 2006)."""
    gain = dict(zip(names, gains.tolist(), strict=True))
    return np.array(
        [
            any(
                part != name and gain.get(part, -1) >= gain[name] - alpha
                for part in ngrams(name.split(" "))
            )
            for name in names
        ]
    )


def cross_validate(texts: list[str], labels: Ints, side: int, seed: int) -> dict[str, Agreement]:
    words = list(forms(texts))
    lengths = np.array([[len(own)] for own in words]) / 20  # stands for the counts of n-grams
    predicted: dict[Any, Floats] = defaultdict(lambda: np.empty(len(texts)))
    for train, test in KFold(10, shuffle=True, random_state=seed).split(texts):
        counter = CountVectorizer(analyzer=ngrams, min_df=2).fit([words[i] for i in train])
        counts = counter.transform(words)
        gains = information_gain(counts[train], labels[train])
        dropped = subsumed(list(counter.get_feature_names_out()), gains, ALPHA)
        for suffix, merit in (("", gains), (", subsumption", np.where(dropped, -1, gains))):
            for name, (classifier, *sizes) in CLASSIFIERS.items():
                if suffix and isinstance(classifier, DummyClassifier):
                    continue
                best = np.argsort(-merit, kind="stable")[: sizes[side]]
                features = hstack([counts[:, best], lengths], format="csr", dtype=float)
                fitted = clone(classifier).fit(features[train], labels[train])
                predicted[name + suffix][test] = fitted.predict(features[test]).round().clip(1, 5)
    return {name: agreement(predicted[name], labels) for name in sorted(predicted)}


def main(n_runs: int = 4) -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)
    texts, sizes = rated("MySpace")
    for side, title in enumerate(("Positive", "Negative")):
        runs = [cross_validate(texts, sizes[:, side].astype(int), side, n) for n in range(n_runs)]
        print(f"{title}: exact, within one, r, error")
        for name in runs[0]:
            print(f"{name:36}", Agreement(*np.mean([run[name] for run in runs], axis=0)))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
