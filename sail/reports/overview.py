"""The page that ``sail classify --report`` writes."""

import os
from typing import Any

import numpy as np

from sail.analysis.drivers import drivers
from sail.analysis.summary import Summary
from sail.analysis.tally import Groups
from sail.model.explanation.explanation import Explanation
from sail.reports.page import write_page

GROUPS = 30
DRIVERS = 10
EXAMPLES = 3
DATES = {
    "hour": "%d %b %H:00",
    "day": "%d %b %Y",
    "week": "%d %b %Y",
    "month": "%b %Y",
    "year": "%Y",
}


def write_overview(
    summary: Summary, path: str | os.PathLike[str], title: str, by: str | None = None
) -> None:
    """Write the class shares, over time and in the largest groups, and what drives each class."""
    classes, explained = summary.model.classes_.tolist(), summary.explanations()
    whole, groups, times = summary.whole(), summary.groups(), summary.times()
    write_page(
        path,
        "overview.html",
        title=title,
        n=whole.sizes.sum(),
        classes=classes,
        whole=whole,
        timeline=times and _timeline(*times),
        by=by,
        groups=groups,
        largest=np.sort(np.argsort(-groups.sizes, kind="stable")[:GROUPS]),
        n_explained=len(explained),
        leading=[_leading(explained, label) for label in classes],
    )


def _leading(explained: list[Explanation], label: Any) -> dict[str, Any]:
    terms = drivers(explained, label)
    distinct = {each.text: each for each in explained if each.label == label and each.pieces}
    return {
        "words": [each for each in terms if not each.term.startswith("#")][:DRIVERS],
        "hashtags": [each for each in terms if each.term.startswith("#")][:DRIVERS],
        "largest": terms[0].pull if terms else 1,
        "examples": sorted(distinct.values(), key=lambda each: -max(each.probabilities))[:EXAMPLES],
    }


def _timeline(period: str, groups: Groups) -> dict[str, Any]:
    starts = np.array(groups.names, "M8[h]").astype(float)
    return {
        "period": period,
        "groups": groups,
        "names": [start.strftime(DATES[period]) for start in groups.names],
        "x": (starts - starts[0]) / np.ptp(starts),
        "step": np.diff(starts).min() / np.ptp(starts),
    }
