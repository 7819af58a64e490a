"""Fitted Naive Bayes trees as flat arrays, and the kernel that runs them."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np

from sail._core.archive import Packed, checked
from sail._core.arrays import Floats, Ints
from sail._core.kernel import kernel
from sail._core.recording import Run, at_once
from sail.nbtree.nodes import MAX_DEPTH, Leaf, LeafTable, Node, Split, Test, outline

_LANES = 16  # cuts compared at once; each table's cuts are padded to a multiple with infinity
_GRID = 2.0**-18  # scores are multiples of this, so their sum is the same in any order
_MAX_SCORE = 1e6
_NO_FEATURE = -1

# The columns of Forest.nodes. A split tests a feature and has two children, one of which takes NaN.
# A leaf has no feature, and owns the tables from its first up to its stop.
_FEATURE, _BELOW, _ABOVE, _MISSING, _FIRST, _STOP = _LINKS = range(6)


@dataclass(frozen=True, eq=False)
class Forest:
    """The log-odds of a row are the sum, over the trees, of its leaf's bias and tables.

    ``X`` is rows x features, with NaN where there is nothing to measure.
    """

    n_features: int
    roots: Ints
    nodes: Ints  # a child comes after its parent
    thresholds: Floats
    biases: Floats
    sizes: Floats  # a leaf's training rows
    columns: Ints  # the feature of each table
    cuts: Floats  # tables x cuts
    scores: Floats  # tables x (cuts + 2) x classes

    @property
    def n_classes(self) -> int:
        return self.biases.shape[1]

    @cached_property
    def tested(self) -> Ints:
        """The features that some split reads."""
        return np.setdiff1d(self.nodes[:, _FEATURE], [_NO_FEATURE])

    @property
    def used(self) -> Ints:
        """The features that some split or table reads."""
        return np.union1d(self.tested, self.columns)

    def log_odds(self, X: Floats, run: Run = at_once) -> Floats:
        """Return rows x classes. Each row sums to zero."""
        return self._run(X, 1, run)[0][:, 0]

    def probabilities(self, X: Floats) -> Floats:
        """Return rows x classes. Each row sums to one."""
        return softmax(self.log_odds(X))

    def contributions(self, X: Floats) -> tuple[Floats, Floats]:
        """Return the baseline (rows x classes) and the contributions (rows x features x classes).

        ``baseline + contributions.sum(axis=1)`` is exactly ``log_odds(X)``.
        """
        sums, _ = self._run(X, 1 + self.n_features)
        return sums[:, 0], sums[:, 1:]

    def paths(self, X: Floats) -> list[list[Test]]:
        """Return the tests that each row passes on the way to its leaves, tree after tree."""
        leaves = self._run(X, 1)[1].tolist()
        return [[test for leaf in row for test in self._paths[leaf]] for row in leaves]

    def _run(self, X: Floats, n_sums: int, run: Run = at_once) -> tuple[Floats, Ints]:
        X = np.ascontiguousarray(X, np.float32)
        if X.ndim != 2 or X.shape[1] != self.n_features:
            raise ValueError(f"Expected rows of {self.n_features} features, not shape {X.shape}.")
        if not X.flags.writeable:  # Numba would compile the kernel again for a read-only array
            X = X.copy()
        sums = np.empty((len(X), n_sums, self.biases.shape[1]))
        leaves = np.empty((len(X), len(self.roots)), np.int32)
        run(sums.fill, 0)
        run(
            _descend,
            *(X, self.roots, self.nodes, self.thresholds, self.biases),
            *(self.columns, self.cuts, self.scores, sums, leaves),
        )
        return sums, leaves

    @cached_property
    def _paths(self) -> dict[int, list[Test]]:
        paths: dict[int, list[Test]] = {root: [] for root in self.roots.tolist()}
        for node, (feature, below, above, missing, _, _) in enumerate(self.nodes.tolist()):
            for child in (below, above) if feature != _NO_FEATURE else ():
                test = Test(feature, float(self.thresholds[node]), child == above, child == missing)
                paths[child] = [*paths[node], test]
        return paths

    def trees(self) -> list[Node]:
        """Return the root of each tree, as objects."""

        def table(number: int) -> LeafTable:
            n_cuts = int((self.cuts[number] < np.inf).sum())
            cuts, scores = self.cuts[number, :n_cuts], self.scores[number, : n_cuts + 2]
            return LeafTable(int(self.columns[number]), cuts, scores)

        def node(number: int) -> Node:
            feature, below, above, missing, first, stop = self.nodes[number].tolist()
            if feature == _NO_FEATURE:
                tables = [table(i) for i in range(first, stop)]
                return Leaf(self.biases[number], tables, float(self.sizes[number]))
            threshold = float(self.thresholds[number])
            return Split(feature, threshold, missing == above, node(below), node(above))

        return [node(root) for root in self.roots]

    def describe(self, names: Sequence[str]) -> list[str]:
        """Return the trees as indented lines, given each feature's name."""
        return [line for tree in self.trees() for line in outline(tree, names)]

    def shifted(self, log_prior_change: Floats) -> "Forest":
        """Return the forest under other priors, with this change in each class's log-odds."""
        first_tree = slice(self.roots[1] if len(self.roots) > 1 else None)
        biases = self.biases.copy()
        biases[first_tree] = _centred(biases[first_tree] + np.asarray(log_prior_change, float))
        return replace(self, biases=biases)

    def projected(self, matrix: Floats) -> "Forest":
        """Return the forest whose log-odds are these times ``matrix`` (old x new classes)."""
        biases, scores = _centred(self.biases @ matrix), _centred(self.scores @ matrix)
        return replace(self, biases=biases, scores=scores)

    @classmethod
    def of(cls, trees: Iterable[Node], n_features: int) -> "Forest":
        """Lay trees out. Those that are a single leaf merge, so they cost no more than one."""
        links: list[list[int]] = []
        nodes: list[Node] = []
        tables: list[LeafTable] = []

        def add(node: Node) -> int:
            number, first = len(nodes), len(tables)
            nodes.append(node)
            links.append([])
            if isinstance(node, Leaf):
                tables.extend(table for table in node.tables if _centred(table.scores).any())
                links[number] = [_NO_FEATURE, 0, 0, 0, first, len(tables)]
            else:
                below, above = add(node.below), add(node.above)
                missing = above if node.missing_above else below
                links[number] = [node.feature, below, above, missing, 0, 0]
            return number

        roots = [add(tree) for tree in _merge_leaves(list(trees))]
        n_classes = next(len(node.bias) for node in nodes if isinstance(node, Leaf))
        width = _LANES * math.ceil(max((len(table.cuts) for table in tables), default=0) / _LANES)
        cuts = np.full((len(tables), width), np.inf, np.float32)
        scores = np.zeros((len(tables), width + 2, n_classes))
        for i, table in enumerate(tables):
            cuts[i, : len(table.cuts)], scores[i, : len(table.scores)] = table.cuts, table.scores
        return cls(
            n_features,
            np.array(roots, np.int32),
            np.array(links, np.int32),
            np.array([getattr(node, "threshold", 0) for node in nodes], np.float32),
            _centred(np.array([getattr(node, "bias", np.zeros(n_classes)) for node in nodes])),
            np.array([getattr(node, "rows", 0) for node in nodes], np.float32),
            np.array([table.feature for table in tables], np.int32),
            cuts,
            _centred(scores),
        )

    @classmethod
    def blend(
        cls, forests: Sequence["Forest"], weights: Sequence[float], column_maps: Sequence[Ints]
    ) -> "Forest":
        """Return the weighted sum of the forests' log-odds, over a joint list of features.

        Feature ``j`` of forest ``i`` is feature ``column_maps[i][j]`` of that list.
        """

        def moved(node: Node, weight: float, to: Ints) -> Node:
            if isinstance(node, Split):
                below, above = moved(node.below, weight, to), moved(node.above, weight, to)
                return node._replace(feature=int(to[node.feature]), below=below, above=above)
            tables = [LeafTable(int(to[t.feature]), t.cuts, t.scores * weight) for t in node.tables]
            return Leaf(node.bias * weight, tables, node.rows)

        parts = list(zip(forests, weights, column_maps, strict=True))
        if any(len(to) != forest.n_features or min(to, default=0) < 0 for forest, _, to in parts):
            raise ValueError("A column map needs one column for each feature of its forest.")
        parts = [part for part in parts if part[1]] or parts[:1]
        trees = [moved(tree, weight, to) for forest, weight, to in parts for tree in forest.trees()]
        return cls.of(trees, 1 + int(max(max(to, default=-1) for to in column_maps)))

    def pack(self) -> Packed:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @classmethod
    def unpack(cls, packed: Packed) -> "Forest":
        n_features, bounds = packed["n_features"], (-_MAX_SCORE, _MAX_SCORE)
        if not isinstance(n_features, int) or not 0 <= n_features < 1 << 31:
            raise ValueError("the number of features is wrong")
        biases = checked(packed["biases"], np.float32, (None, None), bounds)
        cuts = checked(packed["cuts"], np.float32, (None, None), (-np.inf, np.inf))
        (n_nodes, n_classes), (n_tables, width) = biases.shape, cuts.shape
        if not n_nodes or not n_classes or width % _LANES or (cuts[:, 1:] < cuts[:, :-1]).any():
            raise ValueError("the tables are malformed")
        forest = cls(
            n_features,
            checked(packed["roots"], np.int32, (None,)),
            checked(packed["nodes"], np.int32, (n_nodes, len(_LINKS))),
            checked(packed["thresholds"], np.float32, (n_nodes,), (-np.inf, np.inf)),
            biases,
            checked(packed["sizes"], np.float32, (n_nodes,), (0, float(np.finfo(np.float32).max))),
            checked(packed["columns"], np.int32, (n_tables,), (0, n_features - 1)),
            cuts,
            checked(packed["scores"], np.float32, (n_tables, width + 2, n_classes), bounds),
        )
        forest._check_layout()
        return forest

    def _check_layout(self) -> None:
        """Nodes and tables must lie as ``of`` lays them: depth first, each used once."""
        waiting = [(root, 0) for root in self.roots[::-1].tolist()]
        n_tables = 0
        for node, (feature, below, above, missing, first, stop) in enumerate(self.nodes.tolist()):
            expected, depth = waiting.pop() if waiting else (None, 0)
            if feature == _NO_FEATURE:
                sound, n_tables = n_tables == first <= stop, stop
            else:
                sound = 0 <= feature < self.n_features and missing in (below, above)
                waiting += [(above, depth + 1), (below, depth + 1)]
            if not sound or expected != node or depth > MAX_DEPTH:
                raise ValueError("the nodes do not form trees")
        if waiting or n_tables != len(self.columns):
            raise ValueError("the nodes do not form trees")


