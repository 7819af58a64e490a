"""From scored batches to the table of shares and the report."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from sail._core.errors import SailError
from sail._core.paths import FilePath
from sail.analysis.sheets import read_sheet
from sail.analysis.summary import ABOUT, Summary
from sail.batch.run import Outcome
from sail.io.dates import PERIODS
from sail.io.output import format_of, save_table
from sail.io.rows import Posts, ReadOptions, logger
from sail.model import Model
from sail.reports.worth import corrected_shares, worth
from sail.text.targets import Target
from sail.workflows.grouping import Grouping
from sail.workflows.judged import Judged


class Overview:
    """Watches a run. Rows without a label take no part in any share."""

    def __init__(
        self,
        model: Model,
        options: ReadOptions,
        *,
        about: Sequence[Target],
        shares: FilePath | None,
        report: FilePath | None,
        title: str | None,
        labels: FilePath | None,
        margin: float | None,
        by: str | Sequence[str],
        date_column: str | None,
        date_format: str | None,
        timezone: str | None,
        exact: bool,
    ) -> None:
        if by and not (shares or report):
            raise SailError("`by` groups the table of `shares` and the page of `report`: give one.")
        if title and not report:
            raise SailError("`title` is that of a `report`: give one.")
        if margin is not None and not (labels and 0 < margin < 50):
            raise SailError("`margin` goes with `labels`, and is in points, as in `margin=3`.")
        if shares:
            format_of(Path(shares))  # so that a wrong extension is told before the work
        self.model, self.shares, self.exact = model, shares, exact
        self.margin = margin
        self.sheet = read_sheet(labels, model.classes_.tolist(), model.task) if labels else None
        if self.sheet and self.sheet.is_about and not about:
            raise SailError(f"{labels} was drawn with `about`: give the same targets here.")
        self.grouping = Grouping(by, date_column, date_format, timezone)
        by = list(dict.fromkeys(self.grouping.by))
        self.grouping.wants_dates = bool(report or PERIODS.keys() & by)
        self.summary = Summary(model.classes_.tolist(), by)
        self.targets = about
        self.about = Summary(model.classes_.tolist(), [ABOUT, *by]) if about else None
        self.options = {
            "by": by,
            "labels": labels and Path(labels).name,
            "date_column": date_column,
            "date_format": date_format,
            "timezone": timezone,
        }
        self.report = None
        if report:
            from sail.workflows.report import Report  # its imports are slow

            self.report = Report(model, options, about, report, title)

    def add(self, posts: Posts) -> None:
        judged = Judged.of(posts, self.summary.classes)
        if not len(judged.keys):
            return
        dates, groups = self.grouping.of(judged.table)
        self.summary.add(judged.keys, judged.probabilities, groups, dates)
        if self.about:
            named, rows = judged.about(posts, self.model, self.targets)
            own = {name: column.take(rows) for name, column in groups.items()}
            self.about.add(named.keys, named.probabilities, own | {ABOUT: named.targets})
        if self.report:
            self.report.add(judged, dates)

    def save(self, paths: list[Path], outcome: Outcome, options: Mapping[str, Any]) -> None:
        """``options`` are those of the run that the report's methods should name."""
        self.grouping.sum_up()
        labels_worth = None
        if self.sheet:
            labelled = self.about if self.about and self.sheet.is_about else self.summary
            labelled.correct(self.sheet)
            labels_worth = worth(labelled, self.margin)
            logger.info(f"{corrected_shares(labelled)} {labels_worth}")
        elif self.shares:
            logger.info("The shares have no interval. For one, give `labels` from sail sample.")
        if self.shares:
            save_table(Path(self.shares), self._table(), self.exact)
        if self.report:
            options = {**options, **self.options}
            self.report.save(self.summary, self.about, paths, outcome, options, labels_worth)

    def _table(self) -> dict[str, list[Any]]:
        """Return the shares table. The rows of named targets follow those of all posts."""
        table = self.summary.table()
        if self.about is None:
            return table
        towards = self.about.table()
        names = [""] * len(table["n"]) + towards.pop(ABOUT)
        rows = {column: values + towards[column] for column, values in table.items()}
        return {ABOUT if "about" in table else "about": names} | rows
