"""Small texts of the kinds that break sentiment tools. The answers are model-labelled."""

import json

import pytest


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Two weeks in, no problems and no complaints", "positive"),
        ("not bad at all for a first try", "positive"),
        ("the sequel wasn’t fun", "negative"),
        ("The start was slow BUT the ending was brilliant", "positive"),
        ("Nice screen but the battery is useless", "negative"),
        ("Oh great, the lift is broken again #sarcasm", "negative"),
        ("love waiting all morning for a plumber", "negative"),
        ("I love it when the whole family visits", "positive"),
        ("what a great day", "positive"),
        ("finished the marathon #sohappy", "positive"),
        ("I wouldn't say it's good", "negative"),
        ("thx, luv u", "positive"),
        ("sick and tired of this wifi", "negative"),
        ("the app does not open", "negative"),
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


def test_letter_case_of_but_and_sheer_length_change_nothing(model):
    texts = [f"The wait was dull {but} the show was superb" for but in ("but", "But", "BUT")]
    assert set(model.predict([*texts, "party 🎉😀" * 2000])) == {"positive"}
