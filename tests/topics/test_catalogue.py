"""Which topics a sample has, and what they are called."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sail.analysis.topics.catalogue import Catalogue
from sail.analysis.topics.occurrences import find_occurrences, stems_of
from sail.text.batch import as_batch

FILLER = [f"that was {number} more than we had" for number in range(100)]


def learn(*sayings):
    """Each saying is in ten posts."""
    texts = [f"{saying}, {number}" for saying in sayings for number in range(10)]
    catalogue = Catalogue.learn(as_batch(texts + FILLER), top=30)
    return dict(zip(catalogue.names, catalogue.wordings, strict=True)), catalogue


@pytest.mark.parametrize(
    ("sayings", "terms"),
    [
        (["the battery", "my batteries", "the battery's"], {"battery", "batteries", "battery's"}),
        (["the parcel", "my package"], {"parcel", "package"}),
        (["the payment", "I have paid", "a payment", "to pay"], {"payment", "paid", "pay"}),
        (["the wifi", "the wi-fi", "#WiFi"], {"wifi", "wi-fi"}),
        (["sell $zrbl", "my zrbl"], {"$zrbl", "zrbl"}),
        (["the zorblet", "my zorblets"], {"zorblet", "zorblets"}),
        (["the credit card", "#creditcard", "my credit cards"], {"credit card", "credit cards"}),
    ],
)
def test_variants_are_one_topic(sayings, terms):
    topics, _ = learn(*sayings)
    assert [set(own) for own in topics.values()] == [terms]


@pytest.mark.parametrize(
    "names", [("screen", "camera"), ("pizza", "pasta"), ("arm", "army"), ("train", "bus")]
)
def test_words_that_are_only_related_stay_apart(names):
    topics, _ = learn(*(f"it is the {name}" for name in names))
    assert set(topics) == set(names)


def test_empty_nouns_verdicts_and_the_addressee_are_no_topics():
    topics, _ = learn(
        "@PizzaPlanetUK thanks guys, great pizza",
        "@PizzaPlanetUK the worst pizza in two hours",
        "@PizzaPlanetUK I love Pizza Planet every time",
        "@PizzaPlanetUK people have a problem",
    )
    assert list(topics) == ["pizza"]


def test_a_hashtag_that_collected_the_posts_is_no_topic():
    topics, _ = learn("the queue #rockfest", "the toilets #rockfest", "the stage #rockfest")
    assert set(topics) == {"queue", "toilets", "stage"}


def test_a_person_is_one_topic():
    topics, _ = learn(
        "it was Sarah Kowalski", "it was Sarah", *(f"{word} Kowalski" for word in ("ask", "I like"))
    )
    assert topics == {"kowalski": ["kowalski", "sarah kowalski"]}


def test_namesakes_keep_their_own_topics():
    topics, _ = learn("it was Sarah Kowalski", "it was Peter Kowalski", "ask Kowalski")
    assert set(topics) == {"kowalski", "sarah kowalski", "peter kowalski"}


def test_an_adjective_that_looks_like_an_adverb_describes_a_noun():
    topics, _ = learn("the delivery was late again", "the delivery", "my new delivery")
    assert set(topics) == {"delivery", "delivery was late"}


def test_a_noun_is_named_with_what_is_said_of_it():
    topics, catalogue = learn(
        *("the soup was cold", "what cold soup", "my soup is so cold"),
        *("I had the soup", "the soup", "more soup", "all that soup"),
    )
    assert set(topics) == {"soup", "cold soup"}
    assert catalogue.phrases[catalogue.names.index("soup")] == ["cold soup"]
    texts = ["soup, but the bread was cold", "The soup is always cold"]
    found = catalogue.find(as_batch(texts))
    assert found.texts[found.topics == catalogue.names.index("cold soup")].tolist() == [1]


def test_a_negation_stays_in_the_name():
    topics, _ = learn("the printer is not working", "the printer", "my printer", "a printer")
    assert set(topics) == {"printer", "printer is not working"}


def test_details_of_a_rare_noun_are_phrases_and_not_topics():
    sayings = ["the soup was cold", "the soup", "more soup", "all that soup"]
    texts = [f"{saying}, {number}" for saying in sayings for number in range(5)]
    catalogue = Catalogue.learn(as_batch(texts + FILLER * 3), top=30)
    assert (catalogue.names, catalogue.phrases) == (["soup"], [["soup was cold"]])


def test_a_mishap_needs_no_noun():
    topics, _ = learn("it froze again", "it just froze", "we walked", "they walked")
    assert list(topics) == ["froze"]


@given(st.lists(st.tuples(st.integers(-1, 3), st.booleans()), max_size=12))
def test_occurrences_are_the_runs_and_near_pairs_within_a_clause(tokens):
    stems = [stem for stem, _ in tokens]
    clauses = np.cumsum([begins for _, begins in tokens], dtype=int)
    expected = [((stem,), False, at, at) for at, stem in enumerate(stems) if stem >= 0]
    for first, last in combinations(range(len(stems)), 2):
        run, ends = tuple(stems[first : last + 1]), (stems[first], stems[last])
        if clauses[first] == clauses[last] and len(run) <= 3 and min(run) >= 0:
            expected.append((run, False, first, last))
        if clauses[first] == clauses[last] and len(run) <= 4 and min(ends) >= 0:
            expected.append((tuple(sorted(ends)), True, first, last))
    found = np.transpose(find_occurrences(np.array(stems, int), clauses)).tolist()
    assert sorted((stems_of(code), code < 0, *ends) for code, *ends in found) == sorted(expected)
