"""CSV, TSV and plain lines. Arrow parses the regular blocks, and ``csv`` those with a flaw."""

import logging
import re
from collections.abc import Iterator
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from sail._core.errors import SailError
from sail.io.arrow import flat, matching_rows, split_lines
from sail.io.cells import DATE, is_value, mostly
from sail.io.columns import DATE as DATE_COLUMN
from sail.io.columns import ID, listed, matching
from sail.io.decoding import count_byte, text_lines
from sail.io.dialect import FENCE, NO_SEPARATOR, CsvRecord, Dialect, are_rows, records, sniff
from sail.io.formulas import unguarded
from sail.io.header import SAMPLE_ROWS, Header, accept, is_header, text_position, width_of
from sail.io.limits import MAX_RECORD_BYTES, check_columns
from sail.io.rows import Block, ReadLog, ReadOptions
from sail.io.tables import DataRows, as_table

_SELDOM_QUOTED = ("\t", NO_SEPARATOR)
_ADVICE = "quote a text that has line breaks"
_CONTINUED = f"it seems to continue the line above ({_ADVICE})"
_NO_DIGITS = r"^\D+$"
_PROSE = r"(^| )[a-z']+ | [a-z']+$"  # several words, of which one is in small letters
_FASTTEXT = r"__label__\S+(?:\s+__label__\S+)*"


def read_delimited(
    blocks: Iterator[tuple[int, bytes]], table: bool | None, options: ReadOptions, log: ReadLog
) -> Iterator[Block]:
    line, block = next(((line, block) for line, block in blocks if block.strip()), (1, b""))
    top = block.split(b"\n", 2 * SAMPLE_ROWS)[: 2 * SAMPLE_ROWS]
    lines = text_lines(b"\n".join(top))
    if (options.header or 0) > len(lines) > 0:
        raise SailError(f"`header` must be one of the first {len(lines)} lines of {log.name}.")
    fasttext = mostly([text for text in lines if text.strip()], re.compile(_FASTTEXT).search, 0.51)
    dialect, header = sniff(lines, table, options)
    if fasttext and not header.known:
        dialect, header = Dialect(NO_SEPARATOR, quoted=False), Header(["text"])
    if not header.names or not block:
        return
    check_columns(log.name, len(header.names))
    accept(header, line + header.start - 1, log)
    parser = _Parser(dialect, header, text_position(header.names, options.text_column), log)
    data_rows = DataRows(header, parser.text_at, log)
    below = block[sum(len(text) + 1 for text in top[: header.start]) :]

    held = b""  # a record whose quote is still open, from line ``start``
    start = line + header.start
    for line, more in chain([(start, below)], blocks, [(0, None)]):
        if more is None and not held:
            break
        start, block = start if held else line, held + (more or b"")
        parsed, held = parser.regular(block)
        if parsed is None or more is None:
            final = more is None or len(block) > MAX_RECORD_BYTES
            parsed, held = parser.flawed(block, start, final)
        if held:
            start += count_byte(block, b"\n") - held.count(b"\n")
        parsed = unguarded(data_rows.of(parsed))
        is_fasttext = fasttext and header.names == ["text"]
        yield Block(_split_labels(parsed[0]) if is_fasttext else parsed, semeval=dialect.semeval)


def _split_labels(lines: pa.ChunkedArray) -> pa.Table:
    """fastText marks a label with a prefix. Several labels on a line become one class, a+b."""
    marked = pc.struct_field(pc.extract_regex(lines, f"(?P<labels>{_FASTTEXT})"), [0])
    labels = pc.replace_substring_regex(marked, r"\s*__label__", "+")
    texts = pc.utf8_trim_whitespace(pc.replace_substring_regex(lines, _FASTTEXT + "( ,)?", ""))
    return pa.table({"label": pc.utf8_slice_codeunits(labels, 1), "text": texts})


