import numpy as np
import pytest

from sail.lexicon.lexicon import Condition, Lexicon, subwords
from sail.scorers.base import Rating
from sail.scorers.table import TableScorer
from sail.text.batch import as_batch
from sail.text.language import english
from sail.text.preprocess import preprocess

NAN = np.nan


def lexicon(name, *entries):
    terms, values, conditions = zip(
        *((*entry, Condition.ANY)[:3] for entry in entries), strict=True
    )
    return Lexicon(name, ("v",), list(terms), np.float32(values)[:, None], np.array(conditions))


def rate(table, *texts):
    tokens = preprocess(as_batch(texts), english())
    values = np.zeros((len(table.ratings), len(tokens.items)), np.float32)
    table.rate(tokens, values, np.arange(len(values)))
    return values


@pytest.mark.parametrize(
    ("entries", "text", "expected"),
    [
        ([("good", 2)], "GOOOOD x", [2, NAN]),
        ([("good", 2), ("Good", 5)], "good", [2]),
        (
            [("good", 2), ("good", -1, Condition.NEGATED), ("bad", -2)],
            "good not good bad",
            [2, NAN, -1, -2],
        ),
        ([("love", 1), ("love", -2, Condition.NOUN)], "you are my love", [NAN, NAN, NAN, -2]),
        ([("give up", -3), ("gave", 1), ("up", 1)], "he gave up", [NAN, -3, NAN]),
        ([("cat", 1), ("love", 2), ("loved", 3)], "cats loved loving", [1, 3, 2]),
        ([("gave", 1), ("up", 2)], "he gave up", [NAN, 1, 2]),
    ],
)
def test_a_token_gets_the_most_particular_rating(entries, text, expected):
    table = TableScorer.of([lexicon("a", *entries)], english())
    np.testing.assert_array_equal(rate(table, text)[0], expected)


def test_unknown_words_and_bigrams_are_rated_by_their_parts():
    parts = [(part, float(i), Condition.SUBWORD) for i, part in enumerate(subwords("zorb"))]
    table = TableScorer.of([lexicon("a", ("good", 10), *parts)], english())
    mean = (len(parts) - 1) / 2
    expected = [[mean, 10, 10], [(mean + 10) / 2, NAN, NAN]]
    np.testing.assert_array_equal(rate(table, "Zorb good", "good"), expected)


def test_a_narrowed_table_keeps_only_what_is_asked_for():
    table = TableScorer.of([lexicon("a", ("good", 1)), lexicon("b", ("ugh", -1))], english())
    narrowed = TableScorer.unpack(table.take({Rating("b", "v")}).pack())
    assert len(narrowed.keys) == 1
    np.testing.assert_array_equal(rate(narrowed, "good ugh"), [[NAN, -1]])
