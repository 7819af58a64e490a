"""The posts that are shown for a topic."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sail._core.arrays import Floats, Ints
from sail.analysis.topics.catalogue import Found

N_EXAMPLES = 3
EXAMPLE_BYTES = 100  # the length that reads best


class Examples:
    """Picks posts from the sample that are about little else, clear in tone, and easy to read."""

    def __init__(self, sample: pa.Table, found: Found, probabilities: Floats) -> None:
        self.texts, self.found, self.labels = sample["text"], found, probabilities.argmax(axis=1)
        sizes = pc.binary_length(self.texts).to_numpy()[found.texts]
        n_topics = np.bincount(found.texts)[found.texts]
        odd_length = np.abs(np.log(sizes / EXAMPLE_BYTES))
        self.faults = n_topics / 4 + odd_length / 2 - probabilities.max(axis=1)

    def of(self, topic: int, counts: Ints) -> list[str]:
        """The classes get examples in proportion to their counts, by Sainte-Laguë's method."""
        rows = np.flatnonzero(self.found.topics == topic)
        rows = rows[np.argsort(self.faults[rows], kind="stable")]
        labels = self.labels[rows]
        places = np.eye(len(counts))[labels].cumsum(axis=0)[np.arange(len(rows)), labels]
        chosen = rows[np.argsort(-counts[labels] / (2 * places - 1), kind="stable")[:N_EXAMPLES]]
        return list(self.texts.take(self.found.texts[chosen]).to_pylist())
