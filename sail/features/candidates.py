"""Every feature that a model may select."""

from collections.abc import Iterator, Sequence
from itertools import product

from sail.features.feature import (
    ALL,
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
from sail.scorers import characters, strength
from sail.scorers.base import Rating
from sail.scorers.tokens import Rater

PAPER_SPANS = (Span.WHOLE, Span.PREFIX_2, Span.SUFFIX_2, Span.PREFIX_3, Span.SUFFIX_3)
PHRASE_SPANS = (Span.TARGET, Span.WHOLE)
FOUND_SPANS = tuple(span for span in Span if Span.SUFFIX_3 < span < Span.BEFORE_TARGET)
AROUND_PHRASE = (Span.BEFORE_TARGET, Span.AFTER_TARGET)


def candidates(rater: Rater, full: Sequence[Span], brief: Sequence[Span] = ()) -> list[Feature]:
    """All features over the ``full`` spans; over the ``brief`` ones, those with no selector."""
    own = (characters.NAME, strength.NAME)
    ratings = [rating for rating in rater.row if rating.lexicon not in own]
    features: list[Feature] = []
    for span in (*full, *brief):
        for rating in ratings:
            features += _lexicon_features(rating, span, selective=span in full)
        if isinstance(source := rater.sources.get("characters"), characters.Characters):
            features += _character_features(source, span) if span in full else ()
        if "strength" in rater.sources:
            features += _strength_features(span)
    cuts = [span for span in brief if span in FOUND_SPANS[::2]]
    if cuts:
        features += (f for r in ratings if r.ngram == 1 for f in _contrast_features(r, cuts))
    return features


def _plain_and_normalised(family: str, measure: Measure) -> Iterator[Feature]:
    yield Feature(family, measure, measure)
    if measure.selector != ALL:
        yield Feature(family, measure, measure._replace(selector=ALL), Form.NORMALISED)


def _lexicon_features(rating: Rating, span: Span, selective: bool) -> Iterator[Feature]:
    """Section 2.2.3 of the paper. Tags select unigrams only."""
    selectors = [ALL]
    if selective:
        selectors += [IN_PHRASE, NEGATED, FROM_HASHTAG, *TAG_SELECTORS * (rating.ngram == 1)]
    for selector, statistic in product(selectors, Statistic):
        yield from _plain_and_normalised("lexica", Measure(rating, statistic, selector, span))


def _character_features(source: characters.Characters, span: Span) -> Iterator[Feature]:
    """Section 2.4: frequencies, which normalised are relative frequencies."""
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
    for sign, family in source.signs.items():
        uses = Measure(characters.sign_rating(sign), Statistic.SUM, span=span)
        yield Feature(family, uses, uses)


def _strength_features(span: Span) -> Iterator[Feature]:
    positive = Measure(strength.POSITIVE, Statistic.MAXIMUM, span=span)
    negative = Measure(strength.NEGATIVE, Statistic.MINIMUM, span=span)
    yield Feature(strength.NAME, positive, positive)
    yield Feature(strength.NAME, negative, negative)
    yield Feature(strength.NAME, positive, negative, Form.TOTAL)


def _contrast_features(rating: Rating, cuts: Sequence[Span]) -> Iterator[Feature]:
    """How a rating shifts across each cut, and praise on one side of a bad thing on the other."""
    for before, after in [(Span.WHOLE, Span.WHOLE), *((cut, Span(cut + 1)) for cut in cuts)]:
        for praise, situation in dict.fromkeys([(before, after), (after, before)]):
            highest = Measure(rating, Statistic.MAXIMUM, span=praise)
            yield Feature(
                "lexica", highest, Measure(rating, Statistic.MINIMUM, span=situation), Form.CLASH
            )
        for statistic in (Statistic.SUM, Statistic.MEAN, Statistic.AMPLITUDE) * (before != after):
            later = Measure(rating, statistic, span=after)
            yield Feature("lexica", later, later._replace(span=before), Form.SHIFT)
