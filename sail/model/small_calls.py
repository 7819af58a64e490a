"""Calls on a few texts, where the Python between the kernels would take longer than they do.

The kernel calls are recorded once, on arrays of a fixed size. A later call copies its texts into
those arrays and replays the recording.
"""

from collections.abc import Callable
from itertools import accumulate
from typing import Any

import numpy as np

from sail._core.arrays import Floats
from sail._core.recording import Recording, Run
from sail.text.batch import Batch

MOST_TEXTS = 128
_BYTES_PER_TEXT = 512
_SPARE_BYTES = 2048

Work = Callable[[Batch, Run], Floats]  # It gives a row for each text.


class _Workspace:
    """A recording for ``n_texts`` texts, with its arrays. Only one thread at a time may use it."""

    def __init__(self, work: Work, n_texts: int) -> None:
        self.data = memoryview(bytearray(_capacity(n_texts)))
        self.offsets = np.zeros(n_texts + 1, np.int64)
        self.offsets[-1] = len(self.data)  # The scratch arrays are sized for this.
        self.recording = Recording()
        batch = Batch(np.frombuffer(self.data.toreadonly(), np.uint8), self.offsets)
        self.results = work(batch, self.recording)


class SmallCalls:
    def __init__(self, work: Work) -> None:
        self._work = work
        # List ``i`` holds the workspaces for ``2**i`` texts that no thread is using.
        self._idle: list[list[_Workspace]] = [[] for _ in range(MOST_TEXTS.bit_length())]

    def __reduce__(self) -> tuple[Any, ...]:
        return SmallCalls, (self._work,)  # A recording holds addresses in this process.

    def answer(self, texts: Any) -> Floats | None:
        """Return the work's results, or None unless ``texts`` is a short list of short strings."""
        if not isinstance(texts, list) or not 0 < len(texts) <= MOST_TEXTS:
            return None
        try:
            encoded = list(map(str.encode, texts))
        except (TypeError, UnicodeEncodeError):
            return None
        n_texts, data = len(encoded), b"".join(encoded)
        power = (n_texts - 1).bit_length()
        if len(data) > _capacity(1 << power):
            return None
        try:
            space = self._idle[power].pop()
        except IndexError:
            space = _Workspace(self._work, 1 << power)
        space.data[: len(data)] = data
        space.offsets[n_texts:] = len(data)  # The texts that fill up the workspace are empty.
        if n_texts > 1:
            space.offsets[1 : n_texts + 1] = list(accumulate(map(len, encoded)))
        space.recording.replay()
        results = space.results[:n_texts].copy()
        self._idle[power].append(space)
        return results


def _capacity(n_texts: int) -> int:
    return n_texts * _BYTES_PER_TEXT + _SPARE_BYTES
