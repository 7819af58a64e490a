"""Finding a record's fields by path, however an export has nested, flattened or quoted them."""

import ast
import json
import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sail._core.arrays import Bools
from sail.io.arrow import as_text, child, flat, mask
from sail.io.columns import key, named
from sail.io.schemas import to_column

_MISSING = pa.array(["", "NA", "NaN", "nan", "None", "null", "NULL"])  # as R and pandas write it
_OBJECT = r"""^\[?(\{\s*['"]|[A-Z]\w*\(\w+=)"""  # a dict, or a dataclass as Python prints it
_UNSET = pa.array(["", "false", "0", "0.0", "no", "nan", "na", "none", "null"])


class Fields:
    def __init__(self, table: pa.Table) -> None:
        self.table = table
        self.names = set(table.column_names)
        self._by_key = {key(name): name for name in reversed(table.column_names)}
        self._parsed: dict[str, pa.Array | None] = {}

    def get(self, path: str) -> pa.Array | None:
        """The column ``a.b`` in any spelling, or else the field ``b`` of the column ``a``."""
        if path in self.names:
            return flat(self.table[path])
        if key(path) in self._by_key and not path.startswith("_") and "$" not in path:
            return flat(self.table[self._by_key[key(path)]])
        parent, _, name = path.rpartition(".")
        return child(self.nested(parent), name) if parent else None

    def may_have(self, path: str) -> bool:
        """A quick way to rule out every field under a path."""
        root = key(path.partition(".")[0])
        return any(name.startswith(root) for name in self._by_key)

    def nested(self, path: str) -> pa.Array | None:
        """As ``get``. Objects and lists that a table holds as JSON or Python text are parsed."""
        if path not in self._parsed:
            column = self.get(path)
            if column is not None and not pa.types.is_nested(column.type):
                cells = as_text(column)
                has_objects = pc.match_substring_regex(cells, _OBJECT).true_count
                column = to_column(list(map(_parsed, cells.to_pylist()))) if has_objects else None
            self._parsed[path] = column
        return self._parsed[path]

    def chosen(self, wanted: str, where: str) -> pa.Array:
        """As strings, the column that the user asked for by its name, path or number."""
        column = self.get(wanted) if "." in wanted else None
        names = self.table.column_names
        return as_text(self.table[named(names, wanted, where)] if column is None else column)

    def first(self, *paths: str) -> pa.Array | None:
        return first_of(map(self.get, paths))

    def filled(self, *paths: str) -> Bools:
        """The rows in which one of the fields is set."""
        filled = np.zeros(len(self.table), bool)
        for column in (column for column in map(self.get, paths) if column is not None):
            if pa.types.is_nested(column.type):
                filled |= mask(column.is_valid())
            else:
                filled |= ~mask(pc.is_in(pc.ascii_lower(as_text(column).fill_null("")), _UNSET))
        return filled

    def matches(self, pattern: str, *paths: str) -> Bools:
        if (cells := self.first(*paths)) is None:
            return np.zeros(len(self.table), bool)
        return mask(pc.match_substring_regex(cells, pattern))


def first_of(columns: Iterable[pa.Array | None]) -> pa.Array | None:
    """For each row, the first of the columns that is not empty there."""
    found = [as_text(c) for c in columns if c is not None and not pa.types.is_nested(c.type)]
    if len(found) < 2:
        return found[0] if found else None
    filled = (pc.if_else(pc.is_in(column, _MISSING), None, column) for column in found)
    return pc.coalesce(*filled, *found[::-1])


def _parsed(cell: str | None) -> Any:
    if not cell or not (cell[0] in "{[" or re.match(_OBJECT, cell)):
        return None
    for parse in (json.loads, lambda text: _literal(ast.parse(text, mode="eval").body)):
        try:
            return parse(cell)
        except (ValueError, SyntaxError, RecursionError):
            continue
    return None


def _literal(node: ast.expr | None) -> Any:
    """As ``ast.literal_eval``, but what is not plain data, such as a datetime, becomes None."""
    if isinstance(node, ast.Dict):
        return {str(_literal(k)): _literal(v) for k, v in zip(node.keys, node.values, strict=True)}
    if isinstance(node, ast.Call) and node.keywords and not node.args:
        return {str(field.arg): _literal(field.value) for field in node.keywords}
    if isinstance(node, ast.List):
        return list(map(_literal, node.elts))
    is_plain = isinstance(node, ast.Constant) and isinstance(node.value, str | int | float)
    return node.value if is_plain else None  # type: ignore[union-attr]
