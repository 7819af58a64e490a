"""How the learned lexicon's ratings stand for the classes."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sail._core.arrays import Floats, Ints
from sail.model.scale import ordered_values
from sail.nbtree.forest import softmax

# Three numbers are most often codes for polarities, and two contrasts would not constrain them.
MIN_ORDINAL_CLASSES = 4


class Coding(NamedTuple):
    """A text's total ratings, times ``matrix``, are the log-odds of the classes."""

    names: tuple[str, ...]
    matrix: Floats  # ratings x classes

    def losses(self, totals: Floats, y: Ints) -> tuple[Floats, Floats]:
        """Return each row's log-loss, and its gradient in the row's totals."""
        gradients = softmax(totals @ self.matrix)
        right = np.arange(len(y)), y
        losses = -np.log(np.maximum(gradients[right], 1e-30), dtype=float)
        gradients[right] -= 1
        return losses, gradients @ self.matrix.T


def nominal(classes: NDArray[Any]) -> Coding:
    """Give each class a rating of its own. The first of two needs none."""
    rated = slice(1, None) if len(classes) == 2 else slice(None)
    names = tuple(f"evidence for {name}" for name in classes[rated])
    return Coding(names, np.eye(len(classes), dtype=np.float32)[rated])


def ordinal(classes: NDArray[Any]) -> Coding | None:
    """Give classes that are ordered numbers a linear and a quadratic contrast.

    The classes then follow a bell curve, whose centre and width depend on the text. So what a word
    shows about one class, it also shows about the neighbouring ones.
    """
    values = ordered_values(classes)
    if values is None or len(values) < MIN_ORDINAL_CLASSES:
        return None
    names = ("evidence for a higher class", "evidence for an extreme class")
    return Coding(names, contrasts(values).astype(np.float32))


def contrasts(values: Floats) -> Floats:
    """Return the orthonormal linear and quadratic contrasts of these values, as 2 x values."""
    polynomials, triangle = np.linalg.qr(np.vander(values, 3, increasing=True))
    return (polynomials * np.sign(triangle.diagonal())).T[1:]
