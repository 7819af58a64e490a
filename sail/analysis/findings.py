"""What a report says about a collection of posts, as figures."""

from datetime import datetime
from typing import NamedTuple, Self

import numpy as np

from sail.analysis.differences import is_higher, unusual
from sail.analysis.shares import GroupShares
from sail.analysis.summary import ABOUT, Summary
from sail.analysis.topics.result import Topic, Topics, behind
from sail.io.dates import PERIODS

THIN = 30  # A group with fewer distinct texts is too small to rank.
MAX_PERIODS = 100  # on a chart
MIN_HOURLY = 20  # posts an hour, below which days make the better chart
BROAD = 0.2  # A topic of more than this share of the posts is what they are all about.
BROAD_LEAD = 0.1  # It is news only if a class is this much more common in it than overall.


class Ranking(NamedTuple):
    """Groups by their share of one class, the highest first and the thin ones last."""

    groups: GroupShares
    n_ranked: int  # those that are not thin
    differ: bool  # whether the first and the last of those differ beyond chance

    @classmethod
    def of(cls, groups: GroupShares, column: int) -> Self:
        is_thin = groups.n_texts < THIN
        ranked = groups.take(np.lexsort((-groups.posts.share[:, column], is_thin)).tolist())
        n_ranked = int(np.sum(~is_thin))
        differ = n_ranked > 1 and is_higher(ranked.take([*range(n_ranked)]), column, 0, -1)
        return cls(ranked, n_ranked, differ)


class UnusualDay(NamedTuple):
    day: datetime
    label: str
    share: float
    usual: float  # the share among the posts of the other days
    topics: list[str]


class Findings(NamedTuple):
    classes: list[str]
    focus: int  # the class that a reader watches, such as negative
    whole: GroupShares
    rankings: dict[str, Ranking]  # for each column of ``by`` that is not a period
    targets: Ranking | None  # the named targets that some post names
    crossed: dict[tuple[str, ...], GroupShares]  # by two groupings at once
    days: GroupShares
    unusual_days: list[UnusualDay]
    timeline: tuple[str, GroupShares] | None  # a period, and the shares in each
    topics: list[Topic]
    complaints: list[Topic]
    praise: list[Topic]

    @classmethod
    def of(cls, summary: Summary, topics: Topics, about: Summary | None = None) -> Self:
        """``topics`` are counted by ``day``. The summary has at least one post."""
        classes, whole, days = summary.classes, summary.shares(), summary.over("day")
        focus = next((classes.index(name) for name in ("negative", "yes") if name in classes), 0)
        about = about if about and about.n_posts else None
        summaries = [about, summary] if about else [summary]
        columns = [name for name in summary.by if name not in PERIODS]
        return cls(
            classes,
            focus,
            whole,
            {name: Ranking.of(summary.shares(name), focus) for name in columns},
            Ranking.of(about.shares(ABOUT), focus) if about else None,
            {tuple(of.by[:2]): of.shares(*of.by[:2]) for of in summaries if len(of.by) > 1},
            days,
            _unusual_days(days, classes, topics),
            _timeline(summary, days),
            list(topics),
            _leaning(topics, "negative", classes, whole),
            _leaning(topics, "positive", classes, whole),
        )


def _unusual_days(days: GroupShares, classes: list[str], topics: Topics) -> list[UnusualDay]:
    found = []
    for c, label in enumerate(classes):
        if label in ("neutral", "no"):  # a quiet day is no news
            continue
        shares = days.posts.share[:, c]
        for at in unusual(days, c):
            (day,) = days.names[at]
            usual = np.average(np.delete(shares, at), weights=np.delete(days.n_posts, at))
            if shares[at] > usual:  # copies or labels may say otherwise
                names = behind(topics, "day", day.date().isoformat(), label) if topics else []
                found.append(UnusualDay(day, label, shares[at], float(usual), names))
    return found


def _timeline(summary: Summary, days: GroupShares) -> tuple[str, GroupShares] | None:
    """Take the period that the user asked for or else the shortest, if it suits a chart."""
    counts = summary.n_periods()
    asked = [period for period in summary.by if period in PERIODS]
    is_hourly = counts["day"] <= 2 and summary.n_posts >= MIN_HOURLY * counts["hour"]
    periods = [*asked, *(period for period in PERIODS if is_hourly or period != "hour")]
    period = next((period for period in periods if counts[period] <= MAX_PERIODS), "year")
    if counts[period] < 2:
        return None
    return period, days if period == "day" else summary.over(period)


def _leaning(topics: Topics, label: str, classes: list[str], whole: GroupShares) -> list[Topic]:
    """Return the topics in which a class is the majority, or more common than overall.

    Those with the most posts of the class come first. None repeats a word of an earlier one.
    """
    if label not in classes:
        return []
    usual = whole.counted_posts[0, classes.index(label)]
    found: list[Topic] = []
    said: set[str] = set()
    for topic in sorted(topics, key=lambda topic: -topic[f"n_{label}"]):
        is_broad = topic["n"] > BROAD * whole.n_posts[0]
        least = usual + BROAD_LEAD if is_broad else min(usual, 0.5)
        words = topic["topic"].split()
        if topic[f"share_{label}"] > least and said.isdisjoint(words):
            found.append(topic)
            said.update(words)
    return found
