import re

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sail import SailError
from sail.text.batch import as_batch
from sail.text.language import english
from sail.text.preprocess import preprocess
from sail.text.targets import Target, Targets, mark_targets, named
from sail.text.tokens import Flag


@pytest.mark.parametrize(
    ("target", "text"),
    [
        ("United", "UNITED lost my bag"),
        ("United", "thanks @united!"),
        ("@united", "flying United today"),
        ("United", "never again #united"),
        ("United", "#UnitedSucks"),
        ("United", "#never_united"),
        ("United", "United\u2019s crew"),
        ("United", "Delta/United"),
        ("TSLA", "$TSLA to the moon"),
        ("iPhone", "both iPhones broke"),
        ("bus", "the buses are late"),
        ("battery", "the batteries died"),
        ("US Airways", "@USAirways no"),
        ("US Airways", "us-airways no"),
        ("Nestle", "Nestlé again"),
        ("Nestlé", "Nestle\u0301 again"),
        ("McDonald's", "#mcdonalds"),
        ("Wendys", "at Wendy's"),
        ("AT&T", "AT&amp;T is down"),
        ("C++", "I love c++."),
        ("Apple Inc.", "Apple Inc is up"),
        ("🍕", "more🍕 please"),
        (Target("American Airlines", ["AA"]), "AA was late"),
    ],
)
def test_a_target_is_found_however_it_is_typed(target, text):
    assert named([text], target).tolist() == [True]


@pytest.mark.parametrize(
    ("target", "text"),
    [
        ("United", "reunited at last"),
        ("United", "#reunited"),
        ("United", "@UnitedWay thanks"),
        ("United", "@united_fan thanks"),
        ("United", "see https://t.co/united"),
        ("United", "see www.united.com"),
        ("Apple", "pineapples"),
        ("WA", "it was"),
        ("Don", "I don't know"),
        ("Shell", "she'll come"),
        ("Atom", "a tom cat"),
        ("New York", "new"),
        ("Delta", ""),
    ],
)
def test_a_target_is_not_found_inside_something_else(target, text):
    assert named([text], target).tolist() == [False]


WORDS = st.text("abs", min_size=1, max_size=4)


@given(st.lists(st.tuples(st.lists(WORDS, max_size=6), WORDS), max_size=8))
def test_plain_words_are_found_as_a_regular_expression_finds_them(rows):
    texts, targets = [" ".join(words) for words, _ in rows], [target for _, target in rows]
    patterns = [rf"\b{name}s?\b" if len(name) > 2 else rf"\b{name}\b" for name in targets]
    expected = [bool(re.search(*pair)) for pair in zip(patterns, texts, strict=True)]
    assert named(texts, targets).tolist() == expected


def marked(text, target):
    tokens = preprocess(as_batch([text]), english())
    tokens = mark_targets(tokens, Targets.of(target, 1), english())
    is_target = tokens.items["flags"] & Flag.TARGET != 0
    return [text[start:end] for start, end in tokens.spans()[is_target]], tokens


def test_each_mention_becomes_one_token():
    mentions, _ = marked("US Airways, @usairways and #USAirways #USAirwaysFail", "US Airways")
    assert mentions == ["US Airways", "@usairways", "#USAirways", "USAirways"]


def test_a_name_negates_nothing():
    _, tokens = marked("No Man's Sky is great", "No Man's Sky")
    assert not (tokens.items["flags"] & Flag.NEGATED).any()


@pytest.mark.parametrize("column", [list, np.array, pa.array])
def test_targets_may_be_any_column_with_gaps(column):
    targets = Targets.of(column(["Delta", None, " ", "Delta"]), 4)
    assert targets.is_empty.tolist() == [False, True, True, False]


@pytest.mark.parametrize(
    ("targets", "message"),
    [(" ", "empty"), (["a"], "2 texts but 1 targets"), (3, "one name"), ("x" * 300, "too long")],
)
def test_bad_targets_are_refused(targets, message):
    with pytest.raises(SailError, match=message):
        named(["one", "two"], targets)
