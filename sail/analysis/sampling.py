"""Drawing distinct texts to label, in one pass over any number of posts.

Each post gets a random priority, and the texts with the lowest are drawn (bottom-k sampling, Cohen
and Kaplan 2007). The same seed gives the same priorities, so a larger sample holds a smaller one.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from sail._core.arrays import Floats, Ints, Keys
from sail._core.errors import SailError
from sail.analysis.groups import Groups, keys_within

FEW_STRATA = 20  # Even the smallest sheet may have this many.


def weights_for_shares(probabilities: Floats) -> Floats:
    """Favour posts by the spread of the model's error, as Neyman's allocation does.

    The constant keeps the posts that the model is wrongly sure of from weighing too much.
    """
    return 0.25 + np.sqrt(np.maximum(1 - (probabilities**2).sum(1), 0))


class Sampler:
    """Keeps the ``n`` + 1 texts of the lowest priority in each stratum."""

    def __init__(self, n: int, seed: int) -> None:
        self.n, self.n_posts = n, 0
        self._rng = np.random.default_rng(seed)
        self._strata = Groups()
        self._sizes = np.zeros(0)  # of the strata
        self._cutoffs = np.zeros(0)  # the priority that a post must beat in each
        self._kept: pa.Table | None = None  # sorted by stratum and priority

    def add(
        self, rows: pa.Table, keys: Keys, weights: Floats, strata: Sequence[pa.Array] = ()
    ) -> None:
        """Take a batch. A post's chance within its stratum grows with its weight."""
        stratum = self._strata.number(strata, len(keys))
        if len(self._strata) > max(self.n, FEW_STRATA):
            raise SailError(
                f"`by` makes more groups than the {self.n:,} texts to draw: choose a column with "
                "fewer values or a longer period, or draw more."
            )
        n_new = len(self._strata) - len(self._sizes)
        self._sizes = np.append(self._sizes, np.zeros(n_new))
        self._cutoffs = np.append(self._cutoffs, np.full(n_new, np.inf))
        self._sizes += np.bincount(stratum, minlength=len(self._sizes))
        self.n_posts += len(keys)

        priority = self._rng.exponential(size=len(keys)) / weights
        added = {"key": keys, "weight": weights, "stratum": stratum, "priority": priority}
        batch = pa.table(dict(zip(rows.column_names, rows.columns, strict=True)) | added)
        batch = batch.filter(priority < self._cutoffs[stratum])
        self._keep_lowest(batch if self._kept is None else pa.concat_tables([self._kept, batch]))

    def draw(self) -> tuple[pa.Table, list[int], Floats]:
        """Return the rows in random order, their keys, and the rate of drawing each.

        A rate of 70 means that one in 70 such posts was drawn. The strata get texts in proportion
        to the square roots of their sizes, which helps small ones at little cost to the whole.
        """
        if self._kept is None or not self.n_posts:
            raise SailError("There are no posts to draw from.")
        key, weight, stratum, priority = _arrays(self._kept, "key", "weight", "stratum", "priority")
        turns = np.lexsort((priority, _ranks(stratum) / np.sqrt(self._sizes[stratum])))
        first_turns = _firsts(key[turns])[: self.n]
        # A stratum's threshold is its lowest priority that was not reached (Duffield et al. 2007).
        thresholds = np.full(len(self._sizes), np.inf)
        unreached = turns[first_turns[-1] + 1 :]
        np.minimum.at(thresholds, stratum[unreached], priority[unreached])
        drawn = self._rng.permutation(turns[first_turns])
        rows = self._kept.take(drawn).drop_columns(["key", "weight", "stratum", "priority"])
        return rows, key[drawn].tolist(), 1 / (weight[drawn] * thresholds[stratum[drawn]])

    def _keep_lowest(self, table: pa.Table) -> None:
        key, stratum, priority = _arrays(table, "key", "stratum", "priority")
        rows = np.lexsort((priority, stratum))
        rows = rows[_firsts(keys_within(key, stratum)[rows])]
        ranks = _ranks(stratum[rows])
        last = rows[ranks == self.n]
        self._cutoffs[stratum[last]] = priority[last]
        self._kept = table.take(rows[ranks <= self.n])


def _arrays(table: pa.Table, *names: str) -> list[np.ndarray]:
    return [table[name].to_numpy() for name in names]


def _firsts(keys: Keys) -> Ints:
    """Return the places at which a key occurs for the first time, in order."""
    return np.sort(np.unique(keys, return_index=True)[1])


def _ranks(strata: Ints) -> Ints:
    """Return each row's place within its stratum. The strata are sorted."""
    return np.arange(len(strata)) - np.searchsorted(strata, strata)