class _Parser:
    """Each way to parse a block gives its whole records, and the bytes that follow them."""

    def __init__(self, dialect: Dialect, header: Header, text_at: int, log: ReadLog) -> None:
        self.dialect, self.names, self.text_at, self.log = dialect, header.names, text_at, log
        self.width = len(header.names)
        self.unfinished: list[str] = []  # the places of the latest rows, if they ended in the text
        first = header.names[:1]
        self.opens_with_key = text_at > 0 and bool(
            matching(first, ID) or matching(first, DATE_COLUMN)
        )
        self.has_keys = False  # whether that column has shown itself to hold numbers or dates

    def regular(self, block: bytes) -> tuple[pa.Table | None, bytes]:
        """The table is None unless every record is sound."""
        separator, names = self.dialect.separator, self.names
        if not block.endswith(b"\n") or self.dialect.padded or self.unfinished:
            return None, b""
        quotes = self.dialect.quoted and b'"' in block
        if separator == NO_SEPARATOR and not quotes:
            texts = pc.ascii_rtrim(split_lines(block).view(pa.string()), "\r\n")
            return pa.table([texts], names), b""
        end = _end_of_records(block, separator) if quotes else len(block)
        if not end:
            return None, b""
        try:
            table = pyarrow.csv.read_csv(
                pa.py_buffer(block)[:end],
                pyarrow.csv.ReadOptions(column_names=names, block_size=end + 1, use_threads=False),
                pyarrow.csv.ParseOptions(
                    delimiter=separator, quote_char=quotes and '"', newlines_in_values=quotes
                ),
                pyarrow.csv.ConvertOptions(
                    check_utf8=False, column_types=dict.fromkeys(names, pa.string())
                ),
            )
        except pa.ArrowInvalid:
            return None, b""
        if self._has_broken_lines(table) or (quotes and self._has_stray_quotes(table)):
            return None, b""
        return table, block[end:]

    def _has_broken_lines(self, table: pa.Table) -> bool:
        """Whether a row may be part of a text, cut at a comma of its own."""
        if self.width == 1:
            return False
        if self.opens_with_key and len(table):
            self.has_keys |= is_value(table[0][0].as_py())
            spaced = table[0].filter(pc.match_substring(table[0], " "))
            prose = spaced.filter(pc.match_substring_regex(spaced, _PROSE))
            if self.has_keys and any(map(_is_prose, pc.unique(prose).to_pylist())):
                return True
        first_cells = table[0].filter(pc.starts_with(table[1], " "))
        if not self.text_at:
            return len(first_cells) > 0 and _has_values(table[1])
        words = first_cells.filter(pc.match_substring_regex(first_cells, _NO_DIGITS))
        has_prose = pc.any(pc.match_substring(words, " ")).as_py()
        return len(words) > 0 and (has_prose or _has_values(table[0]))

    def _has_stray_quotes(self, table: pa.Table) -> bool:
        separator = self.dialect.separator
        between = rf"\x{ord(separator):02x}[^ ]"
        rows = matching_rows(flat(table[self.text_at]), b"\n", rf"{between}.*\n|\n.*{between}")
        for cells in map(list, zip(*table.take(rows).to_pydict().values(), strict=True)):
            cells[self.text_at] = f'"{cells[self.text_at]}"'
            if are_rows(separator.join(cells).split("\n"), self.dialect, self.width):
                return True
        return False

    def flawed(self, block: bytes, line: int, final: bool) -> tuple[pa.Table, bytes]:
        lines, width = text_lines(block), self.width
        rows, places, held, previous = [], [], "", list[str]()
        doubtful = []  # the places of whole rows that have words for an id or a date
        for record in records(lines, self.dialect, width):
            if record.open_quote and not final:
                held = "".join(lines[record.start :])
                break
            if width > 1 and lines[record.start].rstrip() in (FENCE, "\x1a", ""):
                continue
            cells, place = self._with_whole_text(record.cells), f"line {line + record.start}"
            if record.stray_quote and self.dialect.separator != "\t":
                note = "a quote runs over the rows below; each line is read as a row of its own"
                self.log.note(f"{self.log.name}, {place}: {note}.", logging.ERROR)
            is_cut = not lines[record.stop - 1].endswith("\n")
            if flaw := self._flaw(record._replace(cells=cells), previous, is_cut):
                self.log.damage(place, flaw)
            else:
                rows.append(cells)
                places.append(place)
                if self.has_keys and width_of(cells) > self.text_at and _is_prose(cells[0]):
                    doubtful.append(place)
            previous = cells
            self.has_keys = self.has_keys or (self.opens_with_key and is_value("".join(cells[:1])))
        if doubtful:
            self.log.note(
                f"{self.log.name}, {listed(doubtful)}: kept, but {_CONTINUED}.", logging.ERROR
            )
        table = as_table(rows, self.names)
        if self.text_at < width - 1:
            self._report_unfinished(rows, places, _has_values(table[self.text_at + 1]))
        return table, held.encode()

    def _report_unfinished(self, rows: list[list[str]], places: list[str], typed: bool) -> None:
        """Report each row that ends in its text, where the next has just the cells that it lacks.

        The two may be one row with a line break. They may also be two, so both are kept.
        """
        doubtful, n_up_to_text = [], self.text_at + 1
        for cells, place in zip(rows, places, strict=True):
            if not width_of(cells):
                continue
            after = "".join(cells[n_up_to_text : n_up_to_text + 1])
            is_cut_at_comma = after[:1] == " " and (typed or len(cells) < self.width)
            ends_in_text = len(cells) == n_up_to_text or (is_cut_at_comma and not is_value(after))
            has_the_rest = len(cells) == self.width - self.text_at
            if has_the_rest and not (is_value(cells[0]) if self.text_at else ends_in_text):
                doubtful += self.unfinished
            if self.text_at or not ends_in_text:  # in the first column, a text can run on
                self.unfinished = []
            if ends_in_text:
                self.unfinished.append(place)
        # Where no row is whole, short rows are the custom.
        if doubtful and any(len(cells) >= self.width for cells in rows):
            note = f"read as a row, but the text may go on in the next line ({_ADVICE})"
            self.log.note(f"{self.log.name}, {listed(doubtful)}: {note}.", logging.ERROR)

    def _with_whole_text(self, cells: list[str]) -> list[str]:
        """Where quotes are not the custom, a text in the last column may hold the separator."""
        is_last = self.text_at == self.width - 1 and self.dialect.separator in _SELDOM_QUOTED
        if not is_last or width_of(cells) <= self.width or is_header(cells, self.names, False):
            return cells
        parts = cells[self.text_at : width_of(cells)]
        if self.dialect.semeval and DATE.fullmatch(parts[-1]):  # as a few rows of 2016 have
            parts.pop()
        return [*cells[: self.text_at], self.dialect.separator.join(parts)]

    def _flaw(self, record: CsvRecord, previous: list[str], is_cut: bool) -> str | None:
        cells, width = record.cells, self.width
        if record.open_quote and self.dialect.separator not in _SELDOM_QUOTED:
            return "it opens a quote that is never closed"
        if width_of(cells) > width:
            return f"it has {width_of(cells)} cells, not {width} (quote a text that has separators)"
        # The rest of a text can have a comma of its own, and so as many cells as a row.
        is_prose = bool(self.text_at and previous) and _is_prose_after(previous[0], cells[0])
        if is_prose and cells[1:2] and cells[1][:1] == " " and re.match(_NO_DIGITS, cells[0]):
            return _CONTINUED
        if len(cells) >= width or not width_of(cells):
            return None
        if is_cut or len(cells) <= self.text_at:
            return f"it has only {len(cells)} of {width} cells"
        # Some tools leave out the empty cells at the end of a row, so a short row can be sound.
        return _CONTINUED if is_prose and len(previous) < width else None


