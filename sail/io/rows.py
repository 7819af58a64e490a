"""What passes between the readers and the writers."""

import logging
import re
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

import pyarrow as pa

from sail._core.arrays import Ints

MAX_REPORTS = 1_000
# These come and go with sail_label.
_LABEL_COLUMNS = re.compile(r"sail_(p_.*|score|rating|sarcasm|words)")

logger = logging.getLogger("sail")


class ReadOptions(NamedTuple):
    """The user's choices about how files are read."""

    text_column: str | None = None
    encoding: str | None = None
    header: int | None = None  # the header's line, or 0 if there is none
    drop_retweets: bool = False
    language: str | None = None
    phrases: bool = False  # each row marks a span of its text
    target_column: str | None = None
    sentences: bool = False  # each post gives a row for each of its sentences
    labelled: bool = False  # a .txt file is then a table, not one text a line
    other_columns: tuple[str, ...] = ()

    @property
    def wanted(self) -> list[str]:
        """The columns that the user named. They show which row is the header."""
        names = (self.text_column, self.target_column, *self.other_columns)
        return [name for name in names if name]


class Block(NamedTuple):
    """Consecutive records of a file, as the file has them."""

    table: pa.Table
    records: pa.Array | None = None  # from JSON: each record's own text, on one line
    semeval: bool = False


class Posts(NamedTuple):
    """Consecutive posts, with the text to score for each and the columns that sail adds."""

    table: pa.Table
    records: pa.Array | None
    texts: pa.Array
    spans: Ints | None = None
    added: dict[str, pa.Array] = {}  # noqa: RUF012
    targets: pa.Array | None = None  # It is empty where a row has none.

    def whole(self) -> pa.Table:
        """The input's columns, without the results of an earlier run, and then sail's."""
        stale = set(self.added)
        if "sail_label" in self.added:
            stale.update(filter(_LABEL_COLUMNS.fullmatch, self.table.column_names))
        table = self.table.select([name for name in self.table.column_names if name not in stale])
        return pa.table([*table.columns, *self.added.values()], [*table.column_names, *self.added])


@dataclass
class ReadLog:
    """What became of a file's records. A note at the level ERROR means that input was left out."""

    name: str
    kept: int = 0
    damaged: int = 0
    skipped: Counter[str] = field(default_factory=Counter)  # records that give no row
    unlabelled: Counter[str] = field(default_factory=Counter)  # rows that get no result
    notes: list[tuple[int, str]] = field(default_factory=list)
    quiet: bool = False

    def note(self, message: str, level: int = logging.INFO) -> None:
        if level == logging.ERROR or (level, message) not in self.notes:
            self.notes.append((level, message))
            if not self.quiet:
                logger.log(level, message)

    def skip(self, reason: str, count: int = 1) -> None:
        if count:
            self.skipped[reason] += count

    def damage(self, place: str, cause: str) -> None:
        self.damaged += 1
        if self.damaged <= MAX_REPORTS:
            self.note(f"{self.name}, {place}: left out, as {cause}.", logging.ERROR)

    def sum_up(self) -> None:
        counts = [f"{count:,} skipped ({reason})" for reason, count in self.skipped.items()]
        counts += [f"{n:,} without a result ({why})" for why, n in self.unlabelled.items()]
        counts += [f"{self.damaged:,} left out"] if self.damaged else []
        if counts or not self.kept:
            self.note(f"{self.name}: {', '.join([f'{self.kept:,} read', *counts])}.")
