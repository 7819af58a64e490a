"""How the cells of a text file are separated, judged by its first lines."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sail.io.columns import TEXT, matching
from sail.io.header import SAMPLE_ROWS, Header, find_header, width_of
from sail.io.limits import MAX_RECORD_BYTES

SEPARATORS = "\t,;|"
NO_SEPARATOR = "\x1f"
FENCE = "```"  # around a table that was copied from a chat or a README


class Dialect(NamedTuple):
    separator: str
    quoted: bool = True
    padded: bool = False  # a space follows each separator
    semeval: bool = False


PLAIN = Dialect(NO_SEPARATOR, quoted=False)


class Record(NamedTuple):
    cells: list[str]
    start: int  # its lines are lines[start:stop]
    stop: int
    open_quote: bool = False


def records(lines: Sequence[str], dialect: Dialect, width: int = 0) -> Iterator[Record]:
    """Parse lines by the rules of CSV. Where their quotes break the rules, they are just text."""
    csv.field_size_limit(max(MAX_RECORD_BYTES, csv.field_size_limit()))
    separator, start, doubted = dialect.separator, 0, 0
    while start < len(lines):
        stop, open_quote = start + 1, False
        cells = lines[start].rstrip("\r\n").split(separator)
        if dialect.padded or (dialect.quoted and '"' in lines[start]):
            # Lines that a stray quote has run over get a short reach, or time would be quadratic.
            reach = min(start + 20, len(lines)) if start < doubted else len(lines)
            rest = (lines[at] for at in range(start, reach))
            reader = csv.reader(
                rest, delimiter=separator, skipinitialspace=dialect.padded, strict=True
            )
            try:
                parsed = next(reader)
            except csv.Error as error:
                open_quote = "end of data" in str(error) and reach == len(lines)
                doubted = max(doubted, start + reader.line_num)
                cells = _leniently(lines[start], dialect, cells, width)
            else:
                # In files of tabs, one tweet may open a quote and a later one happen to close it.
                spanned = lines[start : start + reader.line_num]
                whole = (line.count("\t") >= max(1, width - 1) for line in spanned)
                if len(spanned) == 1 or separator != "\t" or not all(whole):
                    cells, stop = parsed, start + len(spanned)
        yield Record(cells, start, stop, open_quote)
        start = stop


def _leniently(line: str, dialect: Dialect, literal: list[str], width: int) -> list[str]:
    """The cells of a line such as ``1,"so-called "fun", no",x`` or ``2,"Hi" to you,x``."""
    if len(literal) == width or line.count('"') % 2 or "\r" in line.rstrip():
        return literal
    return next(csv.reader([line], delimiter=dialect.separator, skipinitialspace=dialect.padded))


def sniff(lines: Sequence[str], table: bool, wanted: Sequence[str]) -> tuple[Dialect, Header]:
    """The dialect and the header, whose ``start`` counts lines.

    Unless the file is known to be a ``table``, it takes a header or SemEval's layout to be one.
    """
    lines = ["\n" if line.startswith(FENCE) else line for line in lines[: 2 * SAMPLE_ROWS]]
    semeval = Dialect("\t", quoted=False, semeval=True)
    if "\t" in "".join(lines):
        header, agreement = _try(lines, semeval, wanted)
        ours = not header.given and header.names[:1] == ["id"] and agreement > 0.9
        if ours and header.names[-2:] == ["label", "text"]:
            return semeval, header

    best: tuple[tuple[float, ...], Dialect, Header] | None = None
    for separator in SEPARATORS:
        if not any(separator in line for line in lines):
            continue
        dialect = Dialect(separator, padded=_is_padded(lines, separator))
        header, agreement = _try(lines, dialect, wanted)
        if len(header.names) < 2:
            if table and all(line.rstrip("\r\n")[-1:] in separator for line in lines):
                return dialect, header
            continue
        named = header.known >= 2 or (header.given and table and header.known >= 1)
        if not table:
            tabbed = separator == "\t" and header.given and bool(matching(header.names, TEXT))
            fits = (named or tabbed) and (not header.titles or (named and agreement > 0.9))
        else:
            # Commas in a plain list of texts are followed by spaces, and follow no pattern.
            prose = dialect.padded and not {"id", "label"} & {*header.names}
            fits = named or (agreement > 0.8 and not prose)
        guessed = len({"id", "label", "text"} & {*header.names})
        rank = (header.known, round(agreement, 1), separator == "\t", guessed, len(header.names))
        if fits and (best is None or rank > best[0]):
            best = (rank, dialect, header)

    single = Dialect(NO_SEPARATOR, quoted=table)
    header, _ = _try(lines, single, wanted)
    if not table and (header.titles or not matching(header.names, TEXT)) and not wanted:
        header = Header(["text"], 0, 0)
    if best and (best[2].known >= header.known or best[2].start > header.start):
        return best[1:]
    return single, header


def _try(lines: Sequence[str], dialect: Dialect, wanted: Sequence[str]) -> tuple[Header, float]:
    """The header, and the share of the rows below it that have as many cells."""
    parsed = list(records(lines, dialect))
    header = find_header([record.cells for record in parsed], wanted)
    rows = [record.cells for record in parsed[header.start :] if width_of(record.cells)]
    fitting = sum(width_of(row) <= len(header.names) <= len(row) for row in rows)
    start = parsed[header.start - 1].stop if header.start else 0
    return header._replace(start=start), fitting / len(rows) if rows else 1.0


def _is_padded(lines: Sequence[str], separator: str) -> bool:
    unquoted = re.sub(r'"[^"]*"', '"', "".join(lines))
    after = Counter(re.findall(re.escape(separator) + r"([^\r\n])", unquoted))
    return after[" "] > 0.95 * after.total()
