"""Parquet files and workbooks."""

import datetime
import logging
import re
import warnings
import zipfile
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO, Any

import pyarrow as pa

from sail._core.errors import SailError
from sail.io.columns import SURE_TEXT, TEXT, distinct, key, matching
from sail.io.header import SAMPLE_ROWS, Header, accept, find_header, text_position, width_of
from sail.io.limits import BLOCK_BYTES, check_area, check_columns, check_ratio
from sail.io.rows import Block, ReadLog, ReadOptions
from sail.io.sources import open_zip
from sail.io.tables import DataRows, as_table

_BATCH_ROWS = 16_384
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)>')
_NOT_DATA = re.compile(r"read.?me|about|notes?|info\w*|summary|cover|meta.?data|instructions", re.I)


def read_parquet(file: IO[bytes], log: ReadLog) -> Iterator[Block]:
    import pyarrow.parquet

    size = file.seek(0, 2)
    try:
        parquet = pyarrow.parquet.ParquetFile(file, buffer_size=1 << 16, pre_buffer=False)
        groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
        check_ratio(log.name, size, sum(group.total_byte_size for group in groups))
        schema = parquet.schema_arrow
        check_columns(log.name, len(schema))
        top = next(parquet.iter_batches(64), None)
        rows = 1 + 2 * BLOCK_BYTES * len(top) // max(top.nbytes, 1) if top else 1
        batches = parquet.iter_batches(min(_BATCH_ROWS, rows), use_threads=False)
        for batch in batches if top else [schema.empty_table()]:
            batch.validate(full=True)
            yield Block(pa.table(batch.columns, distinct(schema.names), metadata=schema.metadata))
    except MemoryError:
        raise
    except (pa.ArrowException, OSError) as error:
        raise SailError(f"{log.name} is damaged, or is not Parquet ({error}).") from None


def sheets(file: IO[bytes], log: ReadLog) -> Iterator[tuple[str, bool, Iterator[list[str]]]]:
    """The name of each worksheet that is not empty, whether it is hidden, and its rows."""
    import python_calamine as calamine

    try:
        if zipfile.is_zipfile(file):
            _check_areas(file, log.name)
        file.seek(0)
        workbook = calamine.CalamineWorkbook.from_filelike(file)
        for about in workbook.sheets_metadata:
            with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
                sheet = workbook.get_sheet_by_name(about.name)
            if sheet.width:
                rows = ([_text(cell, log) for cell in row] for row in sheet.iter_rows())
                yield about.name, about.visible != calamine.SheetVisibleEnum.Visible, rows
    except (calamine.CalamineError, zipfile.BadZipFile) as error:
        raise SailError(f"{log.name} is damaged, or is not a workbook ({error}).") from None


def _check_areas(file: IO[bytes], name: str) -> None:
    """Calamine reserves memory for the whole rectangle around a sheet's cells."""
    with open_zip(file, name) as archive:
        for member in filter(re.compile(r"xl/worksheets/[^/]+").fullmatch, archive.namelist()):
            n_cells, last_row, last_column = 0, 0, b""
            with archive.open(member) as xml:
                while chunk := xml.read(BLOCK_BYTES) + xml.readline(1000):
                    if cells := _FILLED_CELL.findall(chunk):
                        n_cells, last_row = n_cells + len(cells), max(last_row, int(cells[-1][1]))
                        columns = {column for column, _ in cells} | {last_column}
                        last_column = max(columns, key=lambda column: (len(column), column))
            check_area(name, last_column.decode(), last_row, n_cells)


def read_workbook(file: IO[bytes], options: ReadOptions, log: ReadLog) -> Iterator[Block]:
    """The visible sheets that have a text column or, if none has, the first. Others are named."""
    found = []
    for name, hidden, rows in sheets(file, log):
        top = list(islice(rows, SAMPLE_ROWS))
        header = find_header(top, options.wanted, options.header)
        rank = -1 if hidden else _rank(header, options) or -0.5 * bool(_NOT_DATA.fullmatch(name))
        found.append((rank, name, header, chain(top[header.start :], rows)))
    best = max(found, key=lambda sheet: sheet[0], default=None)
    chosen = [sheet for sheet in found if sheet is best or (best and sheet[0] == best[0] > 0)]
    for rank, name, _, _ in (sheet for sheet in found if not any(sheet is c for c in chosen)):
        cause = "it is hidden" if rank == -1 else "it has no text column of a usual name"
        level = logging.INFO if _NOT_DATA.fullmatch(name) else logging.ERROR
        log.note(f"{log.name}, sheet {name!r}: left out, as {cause}.", level)
    for _, _, header, rows in (sheet for sheet in chosen if sheet[2].names):
        accept(header, header.start, log)
        data_rows = DataRows(header, text_position(header.names, options.text_column), log)
        width, batch = len(header.names), None
        while batch is None or len(batch) == _BATCH_ROWS:
            batch = list(islice(rows, _BATCH_ROWS))
            width = max([width, *map(width_of, batch)])  # notes in the margin become columns
            check_columns(log.name, width)
            names = distinct(header.names + [""] * (width - len(header.names)))
            yield Block(data_rows.of(as_table(batch, names)))


def _rank(header: Header, options: ReadOptions) -> float:
    """How surely a sheet holds the posts, from 0 to 2."""
    keys = set(map(key, header.names))
    if options.text_column and not options.text_column.isdecimal():
        return 2 * (key(options.text_column) in keys)
    has_text = bool(matching(header.names, TEXT))
    is_sure = bool(matching(header.names, SURE_TEXT)) or (has_text and header.known > 0)
    return header.given * (has_text + is_sure)


def _text(cell: Any, log: ReadLog) -> str:
    if isinstance(cell, float) and cell.is_integer():
        if abs(cell) > 2**53:
            message = "holds long ids as numbers, of which a workbook keeps only 15 digits"
            log.note(f"{log.name} {message}.", logging.WARNING)
        return str(int(cell))
    return cell.isoformat() if isinstance(cell, datetime.date) else str(cell)
