from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sail
from sail import SailError
from sail.model.scale import class_values

MODEL = sail.load()


@pytest.mark.parametrize(
    "rising",
    [
        ["horrific", "bad", "table", "good", "wonderful"],
        ["the food was disgusting", "the food was a bit bland", "the food was decent"],
        ["I like it", "I absolutely love it!"],
    ],
)
def test_scores_follow_intensity(rising):
    assert (np.diff(MODEL.scores(rising)) > 0).all()


@given(st.lists(st.sampled_from(["love", "not", "awful", "so", "ok", "😍", "!", ""])))
def test_ratings_rise_with_scores_which_stay_in_range(words):
    texts = [" ".join(words[:size]) for size in range(len(words) + 1)]
    columns = MODEL.columns(texts, scale=5)
    assert (np.abs(columns["sail_score"]) <= 1).all()
    assert (np.diff(columns["sail_rating"][columns["sail_score"].argsort()]) >= 0).all()
    probabilities = MODEL.rating_proba(texts)
    assert (probabilities >= 0).all()
    assert probabilities.sum(1) == pytest.approx(1)


def test_a_text_with_no_evidence_is_rated_zero():
    assert MODEL.columns(["", "@user"], scale=5)["sail_rating"].tolist() == [0, 0]


@pytest.mark.parametrize(
    ("classes", "values"),
    [
        (["NEG", "POS"], [-1, 1]),
        ([1, 2, 3, 5], [-1, -0.5, 0, 1]),
        (["-1", "-2", "0"], [0, -1, 1]),
        ([0, 1], None),
        (["no", "yes"], None),
    ],
)
def test_only_polarities_and_ordered_numbers_have_values(classes, values):
    found = class_values(np.array(classes))
    assert found is None if values is None else found.tolist() == values


def test_other_classes_have_no_score():
    topics = replace(MODEL, classes_=np.array(["bags", "delays", "food"]))
    assert "sail_score" not in topics.columns(["hello"])
    with pytest.raises(SailError, match="polarities or ordered numbers"):
        topics.scores(["hello"])
    with pytest.raises(SailError, match="only scale is 5"):
        MODEL.columns(["hello"], scale=3)
