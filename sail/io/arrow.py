"""Small operations on Arrow columns that the readers and the writers share."""

import json
from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sail._core.arrays import Bools


def is_list(kind: pa.DataType) -> bool:
    return pa.types.is_list(kind) or pa.types.is_large_list(kind)


def flat(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    if isinstance(column, pa.ChunkedArray):
        return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    return column


def child(column: pa.Array | None, name: str) -> pa.Array | None:
    if column is None or not pa.types.is_struct(column.type):
        return None
    return pc.struct_field(column, [name]) if column.type.get_field_index(name) >= 0 else None


def mask(condition: pa.Array) -> Bools:
    """Where a condition is true, not false or null."""
    return np.asarray(condition.fill_null(False).to_numpy(zero_copy_only=False))


def matching_rows(texts: pa.Array, signs: bytes, pattern: str) -> np.ndarray:
    """Every match must hold one of the bytes ``signs``, which are much quicker to search for."""
    data = np.frombuffer(raw_bytes(texts), np.uint8)
    places = np.flatnonzero(reduce(np.bitwise_or, (data == sign for sign in signs)))
    rows = np.unique(np.searchsorted(_bounds(texts)[1:] - _bounds(texts)[0], places, "right"))
    return rows[mask(pc.match_substring_regex(texts.take(rows), pattern))]


def rewrite(texts: pa.Array, signs: bytes, pattern: str, change: Callable[[str], str]) -> pa.Array:
    """Run a Python function on just the texts that ``matching_rows`` finds."""
    rows = matching_rows(texts, signs, pattern)
    if not len(rows):
        return texts
    changed = strings([change(text) for text in texts.take(rows).to_pylist()])
    order = np.arange(len(texts))
    order[rows] = len(texts) + np.arange(len(rows))
    return pa.concat_arrays([texts, changed]).take(order)


def strings(values: list[Any]) -> pa.Array:
    """Half an emoji, as a cut tweet ends in, becomes a question mark."""
    try:
        return pa.array(values, pa.string())
    except UnicodeEncodeError:
        return pa.array([value and value.encode(errors="replace") for value in values], pa.string())


def split_lines(block: bytes) -> pa.Array:
    """The lines of a block as binary values with their ends, without a copy."""
    ends = np.flatnonzero(np.frombuffer(block, np.uint8)[:-1] == ord("\n")) + 1
    offsets = np.concatenate([[0], ends, [len(block)]]).astype(np.int32)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(block)]
    return pa.Array.from_buffers(pa.binary(), len(offsets) - 1, buffers)


def raw_bytes(texts: pa.Array) -> memoryview:
    """The texts end to end, without a copy."""
    bounds = _bounds(texts)
    return memoryview(texts.buffers()[2] or b"")[bounds[0] : bounds[-1]]


def _bounds(texts: pa.Array) -> np.ndarray:
    if not len(texts):
        return np.zeros(1, np.int32)
    return np.frombuffer(texts.buffers()[1], np.int32, len(texts) + 1, 4 * texts.offset)


def joined(*parts: pa.Array | str) -> pa.Array:
    return pc.binary_join_element_wise(*parts, "")


def as_text(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    """Any column as strings, nested values as JSON. Nulls stay."""
    column = flat(column)
    if pa.types.is_dictionary(column.type):
        return as_text(column.dictionary).take(column.indices)
    if pa.types.is_nested(column.type):
        return as_json(column)
    try:
        return column.cast(pa.string())
    except pa.ArrowException:  # bytes that are not text, and types that Arrow does not print
        values = column.to_pylist()
        return strings([None if value is None else _printed(value) for value in values])


def _printed(value: object) -> str:
    return value.decode(errors="backslashreplace") if isinstance(value, bytes) else str(value)


def as_json(column: pa.Array) -> pa.Array:
    """Each value as JSON. Nulls stay, and the null fields of an object are left out."""
    kind = column.type
    if pa.types.is_struct(kind):
        members = [
            joined(f",{json_string(field.name)}:", as_json(values)).fill_null("")
            for field, values in zip(kind, column.flatten(), strict=True)
        ]
        inside = pc.ascii_ltrim(joined(*members), ",") if members else ""
        return pc.if_else(column.is_valid(), joined("{", inside, "}"), None)
    if is_list(kind):
        items = as_json(column.values).fill_null("null")
        lists = pa.LargeListArray.from_arrays(column.offsets.cast(pa.int64()), items)
        return pc.if_else(column.is_valid(), joined("[", pc.binary_join(lists, ","), "]"), None)
    if pa.types.is_nested(kind):
        values = column.to_pylist()
        return strings([None if v is None else json.dumps(v, default=str) for v in values])
    if pa.types.is_floating(kind):
        return pc.if_else(pc.is_finite(column), as_text(column), None)
    if pa.types.is_integer(kind) or pa.types.is_boolean(kind):
        return as_text(column)
    texts = as_text(column)
    data = np.frombuffer(raw_bytes(texts), np.uint8)
    special = np.unique(data[(data < 0x20) | (data == ord('"')) | (data == ord("\\"))])
    for character in map(chr, special[::-1]):  # the backslash first
        texts = pc.replace_substring(texts, character, json.dumps(character)[1:-1])
    return joined('"', texts, '"')


def json_string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
