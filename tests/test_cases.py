"""Small texts of the kinds that break sentiment tools. The answers are model-labelled."""

import json
import os
import re
from itertools import pairwise
from pathlib import Path

import pytest

STILL_WRONG = pytest.mark.xfail(reason="the bundled model gets this wrong", strict=True)


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Two weeks in, no problems and no complaints", "positive"),
        ("not bad at all for a first try", "positive"),
        ("the sequel wasn’t fun", "negative"),
        ("The start was slow BUT the ending was brilliant", "positive"),
        ("Nice screen but the battery is useless", "negative"),
        ("Oh great, the lift is broken again #sarcasm", "negative"),
        pytest.param("love waiting all morning for a plumber", "negative", marks=STILL_WRONG),
        ("I love it when the whole family visits", "positive"),
        ("what a great day", "positive"),
        ("such a lovely wheel", "positive"),
        ("finished the marathon #sohappy", "positive"),
        ("I wouldn't say it's good", "negative"),
        ("thx, luv u", "positive"),
        ("sick and tired of this wifi", "negative"),
        pytest.param("the app does not open", "negative", marks=STILL_WRONG),
        ("home at last 🥰", "positive"),
        ("monday #worstdayever", "negative"),
        ("The meeting is in room four", "neutral"),
    ],
)
def test_polarity(model, text, label):
    assert model.predict([text])[0] == label


def test_the_outside_cases_hold(model, data):
    path = data.parent / "cases/texts.tsv"
    if not path.exists():
        pytest.skip("no cases beside the data")
    rows = [line.split("\t") for line in path.read_text("utf-8").splitlines()[1:]]
    cases = {json.loads(text): answer.split(";")[0].split()[0] for _, text, answer in rows}
    cases = {text: label for text, label in cases.items() if label in model.classes_}
    assert len(cases) > 15
    assert dict(zip(cases, model.predict(list(cases)), strict=True)) == cases


def outside_polarity_cases():
    path = Path(os.environ.get("SAIL_DATA", "data")).parent / "cases/polarity.tsv"
    lines = path.read_text("utf-8").splitlines()[1:] if path.exists() else []
    return [
        pytest.param(text, label, id=f"{kind}-{n}")
        for n, (kind, label, text) in enumerate((line.split("\t") for line in lines), 1)
    ]


@pytest.mark.parametrize(("text", "label"), outside_polarity_cases())
def test_the_outside_polarity_cases_hold(model, text, label):
    assert model.predict([text])[0] == label


def words_of(text):
    return frozenset(re.findall(r"[a-z']+", text.lower()))


def test_no_lesson_is_an_outside_case_or_a_near_copy_of_one():
    posts = Path(__file__).parent.parent.glob("teaching/posts/*.txt")
    lessons = {words_of(line[2:]) for p in posts for line in p.read_text("utf-8").splitlines()}
    assert len(lessons) > 6000
    cases = {words_of(case.values[0]) for case in outside_polarity_cases()} - {frozenset()}
    for case in cases:
        overlaps = (len(case & lesson) / len(case | lesson) for lesson in lessons)
        assert max(overlaps) < 0.7, case


@pytest.mark.parametrize(
    "text",
    [
        "what a great day",
        "Thanks so much for sorting my ticket, you were brilliant!",
        "Great service as always #happy",
    ],
)
def test_sincere_praise_is_confident_and_not_sarcastic(model, text):
    columns = model.columns([text])
    assert columns["sail_p_positive"][0] > 0.75
    assert columns["sail_sarcasm"][0] < 0.5


@pytest.mark.parametrize("frame", ["such a lovely {}", "they sent me a wonderful {}, thank you"])
def test_praise_of_a_thing_that_is_often_complained_about_is_sincere(model, frame):
    things = ["printer", "bus", "train", "boiler", "router", "parcel", "tyre", "kettle", "van"]
    columns = model.columns([frame.format(thing) for thing in things])
    assert set(columns["sail_label"]) == {"positive"}
    assert columns["sail_sarcasm"].max() < 0.5


def test_sarcasm_is_graded_finely_where_it_is_in_doubt(model):
    posts = Path(__file__).parent.parent / "teaching/posts/sarcasm.txt"
    texts = [line[2:] for line in posts.read_text("utf-8").splitlines() if line]
    chances = sorted(set(model.columns(texts)["sail_sarcasm"]))
    assert chances[0] < 0.01 < 0.9 < chances[-1]
    assert max(later - earlier for earlier, later in pairwise(chances)) < 0.05


def test_letter_case_of_but_and_sheer_length_change_nothing(model):
    texts = [f"The wait was dull {but} the show was superb" for but in ("but", "But", "BUT")]
    assert set(model.predict([*texts, "party 🎉😀" * 2000])) == {"positive"}
