"""When each post was written, in UTC, and the periods that group them."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from sail._core.errors import SailError
from sail.io.arrow import as_text, lookup
from sail.io.columns import DATE, matching, named
from sail.io.posts import NESTED_DATES, first_of

PERIODS = {"hour": 13, "day": 10, "week": 10, "month": 7, "year": 4}  # characters of an ISO date

_ZONES = {"UTC": 0, "GMT": 0, "EDT": 4, "EST": 5, "CDT": 5, "CST": 6, "PDT": 7, "PST": 8}
_FORMATS = [
    "%Y-%m-%dT%H:%M:%S%z",
    "%a %b %d %H:%M:%S %z %Y",
    *(
        f"{day}{time}"
        for day in ("%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d %b %Y", "%d-%b-%Y", "%b %d, %Y")
        for time in (" %H:%M:%S%z", " %H:%M:%S %z", " %H:%M:%S", " %H:%M", "")
    ),
    "%Y-%m-%dT%H:%M:%S",
    "%Y-%m-%dT%H:%M",
    "%a, %d %b %Y %H:%M:%S %z",
]
_SECONDS = pa.timestamp("s")


def find_dates(
    table: pa.Table, wanted: str | None = None, format: str | None = None
) -> pa.Array | None:
    """Timestamps, null where a row has none; None if the table has no date column."""
    names = table.column_names
    paths = (
        [named(names, wanted, "The input")] if wanted else [*NESTED_DATES, *matching(names, DATE)]
    )
    columns = [column for path in paths if (column := lookup(table, path)) is not None]
    if len(columns) == 1 and pa.types.is_timestamp(columns[0].type):
        return columns[0].cast(_SECONDS, safe=False)
    cells = first_of(columns)
    return None if cells is None else _parsed(pc.utf8_trim_whitespace(cells), format)


def _parsed(cells: pa.Array, format: str | None) -> pa.Array:
    cells = pc.if_else(pc.equal(cells, ""), None, cells)
    cells = pc.replace_substring_regex(cells, r"(:\d\d)[.,]\d+", r"\1")
    dates = pa.nulls(len(cells), _SECONDS)
    if not format and pc.match_substring_regex(cells, " [A-Z]{3}( |$)").true_count:
        for zone, hours in _ZONES.items():
            cells = pc.replace_substring(cells, f" {zone}", f" -{hours:02}00")
    for attempt in [format] if format else _FORMATS:
        parsed = pc.strptime(cells, attempt, "s", error_is_null=True).cast(_SECONDS)
        # %Y takes any digits, so it reads 12/09/23 as the year 12.
        dates = pc.coalesce(dates, pc.if_else(pc.greater(pc.year(parsed), 1900), parsed, None))
        if dates.null_count == cells.null_count:
            return dates
    # Since 1970, in seconds or thousandths or millionths of one.
    epoch = pc.extract_regex(cells, r"^(?P<seconds>\d{10})(?:\d{3})*(?:\.\d+)?$")
    dates = pc.coalesce(dates, pc.struct_field(epoch, [0]).cast(pa.int64()).cast(_SECONDS))
    unread = cells.filter(pc.and_(dates.is_null(), pc.match_substring_regex(cells, r"\d")))
    if len(unread):
        example = unread[0].as_py()[:40]
        cause = "could be day or month first" if re.match(r"\d\d?[/-]", example) else "is unusual"
        raise SailError(
            f"The date {example!r} {f'is not like {format}' if format else cause}: "
            "give its form, as in --date-format '%d/%m/%Y %H:%M'."
        )
    return dates


def periods(dates: pa.Array, period: str) -> pa.Array:
    """Each date's day, as ``2023-09-12``, or other period. A week is named by its Monday."""
    if period == "week":
        dates = pc.floor_temporal(dates, unit="week")
    names = pc.utf8_slice_codeunits(as_text(dates), 0, PERIODS[period])
    return pc.binary_join_element_wise(names, ":00", "") if period == "hour" else names