def softmax(log_odds: Floats) -> Floats:
    """Turn rows x classes of log-odds into probabilities."""
    odds = np.array(log_odds.T, order="C")  # NumPy is slow along a short last axis
    odds -= odds.max(axis=0)
    np.exp(odds, out=odds)
    odds /= sum(odds)  # class after class, in the same order for any number of rows
    return odds.T


def _centred(scores: Floats) -> Floats:
    """Round scores to the grid, so that they sum to zero over the classes."""
    scores = np.rint((scores - scores.mean(axis=-1, keepdims=True)) / _GRID) * _GRID
    scores[..., -1] -= scores.sum(axis=-1)
    return scores.astype(np.float32)


def _merge_leaves(trees: list[Node]) -> list[Node]:
    leaves = [tree for tree in trees if isinstance(tree, Leaf)]
    if len(leaves) < 2:
        return trees
    tables: dict[tuple[int, bytes], LeafTable] = {}
    for table in (table for leaf in leaves for table in leaf.tables):
        key = (table.feature, table.cuts.tobytes())
        earlier = tables[key].scores if key in tables else 0
        tables[key] = table._replace(scores=table.scores + earlier)
    bias = np.sum([leaf.bias for leaf in leaves], axis=0)
    merged = Leaf(bias, list(tables.values()), max(leaf.rows for leaf in leaves))
    return [merged, *(tree for tree in trees if isinstance(tree, Split))]


