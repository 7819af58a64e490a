"""Choosing the similarity features that are worth offering to the selector.

The paper offers four for every training tweet, which takes quadratic time. Here a cheap measure
first ranks the anchors on a sample of fixed size, and other rows then judge the best of them.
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
from sail.features.similarity.words import WordTable
from sail.nbtree.bins import bin_columns
from sail.text.batch import Batch, Texts, as_batch
from sail.text.language import english
from sail.text.preprocess import preprocess
from sail.text.tokens import Tokens

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

MAX_CHARACTERS = 1000  # of a text, while screening
OVERLAP_SAMPLE = 2000
OVERLAP_FEATURES = 150
MAX_TEXTS = 12_000  # that screening for the regressors reads
SAMPLE = 4000  # this many rank the anchors, and as many others judge the best
N_ANCHORS = 150
_BLOCK = 1000


def candidates(
    texts: Texts | Batch,
    y: Ints,
    resources: str | os.PathLike[str] | None = None,
    full: bool = False,
    seed: int = 0,
    vectors: "KeyedVectors | None" = None,
) -> Similarity:
    """Return the features whose values tell most about the class numbers ``y``, best first.

    ``full`` trains the paper's regressors from ``resources``, and word vectors too unless they are
    given. Otherwise the features are word overlaps, and need nothing.
    """
    batch, y = as_batch(texts), np.asarray(y)
    order = np.random.default_rng(seed).permutation(batch.n_texts)
    if not full:
        sample = order[:OVERLAP_SAMPLE]
        tokens = _tokens(batch, sample)
        overlap = Overlap.of(tokens, english().vocabulary)
        merits = bin_columns(overlap.values(tokens).T, y[sample])[1]
        return Similarity(sample, overlap).take(_best_of_each(merits, y[sample], OVERLAP_FEATURES))
    if resources is None:
        raise SailError("The full similarity features need `resources`.")
    from sail.features.similarity import sts  # slow to import

    sets = sts.training_sets(Path(resources))
    words = sts.read_words(Path(resources), vectors)
    return screen(batch, y, order[:MAX_TEXTS], words, sts.train_regressors(sets, words))


def screen(
    batch: Batch, y: Ints, rows: Ints, words: WordTable, regressors: list[Regressor]
) -> Similarity:
    """Choose one anchor of each class for each regressor, from these shuffled rows.

    More would be alike, and Naive Bayes would count what they share many times over. What they
    share is mostly the style of the training tweets, so it misleads on other kinds of text.
    """
    held_out, rows = np.split(rows, [min(SAMPLE, len(rows) // 2)])
    tokens = _tokens(batch, rows)
    profiles = Profiles.of(tokens, words)
    anchors = _best_of_each(_cheap_merits(tokens, profiles, y[rows]), y[rows], N_ANCHORS)

    anchor_of, regressor_of = np.divmod(np.arange(len(anchors) * len(regressors)), len(regressors))
    regressed = Regressed(words, regressors, profiles.take(anchors), anchor_of, regressor_of)
    merits = bin_columns(regressed.values(_tokens(batch, held_out)).T, y[held_out])[1]
    examples = rows[anchors][anchor_of]
    groups = y[examples] * len(regressors) + regressor_of
    return Similarity(examples, regressed).take(_best_of_each(merits, groups, len(set(groups))))


def _cheap_merits(tokens: Tokens, profiles: Profiles, y: Ints) -> Floats:
    """Rate each text as an anchor, by what its overlap and cosine tell of a sample's classes."""
    labels = y[:SAMPLE]
    sample = tokens._replace(first=tokens.first[: len(labels) + 1])
    overlap, vectors = Overlap.of(tokens, english().vocabulary), profiles.vectors[:, 1]
    merits = np.zeros(len(y))
    for block in np.split(np.arange(len(y)), range(_BLOCK, len(y), _BLOCK)):
        merits[block] += bin_columns(overlap.take(block).values(sample).T, labels)[1]
        merits[block] += bin_columns(vectors[block] @ vectors[: len(labels)].T, labels)[1]
    return merits


def _tokens(batch: Batch, rows: Ints) -> Tokens:
    texts = [batch.text(row)[:MAX_CHARACTERS] for row in rows.tolist()]
    return preprocess(as_batch(texts), english(), tags=False)


def _best_of_each(merits: Floats, groups: Ints, n: int) -> Ints:
    """Return the ``n`` best, taken from each group in turn so that they are not all alike."""
    order = np.argsort(-merits, kind="stable")
    ranks = np.empty(len(order), int)
    for group in np.unique(groups):
        members = groups[order] == group
        ranks[members] = np.arange(members.sum())
    return order[np.argsort(ranks, kind="stable")[:n]]
