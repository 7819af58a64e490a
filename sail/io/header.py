"""Where a table starts, and what its columns are called if it does not say."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from sail._core.errors import SailError
from sail.io.cells import is_class, is_value, mostly, number
from sail.io.columns import SURE_TEXT, TEXT, distinct, is_known, key, matching
from sail.io.rows import ReadLog

SAMPLE_ROWS = 200
SENTIMENT140 = ("polarity", "id", "date", "query", "user", "text")
_TITLE_ROWS = 30
_PLURALS = ("tweets", "texts", "comments", "posts", "reviews")
_SIGN_OF_A_POST = re.compile(r"[^\w\s.:/()（）%#-]|#\w|\.$|(?i:\b(i|my|we|it|was|so) \w)")

Row = Sequence[str]


class Header(NamedTuple):
    names: list[str]
    start: int = 0  # the first row of data
    titles: int = 0  # how many rows above the table hold something
    known: int = 0  # how many of the file's own names are usual ones
    given: bool = False  # the names are the file's, not sail's
    doubtful: bool = False  # it may be a post, or the rows above it may be
    typed: bool = False  # some column holds numbers, dates or labels


def width_of(row: Row) -> int:
    """The number of cells up to the last that is filled."""
    width = len(row)
    while width and not row[width - 1].strip():
        width -= 1
    return width


def find_header(rows: Sequence[Row], wanted: Sequence[str] = (), line: int | None = None) -> Header:
    """Read the top of a table. ``line`` is the header's, if the user has said so, or 0 for none."""
    filled = [at for at, row in enumerate(rows) if width_of(row)]
    if not filled or (line and line > len(rows)):
        return Header([], len(rows))
    widths = Counter(width_of(rows[at]) for at in filled)
    width = max(widths, key=lambda width: (widths[width], width))
    top, known = _best_header(rows, filled, width, wanted)
    given: bool | None = True
    if line is not None:
        top, given = (line - 1, True) if line else (filled[0], False)
        known = max(known, 1)
    elif top is None:
        top = next(at for at in filled if width_of(rows[at]) > 1 or width == 1)
        given = width > 1 and _names_columns(rows[top], [rows[at] for at in filled if at > top])
    titles = sum(at < top for at in filled)
    body = [rows[at] for at in filled if at >= top + (given is not False)]
    typed = any(mostly(column, is_value) for column in _columns(body[:30], width))
    if given is False:
        return Header(_guess_names(body, width), top, titles, typed=typed)
    doubtful = given is None or (line is None and _has_posts_above(rows[:top], body))
    # Unnamed columns at the right are only separators, unless they hold something.
    width = max(width_of(row[: len(rows[top])]) for row in rows[top:])
    return Header(distinct(rows[top][:width]), top + 1, titles, int(known), True, doubtful, typed)


def accept(header: Header, line: int, log: ReadLog) -> None:
    """Ask about a doubtful header, and say so where a line is taken for one on little evidence."""
    if header.doubtful:
        raise SailError(
            f"{log.name}: line {line} may be the header, but it or the lines above it may be "
            "posts. Say which line is the header with `header` (0 for none)."
        )
    if header.given and (not header.known or len(header.names) == 1) and header.names != ["text"]:
        log.note(f"{log.name}: line {line} is taken as the header; `header=0` makes it a post.")
    log.skip("above the table", header.titles)


def is_header(row: Row, names: Sequence[str], typed: bool) -> bool:
    """Whether a row within a table is another header, as where files were joined end to end."""
    keys = set(map(key, names))
    if set(map(key, filter(None, row))) == keys:
        return True
    n_known = sum(is_known(cell.strip('\ufeff"')) or key(cell) in keys for cell in row)
    enough = n_known >= 2 or (typed and all(map(_is_name, row)) and all(row))
    return enough and bool(matching(row, SURE_TEXT)) and not any(map(is_value, row))


def _best_header(
    rows: Sequence[Row], filled: list[int], width: int, wanted: Sequence[str]
) -> tuple[int | None, float]:
    """The row near the top that has most of the usual names, and how many it has."""
    keys = {key(name) for name in wanted if not name.isdecimal()}
    best, most = None, 0.0
    for above, at in enumerate(filled[:_TITLE_ROWS]):
        row = rows[at]
        score: float = sum(2 * (key(cell) in keys) or is_known(cell) for cell in row)
        score += bool(score and {"positive", "negative"} <= set(map(key, row)))  # two strengths
        has_texts = _has_texts_below(row, rows[at + 1 : at + 2], score)
        are_names = all(map(_is_name, row)) or (has_texts and width > 1)
        if score < 2 and (any(map(is_value, row)) or not are_names):
            continue
        score = score or 0.5 * (width_of(row) == 1 and key(row[0]) in _PLURALS)
        # One usual name can be a short tweet, or a title. It takes the right place to be a header.
        narrower = all(width_of(rows[title]) < width for title in filled[:above])
        in_place = (narrower and width_of(row) >= width) or (width == 1 and above < 5)
        if score > most and (score >= 2 or in_place or (score >= 1 and not above)):
            best, most = at, score
            if has_texts and not keys:
                break  # a later header, however many names it has, is that of a joined file
    return best, most


