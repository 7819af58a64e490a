"""Parquet files and workbooks."""

import datetime
import logging
import zipfile
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO, Any

import pyarrow as pa

from sail._core.errors import SailError
from sail.io.columns import TEXT, distinct, key, matching
from sail.io.delimited import as_table, without_non_rows
from sail.io.header import SAMPLE_ROWS, find_header, width_of
from sail.io.limits import BLOCK_BYTES, check_columns, check_ratio
from sail.io.rows import Block, ReadLog
from sail.io.sources import open_zip

_BATCH_ROWS = 16_384


def read_parquet(file: IO[bytes], tally: ReadLog) -> Iterator[Block]:
    import pyarrow.parquet

    size = file.seek(0, 2)
    try:
        parquet = pyarrow.parquet.ParquetFile(file, buffer_size=1 << 16, pre_buffer=False)
        groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
        check_ratio(tally.name, size, sum(group.total_byte_size for group in groups))
        check_columns(tally.name, len(parquet.schema_arrow))
        names = distinct(parquet.schema_arrow.names)
        top = next(parquet.iter_batches(64), None)
        if top is None:
            yield Block(parquet.schema_arrow.empty_table().rename_columns(names))
            return
        rows = min(_BATCH_ROWS, 1 + 2 * BLOCK_BYTES * len(top) // max(top.nbytes, 1))
        for batch in parquet.iter_batches(rows, use_threads=False):
            batch.validate(full=True)
            yield Block(pa.table(batch.columns, names))
    except (pa.ArrowException, OSError) as error:
        raise SailError(f"{tally.name} is damaged, or is not Parquet ({error}).") from None


def sheets(file: IO[bytes], tally: ReadLog) -> Iterator[tuple[str, Iterator[list[str]]]]:
    """The name and the rows of each visible worksheet."""
    import python_calamine as calamine

    if zipfile.is_zipfile(file):
        open_zip(file, tally.name).close()  # for its check of the unpacked size
    file.seek(0)
    try:
        workbook = calamine.CalamineWorkbook.from_filelike(file)
        for about in workbook.sheets_metadata:
            if about.visible == calamine.SheetVisibleEnum.Visible:
                sheet = workbook.get_sheet_by_name(about.name)
                if sheet.height:
                    yield about.name, ([_text(c, tally) for c in row] for row in sheet.iter_rows())
    except calamine.CalamineError as error:
        raise SailError(f"{tally.name} is damaged, or is not a workbook ({error}).") from None


def read_workbook(file: IO[bytes], wanted: list[str], tally: ReadLog) -> Iterator[Block]:
    """Every sheet with a text column under a header or, if there is none, the first."""
    found = []
    for name, rows in sheets(file, tally):
        top = list(islice(rows, SAMPLE_ROWS))
        header = find_header(top, wanted)
        if header.names:
            found.append((name, header, chain(top[header.start :], rows)))
    asked = {key(name) for name in wanted}
    ranks = [
        header.given
        * bool(asked & {*map(key, header.names)} or matching(header.names, TEXT))
        * (1 + bool(header.known))
        for _, header, _ in found
    ]
    for number, (name, header, rows) in enumerate(found):
        if ranks[number] < max(ranks) or (number and not ranks[number]):
            tally.note(f"{tally.name}: skipped the sheet {name!r}, which has no text column.")
            continue
        width = len(header.names)
        check_columns(tally.name, width)
        tally.skip("above the table", header.titles)
        while True:
            batch = list(islice(rows, _BATCH_ROWS))
            # Notes in the margin become columns.
            width = max([width, *map(width_of, batch)])
            names = distinct(header.names + [""] * (width - len(header.names)))
            table = as_table([row[:width] for row in batch], names)
            yield Block(without_non_rows(table, header.given))
            if len(batch) < _BATCH_ROWS:
                break


def _text(cell: Any, tally: ReadLog) -> str:
    if isinstance(cell, float) and cell.is_integer():
        if abs(cell) > 2**53:
            message = "holds long ids as numbers, of which a workbook keeps only 15 digits"
            tally.note(f"{tally.name} {message}.", logging.WARNING)
        return str(int(cell))
    return cell.isoformat() if isinstance(cell, datetime.date) else str(cell)
