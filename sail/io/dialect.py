"""How the cells of a text file are separated and quoted, judged by its first lines."""

import csv
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sail.io.cells import is_value
from sail.io.columns import TEXT, matching
from sail.io.header import Header, find_header, width_of
from sail.io.limits import MAX_RECORD_BYTES
from sail.io.rows import ReadOptions

SEPARATORS = "\t,;|"
NO_SEPARATOR = "\x1f"
FENCE = "```"  # it stands around a table that was copied from a chat or a README
_IN_PROSE = re.compile(r" |\d{3}\b")  # what follows the commas of "well, yes" and "1,000"


class Dialect(NamedTuple):
    separator: str
    quoted: bool = True
    padded: bool = False  # a space follows each separator
    semeval: bool = False


class CsvRecord(NamedTuple):
    cells: list[str]
    start: int  # its lines are lines[start:stop]
    stop: int
    open_quote: bool = False
    stray_quote: bool = False  # by the rules of CSV, its quote would take in the rows below


def records(lines: Sequence[str], dialect: Dialect, width: int = 0) -> Iterator[CsvRecord]:
    """Parse lines by the rules of CSV. Where their quotes break the rules, they are just text."""
    csv.field_size_limit(max(MAX_RECORD_BYTES, csv.field_size_limit()))
    separator, start, doubted = dialect.separator, 0, 0
    while start < len(lines):
        record = CsvRecord(lines[start].rstrip("\r\n").split(separator), start, start + 1)
        if dialect.padded or (dialect.quoted and '"' in lines[start]):
            # Lines that a stray quote has run over get a short reach, or time would be quadratic.
            reach = min(start + 20, len(lines)) if start < doubted else len(lines)
            rest = (lines[at] for at in range(start, reach))
            reader = csv.reader(
                rest, delimiter=separator, skipinitialspace=dialect.padded, strict=True
            )
            try:
                cells = next(reader)
            except csv.Error as error:
                doubted = max(doubted, start + reader.line_num)
                record = record._replace(
                    cells=_leniently(lines[start], dialect, record.cells, width),
                    open_quote="end of data" in str(error) and reach == len(lines),
                )
            else:
                stop = start + reader.line_num
                if stop > start + 1 and are_rows(lines[start:stop], dialect, width or len(cells)):
                    record = record._replace(stray_quote=True)
                else:
                    record = CsvRecord(cells, start, stop)
        yield record
        start = record.stop


def are_rows(lines: Sequence[str], dialect: Dialect, width: int) -> bool:
    """Whether the lines of one quoted cell are really rows of their own.

    In a file that was written without quoting, one post may open a quote and a later one happen to
    close it. The cells beside the text are then alike in every line.
    """
    separator = dialect.separator + " " * dialect.padded
    rows = [line.rstrip("\r\n").split(separator) for line in lines if line.strip()]
    if len(rows) < 2 or any(len(row) < max(2, width) for row in rows):
        return False
    if separator == "\t":
        return True
    n_before = next((at for at, cell in enumerate(rows[0]) if '"' in cell), width)
    n_after = width - n_before - 1
    if n_after < 0 or all(_IN_PROSE.match(row[n_before or -n_after]) for row in rows[1:]):
        return False
    first, *others = (row[:n_before] + row[len(row) - n_after :] for row in rows)
    at = next((at for at, cell in enumerate(first) if is_value(cell)), None)
    if at is None:  # without an id, a date or a label to go by, it takes more lines to be sure
        return len(others) > 1 and not any(cell[:1] in ' "' for row in others for cell in row)
    return all(is_value(row[at]) and abs(len(row[at]) - len(first[at])) < 7 for row in others)


def _leniently(line: str, dialect: Dialect, literal: list[str], width: int) -> list[str]:
    """The cells of a line such as ``1,"so-called "fun", no",x`` or ``2,"Hi" to you,x``."""
    if len(literal) == width or line.count('"') % 2 or "\r" in line.rstrip():
        return literal
    return next(csv.reader([line], delimiter=dialect.separator, skipinitialspace=dialect.padded))


