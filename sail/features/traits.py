"""What a text has in it, apart from its sentiment: English words, negation, emoji, a turn."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sail._core.arrays import Bools, Floats, Ints
from sail.features.feature import Feature, Measure, Span, Statistic
from sail.features.statistics import Plan
from sail.scorers.tokens import Rated, Rater
from sail.text.batch import Batch
from sail.text.keys import MISSING
from sail.text.preprocess import preprocess
from sail.text.tokens import Flag, Kind, Tokens

LEAST_CONTRAST = 1.0  # the total valence that each side of a turn must have, one up and one down


class Turns(NamedTuple):
    found: Bools
    token: Ints  # the first after the turn
    valence: Floats  # texts x (before, after)


@lru_cache(maxsize=2)
def _sides(rater: Rater) -> Plan:
    spans = Span.BEFORE_TURN, Span.AFTER_TURN
    sides = [Measure(rater.valence, Statistic.SUM, span=span) for span in spans]
    return Plan([Feature("lexica", side, side) for side in sides], rater)


def turns(rater: Rater, rated: Rated) -> Turns:
    valence, _, bounds = _sides(rater).measure(rated)
    found = np.abs(valence).min(axis=1) >= LEAST_CONTRAST
    return Turns(found, bounds[:, Span.AFTER_TURN.value, 0], valence)


def traits(rater: Rater, rated: Rated) -> dict[str, Bools]:
    tokens = rated.tokens
    return {
        "negation": _count(tokens, tokens.items["flags"] & Flag.NEGATOR != 0) > 0,
        "emoji": _count(tokens, tokens.items["kind"] == Kind.EMOJI) > 0,
        "hashtags": _count(tokens, tokens.items["kind"] == Kind.HASHTAG) > 0,
        "contrast": turns(rater, rated).found,
    }


def english_share(rater: Rater, chunk: Batch) -> Floats:
    tokens = preprocess(chunk, rater.language, tags=False)
    items = tokens.items
    is_word = (items["kind"] == Kind.WORD) & (items["flags"] & Flag.FROM_HASHTAG == 0)
    is_english = is_word & (items["word"] != MISSING) & rater.language.is_english[items["word"]]
    with np.errstate(invalid="ignore"):
        return _count(tokens, is_english) / _count(tokens, is_word)


def _count(tokens: Tokens, flags: Bools) -> Ints:
    return np.diff(np.searchsorted(np.flatnonzero(flags), tokens.first))
