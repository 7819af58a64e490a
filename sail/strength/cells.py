"""The lines of one word list as cells, however an editor or a spreadsheet saved them."""

import csv
import re
from pathlib import Path

from sail._core.errors import SailError
from sail.io.cells import number

MAX_FILE_BYTES = 20 << 20
MAX_LINE_LENGTH = 10_000
_SPACED = re.compile(r"(.*\S)\s+(\S+)")
_IS_HEADING = re.compile(
    r"(?i)(?:sentiment[ _]?)?(?:strength|score|value|valence|rating|weight|change|sentiment)s?"
).fullmatch
_IS_BLANK = re.compile(r'[\s,;|"]*|# [^\t]*[^\d\s].*').fullmatch  # or a comment
_SAMPLE = 200

ListLine = tuple[int, str, str]  # the line's number, its entry, and its value or ""


def read_words(path: Path, encoding: str | None) -> list[str]:
    """A list of one column. Whatever follows a tab is a comment."""
    return [_unquoted(line.strip().partition("\t")[0]) for _, line in _lines(path, encoding)]


def read_pairs(path: Path, encoding: str | None, numeric: bool) -> list[ListLine]:
    """A list of two columns, from below its header if it has one. More columns are comments."""
    lines = _lines(path, encoding)

    def fit(separator: str) -> int:
        values = (_split(line, separator)[1] for _, line in lines[:_SAMPLE])
        return sum(number(value) is not None if numeric else bool(value) for value in values)

    separator = max("\t;|,", key=fit)
    rows = [(at, *_split(line, separator)) for at, line in lines]
    if not numeric:
        return rows
    # People who type a list mix tabs and spaces.
    rows = [row if row[2] else _spaced(*row[:2]) for row in rows]
    for place, (_, _, value) in enumerate(rows):
        if number(value) is not None:
            break
        if _IS_HEADING(value):
            return rows[place + 1 :]
    return rows


def _lines(path: Path, encoding: str | None) -> list[tuple[int, str]]:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise SailError(f"{path} is larger than the limit of {MAX_FILE_BYTES >> 20} MB.")
    data = path.read_bytes()
    if encoding is None:  # the bundled lists name theirs, and so need not wait for Arrow
        from sail.io.decoding import as_utf8
        from sail.io.rows import ReadLog

        data = b"".join(as_utf8(iter([data]), None, ReadLog(str(path))))
    # Not splitlines, which would also break at characters that emoticons hold.
    lines = re.split(
        r"\r*\n|\r", data.decode(encoding or "utf-8", "replace").removeprefix("\ufeff")
    )
    for at, line in enumerate(lines, 1):
        if len(line) > MAX_LINE_LENGTH:
            raise SailError(f"{path}, line {at}: over the limit of {MAX_LINE_LENGTH:,} characters.")
    return [(at, line) for at, line in enumerate(lines, 1) if not _IS_BLANK(line)]


def _split(line: str, separator: str) -> tuple[str, str]:
    """Between tabs a quote is a character like any other, unless a pair wraps the cell."""
    if separator == "\t":
        cells = re.split(r"\t+", line.strip(), maxsplit=2)
    else:
        cells = next(csv.reader([line.strip()], delimiter=separator, skipinitialspace=True))
        cells = cells[1:] if len(cells) > 2 and not cells[0] else cells
    return _unquoted(cells[0]), _unquoted(cells[1]) if len(cells) > 1 else ""


def _unquoted(cell: str) -> str:
    cell = cell.strip()
    wrapped = len(cell) > 2 and cell[0] == cell[-1] == '"'
    return cell[1:-1].replace('""', '"').strip() if wrapped else cell


def _spaced(at: int, line: str) -> ListLine:
    found = _SPACED.fullmatch(line) if len(line) < _SAMPLE else None
    return (at, found[1], found[2]) if found and number(found[2]) is not None else (at, line, "")
