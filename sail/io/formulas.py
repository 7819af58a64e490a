"""The apostrophe that keeps a spreadsheet from running a cell of a CSV file as a formula."""

import pyarrow as pa
import pyarrow.compute as pc

from sail.io.arrow import joined

# A cell that already starts with apostrophes gets one more, so that the guard can be undone.
_FORMULA = r"'*(?:\s*[=+\-@]|[\t\r])"
_NUMBER = r"^[+\-](\d+([.,]\d+)*|[.,]\d+)([eE][+\-]?\d+)?%?$"


def guarded(cells: pa.Array) -> pa.Array:
    risky = pc.match_substring_regex(cells, f"^{_FORMULA}")
    if not risky.true_count:
        return cells
    risky = pc.and_not(risky, pc.match_substring_regex(cells, _NUMBER))
    return pc.if_else(risky, joined("'", cells), cells)


def unguarded(table: pa.Table) -> pa.Table:
    """The table without the apostrophes, if it is one that sail wrote."""
    if not any(name.startswith("sail_") for name in table.column_names):
        return table
    columns = [*table.columns, pa.array(table.column_names)]
    *columns, names = (pc.replace_substring_regex(c, f"^'({_FORMULA})", r"\1") for c in columns)
    return pa.table(columns, names.to_pylist())
