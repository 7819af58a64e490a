"""Everything about one chunk of texts, as arrays that its explanations share."""

from functools import cached_property
from math import isnan
from typing import Any

import numpy as np

from sail._core.arrays import Floats, Ints
from sail.features.traits import turns
from sail.model.explanation.parts import Contrast, Parts, Piece, Reason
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


class Tables:
    """The methods take a text's row, and make Python objects only of that text's results."""

    def __init__(
        self,
        scored: ScoredTokens,
        scorer: TokenScorer,
        predictor: Predictor,
        sarcasm: Predictor | None,
        classes: tuple[Any, ...],
    ) -> None:
        measured = predictor.feature_set.measure(scored)
        log_odds = predictor.decide(measured)
        weights = weigh(scored, measured, scorer, predictor)
        self.texts, self.classes = scored.chunk.strings(), classes
        self.labels = [classes[label] for label in log_odds.argmax(1).tolist()]
        self.probabilities = softmax(log_odds)
        self.baselines = log_odds - weights.of_features.sum(axis=1)
        self.sarcasm = softmax(sarcasm.log_odds(scored))[:, 1] if sarcasm else None
        self._tokens, self._turns = scored.tokens, turns(scored)
        self._names, self._blank = predictor.feature_set.names, set(measured.blank.tolist())
        self._forest, self._values = predictor.forest, measured.values
        self._first_piece = weights.pieces.first.tolist()
        self._pieces = _PieceTable(self.texts, scored.tokens, weights)
        self._reasons = _ReasonTable(self._names, measured.values, weights, self._pieces)

    def pieces(self, row: int) -> Parts[Piece]:
        return Parts(self._pieces.read, range(*self._first_piece[row : row + 2]))

    def reasons(self, row: int) -> Parts[Reason]:
        n = 0 if row in self._blank else len(self._names)
        return Parts(self._reasons.read, range(n * row, n * (row + 1)))

    def path(self, row: int) -> list[str]:
        tests = [] if row in self._blank else self._forest.paths(self._values[row : row + 1])[0]
        return [test.describe(self._names[test.feature]) for test in tests]

    def contrast(self, row: int) -> Contrast | None:
        found, cuts, valences = self._turns
        if not found[row]:
            return None
        spans, (start, end) = self._pieces.token_spans, self._tokens.first[row : row + 2]
        before = int(spans[start, 0]), int(spans[cuts[row] - 1, 1])
        after = int(spans[cuts[row], 0]), int(spans[end - 1, 1])
        return Contrast(before, after, *valences[row].tolist())

    @cached_property
    def traces(self) -> list[Trace]:
        """SentiStrength's traces cost more than all the rest, so they wait until one is read."""
        return StrengthModel.bundled().traces(self._tokens, self.texts)


class _PieceTable:
    def __init__(self, texts: list[str], tokens: Tokens, weights: Weights) -> None:
        self._texts, self._tokens = texts, tokens
        self._pieces, self._pulls = weights.pieces, weights.of_pieces

    @cached_property
    def token_spans(self) -> Ints:
        return self._tokens.spans()

    @cached_property
    def strings(self) -> list[str]:
        owners, (starts, ends) = self._pieces.text.tolist(), self._pieces.spans.T.tolist()
        places = zip(owners, starts, ends, strict=True)
        return [self._texts[owner][start:end] for owner, start, end in places]

    @cached_property
    def _fields(self) -> list[list[Any]]:
        """A list for each field of `Piece` but the last."""
        (bounds, _, owners, spans, kinds, _), items = self._pieces, self._tokens.items
        tags = _TAGS[items["tag"][bounds[:-1]]]
        negated = np.logical_or.reduceat(items["flags"] & Flag.NEGATED.value != 0, bounds[:-1])
        words: list[tuple[str, ...]] = [()] * len(kinds)
        for i in np.flatnonzero(kinds == Kind.HASHTAG.value).tolist():
            within = self.token_spans[bounds[i] + 1 : bounds[i + 1]].tolist()
            words[i] = tuple(self._texts[owners[i]][start:end] for start, end in within)
        arrays = *spans.T, _KINDS[kinds], tags, negated
        return [self.strings, *(array.tolist() for array in arrays), words]

    def read(self, start: int, stop: int) -> list[Piece]:
        pulls = map(tuple, self._pulls[start:stop].tolist())
        return list(map(Piece, *[field[start:stop] for field in self._fields], pulls))


class _ReasonTable:
    """It has a row for each feature of each text, and a text's strongest feature comes first."""

    def __init__(
        self, names: list[str], values: Floats, weights: Weights, pieces: _PieceTable
    ) -> None:
        order = (-np.abs(weights.of_features).max(axis=2)).argsort(axis=1, kind="stable")
        cells = np.arange(len(values)).repeat(len(names)), order.ravel()
        self._names, self._pieces = names, pieces
        self._columns = cells[1], values[cells], weights.sources[cells], weights.of_features[cells]

    def read(self, start: int, stop: int) -> list[Reason]:
        columns = [column[start:stop].tolist() for column in self._columns]
        return [
            Reason(
                self._names[feature],
                None if isnan(value) else value,
                "" if source == MISSING else self._pieces.strings[source],
                tuple(pull),
            )
            for feature, value, source, pull in zip(*columns, strict=True)
        ]
