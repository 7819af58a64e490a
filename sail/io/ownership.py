"""Which files sail wrote itself. It replaces no others unless it is told to."""

import json
import os
import re
from collections.abc import Iterable
from pathlib import Path

from sail._core import archive
from sail._core.atomic import check_writable
from sail._core.errors import SailError
from sail.io.reader import PARQUET, WORKBOOK, read_blocks
from sail.io.rows import ReadLog, ReadOptions
from sail.io.sources import Source

_MARKS = {
    "report": rb'(?s)<!doctype html>.*<p class="kicker">sail ',
    "lexicon": rb"[^\n]*credit \(sail lexicon format \d+\)\r?\n",
    "submission": rb"(NA\t\d+\t\w+\n)+([^\n]*)\Z",
}
_RESULT_COLUMNS = {"sail_label", "sail_positive"}


def kind_of(source: Source) -> str | None:
    """A result, shares table, sheet, report, lexicon, submission or model; otherwise None."""
    head = source.head()
    if kind := next((kind for kind, mark in _MARKS.items() if re.match(mark, head)), None):
        return kind
    if head.startswith(WORKBOOK) and source.member is None and archive.is_saved(source.path):
        return "model"
    # Most files are ruled out here, unless the head is only a part of a long first record.
    is_possible = re.search(rb"sail_|counted_|\A(\[\n)?\{[^\n]*\Z", head)
    if not (is_possible or head.startswith((PARQUET, *WORKBOOK))):
        return None
    log = ReadLog("", quiet=True)
    try:
        block = next(read_blocks(source, ReadOptions(header=1), log), None)
    except SailError:
        return None
    if block is None or log.notes:  # another sheet, for one, is someone's work
        return None
    names = (
        list(json.loads(block.records[0].as_py())) if block.records else block.table.schema.names
    )
    if "sail_draw" in names:  # It is a sheet to label, to which users add columns of their own.
        return "sheet"
    # sail's columns come last, so one that follows them is someone's work too.
    if _RESULT_COLUMNS.intersection(names) and names[-1].startswith("sail_"):
        return "result"
    return "shares table" if "n" in names and names[-1].startswith("counted_") else None


def check_output(
    path: str | os.PathLike[str], kind: str, force: bool = False, inputs: Iterable[Path] = ()
) -> None:
    """Refuse, before the work, an output that cannot be written or would destroy something."""
    path = Path(path)
    check_writable(path)
    check_not_input([path], inputs)
    if not force and not is_empty(path) and kind_of(Source(path)) != kind:
        raise SailError(
            f"{path} exists, and is not a {kind} that sail wrote: choose another name, "
            "or replace it with `force=True`."
        )


def is_empty(path: Path) -> bool:
    """Whether writing here destroys nothing. A device or a pipe holds nothing."""
    if not path.is_file() or not path.stat().st_size:
        return True
    return path.stat().st_size < 100 and b"".join(Source(path).chunks()).strip() in (b"", b"[\n]")


def check_not_input(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    def identity(path: Path) -> tuple[int, int] | None:
        return (path.stat().st_dev, path.stat().st_ino) if path.is_file() else None

    taken = set(map(identity, inputs)) - {None}
    for output in outputs:
        if identity(output) in taken:
            raise SailError(f"{output} is one of the inputs, and sail never replaces an input.")
