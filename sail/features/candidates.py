"""Every feature that a model may select."""

from collections.abc import Iterator, Sequence
from itertools import product

from sail.features.feature import (
    ALL,
    CUT_SPANS,
    FROM_HASHTAG,
    IN_PHRASE,
    NEGATED,
    TAG_SELECTORS,
    Feature,
    Form,
    Measure,
    Span,
    Statistic,
)
from sail.features.spans import first_of_pair
from sail.scorers import characters, strength
from sail.scorers.base import Rating
from sail.scorers.tokens import TokenScorer

PAPER_SPANS = (Span.WHOLE, Span.PREFIX_2, Span.SUFFIX_2, Span.PREFIX_3, Span.SUFFIX_3)
PHRASE_SPANS = (Span.TARGET, Span.WHOLE)
# These are cut where a rule finds a place, and not a fixed number of tokens from the end.
FOUND_SPANS = tuple(span for span in CUT_SPANS if span not in PAPER_SPANS)
AROUND_PHRASE = (Span.BEFORE_TARGET, Span.AFTER_TARGET)
TARGET_SPANS = (Span.WHOLE, Span.TARGET_CLAUSE)
AROUND_TARGET = (Span.CLAUSE_BEFORE_TARGET, Span.CLAUSE_AFTER_TARGET, Span.NEAR_TARGET)


def candidates(
    scorer: TokenScorer, full: Sequence[Span], brief: Sequence[Span] = ()
) -> list[Feature]:
    """List the features: with every selector for the ``full`` spans, and none for the ``brief``."""
    ratings = [r for r in scorer.ratings if r.lexicon not in (characters.NAME, strength.NAME)]
    character_scorer = scorer.scorers.get("characters")
    features: list[Feature] = []
    for span in (*full, *brief):
        for rating in ratings:
            features += _lexicon_features(rating, span, selective=span in full)
        if span in full and isinstance(character_scorer, characters.CharacterScorer):
            features += _character_features(character_scorer, span)
        if "strength" in scorer.scorers:
            features += _strength_features(span)
    cuts = [span for span in brief if span in FOUND_SPANS and span == first_of_pair(span)]
    for rating in ratings:
        if cuts and rating.ngram == 1:
            features += _contrast_features(rating, cuts)
    return features


def _plain_and_normalised(family: str, measure: Measure) -> Iterator[Feature]:
    yield Feature(family, measure, measure)
    if measure.selector != ALL:
        yield Feature(family, measure, measure._replace(selector=ALL), Form.NORMALISED)


def _lexicon_features(rating: Rating, span: Span, selective: bool) -> Iterator[Feature]:
    """Yield the features of section 2.2.3 of the paper."""
    selectors = [ALL]
    if selective:
        selectors += [IN_PHRASE, NEGATED, FROM_HASHTAG]
    if selective and rating.ngram == 1:
        selectors += TAG_SELECTORS
    for selector, statistic in product(selectors, Statistic):
        yield from _plain_and_normalised("lexica", Measure(rating, statistic, selector, span))


def _character_features(scorer: characters.CharacterScorer, span: Span) -> Iterator[Feature]:
    """Yield the frequencies of section 2.4. Normalising makes them relative frequencies."""
    words = [(characters.TOKENS, Statistic.SUM), (characters.LETTERS, Statistic.SUM)]
    capitals = [*words, (characters.CAPITALS, Statistic.SUM)]
    runs = [
        *words,
        *product([characters.LONGEST_RUN], (Statistic.MAXIMUM, Statistic.MEAN, Statistic.SUM)),
    ]
    for family, selector, measures in (
        ("length", ALL, words),
        ("capitals", "capitalised words", capitals),
        ("capitals", "words with an inner capital", capitals),
        ("capitals", "words in capitals", capitals),
        ("repetition", "elongated words", runs),
        ("punctuation", "punctuation", runs),
        ("emoticons", "emoticons", words[:1]),
        ("emoticons", "emoji", words[:1]),
    ):
        for rating, statistic in measures:
            yield from _plain_and_normalised(family, Measure(rating, statistic, selector, span))
    for sign, family in scorer.signs.items():
        uses = Measure(characters.sign_rating(sign), Statistic.SUM, span=span)
        yield Feature(family, uses, uses)


def strength_scores(span: Span) -> list[Feature]:
    """Return SentiStrength's positive score and its negative score."""
    positive = Measure(strength.POSITIVE, Statistic.MAXIMUM, span=span)
    negative = Measure(strength.NEGATIVE, Statistic.MINIMUM, span=span)
    return [Feature(strength.NAME, measure, measure) for measure in (positive, negative)]


def _strength_features(span: Span) -> list[Feature]:
    positive, negative = strength_scores(span)
    return [positive, negative, Feature(strength.NAME, positive.a, negative.a, Form.TOTAL)]


def _contrast_features(rating: Rating, cuts: Sequence[Span]) -> Iterator[Feature]:
    """Yield a rating's shift across each cut, and the clash of praise with a bad situation."""

    def clash(praise: Span, situation: Span) -> Feature:
        highest = Measure(rating, Statistic.MAXIMUM, span=praise)
        lowest = Measure(rating, Statistic.MINIMUM, span=situation)
        return Feature("lexica", highest, lowest, Form.CLASH)

    yield clash(Span.WHOLE, Span.WHOLE)
    for before in cuts:
        after = Span(before + 1)
        yield clash(before, after)
        yield clash(after, before)
        for statistic in (Statistic.SUM, Statistic.MEAN, Statistic.AMPLITUDE):
            later = Measure(rating, statistic, span=after)
            yield Feature("lexica", later, later._replace(span=before), Form.SHIFT)
