"""Small tables of terms and scores, as people type and save them."""

import json
import os
import re
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from sail._core.errors import SailError
from sail.io.binary import sheets
from sail.io.cells import POLARITIES, mostly, number, spelling
from sail.io.columns import ColumnRole, distinct, listed, matching, named
from sail.io.decoding import as_utf8, text_lines, whole_lines
from sail.io.header import width_of
from sail.io.reader import WORKBOOK, seekable
from sail.io.rows import ReadLog
from sail.io.sources import Source
from sail.io.word_lists import NumberedRow, is_scored, split_rows, without_totals

_TERM = ColumnRole("term", "", (r"(term|word|phrase|token|seed|emoji|emoticon|ngram)s?",))
_SCORE = ColumnRole(
    "score", "", (r"valence|score|rating|sentiment|polarity|value|weight|strength",)
)
_NOT_A_SCORE = ColumnRole("", "", (r".*(rank|count|frequency|deviation)|id|index|n|sd|freq",))


class TermTable(NamedTuple):
    header: list[str] | None
    rows: list[list[str]]
    lines: list[int]  # where each row is in the file


def read_scores(
    path: str | os.PathLike[str],
    term_column: str | None = None,
    score_column: str | None = None,
    encoding: str | None = None,
    within: tuple[float, float] | None = None,
) -> dict[str, float]:
    """Each term's score. A table that could be read in two ways is refused."""
    table = read_cells(Source(Path(path)), encoding)
    return scores_of(table, str(path), term_column, score_column, within)


def scores_of(
    table: TermTable,
    path: str,
    term_column: str | None = None,
    score_column: str | None = None,
    within: tuple[float, float] | None = None,
) -> dict[str, float]:
    term_at, score_at = _term_and_score_columns(table, path, term_column, score_column)
    scores: dict[str, float] = {}
    for row, line in zip(table.rows, table.lines, strict=True):
        term, cell = (row[at] if at < len(row) else "" for at in (term_at, score_at))
        score = number(cell)
        if score is None or not term:
            found = " ".join(row)[:60]
            raise SailError(f"{path}, line {line}: expected a term and a number, not {found!r}.")
        if within and not within[0] <= score <= within[1]:
            bounds = f"from {within[0]:g} to {within[1]:g}"
            raise SailError(f"{path}, line {line}: {term!r} has {cell}, but scores run {bounds}.")
        if scores.setdefault(term, score) != score:
            raise SailError(
                f"{path}, line {line}: {term!r} is listed again with another score. "
                "Keep one row for each term."
            )
    return scores


def _term_and_score_columns(
    table: TermTable, path: str, term_column: str | None, score_column: str | None
) -> tuple[int, int]:
    width = max(2, *map(len, table.rows), len(table.header or ()))
    names = distinct([*(table.header or ()), *[""] * width][:width])
    cells = {
        name: [row[at] for row in table.rows if at < len(row) and row[at]]
        for at, name in enumerate(names)
    }
    numeric = [name for name in names if mostly(cells[name], lambda c: number(c) is not None)]
    worded = [name for name in names if cells[name] and name not in numeric]
    term = named(names, term_column, path) if term_column else None
    term = term or [*matching(names, _TERM), *worded, *names][0]
    if score_column:
        return names.index(term), names.index(named(names, score_column, path))

    row_numbers = [[str(n) for n in range(start, start + len(table.rows))] for start in (0, 1)]
    found = [name for name in numeric if name != term and not matching([name], _NOT_A_SCORE)]
    if len(found) > 1:
        found = matching(found, _SCORE) or [n for n in found if cells[n] not in row_numbers]
    if len(found) > 1 or (not found and set(numeric) - {term}):
        raise SailError(
            f"{path} has numbers in {listed(numeric)}, and none is plainly the score: head that "
            "column 'score', or convert the file with `score_column`."
        )
    score = found[0] if found else next(name for name in names if name != term)
    signs = [
        n for n in worded if n != term and mostly(cells[n], lambda c: spelling(c) in POLARITIES)
    ]
    if signs and not any((number(cell) or 0) < 0 for cell in cells[score]):
        sizes = "no scores" if score in signs else f"only sizes in {score}"
        raise SailError(
            f"{path} has polarities in {signs[0]} and {sizes}: "
            "give the positive terms scores above 0, and the negative ones scores below."
        )
    return names.index(term), names.index(score)


def read_cells(source: Source, encoding: str | None = None) -> TermTable:
    """The rows from the first that has a number, without empty ones, totals and ``# comments``."""
    rows = [
        (line, [cell.strip() for cell in row[: width_of(row)]])
        for line, row in _rows(source, encoding)
        if width_of(row)
    ]
    rows = [(line, row) for line, row in rows if not _is_comment(row)]
    named_at = (at for at, (_, row) in enumerate(rows[:30]) if _is_header(row))
    start = next(named_at, -1) + 1
    start = start or next((at for at, (_, row) in enumerate(rows) if is_scored(row)), 0)
    header = None
    if start and len(rows[start - 1][1]) > 1:
        header = rows[start - 1][1]
    if start and not (header and _is_header(header)):
        # It may be a row with a typing error.
        note = f"{source}: took line {rows[start - 1][0]} for a heading, as it has no score."
        ReadLog(str(source)).note(note)
    if start == len(rows):
        raise SailError(f"{source} has no terms: write one a line, each followed by its score.")
    is_ours = "sail lexicon format" in "".join(header or ())  # it must open, whatever its terms
    rows = without_totals(rows[start:], str(source), ask=not is_ours)
    return TermTable(header, [row for _, row in rows], [line for line, _ in rows])


def _is_comment(row: list[str]) -> bool:
    return bool(re.match(r"#+(\s|$)|```", row[0])) and not (row[0] == "#" and is_scored(row))


def _is_header(row: list[str]) -> bool:
    return (
        not is_scored(row) and len(row) > 1 and bool(matching(row, _TERM) or matching(row, _SCORE))
    )


def _rows(source: Source, encoding: str | None) -> list[NumberedRow]:
    log = ReadLog(str(source))
    chunks = source.chunks()
    head = next(chunks, b"")
    chunks = chain([head], chunks)
    if head.startswith(WORKBOOK):
        with seekable(source, head, chunks) as file:
            tables = [list(rows) for _, hidden, rows in sheets(file, log) if not hidden]
        return list(enumerate(max(tables, key=lambda t: sum(map(is_scored, t)), default=[]), 1))
    blocks = whole_lines(as_utf8(chunks, encoding, log), log)
    lines = [line for _, block in blocks for line in text_lines(block)]
    with suppress(ValueError, RecursionError):  # a JSON object, as AFINN is often passed on
        if isinstance(scores := json.loads("".join(lines)), dict):
            return list(enumerate(([term, str(score)] for term, score in scores.items()), 1))
    return list(enumerate(split_rows(lines), 1))
