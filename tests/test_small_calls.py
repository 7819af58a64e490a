"""A call on a few texts replays recorded kernel calls, and must give what any other call gives."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import sail
from sail.model.small_calls import MOST_TEXTS

RELEASED = Path(__file__).parent / "released"
TEXTS = [
    "what a great match, Obama!!! #bestdayever",
    "",
    "@ann http://example.com",
    "I can't say that it's not a big deal :( sooo baaad",
    "😭😭 no worries\nNew York was zorbly",
    ".," * 900,
    "#" + "a" * 1500,
    "ok",
]


def test_every_size_of_call_gives_the_same_answers():
    model = sail.load().with_words({"zorbly": 4, "big deal": 0, "@ann": -2})
    texts = TEXTS * 17
    expected = model.decision_function(tuple(texts))
    for size in (1, 2, 3, 8, 100, MOST_TEXTS, MOST_TEXTS + 1):
        calls = [texts[at : at + size] for at in range(0, len(texts), size)]
        answers = [model.decision_function(call) for call in calls]
        assert np.array_equal(np.concatenate(answers), expected)


@pytest.mark.parametrize("size", [2559, 2560, 2561, 50_000])
def test_a_text_may_fill_its_workspace_with_tokens_or_outgrow_it(size):
    model, text = sail.load(), (".," * size)[: size - 5] + " good"
    assert np.array_equal(model.predict_proba([text]), model.predict_proba((text,)))


def test_threads_and_copies_have_workspaces_of_their_own():
    model = sail.load()
    expected = model.decision_function(tuple(TEXTS * 200))
    with ThreadPoolExecutor(4) as threads:
        answers = list(threads.map(model.decision_function, ([text] for text in TEXTS * 200)))
    assert np.array_equal(np.concatenate(answers), expected)
    copy = pickle.loads(pickle.dumps(model))
    assert np.array_equal(copy.decision_function(TEXTS[3:4]), expected[3:4])


@pytest.mark.parametrize("path", sorted(RELEASED.glob("*.sail")), ids=lambda path: path.stem)
def test_models_with_other_scorers_give_the_same_answers(path):
    model = sail.load(path)
    for call in (TEXTS[:5], TEXTS[5:6], TEXTS[3:4], TEXTS[7:]):
        assert np.array_equal(model.predict_proba(call), model.predict_proba(tuple(call)))
