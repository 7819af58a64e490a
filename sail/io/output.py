"""Where rows go: a file that appears only when whole, or standard output."""

import bz2
import gzip
import lzma
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import IO, Any

import pyarrow as pa

from sail._core.atomic import replacing
from sail._core.errors import SailError
from sail.io import spool, writers
from sail.io.limits import check_columns
from sail.io.rows import Posts
from sail.io.schemas import conformed, widened
from sail.io.writers import WritePosts, WriteTable

SPOOL = "spool"
_ROW_WRITERS: dict[str, Callable[[IO[bytes]], AbstractContextManager[WritePosts]]] = {
    "jsonl": writers.json_lines,
    "json": writers.json_array,
    "terminal": writers.terminal,
    SPOOL: lambda file: nullcontext(partial(spool.write_rows, file)),
}
_TABLE_WRITERS: dict[str, Callable[[IO[bytes], pa.Schema], AbstractContextManager[WriteTable]]] = {
    "csv": partial(writers.delimited, separator=","),
    "tsv": partial(writers.delimited, separator="\t"),
    "parquet": writers.parquet,
    "xlsx": writers.workbook,
}
_FORMATS = {f".{name}": name for name in ("jsonl", "json", *_TABLE_WRITERS)} | {".ndjson": "jsonl"}
_PACKERS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": lambda file: gzip.GzipFile("", "wb", 4, file, mtime=0),
    ".bz2": partial(bz2.open, mode="wb"),
    ".xz": partial(lzma.open, mode="wb", preset=1),
}


def format_of(path: Path | None, chosen: str | None = None) -> str:
    if path is None:
        if chosen in ("parquet", "xlsx") and sys.stdout.isatty():
            raise SailError(f"A terminal cannot show {chosen}: name a file with -o.")
        return chosen or ("terminal" if sys.stdout.isatty() else "jsonl")
    plain = path.with_suffix("") if path.suffix.lower() in _PACKERS else path
    if found := chosen or _FORMATS.get(plain.suffix.lower()):
        return found
    if path.exists() and not path.is_file():  # /dev/stdout, a named pipe
        return "jsonl"
    raise SailError(f"{path} has none of the extensions {', '.join(_FORMATS)}: give it one.")


def check_not_input(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    def identity(path: Path) -> tuple[int, int] | None:
        return (path.stat().st_dev, path.stat().st_ino) if path.is_file() else None

    taken = set(map(identity, inputs)) - {None}
    for output in outputs:
        if identity(output) in taken:
            raise SailError(f"{output} is one of the inputs, and sail never replaces an input.")


def save_table(path: Path, columns: dict[str, Any]) -> None:
    table = pa.table(columns)
    with writing(path, format_of(path), steady=True) as write:
        write(Posts(table, None, pa.nulls(len(table))))


@contextmanager
def writing(path: Path | None, format: str, steady: bool = False) -> Iterator[WritePosts]:
    """``steady`` promises that all batches have the same columns, unless they come from JSON."""
    with ExitStack() as stack:
        file: IO[bytes] = stack.enter_context(replacing(path)) if path else sys.stdout.buffer
        rewinds = path is not None and file.seekable() and not path.is_char_device()
        folder = path.parent if path and rewinds else None
        if path and path.suffix.lower() in _PACKERS:
            file, rewinds = stack.enter_context(_PACKERS[path.suffix.lower()](file)), False
        if format in _ROW_WRITERS:
            yield stack.enter_context(_ROW_WRITERS[format](file))
            return
        aside = stack.enter_context(tempfile.TemporaryFile(dir=folder))
        table = _Table(file, format, aside, rewinds, steady)
        with table.attempt:
            yield table.add
        table.finish()


class _Table:
    """A format with fixed columns, for batches whose columns may change.

    The batches are written as they come and also set aside. If a later one does not fit, the file
    is written again at the end, with every column.
    """

    def __init__(
        self, file: IO[bytes], format: str, aside: IO[bytes], rewinds: bool, steady: bool
    ) -> None:
        self.file, self.format, self.aside = file, format, aside
        self.rewinds, self.steady = rewinds, steady
        self.schema = pa.schema([])
        self.rows = 0
        self.attempt = ExitStack()
        self.write: WriteTable | None = None

    def add(self, rows: Posts) -> None:
        table = rows.whole()
        self.rows += len(table)
        if self.format == "xlsx" and self.rows > writers.SHEET_ROWS:
            raise SailError(
                f"There are more than the {writers.SHEET_ROWS:,} rows that a worksheet holds: "
                f"{writers.OTHER_FORMATS}."
            )
        fields = widened(self.schema, table.schema)
        schema = pa.schema(sorted(fields, key=lambda field: field.name in rows.added))
        check_columns("The output", len(schema))
        if not self.schema.names:
            self.steady &= rows.records is None
            # A workbook is slow to write, so its rows are counted first.
            if (self.steady or self.rewinds) and self.format != "xlsx":
                writer = _TABLE_WRITERS[self.format](self.file, schema)
                self.write = self.attempt.enter_context(writer)
        elif schema != self.schema:
            if self.steady and self.write:
                raise SailError("The input's columns changed on the way: write JSONL instead.")
            self.write = None
        self.schema = schema
        if self.write:
            self.write(conformed(table, schema))
        if not (self.write and self.steady):
            spool.write_table(self.aside, table)

    def finish(self) -> None:
        if self.write:
            return
        if self.rewinds:
            self.file.seek(0)
            self.file.truncate()
        with _TABLE_WRITERS[self.format](self.file, self.schema) as write:
            for table in spool.read_tables(self.aside):
                write(conformed(table, self.schema))
