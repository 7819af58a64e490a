"""Putting together the explanations of one chunk of texts."""

from itertools import pairwise, starmap
from typing import Any

import numpy as np

from sail.features.traits import turns
from sail.model.explanation.explanation import Explanation
from sail.model.explanation.parts import Contrast, Piece, Reason
from sail.model.explanation.pulls import Pulls, weigh
from sail.model.predictor import Predictor
from sail.nbtree.forest import softmax
from sail.scorers.tokens import Rated, Rater
from sail.strength.model import StrengthModel
from sail.text.keys import MISSING
from sail.text.tokens import TAGS, Flag, Kind

_KINDS = [kind.name.lower() for kind in Kind]
_NO_WORDS: tuple[str, ...] = ()


def explanations(
    predictor: Predictor, sarcasm: Predictor | None, classes: tuple[Any, ...], rated: Rated
) -> list[Explanation]:
    texts, names = rated.chunk.strings(), predictor.extractor.names
    values, blank, _ = measured = predictor.extractor.measure(rated)
    baselines, feature_pulls = predictor.forest.contributions(values)
    baselines[blank], feature_pulls[blank] = predictor.blank, 0
    paths = predictor.forest.paths(values)
    probabilities = softmax(predictor.decide(measured))
    strongest = (-np.abs(feature_pulls).max(axis=2)).argsort(axis=1, kind="stable").tolist()
    pulls = weigh(predictor, rated, measured)
    pieces = _pieces(texts, rated, pulls)
    contrasts = _contrasts(predictor.extractor.rater, rated)
    traces = StrengthModel.bundled().traces(rated.tokens, texts)
    sarcastic = softmax(sarcasm.log_odds(rated))[:, 1].tolist() if sarcasm else [None] * len(texts)

    def reasons(row: int) -> list[Reason]:
        value, source, pull = (
            values[row].tolist(),
            pulls.sources[row].tolist(),
            feature_pulls[row].tolist(),
        )
        return [
            Reason(
                names[f],
                value[f] if value[f] == value[f] else None,
                pieces[source[f]].text if source[f] != MISSING else "",
                tuple(pull[f]),
            )
            for f in strongest[row]
        ]

    no_evidence = set(blank.tolist())
    return [
        Explanation(
            text=texts[row],
            label=classes[probabilities[row].argmax()],
            classes=classes,
            probabilities=tuple(probabilities[row].tolist()),
            sarcasm=sarcastic[row],
            baseline=tuple(baselines[row].tolist()),
            pieces=pieces[start:end],
            reasons=[] if row in no_evidence else reasons(row),
            contrast=contrasts.get(row),
            path=[] if row in no_evidence else [t.describe(names[t.feature]) for t in paths[row]],
            strength=traces[row],
        )
        for row, (start, end) in enumerate(pairwise(pulls.pieces.first.tolist()))
    ]


def _pieces(texts: list[str], rated: Rated, pulls: Pulls) -> list[Piece]:
    bounds, first, spans = (part.tolist() for part in pulls.pieces)
    items, of_pieces = rated.tokens.items, pulls.of_pieces.tolist()
    kinds, tags = items["kind"].tolist(), items["tag"].tolist()
    negated, token_spans = (items["flags"] & Flag.NEGATED.value).tolist(), rated.tokens.spans()
    pieces = []
    for text, own in zip(texts, starmap(range, pairwise(first)), strict=True):
        for i in own:
            head, stop, (start, end) = bounds[i], bounds[i + 1], spans[i]
            name, words = _KINDS[kinds[head]], _NO_WORDS
            if name == "hashtag":
                words = tuple(text[a:b] for a, b in token_spans[head + 1 : stop].tolist())
            elif stop > head + 1:
                name = "phrase"
            tag, denied, pull = TAGS[tags[head]], any(negated[head:stop]), tuple(of_pieces[i])
            pieces.append(Piece(text[start:end], start, end, name, tag, denied, words, pull))
    return pieces


def _contrasts(rater: Rater, rated: Rated) -> dict[int, Contrast]:
    found, cuts, valences = turns(rater, rated)
    if not found.any():
        return {}
    spans, first = rated.tokens.spans(), rated.tokens.first

    def side(start: int, end: int) -> tuple[int, int]:
        return int(spans[start, 0]), int(spans[end - 1, 1])

    return {
        row: Contrast(
            side(first[row], cuts[row]), side(cuts[row], first[row + 1]), *valences[row].tolist()
        )
        for row in np.flatnonzero(found).tolist()
    }
