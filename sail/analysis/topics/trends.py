"""Whether a topic rises or falls over time, and whether one day stands out for it."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sail._core.arrays import Ints
from sail.analysis.topics.catalogue import Found
from sail.analysis.topics.counts import GroupCounts
from sail.analysis.topics.result import exceeds
from sail.io.dates import periods

MAX_PEAK_CHANCE = 0.001  # that a topic with no real peak is given one
MIN_PEAK_RATIO = 2
MIN_DAYS = 3


def middle_date(dates: pa.ChunkedArray) -> pa.Scalar:
    """The median date, but before the last one, so that some posts come after it."""
    earlier = dates.filter(pc.less(dates, pc.max(dates))).sort()
    if not len(earlier):
        return pa.scalar(None, dates.type)
    return earlier[min((len(dates) - dates.null_count - 1) // 2, len(earlier) - 1)]


class Trends:
    """Counts the topics' posts on each day, and in the halves before and after ``middle``."""

    def __init__(self, n_classes: int, middle: pa.Scalar) -> None:
        self.middle = middle
        self.halves, self.days = GroupCounts(n_classes), GroupCounts(n_classes)

    def add(self, dates: pa.Array, found: Found, labels: Ints) -> None:
        half = pc.if_else(pc.greater(dates, self.middle), "later", "earlier")
        self.halves.add(half, found, labels)
        self.days.add(periods(dates, "day"), found, labels)

    def direction(self, topic: int) -> str | None:
        """Compare the topic's share of the later posts with its share of the earlier ones."""
        earlier, later = (
            (sum(self.halves.of_topic[topic][half]), self.halves.sizes[half])
            for half in ("earlier", "later")
        )
        if not self.halves.sizes["later"]:
            return None
        if exceeds(*later, *earlier):
            return "rising"
        return "falling" if exceeds(*earlier, *later) else "steady"

    def peak(self, topic: int) -> str | None:
        """The day with the most posts in excess, among those that are far above the other days.

        The test is a binomial one, with Bonferroni's correction for the number of days.
        """
        days = sorted(day for day in self.days.sizes if day)
        if len(days) < MIN_DAYS:
            return None
        from scipy.special import bdtrc  # Posts without dates need not wait for SciPy.

        sizes = np.array([self.days.sizes[day] for day in days])
        counts = np.array([sum(self.days.of_topic[topic].get(day, ())) for day in days])
        expected = (counts.sum() - counts) * sizes / (sizes.sum() - sizes)
        chance = bdtrc(counts - 1, counts.sum(), sizes / sizes.sum()) * len(days)
        stands_out = (chance < MAX_PEAK_CHANCE) & (counts >= MIN_PEAK_RATIO * expected)
        return days[np.argmax(stands_out * (counts - expected))] if stands_out.any() else None
