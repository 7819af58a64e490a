"""Putting together the explanations of one chunk of texts."""

from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise
from typing import Any

import numpy as np

from sail._core.arrays import Floats
from sail.features.traits import turns
from sail.model.explanation.explanation import Explanation
from sail.model.explanation.parts import Columns, Contrast, Contribution, Parts, Piece, Reason
from sail.model.explanation.pieces import KINDS
from sail.model.explanation.weights import Weights, weigh
from sail.model.predictor import Predictor
from sail.nbtree.forest import softmax
from sail.scorers.tokens import ScoredTokens, TokenScorer
from sail.strength.model import StrengthModel
from sail.strength.trace import Trace
from sail.text.keys import MISSING
from sail.text.tokens import TAGS, Flag, Kind, Tokens

_KINDS, _TAGS = np.array(KINDS, object), np.array(list(TAGS), object)


def explanations(
    scored: ScoredTokens,
    scorer: TokenScorer,
    predictor: Predictor,
    sarcasm: Predictor | None,
    classes: tuple[Any, ...],
) -> list[Explanation]:
    texts, names = scored.chunk.strings(), predictor.feature_set.names
    measured = predictor.feature_set.measure(scored)
    log_odds = predictor.decide(measured)
    weights = weigh(scored, measured, scorer, predictor)
    labels, probabilities = log_odds.argmax(1).tolist(), _tuples(softmax(log_odds))
    baselines = _tuples(log_odds - weights.of_features.sum(axis=1))
    pieces = _pieces(texts, scored.tokens, weights)
    reasons = _reasons(names, measured.values, weights, pieces[0])
    paths = predictor.forest.paths(measured.values)
    blank, n = set(measured.blank.tolist()), len(names)
    contrasts = _contrasts(scored)
    trace = _Traces(scored.tokens, texts).of
    sarcastic = softmax(sarcasm.log_odds(scored))[:, 1].tolist() if sarcasm else [None] * len(texts)
    return [
        Explanation(
            text=texts[row],
            label=classes[labels[row]],
            classes=classes,
            probabilities=probabilities[row],
            sarcasm=sarcastic[row],
            baseline=baselines[row],
            pieces=Parts(Piece, pieces, range(start, end)),
            reasons=[] if row in blank else Parts(Reason, reasons, range(n * row, n * (row + 1))),
            contrast=contrasts.get(row),
            path=[] if row in blank else [t.describe(names[t.feature]) for t in paths[row]],
            trace=partial(trace, row),
        )
        for row, (start, end) in enumerate(pairwise(weights.pieces.first.tolist()))
    ]


def _tuples(matrix: Floats) -> list[Contribution]:
    """Return the rows as tuples. Going by columns spares making a list for each row."""
    return list(zip(*matrix.T.tolist(), strict=True))


def _pieces(texts: list[str], tokens: Tokens, weights: Weights) -> Columns:
    """Return the fields of each `Piece`."""
    bounds, _, text, spans, kinds, _ = weights.pieces
    owners, (starts, ends) = np.array(texts, object)[text].tolist(), spans.T.tolist()
    strings = [owner[start:end] for owner, start, end in zip(owners, starts, ends, strict=True)]
    tags = _TAGS[tokens.items["tag"][bounds[:-1]]].tolist()
    negated = np.logical_or.reduceat(tokens.items["flags"] & Flag.NEGATED.value != 0, bounds[:-1])
    words: list[tuple[str, ...]] = [()] * len(strings)
    token_spans = tokens.spans()
    for i in np.flatnonzero(kinds == Kind.HASHTAG.value).tolist():
        within = token_spans[bounds[i] + 1 : bounds[i + 1]].tolist()
        words[i] = tuple(owners[i][start:end] for start, end in within)
    pulls = _tuples(weights.of_pieces)
    return strings, starts, ends, _KINDS[kinds].tolist(), tags, negated.tolist(), words, pulls


def _reasons(names: list[str], values: Floats, weights: Weights, strings: list[str]) -> Columns:
    """Return the fields of each `Reason`, text after text, and the strongest first in each."""
    order = (-np.abs(weights.of_features).max(axis=2)).argsort(axis=1, kind="stable")
    cells = np.arange(len(values)).repeat(len(names)), order.ravel()
    features = [names[feature] for feature in order.ravel().tolist()]
    numbers = np.where(np.isnan(values), np.array(None), values)[cells].tolist()
    sources = [strings[i] if i != MISSING else "" for i in weights.sources[cells].tolist()]
    return features, numbers, sources, _tuples(weights.of_features[cells])


@dataclass
class _Traces:
    """SentiStrength's traces cost as much as all the rest, so they wait until one is read."""

    tokens: Tokens
    texts: list[str]

    @cached_property
    def _all(self) -> list[Trace]:
        return StrengthModel.bundled().traces(self.tokens, self.texts)

    def of(self, row: int) -> Trace:
        return self._all[row]


def _contrasts(scored: ScoredTokens) -> dict[int, Contrast]:
    found, cuts, valences = turns(scored)
    if not found.any():
        return {}
    spans, first = scored.tokens.spans(), scored.tokens.first

    def side(start: int, end: int) -> tuple[int, int]:
        return int(spans[start, 0]), int(spans[end - 1, 1])

    return {
        row: Contrast(
            side(first[row], cuts[row]), side(cuts[row], first[row + 1]), *valences[row].tolist()
        )
        for row in np.flatnonzero(found).tolist()
    }
