import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sail.nbtree.bins import N_CELLS, bin_columns, cells, cuts_of
from sail.nbtree.discretizer import MDLDiscretizer
from sail.nbtree.labels import Labels
from tests.nbtree import oracles


@pytest.mark.parametrize("choices", ["cuts", "rows"])
@pytest.mark.parametrize("seed", range(4))
def test_cuts_are_those_of_fayyad_and_irani(seed, choices):
    X, y = oracles.sample(seed, 150, 8, n_classes=2 + seed)
    found = MDLDiscretizer(choices=choices).fit(X, y).cuts_
    assert any(len(cuts) > 1 for cuts in found)
    for x, cuts in zip(X.T, found, strict=True):
        assert cuts == pytest.approx(oracles.mdl_cuts(x, y, choices == "cuts"), abs=1e-6)


def test_candidates_get_the_discretizers_bins_and_their_class_su():
    X, y = oracles.sample(0, 300, 12)
    bins, su = bin_columns(X.T, y)
    assert (MDLDiscretizer().fit_transform(X, y) == bins.T).all()
    assert ((bins == 0) == np.isnan(X.T)).all()
    assert su == pytest.approx([oracles.su(column, y) for column in bins])
    assert (bin_columns(X.T, y, fine=True)[1] == su).all()


def test_columns_with_nothing_to_tell_have_one_bin():
    y = np.arange(40) % 2
    bins, su = bin_columns(np.array([[np.nan] * 40, [7] * 40, np.where(y, 0.0, -0.0)]), y)
    assert bins.tolist() == [[0] * 40, [1] * 40, [1] * 40]
    assert not su.any()


def test_bins_stop_at_what_a_byte_holds():
    x = np.arange(30_000)
    bins = MDLDiscretizer().fit_transform(x[:, None], x // 100 % 200)[:, 0]
    assert bins.max() == 255
    assert (np.diff(bins.astype(int)) >= 0).all()


def test_neighbouring_floats_are_told_apart():
    low = np.nextafter(np.float32(1), np.float32(2))
    X = np.repeat([low, np.nextafter(low, np.float32(2))], 20)[:, None]
    y = np.repeat([0, 1], 20)
    assert (MDLDiscretizer().fit_transform(X, y)[:, 0] == y + 1).all()


@given(st.lists(st.floats(width=32, allow_infinity=False), min_size=1, max_size=80))
def test_the_cuts_of_cells_give_the_cells_back(values):
    x = np.array(values, np.float32)
    (binned,) = cells(x[None], Labels.of(np.zeros(len(x), int)))
    cuts, used = cuts_of(x, binned)
    assert binned.max() < N_CELLS
    assert (used[np.where(np.isnan(x), 0, 1 + cuts.searchsorted(x))] == binned).all()


def test_a_rare_value_has_a_cell_of_its_own():
    x = np.r_[-1, np.zeros(5000), 1].astype(np.float32)
    (binned,) = cells(x[None], Labels.of(np.zeros(len(x), int)))
    assert binned[0] < binned[1] == binned[-2] < binned[-1]
