"""Writing a feature's value as a sum, with one term for each token that made it."""

from functools import lru_cache

import numpy as np

from sail._core.arrays import Bools, Floats, Ints
from sail.features.feature import (
    FLAG_SHIFT,
    KIND_SHIFT,
    SELECTORS,
    Feature,
    Form,
    Measure,
    Statistic,
)
from sail.features.statistics import StatisticsPlan
from sail.scorers.messages import handed_back
from sail.scorers.network import ContextLexicon
from sail.scorers.strength import NEGATIVE, POSITIVE
from sail.scorers.tokens import RatingRows, ScoredTokens, TokenScorer

_NO_STRENGTH = {POSITIVE: 1, NEGATIVE: -1}  # what SentiStrength gives a word that is neutral


class Terms:
    """The terms of any feature, for the tokens of one chunk."""

    def __init__(self, scored: ScoredTokens, scorer: TokenScorer) -> None:
        items, first, _, _ = scored.tokens
        self._scored = scored
        self._networks = [s for s in scorer.scorers.values() if isinstance(s, ContextLexicon)]
        # A network reads a marked phrase and each of its sides as separate texts.
        cuts = first if scored.segments is None else scored.segments
        self._parts = scored.tokens._replace(first=cuts)
        self._text = np.arange(len(first) - 1).repeat(np.diff(first))
        tags, kinds, flags = (items[field].astype(np.int64) for field in ("tag", "kind", "flags"))
        self._marks = 1 << tags | 1 << KIND_SHIFT + kinds | flags << FLAG_SHIFT

    def of(self, feature: Feature) -> Floats:
        """Return each token's term. A text's terms add up to its value, less that of no words."""
        terms_a, a = self._of_measure(feature.a)
        if feature.form == Form.PLAIN:
            return terms_a
        terms_b, b = self._of_measure(feature.b)
        if feature.form == Form.NORMALISED:
            return terms_a / np.where(b == 0, np.inf, b)[self._text]
        if feature.form == Form.SHIFT:
            return terms_a - terms_b
        if feature.form == Form.TOTAL:
            return terms_a + terms_b
        return np.where((a < -b)[self._text], terms_a, -terms_b)

    def _of_measure(self, measure: Measure) -> tuple[Floats, Floats]:
        """Return each token's term, and each text's value."""
        scored, rating = self._scored, measure.rating
        measured = _every_statistic(measure, scored.rows).measure(scored)
        value = measured.values[:, measure.statistic]
        ratings = scored.values[scored.rows.ratings.index(rating)]
        (read,) = np.nonzero(self._selected(measure, measured.bounds) & ~np.isnan(ratings))
        terms = np.zeros(len(ratings), np.float32)
        if measure.statistic == Statistic.COUNT:
            terms[read] = 1
        else:
            slopes = np.zeros_like(terms)
            slopes[read] = _slopes(
                measure.statistic, ratings[read], self._text[read], measured.values
            )
            terms[read] = slopes[read] * (ratings[read] - _NO_STRENGTH.get(rating, 0))
            for network in self._networks:
                if rating in network.ratings:
                    terms += handed_back(network, self._parts, rating, slopes)
        if rating.ngram == 2:
            terms = (terms + np.roll(terms, 1)) / 2
        return terms, value

    def _selected(self, measure: Measure, bounds: Ints) -> Bools:
        """Find the tokens, or the first tokens of the bigrams, that a measure reads."""
        wanted = SELECTORS[measure.selector]
        place, (start, end) = np.arange(len(self._text)), bounds[:, measure.span].T
        selected: Bools = self._marks & wanted == wanted
        selected &= place >= start[self._text]
        selected &= place < end[self._text] - (measure.rating.ngram - 1)
        return selected & np.roll(self._marks & wanted == wanted, 1 - measure.rating.ngram)


@lru_cache(maxsize=2048)
def _every_statistic(measure: Measure, rows: RatingRows) -> StatisticsPlan:
    measures = [measure._replace(statistic=statistic) for statistic in Statistic]
    return StatisticsPlan([Feature("", each, each) for each in measures], rows)


def _slopes(statistic: Statistic, ratings: Floats, text: Ints, statistics: Floats) -> Floats:
    """Return the derivative of a statistic by each of the ratings that it reads.

    The slopes times the ratings add up to the statistic. ``statistics`` has every one of each text.
    """

    def of_text(which: Statistic) -> Floats:
        return statistics[:, which][text]

    def of_extreme(which: Statistic) -> Floats:
        """Ratings that tie share the slope."""
        is_extreme = ratings == of_text(which)
        return is_extreme / np.bincount(text, is_extreme)[text]

    if statistic == Statistic.SUM:
        return np.ones_like(ratings)
    if statistic == Statistic.MEAN:
        return 1 / of_text(Statistic.COUNT)
    if statistic == Statistic.RANGE:
        return of_extreme(Statistic.MAXIMUM) - of_extreme(Statistic.MINIMUM)
    if statistic in (Statistic.VARIANCE, Statistic.DEVIATION):
        slopes = (ratings - of_text(Statistic.MEAN)) / of_text(Statistic.COUNT)
        divisor = of_text(statistic) if statistic == Statistic.DEVIATION else 1
        return slopes / np.where(of_text(statistic) > 0, divisor, np.inf)
    return of_extreme(statistic)
