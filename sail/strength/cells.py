"""The lines of one word list as cells, however an editor or a spreadsheet saved them."""

import re
from pathlib import Path

from sail._core.errors import SailError
from sail.io.cells import number
from sail.io.word_lists import split_rows, without_totals

MAX_FILE_BYTES = 20 << 20
MAX_LINE_LENGTH = 10_000
_IS_HEADING = re.compile(
    r"(?i)(?:sentiment[ _]?)?(?:strength|score|value|valence|rating|weight|change|sentiment)s?"
).fullmatch
_IS_BLANK = re.compile(r'[\s,;|"]*|# [^\t]*[^\d\s].*|```\w*').fullmatch  # or a comment, or a fence

ListLine = tuple[int, str, str]  # the line's number, its entry, and its value or ""


def read_words(path: Path, encoding: str | None) -> list[str]:
    """A list of one column. Whatever follows a tab is a comment."""
    return [_unquoted(line.strip().partition("\t")[0]) for _, line in _lines(path, encoding)]


def read_pairs(path: Path, encoding: str | None, numeric: bool) -> list[ListLine]:
    """A list of two columns, from below its header if it has one. More columns are comments."""
    lines = _lines(path, encoding)
    cells = split_rows([line for _, line in lines], scored=numeric)
    # A spreadsheet may leave the first column empty, and people line values up with several tabs.
    filled = ([cell.strip() for cell in row if cell.strip()] for row in cells)
    pairs = [(at, [*row, "", ""][:2]) for (at, _), row in zip(lines, filled, strict=True)]
    if len(pairs) > 1 and not pairs[0][1][1] and pairs[1][0] > pairs[0][0] + 1:
        del pairs[0]  # a title: it has no value, and an empty line sets it apart
    if not numeric:
        return [(at, entry, value) for at, (entry, value) in pairs]
    rows = [(at, entry, value) for at, (entry, value) in without_totals(pairs, str(path))]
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


def _unquoted(cell: str) -> str:
    cell = cell.strip()
    wrapped = len(cell) > 2 and cell[0] == cell[-1] == '"'
    return cell[1:-1].replace('""', '"').strip() if wrapped else cell
