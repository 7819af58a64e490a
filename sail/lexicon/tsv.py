"""sail's own lexicon file: a plain table that people can read, sort and edit.

The columns are ``term``, one for each rating, ``condition``, and one whose heading gives the
format's version and whose first cell holds the credit. Nothing stands above the header, so any
tool opens it.
"""

import csv
import io
import os
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from sail._core.atomic import replacing
from sail._core.errors import SailError
from sail.io.cells import number
from sail.lexicon.lexicon import Condition, Lexicon
from sail.lexicon.terms import TermTable

FORMAT_VERSION = 1
_LAST_HEADING = re.compile(r"credit \(sail lexicon format (\d{1,9})\)", re.IGNORECASE)
# What a spreadsheet would run, or turn into a number or a date, and what would read as a comment.
_NEEDS_APOSTROPHE = re.compile(r"""[-=+@'"＝＋－＠]|\W*\d|\w+[ -]\d+$|#+(\s|$)|(?i:true|false)$""")
_CONDITIONS = {"": Condition.ANY} | {condition.name.lower(): condition for condition in Condition}


def write_lexicon(lexicon: Lexicon, path: str | os.PathLike[str]) -> None:
    """Save atomically, as UTF-8 with a byte order mark, without which Excel garbles emoji."""
    text = as_table(lexicon, separator_for(path))
    with replacing(path) as file:
        file.write(text.encode("utf-8-sig"))


def separator_for(path: str | os.PathLike[str]) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in ("", ".tsv", ".txt", ".csv"):
        raise SailError(f"A lexicon is saved as .tsv or .csv, not as {suffix}.")
    return "," if suffix == ".csv" else "\t"


def as_table(lexicon: Lexicon, separator: str = "\t") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(_rows(lexicon))
    return text.getvalue()


def _rows(lexicon: Lexicon) -> Iterator[list[str]]:
    last = f"credit (sail lexicon format {FORMAT_VERSION})"
    yield ["term", *map(_as_text, lexicon.ratings), "condition", last]
    credit = _as_text(lexicon.credit)
    entries = zip(lexicon.terms, lexicon.values.tolist(), lexicon.conditions.tolist(), strict=True)
    for term, values, condition in entries:
        if not term.strip():  # a stray accent is a token, but has no spelling
            continue
        ratings = ["" if np.isnan(value) else f"{value + 0:.5g}" for value in values]
        when = Condition(condition).name.lower() if condition else ""
        yield [_as_text(term), *ratings, when, credit]
        credit = ""


def _as_text(text: str) -> str:
    text = " ".join(text.split())
    return "'" + text if _NEEDS_APOSTROPHE.match(text) else text


def _from_text(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _NEEDS_APOSTROPHE.match(cell[1:]) else cell


def is_ours(cells: TermTable) -> bool:
    return {"term", "condition"} <= {heading.lower() for heading in cells.header or ()}


def read_ours(cells: TermTable, path: str) -> Lexicon:
    """The lexicon in a table of which ``is_ours`` holds, named after its path."""
    header = cells.header or []
    headings = [heading.lower() for heading in header]
    term_at, condition_at, credit_at = headings.index("term"), headings.index("condition"), None
    for at, heading in enumerate(header):
        if found := _LAST_HEADING.fullmatch(heading):
            credit_at = at
            if int(found[1]) > FORMAT_VERSION:
                raise SailError(f"{path} was saved by a newer sail (format {found[1]}): upgrade.")
    rows = [row + [""] * (len(header) - len(row)) for row in cells.rows]
    others = [at for at in range(len(header)) if at not in (term_at, condition_at, credit_at)]
    # A column of notes that someone added has no numbers.
    rated = [at for at in others if header[at] and any(number(r[at]) is not None for r in rows)]
    if not rated:
        raise SailError(f"{path} has no column of ratings.")
    values, conditions = [], []
    for row, line in zip(rows, cells.lines, strict=True):
        numbers = [number(row[at]) if row[at] else np.nan for at in rated]
        if None in numbers or not row[term_at] or any(row[len(header) :]):
            found_row = " ".join(row).strip()[:60]
            raise SailError(f"{path}, line {line}: expected a term and numbers, not {found_row!r}.")
        if row[condition_at].lower() not in _CONDITIONS:
            valid = ", ".join(name for name, condition in _CONDITIONS.items() if condition)
            raise SailError(f"{path}, line {line}: {row[condition_at]!r:.30} is none of {valid}.")
        values.append(numbers)
        conditions.append(_CONDITIONS[row[condition_at].lower()])
    credits = [] if credit_at is None else [row[credit_at] for row in rows if row[credit_at]]
    return Lexicon(
        path,
        tuple(_from_text(header[at]) for at in rated),
        [_from_text(row[term_at]) for row in rows],
        np.array(values, float),
        np.array(conditions, np.int8),
        " ".join(map(_from_text, credits)),
    )
