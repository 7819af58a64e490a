"""Counting each topic's posts by class, within the groups of one grouping."""

from collections import Counter, defaultdict

import numpy as np
import pyarrow as pa

from sail._core.arrays import Ints
from sail.analysis.topics.catalogue import Found


class GroupCounts:
    """``sizes`` has the posts of each group, and ``of_topic`` a count for each group and class."""

    def __init__(self, n_classes: int) -> None:
        self.n_classes = n_classes
        self.sizes: Counter[str] = Counter()
        self.of_topic: defaultdict[int, defaultdict[str, list[int]]] = defaultdict(
            lambda: defaultdict(lambda: [0] * n_classes)
        )

    def add(self, groups: pa.Array, found: Found, labels: Ints) -> None:
        """``groups`` has a name for each text, and ``labels`` a class for each row of ``found``."""
        coded = groups.fill_null("").dictionary_encode()
        names, numbers = coded.dictionary.to_pylist(), coded.indices.to_numpy()
        self.sizes.update(dict(zip(names, np.bincount(numbers).tolist(), strict=True)))
        shape = (found.topics.max(initial=0) + 1, len(names), self.n_classes)
        cells = np.ravel_multi_index((found.topics, numbers[found.texts], labels), shape)
        cells, counts = np.unique(cells, return_counts=True)
        rows = np.column_stack([*np.unravel_index(cells, shape), counts])
        for topic, group, label, count in rows.tolist():
            self.of_topic[topic][names[group]][label] += count
