import random
from dataclasses import replace

import numpy as np
import pytest

import sail
from sail.scorers.network import look_up, taught
from sail.text.batch import as_batch
from sail.training.recipe import RECIPES

FILLER = ["the", "table", "we", "saw", "today", "near", "a", "green", "door", "bus", "it", "on"]
TUNING = replace(RECIPES["default"], rows_to_tune=0)


def fruit_and_tools(n, seed):
    rng, cues = random.Random(seed), {"fruit": ["apple", "pear"], "tool": ["hammer", "spade"]}
    labels = [list(cues)[row % 2] for row in range(n)]
    words = [[*rng.sample(FILLER, 5), rng.choice(cues[label])] for label in labels]
    return [" ".join(rng.sample(each, 6)) for each in words], labels


@pytest.fixture(scope="module")
def tuned():
    texts, labels = fruit_and_tools(600, 0)
    texts[0] += " giraffe"
    return sail.SailClassifier(TUNING).fit(texts, labels).model_


def test_the_tuned_network_alone_tells_the_classes(tuned):
    texts, labels = fruit_and_tools(100, 1)
    network = tuned.scorer.scorers["tuned"]
    totals = network.pooled(tuned.scorer.tokens(as_batch(texts))) @ network.head
    is_tool = np.array(labels) == "tool"
    assert totals[is_tool].min() > totals[~is_tool].max()


def test_a_word_of_only_one_text_keeps_its_vector(tuned):
    before, after = taught().channels, tuned.scorer.scorers["tuned"].channels
    tokens = tuned.scorer.tokens(as_batch(["giraffe apple"]))
    words = look_up(tokens, before.index)[:, 0]
    assert (before.vectors[words] != after.vectors[words]).any(axis=1).tolist() == [False, True]


def test_a_tuned_model_is_saved_whole(tuned, tmp_path):
    texts, labels = fruit_and_tools(50, 2)
    tuned.save(tmp_path / "m.sail")
    saved = sail.load(tmp_path / "m.sail")
    assert saved.predict(texts).tolist() == labels
    np.testing.assert_array_equal(saved.predict_proba(texts), tuned.predict_proba(texts))


def test_its_words_add_up_to_the_log_odds(tuned):
    why = tuned.explain("we saw a hammer today")
    total = np.sum([why.baseline, *(piece.pull for piece in why.pieces)], axis=0)
    np.testing.assert_allclose(total, tuned.decision_function([why.text])[0], atol=1e-4)
    assert why.ranked()[0].text == "hammer"


def test_tuning_gives_no_tone_to_a_name_or_a_group():
    texts, _ = fruit_and_tools(200, 0)
    names = ["Trump", "Biden", "muslims", "christians"]
    texts = [f"{text} {names[row % 4]}" for row, text in enumerate(texts)]
    model = sail.SailClassifier(TUNING).fit(texts, [row % 2 for row in range(200)])
    first, second, third, fourth = model.predict_proba([f"we saw {name}" for name in names])
    np.testing.assert_array_equal([first, third], [second, fourth])


def test_several_corpora_are_not_tuned():
    texts, labels = fruit_and_tools(60, 0)
    classifier = sail.SailClassifier(TUNING).fit(texts, labels, corpora=["a", "a", "b", "b"] * 15)
    assert "tuned" not in classifier.model_.scorer.scorers
