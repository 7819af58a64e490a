"""Which differences between groups go beyond chance.

The tests compare the model's labels on distinct texts, so that copies are no evidence. They leave
out a sheet's labels, which are too few in one group to show a difference.
"""

import numpy as np
from scipy.stats import hypergeom

from sail._core.arrays import Floats, Ints
from sail.analysis.shares import GroupShares

ALPHA = 0.05
MIN_RISE = 0.05  # Among many posts, differences too small to matter are also beyond chance.


def unusual(groups: GroupShares, column: int) -> list[int]:
    """Return the groups in which a class is more common than in the others, the clearest first."""
    sizes, shares = groups.n_texts, groups.counted_texts[:, column]
    if len(sizes) < 2:
        return []
    counts = sizes * shares
    p_values = _p_higher(counts, sizes, counts.sum() - counts, sizes.sum() - sizes)
    # One group that is very low would make all the others look high, but not the median.
    stands_out = (p_values < ALPHA / len(sizes)) & (shares >= np.median(shares) + MIN_RISE)
    return [int(group) for group in np.argsort(p_values, kind="stable") if stands_out[group]]


def is_higher(groups: GroupShares, column: int, first: int, second: int) -> bool:
    """Whether a class is more common in the first group, of two that were picked from all."""
    sizes = groups.n_texts
    counts = sizes * groups.counted_texts[:, column]
    n_pairs = len(sizes) * (len(sizes) - 1)
    p_value = _p_higher(counts[first], sizes[first], counts[second], sizes[second])
    return bool(p_value < ALPHA / n_pairs)


def _p_higher(count: Floats, size: Ints, other_count: Floats, other_size: Ints) -> Floats:
    """Return the one-sided p-value of Fisher's exact test."""
    count, other_count = np.round(count), np.round(other_count)
    return hypergeom.sf(count - 1, size + other_size, count + other_count, size)
