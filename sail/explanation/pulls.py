"""How far each piece of a text moves the model: its log-odds, less those with the piece unrated."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sail.arrays import Floats, Ints
from sail.features.rater import Rated
from sail.predictor import Predictor
from sail.text.keys import MISSING
from sail.text.tokens import Flag, Tokens

# Each piece costs a pass over its text, so in a long text only this many, the most strongly
# rated, are weighed.
MAX_WEIGHED = 100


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
    opens = items["flags"] & Flag.FROM_HASHTAG == 0
    opens[1:] &= phrase_end[:-1] <= position[1:]
    starts = np.flatnonzero(opens)
    spans = tokens.spans()
    spans = np.stack([spans[starts, 0], np.maximum.reduceat(spans[:, 1], starts)], axis=1)
    return Pieces(np.append(starts, len(items)), np.searchsorted(starts, tokens.first), spans)


def weigh(predictor: Predictor, rated: Rated) -> Pulls:
    pieces = pieces_of(rated.tokens)
    text = np.repeat(np.arange(len(pieces.first) - 1), np.diff(pieces.first))
    size = np.add.reduceat(np.abs(np.nan_to_num(rated.values)).sum(axis=0), pieces.tokens[:-1])
    rank = np.empty(len(text), np.int64)
    rank[np.lexsort((-size, text))] = np.arange(len(text)) - pieces.first[text]
    token_rank = np.repeat(rank, np.diff(pieces.tokens))
    bigram_rows = [
        [row] for rating, row in predictor.extractor.rater.row.items() if rating.ngram == 2
    ]

    whole, blank = predictor.extractor.measure(rated)
    log_odds = predictor.forest.log_odds(whole)
    pulls = np.zeros((len(text), log_odds.shape[1]))
    sources, changes = np.full(whole.shape, MISSING), np.zeros(whole.shape, np.float32)
    values, without = rated.values.copy(), whole.copy()
    # Round r takes the r-th piece out of every text at once.
    for r in range(min(rank.max(initial=-1) + 1, MAX_WEIGHED)):
        hidden, piece = np.flatnonzero(token_rank == r), np.flatnonzero(rank == r)
        values[:, hidden] = np.nan
        if bigram_rows:
            values[bigram_rows, hidden - 1] = np.nan
        measured = predictor.extractor.plan.measure(rated._replace(values=values)).values
        without[:, : measured.shape[1]] = measured
        touched = np.append(hidden, hidden - 1)
        values[:, touched] = rated.values[:, touched]
        rows = text[piece]
        pulls[piece] = log_odds[rows] - predictor.forest.log_odds(without[rows])
        change = np.abs(whole[rows] - np.where(np.isnan(without[rows]), np.inf, without[rows]))
        sources[rows] = np.where(change > changes[rows], piece[:, None], sources[rows])
        changes[rows] = np.fmax(change, changes[rows])
    pulls[np.isin(text, blank)] = 0
    return Pulls(pieces, pulls, sources)


def strongest_words(predictor: Predictor, rated: Rated, n: int) -> NDArray[Any]:
    """For each text, up to ``n`` pieces that pull towards its label, the strongest first."""
    (_, first, spans), pulls, _ = weigh(predictor, rated)
    text = np.repeat(np.arange(len(first) - 1), np.diff(first))
    towards = pulls[np.arange(len(text)), predictor.log_odds(rated).argmax(1)[text]]
    order = np.lexsort((-towards, text))
    order = order[(np.arange(len(text)) - first[text] < n) & (towards[order] > 0)]
    chosen, bounds = spans[order].tolist(), np.searchsorted(text[order], np.arange(len(first)))
    texts = zip(rated.chunk.strings(), pairwise(bounds.tolist()), strict=True)
    return np.array([", ".join(t[a:b] for a, b in chosen[i:j]) for t, (i, j) in texts], object)
