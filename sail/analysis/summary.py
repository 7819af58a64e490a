"""The shares of a stream of classified posts: overall, by group and over time."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from sail._core.arrays import Floats, Keys
from sail.analysis.shares import Correction, GroupShares, group_shares
from sail.analysis.sheets import Sheet
from sail.analysis.tally import Tally

ABOUT = "sail_about"  # among a summary's groupings, the named target that a row is about

_START_OF = {
    "hour": lambda hour: hour,
    "day": lambda hour: hour.replace(hour=0),
    "week": lambda hour: hour.replace(hour=0) - timedelta(hour.weekday()),
    "month": lambda hour: hour.replace(day=1, hour=0),
    "year": lambda hour: hour.replace(month=1, day=1, hour=0),
}


class Summary:
    """Takes posts with `add`, then perhaps a sheet with `correct`, and then gives shares."""

    def __init__(self, classes: Sequence[Any], by: Sequence[str] = ()) -> None:
        self.classes, self.by = [str(name) for name in classes], list(by)
        self.sheet: Sheet | None = None
        self.tally = Tally(len(self.classes))
        self._correction: Correction | None = None
        self._shares: dict[tuple[str, ...], GroupShares] = {}  # Each takes a pass over the posts.

    @property
    def n_posts(self) -> int:
        return self.tally.n_posts

    def add(
        self,
        keys: Keys,
        probabilities: Floats,
        groups: Mapping[str, pa.Array] = {},
        dates: pa.Array | None = None,
    ) -> None:
        """Take a batch. ``groups`` has a column of strings for each name in ``by``."""
        columns = [pc.utf8_trim_whitespace(groups[name].fill_null("")) for name in self.by]
        hours = None if dates is None else pc.floor_temporal(dates, unit="hour")
        self.tally.add(keys, probabilities, columns, hours)
        self._shares.clear()

    def correct(self, sheet: Sheet) -> None:
        """Use the sheet's labels from now on."""
        self.sheet, self._correction = sheet, Correction.of(sheet, self.tally)
        self._shares.clear()

    def shares(self, *by: str) -> GroupShares:
        if by not in self._shares:
            grouping = self.tally.by_columns(*map(self.by.index, by))
            self._shares[by] = group_shares(self.tally, grouping, self._correction)
        return self._shares[by]

    def over(self, period: str) -> GroupShares:
        """Return the shares in each period, named by its start. Undated posts are left out."""
        found = group_shares(self.tally, self.tally.by_time(_START_OF[period]), self._correction)
        return found.take([at for at, (start,) in enumerate(found.names) if start])

    def n_periods(self) -> dict[str, int]:
        """Return how many hours, days, weeks, months and years have a post."""
        return {
            period: sum(start is not None for (start,) in self.tally.by_time(start_of).names)
            for period, start_of in _START_OF.items()
        }

    def table(self) -> dict[str, list[Any]]:
        """Return the columns of the shares table, with a row for each combination of groups."""
        return self.shares(*self.by).table(self.by, self.classes)
