"""Texts from any container, as UTF-8 bytes and offsets."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from sail._core.arrays import Bytes, Ints
from sail._core.errors import SailError

MAX_TEXT_BYTES = 1_000_000
CHUNK_BYTES = 1 << 18  # enough to outweigh the Python around the kernels, and no more
_ENCODED_AT_ONCE = 256  # so that the encoded copies stay in the cache

Texts = Iterable[str | None]  # a list, or a NumPy, pandas, Polars or Arrow column


class Batch(NamedTuple):
    """Text ``i`` is ``data[offsets[i]:offsets[i + 1]]``. A missing text is an empty one."""

    data: Bytes
    offsets: Ints

    @property
    def n_texts(self) -> int:
        return len(self.offsets) - 1

    def text(self, row: int) -> str:
        return str(self.data[self.offsets[row] : self.offsets[row + 1]].data, "utf-8", "replace")

    def strings(self) -> list[str]:
        return [self.text(row) for row in range(self.n_texts)]

    def chunks(self) -> Iterator[tuple[slice, "Batch"]]:
        """Yield one or more runs of whole texts, of about ``CHUNK_BYTES``, each with its rows."""
        start = 0
        while len(self.data) > CHUNK_BYTES:
            stop = int(np.searchsorted(self.offsets, self.offsets[start] + CHUNK_BYTES))
            if stop >= self.n_texts:
                break
            yield slice(start, stop), Batch(self.data, self.offsets[start : stop + 1])
            start = stop
        yield slice(start, self.n_texts), Batch(self.data, self.offsets[start:]) if start else self

    def take(self, rows: Ints) -> "Batch":
        starts, ends = self.offsets[rows], self.offsets[rows + 1]
        # Texts that follow each other are copied as one piece.
        opens, closes = np.ones((2, len(rows)), bool)
        opens[1:] = closes[:-1] = starts[1:] != ends[:-1]
        pieces = map(slice, starts[opens].tolist(), ends[closes].tolist())
        return _joined(map(self.data.data.__getitem__, pieces), np.append(0, ends - starts))


def as_batch(texts: Texts | Batch) -> Batch:
    """Check and encode what a user passed as texts. Arrow data is not copied."""
    if isinstance(texts, Batch):
        return texts
    batch = _from_objects(texts) if isinstance(texts, list) else _from_column(_one_column(texts))
    if (
        len(batch.data) > MAX_TEXT_BYTES
        and (sizes := np.diff(batch.offsets)).max(initial=0) > MAX_TEXT_BYTES
    ):
        row = sizes.argmax()
        raise SailError(f"Text {row} has {sizes[row]:,} bytes; the limit is {MAX_TEXT_BYTES:,}.")
    return batch


def _one_column(texts: Any) -> Any:
    if isinstance(texts, str | bytes):
        raise SailError("Expected several texts but got one string: pass [text].")
    if isinstance(texts, Mapping) or not isinstance(texts, Iterable):
        raise SailError(f"Expected a list or column of texts but got {type(texts).__name__}.")
    shape: tuple[int, ...] = getattr(texts, "shape", (0,))
    if len(shape) == 1:
        return texts
    if len(shape) == 2 and shape[1] == 1:
        return np.asarray(texts)[:, 0]
    raise SailError(f"Expected one column of texts but got shape {shape}: pass the text column.")


def _from_column(texts: Any) -> Batch:
    from_arrow = hasattr(texts, "__arrow_c_stream__") or hasattr(texts, "__arrow_c_array__")
    # pandas would convert a column of Python objects to Arrow, and fail on mixed ones.
    if from_arrow and str(getattr(texts, "dtype", "")) != "object":
        return _from_arrow(texts)
    return _from_objects(list(texts))


def _from_objects(texts: list[Any]) -> Batch:
    parts, sizes = [], [0]
    for start in range(0, len(texts), _ENCODED_AT_ONCE):
        some = texts[start : start + _ENCODED_AT_ONCE]
        try:
            encoded = list(map(str.encode, some))
        except (TypeError, UnicodeEncodeError):
            encoded = [_encode(text, row) for row, text in enumerate(some, start)]
        sizes += map(len, encoded)
        parts.append(b"".join(encoded))
    return _joined(parts, np.fromiter(sizes, np.int64, len(sizes)))


def _joined(parts: Iterable[bytes | memoryview], sizes: Ints) -> Batch:
    return Batch(np.frombuffer(b"".join(parts), np.uint8), sizes.cumsum())


def _encode(text: object, row: int) -> bytes:
    if isinstance(text, str):
        return text.encode(errors="replace")  # half an emoji, as a cut tweet ends in
    if text is None or str(text) in ("nan", "<NA>", "NaT"):
        return b""
    if isinstance(text, int | float | np.number):  # a cell such as 2024, typed by a spreadsheet
        return str(text).encode()
    raise SailError(f"Text {row} is {type(text).__name__}, not a string.")


def _from_arrow(texts: Any) -> Batch:
    import pyarrow as pa

    try:
        column = pa.chunked_array(texts)
        if pa.types.is_dictionary(column.type):  # Arrow cannot decode Polars' string views
            column = column.cast(pa.dictionary(column.type.index_type, pa.large_string()))
        column = column.cast(pa.large_string()).combine_chunks()
    except pa.ArrowException as error:
        raise SailError(f"The column does not hold texts: {error}") from None
    if column.null_count:
        column = column.fill_null("")
    if not len(column):
        return _from_objects([])
    _, offsets, data = column.buffers()
    start = column.offset
    batch = Batch(
        np.frombuffer(data or b"", np.uint8),
        np.frombuffer(offsets, np.int64)[start : start + len(column) + 1].copy(),
    )
    batch.data.flags.writeable = False  # as bytes are, or every kernel would compile twice
    return batch
