"""What a text has in it, apart from its sentiment: negation, emoji, a turn."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sail._core.arrays import Bools, Floats, Ints
from sail.features.feature import Feature, Measure, Span, Statistic
from sail.features.statistics import StatisticsPlan
from sail.scorers.tokens import RatingRows, ScoredTokens
from sail.text.tokens import Flag, Kind, Tokens

MIN_CONTRAST = 1.0  # each side of a turn must have this much total valence, with opposite signs


class Turns(NamedTuple):
    found: Bools
    token: Ints  # the first token after the turn
    valence: Floats  # texts x (before, after)


@lru_cache(maxsize=2)
def _sides_of_turn(rows: RatingRows) -> StatisticsPlan:
    spans = Span.BEFORE_TURN, Span.AFTER_TURN
    sides = [Measure(rows.valence, Statistic.SUM, span=span) for span in spans]
    return StatisticsPlan([Feature("lexica", side, side) for side in sides], rows)


def turns(scored: ScoredTokens) -> Turns:
    """Find the texts that turn from positive to negative, or the other way."""
    valence, _, bounds = _sides_of_turn(scored.rows).measure(scored)
    found = np.abs(valence).min(axis=1) >= MIN_CONTRAST
    return Turns(found, bounds[:, Span.AFTER_TURN.value, 0], valence)


def traits(scored: ScoredTokens) -> dict[str, Bools]:
    tokens = scored.tokens
    return {
        "negation": _count(tokens, tokens.items["flags"] & Flag.NEGATOR != 0) > 0,
        "emoji": _count(tokens, tokens.items["kind"] == Kind.EMOJI) > 0,
        "hashtags": _count(tokens, tokens.items["kind"] == Kind.HASHTAG) > 0,
        "contrast": turns(scored).found,
    }


def _count(tokens: Tokens, flags: Bools) -> Ints:
    return np.diff(np.searchsorted(np.flatnonzero(flags), tokens.first))