@kernel
def _descend(
    X: Floats,
    roots: Ints,
    nodes: Ints,
    thresholds: Floats,
    biases: Floats,
    columns: Ints,
    cuts: Floats,
    scores: Floats,
    sums: Floats,
    leaves: Ints,
) -> None:
    """Add the bias to ``sums[row, 0]``, and each feature's score there or to a sum of its own."""
    apart = sums.shape[1] > 1
    for row in range(len(X)):
        for tree in range(len(roots)):
            node = roots[tree]
            while nodes[node, _FEATURE] != _NO_FEATURE:
                value = X[row, nodes[node, _FEATURE]]
                side = _ABOVE if value > thresholds[node] else _BELOW
                node = nodes[node, _MISSING if np.isnan(value) else side]
            leaves[row, tree] = node
            for label in range(sums.shape[2]):
                sums[row, 0, label] += biases[node, label]
            for table in range(nodes[node, _FIRST], nodes[node, _STOP]):
                value = X[row, columns[table]]
                span = np.int32(not np.isnan(value))
                for cut in range(cuts.shape[1]):
                    span = np.int32(span + np.int32(value > cuts[table, cut]))
                into = columns[table] + 1 if apart else 0
                for label in range(sums.shape[2]):
                    sums[row, into, label] += scores[table, span, label]
