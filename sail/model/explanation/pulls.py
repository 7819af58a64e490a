"""How far each piece of a text moves the model: its log-odds, less those without the piece."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sail._core.arrays import Floats, Ints
from sail._core.kernel import kernel
from sail.features.statistics import Measured
from sail.model.predictor import Predictor
from sail.scorers.tokens import Rated
from sail.text.keys import MISSING
from sail.text.tokens import Flag, Tokens

# Each piece costs a reading of its text. So a text of 1,000 tokens has only its 100 most strongly
# rated pieces weighed, and one of up to 316 has all.
MAX_TOKENS_READ = 100_000
_TOKENS_AT_ONCE = 30_000


class Pieces(NamedTuple):
    """Tokens, except that a hashtag with its words, or a multi-word expression, is one piece."""

    tokens: Ints  # piece i is tokens[i] up to tokens[i + 1]
    first: Ints  # text t is pieces first[t] up to first[t + 1]
    spans: Ints  # pieces x (start, end), in characters


class Pulls(NamedTuple):
    pieces: Pieces
    of_pieces: Floats  # pieces x classes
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


def weigh(predictor: Predictor, rated: Rated, measured: Measured) -> Pulls:
    """``measured`` holds the features of the whole texts."""
    pieces = pieces_of(rated.tokens)
    text = np.arange(len(pieces.first) - 1).repeat(pieces.first[1:] - pieces.first[:-1])
    sizes = (rated.tokens.first[1:] - rated.tokens.first[:-1])[text]
    log_odds, whole = predictor.decide(measured), measured.values
    pulls = np.zeros((len(text), log_odds.shape[1]))
    sources, changes = np.full(whole.shape, MISSING), np.zeros(whole.shape, np.float32)
    weighed = _affordable(rated, pieces, text, sizes)
    turn = sizes[weighed].cumsum() // _TOKENS_AT_ONCE
    for start, stop in pairwise([0, *(turn[1:] != turn[:-1]).nonzero()[0] + 1, len(turn)]):
        some = weighed[start:stop]
        rows = text[some]
        shortened = _without(rated, rows, pieces.tokens[some], pieces.tokens[some + 1])
        without = predictor.extractor.measure(predictor.extractor.rater.rate_again(shortened))
        pulls[some] = log_odds[rows] - predictor.decide(without)
        _note_sources(some, rows, whole, without.values, changes, sources)
    return Pulls(pieces, pulls, sources)


def _affordable(rated: Rated, pieces: Pieces, text: Ints, sizes: Ints) -> Ints:
    if len(rated.tokens.items) ** 2 <= MAX_TOKENS_READ or sizes.max() ** 2 <= MAX_TOKENS_READ:
        return np.arange(len(text))
    strength = np.add.reduceat(np.nansum(np.abs(rated.values), axis=0), pieces.tokens[:-1])
    rank = np.empty(len(text), np.int64)
    rank[np.lexsort((-strength, text))] = np.arange(len(text)) - pieces.first[text]
    return np.flatnonzero(rank * sizes < MAX_TOKENS_READ)


def _without(rated: Rated, rows: Ints, starts: Ints, stops: Ints) -> Rated:
    """A copy of each of these texts, less its tokens from ``starts`` up to ``stops``."""
    items, first = rated.tokens.items, rated.tokens.first
    gaps = stops - starts
    sizes = first[rows + 1] - first[rows] - gaps
    ends = np.concatenate([[0], sizes.cumsum()])
    shifts = first[rows] - ends[:-1]
    kept = np.arange(ends[-1]) + shifts.repeat(sizes)
    kept += gaps.repeat(sizes) * (kept >= starts.repeat(sizes))
    cuts = None
    if rated.segments is not None:
        cuts = rated.segments[:-1].reshape(-1, 3)[rows].T
        cuts = np.append((cuts - (cuts - starts).clip(0, gaps) - shifts).T, ends[-1])
    tokens = rated.tokens._replace(items=items.take(kept), first=ends)
    return rated._replace(tokens=tokens, segments=cuts)


@kernel
def _note_sources(
    pieces: Ints, rows: Ints, whole: Floats, without: Floats, changes: Floats, sources: Ints
) -> None:
    for i in range(len(pieces)):
        for feature in range(whole.shape[1]):
            left = np.inf if np.isnan(without[i, feature]) else without[i, feature]
            change = abs(whole[rows[i], feature] - left)
            if change > changes[rows[i], feature]:
                changes[rows[i], feature], sources[rows[i], feature] = change, pieces[i]


def strongest_words(predictor: Predictor, rated: Rated, measured: Measured, n: int) -> NDArray[Any]:
    """For each text, up to ``n`` pieces that pull towards its label, the strongest first."""
    (_, first, spans), pulls, _ = weigh(predictor, rated, measured)
    text = np.repeat(np.arange(len(first) - 1), np.diff(first))
    towards = pulls[np.arange(len(text)), predictor.decide(measured).argmax(1)[text]]
    order = np.lexsort((-towards, text))
    order = order[(np.arange(len(text)) - first[text] < n) & (towards[order] > 0)]
    chosen, bounds = spans[order].tolist(), np.searchsorted(text[order], np.arange(len(first)))
    texts = zip(rated.chunk.strings(), pairwise(bounds.tolist()), strict=True)
    return np.array([", ".join(t[a:b] for a, b in chosen[i:j]) for t, (i, j) in texts], object)
