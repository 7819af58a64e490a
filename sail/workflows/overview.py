"""From scored batches to the table of shares and the report."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from sail._core.errors import SailError
from sail.analysis.summary import Summary
from sail.batch.job import SKIPPED
from sail.batch.run import Outcome
from sail.io.arrow import mask
from sail.io.columns import listed
from sail.io.dates import PERIODS, find_dates, periods, zone_named
from sail.io.fields import Fields
from sail.io.output import format_of, save_table
from sail.io.rows import Posts, logger
from sail.model import Model
from sail.reports.overview import write_overview


class Overview:
    """Watches a run. Rows without a label take no part in any share."""

    def __init__(
        self,
        model: Model,
        *,
        shares: str | os.PathLike[str] | None,
        report: str | os.PathLike[str] | None,
        title: str | None,
        labels: str | os.PathLike[str] | None,
        margin: float | None,
        by: str | Sequence[str],
        date_column: str | None,
        date_format: str | None,
        timezone: str | None,
        exact: bool,
    ) -> None:
        if not (shares or report):
            raise SailError("`by` groups the table of `shares` and the page of `report`: give one.")
        names = [by] if isinstance(by, str) else list(by)
        if labels or margin or len(names) > 1:
            raise SailError("`labels`, `margin` and a second `by` are not available yet.")
        self.title, self.exact = title, exact
        if shares:
            format_of(Path(shares))  # so that a wrong extension is told before the work
        self.summary, self.classes = Summary(model), model.classes_
        self.shares, self.report, self.by = shares, report, next(iter(names), None)
        self.date_column, self.date_format = date_column, date_format
        self.zone = zone_named(timezone)
        self.wants_dates = self.by in PERIODS or report is not None
        self.n_dated = self.n_undated = 0

    def add(self, posts: Posts) -> None:
        judged = mask(posts.added[SKIPPED].is_null())
        if not judged.any():
            return
        table = posts.table.filter(judged)
        dates = self._dates(table) if self.wants_dates else None
        columns = [posts.added[f"sail_p_{name}"].filter(judged) for name in self.classes]
        self.summary.add(
            posts.texts.filter(judged),
            np.column_stack(columns),
            self._groups(table, dates),
            None if dates is None else dates.to_numpy(zero_copy_only=False),
            None if posts.spans is None else posts.spans[judged],
        )

    def _dates(self, table: pa.Table) -> pa.Array | None:
        # Once dates have been read, a few that cannot be are only counted.
        strict = not self.n_dated or len(table) > 100
        try:
            dates = find_dates(table, self.date_column, self.date_format, self.zone, strict)
        except SailError as error:
            if self.by in PERIODS or self.date_column or self.date_format:
                raise
            logger.warning(f"{error} The report leaves out the later dates.")
            self.wants_dates = False
            return None
        if dates is not None:
            self.n_dated += len(dates) - dates.null_count
            self.n_undated += dates.null_count
        return dates

    def _groups(self, table: pa.Table, dates: pa.Array | None) -> pa.Array | None:
        if self.by is None:
            return None
        if self.by in PERIODS and dates is not None:
            return periods(dates, self.by)
        if self.by in PERIODS and Fields(table).get(self.by) is None:
            raise SailError(
                f"`by={self.by}` needs dates: name their column with `date_column`. "
                f"The columns are {listed(table.column_names)}."
            )
        return Fields(table).chosen(self.by, "The input")

    def save(self, paths: list[Path], outcome: Outcome, methods: dict[str, Any]) -> None:
        title = self.title or ", ".join(path.name for path in paths[:3]) or "Posts"
        if self.n_undated:
            logger.info(f"Posts without a usable date: {self.n_undated:,}.")
        if self.shares:
            save_table(Path(self.shares), self.summary.shares(by=self.by), self.exact)
        if self.report:
            write_overview(self.summary, self.report, title, by=self.by)
