from pathlib import Path

import numpy as np
import pytest

import sail
from sail.strength.model import StrengthModel


@pytest.fixture(scope="module")
def corrected(model):
    return model.with_words({"zorbly": 4, "Cancer": 0, "blue screen": -3, "🐸": -4, "sick": 3})


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("that was so zorbly", "positive"),
        ("that was so ZORBLYYYY", "positive"),
        ("the concert #sozorbly", "positive"),
        ("that trick was sick", "positive"),
        ("new breast cancer study published #cancer", "neutral"),
        ("cancer", "neutral"),
        ("another blue screen today", "negative"),
        ("my day 🐸", "negative"),
    ],
)
def test_a_users_word_overrides_the_lexica(corrected, text, label):
    assert corrected.predict([text])[0] == label


def test_a_users_word_can_be_negated(corrected):
    assert corrected.predict(["not zorbly at all"])[0] != "positive"


def test_a_higher_valence_reads_as_more_positive(model):
    texts = ["zorbly", "that was zorbly", "what a zorbly idea", "the service is zorbly today"]
    odds = [model.with_words({"zorbly": v}).decision_function(texts) for v in range(-4, 5)]
    assert (np.diff([np.mean(o[:, 2] - o[:, 0]) for o in odds]) > 0).all()


def test_a_higher_valence_gives_a_higher_score(model):
    texts = ["zorbly", "that was zorbly", "what a zorbly idea", "the service is zorbly today"]
    scores = [model.with_words({"zorbly": v}).scores(texts).mean() for v in range(-4, 5)]
    assert (np.diff(scores) > 0).all()
    assert set(model.with_words({"zorbly": 0}).predict(texts)) == {"neutral"}


def test_a_model_of_format_2_keeps_its_stand_ins():
    released = sail.load(Path(__file__).parent.parent / "released/format-2.sail")
    overridden = released.with_words({"zorbly": 0}).predict_proba(["a zorbly"])
    np.testing.assert_allclose(overridden, released.predict_proba(["a unit"]), atol=1e-6)
    assert released.scorer.stand_ins[-1] == "exquisite"


def test_other_texts_and_the_first_model_are_left_alone(model, corrected, labelled):
    texts = [text for text in labelled[0] if "sick" not in text.lower()]
    np.testing.assert_array_equal(model.predict_proba(texts), corrected.predict_proba(texts))
    assert model.predict(["he has cancer"])[0] == "negative"


def test_words_are_saved_and_explained_as_typed(corrected, tmp_path):
    corrected.save(tmp_path / "m.sail")
    pieces = sail.load(tmp_path / "m.sail").explain("a Blue  screen again").pieces
    assert max(pieces, key=lambda piece: piece.pull[0]).text == "Blue  screen"


@pytest.mark.parametrize("words", [{"a": 5}, {"a": "good"}, {"": 1}, {"a": np.nan}, {"a " * 20: 1}])
def test_a_wrong_entry_is_refused(model, words):
    with pytest.raises(sail.SailError):
        model.with_words(words)


@pytest.mark.parametrize(
    ("term", "other"),
    [("@Shop", "@shops"), ("https://shop.test/a", "https://shop.test/b"), ("ask @shop", "ask @bo")],
)
def test_a_mention_or_link_overrides_only_itself(model, term, other):
    texts = [f"{name} see you at noon" for name in (term.lower(), other)]
    changed = model.with_words({term: -4}).predict_proba(texts)
    assert changed[0, 0] > 0.5
    np.testing.assert_array_equal(changed[1], model.predict_proba(texts)[1])


def test_the_placeholder_stands_for_every_other_mention(model):
    texts = ["@ann see you at noon", "@shop see you at noon"]
    labels = model.with_words({"@user": -4, "@shop": 4}).predict(texts)
    assert labels.tolist() == ["negative", "positive"]


def test_a_model_saved_when_one_mention_stood_for_all_gives_what_it_gave(model):
    packed = model.with_words({"@shop": -4}).pack()
    assert sail.Model.unpack(packed).predict(["@ann see you at noon"])[0] == "neutral"
    del packed["rater"]["exact names"]
    assert sail.Model.unpack(packed).predict(["@ann see you at noon"])[0] == "negative"


def test_a_mention_overrides_only_itself_in_sentistrength_too():
    model = StrengthModel.bundled().with_words({"@shop": -4})
    assert model.predict(["@ann at noon", "@Shop at noon"]).tolist() == [[1, -1], [1, -5]]
