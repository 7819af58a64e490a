"""Telling a table's data from empty rows, rules, totals and the headers of joined files."""

import logging
import re
from collections.abc import Sequence
from itertools import takewhile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sail._core.arrays import Bools
from sail.io.arrow import as_text, flat, mask
from sail.io.cells import STATISTIC, TOTAL, is_value
from sail.io.columns import KNOWN, TEXT, key, listed, matching
from sail.io.dialect import FENCE
from sail.io.header import Header, is_header
from sail.io.rows import ReadLog

_NAME = r"(?i)^\W*(" + KNOWN.replace(")(", ")[ _]?(") + r")\W*$"
_COUNTED = r"( (posts|tweets|rows|reviews|comments|responses))?:?"
_FIGURES = rf"( [-+−$€£]?\d[\d,.]*%?{_COUNTED})+"
_TOTALS = re.compile(rf"(?i)({TOTAL}|{STATISTIC}){_COUNTED}{_FIGURES}")


def as_table(rows: Sequence[list[str]], names: list[str]) -> pa.Table:
    """Rows of strings, each padded or cut to the number of names."""
    columns = [[row[at] if at < len(row) else "" for row in rows] for at in range(len(names))]
    return pa.table([pa.array(column, pa.string()) for column in columns], names)


def rule_and_totals(table: pa.Table, is_top: bool) -> Bools:
    """Find the line of dashes that some tools print under a header, and the totals at the foot."""
    found = np.zeros(len(table), bool)
    if len(table) and table.num_columns > 1:
        found[0] = is_top and _is_rule(_filled_cells(table, 0))
        foot = (_filled_cells(table, row) for row in reversed(range(len(table))))
        sums = list(takewhile(_sums_up, foot))
        # Without a total beside it, "Average" may be a review.
        if any(re.match(TOTAL, cells[0], re.IGNORECASE) for cells in sums):
            found[-len(sums) :] = True
    return found


def _filled_cells(table: pa.Table, row: int) -> list[str]:
    cells = (as_text(column[row : row + 1])[0].as_py() or "" for column in table.columns)
    return [cell.strip() for cell in cells if cell.strip()]


def _is_rule(cells: list[str]) -> bool:
    return len(cells) > 1 and all(re.fullmatch(r":?-{2,}:?", cell) for cell in cells)


def _sums_up(cells: list[str]) -> bool:
    """Whether a row is a capitalised word such as Total, and then nothing but figures."""
    return bool(cells and cells[0][0].isupper() and _TOTALS.fullmatch(" ".join(cells)))


class DataRows:
    """The rows below a later header are put into the columns of the first, by their names."""

    def __init__(self, header: Header, text_at: int, log: ReadLog) -> None:
        self.header, self.text_at, self.log = header, text_at, log
        self.longest = max(20, *(len(name.encode()) for name in header.names))  # name, in bytes
        self.order: list[int | None] = list(range(len(header.names)))  # where each column is now

    def of(self, table: pa.Table) -> pa.Table:
        pieces, start = [], 0
        for row, cells in self._headers(table):
            pieces.append(self._ordered(table[start:row]))
            self.order, start = self._order_of(cells), row + 1
        table = pa.concat_tables([*pieces, self._ordered(table[start:])])
        blank = np.ones(len(table), bool)
        for column in table.columns:
            is_filler = pc.or_(pc.equal(column, ""), pc.equal(column, FENCE))
            blank &= mask(pc.or_(is_filler, pc.ascii_is_space(column)))
            if not blank.any():
                return table
        return table.filter(~blank)

    def _headers(self, table: pa.Table) -> list[tuple[int, list[str]]]:
        names = self.header.names
        if not self.header.given or len(names) < 2:
            return []
        short = np.flatnonzero(pc.binary_length(table[self.text_at]).to_numpy() <= self.longest)
        # Both columns are searched in one call, as compiling the pattern takes most of its time.
        cells = pa.concat_arrays([flat(table[at].take(short)) for at in (0, self.text_at)])
        has_name = mask(pc.match_substring_regex(cells, _NAME))
        has_name |= mask(pc.is_in(cells, pa.array(names)))
        rows = short[has_name.reshape(2, -1).any(axis=0)]
        if not len(rows):
            return []
        typed = any(is_value(column[0].as_py()) for column in table.columns)
        found = zip(rows.tolist(), table.take(rows).to_pylist(), strict=True)
        found_cells = ((row, list(cells.values())) for row, cells in found)
        return [(row, c) for row, c in found_cells if is_header(c, names, typed)]

    def _order_of(self, cells: list[str]) -> list[int | None]:
        places = {key(cell): at for at, cell in enumerate(cells) if cell}
        order = [places.get(key(name)) for name in self.header.names]
        if order[self.text_at] is None and (texts := matching(cells, TEXT)):
            order[self.text_at] = cells.index(texts[0])
        if lost := [cell for at, cell in enumerate(cells) if cell and at not in order]:
            note = f"a later header has other columns, which are left out: {listed(lost)}"
            self.log.note(f"{self.log.name}: {note}.", logging.ERROR)
        return order

    def _ordered(self, table: pa.Table) -> pa.Table:
        columns = [pa.repeat("", len(table)) if at is None else table[at] for at in self.order]
        return pa.table([*columns, *table.columns[len(columns) :]], table.column_names)
