"""The one reader: any source in, batches of posts out."""

import logging
import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sail._core.arrays import Bools
from sail._core.errors import SailError
from sail.io import platforms
from sail.io.arrow import as_text, mask, rewrite
from sail.io.binary import read_parquet, read_workbook
from sail.io.decoding import as_utf8, whole_lines
from sail.io.delimited import read_delimited
from sail.io.escapes import from_semeval, repaired
from sail.io.fields import Fields
from sail.io.json_records import NOT_A_POST, read_json
from sail.io.phrases import find_spans, has_offsets
from sail.io.rows import Block, Posts, ReadLog, ReadOptions
from sail.io.sentences import SENTENCE, by_sentence
from sail.io.sources import JSON, JSON_START, TABLES, Paths, Source, find_sources
from sail.io.tables import rule_and_totals
from sail.io.targets import with_targets
from sail.io.texts import TextFinder
from sail.text.batch import MAX_TEXT_BYTES

PARQUET = b"PAR1\x15"
WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_PYTHON_RECORD = re.compile(rb"\s*\[?\{'\w+': ")


def read_texts(
    files: Paths, text_column: str | None = None, encoding: str | None = None
) -> Iterator[pa.Array]:
    """The texts of files, folders or globs, a batch at a time."""
    for source in find_sources(files):
        log = ReadLog(str(source))
        for posts in read_posts(source, ReadOptions(text_column, encoding), log):
            yield posts.texts
        log.sum_up()


def read_posts(source: Source, options: ReadOptions, log: ReadLog) -> Iterator[Posts]:
    batches = _batches(source, options, log)
    if options.target_column is not None:
        batches = with_targets(batches, options.target_column, log)
    for posts in batches:
        log.kept += len(posts.texts)
        yield posts


def _batches(source: Source, options: ReadOptions, log: ReadLog) -> Iterator[Posts]:
    finder, n_before = TextFinder(options.text_column, log), 0
    for block in read_blocks(source, options, log):
        yield from _posts(block, n_before, finder, options, log)
        n_before += len(block.table)


def read_blocks(source: Source, options: ReadOptions, log: ReadLog) -> Iterator[Block]:
    """A source's records. Its first bytes tell the format, and its extension settles doubts."""
    chunks = source.chunks()
    head = next(chunks, b"")
    chunks = chain([head], chunks)
    is_workbook = head.startswith(WORKBOOK) or source.suffix == ".xlsx"
    if is_workbook or head.startswith(PARQUET) or source.suffix == ".parquet":
        with seekable(source, head, chunks) as file:
            yield from read_workbook(file, options, log) if is_workbook else read_parquet(file, log)
        return
    chunks = as_utf8(chunks, options.encoding, log)
    head = next(chunks, b"")
    if source.suffix in JSON or JSON_START.match(head):
        yield from read_json(source, head, chunks, options, log)
        return
    if _PYTHON_RECORD.match(head):
        raise SailError(f"{source} holds Python's dicts, not JSON: write them with json.dumps.")
    table = False if source.suffix == ".txt" else None
    has_columns = options.labelled or options.phrases or options.wanted or options.header
    if has_columns or source.suffix in TABLES:
        table = True
    yield from read_delimited(whole_lines(chain([head], chunks), log), table, options, log)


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


def _posts(
    block: Block, n_before: int, finder: TextFinder, options: ReadOptions, log: ReadLog
) -> Iterable[Posts]:
    table, records, fields = block.table, block.records, Fields(block.table)
    texts, is_notice, is_dump = finder.find(fields, from_json=records is not None)
    # In an earlier result with a row for each sentence, the text column repeats the whole post.
    is_by_sentence = SENTENCE in table.column_names and options.text_column in (None, SENTENCE)
    if is_by_sentence:
        texts, is_dump = as_text(table[SENTENCE]), False
    texts = written = texts.fill_null("")
    keep = np.ones(len(table), bool)

    def skip(rows: Bools, reason: str) -> None:
        log.skip(reason, int((rows & keep).sum()))
        keep[rows] = False

    def report(rows: Bools, cause: str) -> None:
        for row in np.flatnonzero(rows & keep):
            log.damage(f"record {n_before + row + 1}", cause)
        keep[rows] = False

    skip(is_notice, NOT_A_POST)
    if records is None:
        skip(rule_and_totals(table, is_top=n_before == 0), NOT_A_POST)
    too_long = pc.binary_length(texts).to_numpy() > MAX_TEXT_BYTES
    report(too_long, f"its text is longer than the limit of {MAX_TEXT_BYTES:,} bytes")
    if not (options.phrases and has_offsets(table)):  # they count the characters as they stand
        texts = repaired(texts)
    if block.semeval:
        texts = rewrite(texts, b'"', r'\\"|^\s*"', from_semeval)
    if options.drop_retweets:
        skip(platforms.retweets(fields, texts), "retweet")
    if options.language and keep.any():
        if (tags := platforms.languages(fields)) is None:
            log.note(f"{log.name} marks no languages, so all is kept.", logging.WARNING)
        else:
            pattern = rf"^\s*$|(^|,)\s*{re.escape(options.language)}\s*($|[-_,])"
            matches = pc.match_substring_regex(tags, pattern, ignore_case=True)
            skip(mask(pc.invert(matches)), "another language")
    spans = find_spans(table, texts, log.name) if options.phrases else None
    if spans is not None:
        report(spans[:, 0] < 0, "its phrase is not in its text")
        spans = spans[keep]

    if not keep.all():
        table, texts = table.filter(keep), texts.filter(keep)
        records = None if records is None else records.filter(keep)
    added = {}
    if is_dump and (ids := platforms.find_ids(table)) is not None:
        added["sail_id"] = ids
    if is_dump or ("sail_text" in table.column_names and not is_by_sentence):
        added["sail_text"] = _without_entities(texts)
    posts = Posts(table, records, texts, spans, added)
    if options.sentences and not is_by_sentence:
        return by_sentence(posts, added.get("sail_text", written.filter(keep)))
    return [posts]


def _without_entities(texts: pa.Array) -> pa.Array:
    for entity, character in (("&lt;", "<"), ("&gt;", ">"), ("&amp;", "&")):
        texts = pc.replace_substring(texts, entity, character)
    return texts
