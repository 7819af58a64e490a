"""Columns for records that do not agree on their fields or on the fields' types."""

import json
from collections.abc import Collection, Iterable, Sequence
from itertools import accumulate, chain
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from sail.io.arrow import as_text, child, flat, is_list, strings

# Every field takes memory in every row. Past these limits, objects are kept as JSON text.
_MAX_LEVELS = 16
_MAX_KEYS = 300  # of one object: more, and it is a map with data for keys
MAX_FIELDS = 4_000  # nested ones, in all
_EXACT = 2**53  # a float holds no larger whole number exactly


def to_table(records: Sequence[dict[str, Any]], as_json: Collection[str] = ()) -> pa.Table:
    """A column for each key. The objects under the keys ``as_json`` are kept as text."""
    names, room = keys_of(records), [MAX_FIELDS]
    columns = [
        to_column([record.get(name) for record in records], [0] if name in as_json else room)
        for name in names
    ]
    return pa.table(columns, strings(names).to_pylist())


def keys_of(records: Iterable[dict[str, Any] | None]) -> list[str]:
    return list(dict.fromkeys(chain.from_iterable(filter(None, records))))


def to_column(values: list[Any], room: list[int] | None = None, level: int = 1) -> pa.Array:
    """Values of mixed types become JSON text. ``room`` counts down the fields that may be made."""
    room = room or [MAX_FIELDS]
    kinds = set(map(type, values)) - {type(None)}
    if kinds in ({dict, str}, {list, str}):  # some exports write "" for null
        values = [value if value != "" else None for value in values]
        kinds = set(map(type, values)) - {type(None)}
    if kinds in ({dict}, {list}) and level < _MAX_LEVELS:
        missing = pa.array([value is None for value in values])
        if kinds == {list}:
            offsets = pa.array(accumulate((len(v or ()) for v in values), initial=0), pa.int32())
            items = to_column(list(chain.from_iterable(filter(None, values))), room, level + 1)
            return pa.ListArray.from_arrays(offsets, items, mask=missing)
        names = keys_of(values)
        if not names:
            return pa.array(values, pa.struct([]))
        if len(names) <= min(_MAX_KEYS, room[0]):
            room[0] -= len(names)
            inner = ([value.get(name) if value else None for value in values] for name in names)
            fields = [to_column(each, room, level + 1) for each in inner]
            return pa.StructArray.from_arrays(fields, strings(names).to_pylist(), mask=missing)
    elif kinds <= {int, float} or kinds == {bool}:
        try:
            return pa.array(values)
        except (OverflowError, pa.ArrowInvalid):  # an id that the type would round
            pass
    if kinds != {str}:
        values = [v if v is None or type(v) is str else json.dumps(v) for v in values]
    return strings(values)


class CommonSchema:
    """A schema that widens to hold every table that it is shown, and changes no value."""

    def __init__(self) -> None:
        self.schema = pa.schema([])
        self.n_fields = 0
        self._with_ids: set[str] = set()  # the columns whose integers a float would round

    def add(self, table: pa.Table) -> pa.Schema:
        kinds = {field.name: field.type for field in self.schema}
        for name, column in zip(table.column_names, table.columns, strict=True):
            if name not in self._with_ids and has_long_numbers(flat(column), pa.types.is_integer):
                self._with_ids.add(name)
            kinds[name] = _wider(kinds.get(name, column.type), column.type, name in self._with_ids)
        if pa.schema(kinds) != self.schema:
            sizes = {name: _n_fields(kind) for name, kind in kinds.items()}
            while sum(sizes.values()) > MAX_FIELDS:
                largest = max(sizes, key=sizes.__getitem__)
                kinds[largest], sizes[largest] = pa.string(), 0
            self.schema, self.n_fields = pa.schema(kinds), len(kinds) + sum(sizes.values())
        return self.schema


def has_long_numbers(column: pa.Array, is_kind: Any) -> bool:
    """Whether, at any depth, a number of this kind is too long for a float."""
    if pa.types.is_struct(column.type):
        return any(has_long_numbers(inner, is_kind) for inner in column.flatten())
    if is_list(column.type):
        return has_long_numbers(column.values, is_kind)
    if not is_kind(column.type) or column.type.bit_width < 64:
        return False
    return any(abs(end or 0) >= _EXACT for end in pc.min_max(column).as_py().values())


def _n_fields(kind: pa.DataType) -> int:
    if pa.types.is_struct(kind):
        return sum(1 + _n_fields(field.type) for field in kind)
    return _n_fields(kind.value_type) if is_list(kind) else 0


def _wider(first: pa.DataType, second: pa.DataType, has_ids: bool) -> pa.DataType:
    if first == second:
        return first
    if pa.types.is_struct(first) and pa.types.is_struct(second):
        kinds = {field.name: field.type for field in first}
        for field in second:
            kinds[field.name] = _wider(kinds.get(field.name, field.type), field.type, has_ids)
        return pa.struct(kinds) if len(kinds) <= _MAX_KEYS else pa.string()
    if is_list(first) and is_list(second):
        return pa.list_(_wider(first.value_type, second.value_type, has_ids))
    if pa.types.is_null(first) or pa.types.is_null(second):
        return second if pa.types.is_null(first) else first
    if all(pa.types.is_signed_integer(kind) for kind in (first, second)):
        return pa.int64()
    are_numbers = all(pa.types.is_integer(k) or pa.types.is_floating(k) for k in (first, second))
    return pa.float64() if are_numbers and not has_ids else pa.string()


def stacked(tables: list[pa.Table]) -> pa.Table:
    common = CommonSchema()
    schema = [common.add(table) for table in tables][-1]
    return pa.concat_tables(conformed(table, schema) for table in tables)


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
