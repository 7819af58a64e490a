"""From ``classify``'s batches to the files of ``--shares`` and ``--report``."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from sail._core.atomic import check_writable
from sail._core.errors import SailError
from sail.analysis.summary import Summary
from sail.io.arrow import as_text, lookup
from sail.io.columns import listed, named
from sail.io.dates import PERIODS, find_dates, periods
from sail.io.output import format_of, save_table
from sail.io.rows import Posts, log
from sail.model import Model


class Overview:
    def __init__(
        self,
        model: Model,
        shares: Path | None,
        report: Path | None,
        by: str | None,
        date_column: str | None,
        date_format: str | None,
    ) -> None:
        for path in filter(None, (shares, report)):
            check_writable(path)
        if shares:
            format_of(shares)
        self.summary, self.classes = Summary(model), model.classes_
        self.shares, self.report, self.by = shares, report, by
        self.date_column, self.date_format = date_column, date_format
        self.dated = by in PERIODS or report is not None

    def add(self, rows: Posts) -> None:
        if not len(rows.texts):
            return
        dates = self._dates(rows.table) if self.dated else None
        self.summary.add(
            rows.texts,
            np.column_stack([rows.added[f"sail_p_{name}"] for name in self.classes]),
            self._groups(rows.table, dates),
            None if dates is None else dates.to_numpy(zero_copy_only=False),
            rows.spans,
        )

    def _dates(self, table: pa.Table) -> pa.Array | None:
        try:
            return find_dates(table, self.date_column, self.date_format)
        except SailError as error:
            if self.by in PERIODS or self.date_column or self.date_format:
                raise
            log.warning(f"{error} The report leaves out the later dates.")
            self.dated = False
            return None

    def _groups(self, table: pa.Table, dates: pa.Array | None) -> pa.Array | None:
        if self.by is None:
            return None
        if self.by in PERIODS and dates is not None:
            return periods(dates, self.by)
        column = lookup(table, self.by)
        if column is None and self.by in PERIODS:
            raise SailError(
                f"--by {self.by} needs dates: name their column with --date-column. "
                f"The columns are {listed(table.column_names)}."
            )
        if column is None:
            column = table[named(table.column_names, self.by, "The input")]
        return as_text(column)

    def save(self, title: str) -> None:
        if self.shares:
            save_table(self.shares, self.summary.shares(by=self.by))
        if self.report:
            self.summary.write_report(self.report, title, by=self.by)
