"""When each post was written, and the periods that group the posts."""

import re
from datetime import UTC, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sail._core.errors import SailError
from sail.io.arrow import as_text, joined, mask
from sail.io.columns import DATE, matching
from sail.io.fields import Fields
from sail.io.platforms import NESTED_DATES

PERIODS = {"hour": 13, "day": 10, "week": 10, "month": 7, "year": 4}  # characters of an ISO date

_ZONES = {"Z": 0, "UTC": 0, "GMT": 0, "BST": 1, "CET": 1, "CEST": 2, "EDT": -4, "EST": -5}
_ZONES |= {"CDT": -5, "CST": -6, "MDT": -6, "MST": -7, "PDT": -7, "PST": -8}
_OFFSET = r"[+-]\d\d(?::?\d\d)?"
# Arrow's strptime reads zones differently on each system, so they are taken out first.
_ZONED = (
    rf"^(?P<time>.*?\d:\d\d(?::\d\d)?(?: ?[AP]M)?)(?:[.,]\d+)?"
    rf"(?: ?(?:UTC|GMT)?(?P<zone>{_OFFSET}|{'|'.join(_ZONES)}))?(?P<year> \d{{4}})?$"
)
_DAYS = ("%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d %b %Y", "%d-%b-%Y", "%b %d, %Y", "%a, %d %b %Y")
_TIMES = ("T%H:%M:%S", " %H:%M:%S", "T%H:%M", " %H:%M", "", " %I:%M:%S %p", " %I:%M %p")
_FORMATS = ["%a %b %d %H:%M:%S %Y", *(day + time for day in _DAYS for time in _TIMES)]
_EARLIEST, _LATEST = np.array(["1901", "2200"], "M8[s]").astype(np.int64)
_QUARTER_HOUR = 900  # seconds; clocks change only at these


def zone_named(name: str | None) -> tzinfo:
    if not name or name.upper() in ("UTC", "GMT", "Z"):
        return UTC
    try:
        if offset := re.fullmatch(rf"(?:UTC|GMT)?({_OFFSET})", name):
            return timezone(timedelta(seconds=_offset(offset[1])))
        return ZoneInfo(name)
    except (LookupError, ValueError, OSError):
        raise SailError(f"`timezone={name}` is not like Europe/London or +05:30.") from None


def find_dates(
    table: pa.Table,
    wanted: str | None = None,
    format: str | None = None,
    zone: tzinfo = UTC,
    strict: bool = True,
) -> pa.Array | None:
    """The time in ``zone`` of each row, or None if the table has no date column.

    A date without a zone is taken to be in ``zone``. A missing, unreadable or wild date is null,
    but if ``strict``, it is an error that most of them cannot be read.
    """
    names = table.column_names
    fields = Fields(pa.table(list(map(_without_named_zone, table.columns)), names))
    cells = fields.chosen(wanted, "The input") if wanted else None
    cells = fields.first(*NESTED_DATES, *matching(names, DATE)) if cells is None else cells
    if cells is None:
        return None
    cells = pc.utf8_trim_whitespace(cells)
    parts = pc.extract_regex(cells, _ZONED)
    time, zones, year = (pc.struct_field(parts, [at]) for at in range(3))
    local = pc.coalesce(pc.binary_join_element_wise(time, year, ""), cells)
    formats = [re.sub(r" ?%[zZ]|\.%f|Z$", "", format)] if format else _FORMATS
    seconds = _parsed(local, formats)
    coded = zones.fill_null("").dictionary_encode()
    offsets = np.array([*map(_offset, coded.dictionary.to_pylist())])[coded.indices.to_numpy()]
    # Since 1970, in seconds or in thousandths, millionths or billionths of one.
    epoch = pc.extract_regex(cells, r"^(?P<seconds>\d{10})(?:\d{3})*(?:\.\d+)?$")
    epoch = pc.struct_field(epoch, [0]).cast(pa.float64()).to_numpy(zero_copy_only=False)
    seconds, offsets = np.fmin(seconds, epoch), np.where(np.isnan(epoch), offsets, 0)

    is_dated = (seconds >= _EARLIEST) & (seconds < _LATEST)
    has_digits = mask(pc.match_substring_regex(cells, r"\d"))
    unread = has_digits & ~is_dated & ~mask(pc.match_substring_regex(cells, r"^\d{4}-\d\d-\d\dT"))
    if strict and 2 * unread.sum() > has_digits.sum():
        example = cells[int(unread.argmax())].as_py()[:40]
        cause = "could be day or month first" if re.match(r"\d\d?[/-]", example) else "is unusual"
        raise SailError(
            f"The date {example!r} {f'is not like {format}' if format else cause}: "
            "give its form, as in `date_format='%d/%m/%Y %H:%M'`."
        )
    zoned = is_dated & ~np.isnan(offsets)
    seconds[zoned] = _in_zone(seconds[zoned] - offsets[zoned], zone)
    return pa.array(np.nan_to_num(seconds).astype("M8[s]"), mask=~is_dated)


def _without_named_zone(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """On Windows, Arrow cannot print a timestamp in a named zone. UTC needs no table of zones."""
    if not (pa.types.is_timestamp(column.type) and column.type.tz):
        return column
    printed = as_text(column.cast(pa.timestamp("s"), safe=False))
    return joined(printed, "Z")


def _parsed(cells: pa.Array, formats: list[str]) -> np.ndarray:
    """Seconds since 1970, or NaN."""
    dates = pa.nulls(len(cells), pa.timestamp("s"))
    n_blank = cells.null_count + pc.equal(cells, "").true_count
    for format in formats:
        dates = pc.coalesce(dates, pc.strptime(cells, format, "s", error_is_null=True))
        if dates.null_count == n_blank:
            break
    return np.array(dates.cast(pa.int64()).to_numpy(zero_copy_only=False), float)


def _offset(zone: str) -> float:
    """Seconds ahead of UTC, or NaN where no zone is given."""
    if zone in _ZONES or not zone:
        return 3600 * _ZONES.get(zone, np.nan)
    return int(zone[0] + "1") * (3600 * int(zone[1:3]) + 60 * int(zone[3:].lstrip(":") or 0))


def _in_zone(seconds: np.ndarray, zone: tzinfo) -> np.ndarray:
    if zone is UTC:
        return seconds
    quarters, which = np.unique(seconds // _QUARTER_HOUR * _QUARTER_HOUR, return_inverse=True)
    times = (
        time.replace(tzinfo=UTC).astimezone(zone) for time in quarters.astype("M8[s]").tolist()
    )
    return seconds + np.array([time.utcoffset().total_seconds() for time in times])[which]


def periods(dates: pa.Array, period: str) -> pa.Array:
    """Each date's day, as ``2023-09-12``, or other period. A week is named by its Monday."""
    if period == "week":
        dates = pc.floor_temporal(dates, unit="week")
    names = pc.utf8_slice_codeunits(as_text(dates), 0, PERIODS[period])
    return pc.binary_join_element_wise(names, ":00", "") if period == "hour" else names
