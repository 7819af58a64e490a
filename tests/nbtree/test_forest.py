import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sail._core import archive
from sail.nbtree.forest import Forest
from sail.nbtree.nodes import Leaf, LeafTable, Split


def random_tree(random, depth):
    if depth:
        children = (random_tree(random, depth - 1) for _ in range(2))
        return Split(int(random.integers(4)), 0.25 * depth, bool(random.integers(2)), *children)
    cuts = [np.unique(random.normal(size=n).round(1).astype(np.float32)) for n in (0, 3, 60)]
    tables = [LeafTable(i, c, random.normal(size=(len(c) + 2, 3))) for i, c in enumerate(cuts)]
    return Leaf(random.normal(size=3), tables, 10)


def walk(node, x):
    while isinstance(node, Split):
        value = x[node.feature]
        above = node.missing_above if np.isnan(value) else value > node.threshold
        node = node.above if above else node.below
    scores = node.bias + sum(
        scores[0 if np.isnan(x[feature]) else 1 + (x[feature] > cuts).sum()]
        for feature, cuts, scores in node.tables
    )
    return scores - scores.mean()


RANDOM = np.random.default_rng(0)
TREES = [random_tree(RANDOM, depth) for depth in (0, 2, 0, 1)]
FOREST = Forest.of(TREES, 4)
X = RANDOM.normal(size=(200, 4)).round(1).astype(np.float32)
X[RANDOM.random(X.shape) < 0.2] = np.nan
X[0], X[1] = np.inf, -np.inf


def test_log_odds_are_the_sum_over_the_trees():
    expected = [sum(walk(tree, x) for tree in TREES) for x in X]
    assert FOREST.log_odds(X) == pytest.approx(np.array(expected), abs=1e-4)


def test_a_row_does_not_depend_on_its_batch():
    assert (FOREST.probabilities(X) == [FOREST.probabilities(x[None])[0] for x in X]).all()
    assert FOREST.probabilities(X[:0]).shape == (0, 3)


def test_contributions_add_up_exactly():
    baseline, pulls = FOREST.contributions(X)
    assert (baseline + pulls.sum(axis=1) == FOREST.log_odds(X)).all()
    assert not pulls.sum(axis=2).any()
    assert pulls.any(axis=(0, 2)).tolist() == [True, True, True, False]


def test_a_row_passes_every_test_on_its_path():
    for x, path in zip(X, FOREST.paths(X), strict=True):
        assert len(path) == 3
        for feature, threshold, above, missing in path:
            assert missing if np.isnan(x[feature]) else (x[feature] > threshold) == above


def test_a_tree_is_described_in_words():
    leaf = Leaf(np.zeros(2), [], 1200)
    tree = Split(0, -np.inf, False, leaf, Split(1, 0.5, True, leaf, leaf))
    assert Forest.of([tree], 2).describe(["age", "size"]) == [
        "age has no value",
        "  leaf: 0 features, 1,200 rows",
        "age has a value",
        "  size <= 0.5",
        "    leaf: 0 features, 1,200 rows",
        "  size > 0.5 or has no value",
        "    leaf: 0 features, 1,200 rows",
    ]


@pytest.mark.parametrize("trees", [TREES, TREES[1:2]])
def test_shifting_moves_every_row_once(trees):
    forest = Forest.of(trees, 4)
    moved = forest.shifted(np.array([3, 0, 0])).log_odds(X) - forest.log_odds(X)
    assert np.abs(moved - [2, -1, -1]).max() < 1e-5


def test_a_blend_is_the_weighted_sum_over_joint_columns():
    other, joint = Forest.of(TREES[:2], 4), np.c_[X, X[::-1, :2]]
    blend = Forest.blend([FOREST, other], [0.3, 0.6], [np.arange(4), np.array([5, 1, 4, 0])])
    expected = 0.3 * FOREST.log_odds(X) + 0.6 * other.log_odds(joint[:, [5, 1, 4, 0]])
    assert blend.log_odds(joint) == pytest.approx(expected, abs=1e-4)


def test_a_forest_survives_saving(tmp_path):
    archive.write(tmp_path / "forest", "forest", FOREST.pack())
    loaded = archive.read(tmp_path / "forest", "forest", Forest.unpack)
    assert (loaded.log_odds(X) == FOREST.log_odds(X)).all()


@pytest.mark.parametrize(
    ("name", "at", "value"),
    [
        ("nodes", (1, 1), 1),  # a cycle
        ("nodes", (1, 0), 4),
        ("nodes", (1, 3), 0),
        ("nodes", (0, 5), 999),
        ("roots", 0, -1),
        ("columns", 0, 4),
        ("scores", (0, 0, 0), np.nan),
        ("biases", (0, 0), np.inf),
        ("cuts", (0, 0), np.nan),
    ],
)
def test_damage_is_refused(name, at, value):
    damaged = FOREST.pack()[name].copy()
    damaged[at] = value
    with pytest.raises(ValueError, match=r"trees|range"):
        Forest.unpack(FOREST.pack() | {name: damaged})


@given(st.integers(0, FOREST.nodes.size - 1), st.integers(-3, 40))
def test_whatever_opens_also_runs(at, value):
    nodes = FOREST.nodes.copy()
    nodes.flat[at] = value
    try:
        forest = Forest.unpack(FOREST.pack() | {"nodes": nodes})
    except ValueError:
        return
    assert Forest.of(forest.trees(), 4).log_odds(X) == pytest.approx(forest.log_odds(X))


def test_the_wrong_number_of_features_is_refused():
    with pytest.raises(ValueError, match="4 features"):
        FOREST.log_odds(X[:, :3])


def test_running_a_forest_needs_no_scikit_learn():
    code = "import sys, sail.nbtree.forest; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
