"""Files of predicted labels: another system's in, and ours out in SemEval's format."""

import os
from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa

from sail._core.atomic import replacing
from sail._core.errors import SailError
from sail.evaluation.measures import scale_of
from sail.io.arrow import as_text
from sail.io.cells import ANSWERS, POLARITIES, is_value, spelling
from sail.io.columns import POLARITY, ColumnRole, choose, listed, matching
from sail.io.labelled import read_table
from sail.io.labels import class_names
from sail.io.platforms import find_ids
from sail.io.sources import Source

PREDICTION = ColumnRole(
    "prediction",
    "`predictions_column`",
    (r"saillabel", r"y?pred(icted|ictions?)?(label|class|sentiment)?"),
)


def write_submission(
    path: str | os.PathLike[str], ids: Sequence[str], labels: Sequence[str]
) -> None:
    """Write SemEval-2014's format for whole tweets: ``NA``, a line number and the label.

    The test sets of 2014 are parts of one file, and their ids are its line numbers. Where the ids
    number all the rows like that, they are followed.
    """
    numbers = [str(line) for line in range(1, len(ids) + 1)]
    by_number = dict(zip(ids if set(ids) == set(numbers) else numbers, labels, strict=True))
    with replacing(path) as file:
        file.write("".join(f"NA\t{line}\t{by_number[line]}\n" for line in numbers).encode())


def read_predictions(
    path: Path,
    ids: Sequence[str],
    classes: Sequence[str],
    column: str | None = None,
    task: str = "polarity",
    label_map: str | None = None,
) -> list[str]:
    """Read the prediction for each of ``ids``: by id if the file has them all, else in order."""
    table = read_table(Source(path))
    known = {spelling(name): name for name in classes}
    is_scale = scale_of(classes) is not None
    if not is_scale:
        known |= ANSWERS if task == "sarcasm" else POLARITIES
    elif not column and "sail_rating" in table.column_names:
        column = "sail_rating"
    if table.num_columns == 1 and not is_value(first := str(table[0][0])):
        table = table.slice(spelling(first) not in known)  # a header of any name
    columns = {name: as_text(table[name]).fill_null("").to_pylist() for name in table.column_names}
    worded = [name for name, cells in columns.items() if {*map(spelling, {*cells})} <= {*known}]
    if column or matching(table.column_names, PREDICTION):
        column = choose(table.column_names, PREDICTION, column, str(path))
    elif len(worded) > 1:
        raise SailError(f"{path} has labels in {listed(worded)}: choose with {PREDICTION.option}.")
    else:
        column = (worded or matching(table.column_names, POLARITY) or table.column_names)[-1]

    if column in worded:
        labels = [known[spelling(cell)] for cell in columns[column]]
    else:
        labels = class_names(columns[column], task, label_map, str(path))
    labels = [labels[row] for row in _rows(path, table, ids)]
    if "" in labels:
        raise SailError(
            f"{path} has no label in the column {column} for text {labels.index('') + 1:,} of "
            "those to score: give each one a label."
        )
    if strange := sorted(set(labels) - set(known.values())):
        raise SailError(
            f"{path} predicts {strange[0][:40]!r} in the column {column}, which is none of "
            f"{listed(classes)}: see {PREDICTION.option} and `label_map`."
        )
    return labels


def _rows(path: Path, table: pa.Table, ids: Sequence[str]) -> Sequence[int]:
    """Find the row of the table for each id."""
    submission = table.num_columns == 3 and set(table[0].to_pylist()) <= {"NA", None}
    found = as_text(table[1]) if submission else find_ids(table)
    own = [] if found is None else found.to_pylist()
    rows = {name: row for row, name in enumerate(own)}
    if own != ids and len(rows) == len(own) and len(set(ids)) == len(ids) and {*ids} <= {*rows}:
        return [rows[name] for name in ids]
    if len(table) != len(ids):
        raise SailError(
            f"{path} has {len(table):,} predictions for {len(ids):,} labelled texts: "
            "give it a row for each in order, or an id column that covers them."
        )
    counted = [str(row) for row in range(1, len(ids) + 1)]
    if own not in ([], ids, counted) and ids != counted:
        raise SailError(f"{path} has other ids than the labelled texts, or repeats some.")
    return range(len(ids))
