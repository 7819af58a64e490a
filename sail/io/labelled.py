"""Labelled files, read whole, for training and scoring."""

import re
from dataclasses import dataclass
from functools import reduce

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from sail._core.arrays import Ints
from sail._core.errors import SailError
from sail.io.arrow import as_text, lookup
from sail.io.columns import POLARITY, SARCASM, choose, named
from sail.io.header import SENTIMENT140
from sail.io.labels import SENTIMENT140_CODES, class_names
from sail.io.posts import find_ids
from sail.io.reader import read_blocks, read_rows
from sail.io.rows import ReadLog, ReadOptions
from sail.io.schemas import conformed, widened
from sail.io.sources import Paths, Source, find_sources

CUES = re.compile(r"#(?:sarcas\w*|iron(?:y|ic)\w*|not)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Labelled:
    texts: list[str]
    labels: NDArray[np.str_]
    groups: NDArray[np.str_] | None
    spans: Ints | None  # n x 2 character offsets into the texts
    ids: list[str]
    table: pa.Table  # all of the input's columns
    name: str

    def column(self, name: str) -> list[str]:
        return _cells(self.table, name, self.name)


def read_labelled(
    files: Paths,
    task: str = "polarity",
    text_column: str | None = None,
    label_column: str | None = None,
    group_column: str | None = None,
    encoding: str | None = None,
    label_map: str | None = None,
    strip_cues: bool = False,
) -> Labelled:
    """The labelled rows of some files. Each file may have its own columns and label coding."""
    others = tuple(name for name in (label_column, group_column) if name)
    reading = ReadOptions(
        text_column, encoding, phrases=task == "phrase", labelled=True, other_columns=others
    )
    sources = find_sources(files)
    texts, labels, groups, ids, spans, tables = [], [], [], [], [], []
    for source in sources:
        tally = ReadLog(str(source))
        batches = [rows for rows in read_rows(source, reading, tally) if len(rows.texts)]
        if not batches:
            raise SailError(f"{source} has no rows.")
        table = _stacked([rows.table for rows in batches])
        classes = np.array(_classes(table, task, label_column, label_map, str(source)))
        keep = classes != ""
        if not keep.any():
            raise SailError(f"{source} has no row with a label.")
        if not keep.all():
            tally.note(f"{source}: {np.sum(~keep):,} skipped (no label).")
        texts += pa.concat_arrays([rows.texts for rows in batches]).filter(keep).to_pylist()
        labels.append(classes[keep])
        ids += np.array(_ids(table), object)[keep].tolist()
        tables.append(table.filter(keep))
        if group_column:
            groups += _cells(tables[-1], group_column, str(source))
        if reading.phrases:
            spans.append(np.concatenate([np.asarray(rows.spans) for rows in batches])[keep])
    if strip_cues:
        texts = [_without_cues(text, keep_offsets=reading.phrases) for text in texts]
    # A row without a group belongs with no other.
    groups = [group.strip() or f" {row}" for row, group in enumerate(groups)]
    return Labelled(
        texts,
        np.concatenate(labels),
        np.array(groups) if group_column else None,
        np.concatenate(spans) if spans else None,
        ids,
        _stacked(tables),
        str(sources[0]) if len(sources) == 1 else "The input",
    )


def read_table(source: Source, encoding: str | None = None) -> pa.Table:
    """A file's columns, whether or not one of them holds texts."""
    reading = ReadOptions(encoding=encoding, labelled=True)
    tables = [block.table for block in read_blocks(source, reading, ReadLog(str(source)))]
    if not sum(map(len, tables)):
        raise SailError(f"{source} has no rows.")
    return _stacked(tables)


def _classes(
    table: pa.Table, task: str, wanted: str | None, label_map: str | None, where: str
) -> list[str]:
    role = SARCASM if task == "sarcasm" else POLARITY
    cells = _cells(table, wanted or choose(table.column_names, role, None, where), where)
    coding = SENTIMENT140_CODES if tuple(table.column_names) == SENTIMENT140 else None
    return class_names(cells, task, label_map, where, coding)


def _cells(table: pa.Table, name: str, where: str) -> list[str]:
    column = lookup(table, name)
    if column is None:
        column = table[named(table.column_names, name, where)]
    return list(as_text(column).fill_null("").to_pylist())


def _ids(table: pa.Table) -> list[str]:
    ids = find_ids(table)
    found = [None] * len(table) if ids is None else ids.to_pylist()
    return [value or str(row) for row, value in enumerate(found, 1)]


def _stacked(tables: list[pa.Table]) -> pa.Table:
    schema = reduce(widened, (table.schema for table in tables))
    return pa.concat_tables(conformed(table, schema) for table in tables)


def _without_cues(text: str, keep_offsets: bool) -> str:
    if keep_offsets:
        return CUES.sub(lambda cue: " " * len(cue[0]), text)
    # The gap where a cue stood would give it away too.
    return " ".join(CUES.sub(" ", text).split())
