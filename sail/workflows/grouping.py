"""Each row's date, and its group under each ``by``."""

from collections.abc import Sequence

import pyarrow as pa

from sail._core.errors import SailError
from sail.io.columns import listed
from sail.io.dates import PERIODS, find_dates, periods, zone_named
from sail.io.fields import Fields
from sail.io.rows import logger


class Grouping:
    """Reads the batches of one run. Unreadable dates are an error only if the user needs dates."""

    def __init__(
        self,
        by: str | Sequence[str],
        date_column: str | None = None,
        date_format: str | None = None,
        timezone: str | None = None,
    ) -> None:
        self.by = [by] if isinstance(by, str) else list(by)
        self.date_column, self.date_format = date_column, date_format
        self.zone = zone_named(timezone)
        self.wants_dates = True
        self.n_dated = self.n_undated = 0

    def of(self, table: pa.Table) -> tuple[pa.Array | None, dict[str, pa.Array]]:
        """Return the rows' dates if they have any, and their groups as strings."""
        dates = self._dates(table) if self.wants_dates else None
        return dates, {by: _groups(table, dates, by) for by in self.by}

    def sum_up(self) -> None:
        if self.n_undated:
            logger.info(f"Posts without a usable date: {self.n_undated:,}.")

    def _dates(self, table: pa.Table) -> pa.Array | None:
        # Once dates have been read, a few that cannot be are only counted.
        strict = not self.n_dated or len(table) > 100
        try:
            dates = find_dates(table, self.date_column, self.date_format, self.zone, strict)
        except SailError as error:
            if PERIODS.keys() & self.by or self.date_column or self.date_format:
                raise
            logger.warning(f"{error} The dates from there on are left out.")
            self.wants_dates = False
            return None
        if dates is not None:
            self.n_dated += len(dates) - dates.null_count
            self.n_undated += dates.null_count
        return dates


def _groups(table: pa.Table, dates: pa.Array | None, by: str) -> pa.Array:
    if by in PERIODS and dates is not None:
        return periods(dates, by)
    if by in PERIODS and Fields(table).get(by) is None:
        raise SailError(
            f"`by={by}` needs dates: name their column with `date_column`. "
            f"The columns are {listed(table.column_names)}."
        )
    return Fields(table).chosen(by, "The input")
