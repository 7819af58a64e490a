"""From training rows to a ``Forest``."""

import numpy as np

from sail._core.arrays import Floats, Ints
from sail._core.errors import SailError
from sail.nbtree import plain, weighted
from sail.nbtree.forest import Forest
from sail.nbtree.labels import Labels
from sail.nbtree.nodes import MAX_DEPTH
from sail.nbtree.weights import ALPHA

# Bags are drawn without replacement: the copy of a held-out row would leak its label.
BAG_SHARE = 2 / 3


def grow_forest(
    X: Floats,
    y: Ints,
    leaves: str = "weighted",
    *,
    class_weight: Floats | None = None,
    sample_weight: Floats | None = None,
    corpus: Ints | None = None,
    alpha: float = ALPHA,
    max_depth: int | None = None,
    n_estimators: int = 1,
    seed: int = 0,
) -> Forest:
    """Fit ``X`` (rows x features) to class numbers ``y``. See ``NBTreeClassifier`` for the rest."""
    if leaves not in ("weighted", "plain"):
        raise SailError(f"leaves must be 'weighted' or 'plain', not {leaves!r}.")
    if len(X) != len(y):
        raise SailError(f"There are {len(X):,} rows but {len(y):,} labels.")
    rows = Labels.of(y, sample_weight, class_weight, corpus)
    counted = np.flatnonzero(rows.weight)
    limit = np.finfo(np.float32).max
    values = np.ascontiguousarray(np.asarray(X)[counted].T.clip(-limit, limit), np.float32)
    rows, random = rows.take(counted), np.random.default_rng(seed)
    depth = MAX_DEPTH if max_depth is None else min(max_depth, MAX_DEPTH)
    bags = [np.arange(len(counted))]
    if n_estimators > 1:
        bags = [_bag(rows.y, random) for _ in range(n_estimators)]
    if leaves == "plain":
        trees = [plain.grow(values[:, bag], rows.take(bag), depth, random) for bag in bags]
    else:
        grower = weighted.Grower(values, rows, alpha)
        trees = [grower.grow(bag, depth) for bag in bags]
    forests = [Forest.of([tree], len(values)) for tree in trees]
    return Forest.blend(forests, [1 / len(bags)] * len(bags), [np.arange(len(values))] * len(bags))


def _bag(y: Ints, random: np.random.Generator) -> Ints:
    classes = [random.permutation(np.flatnonzero(y == label)) for label in np.unique(y)]
    return np.sort(np.concatenate([rows[: round(BAG_SHARE * len(rows))] for rows in classes]))
