"""Posts set aside on disk, as one Arrow stream a batch, since batches may differ in columns."""

from collections.abc import Iterator
from typing import IO

import numpy as np
import pyarrow as pa

from sail.io.arrow import flat
from sail.io.rows import Posts


def write_table(file: IO[bytes], table: pa.Table) -> None:
    with pa.ipc.new_stream(file, table.schema) as stream:
        stream.write_table(table)


def read_tables(file: IO[bytes]) -> Iterator[pa.Table]:
    end = file.seek(0, 2)
    file.seek(0)
    while file.tell() < end:
        yield pa.ipc.open_stream(file).read_all()


def write_posts(file: IO[bytes], posts: Posts) -> None:
    about = {"texts": posts.texts, "records": posts.records, "targets": posts.targets}
    if posts.spans is not None:
        about |= {"start": posts.spans[:, 0], "end": posts.spans[:, 1]}
    about = {name: column for name, column in about.items() if column is not None}
    for table in (posts.table, pa.table(posts.added), pa.table(about)):
        write_table(file, table)


def read_posts(file: IO[bytes]) -> Iterator[Posts]:
    tables = read_tables(file)
    for table, added, about in zip(tables, tables, tables, strict=True):
        found = _columns(about)
        spans = np.column_stack([found["start"], found["end"]]) if "start" in found else None
        records, targets = found.get("records"), found.get("targets")
        yield Posts(table, records, found["texts"], spans, _columns(added), targets)


def _columns(table: pa.Table) -> dict[str, pa.Array]:
    return {name: flat(table[name]) for name in table.column_names}