def _has_texts_below(row: Row, below: Sequence[Row], n_known: float) -> bool:
    cells = dict(zip(row, below[0] if below else (), strict=False))
    texts = [cells.get(name, "") for name in matching(row, SURE_TEXT)]
    has_data = n_known >= 2 and any(map(is_value, cells.values()))
    return any(has_data or len(text.split()) >= 3 for text in texts)


def _is_name(cell: str) -> bool:
    return len(cell.split()) <= 3 and not _SIGN_OF_A_POST.search(cell)


def _names_columns(first: Row, rest: Sequence[Row]) -> bool | None:
    """Whether a first row is the header, though its names do not settle that. None is doubt."""
    if list(first) == [str(n) for n in range(len(first))]:  # as pandas numbers them
        return True
    columns = list(zip(first, _columns(rest, len(first)), strict=True))
    if any(is_value(cell) or is_class(cell) or cell in column for cell, column in columns):
        return False
    names, known = all(map(_is_name, first)), any(map(is_known, first))
    if any(mostly(column, is_value) for _, column in columns):
        return True if names or known else None
    if names:
        return True if all(len(cell.split()) < 2 for cell in first) else None
    return None if known or any(cell.rstrip().endswith("?") for cell in first) else False


def _has_posts_above(above: Sequence[Row], body: Sequence[Row]) -> bool:
    """Whether a row above the header is more like the rows below it than like a title."""

    def kinds(row: Row) -> list[bool]:
        return [is_value(cell) for cell in row[: width_of(row)]]

    if not above:
        return False
    usual, set_apart = list(map(kinds, body)), not width_of(above[-1])
    for row in above:
        if kinds(row) not in usual or re.match(r"# |.*:\s*$|sep=", row[0]):
            continue
        is_long = max(len(cell.split()) for cell in row) >= 3
        if width_of(row) == 1:
            is_post = not set_apart and max(map(len, usual)) == 1
        else:
            is_post = is_long or (any(kinds(row)) and not set_apart)
        if is_post:
            return True
    return False


def _columns(rows: Sequence[Row], width: int) -> list[list[str]]:
    """The filled cells of each column."""
    cells = ([row[at].strip() for row in rows if at < len(row)] for at in range(width))
    return [list(filter(None, column)) for column in cells]


def _guess_names(rows: Sequence[Row], width: int) -> list[str]:
    width = max(width, Counter(map(len, rows)).most_common(1)[0][0])
    if not any(width_of(row) == width for row in rows):
        width = max(map(width_of, rows))
    if width == 1:
        return ["text"]
    columns = _columns(rows, width)
    digits = [mostly(column, str.isdecimal) for column in columns]
    if width == 6 and digits[1] and {*columns[0]} <= {"0", "2", "4"}:
        return list(SENTIMENT140)
    if width == 6 and digits[2] and digits[3] and not mostly(columns[5], is_value):
        return ["id", "phrase_id", "first_word", "last_word", "label", "text"]

    names = [""] * width
    words = [
        0 if mostly(column, is_value) else sum(len(cell.split()) for cell in set(column))
        for column in columns
    ]
    first, second = sorted(words, reverse=True)[:2]
    if first > 1.5 * second:
        names[words.index(first)] = "text"
    counts_up = columns[0] == [str(n + 1) for n in range(len(rows))] and len(rows) > 1
    if digits[0] and (counts_up or max(map(len, columns[0])) > 1 or width > 2):
        names[0] = "id"
    left = [at for at in range(width) if not names[at] and columns[at]]
    labels = [at for at in left if mostly(columns[at], lambda c: is_class(c) and not c.isdigit())]
    labels = labels or [at for at in left if len(left) == 1 and _could_be_labels(columns[at])]
    if len(labels) == 1:
        names[labels[0]] = "label"
    return distinct(names)


def _could_be_labels(column: Sequence[str]) -> bool:
    return mostly(column, lambda cell: number(cell) is not None) or len({*column}) < len(column)


def text_position(names: Sequence[str], wanted: str | None) -> int:
    """Where the text column probably is. It tells a damaged row from a merely short one."""
    found = [name for name in names if wanted and key(name) == key(wanted)]
    return max(map(names.index, found or matching(names, TEXT)), default=0)
