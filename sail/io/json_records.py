"""JSON records as tables.

Python reads the first lines, and any block that is damaged or brings a new field. That gives a
schema, under which Arrow reads the rest. Left to infer one, Arrow would turn some texts into dates
and round long ids.
"""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json

from sail.io.arrow import flat, split_lines, strings
from sail.io.decoding import as_utf8, whole_lines
from sail.io.json_values import JsonValue, document_values, line_values
from sail.io.limits import check_columns
from sail.io.rows import Block, ReadLog, ReadOptions
from sail.io.schemas import MAX_FIELDS, CommonSchema, conformed, has_long_numbers, keys_of, to_table
from sail.io.sources import ARCHIVED_TWEETS, Source
from sail.io.wrappers import Json, PersonalArchive, unwrap

NOT_A_POST = "not a post"
_SAMPLE_BYTES = 1 << 16
_MAX_CELLS = 8_000_000  # rows times fields in one table, which bounds its memory
_ONE_A_LINE = re.compile(rb'\s*"?\{[^\n]*\}"?[ \t\r,]*(\n|\Z)')


def read_json(
    source: Source, head: bytes, rest: Iterator[bytes], options: ReadOptions, log: ReadLog
) -> Iterator[Block]:
    chunks, common, archive = chain([head], rest), CommonSchema(), _archive(source, log)

    def tabulate(values: list[JsonValue]) -> Iterator[Block]:
        pairs = (pair for value in values for pair in _records(value, archive, options, log))
        tables, texts = list[pa.Table](), list[str]()
        # A few records at a time, since it is not known beforehand how many fields they bring.
        while some := list(islice(pairs, _MAX_CELLS // MAX_FIELDS)):
            records = [record for _, record in some]
            check_columns(log.name, len({*keys_of(records), *common.schema.names}))
            as_json = [field.name for field in common.schema if pa.types.is_string(field.type)]
            table = to_table(records, as_json)
            common.add(table)
            if len(texts) * common.n_fields > _MAX_CELLS:
                yield as_block(tables, texts)
                tables, texts = [], []
            tables.append(table)
            texts += (text for text, _ in some)
        if tables:
            yield as_block(tables, texts)

    def as_block(tables: list[pa.Table], texts: list[str]) -> Block:
        whole = pa.concat_tables(conformed(table, common.schema) for table in tables)
        return Block(whole.combine_chunks(), strings(texts))

    indented = re.match(rb"\s*(window\.|\[\s*[\r\n]|\{\s*[\r\n])", head)
    if indented or not (source.suffix in (".jsonl", ".ndjson") or _ONE_A_LINE.match(head)):
        for values in document_values(chunks, log):
            yield from tabulate(values)
        return
    for line, block in whole_lines(chunks, log):
        if not common.schema.names and (sample := block.find(b"\n", _SAMPLE_BYTES) + 1):
            yield from tabulate(line_values(block[:sample], line, log))
            line, block = line + block.count(b"\n", 0, sample), block[sample:]
        if parsed := _parse_regular(block, common):
            yield parsed
        else:
            yield from tabulate(line_values(block, line, log))


def _parse_regular(block: bytes, common: CommonSchema) -> Block | None:
    """The block's records, if each line holds one that fits the schema without any loss."""
    lines = pc.ascii_trim_whitespace(split_lines(block).view(pa.string()))
    objects = pc.and_(pc.starts_with(lines, '{"'), pc.ends_with(lines, "}"))
    if objects.false_count:
        if objects.false_count > pc.equal(lines, "").true_count:
            return None
        lines = lines.filter(objects)
    if not 0 < len(lines) * common.n_fields <= _MAX_CELLS:
        return None
    try:
        table = pyarrow.json.read_json(
            pa.BufferReader(block),
            pyarrow.json.ReadOptions(use_threads=False, block_size=len(block) + 1),
            pyarrow.json.ParseOptions(common.schema, unexpected_field_behavior="error"),
        )
        table.validate(full=True)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        return None
    is_rounded = any(has_long_numbers(flat(c), pa.types.is_floating) for c in table.columns)
    return Block(table, lines) if len(table) == len(lines) and not is_rounded else None


def _records(
    found: JsonValue, archive: PersonalArchive | None, options: ReadOptions, log: ReadLog
) -> Iterator[tuple[str, Json]]:
    """Each record in a value, with its JSON text."""
    inner = unwrap(found.value, options.text_column)
    if inner is not None:
        log.skip(NOT_A_POST, not inner)
        for value in inner:
            yield from _records(JsonValue(found.line, "", value), archive, options, log)
    elif not isinstance(found.value, dict):
        log.damage(f"line {found.line}", "it is neither a record nor a text")
    elif found.value:
        if archive:
            archive.complete(found.value)
        as_it_was = found.text if archive is None else ""
        yield as_it_was or json.dumps(found.value, ensure_ascii=False), found.value


def _archive(source: Source, log: ReadLog) -> PersonalArchive | None:
    if not ARCHIVED_TWEETS.fullmatch(source.location.name.lower()):
        return None

    def entries(name: str) -> Iterator[Any]:
        if beside := source.sibling(name):
            for values in document_values(as_utf8(beside.chunks(), None, log), log):
                yield from (found.value for found in values)

    return PersonalArchive(entries("account.js"), entries("note-tweet.js"))
