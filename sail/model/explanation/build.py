"""Putting together the explanations of one chunk of texts."""

import math
from itertools import pairwise, starmap
from typing import Any

import numpy as np

from sail.features.traits import turns
from sail.model.explanation.explanation import Explanation
from sail.model.explanation.occlusion import Occlusion, occlude
from sail.model.explanation.parts import Contrast, Piece, Reason
from sail.model.predictor import Predictor
from sail.nbtree.forest import softmax
from sail.scorers.tokens import ScoredTokens, TokenScorer
from sail.strength.model import StrengthModel
from sail.text.keys import MISSING
from sail.text.tokens import TAGS, Flag, Kind

_KINDS = [kind.name.lower() for kind in Kind]
_NO_WORDS: tuple[str, ...] = ()


def explanations(
    scored: ScoredTokens,
    scorer: TokenScorer,
    predictor: Predictor,
    sarcasm: Predictor | None,
    classes: tuple[Any, ...],
) -> list[Explanation]:
    texts, names = scored.chunk.strings(), predictor.feature_set.names
    measured = predictor.feature_set.measure(scored)
    values, blank, _ = measured
    baselines, contributions = predictor.forest.contributions(values)
    baselines[blank] = predictor.blank_log_odds
    paths = predictor.forest.paths(values)
    probabilities = softmax(predictor.decide(measured))
    strongest = (-np.abs(contributions).max(axis=2)).argsort(axis=1, kind="stable").tolist()
    occlusion = occlude(scored, measured, scorer, predictor)
    pieces = _pieces(texts, scored, occlusion)
    contrasts = _contrasts(scored)
    traces = StrengthModel.bundled().traces(scored.tokens, texts)
    sarcastic = softmax(sarcasm.log_odds(scored))[:, 1].tolist() if sarcasm else [None] * len(texts)

    def reasons(row: int) -> list[Reason]:
        value = values[row].tolist()
        source = occlusion.sources[row].tolist()
        contribution = contributions[row].tolist()
        return [
            Reason(
                names[f],
                None if math.isnan(value[f]) else value[f],
                "" if source[f] == MISSING else pieces[source[f]].text,
                tuple(contribution[f]),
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
        for row, (start, end) in enumerate(pairwise(occlusion.pieces.first.tolist()))
    ]


def _pieces(texts: list[str], scored: ScoredTokens, occlusion: Occlusion) -> list[Piece]:
    bounds, first, spans = (part.tolist() for part in occlusion.pieces)
    items, contributions = scored.tokens.items, occlusion.contributions.tolist()
    kinds, tags = items["kind"].tolist(), items["tag"].tolist()
    negated, token_spans = (items["flags"] & Flag.NEGATED.value).tolist(), scored.tokens.spans()
    pieces = []
    for text, own in zip(texts, starmap(range, pairwise(first)), strict=True):
        for i in own:
            head, stop, (start, end) = bounds[i], bounds[i + 1], spans[i]
            kind, words = _KINDS[kinds[head]], _NO_WORDS
            if kind == "hashtag":
                words = tuple(text[a:b] for a, b in token_spans[head + 1 : stop].tolist())
            elif stop > head + 1:
                kind = "phrase"
            tag, is_negated = TAGS[tags[head]], any(negated[head:stop])
            towards = tuple(contributions[i])
            pieces.append(Piece(text[start:end], start, end, kind, tag, is_negated, words, towards))
    return pieces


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
