"""Summing up a stream of classified texts in constant memory."""

from datetime import datetime, timedelta
from typing import Any

import numpy as np
import pyarrow as pa

from sail._core.arrays import Floats, Ints
from sail.analysis.tally import Groups, Tally
from sail.model import Model
from sail.model.explanation.explanation import Explanation
from sail.text.batch import Texts, as_batch

SAMPLE = 2000  # texts kept, to be explained
LONGEST = 4000  # bytes; a longer text stays out of the sample
MAX_HOURS = 2000  # beyond this many, only days are kept
MAX_PERIODS = 100  # on a chart
FEW = 20  # texts an hour, below which days make the better chart
PERIODS = {
    "hour": lambda time: time,
    "day": lambda time: time.replace(hour=0),
    "week": lambda time: time.replace(hour=0) - timedelta(time.weekday()),
    "month": lambda time: time.replace(day=1, hour=0),
    "year": lambda time: time.replace(month=1, day=1, hour=0),
}


class Summary:
    """Class shares, overall, by group and over time, and a random sample of the texts."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.n = 0
        self._priors = np.asarray(model.priors, float)
        self._whole, self._groups, self._times = (Tally(len(self._priors)) for _ in range(3))
        self._unit = "h"
        self._sample: list[tuple[float, str, Any]] = []
        self._rng = np.random.default_rng(0)

    def add(
        self,
        texts: Texts,
        probabilities: Floats,
        groups: Any = None,
        dates: Any = None,
        spans: Ints | None = None,
    ) -> None:
        """Take a batch. ``groups`` are strings and ``dates`` NumPy dates; either may have gaps."""
        n = len(probabilities)
        if not n:
            return
        self.n += n
        self._whole.add(probabilities, [""], np.zeros(n, np.int64))
        if groups is not None:
            column = groups if isinstance(groups, pa.ChunkedArray) else pa.array(groups)
            column = pa.chunked_array(column).cast(pa.large_string()).combine_chunks()
            coded = column.fill_null("").dictionary_encode()
            self._groups.add(probabilities, coded.dictionary.to_pylist(), coded.indices.to_numpy())
        if dates is not None:
            self._add_times(probabilities, np.asarray(dates, "datetime64[h]"))
        self._draw(texts, n, spans)

    def whole(self) -> Groups:
        return self._whole.groups(self._priors)

    def groups(self) -> Groups:
        return self._groups.groups(self._priors, _natural)

    def times(self) -> tuple[str, Groups] | None:
        """Return the period that suits a chart and the shares in each, if there are several."""
        spanned = {
            name: len(set(map(start, self._times.numbers))) for name, start in PERIODS.items()
        }
        if self._unit != "h" or (spanned["day"] > 2 and self.n < FEW * spanned["hour"]):
            del spanned["hour"]
        period = next((name for name, n in spanned.items() if n <= MAX_PERIODS), "year")
        if spanned[period] < 2:
            return None
        return period, self._times.merged(PERIODS[period]).groups(self._priors)

    def explanations(self) -> list[Explanation]:
        """Explain a random sample of at most ``SAMPLE`` texts."""
        texts = [text for _, text, _ in self._sample]
        spans = [span for _, _, span in self._sample if span is not None]
        return list(self.model.explain_many(texts, np.array(spans) if spans else None))

    def shares(self, by: str | None = None) -> dict[str, list[Any]]:
        """Return a table of the shares, with each group's name in the column ``by``."""
        found = self.groups() if by else self.whole()
        columns = {"n": found.sizes.tolist()}
        parts = found.shares._asdict() | {"counted": found.labels / found.sizes[:, None]}
        for c, name in enumerate(self.model.classes_):
            columns |= {f"{part}_{name}": of[:, c].round(4).tolist() for part, of in parts.items()}
        if by:
            return {f"by_{by}" if by in columns else by: found.names} | columns
        return columns

    def _add_times(self, probabilities: Floats, hours: Any) -> None:
        known = (hours >= np.datetime64("1000")) & (hours < np.datetime64("9999"))
        times, group = np.unique(hours[known].astype(f"M8[{self._unit}]"), return_inverse=True)
        names: list[datetime] = times.astype("M8[h]").tolist()
        self._times.add(probabilities[known], names, group)
        if self._unit == "h" and len(self._times.numbers) > MAX_HOURS:
            self._times, self._unit = self._times.merged(PERIODS["day"]), "D"

    def _draw(self, texts: Texts, n: int, spans: Ints | None) -> None:
        """Keep the texts with the lowest random priorities, which batching does not change."""
        priorities = self._rng.random(n)
        rows = np.flatnonzero(
            priorities < (self._sample[-1][0] if len(self._sample) == SAMPLE else 1)
        )
        batch = as_batch(texts)
        rows = rows[np.diff(batch.offsets)[rows] <= LONGEST]
        for row in rows[np.argsort(priorities[rows])[:SAMPLE]]:
            span = None if spans is None else spans[row].tolist()
            self._sample.append((float(priorities[row]), batch.text(row), span))
        self._sample = sorted(self._sample, key=lambda drawn: drawn[0])[:SAMPLE]


def _natural(name: str) -> tuple[bool, int, str]:
    """Sort whole numbers by value, and then the other names by their characters."""
    return not name.isdecimal(), len(name) if name.isdecimal() else 0, name
