"""Word weights that add up: each feature's contribution, shared among the pieces that made it.

A feature's value is a sum of terms, one for each piece. Without them it would have a value at
rest, whose contribution belongs to the baseline. The terms that raise the value and those that
lower it divide the remainder by their Shapley values, and each side's pieces share in proportion
(the RevealCancel rule of Shrikumar et al. 2017). So words that cancel each other still show.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sail._core.arrays import Floats, Ints
from sail.features.feature import Feature
from sail.features.statistics import FeatureValues
from sail.model.explanation.pieces import Pieces
from sail.model.explanation.terms import Terms
from sail.model.predictor import Predictor
from sail.nbtree.forest import Forest
from sail.nbtree.nodes import Node, Split
from sail.scorers.tokens import ScoredTokens, TokenScorer
from sail.text.keys import MISSING

_DECIMALS = 4  # A value at rest is often a cut, so rounding errors must not push it across.


class Weights(NamedTuple):
    """With the baseline, a text's pieces add up to its log-odds, and so do its features."""

    pieces: Pieces
    of_pieces: Floats  # pieces x classes
    of_features: Floats  # texts x features x classes
    sources: Ints  # texts x features: the piece that does most to set the value, or MISSING


def weigh(
    scored: ScoredTokens, measured: FeatureValues, scorer: TokenScorer, predictor: Predictor
) -> Weights:
    pieces, values = Pieces.of(scored.tokens), measured.values
    (n_texts, n_features), n_classes = values.shape, predictor.forest.n_classes
    terms = list(_terms_of_pieces(scored, measured, scorer, predictor, pieces))
    totals = np.zeros((n_features, n_texts, 2))  # of the terms that lower, and of those that raise
    for feature, (_, side, term) in enumerate(terms):
        totals[feature].flat = np.bincount(side, term, 2 * n_texts)
    of_sides = _shapley_values(predictor.forest, values, *totals.T)
    of_pieces = np.zeros((len(pieces.text), n_classes))
    sources = np.full(values.shape, MISSING)
    for feature, (piece, side, term) in enumerate(terms):
        share = term / totals[feature].ravel()[side]
        of_pieces[piece] += share[:, None] * of_sides[:, :, feature].reshape(-1, n_classes)[side]
        # The source is the largest term on the side that prevails.
        text, push = pieces.text[piece], term * totals[feature].sum(axis=1)[pieces.text[piece]]
        largest = np.zeros(n_texts)
        np.maximum.at(largest, text, push)
        leads = push == largest[text]
        sources[text[leads], feature] = piece[leads]
    return Weights(pieces, of_pieces, of_sides.sum(axis=1), sources)


def _terms_of_pieces(
    scored: ScoredTokens,
    measured: FeatureValues,
    scorer: TokenScorer,
    predictor: Predictor,
    pieces: Pieces,
) -> Iterator[tuple[Ints, Ints, Floats]]:
    """Yield for each feature the pieces that have a term, the side of each, and the terms.

    The terms of text ``t`` that lower the value are side ``2 * t``, and the others ``2 * t + 1``.
    """
    of_tokens = Terms(scored, scorer)
    speaks = ~pieces.silent & ~np.isin(pieces.text, measured.blank)
    for feature, values in zip(predictor.feature_set.features, measured.values.T, strict=True):
        if isinstance(feature, Feature):
            terms = np.add.reduceat(of_tokens.of(feature), pieces.tokens[:-1])
        else:  # All words have the same part in a feature of the whole text.
            terms = values[pieces.text] / np.bincount(pieces.text, speaks).clip(1)[pieces.text]
        (piece,) = np.nonzero(speaks & (terms != 0) & ~np.isnan(values)[pieces.text])
        yield piece, 2 * pieces.text[piece] + (terms[piece] > 0), terms[piece]


def _shapley_values(forest: Forest, values: Floats, lowering: Floats, raising: Floats) -> Floats:
    """Return the contributions of the two sides, as texts x sides x features x classes."""
    separable, n_features = _with_separate_tests(forest), values.shape[1]

    def less(terms: Floats) -> Floats:
        return np.where(terms == 0, values, (values - terms).round(_DECIMALS)).astype(np.float32)

    at_rest = less(lowering + raising)

    def without(terms: Floats) -> Floats:
        """Return each feature's score in the text's own leaves, plus its part in choosing them."""
        changed, tested = less(terms), at_rest.copy()
        scores = separable.contributions(np.hstack([changed, values]))[1][:, :n_features]
        # The tests get the text's values one feature at a time, while the leaves stay at rest.
        for feature in forest.tested:
            tested[:, feature] = changed[:, feature]
            scores[:, feature] += separable.log_odds(np.hstack([at_rest, tested]))
            tested[:, feature] = values[:, feature]
        return scores

    whole = without(np.zeros_like(values)) - without(lowering + raising)
    lead = without(lowering) - without(raising)  # of the raising side over the lowering one
    return np.stack([whole - lead, whole + lead], axis=1) / 2


@lru_cache(maxsize=4)
def _with_separate_tests(forest: Forest) -> Forest:
    """Let the splits test a second copy of the features, which the leaves do not read."""

    def moved(node: Node) -> Node:
        if not isinstance(node, Split):
            return node
        below, above = moved(node.below), moved(node.above)
        return node._replace(feature=forest.n_features + node.feature, below=below, above=above)

    return Forest.of(map(moved, forest.trees()), 2 * forest.n_features)


def strongest_words(
    scored: ScoredTokens, scorer: TokenScorer, predictor: Predictor, n: int
) -> NDArray[Any]:
    """For each text, list up to ``n`` pieces that contribute to its label, the strongest first."""
    measured = predictor.feature_set.measure(scored)
    pieces, of_pieces, _, _ = weigh(scored, measured, scorer, predictor)
    place, labels = np.arange(len(pieces.text)), predictor.decide(measured).argmax(1)
    towards_label = of_pieces[place, labels[pieces.text]]
    order = np.lexsort((-towards_label, pieces.text))
    rank = place - pieces.first[pieces.text]
    order = order[(rank < n) & (towards_label[order] > 0)]
    chosen = pieces.spans[order].tolist()
    bounds = np.searchsorted(pieces.text[order], np.arange(len(pieces.first))).tolist()
    lists = [
        ", ".join(text[start:end] for start, end in chosen[low:high])
        for text, (low, high) in zip(scored.chunk.strings(), pairwise(bounds), strict=True)
    ]
    return np.array(lists, object)
