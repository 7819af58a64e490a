"""Occlusion: a piece's contribution is the text's log-odds, less those without the piece."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sail._core.arrays import Floats, Ints
from sail._core.kernel import kernel
from sail.features.statistics import FeatureValues
from sail.model.predictor import Predictor
from sail.scorers.tokens import ScoredTokens, TokenScorer
from sail.text.keys import MISSING
from sail.text.tokens import Flag, Tokens

# Each piece costs one more reading of its text. So all the pieces are tried in a text of up to 316
# tokens, but only the 100 most strongly rated in a text of 1,000.
MAX_TOKENS_READ = 100_000
_TOKENS_AT_ONCE = 30_000


class Pieces(NamedTuple):
    """Tokens, except that a hashtag with its words, or a multi-word expression, is one piece."""

    tokens: Ints  # piece i is tokens[i] up to tokens[i + 1]
    first: Ints  # text t is pieces first[t] up to first[t + 1]
    spans: Ints  # pieces x (start, end), in characters


class Occlusion(NamedTuple):
    pieces: Pieces
    contributions: Floats  # pieces x classes
    sources: Ints  # texts x features: the piece that does most to set the value, or MISSING


def pieces_of(tokens: Tokens) -> Pieces:
    items = tokens.items
    position = np.arange(len(items))
    phrase_end = np.maximum.accumulate(position + items["phrase_length"])
    opens = items["flags"] & Flag.FROM_HASHTAG.value == 0
    opens[1:] &= phrase_end[:-1] <= position[1:]
    (starts,) = opens.nonzero()
    spans = tokens.spans()
    spans = np.array([spans[starts, 0], np.maximum.reduceat(spans[:, 1], starts)]).T
    return Pieces(np.concatenate([starts, [len(items)]]), starts.searchsorted(tokens.first), spans)


def occlude(
    scored: ScoredTokens, measured: FeatureValues, scorer: TokenScorer, predictor: Predictor
) -> Occlusion:
    """Leave out each piece in turn. ``measured`` holds the features of the whole texts."""
    pieces = pieces_of(scored.tokens)
    text = np.arange(len(pieces.first) - 1).repeat(pieces.first[1:] - pieces.first[:-1])
    sizes = (scored.tokens.first[1:] - scored.tokens.first[:-1])[text]
    log_odds = predictor.decide(measured)
    contributions = np.zeros((len(text), log_odds.shape[1]))
    sources = np.full(measured.values.shape, MISSING)
    changes = np.zeros(measured.values.shape, np.float32)
    tried = _pieces_to_try(scored, pieces, text, sizes)
    block = sizes[tried].cumsum() // _TOKENS_AT_ONCE
    for start, stop in pairwise([0, *(block[1:] != block[:-1]).nonzero()[0] + 1, len(block)]):
        some = tried[start:stop]
        rows = text[some]
        shortened = _without(scored, rows, pieces.tokens[some], pieces.tokens[some + 1])
        without = predictor.feature_set.measure(scorer.rescore(shortened))
        contributions[some] = log_odds[rows] - predictor.decide(without)
        _note_sources(some, rows, measured.values, without.values, changes, sources)
    return Occlusion(pieces, contributions, sources)


def _pieces_to_try(scored: ScoredTokens, pieces: Pieces, text: Ints, sizes: Ints) -> Ints:
    """``text`` holds each piece's text, and ``sizes`` the number of tokens in that text."""
    if len(scored.tokens.items) ** 2 <= MAX_TOKENS_READ or sizes.max() ** 2 <= MAX_TOKENS_READ:
        return np.arange(len(text))
    strength = np.add.reduceat(np.nansum(np.abs(scored.values), axis=0), pieces.tokens[:-1])
    rank = np.empty(len(text), np.int64)
    rank[np.lexsort((-strength, text))] = np.arange(len(text)) - pieces.first[text]
    return np.flatnonzero(rank * sizes < MAX_TOKENS_READ)


def _without(scored: ScoredTokens, rows: Ints, starts: Ints, stops: Ints) -> ScoredTokens:
    """Copy each of these texts, without its tokens from ``starts`` up to ``stops``."""
    items, first = scored.tokens.items, scored.tokens.first
    gaps = stops - starts
    sizes = first[rows + 1] - first[rows] - gaps
    ends = np.concatenate([[0], sizes.cumsum()])
    shifts = first[rows] - ends[:-1]
    kept = np.arange(ends[-1]) + shifts.repeat(sizes)
    kept += gaps.repeat(sizes) * (kept >= starts.repeat(sizes))
    cuts = None
    if scored.segments is not None:
        cuts = scored.segments[:-1].reshape(-1, 3)[rows].T
        cuts = np.append((cuts - (cuts - starts).clip(0, gaps) - shifts).T, ends[-1])
    tokens = scored.tokens._replace(items=items.take(kept), first=ends)
    return scored._replace(tokens=tokens, segments=cuts)


@kernel
def _note_sources(
    pieces: Ints, rows: Ints, whole: Floats, without: Floats, changes: Floats, sources: Ints
) -> None:
    """For each feature, keep the piece whose removal changes it most."""
    for i in range(len(pieces)):
        for feature in range(whole.shape[1]):
            left = np.inf if np.isnan(without[i, feature]) else without[i, feature]
            change = abs(whole[rows[i], feature] - left)
            if change > changes[rows[i], feature]:
                changes[rows[i], feature], sources[rows[i], feature] = change, pieces[i]


def strongest_words(texts: list[str], labels: Ints, occlusion: Occlusion, n: int) -> NDArray[Any]:
    """For each text, list up to ``n`` pieces that contribute to its label, the strongest first."""
    _, first, spans = occlusion.pieces
    owner = np.repeat(np.arange(len(texts)), np.diff(first))
    towards_label = occlusion.contributions[np.arange(len(owner)), labels[owner]]
    order = np.lexsort((-towards_label, owner))
    rank = np.arange(len(owner)) - first[owner]
    order = order[(rank < n) & (towards_label[order] > 0)]
    chosen = spans[order].tolist()
    bounds = np.searchsorted(owner[order], np.arange(len(first))).tolist()
    lists = [
        ", ".join(text[start:end] for start, end in chosen[low:high])
        for text, (low, high) in zip(texts, pairwise(bounds), strict=True)
    ]
    return np.array(lists, object)
