"""Lists with a term on each line, as people type them and spreadsheets save them.

The bundled strength lists are read with this module, so it does not wait for Arrow to load.
"""

import csv
import logging
import math
import re
from collections.abc import Sequence

from sail._core.errors import SailError
from sail.io.cells import STATISTIC, TOTAL, number

NumberedRow = tuple[int, list[str]]  # a line's number and its cells

_SAMPLE = 300
_SPACED = re.compile(r"(.*?\S)[ \t\xa0]+(\S+)")
_DECIMAL_COMMA = re.compile(r"[^,]*\s[-+−]?\d+,\d+\s*")
_TOTAL = re.compile(rf"(?i)({TOTAL})\W*")
_STATISTIC = re.compile(rf"(?i)({STATISTIC})\W*")


def is_scored(row: Sequence[str]) -> bool:
    return any(map(str.strip, row[1:])) and any(number(cell) is not None for cell in row)


def split_rows(lines: Sequence[str], scored: bool = True) -> list[list[str]]:
    """Each line's cells, by the separator that gives most lines a score or else a second cell."""
    sample = [line for line in lines if not line.startswith("# ")][:_SAMPLE]

    def fits(line: str, separator: str) -> bool:
        if separator == "," and _DECIMAL_COMMA.fullmatch(line[-200:]):
            return False
        return separator in line and (not scored or is_scored(_split(line, separator)))

    separators = "\t;|,:= " if scored else "\t;|,"
    separator = max(separators, key=lambda tried: sum(fits(line, tried) for line in sample))
    return [_split(line.rstrip("\r\n"), separator) for line in lines]


def _split(line: str, separator: str) -> list[str]:
    """A term is on one line, so a quote in an emoticon never reaches into the next."""
    if separator in ":=":
        return line.rsplit(separator, 1)
    if separator in " \t":  # people who type a list mix tabs and spaces
        if "\t" not in line.strip() and len(line) < 1000:
            found = _SPACED.fullmatch(line.strip())
            if found and (separator == " " or number(found[2]) is not None):
                return [re.sub(r'^"(.+)"$', r"\1", found[1]), found[2]]
        separator = "\t"
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:  # the quotes are then characters like any other
        cells = []
    return cells if len(cells) > 1 else line.split(separator)


def without_totals(rows: list[NumberedRow], where: str, ask: bool = True) -> list[NumberedRow]:
    """The rows above a spreadsheet's totals.

    "Total" is also a word, so a row that does not add up is asked about, or else is a term.
    """
    while len(rows) > 1:
        *above, (line, cells) = rows
        name = next(filter(None, cells), "")
        if not (_TOTAL.fullmatch(name) or _STATISTIC.fullmatch(name)):
            break
        if not (_TOTAL.fullmatch(name) and _adds_up(cells, above)):
            terms = (cell for _, row in above for cell in row[: cells.index(name) + 1])
            like_the_rest = not _TOTAL.fullmatch(name) and any(map(str.istitle, terms))
            if name.islower() or like_the_rest or not ask:
                break
            raise SailError(
                f"{where}, line {line}: {name!r} may sum up the rows above it. "
                "Delete the row or, if it is a term, write it in small letters."
            )
        logging.getLogger("sail").info(f"{where}: took line {line} for a total, and left it out.")
        rows = above
    return rows


def _adds_up(cells: list[str], above: list[NumberedRow]) -> bool:
    """Whether each number is its column's sum. A sum of 0 or of one row is too easily chance."""
    figures = {at: figure for at, figure in enumerate(map(number, cells)) if figure is not None}
    sums = {at: sum(number(row[at]) or 0 for _, row in above if at < len(row)) for at in figures}
    agree = all(math.isclose(figures[at], sums[at], abs_tol=0.005) for at in figures)
    return agree and len(above) > 1 and any(figures.values())
