import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sail

PARTS = ["love", "not", "awful", "but", "#bestday", "fed up", "😍", "!", ":(", "http://a.com", "zq"]
tweets = st.lists(st.sampled_from(PARTS) | st.text(max_size=6), max_size=12).map(" ".join)


@pytest.mark.parametrize(
    "container",
    [
        *(list, tuple, iter, pd.Series, pl.Series, pa.array, pd.DataFrame, pl.DataFrame),
        lambda texts: np.array(texts, object),
        lambda texts: pd.Series(texts, dtype=object),
        lambda texts: pd.Series(texts, dtype="category"),
        lambda texts: pa.chunked_array([["x", *texts[:1]], texts[1:]])[1:],
        lambda texts: np.array([text or "" for text in texts]),
    ],
)
def test_any_column_of_texts_keeps_its_rows(model, container):
    texts = container(["lovely day", None, "dreadful day"])
    assert model.predict(texts).tolist() == ["positive", "neutral", "negative"]


@pytest.mark.parametrize(
    "texts", ["one string", b"bytes", {"a": "b"}, [["a", "b"]], 3, ["x" * 1_000_001]]
)
def test_what_is_not_a_column_of_texts_is_refused(model, texts):
    with pytest.raises(sail.SailError):
        model.predict(texts)


def test_a_text_with_no_evidence_is_neutral(model):
    texts = ["", " ", None, float("nan"), "https://example.com/great", "@love ...", "\ud83d"]
    for each in (model, model.with_priors({"negative": 90, "neutral": 1, "positive": 9})):
        assert set(each.predict(texts)) == {"neutral"}
        assert set(each.predict_proba(texts).argmax(1)) == {1}
    assert model.predict_proba([]).shape == (0, 3)


@given(st.lists(tweets, min_size=1, max_size=6))
def test_a_result_does_not_depend_on_its_batch(model, texts):
    alone = np.concatenate([model.predict_proba([text]) for text in texts])
    np.testing.assert_array_equal(model.predict_proba(texts), alone)
    np.testing.assert_array_equal(model.predict_proba(texts[::-1]), alone[::-1])
    assert model.predict(texts).tolist() == model.classes_[alone.argmax(1)].tolist()


def test_chunks_threads_and_copies_agree(model, labelled):
    once, texts = model.predict_proba(labelled[0]), labelled[0] * 20
    copy = pickle.loads(pickle.dumps(model))
    with ThreadPoolExecutor(4) as pool:
        for result in pool.map(copy.predict_proba, [texts] * 4):
            np.testing.assert_array_equal(result, np.tile(once, (20, 1)))


def test_priors_move_the_probabilities_by_bayes_rule(model, labelled):
    priors = {"negative": 0.1, "neutral": 0.6, "positive": 0.3}
    expected = model.predict_proba(labelled[0][:50]) * list(priors.values()) / model.priors
    moved = model.with_priors(priors).predict_proba(labelled[0][:50])
    np.testing.assert_allclose(moved, expected / expected.sum(1, keepdims=True), atol=1e-4)
    with pytest.raises(sail.SailError, match="negative, neutral, positive"):
        model.with_priors({"positive": 1})


@given(tweets)
def test_contributions_add_up_to_the_log_odds(model, text):
    explanation = model.explain(text)
    for parts in (explanation.pieces, explanation.reasons):
        total = np.sum([explanation.baseline, *(part.pull for part in parts)], axis=0)
        np.testing.assert_allclose(total, model.decision_function([text])[0], atol=1e-9)
    assert explanation.label == model.predict([text])[0]
    assert all(piece.text == text[piece.start : piece.end] for piece in explanation.pieces)


def test_an_explanation_shows_what_was_found(model):
    text = "The food was wonderful but I'm fed up, it is not cheap #neveragain"
    explanation = model.explain(text)
    pieces = {piece.text: piece for piece in explanation.pieces}
    assert pieces["#neveragain"].words == ("never", "again")
    assert pieces["cheap"].negated
    assert pieces["fed up"].pull[0] > 0 < pieces["wonderful"].pull[2]
    assert "wonderful" in text[slice(*explanation.contrast.before)]
    assert "fed up" in text[slice(*explanation.contrast.after)]
    assert model.explain_many(["x", text])[1].pieces == explanation.pieces


def test_the_top_word_is_the_one_that_decides(model):
    columns = model.columns(["the soup was disgusting", "", "a wonderful table"], top_words=1)
    assert columns["sail_words"].tolist() == ["disgusting", "", "wonderful"]


def test_praise_of_a_bad_situation_is_likelier_sarcasm(model):
    texts = ["I just love being ignored all day", "I just love this song", "The shop opens at nine"]
    sarcastic, *plain = model.columns(texts)["sail_sarcasm"]
    assert sarcastic > 0.5 > max(plain)


def test_the_phrase_model_reads_the_marked_span():
    phrases, text = sail.load(task="phrase"), "lovely beach but terrible hotel"
    assert phrases.predict([text] * 2, [(0, 12), (17, 31)]).tolist() == ["positive", "negative"]
    assert phrases.explain(text, (17, 31)).label == "negative"
    for spans in (None, [(3, 99)], [(5, 2)], [(0, 1), (0, 1)]):
        with pytest.raises(sail.SailError):
            phrases.predict([text], spans)


def test_classifying_imports_no_slow_library():
    code = "import sail, sys; sail.load().predict(['a']); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert not {"sklearn", "gensim", "nltk", "wordfreq", "pandas", "torch"} & set(
        loaded.stdout.split()
    )
