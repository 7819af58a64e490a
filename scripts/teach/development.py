"""Every development set of the bundled model, and the table by which choices are made."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import balanced_accuracy_score

from scripts import corpora
from scripts.corpora import Labelled
from scripts.strength.corpora import as_polarity
from scripts.tables import table
from scripts.teach.labels import labelled_tweets
from scripts.teach.posts import development_posts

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
