"""Shares from planted labels and probabilities, without a model."""

from datetime import datetime

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax
from scipy.stats import binomtest

from sail._core.errors import SailError
from sail.analysis import ledger
from sail.analysis.differences import unusual
from sail.analysis.inference import wilson
from sail.analysis.sampling import Sampler, weights_for_shares
from sail.analysis.shares import class_shares
from sail.analysis.sheets import Sheet
from sail.analysis.summary import Summary
from sail.analysis.tally import MAX_GROUPS

CLASSES = ["a", "b", "c"]


class Planted:
    """Posts with known labels, and a model that leans towards the last class."""

    def __init__(self, n=2000, shares=(0.6, 0.3, 0.1), skill=2.0, seed=0):
        rng = np.random.default_rng(seed)
        self.labels = rng.choice(3, n, p=shares)
        points = skill * np.eye(3)[self.labels] + rng.normal(size=(n, 3))
        self.probabilities = softmax(2 * points + [0, 0.5, 2], axis=1)
        self.keys = rng.integers(2**63, size=n).astype(np.uint64)
        self.groups = rng.choice(["big", "small"], n, p=[0.95, 0.05])

    def with_copies(self, row, n):
        rows = np.append(np.arange(len(self.keys)), np.full(n, row))
        vars(self).update({name: column[rows] for name, column in vars(self).items()})
        return self

    def summary(self, batch=10**6):
        summary = Summary(CLASSES, ["size"])
        for start in range(0, len(self.keys), batch):
            rows = slice(start, start + batch)
            groups = {"size": pa.array(self.groups[rows])}
            summary.add(self.keys[rows], self.probabilities[rows], groups)
        return summary

    def draw(self, n, seed=0, by=False, batch=10**6):
        sampler = Sampler(n, seed)
        for start in range(0, len(self.keys), batch):
            rows = np.arange(len(self.keys))[start : start + batch]
            strata = [pa.array(self.groups[rows])] if by else []
            weights = weights_for_shares(self.probabilities[rows])
            sampler.add(pa.table({"row": rows}), self.keys[rows], weights, strata)
        table, _, one_in = sampler.draw()
        return table["row"].to_numpy(), one_in

    def sheet(self, n, seed=0, by=False, without=None):
        rows, one_in = self.draw(n, seed, by)
        order = [at for at in np.argsort(self.keys[rows]) if rows[at] != without]
        rows = rows[order]
        return Sheet("", self.keys[rows], self.labels[rows], one_in[order], len(self.keys), 0)

    def corrected(self, n, *by, seed=0, **options):
        summary = self.summary()
        summary.correct(self.sheet(n, seed, **options))
        return summary.shares(*by)

    def truth(self, group=None):
        return np.eye(3)[self.labels[self.groups == group] if group else self.labels].mean(0)


def coverage(results, truth, row=0):
    return np.mean([(r.posts.low[row] <= truth) & (truth <= r.posts.high[row]) for r in results], 0)


def test_without_labels_a_share_is_the_mean_probability_and_has_no_interval():
    posts = Planted()
    table = posts.summary().table()
    for row, name in enumerate(table["size"]):
        own = posts.probabilities[posts.groups == name]
        assert table["share_a"][row] == pytest.approx(own[:, 0].mean(), abs=1e-4)
        assert table["counted_a"][row] == pytest.approx(np.mean(own.argmax(1) == 0), abs=1e-4)
    assert table["low_a"] == table["high_a"] == [None, None]
    assert list(table)[-1] == "counted_c"
    assert np.isnan(class_shares(posts.probabilities).low).all()


def test_wilsons_interval_is_scipys():
    assert wilson(7 / 40, 40) == pytest.approx(
        binomtest(7, 40).proportion_ci(method="wilson"), 1e-4
    )


@pytest.mark.parametrize(
    ("planted", "most_width"),
    [({}, 0.7), ({"shares": (0.58, 0.4, 0.02)}, 0.8), ({"skill": 0}, 1.05)],
    ids=["biased model", "rare class", "useless model"],
)
def test_labels_remove_the_bias_and_the_interval_holds(planted, most_width):
    posts = Planted(**planted)
    truth, results = posts.truth(), [posts.corrected(200, seed=seed) for seed in range(200)]
    assert abs(posts.probabilities.mean(0) - truth).max() > 0.08
    assert np.mean([each.posts.share[0] for each in results], 0) == pytest.approx(truth, abs=0.008)
    assert coverage(results, truth).min() > 0.91
    widths = np.mean([each.posts.high[0] - each.posts.low[0] for each in results], 0)
    assert np.mean(widths / np.diff(wilson(truth, 200), axis=0)) < most_width


@pytest.mark.parametrize("by", [False, True])
def test_the_interval_holds_in_a_small_group_that_the_model_misjudges(by):
    posts = Planted()
    posts.labels[(posts.groups == "small") & (posts.keys % 2 == 0)] = 1
    results = [posts.corrected(200, "size", seed=seed, by=by) for seed in range(150)]
    assert coverage(results, posts.truth("small"), row=1).min() > 0.91
    assert np.mean([each.n_labels[1] for each in results]) == pytest.approx(38 if by else 10, abs=2)


def test_the_interval_allows_for_rare_errors_that_a_sheet_does_not_show():
    posts = Planted(shares=(0.4, 0.3, 0.3), skill=6)
    posts.labels[np.flatnonzero(posts.labels == 0)[:20]] = 1
    results = [posts.corrected(200, seed=seed) for seed in range(100)]
    assert coverage(results, posts.truth()).min() > 0.93
    assert max(each.worth[0] for each in results) < len(posts.keys)


