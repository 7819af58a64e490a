"""Any number of keyed records, read back in parts that each hold all the records of their keys."""

import tempfile
import weakref
from collections.abc import Iterator
from typing import IO

import numpy as np

from sail._core.arrays import Ints, Records

MAX_HELD = 1 << 18  # records; more than these go to a temporary file
N_PARTS = 251


class Ledger:
    """Records have a field ``key``. Memory holds ``MAX_HELD`` of them, or one of the parts."""

    def __init__(self, dtype: np.dtype) -> None:
        self.dtype = dtype
        self._held = [np.zeros(0, dtype)]
        self._n_held = 0
        self._file: IO[bytes] | None = None
        self._runs: list[Ints] = []  # for each write, where each part begins in the file

    def add(self, records: Records) -> None:
        self._held.append(records)
        self._n_held += len(records)
        if self._n_held > MAX_HELD:
            self._write_held()

    def parts(self) -> Iterator[Records]:
        if self._file is None:
            self._held = [np.concatenate(self._held)] if len(self._held) > 1 else self._held
            yield self._held[0]
            return
        if self._n_held:
            self._write_held()
        for part in range(N_PARTS):
            pieces = []
            for starts in self._runs:
                self._file.seek(starts[part])
                pieces.append(self._file.read(starts[part + 1] - starts[part]))
            yield np.frombuffer(b"".join(pieces), self.dtype)

    def _write_held(self) -> None:
        if self._file is None:
            self._file = tempfile.TemporaryFile()  # noqa: SIM115
            weakref.finalize(self, self._file.close)
        records = np.concatenate(self._held)
        part = (records["key"] % N_PARTS).astype(np.uint8)
        sizes = np.bincount(part, minlength=N_PARTS) * self.dtype.itemsize
        self._runs.append(np.cumsum([self._file.seek(0, 2), *sizes]))
        self._file.write(records.take(np.argsort(part, kind="stable")).tobytes())
        self._held, self._n_held = [], 0
