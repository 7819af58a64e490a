"""The labelling sheet: writing its columns, and reading it back from a spreadsheet."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa

from sail._core.arrays import Floats, Ints, Keys
from sail._core.errors import SailError
from sail.analysis.tally import text_keys
from sail.io.cells import spelling
from sail.io.columns import key, listed, named
from sail.io.fields import Fields
from sail.io.labels import class_names
from sail.io.reader import read_blocks
from sail.io.rows import ReadLog, ReadOptions
from sail.io.schemas import stacked
from sail.io.sources import Source
from sail.text.batch import as_batch

DRAW = "sail_draw"
# One string holds all that sail needs, since a spreadsheet would round or reformat numbers.
_DRAW = re.compile(r"(shares|about|training)-([0-9a-f]{16})-(\d{1,15})-(\d{1,15}\.\d{3})")

SheetLike = str | os.PathLike[str] | Any  # a path, a dict of columns or a data frame


class Draw(NamedTuple):
    """How one text came to be on a sheet."""

    purpose: str  # shares, about (shares towards named targets) or training
    key: int
    n_posts: int  # that it was drawn from
    one_in: float  # one in this many such posts was drawn

    @classmethod
    def parsed(cls, code: str) -> Self | None:
        if found := _DRAW.fullmatch(code.strip().lower()):
            return cls(found[1], int(found[2], 16), int(found[3]), float(found[4]))
        return None

    def __str__(self) -> str:
        return f"{self.purpose}-{self.key:016x}-{self.n_posts}-{self.one_in:.3f}"


class Sheet(NamedTuple):
    """The labelled rows of a sheet for shares, sorted by key."""

    name: str
    keys: Keys
    labels: Ints  # places among the model's classes
    one_in: Floats
    n_posts: int
    n_blank: int
    is_about: bool = False  # its labels are towards named targets


def read_sheet(sheet: SheetLike, classes: Sequence[Any], task: str = "polarity") -> Sheet:
    """Read a sheet that was drawn for shares. Its rows may be in any order."""
    name, rows = read_rows(sheet, classes, task)
    if any(draw.purpose == "training" for draw in rows):
        raise SailError(
            f"{name} was drawn for training, so it is not a fair sample of the posts: "
            "draw another with sail sample."
        )
    if len({(draw.purpose, draw.n_posts) for draw in rows}) > 1:
        raise SailError(f"{name} mixes rows that were drawn from different files.")
    labelled = sorted(draw for draw, label in rows.items() if label is not None)
    if not labelled:
        raise SailError(f"{name} has no labels yet: fill in its label column.")
    return Sheet(
        name,
        np.array([draw.key for draw in labelled], np.uint64),
        np.array([rows[draw] for draw in labelled]),
        np.array([draw.one_in for draw in labelled]),
        labelled[0].n_posts,
        len(rows) - len(labelled),
        labelled[0].purpose == "about",
    )


def read_rows(
    sheet: SheetLike, classes: Sequence[Any], task: str
) -> tuple[str, dict[Draw, int | None]]:
    """Return the sheet's name, and each of its texts once, with its class or None."""
    name, codes, cells, texts, targets = _columns(sheet)
    labels = _classes(cells, [str(each) for each in classes], task)
    draws = [Draw.parsed(code) for code in codes]
    # A label belongs to the text beside it, even if a sort has left the draws' column behind.
    by_key = {draw.key: draw for draw in draws if draw}
    draws = list(map(by_key.get, text_keys(texts, targets).tolist(), draws))
    rows: dict[int, tuple[Draw, int | None]] = {}
    for draw, cell, text in zip(draws, cells, texts, strict=True):
        where = f"{name}, at {text[:50]!r}"
        if cell not in labels:
            raise SailError(
                f"{where}: the label {cell[:40]!r} is none of {listed(list(map(str, classes)))}. "
                "Correct it, or leave it blank."
            )
        label = labels[cell]
        if draw is None:
            if label is None:  # a note or an empty row
                continue
            raise SailError(f"{where}: its {DRAW} is missing or changed. Restore it.")
        _, earlier = rows.get(draw.key, (draw, None))
        if earlier is None:
            rows[draw.key] = draw, label
        elif label not in (None, earlier):
            raise SailError(f"{where}: the text is there twice, with different labels.")
    return name, dict(rows.values())


def _columns(sheet: SheetLike) -> tuple[str, list[str], list[str], list[str], list[str] | None]:
    """Return the sheet's name, and its draws, labels, texts and any targets."""
    name = "The sheet"
    if isinstance(sheet, str | os.PathLike):
        name, options = os.fspath(sheet), ReadOptions(labelled=True, other_columns=(DRAW,))
        tables = [block.table for block in read_blocks(Source(Path(sheet)), options, ReadLog(name))]
        table = stacked(tables) if tables else pa.table({})
        sheet = {column: Fields(table).chosen(column, name) for column in table.column_names}
    columns = list(getattr(sheet, "column_names", getattr(sheet, "columns", sheet)))
    present = set(map(key, columns))
    if key(DRAW) not in present:
        raise SailError(f"{name} has no column {DRAW}, so it is not a sheet from sail sample.")

    def cells(wanted: str) -> list[str]:
        return as_batch(sheet[named(columns, wanted, name)]).strings()

    targets = next((cells(each) for each in ("target", "phrase") if each in present), None)
    return name, cells(DRAW), cells("label"), cells("text"), targets


def _classes(cells: list[str], classes: list[str], task: str) -> dict[str, int | None]:
    """Return the class of each cell that names one, and None for a blank one."""
    places: dict[str, int | None] = {spelling(name): at for at, name in enumerate(classes)}
    known = {cell: places[spelling(cell)] for cell in set(cells) if spelling(cell) in places}
    places[""] = None
    others = sorted(set(cells) - set(known))
    # Numbers are read together, because 0 is neutral only if there is also a -1.
    for together in [others, *([cell] for cell in others)]:
        with suppress(SailError):
            names = map(spelling, class_names(together, task))
            known |= {c: places[n] for c, n in zip(together, names, strict=True) if n in places}
    return known