def _has_values(column: pa.ChunkedArray) -> bool:
    """Whether a column holds numbers, dates or labels, so that prose in it is out of place."""
    return mostly(column[:SAMPLE_ROWS].to_pylist(), is_value)


def _is_prose(cell: str) -> bool:
    """Whether a cell that should hold an id or a date holds words."""
    return bool(re.search(_PROSE, cell)) and not is_value(cell)


def _is_prose_after(above: str, cell: str) -> bool:
    """Whether a first cell is the end of a text, where the row above has an id or a name."""
    if is_value(above):
        return bool(cell) and not is_value(cell)
    return len(above.split()) == 1 and any(word.islower() for word in cell.split()[1:])


def _end_of_records(block: bytes, separator: str) -> int:
    """Where the last whole record ends; 0 if a quote is astray, which Arrow would not notice."""
    data = np.frombuffer(block, np.uint8)
    quotes = np.flatnonzero(data == ord('"'))
    # A quote opens after the edge of a cell and closes before one. A doubled quote does both.
    edges = np.frombuffer(f'"\r\n{separator}'.encode(), np.uint8)
    if not np.isin(data[np.concatenate([quotes[::2] - 1, quotes[1::2] + 1])], edges).all():
        return 0
    controls = np.flatnonzero(data < ord(" "))
    is_quoted = np.searchsorted(quotes, controls) % 2 == 1
    if separator == "\t" and ord("\t") in data[controls[is_quoted]]:
        return 0
    outside = controls[~is_quoted]
    if np.any(data[outside[data[outside] == ord("\r")] + 1] != ord("\n")):
        return 0
    return int(outside[data[outside] == ord("\n")].max(initial=-1)) + 1
