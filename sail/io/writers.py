"""Each output format. A writer is a context that gives a function to call with each batch."""

import io
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from typing import IO, Any

import pyarrow as pa
import pyarrow.compute as pc

from sail._core.errors import SailError
from sail.io.arrow import as_json, as_text, flat, is_list, joined, json_string, raw_bytes
from sail.io.columns import TEXT, matching
from sail.io.formulas import guarded
from sail.io.rows import Posts
from sail.io.schemas import conformed

SHEET_ROWS = 1_048_575  # below the header
CELL_CHARACTERS = 32_767
OTHER_FORMATS = "write .parquet, .csv, .tsv or .jsonl instead"
_ROW_GROUP_BYTES = 8 << 20
_COLOURS = {"negative": "\x1b[31m{}\x1b[0m", "positive": "\x1b[32m{}\x1b[0m"}
_NOT_SHOWN = ("sail_id", "sail_text", "sail_sentence", "sail_start", "sail_end")

WritePosts = Callable[[Posts], None]
WriteTable = Callable[[pa.Table], None]


@contextmanager
def json_lines(file: IO[bytes]) -> Iterator[WritePosts]:
    def write(posts: Posts) -> None:
        file.write(raw_bytes(_objects(posts, "\n")))
        file.flush()

    yield write


@contextmanager
def json_array(file: IO[bytes]) -> Iterator[WritePosts]:
    before = b"\n"

    def write(posts: Posts) -> None:
        nonlocal before
        if len(posts.texts):
            file.write(before + raw_bytes(_objects(posts, ",\n"))[:-2])
            before = b",\n"

    file.write(b"[")
    yield write
    file.write(b"\n]\n")


def _objects(posts: Posts, end: str) -> pa.Array:
    """A record that was JSON stays as it was written, with sail's fields before its last brace."""
    table = posts.whole()
    parts: list[Any] = []
    keeps_every_field = table.num_columns == posts.table.num_columns + len(posts.added)
    if posts.records is not None and keeps_every_field:
        parts = [pc.utf8_slice_codeunits(posts.records, 0, -1)]
        table = table.select(list(posts.added))
    for name, column in zip(table.column_names, table.columns, strict=True):
        opening = "," if parts else "{"
        parts += [f"{opening}{json_string(name)}:", as_json(flat(column)).fill_null("null")]
    return joined(*parts, "}" + end)


@contextmanager
def delimited(
    file: IO[bytes], schema: pa.Schema, separator: str, exact: bool = False
) -> Iterator[WriteTable]:
    def cells(column: pa.Array) -> pa.Array:
        values = as_text(column).fill_null("")
        if pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
            return values
        values = values if exact else guarded(values)
        # A spreadsheet may split at another separator than ours, and find a formula after it.
        special = pc.match_substring_regex(values, rf'["\r\n\t;{separator}]')
        if special.true_count:
            quoted = joined('"', pc.replace_substring(values, '"', '""'), '"')
            values = pc.if_else(special, quoted, values)
        return values

    def write(table: pa.Table) -> None:
        columns = [cells(flat(table[name])) for name in schema.names]
        file.write(raw_bytes(joined(pc.binary_join_element_wise(*columns, separator), "\n")))
        file.flush()

    header = cells(pa.array(schema.names, pa.string())).to_pylist()
    file.write(f"{separator.join(header)}\n".encode())
    yield write


@contextmanager
def parquet(file: IO[bytes], schema: pa.Schema) -> Iterator[WriteTable]:
    import pyarrow.parquet

    schema = pa.schema({field.name: _storable(field.type) for field in schema})
    group: list[pa.Table] = []
    size = 0

    def flush() -> None:
        nonlocal size
        if group:
            writer.write_table(pa.concat_tables(group))
        group.clear()
        size = 0

    def write(table: pa.Table) -> None:
        nonlocal size
        group.append(conformed(table, schema))
        size += table.nbytes
        if size > _ROW_GROUP_BYTES:
            flush()

    options = {"use_dictionary": ["sail_label", "sail_skipped"], "write_statistics": False}
    with pyarrow.parquet.ParquetWriter(file, schema, **options) as writer:
        yield write
        flush()


