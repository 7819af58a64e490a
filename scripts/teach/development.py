"""Every development set of the bundled model, and the table by which choices are made."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import balanced_accuracy_score, f1_score

from scripts import corpora, target_corpora
from scripts.corpora import Labelled
from scripts.strength.corpora import as_polarity
from scripts.tables import table
from scripts.target_corpora import Opinion
from scripts.teach.labels import labelled_tweets
from scripts.teach.posts import development_posts
from scripts.teach.target_posts import written_opinions

Labeller = Callable[[list[str]], Sequence[str] | NDArray[Any]]


@cache
def development_sets() -> dict[str, Labelled]:
    """People labelled all but the last two."""
    posts = Labelled.of((post.text, post.label) for post in development_posts())
    model_labelled = {"model-labelled tweets": labelled_tweets(True), "model-labelled posts": posts}
    return corpora.development() | as_polarity() | model_labelled


def macro_recalls(label: Labeller) -> dict[str, float]:
    sets = development_sets().items()
    return {name: 100 * balanced_accuracy_score(y, label(texts)) for name, (texts, y) in sets}


def accuracy_by_kind(label: Labeller) -> dict[str, float]:
    """Score each kind of the written posts that were held back."""
    posts = development_posts()
    right = np.equal(label([post.text for post in posts]), [post.label for post in posts])
    kinds = np.array([post.kind for post in posts])
    by_kind = {kind: 100 * right[kinds == kind].mean() for kind in dict.fromkeys(kinds.tolist())}
    return {"all": 100 * right.mean()} | by_kind


def report(label: Labeller) -> None:
    recalls = macro_recalls(label)
    recalls["mean"] = float(np.mean(list(recalls.values())))
    for header, scores in (
        (["Development set", "Macro recall"], recalls),
        (["Kind of post", "Accuracy"], accuracy_by_kind(label)),
    ):
        table(header, ([name, f"{value:.1f}"] for name, value in scores.items()))


def target_development_sets() -> dict[str, list[Opinion]]:
    written = {f"model-labelled {kind}": rows for kind, rows in written_opinions(True).items()}
    return target_corpora.development() | written


def report_targets(label: Callable[..., Sequence[str] | NDArray[Any]]) -> None:
    scores = {}
    for name, opinions in target_development_sets().items():
        texts, targets, labels, _ = map(list, zip(*opinions, strict=True))
        scores[name] = 100 * f1_score(labels, label(texts, targets=targets), average="macro")
    scores["mean"] = np.mean(list(scores.values()))
    table(["Development set", "Macro F1"], ([name, f"{f1:.1f}"] for name, f1 in scores.items()))
