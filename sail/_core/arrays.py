"""Names for the array types that sail passes around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Bytes = NDArray[np.uint8]
Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.floating[Any]]
Keys = NDArray[np.uint64]
Records = NDArray[Any]  # a structured array; kernels read its fields as attributes
Record = Any  # one element of it
