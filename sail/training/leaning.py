"""Blending a user's tree with the bundled model's, as far as cross-validation advises."""

from dataclasses import replace

import numpy as np
from scipy.special import log_softmax

from sail._core.arrays import Floats, Ints
from sail.model.predictor import Predictor
from sail.nbtree.forest import Forest
from sail.nbtree.growing import grow_forest
from sail.nbtree.nodes import Leaf, Node, Split
from sail.training.pool import Pool

SHARES = np.linspace(0, 1, 11)
MAX_ROWS = 5000  # with more, the learned lexicon, which builds on the bundled one, is enough


def lean(
    own: Predictor, pool: Pool, values: Floats, weights: Floats, priors: Floats
) -> tuple[Predictor, float]:
    """The blend, and the bundled model's share in it. ``values`` are ``own``'s features."""
    examples, base = pool.examples, pool.base
    y = examples.y
    if base is None or len(y) > MAX_ROWS:
        return own, 0.0
    kept = np.searchsorted(base.classes_, examples.classes)
    trees = [_for_classes(tree, kept) for tree in base.forest.trees()]
    bundled = Forest.of(trees, base.forest.n_features).shifted(np.log(priors / base.priors[kept]))
    theirs = bundled.log_odds(pool.measure(base.predictor.extractor))
    ours = np.zeros_like(theirs)
    for fold in np.unique(examples.fold):
        held = examples.fold == fold
        if len(np.unique(y[~held])) == len(kept):
            forest = grow_forest(values[~held], y[~held], class_weight=weights, max_depth=0)
            ours[held] = forest.log_odds(values[held])
    blends = (log_softmax(share * theirs + (1 - share) * ours, axis=1) for share in SHARES)
    fits = np.array([weights[y] @ blend[np.arange(len(y)), y] for blend in blends])
    # Selection saw the held-out labels too, and the best of many candidates gains this by luck.
    luck = (len(own.extractor.features) - len(pool.certain())) * np.log(len(pool.features))
    share = float(SHARES[np.argmax(fits - (1 - SHARES) * luck)])
    if not share:
        return own, 0.0
    statistics = list(dict.fromkeys(own.extractor.statistics + base.predictor.extractor.statistics))
    columns = np.arange(own.forest.n_features)
    columns[len(own.extractor.statistics) :] += len(statistics) - len(own.extractor.statistics)
    maps = [
        columns,
        np.array([statistics.index(feature) for feature in base.predictor.extractor.statistics]),
    ]
    forest = Forest.blend([own.forest, bundled], [1 - share, share], maps)
    return replace(
        own, extractor=replace(own.extractor, statistics=statistics), forest=forest
    ), share


def _for_classes(node: Node, kept: Ints) -> Node:
    if isinstance(node, Split):
        return node._replace(
            below=_for_classes(node.below, kept), above=_for_classes(node.above, kept)
        )
    tables = [table._replace(scores=table.scores[:, kept]) for table in node.tables]
    return Leaf(node.bias[kept], tables, node.rows)
