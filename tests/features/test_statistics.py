import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sail.features.candidates import AROUND_TARGET, FOUND_SPANS, PAPER_SPANS, candidates
from sail.features.feature import TAG_SELECTORS, Feature, Form, Measure, Span, Statistic
from sail.features.statistics import StatisticsPlan
from sail.lexicon.lexicon import Condition, Lexicon
from sail.scorers.base import Rating
from sail.scorers.characters import CharacterScorer
from sail.scorers.strength import StrengthScorer
from sail.scorers.table import TableScorer
from sail.scorers.tokens import TokenScorer
from sail.strength.model import StrengthModel
from sail.text.batch import as_batch
from sail.text.language import english
from sail.text.targets import Targets
from sail.text.tokens import Flag

ENTRIES = {"love": 3, "good": 2, "rain": -1, "awful": -3, "so good": 4, "good rain": 0.5}
VALENCE = Rating("tiny", "valence")
WORDS = [*ENTRIES, "not", "the", "but", ",", "!", "#goodrain", "fed up", "😀", "@ann"]


@pytest.fixture(scope="module")
def scorer():
    values = np.array([[value] for value in ENTRIES.values()], np.float32)
    lexicon = Lexicon("tiny", ("valence",), list(ENTRIES), values, np.full(6, Condition.ANY))
    sources = {
        "table": TableScorer.of([lexicon], english()),
        "characters": CharacterScorer({"!": "punctuation", ":)": "emoticons"}),
        "strength": StrengthScorer(StrengthModel.bundled()),
    }
    return TokenScorer(english(), sources, VALENCE)


@pytest.fixture(scope="module")
def measure(scorer):
    features = candidates(scorer, PAPER_SPANS, FOUND_SPANS)
    plan, names = StatisticsPlan(features, scorer.rows), [feature.name for feature in features]
    assert len(set(names)) == len(names)
    return lambda text: dict(
        zip(names, plan.measure(scorer.score(as_batch([text]))).values[0], strict=True)
    )


def slowly(measure, scorer, scored):
    items, reach = scored.tokens.items, measure.rating.ngram - 1
    positions = list(range(len(items)))
    positions = [positions, positions[:-2], positions[-2:], positions[:-3], positions[-3:]][
        measure.span
    ]
    flag = {
        "expressions": Flag.IN_PHRASE,
        "negated words": Flag.NEGATED,
        "hashtag words": Flag.FROM_HASHTAG,
    }

    def selected(i):
        if measure.selector in TAG_SELECTORS:
            return TAG_SELECTORS[items["tag"][i]] == measure.selector
        return measure.selector == "all" or items["flags"][i] & flag[measure.selector]

    row = scored.values[scorer.ratings.index(measure.rating)]
    found = [
        float(row[i])
        for i in positions
        if i + reach in positions and selected(i) and selected(i + reach)
    ]
    found = [value for value in found if not math.isnan(value)]
    if not found and measure.statistic not in (Statistic.COUNT, Statistic.SUM):
        return math.nan
    amplitude = lambda values: max(values, key=lambda value: (abs(value), value))  # noqa: E731
    return [len, min, max, amplitude, sum, np.mean, np.ptp, np.std, np.var][measure.statistic](
        found
    )


@given(
    st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join), st.randoms(use_true_random=False)
)
def test_statistics_agree_with_their_definitions(scorer, text, random):
    every = [f for f in candidates(scorer, [random.choice(PAPER_SPANS)]) if f.family == "lexica"]
    features, scored = random.sample(every, 200), scorer.score(as_batch([text]))
    expected = []
    for feature in features:
        a, b = slowly(feature.a, scorer, scored), slowly(feature.b, scorer, scored)
        expected.append(a if feature.form == Form.PLAIN else a / b if b else math.nan)
    np.testing.assert_allclose(
        StatisticsPlan(features, scorer.rows).measure(scored).values[0], expected, atol=1e-4
    )


def test_the_paper_has_522_features_per_unigram_rating_and_span_less_those_that_are_always_one(
    scorer,
):
    features = [f for f in candidates(scorer, [Span.WHOLE]) if f.a.rating == VALENCE]
    assert len(features) == 29 * 9 * 2 - 9


@pytest.mark.parametrize(
    ("text", "name", "value"),
    [
        ("love the awful rain", "total valence (tiny)", -1),
        ("love the rain", "total valence (tiny) in the last 2 tokens", -1),
        ("so good rain", "total valence (tiny) of bigrams", 4.5),
        ("not awful, love", "total valence (tiny) among negated words", -3),
        ("awful but love", 'total valence (tiny) after "but"', 3),
        ("love it, awful rain!", "total valence (tiny) in the last clause", -4),
        ("love it #awful 😀", "total valence (tiny) in the closing hashtags and emoji", -3),
        ("love love the awful rain", "total valence (tiny) before the turn", 6),
        ("love the rain", "highest valence (tiny) against lowest valence (tiny)", 1),
        ("WOW Nice one", "total tokens among words in capitals", 1),
        (
            "WOW nice",
            "total letters among words in capitals, as a share of the same over all",
            3 / 7,
        ),
        ("iPhone", "total capitals among words with an inner capital", 1),
        ("sooooo", "highest run of one character among elongated words", 5),
        ("a! b! :)", 'total uses of "!"', 2),
        ("a! b! :)", "total tokens among emoticons, as a share of the same over all", 0.2),
        ("the table", "highest positive strength (SentiStrength)", 1),
    ],
)
def test_a_feature_measures_what_its_name_says(measure, text, name, value):
    assert measure(text)[name] == pytest.approx(value)


def totals_over(spans, scorer):
    totals = [Measure(VALENCE, Statistic.SUM, span=span) for span in spans]
    return StatisticsPlan([Feature("lexica", total, total) for total in totals], scorer.rows)


def test_the_spans_around_a_target_stop_at_its_clause(scorer):
    plan = totals_over([Span.TARGET_CLAUSE, *AROUND_TARGET], scorer)
    texts = ["awful, love the Zorbo rain but good good", "love rain"]
    scored = scorer.score(as_batch(texts), Targets.of("Zorbo", 2))
    assert plan.measure(scored).values[0].tolist() == [2, 3, -1, 4]


def test_a_marked_phrase_covers_the_tokens_that_it_touches(scorer):
    plan = totals_over([Span.BEFORE_TARGET, Span.TARGET, Span.AFTER_TARGET], scorer)
    texts = ["love é &amp; awful rain", "", "good #awfulrain love", "love rain"]
    scored = scorer.score(as_batch(texts), np.array([[14, 16], [0, 0], [5, 15], [0, 9]]))
    assert plan.measure(scored).values.tolist() == [[3, -3, -1], [0, 0, 0], [2, -4, 3], [0, 2, 0]]
