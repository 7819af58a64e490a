"""What passes between the readers and the writers."""

import logging
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

import pyarrow as pa

from sail._core.arrays import Ints

MAX_REPORTS = 1_000

log = logging.getLogger("sail")


class ReadOptions(NamedTuple):
    """The user's choices about how files are read."""

    text_column: str | None = None
    encoding: str | None = None
    drop_retweets: bool = False
    language: str | None = None
    phrases: bool = False  # each row marks a span of its text
    labelled: bool = False  # so that a .txt file is a table, not one text a line
    other_columns: tuple[str, ...] = ()  # names that the user gave, which mark the header


class Block(NamedTuple):
    """Consecutive records of a file, as the file has them."""

    table: pa.Table
    records: pa.Array | None = None  # from JSON: each record's own text, on one line
    semeval: bool = False


class Posts(NamedTuple):
    """Consecutive posts, and the text to classify for each."""

    table: pa.Table
    records: pa.Array | None
    texts: pa.Array
    spans: Ints | None = None
    added: dict[str, pa.Array] = {}  # noqa: RUF012  # the columns that sail adds

    def whole(self) -> pa.Table:
        """The input's columns, less the results of an earlier run, then sail's."""
        relabelled = "sail_label" in self.added
        table = self.table.select(
            [
                number
                for number, name in enumerate(self.table.column_names)
                if name not in self.added and not (relabelled and name.startswith("sail_p_"))
            ]
        )
        return pa.table([*table.columns, *self.added.values()], [*table.column_names, *self.added])


@dataclass
class ReadLog:
    """What became of one file's records: each is kept, skipped for a reason, or damaged."""

    name: str
    kept: int = 0
    damaged: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    notes: list[tuple[int, str]] = field(default_factory=list)

    def note(self, message: str, level: int = logging.INFO) -> None:
        if level == logging.ERROR or (level, message) not in self.notes:
            self.notes.append((level, message))
            log.log(level, message)

    def skip(self, reason: str, count: int = 1) -> None:
        if count:
            self.skipped[reason] += count

    def damage(self, place: str, cause: str) -> None:
        self.damaged += 1
        if self.damaged <= MAX_REPORTS:
            self.note(f"{self.name}, {place}: left out, as {cause}.", logging.ERROR)

    def sum_up(self) -> None:
        counts = [f"{count:,} skipped ({reason})" for reason, count in self.skipped.items()]
        counts += [f"{self.damaged:,} left out"] if self.damaged else []
        if counts or not self.kept:
            self.note(f"{self.name}: {', '.join([f'{self.kept:,} read', *counts])}.")
