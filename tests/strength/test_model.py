import json
import pickle
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sail._core import archive
from sail._core.errors import SailError
from sail.strength.lists import WordLists
from sail.strength.lookup import look_up
from sail.strength.model import StrengthModel, on_scale
from sail.strength.rules import PRESETS
from sail.strength.scoring import rate
from sail.strength.table import build_table
from sail.text.batch import as_batch
from sail.text.language import english
from sail.text.preprocess import preprocess
from sail.text.tokenizer import scan

PIECES = """not very so love loooove luv u you miss hate the a bit can't cant wait fed up of course
hahaha xxxx SAD why #bestdayever #sad :) :((( XD 😍 🤦‍♂️ ! !!! ? , . @ann http://a.co 3.5 é"""
piece = st.sampled_from([*PIECES.split(), "\n"]) | st.text(max_size=4)
batches = st.lists(st.lists(piece, max_size=30).map(" ".join), min_size=1, max_size=6)


@pytest.mark.parametrize(
    ("text", "sign"),
    [
        ("what a wonderful day", 1),
        ("can't wait 😍", 1),
        ("not bad at all", 1),
        ("thx m8 :-)", 1),
        ("so fed up with this", -1),
        ("not good", -1),
        ("a disgraceful, incompetent decision", -1),
        ("💔", -1),
        ("the meeting is at 5", 0),
        ("it looks like a lollipop", 0),
    ],
)
def test_the_bundled_lists_get_plain_cases_right(text, sign):
    assert on_scale(StrengthModel.bundled().sizes([text]), "trinary") == [sign]


@given(batches)
def test_a_text_is_rated_within_the_scales_and_apart_from_its_neighbours(texts):
    model = StrengthModel.bundled()
    sizes = model.sizes(texts)
    assert ((sizes >= 1) & (sizes <= 5)).all()
    assert sizes.tolist() == [model.sizes([text])[0].tolist() for text in texts]


def token_strengths(model, tokens):
    values = np.empty((2, len(tokens.items)), np.float32)
    model.rate_tokens(tokens, values, np.arange(2))
    return np.abs(values.T)


@given(batches, st.booleans())
def test_the_strongest_token_has_the_strength_of_its_text(texts, preprocessed):
    batch, model = as_batch(texts), StrengthModel.bundled()
    tokens = preprocess(batch, english(), tags=False) if preprocessed else scan(batch)
    each = token_strengths(model, tokens)
    for (start, stop), trace in zip(
        pairwise(tokens.first), model.traces(tokens, texts), strict=True
    ):
        highest = each[start:stop].max(axis=0, initial=1)
        assert highest == pytest.approx(np.abs(trace.unrounded), abs=0.006)


@pytest.mark.parametrize("rules", PRESETS.values())
def test_skipping_the_tokens_that_do_not_matter_changes_nothing(rules):
    model = StrengthModel.open(None, rules)
    table = build_table(model.lists, rules)

    @given(batches)
    def check(texts):
        every = look_up(scan(as_batch(texts)), table, model.settings, every=True)
        assert rate(every, model.valences, model.settings).tolist() == model.sizes(texts).tolist()

    check()


def test_a_split_hashtag_counts_once_through_its_words(paper):
    model, texts = paper(hashtags=True, accumulation=1), ["#notveryhappy", "#love"]
    traces = model.traces(preprocess(as_batch(texts), english(), tags=False), texts)
    assert [(trace.positive, trace.negative) for trace in traces] == [(1, -4), (3, -1)]


def test_a_key_that_an_earlier_stage_replaced_decides(paper):
    tokens = scan(as_batch(["happily", "niiice", "sad"]))
    tokens.items["key"][:2] = tokens.items["key"][2]
    assert token_strengths(paper(), tokens).tolist() == [[1, 3], [1, 4], [1, 3]]


def test_a_trace_tells_which_rule_did_what(paper):
    text = "😀 I'm not very haappy, but u rock!"
    (trace,) = paper().trace_many([text])
    assert str(trace) == (
        "not[negator] very[booster] haappy[happ* 3, spelling, boosters, negation: -4] "
        "u rock[you rock 4, slang] ![exclamation: 2] = 4 -4"
    )
    assert all(text[step.start : step.end] == step.text for step in trace.words)
    assert json.loads(json.dumps(trace.to_dict()))["words"][2]["term"] == "happ*"


def test_scales_reduce_two_strengths_to_one():
    sizes = np.array([[1, 1], [4, 2], [1, 5], [2.1, 2.4]])
    assert on_scale(sizes, "summed").tolist() == [0, 2, -4, 0]
    assert on_scale(sizes, "trinary").tolist() == [0, 1, -1, 0]
    assert on_scale(sizes, "binary").tolist() == [1, 1, -1, -1]


def test_own_words_come_before_the_lists(paper):
    model = paper().with_words({"BAD": 3, "happy": 0, "fed up": 1, "on time": 2, ":)": -1, "💀": 2})
    texts = ["bad", "happy", "fed up", "not on time", ":)", "💀", "happier"]
    assert model.predict(texts).sum(axis=1).tolist() == [3, 0, 1, -2, -1, 2, 2]
    with pytest.raises(SailError, match="from -4 to 4"):
        paper().with_words({"bad": 9})


def test_a_model_survives_saving_and_pickling(paper, tmp_path):
    model = paper(emoji=True).with_words({"$array": 2})
    archive.write(tmp_path / "saved", "strength", model.pack())
    loaded = archive.read(tmp_path / "saved", "strength", StrengthModel.unpack)
    for copy in (loaded, pickle.loads(pickle.dumps(model))):
        assert copy.digest == model.digest != paper().digest
        assert copy.predict(["not happy 😍"]).tolist() == [[4, -3]]


@given(st.dictionaries(piece | st.text("ab* :)", max_size=70), st.floats(-4, 4)), batches)
def test_any_entries_compile(entries, texts):
    names = list(entries)
    slang = dict(zip(names, reversed(names), strict=True))
    lists = WordLists(entries, entries, entries, entries, entries, slang, names, names, [], names)
    sizes = StrengthModel(lists).sizes(texts + names)
    assert ((sizes >= 1) & (sizes <= 5)).all()
