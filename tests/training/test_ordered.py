import random

import numpy as np
import pytest

import sail

MOODS = ["dreadful", "poor", "average", "good", "wonderful"]
THINGS = ["soup", "room", "film", "ride", "book", "view", "show", "cake", "song", "talk"]
TOPICS = ["blorp", "snarf", "quix", "vorn", "plim"]


def reviews(n, seed):
    """Each text's stars are those of its mood, give or take one."""
    rng = random.Random(seed)
    moods = [row % 5 for row in range(n)]
    texts = [f"the {' and '.join(rng.sample(THINGS, 3))} were {MOODS[mood]}" for mood in moods]
    return texts, [int(np.clip(1 + mood + rng.choice([-1, 0, 0, 1]), 1, 5)) for mood in moods]


@pytest.fixture(scope="module")
def stars():
    return sail.SailClassifier().fit(*reviews(300, 0)).model_


def test_ordered_classes_rise_with_the_mood(stars):
    texts = [f"the soup and room and film were {mood}" for mood in MOODS]
    assert (np.diff(stars.scores(texts)) > 0).all()
    assert np.abs(stars.predict(texts) - [1, 2, 3, 4, 5]).max() <= 1


def test_texts_differ_only_by_a_bell_curve_over_the_classes(stars):
    log_odds = stars.decision_function(reviews(20, 1)[0])
    np.testing.assert_allclose(np.diff(log_odds - log_odds[0], 3), 0, atol=1e-3)


def test_a_blank_text_is_in_the_middle_of_the_scale(stars):
    assert stars.predict([""]).tolist() == [3]


def test_numbers_written_as_text_are_ordered_by_value():
    texts, labels = reviews(300, 0)
    model = sail.SailClassifier().fit(texts, [str(5 * (label - 3)) for label in labels]).model_
    assert model.card["ordered classes"]
    assert model.priors[model.classes_.tolist().index("0")] == model.priors.max()


def test_a_users_class_weights_keep_their_priors():
    model = sail.SailClassifier(class_weight="balanced").fit(*reviews(300, 0)).model_
    np.testing.assert_allclose(model.priors, 0.2)


def test_numbers_that_are_mere_codes_are_not_taken_as_ordered():
    texts, _ = reviews(300, 0)
    codes = random.Random(0).choices(range(5), k=300)
    texts = [f"{text} {TOPICS[code]}" for text, code in zip(texts, codes, strict=True)]
    classifier = sail.SailClassifier().fit(texts[:200], codes[:200])
    assert "ordered classes" not in classifier.model_.card
    assert classifier.score(texts[200:], codes[200:]) > 0.95
