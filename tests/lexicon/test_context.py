import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sail.scorers.network import (
    OPEN_GATE,
    TARGET_TOKENS,
    WEIGHT_UNIT,
    ContextLexicon,
    WordRow,
    look_up,
    target_lexicon,
    taught,
)
from sail.text.batch import as_batch
from sail.text.language import english
from sail.text.preprocess import preprocess
from sail.text.targets import Targets, mark_targets
from sail.text.tokens import Flag

WORDS = ["not", "very", "GOOD", "awful", "but", "fed up", "#bestday", "😍", "zqxv", "!", "sooo"]


def rated(texts):
    tokens = preprocess(as_batch(texts), english())
    values = np.zeros((len(taught().ratings), len(tokens.items)), np.float32)
    taught().rate(tokens, values, np.arange(len(values)))
    return tokens, values


def slow_pools(channels, found, targets=()):
    def row(word, which):
        every = (channels.vectors[word] @ channels.weights.astype(int) / WEIGHT_UNIT).round()
        return every.reshape(-1, 64)[which].clip(-127, 127)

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

    def reach(i):
        """The product of the gates from the nearest target on each side, the target's own first."""
        before, after = [t for t in targets if t <= i][-1:], [t for t in targets if t >= i][:1]
        paths = [(words[t:i], WordRow.ONWARD_REACH) for t in before]
        paths += [(words[i + 1 : t + 1], WordRow.BACKWARD_REACH) for t in after]
        gates = ([row(word, gate).clip(0) / OPEN_GATE for word in path] for path, gate in paths)
        return np.zeros(64) if i in targets else sum(np.prod(each, axis=0) for each in gates)

    if len(targets):
        hidden *= [reach(i) for i in range(len(words))]
    mean = hidden.sum(0) / (TARGET_TOKENS if len(targets) else len(words))
    return np.r_[mean, (hidden**2).sum(0) / (hidden.sum(0) + 1)]


@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=8).map(" ".join))
def test_a_texts_ratings_add_up_to_its_weighted_pools(text):
    tokens, values = rated([text])
    pools = slow_pools(taught().channels, look_up(tokens, taught().channels.index))
    np.testing.assert_allclose(taught().pooled(tokens)[0], pools, atol=1e-2)
    np.testing.assert_allclose(values.sum(1), pools @ taught().head, atol=1e-3)


@given(st.lists(st.sampled_from([*WORDS, "Zorbo"]), max_size=8), st.integers(0, 8))
def test_the_target_lexicon_weighs_each_word_by_its_reach(words, place):
    text, lexicon = " ".join([*words[:place], "Zorbo", *words[place:]]), target_lexicon()
    tokens = mark_targets(
        preprocess(as_batch([text]), english()), Targets.of("Zorbo", 1), english()
    )
    targets = np.flatnonzero(tokens.items["flags"] & Flag.TARGET)
    pools = slow_pools(lexicon.channels, look_up(tokens, lexicon.channels.index), targets)
    np.testing.assert_allclose(lexicon.pooled(tokens)[0], pools, atol=1e-2)


def test_neighbours_strengthen_and_reverse_a_word():
    texts = ["it is not good", "it is good", "it is extremely good"]
    tokens, values = rated(texts)
    assert np.diff(np.add.reduceat(values[0], tokens.first[:-1])).min() > 0


@pytest.mark.parametrize("field", ["keys", "vectors", "weights", "styles", "head"])
def test_a_table_of_the_wrong_size_is_refused(field):
    packed = taught().pack()
    with pytest.raises(ValueError, match="wrong"):
        ContextLexicon.unpack(packed | {field: packed[field][1:]})
