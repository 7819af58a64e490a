"""Labelled texts, with the other columns that go with them row by row."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sail._core.arrays import Ints
from sail._core.errors import SailError
from sail.text.batch import Texts, as_batch
from sail.text.targets import TargetNames


class Examples(NamedTuple):
    texts: list[str]
    labels: NDArray[Any]
    groups: NDArray[Any] | None = None
    spans: Ints | None = None
    targets: NDArray[Any] | None = None  # Each is a name or a ``Target``.

    @classmethod
    def of(
        cls,
        texts: Texts,
        labels: ArrayLike,
        groups: ArrayLike | None = None,
        spans: ArrayLike | None = None,
        targets: TargetNames | None = None,
    ) -> "Examples":
        """Check that the columns are as long as each other. One target stands for every text's."""
        strings = as_batch(texts).strings()
        n_texts = len(strings)
        each_target = None
        if targets is not None:
            is_one = isinstance(targets, str) or not isinstance(targets, Iterable)
            listed: Any = [targets] * n_texts if is_one else targets
            listed = listed.to_pylist() if hasattr(listed, "to_pylist") else listed
            each_target = column(np.fromiter(listed, object), "targets", n_texts)
        return cls(
            strings,
            column(labels, "labels", n_texts),
            None if groups is None else column(groups, "groups", n_texts),
            None if spans is None else np.asarray(spans),
            each_target,
        )

    @property
    def target_names(self) -> list[str]:
        targets = () if self.targets is None else self.targets
        return [str(getattr(target, "name", target)).strip() for target in targets]

    def take(self, rows: Ints) -> "Examples":
        texts, labels, *others = self
        taken = (None if each is None else each[rows] for each in others)
        return Examples([texts[row] for row in rows.tolist()], labels[rows], *taken)

    def marks(self, task: str) -> dict[str, Any]:
        """Return the keyword arguments that go with the texts. Only one task reads the targets."""
        return {"spans": self.spans, "targets": self.targets if task == "target" else None}


def column(values: ArrayLike, name: str, n_texts: int) -> NDArray[Any]:
    array = np.asarray(values)
    if array.shape != (n_texts,):
        raise SailError(f"There are {n_texts:,} texts, but {name} has the shape {array.shape}.")
    return array
