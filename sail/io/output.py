"""Where rows go: a file that appears only when whole, or standard output."""

import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import IO, Any

import pyarrow as pa
from xopen import xopen

from sail._core.atomic import replacing
from sail._core.errors import SailError
from sail.io import spool, writers
from sail.io.limits import check_columns
from sail.io.rows import Posts
from sail.io.schemas import CommonSchema, conformed
from sail.io.writers import WritePosts, WriteTable

SPOOL = "spool"
_ROW_WRITERS: dict[str, Callable[[IO[bytes]], AbstractContextManager[WritePosts]]] = {
    "jsonl": writers.json_lines,
    "json": writers.json_array,
    "terminal": writers.terminal,
    SPOOL: lambda file: nullcontext(partial(spool.write_posts, file)),
}
_Writer = Callable[..., AbstractContextManager[WriteTable]]
_TABLE_WRITERS: dict[str, _Writer] = {
    "csv": partial(writers.delimited, separator=","),
    "tsv": partial(writers.delimited, separator="\t"),
    "parquet": writers.parquet,
    "xlsx": writers.workbook,
}
_FORMATS = {f".{name}": name for name in ("jsonl", "json", *_TABLE_WRITERS)} | {".ndjson": "jsonl"}
_PACKED: dict[str, Any] = {".gz": "gz", ".bz2": "bz2", ".xz": "xz", ".zst": "zst"}
_CONTROL_CODE = re.compile(rb"[\0-\x08\x0b-\x1f\x7f]|\xc2[\x80-\x9f]")


def format_of(path: Path | None, chosen: str | None = None) -> str:
    if chosen and chosen not in _FORMATS.values():
        raise SailError(f"`format` is one of {', '.join(sorted({*_FORMATS.values()}))}.")
    if path is None:
        return chosen or ("terminal" if sys.stdout.isatty() else "jsonl")
    plain = path.with_suffix("") if path.suffix.lower() in _PACKED else path
    if found := chosen or _FORMATS.get(plain.suffix.lower()):
        return found
    if path.exists() and not path.is_file():  # /dev/stdout, a named pipe
        return "jsonl"
    raise SailError(f"{path} has none of the extensions {', '.join(_FORMATS)}: give it one.")


def safe_on_terminal(file: IO[bytes]) -> Any:
    """A terminal would obey the control codes in a text, so it gets them as JSON escapes."""

    def escaped(code: re.Match[bytes]) -> bytes:
        return b"\\u%04x" % code[0][-1]

    def write(data: bytes) -> None:
        file.write(_CONTROL_CODE.sub(escaped, bytes(data)))

    return SimpleNamespace(write=write, flush=file.flush) if file.isatty() else file


def save_table(path: Path, columns: dict[str, Any], exact: bool = False) -> None:
    table = pa.table(columns)
    with writing(path, format_of(path), steady=True, exact=exact) as write:
        write(Posts(table, None, pa.nulls(len(table))))


@contextmanager
def writing(
    path: Path | None, format: str, steady: bool = False, exact: bool = False
) -> Iterator[WritePosts]:
    """``steady`` promises that all batches have the same columns, unless they come from JSON.

    ``exact`` leaves out the apostrophe that guards a formula in CSV and TSV.
    """
    with ExitStack() as stack:
        file: Any = stack.enter_context(replacing(path)) if path else sys.stdout.buffer
        rewinds = path is not None and file.seekable() and not path.is_char_device()
        folder = path.parent if path and rewinds else None
        if file.isatty() and format in ("parquet", "xlsx"):
            raise SailError(f"A terminal cannot show {format}: name a file with `output`.")
        if packing := path and _PACKED.get(path.suffix.lower()):
            packer = xopen(file, "wb", compresslevel=2, threads=0, format=packing)
            file, rewinds = stack.enter_context(packer), False
        elif format != "terminal":
            file = safe_on_terminal(file)
        if format in _ROW_WRITERS:
            yield stack.enter_context(_ROW_WRITERS[format](file))
            return
        writer = partial(_TABLE_WRITERS[format], file)
        writer = partial(writer, exact=True) if exact and format in ("csv", "tsv") else writer
        aside = stack.enter_context(tempfile.TemporaryFile(dir=folder))
        table = _Table(writer, format, aside, file if rewinds else None, steady)
        with table.attempt:
            yield table.add
        table.finish()


class _Table:
    """A format with fixed columns, for batches whose columns may change.

    The batches are written as they come and also set aside. If a later one does not fit, the file
    is written again at the end, with every column.
    """

    def __init__(
        self,
        writer: _Writer,
        format: str,
        aside: IO[bytes],
        rewound: IO[bytes] | None,
        steady: bool,
    ) -> None:
        self.writer, self.format, self.aside = writer, format, aside
        self.rewound, self.steady = rewound, steady  # the file, if it can be written again
        self.common, self.schema = CommonSchema(), pa.schema([])
        self.n_rows = 0
        self.attempt = ExitStack()
        self.write: WriteTable | None = None

    def add(self, posts: Posts) -> None:
        table = posts.whole()
        self.n_rows += len(table)
        if self.format == "xlsx" and self.n_rows > writers.SHEET_ROWS:
            raise SailError(
                f"There are more than the {writers.SHEET_ROWS:,} rows that a worksheet holds: "
                f"{writers.OTHER_FORMATS}."
            )
        schema = pa.schema(sorted(self.common.add(table), key=lambda f: f.name in posts.added))
        check_columns("The output", len(schema))
        if not self.schema.names:
            self.steady &= posts.records is None
            # A workbook is slow to write, so its rows are counted first.
            if (self.steady or self.rewound) and self.format != "xlsx":
                self.write = self.attempt.enter_context(self.writer(schema))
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
        if self.rewound:
            self.rewound.seek(0)
            self.rewound.truncate()
        with self.writer(self.schema) as write:
            for table in spool.read_tables(self.aside):
                write(conformed(table, self.schema))
