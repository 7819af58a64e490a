"""A fitted support-vector regressor with an RBF kernel, as arrays."""

from typing import NamedTuple

import numpy as np

from sail._core.archive import Packed, checked
from sail._core.arrays import Floats
from sail.features.similarity.pairs import NAMES

REGRESSORS = ("MSRpar", "MSRvid", "SMTeuroparl", "overall")
_BLOCK = 128  # pairs at a time, to stay in the processor's cache


class Regressor(NamedTuple):
    """Rates a pair as ``intercept + sum(coefficients * exp(-|scale * pair - support|^2))``."""

    scale: Floats
    support: Floats
    coefficients: Floats
    intercept: float

    def rate(self, features: Floats) -> Floats:
        """Rate pairs from about 0, for unrelated texts, to about 5, for the same meaning."""
        points = features * self.scale
        # With these two columns more, one product gives minus the squared distances.
        points = np.column_stack([points, np.square(points).sum(axis=1), np.ones(len(points))])
        norms = np.square(self.support).sum(axis=1)
        support = np.vstack([2 * self.support.T, -np.ones(len(norms)), -norms])
        blocks = np.split(points, range(_BLOCK, len(points), _BLOCK))
        sums = np.concatenate([np.exp(block @ support) @ self.coefficients for block in blocks])
        # The last bits of a matrix product depend on its size; the rating must not.
        return np.round(sums + self.intercept, 4)

    def pack(self) -> Packed:
        return self._asdict()

    @classmethod
    def unpack(cls, packed: Packed) -> "Regressor":
        sane = (-1e6, 1e6)
        support = checked(packed["support"], np.float64, (None, len(NAMES)), sane)
        return cls(
            checked(packed["scale"], np.float64, (len(NAMES),), sane),
            support,
            checked(packed["coefficients"], np.float64, (len(support),), sane),
            checked(np.array([float(packed["intercept"])]), np.float64, (1,), sane).item(),
        )
