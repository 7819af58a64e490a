import numpy as np
import pytest

from sail.nbtree.bins import bin_columns
from sail.nbtree.cfs import forward_cfs
from sail.nbtree.selector import CorrelationSelector
from sail.nbtree.stepwise import select_weighted
from tests.nbtree import oracles


def causes_among_copies(seed, n_rows=2500, n_copies=600):
    """Columns 0 to 3 cause the class, each less than the last; the rest are noisy copies of 0."""
    random = np.random.default_rng(seed)
    causes = random.normal(size=(4, n_rows))
    y = np.digitize([2.5, 1.2, 0.9, 0.7] @ causes + random.logistic(size=n_rows), [-2, 1])
    copies = causes[0] + random.normal(size=(n_copies, n_rows)) * 0.6
    return np.vstack([causes, copies]).astype(np.float32), y


@pytest.mark.parametrize("locally_predictive", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_the_lazy_search_chooses_what_the_full_one_does(seed, locally_predictive):
    random = np.random.default_rng(seed)
    causes = random.normal(size=(7, 400))
    y = np.digitize(np.geomspace(2, 0.7, 7) @ causes, [-1, 1])
    values = causes[np.arange(50) % 7] + random.normal(size=(50, 400)) * 0.5
    values[::6, ::4] = np.nan
    bins, su = bin_columns(values, y)
    expected = oracles.cfs(bins, y, locally_predictive)
    assert len(expected) > 3
    assert forward_cfs(bins, su, locally_predictive).tolist() == expected
    assert forward_cfs(bins, su, locally_predictive, limit=3).tolist() == expected[:3]


def test_cfs_takes_no_copy_and_no_constant():
    X, y = oracles.sample(0, 200, 1)
    selector = CorrelationSelector().fit(np.c_[np.ones(200), X, X], y)
    assert selector.get_feature_names_out().tolist() == ["x1"]


@pytest.mark.parametrize("seed", range(3))
def test_weighted_selection_finds_weak_causes_behind_strong_copies(seed):
    values, y = causes_among_copies(seed)
    chosen = select_weighted(
        bin_columns(values, y, fine=True)[0], y, 20, class_weight=1 / np.bincount(y)
    )
    assert sorted(chosen[:4]) == [0, 1, 2, 3]
    assert len(chosen) <= 5


def test_weighted_selection_finds_nothing_in_noise():
    random = np.random.default_rng(0)
    y = random.integers(3, size=600)
    cells, _ = bin_columns(random.normal(size=(2000, 600)), y, fine=True)
    assert len(select_weighted(cells, y, 20)) <= 1


def test_weighted_selection_keeps_its_start_and_its_limit():
    values, y = causes_among_copies(0, n_copies=5)
    cells, _ = bin_columns(values, y, fine=True)
    assert select_weighted(cells, y, 3, start=[3, 0]).tolist() == [3, 0, 1]


def test_a_costly_feature_must_earn_its_cost():
    values, y = causes_among_copies(0, n_copies=0)
    cells, _ = bin_columns(values[[0, 0, 1, 3]], y, fine=True)
    cost = np.array([50, 1, 1, 1e5])
    assert select_weighted(cells, y, 4, cost=lambda chosen: cost).tolist() == [1, 2]


def test_the_selector_goes_on_where_cfs_stops():
    values, y = causes_among_copies(0, n_copies=0)
    assert CorrelationSelector(locally_predictive=False).fit(values.T, y).get_support().sum() < 4
    assert CorrelationSelector(9, locally_predictive=False).fit(values.T, y).get_support().all()
