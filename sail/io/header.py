"""Where a table starts, and what its columns are called if it does not say."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from sail.io.cells import is_class, is_value, number
from sail.io.columns import TEXT, distinct, is_known, key, matching

SAMPLE_ROWS = 200
SENTIMENT140 = ("polarity", "id", "date", "query", "user", "text")
_TITLE_ROWS = 30

Sample = Sequence[Sequence[str]]


class Header(NamedTuple):
    names: list[str]
    start: int  # the first row of data
    titles: int  # how many rows above the table hold something
    known: int = 0  # how many of the file's own names are usual ones
    given: bool = False  # the names are the file's, not ours


def width_of(row: Sequence[str]) -> int:
    """The number of cells up to the last that is filled."""
    return next((n for n in range(len(row), 0, -1) if row[n - 1].strip()), 0)


def find_header(rows: Sample, wanted: Sequence[str] = ()) -> Header:
    """Read the top of a table. ``wanted`` are column names that the user has given."""
    filled = [at for at, row in enumerate(rows) if width_of(row)]
    if not filled:
        return Header([], len(rows), 0)
    widths = Counter(width_of(rows[at]) for at in filled)
    width = max(widths, key=lambda width: (widths[width], width))
    keys = {key(name) for name in wanted if not name.isdecimal()}

    best, known = None, 0.0
    for above, at in enumerate(filled[:_TITLE_ROWS]):
        score = _header_score(rows[at], keys)
        # One usual name can be a short tweet, or a title. It takes the right place to be a header.
        narrower = all(width_of(rows[title]) < width for title in filled[:above])
        in_place = (narrower and width_of(rows[at]) >= width) or (width == 1 and above < 5)
        if score > known and (score >= 2 or in_place or (score >= 1 and not above)):
            best, known = at, score
    if best is None:
        top = next(at for at in filled if width_of(rows[at]) > 1 or width == 1)
        body = [rows[at] for at in filled if at >= top]
        if width == 1 or not _heads(body[0], body[1:]):
            width = max(width, Counter(map(len, body)).most_common(1)[0][0])
            if not any(width_of(row) == width for row in body):
                width = max(map(width_of, body))
            return Header(_guess_names(body, width), top, filled.index(top))
        best = top
    # Unnamed columns at the right are only separators, unless they hold something.
    width = max(width_of(row[: len(rows[best])]) for row in rows[best:])
    return Header(distinct(rows[best][:width]), best + 1, filled.index(best), int(known), True)


def _header_score(row: Sequence[str], wanted: set[str]) -> float:
    known = sum(2 * (key(cell) in wanted) or is_known(cell) for cell in row)
    known += bool(known and {"positive", "negative"} <= set(map(key, row)))  # columns of strengths
    if known < 2 and any(map(is_value, row)):
        return 0
    short = [cell for cell in row if len(cell.split()) <= 3]
    if width_of(row) == 1:
        return known or 0.5 * (key(row[0]) in ("tweets", "texts", "comments", "posts", "reviews"))
    return known + 0.5 * (len(short) == len(row) and bool(matching(row, TEXT)))


def _heads(first: Sequence[str], rest: Sample) -> bool:
    """Whether a row without any usual name still names the columns of the rest."""
    if list(first) == [str(n) for n in range(len(first))]:  # as pandas numbers them
        return True
    repeated = any(cell == other != "" for row in rest for cell, other in zip(first, row))  # noqa: B905
    return not repeated and not any(is_value(cell) or is_class(cell) for cell in first)


def _guess_names(rows: Sample, width: int) -> list[str]:
    columns = [
        [row[at].strip() for row in rows if at < len(row) and row[at].strip()]
        for at in range(width)
    ]
    if width == 1:
        return ["text"]
    digits = [_mostly(column, str.isdecimal) for column in columns]
    if width == 6 and digits[1] and {*columns[0]} <= {"0", "2", "4"}:
        return list(SENTIMENT140)
    if width == 6 and digits[2] and digits[3] and not _mostly(columns[5], is_value):
        return ["id", "phrase_id", "first_word", "last_word", "label", "text"]

    names = [""] * width
    words = [
        0 if _mostly(column, is_value) else sum(len(cell.split()) for cell in set(column))
        for column in columns
    ]
    first, second = sorted(words, reverse=True)[:2]
    if first > 1.5 * second:
        names[words.index(first)] = "text"
    counts_up = columns[0] == [str(n + 1) for n in range(len(rows))] and len(rows) > 1
    if digits[0] and (counts_up or max(map(len, columns[0])) > 1 or width > 2):
        names[0] = "id"
    left = [at for at in range(width) if not names[at] and columns[at]]
    labels = [at for at in left if _mostly(columns[at], lambda c: is_class(c) and not c.isdigit())]
    labels = labels or [at for at in left if len(left) == 1 and _could_be_labels(columns[at])]
    if len(labels) == 1:
        names[labels[0]] = "label"
    return distinct(names)


def _could_be_labels(column: Sequence[str]) -> bool:
    return _mostly(column, lambda cell: number(cell) is not None) or len({*column}) < len(column)


def _mostly(column: Sequence[str], holds: Callable[[str], object]) -> bool:
    return 2 * sum(bool(holds(cell)) for cell in column) >= len(column) > 0
