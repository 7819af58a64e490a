"""A Naive Bayes tree as objects: how it is grown and printed. ``Forest`` is how it is run."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sail._core.arrays import Floats

MAX_DEPTH = 64


class LeafTable(NamedTuple):
    """What one feature adds to the log-odds.

    ``scores`` has a row for NaN, then one for each span between the ``cuts``, and a column for
    each class. A value equal to a cut lies below it.
    """

    feature: int
    cuts: Floats
    scores: Floats


class Leaf(NamedTuple):
    bias: Floats
    tables: list[LeafTable]
    rows: float  # how many it was trained on


class Test(NamedTuple):
    """One side of a split. At a threshold of minus infinity, NaN is parted from every number."""

    feature: int
    threshold: float
    above: bool
    missing: bool  # whether NaN takes this side too

    def describe(self, name: str) -> str:
        if self.threshold == -np.inf:
            return f"{name} has {'a' if self.above else 'no'} value"
        test = f"{name} {'>' if self.above else '<='} {self.threshold:.3g}"
        return f"{test} or has no value" if self.missing else test


class Split(NamedTuple):
    feature: int
    threshold: float
    missing_above: bool
    below: "Split | Leaf"
    above: "Split | Leaf"

    def tests(self) -> tuple[Test, Test]:
        """The tests that lead to ``below`` and to ``above``."""
        return (
            Test(self.feature, self.threshold, False, not self.missing_above),
            Test(self.feature, self.threshold, True, self.missing_above),
        )


Node = Split | Leaf


def outline(node: Node, names: Sequence[str]) -> Iterator[str]:
    if isinstance(node, Leaf):
        n_features = len({table.feature for table in node.tables})
        yield f"leaf: {n_features:,} feature{'' if n_features == 1 else 's'}, {node.rows:,.0f} rows"
        return
    for test, child in zip(node.tests(), (node.below, node.above), strict=True):
        yield test.describe(names[node.feature])
        yield from (f"  {line}" for line in outline(child, names))
