"""Training on several corpora, for texts of yet another kind."""

import numpy as np
import pytest

import sail
from sail.nbtree.bins import bin_columns
from sail.nbtree.stepwise import select_weighted
from sail.training.examples import TrainingSet


@pytest.mark.parametrize("seed", range(3))
def test_a_feature_that_helps_in_one_corpus_alone_is_not_selected(seed):
    rng = np.random.default_rng(seed)
    y, corpus = rng.integers(2, size=3000), np.arange(3000) % 6
    everywhere = y + rng.normal(size=len(y))
    in_one = np.where(corpus == 0, 3 * y - 1.5, 0) + rng.normal(scale=0.3, size=len(y))
    bins, _ = bin_columns(np.array([everywhere, in_one], np.float32), y, True)
    assert sorted(select_weighted(bins, y, 2)) == [0, 1]
    assert select_weighted(bins, y, 2, corpus=corpus).tolist() == [0]


def test_corpora_and_their_classes_count_equally_and_are_held_out_whole():
    corpus = np.repeat(np.arange(5), [400, 400, 400, 800, 1200])
    labels = np.arange(len(corpus)) % 4 == 0
    texts = [f"text {row}" for row in range(len(corpus))]
    examples = TrainingSet.of(texts, labels, "polarity", corpora=corpus)
    totals = np.bincount(2 * corpus + labels, examples.sample_weight)
    assert totals == pytest.approx(totals.mean())
    assert len(set(zip(corpus, examples.fold, strict=True))) == 5


def test_corpora_must_name_every_row():
    with pytest.raises(sail.SailError, match="corpora has 2 names"):
        sail.SailClassifier().fit(list("abcdef"), [0, 1] * 3, corpora=["x", "y"])


def test_sentistrengths_two_scores_are_always_features(model):
    texts, labels = [f"item {number}" for number in range(8)], ["a", "b"] * 4
    for trained in (model, sail.SailClassifier().fit(texts, labels).model_):
        names = {feature.name for feature in trained.features}
        assert "highest positive strength (SentiStrength)" in names
        assert "lowest negative strength (SentiStrength)" in names
