"""The one reader: any source in, batches of posts out."""

import logging
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sail.io import posts
from sail.io.arrow import mask
from sail.io.binary import read_parquet, read_workbook
from sail.io.decoding import as_utf8, whole_lines
from sail.io.delimited import read_delimited
from sail.io.json_records import NOT_A_POST, looks_like_json, read_json
from sail.io.phrases import find_spans
from sail.io.rows import Block, Posts, ReadLog, ReadOptions
from sail.io.sources import JSON, TABLES, Paths, Source, find_sources
from sail.text.batch import MAX_TEXT_BYTES

WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_texts(
    files: Paths, text_column: str | None = None, encoding: str | None = None
) -> Iterator[pa.Array]:
    """The texts of files, folders or globs, a batch at a time."""
    for source in find_sources(files):
        for rows in read_rows(source, ReadOptions(text_column, encoding), ReadLog(str(source))):
            yield rows.texts


def read_rows(source: Source, reading: ReadOptions, tally: ReadLog) -> Iterator[Posts]:
    for block in read_blocks(source, reading, tally):
        yield _posts(block, reading, tally)
    tally.sum_up()


def read_blocks(source: Source, reading: ReadOptions, tally: ReadLog) -> Iterator[Block]:
    """A source's records. Its first bytes tell the format, and its extension settles doubts."""
    wanted = [name for name in (reading.text_column, *reading.other_columns) if name]
    chunks = source.chunks()
    head = next(chunks, b"")
    chunks = chain([head], chunks)
    if head.startswith((b"PAR1\x15", *WORKBOOK)) or source.suffix in (".parquet", ".xlsx"):
        with seekable(source, head, chunks) as file:
            workbook = head.startswith(WORKBOOK) or source.suffix == ".xlsx"
            yield from read_workbook(file, wanted, tally) if workbook else read_parquet(file, tally)
        return
    chunks = as_utf8(chunks, reading.encoding, tally)
    head = next(chunks, b"")
    if source.suffix in JSON or looks_like_json(head):
        yield from read_json(source, head, chunks, tally)
    else:
        table = source.suffix in TABLES or reading.labelled or reading.phrases or bool(wanted)
        yield from read_delimited(whole_lines(chain([head], chunks), tally), table, wanted, tally)


@contextmanager
def seekable(source: Source, head: bytes, chunks: Iterator[bytes]) -> Iterator[IO[bytes]]:
    """The file itself or, if it is packed or a pipe, a copy."""
    if source.member is None and source.path.is_file():
        with source.path.open("rb") as file:
            if file.read(8) == head[:8]:
                yield file
                return
    with tempfile.TemporaryFile() as copy:
        copy.writelines(chunks)
        yield copy


def _posts(block: Block, reading: ReadOptions, tally: ReadLog) -> Posts:
    table, records = block.table, block.records
    texts, dump = posts.find_texts(block, reading.text_column, tally.name)
    keep = np.ones(len(table), bool)
    before = tally.kept + tally.damaged + tally.skipped.total() - tally.skipped["above the table"]

    def skip(rows: np.ndarray, reason: str) -> None:
        tally.skip(reason, int((rows & keep).sum()))
        keep[rows] = False

    def report(rows: np.ndarray, cause: str) -> None:
        for row in np.flatnonzero(rows & keep):
            tally.damage(f"record {before + row + 1}", cause)
        keep[rows] = False

    if texts.null_count:
        skip(mask(texts.is_null()) & posts.notices(table), NOT_A_POST)
        texts = texts.fill_null("")
    if reading.drop_retweets:
        skip(posts.retweets(table, texts), "retweet")
    if reading.language and keep.any():
        if (tags := posts.languages(table)) is None:
            tally.note(f"{tally.name} marks no languages, so all is kept.", logging.WARNING)
        else:
            pattern = rf"^\s*$|(^|,)\s*{re.escape(reading.language)}\s*($|[-_,])"
            matches = pc.match_substring_regex(tags, pattern, ignore_case=True)
            skip(mask(pc.invert(matches)), "another language")
    too_long = pc.binary_length(texts).to_numpy() > MAX_TEXT_BYTES
    report(too_long, f"its text is longer than the limit of {MAX_TEXT_BYTES:,} bytes")
    spans = find_spans(table, texts, tally.name) if reading.phrases else None
    if spans is not None:
        report(spans[:, 0] < 0, "its phrase is not in its text")
        spans = spans[keep]

    if not keep.all():
        table, texts = table.filter(keep), texts.filter(keep)
        records = None if records is None else records.filter(keep)
    added = {}
    if dump:
        if (ids := posts.find_ids(table)) is not None:
            added["sail_id"] = ids
        added["sail_text"] = posts.unescaped(texts)
    tally.kept += len(table)
    return Posts(table, records, texts, spans, added)
