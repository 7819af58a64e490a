import random

import numpy as np
import pytest

import sail
from sail import SailClassifier, SailError


@pytest.fixture(scope="module")
def model():
    return sail.load(task="target")


def test_one_post_can_praise_one_thing_and_blame_another(model):
    texts = ["Delta is great, United is terrible"] * 2
    assert model.predict(texts, targets=["Delta", "United"]).tolist() == ["positive", "negative"]


@pytest.mark.parametrize("name", ["Best Buy", "Killer Mike", "No Man's Sky", "@united", "#fail"])
def test_the_targets_own_name_carries_no_tone(model, name):
    def answer(name):
        return model.predict_proba([f"so {name} had a good week"], targets=name)

    assert np.array_equal(answer(name), answer("Zorbo"))


def test_a_target_that_is_never_named_gets_the_whole_texts_answer(model):
    texts = ["what a lovely day", "Delta is awful but lunch was great", "so fed up", "meh"]
    targets = ["Delta", "Delta", "Delta", None]
    ours, whole = model.columns(texts, targets=targets), sail.load().columns(texts)
    assert list(ours) == list(whole)
    assert ours["sail_score"][[0, 2, 3]] == pytest.approx(whole["sail_score"][[0, 2, 3]])
    assert ours["sail_label"][1] == "negative"
    assert ours["sail_skipped"].tolist() == [None, None, None, "no target"]
    assert [one.text for one in model.explain_many(texts, targets=targets)] == texts


def test_targets_and_the_task_must_agree(model):
    with pytest.raises(SailError, match="needs targets"):
        model.predict(["good"])
    with pytest.raises(SailError, match="use the target task"):
        sail.load().predict(["good"], targets="Delta")


def contrasts(n):
    rng, rows = random.Random(n), []
    for _ in range(n):
        liked, disliked = rng.sample(["soup", "screen", "driver", "room", "plot"], 2)
        clauses = [f"the {liked} was {rng.choice(['great', 'lovely', 'superb'])}"]
        clauses += [f"the {disliked} was {rng.choice(['awful', 'poor', 'dreadful'])}"]
        text = " but ".join(rng.sample(clauses, 2))
        rows += [(text, "up", liked), (text, "down", disliked)]
    return map(list, zip(*rows, strict=True))


def test_a_trained_target_model_tells_targets_apart_and_can_be_saved(tmp_path):
    texts, labels, targets = contrasts(40)
    SailClassifier(task="target").fit(texts, labels, targets=targets).save(tmp_path / "own.sail")
    own = sail.load(tmp_path / "own.sail")
    texts, labels, targets = contrasts(10)
    assert own.predict(texts, targets=targets).tolist() == labels
    assert own.predict(texts, targets="nobody").tolist() == own.whole_text.predict(texts).tolist()


def test_training_needs_texts_that_name_their_targets():
    texts, labels, _ = contrasts(20)
    with pytest.raises(SailError, match="Only 0 of the 40 texts name their target"):
        SailClassifier(task="target").fit(texts, labels, targets="nobody")
