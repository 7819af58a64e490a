import numpy as np
import pytest
from scipy.special import softmax
from sklearn.metrics import log_loss
from sklearn.utils.estimator_checks import parametrize_with_checks

from sail import CorrelationSelector, MDLDiscretizer, NBTreeClassifier, SailError
from sail.nbtree import plain
from sail.nbtree.cuts import CutSearch, sort_columns
from sail.nbtree.labels import Labels
from sail.nbtree.nodes import Leaf, Split
from tests.nbtree import oracles

both_leaves = pytest.mark.parametrize("leaves", ["plain", "weighted"])


def linear(seed, n_rows, n_copies=0):
    random = np.random.default_rng(seed)
    x = random.normal(size=(n_rows, 1))
    log_odds = np.c_[-2.5 * x, np.ones(n_rows), 2.5 * x]
    y = (log_odds + random.gumbel(size=log_odds.shape)).argmax(axis=1)
    copies = x + 0.3 * random.normal(size=(n_rows, n_copies))
    return np.c_[x, copies], y, softmax(log_odds, axis=1)


def switched(seed, n_rows, low=0.0):
    """Feature 1 switches the meaning of feature 2, which Naive Bayes alone cannot express."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(n_rows, 4))
    on = random.random(n_rows) < 0.5
    X[:, 1] = np.where(on, 1, low)
    return X, np.where(on, X[:, 2] > -0.5, X[:, 2] < -0.5).astype(int)


@parametrize_with_checks(
    [
        MDLDiscretizer(),
        CorrelationSelector(),
        CorrelationSelector(3),
        NBTreeClassifier(),
        NBTreeClassifier("plain"),
    ]
)
@pytest.mark.filterwarnings("ignore:No features were selected")
def test_estimators_keep_scikit_learns_rules(estimator, check):
    check(estimator)


@pytest.mark.parametrize("seed", range(2))
def test_a_plain_leaf_is_naive_bayes_on_mdl_bins(seed):
    X, y = oracles.sample(seed, 120, 6)
    expected = softmax(oracles.naive_bayes(X, y, np.ones(120, bool), 3), axis=1)
    found = NBTreeClassifier("plain", max_depth=0).fit(X, y).predict_proba(X)
    assert found == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("seed", range(2))
def test_a_child_is_binned_anew_and_cross_validated(seed):
    X, y = oracles.sample(seed, 130, 9)
    X, rows, folds = X[:, 4:], Labels.of(y), np.arange(130) % 6 - 1
    inside = folds >= 0
    found = plain.errors(sort_columns(X.T), CutSearch.over(rows), rows, folds)
    assert found == oracles.errors(X[inside], y[inside], folds[inside], 3) > 0


@pytest.mark.parametrize("seed", range(3))
def test_each_feature_offers_its_c45_split(seed):
    X, y = oracles.sample(seed, 100, 12)
    found = plain.c45_cuts(sort_columns(X.T), CutSearch.over(Labels.of(y)))
    assert found.tolist() == [oracles.c45_rows_below(x, y, 3) for x in X.T]


@both_leaves
@pytest.mark.parametrize("low", [0.0, np.nan])
def test_the_tree_splits_where_features_interact(leaves, low):
    model = NBTreeClassifier(leaves).fit(*switched(0, 1500, low))
    (root,) = model.forest_.trees()
    assert isinstance(root, Split)
    assert root.feature in (1, 2)
    assert model.score(*switched(1, 1000, low)) > 0.96


@both_leaves
def test_bagged_trees_follow_their_seed(leaves):
    X, y = switched(0, 900)
    first, again, other = (
        NBTreeClassifier(leaves, n_estimators=3, random_state=seed).fit(X, y) for seed in (1, 1, 2)
    )
    assert len(first.forest_.trees()) == 3
    assert first.score(*switched(1, 1000)) > 0.95
    assert (first.predict_proba(X) == again.predict_proba(X)).all()
    assert (first.predict_proba(X) != other.predict_proba(X)).any()


def test_bagged_weighted_leaves_merge_into_one_table_a_feature():
    X, y, _ = linear(0, 500, n_copies=2)
    forest = NBTreeClassifier(n_estimators=5, max_depth=0).fit(X, y).forest_
    assert len(forest.roots) == 1
    assert len(forest.columns) <= 3


@pytest.mark.parametrize("seed", range(4))
def test_weighted_leaves_near_the_truth_despite_copies_and_without_splits(seed):
    model = NBTreeClassifier().fit(*linear(seed, 3000, n_copies=15)[:2])
    X, y, truth = linear(99, 5000, n_copies=15)
    assert isinstance(model.forest_.trees()[0], Leaf)
    assert log_loss(y, model.predict_proba(X)) < log_loss(y, truth) + 0.02


def test_weighted_leaves_do_not_trust_noise():
    random = np.random.default_rng(0)
    model = NBTreeClassifier().fit(random.normal(size=(300, 80)), np.arange(300) % 2)
    assert np.abs(model.predict_proba(random.normal(size=(500, 80))) - 0.5).mean() < 0.07


@both_leaves
def test_class_and_sample_weights_set_the_priors(leaves):
    X, y = np.zeros((1000, 1)), np.arange(1000) < 100

    def share(sample_weight=None, **options):
        return NBTreeClassifier(leaves, **options).fit(X, y, sample_weight).predict_proba(X)[0, 1]

    assert share() == pytest.approx(0.1, abs=0.01)
    assert share(class_weight="balanced") == pytest.approx(0.5, abs=0.01)
    assert share(np.where(y, 4.5, 0.5)) == pytest.approx(0.5, abs=0.01)


@both_leaves
def test_a_gap_never_seen_in_training_says_nothing(leaves):
    forest = NBTreeClassifier(leaves, max_depth=0).fit(*linear(0, 300)[:2]).forest_
    assert np.abs(forest.contributions([[np.nan]])[1]).max() < 1e-5


def test_bad_settings_are_named():
    with pytest.raises(SailError, match="'weighted' or 'plain'"):
        NBTreeClassifier("fancy").fit([[0], [1]], [0, 1])
    with pytest.raises(SailError, match="not negative"):
        NBTreeClassifier().fit([[0], [1]], [0, 1], [1, -1])


@pytest.mark.parametrize("seed", range(5))
def test_classes_that_one_feature_parts_are_told_apart_up_to_the_gap(seed):
    random = np.random.default_rng(seed)
    y = np.arange(130) < random.integers(55, 75)
    X = (random.random(130) + 1.2 * y)[:, None]
    assert NBTreeClassifier().fit(X, y).predict(X).tolist() == y.tolist()
