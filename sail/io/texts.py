"""Finding the text to score in each record."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple, cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sail._core.arrays import Bools
from sail._core.errors import SailError
from sail.io import platforms
from sail.io.arrow import as_text, mask
from sail.io.cells import is_value, mostly
from sail.io.columns import SURE_TEXT, TEXT, choose, is_known, listed, matching
from sail.io.fields import Fields, first_of
from sail.io.header import SAMPLE_ROWS
from sail.io.rows import ReadLog

_LINK_OR_ID = re.compile(r"https?://\S+|[\w.:/-]*\d[\w.:/-]*")


class Found(NamedTuple):
    texts: pa.Array  # null where a record has none
    is_notice: Bools
    is_dump: bool = False  # the text is more than a plain column of the file


class TextFinder:
    """Finds the texts of one file. The column that it chooses holds for all the file's blocks."""

    def __init__(self, wanted: str | None, log: ReadLog) -> None:
        self.wanted, self.log = wanted, log
        self.column: str | None = None
        self.beside: set[str] = set()  # keys that records have as well as a text

    def find(self, fields: Fields, from_json: bool) -> Found:
        texts, is_dump = (None, False) if self.wanted else platforms.own_texts(fields, from_json)
        if texts is None:
            texts = self._plain(fields, from_json)
        if not self.wanted and (originals := platforms.original_texts(fields)) is not None:
            texts, is_dump = cast(pa.Array, first_of([originals, texts])), True
        is_notice = platforms.notices(fields, mask(texts.is_valid()))
        if from_json and not self.wanted:
            texts = self._with_other_keys(texts, fields)
        return Found(platforms.as_written(texts, fields, from_json), is_notice, is_dump)

    def _plain(self, fields: Fields, from_json: bool) -> pa.Array:
        table = fields.table
        try:
            if self.wanted:
                return fields.chosen(self.wanted, self.log.name)
            if self.column not in table.column_names:
                self.column = self._choose(table, from_json)
        except SailError:
            if from_json and platforms.notices(fields, np.zeros(len(table), bool)).all():
                return pa.nulls(len(table), pa.string())  # the posts are yet to come
            raise
        return as_text(table[self.column])

    def _choose(self, table: pa.Table, from_json: bool) -> str:
        scalars = [field.name for field in table.schema if not pa.types.is_nested(field.type)]
        samples = {name: as_text(table[name][:SAMPLE_ROWS]).to_pylist() for name in scalars}
        samples = {name: [cell for cell in cells if cell] for name, cells in samples.items()}
        if len(scalars) == table.num_columns == 1:
            cells = samples[scalars[0]]
            if len(cells) > 2 and all(map(str.isdecimal, cells)):
                raise SailError(f"{self.log.name} holds only numbers, such as ids, and no texts.")
            return scalars[0]
        names = [name for name in scalars if not _is_misnamed(name, samples)]
        found = matching([name for name in names if name != "sail_text"], TEXT)
        found = found or matching(names, TEXT)
        if not found:
            usual = matching(scalars, TEXT)
            problem = f"no posts in {listed(usual)}" if usual else "no text column of a usual name"
            raise SailError(
                f"{self.log.name} has {problem}: choose the column with {TEXT.option}. "
                f"Its columns are {listed([*table.column_names, *_nested_strings(table.schema)])}."
            )
        found.sort(key=lambda name: name == "message")  # an API's errors have that key too
        n_filled = sum(mask(table[name].is_valid()).astype(int) for name in found)
        if len(found) > 1 and not (from_json and np.all(n_filled <= 1)):
            choose(names, TEXT, None, self.log.name)  # it names the rivals in its error
        if not matching(found, SURE_TEXT) or len(names) < len(scalars):
            self.log.note(f"{self.log.name}: the texts are read from the column {found[0]!r}.")
        return found[0]

    def _with_other_keys(self, texts: pa.Array, fields: Fields) -> pa.Array:
        """Records from several sources may each have the text under a key of their own."""
        for name in fields.table.column_names:
            if name in self.beside or not matching([name], SURE_TEXT):
                continue
            if (other := fields.first(name)) is None:
                continue
            if pc.and_(other.is_valid(), texts.is_valid()).true_count:
                self.beside.add(name)
            else:
                texts = pc.coalesce(texts, other)
        return texts


def _is_misnamed(name: str, samples: dict[str, list[str]]) -> bool:
    """Whether a column such as Post holds numbers, links or single words, and another the posts."""
    if not matching([name], TEXT):
        return False
    rivals = [
        cells
        for other, cells in samples.items()
        if other != name and (matching([other], TEXT) or not is_known(other))
    ]
    if mostly(samples[name], _is_code, 0.8):
        return any(cells and not mostly(cells, _is_code) for cells in rivals)
    is_plain_name = matching([name], TEXT._replace(tiers=("text|.*(tweet|full)text",)))
    if is_plain_name or not mostly(samples[name], lambda cell: len(cell.split()) < 2, 0.95):
        return False
    return any(mostly(cells, lambda cell: len(cell.split()) >= 3) for cells in rivals)


def _is_code(cell: str) -> bool:
    return is_value(cell) or bool(len(cell) < 300 and _LINK_OR_ID.fullmatch(cell))


def _nested_strings(fields: Iterable[pa.Field], parent: str = "") -> Iterator[str]:
    for field in fields:
        if pa.types.is_struct(field.type):
            yield from _nested_strings(field.type, f"{parent}{field.name}.")
        elif parent and pa.types.is_string(field.type):
            yield parent + field.name
