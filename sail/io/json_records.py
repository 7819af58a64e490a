"""JSON records as tables.

Python reads the first lines, and any block that is damaged or brings a new field. That gives a
schema, under which Arrow reads the rest. Left to infer one, Arrow would turn some texts into dates
and round long ids.
"""

import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json

from sail.io.arrow import split_lines, strings
from sail.io.decoding import as_utf8, whole_lines
from sail.io.json_values import Value, document_values, line_values
from sail.io.limits import check_columns
from sail.io.rows import Block, ReadLog
from sail.io.schemas import conformed, keys_of, to_table, widened
from sail.io.sources import ARCHIVED_TWEETS, Source
from sail.io.wrappers import Archive, Json, unwrap

NOT_A_POST = "not a post"
_SAMPLE_BYTES = 1 << 16
_START = re.compile(rb'\s*(window\.YTD\.|(\[\s*)?\{\s*"[^"\n]*"\s*:)')
_ONE_A_LINE = re.compile(rb"\s*\{[^\n]*\}[ \t\r,]*(\n|\Z)")


def looks_like_json(head: bytes) -> bool:
    return bool(_START.match(head))


def read_json(
    source: Source, head: bytes, rest: Iterator[bytes], tally: ReadLog
) -> Iterator[Block]:
    chunks = chain([head], rest)
    schema = pa.schema([])
    archive = _archive(source, tally)

    def tabulate(values: list[Value]) -> Iterator[Block]:
        nonlocal schema
        pairs = [pair for value in values for pair in _records(value, archive, tally)]
        if pairs:
            records = [record for _, record in pairs]
            names = keys_of(records)
            check_columns(tally.name, len({*names, *schema.names}))
            table = to_table(records, names)
            schema = widened(schema, table.schema)
            yield Block(conformed(table, schema), strings([text for text, _ in pairs]))

    indented = re.match(rb"\s*(window\.|\[\s*[\r\n]|\{\s*[\r\n])", head)
    if indented or not (source.suffix in (".jsonl", ".ndjson") or _ONE_A_LINE.match(head)):
        for values in document_values(chunks, tally):
            yield from tabulate(values)
        return
    for line, block in whole_lines(chunks, tally):
        if not schema.names and (sample := block.find(b"\n", _SAMPLE_BYTES) + 1):
            yield from tabulate(line_values(block[:sample], line, tally))
            line, block = line + block.count(b"\n", 0, sample), block[sample:]
        if parsed := _parse_regular(block, schema):
            yield parsed
        else:
            yield from tabulate(line_values(block, line, tally))


def _parse_regular(block: bytes, schema: pa.Schema) -> Block | None:
    if not schema.names:
        return None
    try:
        lines = pc.ascii_trim_whitespace(split_lines(block).view(pa.string()))
        objects = pc.and_(pc.starts_with(lines, '{"'), pc.ends_with(lines, "}"))
        if objects.false_count:
            if objects.false_count > pc.equal(lines, "").true_count:
                return None
            lines = lines.filter(objects)
        table = pyarrow.json.read_json(
            pa.BufferReader(block),
            pyarrow.json.ReadOptions(use_threads=False, block_size=len(block) + 1),
            pyarrow.json.ParseOptions(schema, unexpected_field_behavior="error"),
        )
        table.validate(full=True)
    except pa.ArrowException:
        return None
    return Block(table, lines) if len(table) == len(lines) else None


def _records(found: Value, archive: Archive | None, tally: ReadLog) -> Iterator[tuple[str, Json]]:
    """Each record in a value, with its JSON text."""
    inner = unwrap(found.value)
    if inner is not None:
        tally.skip(NOT_A_POST, not inner)
        for value in inner:
            yield from _records(Value(found.line, "", value), archive, tally)
    elif not isinstance(found.value, dict):
        tally.damage(f"line {found.line}", "it is neither a record nor a text")
    elif found.value:
        if archive:
            archive.complete(found.value)
        as_it_was = found.text if archive is None else ""
        yield as_it_was or json.dumps(found.value, ensure_ascii=False), found.value


def _archive(source: Source, tally: ReadLog) -> Archive | None:
    if not ARCHIVED_TWEETS.fullmatch(source.location.name.lower()):
        return None

    def entries(name: str) -> Iterator[Any]:
        if beside := source.sibling(name):
            for values in document_values(as_utf8(beside.chunks(), None, tally), tally):
                yield from (found.value for found in values)

    return Archive(entries("account.js"), entries("note-tweet.js"))
