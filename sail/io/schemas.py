"""Columns for records that do not agree on their fields or on the fields' types."""

import json
from collections.abc import Sequence
from itertools import accumulate, chain
from typing import Any

import pyarrow as pa

from sail.io.arrow import as_text, child, flat, is_list, strings

_MAX_LEVELS = 16  # what lies deeper is kept as JSON text, as is an object used as a map
_MAX_FIELDS = 300


def to_table(records: Sequence[dict[str, Any]], names: Sequence[str]) -> pa.Table:
    columns = [_column([record.get(name) for record in records], 1) for name in names]
    return pa.table(columns, strings(list(names)).to_pylist())


def keys_of(records: Sequence[dict[str, Any] | None]) -> list[str]:
    return list(dict.fromkeys(chain.from_iterable(filter(None, records))))


def _column(values: list[Any], level: int) -> pa.Array:
    kinds = set(map(type, values)) - {type(None)}
    if kinds in ({dict, str}, {list, str}):  # some exports write "" for null
        values = [value if value != "" else None for value in values]
        kinds = set(map(type, values)) - {type(None)}
    if kinds in ({dict}, {list}) and level < _MAX_LEVELS:
        missing = pa.array([value is None for value in values])
        if kinds == {list}:
            offsets = pa.array(accumulate((len(v or ()) for v in values), initial=0), pa.int32())
            items = _column(list(chain.from_iterable(filter(None, values))), level + 1)
            return pa.ListArray.from_arrays(offsets, items, mask=missing)
        names = keys_of(values)
        if not names:
            return pa.array(values, pa.struct([]))
        if len(names) <= _MAX_FIELDS:
            fields = [
                _column([v.get(name) if v else None for v in values], level + 1) for name in names
            ]
            return pa.StructArray.from_arrays(fields, strings(names).to_pylist(), mask=missing)
    elif kinds <= {int, float} or kinds == {bool}:
        try:
            return pa.array(values)
        except (OverflowError, pa.ArrowInvalid):  # an id that the type would round
            pass
    if kinds != {str}:
        values = [v if v is None or type(v) is str else json.dumps(v) for v in values]
    return strings(values)


def widened(first: pa.Schema, second: pa.Schema) -> pa.Schema:
    """A schema that holds the rows of both."""
    return pa.schema(_fields(first, second))


def _fields(first: Any, second: Any) -> dict[str, pa.DataType]:
    kinds = {field.name: field.type for field in first}
    for field in second:
        kinds[field.name] = _wider(kinds.get(field.name, field.type), field.type)
    return kinds


def _wider(first: pa.DataType, second: pa.DataType) -> pa.DataType:
    if first == second or pa.types.is_null(second):
        return first
    if pa.types.is_null(first):
        return second
    if pa.types.is_struct(first) and pa.types.is_struct(second):
        fields = _fields(first, second)
        return pa.struct(fields) if len(fields) <= _MAX_FIELDS else pa.string()
    if is_list(first) and is_list(second):
        return pa.list_(_wider(first.value_type, second.value_type))
    if pa.types.is_signed_integer(first) and pa.types.is_signed_integer(second):
        return pa.int64()
    if all(pa.types.is_integer(kind) or pa.types.is_floating(kind) for kind in (first, second)):
        return pa.float64()
    return pa.string()


def conformed(table: pa.Table, schema: pa.Schema) -> pa.Table:
    """The table under a schema that was widened to hold it."""
    if table.schema == schema:
        return table
    present = dict(zip(table.column_names, map(flat, table.columns), strict=True))
    columns = [_as(present.get(field.name), field.type, len(table)) for field in schema]
    return pa.table(columns, schema=schema)


def _as(column: pa.Array | None, kind: pa.DataType, length: int) -> pa.Array:
    if column is None or column.null_count == length or pa.types.is_null(kind):
        return pa.nulls(length, kind)
    if column.type == kind:
        return column
    if pa.types.is_string(kind):
        return as_text(column)
    if pa.types.is_struct(kind):
        fields = [_as(child(column, field.name), field.type, length) for field in kind]
        return pa.StructArray.from_arrays(fields, fields=list(kind), mask=column.is_null())
    if is_list(kind):
        items = _as(column.values, kind.value_type, len(column.values))
        offsets = pa.array(column.offsets.to_numpy(), pa.int32())
        return pa.ListArray.from_arrays(offsets, items, mask=column.is_null()).cast(kind)
    return column.cast(kind, safe=False)
