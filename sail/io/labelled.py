"""Labelled files, read whole, for training and scoring."""

import json
import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from sail._core.arrays import Bools, Ints
from sail._core.errors import SailError
from sail.io.arrow import mask
from sail.io.columns import POLARITY, SARCASM, choose, key, named
from sail.io.fields import Fields
from sail.io.header import SENTIMENT140
from sail.io.labels import SENTIMENT140_CODES, class_names, is_five_point, polarity_of
from sail.io.platforms import find_ids
from sail.io.reader import read_blocks, read_posts
from sail.io.rows import ReadLog, ReadOptions, logger
from sail.io.schemas import stacked
from sail.io.sources import Paths, Source, find_sources

CUES = re.compile(r"#(?:sarcas\w*|iron(?:y|ic)\w*|not)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Labelled:
    texts: list[str]
    labels: NDArray[np.str_]
    groups: NDArray[np.str_] | None
    spans: Ints | None  # n x 2 character offsets into the texts
    targets: list[str] | None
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
    header: int | None = None,
    target_column: str | None = None,
) -> Labelled:
    """Read the labelled rows of some files, each with its own columns and label coding.

    Parameters
    ----------
    files : path or sequence of paths
        Files, folders or globs.
    task : {"polarity", "phrase", "sarcasm", "target"}
    text_column, label_column, group_column : str, optional
        A column's name, or its number from 1. The first two are found by their usual names.
    encoding : str, optional
        The default reads UTF-8 and Windows-1252.
    label_map : str, optional
        Classes for codes and ranges, as in ``"0=no,1..3=yes"``. ``"keep"`` keeps numbers.
    strip_cues : bool
        Whether to remove #sarcasm, #irony, #not and the like.
    header : int, optional
        The header's line, or 0 if there is none.
    target_column : str, optional
        The column that names what each label is the sentiment towards. It implies the target task.

    Returns
    -------
    Labelled
        It has ``texts``, ``labels``, ``groups``, ``spans``, ``targets``, ``ids`` and
        ``column(name)``.
    """
    task = task_for(task, target_column)
    others = tuple(name for name in (label_column, group_column) if name)
    options = ReadOptions(
        text_column,
        encoding,
        header,
        phrases=task == "phrase",
        target_column=target_column,
        labelled=True,
        other_columns=others,
    )
    sources = find_sources(files)
    texts, labels, groups, ids, spans, tables = [], [], [], [], [], []
    targets: list[str] = []
    for source in sources:
        log = ReadLog(str(source))
        batches = [posts for posts in read_posts(source, options, log) if len(posts.texts)]
        log.sum_up()
        if not batches:
            raise SailError(f"{source} has no rows.")
        table = stacked([posts.table for posts in batches])
        table = table.replace_schema_metadata(batches[0].table.schema.metadata)
        classes = np.array(
            _classes(table, task, label_column, target_column, label_map, str(source))
        )
        keep = classes != ""
        if not keep.any():
            raise SailError(f"{source} has no row with a label.")
        if not keep.all():
            log.note(f"{source}: {np.sum(~keep):,} skipped (no label).")
        if target_column:
            own = pa.concat_arrays([posts.targets for posts in batches])
            keep = _with_targets(own, keep, log)
            targets += own.filter(keep).to_pylist()
        texts += pa.concat_arrays([posts.texts for posts in batches]).filter(keep).to_pylist()
        labels.append(classes[keep])
        ids += np.array(_ids(table), object)[keep].tolist()
        tables.append(table.filter(keep))
        if group_column:
            groups += _cells(tables[-1], group_column, str(source))
        if options.phrases:
            spans.append(np.concatenate([np.asarray(posts.spans) for posts in batches])[keep])
    if strip_cues:
        texts = [_without_cues(text, keep_offsets=options.phrases) for text in texts]
    # A row without a group belongs with no other.
    groups = [group.strip() or f" {row}" for row, group in enumerate(groups)]
    return Labelled(
        texts,
        _on_one_scale(labels),
        np.array(groups) if group_column else None,
        np.concatenate(spans) if spans else None,
        targets if target_column else None,
        ids,
        stacked(tables),
        str(sources[0]) if len(sources) == 1 else "The input",
    )


def read_table(source: Source, encoding: str | None = None) -> pa.Table:
    """A file's columns, whether or not one of them holds texts."""
    options = ReadOptions(encoding=encoding, labelled=True)
    tables = [block.table for block in read_blocks(source, options, ReadLog(str(source)))]
    if not sum(map(len, tables)):
        raise SailError(f"{source} has no rows.")
    return stacked(tables)


def task_for(task: str, target_column: str | None) -> str:
    """A column of targets implies the target task, and that task needs one."""
    if target_column is None:
        if task == "target":
            raise SailError("The target task needs `target_column`, to give each row's target.")
        return task
    if task not in ("polarity", "target"):
        raise SailError(f"`target_column` is for the target task, and the task here is {task}.")
    return "target"


def _with_targets(targets: pa.Array, keep: Bools, log: ReadLog) -> Bools:
    """Leave out the rows whose target is empty too."""
    kept = keep & mask(pc.not_equal(targets, ""))
    if not kept.any():
        raise SailError(f"{log.name} has no row with both a label and a target.")
    if n_skipped := keep.sum() - kept.sum():
        log.note(f"{log.name}: {n_skipped:,} skipped (no target).")
    return kept


def _on_one_scale(files: list[NDArray[np.str_]]) -> NDArray[np.str_]:
    """Join the labels of several files. Beside polarities, five points count by their sign."""
    labels = np.concatenate(files)
    if any(map(is_five_point, files)) and np.isin(labels, ("negative", "positive")).any():
        logger.info("Some files have polarities, so labels from -2 to 2 count by their sign.")
        return np.array(list(map(polarity_of, labels.tolist())))
    return labels


def _classes(
    table: pa.Table,
    task: str,
    wanted: str | None,
    target_column: str | None,
    label_map: str | None,
    where: str,
) -> list[str]:
    # "target" is also a usual name for the labels.
    names = [
        name for name in table.column_names if not target_column or key(name) != key(target_column)
    ]
    name = wanted or choose(names, SARCASM if task == "sarcasm" else POLARITY, None, where)
    is_sentiment140 = tuple(table.column_names) == SENTIMENT140
    coding = SENTIMENT140_CODES if is_sentiment140 else _hugging_face_classes(table, name)
    return class_names(_cells(table, name, where), task, label_map, where, coding)


def _hugging_face_classes(table: pa.Table, column: str) -> dict[str, str]:
    """The names that a data set's Parquet file gives its label codes. There, -1 is no label."""
    try:
        features = json.loads((table.schema.metadata or {})[b"huggingface"])["info"]["features"]
        names = features[named(table.column_names, column, "")]["names"]
        return {"-1": ""} | {str(code): str(name) for code, name in enumerate(names)}
    except (LookupError, ValueError, TypeError):
        return {}


def _cells(table: pa.Table, name: str, where: str) -> list[str]:
    return list(Fields(table).chosen(name, where).fill_null("").to_pylist())


def _ids(table: pa.Table) -> list[str]:
    ids = find_ids(table)
    found = [None] * len(table) if ids is None else ids.to_pylist()
    return [value or str(row) for row, value in enumerate(found, 1)]


def _without_cues(text: str, keep_offsets: bool) -> str:
    if keep_offsets:
        return CUES.sub(lambda cue: " " * len(cue[0]), text)
    # The gap where a cue stood would give it away too.
    return " ".join(CUES.sub(" ", text).split())
