import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from sail.training.coding import nominal
from sail.training.regression import Columns, regress


def planted(seed, n_classes):
    random = np.random.default_rng(seed)
    counts = random.poisson(2 / np.arange(1, 61), (400, 60)).astype(np.float32)
    dense = (random.normal(size=(400, 2)) @ random.normal(size=(2, 5))).astype(np.float32)
    both = np.hstack([counts, dense])
    noisy = both @ random.normal(size=(65, n_classes)) + 3 * random.gumbel(size=(400, n_classes))
    return Columns(sparse.csr_array(counts), dense), both, noisy.argmax(1), random.random(400)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("n_classes", [2, 4])
def test_it_finds_what_scikit_learn_finds(seed, n_classes):
    columns, both, y, weights = planted(seed, n_classes)
    expected = LogisticRegression(C=0.3, fit_intercept=False, tol=1e-8, max_iter=2000)
    expected = expected.fit(both, y, weights).coef_.T
    found = regress(columns, y, nominal(np.unique(y)), weights, 0.3, np.zeros_like(expected))
    np.testing.assert_allclose(found, expected, atol=0.03)


def test_rows_of_no_weight_teach_nothing():
    columns, _, y, weights = planted(0, 3)
    weights[:100] = 0
    relabelled = np.r_[(y[:100] + 1) % 3, y[100:]]
    first, second = (
        regress(columns, each, nominal(np.arange(3)), weights, 1, np.zeros((65, 3)))
        for each in (y, relabelled)
    )
    np.testing.assert_array_equal(first, second)