def sniff(lines: Sequence[str], table: bool | None, options: ReadOptions) -> tuple[Dialect, Header]:
    """The dialect and the header, whose ``start`` counts lines.

    ``table`` is True if the file's name says that it is a table, False for a text file, and None
    for a pipe. It matters only where the lines themselves could be either.
    """
    lines = ["\n" if line.startswith(FENCE) else line for line in lines]
    semeval = Dialect("\t", quoted=False, semeval=True)
    if "\t" in "".join(lines):
        header, agreement, _ = _try(lines, semeval, options)
        has_ids = not header.given and header.names[:1] == ["id"] and agreement > 0.9
        if has_ids and header.names[-2:] == ["label", "text"]:
            return semeval, header

    candidates = []
    unquoted = re.sub(r'"[^"]*"', '"', "".join(lines))
    for separator in (each for each in SEPARATORS if any(each in line for line in lines)):
        after = re.findall(re.escape(separator) + r"(?=([^\r\n].{0,3}))", unquoted)
        dialect = Dialect(separator, padded=sum(a[0] == " " for a in after) > 0.95 * len(after))
        header, agreement, n_rows = _try(lines, dialect, options)
        if len(header.names) < 2:
            if (table or (table is None and header.given)) and all(
                line.rstrip("\r\n")[-1:] in separator for line in lines
            ):
                return dialect, header
            continue
        if header.given:
            after = lines[header.start - 1].split(separator)[1:]
        in_prose = separator != "\t" and not table and all(map(_IN_PROSE.match, after))
        like_prose = dialect.padded or in_prose
        if like_prose and not (table or header.typed) and n_rows < 5:
            header = header._replace(doubtful=True)
        if _is_table(header, agreement, n_rows, like_prose, table):
            guessed = len({"id", "label", "text"} & {*header.names})
            fit = round(agreement, 1), separator == "\t", guessed, len(header.names)
            # Where files with different separators were joined, the first header counts.
            is_sure = header.known >= 2 and bool(matching(header.names, TEXT))
            rank = (is_sure, -header.start * is_sure, header.known, *fit)
            candidates.append((rank, dialect, header))

    single = Dialect(NO_SEPARATOR, quoted=table is not False)
    header = _try(lines, single, options)[0]
    if candidates:
        _, dialect, best = max(candidates, key=lambda candidate: candidate[0])
        if best.known >= header.known or best.start > header.start:
            return dialect, best
    is_in_place = not header.titles or (table is None and not header.doubtful)
    if table or (header.given and matching(header.names, TEXT) and is_in_place):
        return single, header
    all_quoted = table is None and len(lines) > 1 and all(line[0] == '"' for line in lines[:3])
    return single._replace(quoted=all_quoted), Header(["text"])


def _is_table(
    header: Header, agreement: float, n_rows: int, like_prose: bool, table: bool | None
) -> bool:
    """Whether a separator parts columns, or is only punctuation in a list of texts."""
    has_text = bool(matching(header.names, TEXT))
    if like_prose:
        if header.known >= (1 if table else 2):
            return header.typed or agreement > 0.9
        return bool(table) and header.typed and agreement > 0.8
    if table:
        return header.known >= 1 or agreement > (0.6 if header.typed else 0.8)
    if header.given:
        is_plain_header = (header.known >= 2 or (has_text and header.typed)) and not header.titles
        return is_plain_header or (agreement > 0.8 and (has_text or header.known >= 2))
    if not has_text or agreement < 1 or header.titles:
        return False
    if header.typed:
        return n_rows > 1 or len(header.names) > 2
    return table is None and n_rows > 2


def _try(lines: Sequence[str], dialect: Dialect, options: ReadOptions) -> tuple[Header, float, int]:
    """The header, the share of the rows below it that have as many cells, and their number."""
    parsed = list(records(lines, dialect))
    row = options.header and sum(record.start < options.header for record in parsed)
    header = find_header([record.cells for record in parsed], options.wanted, row)
    rows = [record.cells for record in parsed[header.start :] if width_of(record.cells)]
    fitting = sum(width_of(row) <= len(header.names) <= len(row) for row in rows)
    start = parsed[header.start - 1].stop if header.start else 0
    return header._replace(start=start), fitting / len(rows) if rows else 1.0, len(rows)