def _storable(kind: pa.DataType) -> pa.DataType:
    """Parquet has no object without fields."""
    if pa.types.is_struct(kind):
        return pa.struct({f.name: _storable(f.type) for f in kind}) if len(kind) else pa.string()
    if is_list(kind) and _storable(kind.value_type) != kind.value_type:
        return pa.list_(_storable(kind.value_type))
    return kind


@contextmanager
def workbook(file: IO[bytes], schema: pa.Schema) -> Iterator[WriteTable]:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    done = 0

    def write_row(values: Any) -> None:
        nonlocal done
        for column, value in enumerate(values):
            if isinstance(value, float):
                sheet.write_number(done, column, value)
            elif value and len(value) > CELL_CHARACTERS:
                limit = f"the {CELL_CHARACTERS:,} characters that a worksheet's cell holds"
                raise SailError(f"Row {done:,} has a value of more than {limit}: {OTHER_FORMATS}.")
            elif value and value.startswith("<r>"):  # XlsxWriter would take it for its own markup
                sheet.write_rich_string(done, column, "<", "r", value[2:])
            elif value:
                sheet.write_string(done, column, value)
        done += 1

    def write(table: pa.Table) -> None:
        for values in zip(*map(_cells, table.columns), strict=True):
            write_row(values)

    with TemporaryDirectory() as scratch:
        packed = io.BytesIO()  # a zip file that meets a full disk cannot be closed quietly
        book = Workbook(packed, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        sheet = book.add_worksheet("sail")
        sheet.freeze_panes(1, 0)
        # Whoever labels a sheet must see all of each text.
        style = book.add_format({"text_wrap": True}) if "sail_draw" in schema.names else None
        for name in [*matching(schema.names, TEXT), "sail_text", "sail_sentence"]:
            if name in schema.names:
                sheet.set_column(schema.names.index(name), schema.names.index(name), 80, style)
        write_row(schema.names)
        yield write
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None
    file.write(packed.getbuffer())


def _cells(column: pa.ChunkedArray) -> list[Any]:
    """Numbers as floats, unless a worksheet would round them, and all else as text."""
    texts = as_text(column).to_pylist()
    if pa.types.is_integer(column.type):
        return [float(text) if text and len(text) <= 15 else text for text in texts]
    if pa.types.is_floating(column.type):
        return [float(text) if text and text[-1].isdigit() else text for text in texts]
    return list(texts)


@contextmanager
def terminal(file: IO[bytes]) -> Iterator[WritePosts]:
    """sail's columns, aligned, and then the text."""
    widths: dict[str, int] = {}
    colours = {} if os.environ.get("NO_COLOR") else _COLOURS

    def write(posts: Posts) -> None:
        shown = {n: c for n, c in posts.added.items() if n not in _NOT_SHOWN}
        if (reasons := shown.pop("sail_skipped", None)) is not None:  # they stand in for the label
            first = next(iter(shown))
            shown[first] = pc.coalesce(as_text(shown[first]), reasons)
        columns = {n.removeprefix("sail_").removeprefix("p_"): _shown(c) for n, c in shown.items()}
        if posts.targets is not None:
            columns["target"] = _shown(posts.targets)
        texts = posts.added.get("sail_text", posts.texts)
        columns["text"] = _shown(posts.added.get("sail_sentence", texts))
        lines = list(zip(*columns.values(), strict=True))
        if not widths:
            for name, shown_cells in columns.items():
                widths[name] = max(11 if name == "label" else 8, *map(len, [name, *shown_cells]))
            widths["text"] = 0
            lines.insert(0, tuple(_shown(pa.array(list(columns)))))
        for cells in lines:
            padded = [cell.ljust(width) for cell, width in zip(cells, widths.values(), strict=True)]
            padded[0] = colours.get(cells[0], "{}").format(padded[0])
            file.write(f"{'  '.join(padded)}\n".encode())
        file.flush()

    yield write


def _shown(column: pa.Array) -> list[str]:
    if pa.types.is_floating(column.type):
        return ["" if value is None else f"{value:.2f}" for value in column.to_pylist()]
    # A terminal would obey the control codes in a tweet.
    texts = pc.replace_substring_regex(as_text(column).fill_null(""), r"\p{Cc}+", " ")
    return list(texts.to_pylist())
