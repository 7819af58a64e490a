"""Symmetric uncertainty between binned columns: SU = 2 I(X;Y) / (H(X) + H(Y))."""

import numpy as np

from sail._core.arrays import Bytes, Floats, Ints
from sail._core.kernel import kernel, step

_ROUNDING = 1e-12


def symmetric_uncertainty(bins: Bytes, columns: Ints, other: Bytes) -> Floats:
    """The SU of ``other`` (one bin a row) with each of these columns of ``bins``."""
    su = np.empty(len(columns))
    joint = np.zeros((256, int(other.max()) + 1), np.int64)
    _measure(bins, np.array(columns, np.int64), other, np.bincount(other), joint, su)
    return su


@step
def _n_log_n(n: int) -> float:
    return n * np.log(float(n)) if n > 0 else 0.0


@kernel
def _measure(
    bins: Bytes, columns: Ints, other: Bytes, margin: Ints, joint: Ints, su: Floats
) -> None:
    # Each entropy is kept multiplied by the number of rows, which cancels.
    whole = h_other = _n_log_n(len(other))
    for count in margin:
        h_other -= _n_log_n(count)
    for i in range(len(columns)):
        column = bins[columns[i]]
        for row in range(len(other)):
            joint[column[row], other[row]] += 1
        h_column = h_joint = whole
        first, unseen = 0, len(other)
        while unseen:
            in_bin = 0
            for second in range(len(margin)):
                in_bin += joint[first, second]
                h_joint -= _n_log_n(joint[first, second])
                joint[first, second] = 0
            h_column -= _n_log_n(in_bin)
            first, unseen = first + 1, unseen - in_bin
        shared = h_column + h_other - h_joint
        su[i] = 2 * shared / (h_column + h_other) if shared > _ROUNDING * whole else 0.0
