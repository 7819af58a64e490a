"""CSV, TSV and plain lines. Arrow parses the regular blocks, and ``csv`` those with a flaw."""

import re
from collections.abc import Iterator
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from sail.io.arrow import split_lines
from sail.io.cells import DATE
from sail.io.columns import TEXT, matching
from sail.io.decoding import NOT_UTF8, UNDECODED, count_byte
from sail.io.dialect import FENCE, NO_SEPARATOR, Dialect, Record, records, sniff
from sail.io.header import SAMPLE_ROWS, Header, width_of
from sail.io.limits import MAX_RECORD_BYTES, check_columns
from sail.io.rows import Block, ReadLog

_SELDOM_QUOTED = ("\t", NO_SEPARATOR)


def text_lines(block: bytes, errors: str = "surrogateescape") -> list[str]:
    return re.findall(r"[^\n]*\n|[^\n]+", block.decode(errors=errors))


def read_delimited(
    blocks: Iterator[tuple[int, bytes]], table: bool, wanted: list[str], tally: ReadLog
) -> Iterator[Block]:
    line, block = next(((line, block) for line, block in blocks if block.strip()), (1, b""))
    top = block.split(b"\n", 2 * SAMPLE_ROWS)[: 2 * SAMPLE_ROWS]
    dialect, header = sniff(text_lines(b"\n".join(top), "replace"), table, wanted)
    if not header.names:
        return
    check_columns(tally.name, len(header.names))
    tally.skip("above the table", header.titles)
    below = block[sum(len(text) + 1 for text in top[: header.start]) :]

    held = b""  # a record whose quote is still open, from line ``start``
    start = line + header.start
    for line, more in chain([(start, below)], blocks, [(0, None)]):
        last = more is None
        start, block = start if held else line, held + (more or b"")
        parsed, held = _parse_regular(block, dialect, header.names)
        if parsed is None or last:
            final = last or len(block) > MAX_RECORD_BYTES
            parsed, held = _parse_flawed(block, dialect, header, start, final, tally)
        if held:
            start += count_byte(block, b"\n") - held.count(b"\n")
        yield Block(without_non_rows(parsed, header.given), semeval=dialect.semeval)


def without_non_rows(table: pa.Table, given: bool) -> pa.Table:
    """Drop the empty rows, and the header where files have been joined end to end."""
    blank = repeat = None
    for name, column in zip(table.column_names, table.columns, strict=True):
        if blank is None or pc.any(blank).as_py():
            empty = pc.or_(pc.equal(column, ""), pc.ascii_is_space(column))
            blank = empty if blank is None else pc.and_(blank, empty)
        if repeat is None or pc.any(repeat).as_py():
            same = pc.equal(column, name)
            repeat = same if repeat is None else pc.and_(repeat, same)
    drop = pc.or_(blank, repeat) if given and table.num_columns > 1 else blank
    return table.filter(pc.invert(drop)) if pc.any(drop).as_py() else table


def _parse_regular(
    block: bytes, dialect: Dialect, names: list[str]
) -> tuple[pa.Table | None, bytes]:
    """The whole records, if all of them are sound, and what follows them."""
    if not block.endswith(b"\n") or dialect.padded:
        return None, b""
    quotes = dialect.quoted and b'"' in block
    end = _end_of_records(block, dialect.separator) if quotes else len(block)
    if not end:
        return None, b""
    try:
        if dialect.separator == NO_SEPARATOR and not quotes:
            texts = pc.ascii_rtrim(split_lines(block).cast(pa.string()), "\r\n")
            return pa.table([texts], names), b""
        table = pyarrow.csv.read_csv(
            pa.py_buffer(block)[:end],
            pyarrow.csv.ReadOptions(column_names=names, block_size=end + 1, use_threads=False),
            pyarrow.csv.ParseOptions(
                delimiter=dialect.separator, quote_char=quotes and '"', newlines_in_values=quotes
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowInvalid:
        return None, b""
    return table, block[end:]


def _end_of_records(block: bytes, separator: str) -> int:
    """Where the last whole record ends; 0 if a quote is astray, which Arrow would not notice."""
    inside = r'[^"\t]' if separator == "\t" else r'[^"]'
    between = rf"\x{ord(separator):02x}"
    cell = rf'(?:"(?:{inside}|"")*"|[^"\r\n{between}][^\r\n{between}]*|)'
    pattern = rf"\A(?:{cell}(?:{between}|\r?\n))*\z"

    def sound(end: int) -> bool:
        buffers = [None, pa.py_buffer(np.array([0, end], np.int32)), pa.py_buffer(block)]
        whole = pa.Array.from_buffers(pa.binary(), 1, buffers)
        return bool(pc.match_substring_regex(whole, pattern).true_count)

    # A block may end inside a text of several lines. Its record starts after an even count.
    end, quotes = len(block), count_byte(block, b'"')
    for _ in range(100):
        if quotes % 2 == 0:
            break
        start = block.rfind(b"\n", 0, max(end - 1, 0)) + 1
        end, quotes = start, quotes - block.count(b'"', start, end)
    return next((end for end in dict.fromkeys([end, len(block)]) if end and sound(end)), 0)


def _parse_flawed(
    block: bytes, dialect: Dialect, header: Header, line: int, final: bool, tally: ReadLog
) -> tuple[pa.Table, bytes]:
    lines, width = text_lines(block), len(header.names)
    text_at = max(map(header.names.index, matching(header.names, TEXT)), default=0)
    rows, held = [], ""
    for record in records(lines, dialect, width):
        if record.open_quote and not final:
            held = "".join(lines[record.start :])
            break
        cells = record.cells
        if width_of(cells) > width and text_at == width - 1 and dialect.separator in _SELDOM_QUOTED:
            surplus = cells[text_at : width_of(cells)]
            if dialect.semeval and DATE.fullmatch(surplus[-1]):  # as a few rows of 2016 have
                surplus.pop()
            cells[text_at:] = [dialect.separator.join(surplus)]
        if width > 1 and lines[record.start].rstrip() == FENCE:
            continue
        cut = not lines[record.stop - 1].endswith("\n")
        if flaw := _flaw(record, dialect, cut, width, text_at):
            tally.damage(f"line {line + record.start}", flaw)
        else:
            rows.append(cells[:width] + [""] * (width - len(cells)))
    return as_table(rows, header.names), held.encode(errors="surrogateescape")


def _flaw(record: Record, dialect: Dialect, cut: bool, width: int, text_at: int) -> str | None:
    cells = record.cells
    if record.open_quote and dialect.separator not in _SELDOM_QUOTED:
        return "it opens a quote that is never closed"
    if width_of(cells) > width:
        return f"it has {width_of(cells)} cells, not {width} (quote a text that has separators)"
    if len(cells) < width and width_of(cells) and (cut or len(cells) <= text_at):
        return f"it has only {len(cells)} of {width} cells"
    return NOT_UTF8 if UNDECODED.search("".join(cells)) else None


def as_table(rows: list[list[str]], names: list[str]) -> pa.Table:
    columns = zip(*rows, strict=True) if rows else [[]] * len(names)
    return pa.table([pa.array(column, pa.string()) for column in columns], names)
