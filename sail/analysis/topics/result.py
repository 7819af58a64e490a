"""The topics that were found, and comparisons of their counts between groups of posts."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import pairwise
from math import sqrt
from typing import Any

import numpy as np

from sail.analysis.topics.catalogue import Catalogue
from sail.text.batch import Texts, as_batch

# With dozens of topics to test, a lower bar would often be passed by chance.
MIN_STANDARD_ERRORS = 3
MIN_RATIO = 1.25  # In a huge file, even a trifling rise is beyond chance.

Topic = dict[str, Any]


class Topics(list[Topic]):
    """A list with a dict for each topic, as ``sail topics --json`` prints it."""

    def __init__(
        self, topics: Iterable[Topic], catalogue: Catalogue, sizes: Mapping[str, Counter[str]]
    ) -> None:
        super().__init__(topics)
        self.catalogue = catalogue
        self.sizes = sizes  # for each grouping, the number of posts in each group

    def assign(self, texts: Texts) -> list[list[str]]:
        """Return the names of each text's topics. The texts may be new ones."""
        batch = as_batch(texts)
        found = self.catalogue.find(batch)
        names = np.array(self.catalogue.names, object)[found.topics].tolist()
        bounds = found.texts.searchsorted(np.arange(batch.n_texts + 1)).tolist()
        return [names[start:end] for start, end in pairwise(bounds)]


def behind(topics: Topics, by: str, group: str, label: object, top: int = 3) -> list[str]:
    """Name the topics that have more posts of a class in one group than the others would suggest.

    The topic with the most posts in excess comes first.
    """
    size = topics.sizes[by][group]
    other_size = topics.sizes[by].total() - size
    excess: dict[str, float] = {}
    for topic in topics:
        counts = Counter({name: of[f"n_{label}"] for name, of in topic["by"][by].items()})
        count, other_count = counts[group], counts.total() - counts[group]
        if exceeds(count, size, other_count, other_size):
            excess[topic["topic"]] = count - size * other_count / other_size
    return sorted(excess, key=lambda name: -excess[name])[:top]


def exceeds(count: int, size: int, other_count: int, other_size: int) -> bool:
    """Whether one share of posts is clearly above another, by the two-proportion z-test.

    >>> exceeds(30, 100, 10, 100), exceeds(3, 10, 1, 10)
    (True, False)
    """
    if not (size and other_size):
        return False
    share, other_share = count / size, other_count / other_size
    pooled = (count + other_count) / (size + other_size)
    error = sqrt(pooled * (1 - pooled) * (1 / size + 1 / other_size))
    return share > MIN_RATIO * other_share and share - other_share > MIN_STANDARD_ERRORS * error