def test_a_group_without_labels_gets_no_interval():
    posts = Planted()
    posts.groups[:] = "big"
    posts.groups[np.setdiff1d(np.arange(2000), posts.draw(50)[0])[:40]] = "small"
    found = posts.corrected(50, "size")
    assert (found.n_labels.tolist(), found.worth[1]) == ([50, 0], 0)
    assert np.isnan(found.posts.low).tolist() == [[False] * 3, [True] * 3]


def test_labelling_every_text_gives_the_exact_shares():
    posts = Planted(60).with_copies(0, 9)
    for part in posts.corrected(100).posts:
        assert part[0] == pytest.approx(posts.truth())


def test_copies_move_the_share_of_posts_only_and_do_not_narrow_the_interval():
    plain, copied = Planted(400, (0.5, 0.5, 0)), Planted(400, (0.5, 0.5, 0))
    viral = int(np.argmax(plain.labels == 0))
    copied.with_copies(viral, 500)
    before, after = plain.corrected(100), copied.corrected(100)
    assert (after.n_posts[0], after.n_texts[0], after.n_labels[0]) == (900, 400, 100)
    assert after.posts.share[0, 0] == pytest.approx(copied.truth()[0], abs=0.04)
    assert after.texts.share[0, 0] == pytest.approx(before.posts.share[0, 0], abs=0.01)
    margins = [[of.corrected(100, seed=n).margins for n in range(20)] for of in (plain, copied)]
    assert np.mean(margins[1]) > 0.97 * np.mean(margins[0])


def test_an_unlabelled_text_with_many_copies_widens_the_interval():
    posts = Planted(400).with_copies(0, 500)
    rows, _ = posts.draw(100)
    assert posts.corrected(100, without=rows[posts.keys[rows] == posts.keys[0]][0]).margins[0] > 0.2


def test_the_labels_that_a_margin_is_said_to_need_reach_it():
    posts = Planted(5000)
    n_more = posts.corrected(200).labels_needed(0.025)
    assert posts.corrected(200 + n_more).margins[0] == pytest.approx(0.025, abs=0.004)
    assert posts.corrected(200).labels_needed(0.2) == 0


@given(st.integers(1, 60), st.integers(2, 30), st.integers(0, 40), st.integers(0, 1000))
def test_shares_sum_to_one_and_lie_in_their_intervals(n_posts, n_labels, n_copies, seed):
    posts = Planted(n_posts, seed=seed).with_copies(0, n_copies)
    found = posts.corrected(n_labels, "size", seed=seed)
    for share, low, high in (found.posts, found.texts):
        assert share.sum(1) == pytest.approx(1)
        assert not ((low < 0) | (low > share + 1e-9) | (high < share - 1e-9) | (high > 1)).any()


def test_batches_and_the_temporary_file_change_nothing(monkeypatch):
    posts = Planted().with_copies(3, 50)
    whole, sheet = posts.summary(), posts.sheet(100)
    monkeypatch.setattr(ledger, "MAX_HELD", 500)
    streamed = posts.summary(batch=300)
    for summary in (whole, streamed):
        summary.correct(sheet)
    assert streamed.table() == whole.table()


@pytest.mark.parametrize("by", [False, True])
def test_a_draw_is_of_distinct_texts_and_the_same_for_any_batch_size(by):
    posts = Planted().with_copies(3, 3000)
    rows, one_in = posts.draw(100, by=by)
    assert len(set(posts.keys[rows])) == 100
    assert np.array_equal(posts.draw(100, by=by, batch=70), (rows, one_in))
    assert set(posts.keys[rows]) < set(posts.keys[posts.draw(300, by=by)[0]])
    assert len(set(rows) & set(posts.draw(100, seed=1, by=by)[0])) < 30


def test_only_a_day_that_is_beyond_chance_stands_out():
    def days(negative_on_the_fourth, seed, n_copies=0):
        rng, summary = np.random.default_rng(seed), Summary(CLASSES)
        for day in range(1, 8):
            share = negative_on_the_fourth if day == 4 else 0.3
            labels = np.append(rng.random(200) > share, np.zeros(n_copies * (day == 4))).astype(int)
            keys = (1000 * day + np.minimum(np.arange(len(labels)), 200)).astype(np.uint64)
            dates = pa.array([datetime(2025, 3, day, 9)] * len(labels))
            summary.add(keys, np.eye(3)[labels], dates=dates)
        return unusual(summary.over("day"), 0)

    assert days(0.55, seed=0) == [3]
    assert days(0.3, seed=0, n_copies=500) == []
    assert sum(bool(days(0.3, seed)) for seed in range(60)) <= 5


def test_groups_are_in_natural_order_and_too_many_are_refused():
    summary = Summary(CLASSES, ["n"])
    assert summary.table()["n"] == []
    summary.add(
        np.arange(4, dtype=np.uint64), np.eye(3)[[0] * 4], {"n": pa.array(["10", None, "2", "2 "])}
    )
    assert (summary.table()["by_n"], summary.table()["n"]) == (["2", "10", ""], [2, 1, 1])
    numbers = np.arange(MAX_GROUPS + 1, dtype=np.uint64)
    with pytest.raises(SailError, match="fewer values"):
        summary.add(numbers, np.eye(3)[numbers % 3], {"n": pa.array(numbers.astype(str))})
