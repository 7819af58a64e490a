import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sail.scorers.network import (
    OPEN_GATE,
    WEIGHT_UNIT,
    ContextLexicon,
    WordRow,
    look_up,
    taught,
)
from sail.text.batch import as_batch
from sail.text.language import english
from sail.text.preprocess import preprocess

WORDS = ["not", "very", "GOOD", "awful", "but", "fed up", "#bestday", "😍", "zqxv", "!", "sooo"]


def rated(texts):
    tokens = preprocess(as_batch(texts), english())
    values = np.zeros((len(taught().ratings), len(tokens.items)), np.float32)
    taught().rate(tokens, values, np.arange(len(values)))
    return tokens, values


def slow_pools(channels, found):
    def row(word, which):
        every = (channels.vectors[word] @ channels.weights.astype(int) / WEIGHT_UNIT).round()
        return every.reshape(len(WordRow), -1)[which].clip(-127, 127)

    def reaching(words, passed, gate):
        state = 0
        for word in words:
            state = state * row(word, gate).clip(0) / OPEN_GATE + row(word, passed)
        return state

    words = found[:, 0]
    hidden = np.array(
        [
            row(word, style & 1)
            + channels.styles[style]
            + reaching(words[:i], WordRow.ONWARD, WordRow.ONWARD_GATE)
            + reaching(words[:i:-1], WordRow.BACKWARD, WordRow.BACKWARD_GATE)
            for i, (word, style) in enumerate(found)
        ]
    ).clip(0)
    return np.r_[hidden.mean(0), (hidden**2).sum(0) / (hidden.sum(0) + 1)]


@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=8).map(" ".join))
def test_a_texts_ratings_add_up_to_its_weighted_pools(text):
    tokens, values = rated([text])
    pools = slow_pools(taught().channels, look_up(tokens, taught().channels.index))
    np.testing.assert_allclose(taught().pooled(tokens)[0], pools, atol=1e-2)
    np.testing.assert_allclose(values.sum(1), pools @ taught().head, atol=1e-3)


def test_neighbours_strengthen_and_reverse_a_word():
    texts = ["it is not good", "it is good", "it is extremely good"]
    tokens, values = rated(texts)
    assert np.diff(np.add.reduceat(values[0], tokens.first[:-1])).min() > 0


@pytest.mark.parametrize("field", ["keys", "vectors", "weights", "styles", "head"])
def test_a_table_of_the_wrong_size_is_refused(field):
    packed = taught().pack()
    with pytest.raises(ValueError, match="wrong"):
        ContextLexicon.unpack(packed | {field: packed[field][1:]})
