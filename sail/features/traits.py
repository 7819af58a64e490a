"""What a text has in it, apart from its sentiment: negation, emoji, a turn."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sail._core.arrays import Bools, Floats, Ints
from sail.features.feature import Feature, Measure, Span, Statistic
from sail.features.statistics import StatisticsPlan
from sail.scorers.base import Rating
from sail.scorers.strength import NAME, NEGATIVE, POSITIVE
from sail.scorers.tokens import RatingRows, ScoredTokens, TokenScorer
from sail.text.tokens import Flag, Kind, Tokens

# Each side of a turn must have this much total valence, or net strength, with opposite signs.
MIN_CONTRAST = 1.0
MIN_STRENGTH_CONTRAST = 0.5
_NET_STRENGTH = Rating(NAME, "net strength")


class Turns(NamedTuple):
    found: Bools
    token: Ints  # the first token after the turn
    valence: Floats  # texts x (before, after)


@lru_cache(maxsize=2)
def _sides_of_turn(rows: RatingRows) -> StatisticsPlan:
    spans = Span.BEFORE_TURN, Span.AFTER_TURN
    sides = [Measure(rows.valence, Statistic.SUM, span=span) for span in spans]
    return StatisticsPlan([Feature("lexica", side, side) for side in sides], rows)


def _as_net_strength(scored: ScoredTokens) -> ScoredTokens:
    """SentiStrength shows both sides of a turn, where the network mutes the side that loses."""
    rows = [scored.rows.ratings.index(rating) for rating in (POSITIVE, NEGATIVE)]
    net = scored.values[rows].sum(axis=0, keepdims=True)
    return scored._replace(values=net, rows=RatingRows((_NET_STRENGTH,), _NET_STRENGTH))


def turns(scored: ScoredTokens) -> Turns:
    """Find the texts that turn from positive to negative, or the other way."""
    least = MIN_CONTRAST
    if {POSITIVE, NEGATIVE} <= set(scored.rows.ratings):
        scored, least = _as_net_strength(scored), MIN_STRENGTH_CONTRAST
    valence, _, bounds = _sides_of_turn(scored.rows).measure(scored)
    found = np.abs(valence).min(axis=1) >= least
    return Turns(found, bounds[:, Span.AFTER_TURN.value, 0], valence)


def traits_scorer(scorer: TokenScorer) -> TokenScorer:
    """Return a token scorer that computes only the ratings that ``traits`` reads."""
    strengths = {POSITIVE, NEGATIVE}
    return scorer.take(strengths if strengths <= set(scorer.ratings) else {scorer.valence}, False)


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
