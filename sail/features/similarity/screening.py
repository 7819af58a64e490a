"""Choose the few hundred similarity features worth offering to the selector.

The paper offers four for every training tweet, which takes quadratic time. Here a cheap measure
first ranks the anchors on a sample of fixed size.
"""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from sail._core.arrays import Floats, Ints
from sail._core.errors import SailError
from sail.features.similarity.anchors import Similarity
from sail.features.similarity.overlap import Overlap
from sail.features.similarity.profiles import Profiles
from sail.features.similarity.regressed import Regressed
from sail.features.similarity.regressor import Regressor
from sail.features.similarity.words import Words
from sail.nbtree.bins import bin_columns
from sail.text.batch import Batch, Texts, as_batch
from sail.text.language import english
from sail.text.preprocess import preprocess
from sail.text.tokens import Tokens

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

MAX_CHARACTERS = 1000  # of a text, while screening
CHEAP_SAMPLE, CHEAP_FEATURES = 2000, 150
FULL_SAMPLE, FULL_POOL, FULL_ANCHORS, FULL_FEATURES = 4000, 12_000, 150, 300
_BLOCK = 1000


def candidates(
    texts: Texts | Batch,
    y: Ints,
    resources: str | os.PathLike[str] | None = None,
    full: bool = False,
    seed: int = 0,
    vectors: "KeyedVectors | None" = None,
) -> Similarity:
    """The features whose values tell most about the class numbers ``y``, best first.

    ``full`` trains the paper's regressors from ``resources``, and word vectors too unless they are
    given. Otherwise the features are word overlaps, and need nothing.
    """
    batch, y = as_batch(texts), np.asarray(y)
    order = np.random.default_rng(seed).permutation(batch.n_texts)
    if not full:
        sample = order[:CHEAP_SAMPLE]
        tokens = _tokens(batch, sample)
        overlap = Overlap.of(tokens, english().vocabulary)
        merits = bin_columns(overlap.values(tokens).T, y[sample])[1]
        return Similarity(sample, overlap).take(_best_of_each(merits, y[sample], CHEAP_FEATURES))
    if resources is None:
        raise SailError("The full similarity features need a resources folder.")
    from sail.features.similarity import sts  # slow to import

    sets = sts.training_sets(Path(resources))
    words = sts.read_words(Path(resources), vectors)
    return screen(batch, y, order[:FULL_POOL], words, sts.train_regressors(sets, words))


def screen(
    batch: Batch, y: Ints, pool: Ints, words: Words, regressors: list[Regressor]
) -> Similarity:
    """Rank the pool's texts by word overlap and cosine, then try the best with each regressor."""
    tokens, sample = _tokens(batch, pool), pool[:FULL_SAMPLE]
    sample_tokens, labels = tokens._replace(first=tokens.first[: len(sample) + 1]), y[sample]
    profiles, overlap = Profiles.of(tokens, words), Overlap.of(tokens, english().vocabulary)
    vectors, merits = profiles.vectors[:, 1], np.zeros(len(pool))
    for block in np.split(np.arange(len(pool)), range(_BLOCK, len(pool), _BLOCK)):
        merits[block] += bin_columns(overlap.take(block).values(sample_tokens).T, labels)[1]
        merits[block] += bin_columns(vectors[block] @ vectors[: len(sample)].T, labels)[1]
    anchors = _best_of_each(merits, y[pool], FULL_ANCHORS)

    targets, raters = np.divmod(np.arange(len(anchors) * len(regressors)), len(regressors))
    regressed = Regressed(words, regressors, profiles.take(anchors), targets, raters)
    su = bin_columns(regressed.rate(profiles.take(np.arange(len(sample)))).T, labels)[1]
    examples = pool[anchors][targets]
    return Similarity(examples, regressed).take(_best_of_each(su, y[examples], FULL_FEATURES))


def _tokens(batch: Batch, rows: Ints) -> Tokens:
    texts = [batch.text(row)[:MAX_CHARACTERS] for row in rows.tolist()]
    return preprocess(as_batch(texts), english(), tags=False)


def _best_of_each(merits: Floats, classes: Ints, n: int) -> Ints:
    """The ``n`` best, taken from each class in turn so that they are not all alike."""
    order = np.argsort(-merits, kind="stable")
    ranks = np.empty(len(order), int)
    for label in np.unique(classes):
        members = classes[order] == label
        ranks[members] = np.arange(members.sum())
    return order[np.argsort(ranks, kind="stable")[:n]]
