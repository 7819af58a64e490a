"""The page that ``sail classify --report`` writes."""

import html
from contextlib import suppress
from datetime import date
from typing import Any

import numpy as np

from sail._core.paths import FilePath
from sail.analysis.findings import THIN, Findings
from sail.analysis.groups import natural
from sail.analysis.reading import Post
from sail.analysis.shares import GroupShares
from sail.analysis.summary import ABOUT
from sail.analysis.topics.result import Topic
from sail.io.dates import PERIODS
from sail.model import Model
from sail.reports import prose, wording
from sail.reports.page import write_page

MAX_ROWS = 30
MAX_COLUMNS = 31
MAX_TOPICS = 10
MAX_TICKS = 5
POSTS = 5  # of each class
_DATES = {
    "hour": "{0.day} {0:%b %H:00}",
    "day": "{0.day} {0:%b}",
    "week": "{0.day} {0:%b %Y}",
    "month": "{0:%b %Y}",
    "year": "{0:%Y}",
}


def write_empty_overview(path: FilePath, title: str) -> None:
    write_page(path, "overview.html", title=title, found=None)


def write_overview(
    path: FilePath,
    title: str,
    found: Findings,
    *,
    model: Model,
    unnamed: list[str],
    by_sentence: bool,
    posts: list[Post],
    reach_unit: str | None,
    worth: str | None,
    methods: str,
) -> None:
    """Write the findings in words, then in charts and tables, and then some posts to read.

    ``model`` gave the posts their labels, and ``unnamed`` are the targets that none of them names.
    """
    write_page(
        path,
        "overview.html",
        title=title,
        found=found,
        wording=wording,
        prose=prose,
        opening=wording.opening(found, model.task == "target"),
        unnamed=unnamed,
        by_sentence=by_sentence,
        thin=THIN,
        worth=worth,
        timeline=found.timeline and _timeline(found, *found.timeline),
        shown={name: _largest(of.groups.n_posts, MAX_ROWS) for name, of in found.rankings.items()},
        grids=[_grid(groups, by, found.focus) for by, groups in found.crossed.items()],
        topics=[
            (topic, _example(topic, model, found.focus)) for topic in found.topics[:MAX_TOPICS]
        ],
        reading=_reading(posts, model, found.classes),
        reach_unit=reach_unit,
        methods=methods,
    )


def _largest(sizes: np.ndarray, most: int) -> list[int]:
    """Return the places of the largest groups, in their own order."""
    return sorted(np.argsort(-sizes, kind="stable")[:most].tolist())


def _timeline(found: Findings, period: str, groups: GroupShares) -> dict[str, Any]:
    starts = [start for (start,) in groups.names]
    hours = np.array(starts, "M8[h]").astype(float)
    step = np.diff(hours).min()
    span = np.ptp(hours) + step
    x = (hours - hours[0] + step / 2) / span
    ticks = [0]
    for at in range(len(x)):
        if x[at] - x[ticks[-1]] >= 1 / MAX_TICKS - 1e-9:
            ticks.append(at)
    unusual = {(day.day, day.label) for day in found.unusual_days if period == "day"}
    return {
        "period": period,
        "groups": groups,
        "names": [_DATES[period].format(start) for start in starts],
        "x": x,
        "width": step / span,
        "ticks": ticks,
        "unusual": [[(start, label) in unusual for start in starts] for label in found.classes],
    }


def _grid(crossed: GroupShares, by: tuple[str, ...], focus: int) -> dict[str, Any]:
    """Lay two groupings out as rows, sorted by result, and columns. Periods run across."""
    down, across = (1, 0) if by[0] in PERIODS and by[1] not in PERIODS else (0, 1)

    def largest(axis: int, most: int) -> tuple[list[str], int]:
        places: dict[str, int] = {}
        place = [places.setdefault(name[axis], len(places)) for name in crossed.names]
        sizes = np.bincount(place, crossed.n_posts)
        shares = np.bincount(place, crossed.n_posts * crossed.posts.share[:, focus]) / sizes
        names = list(places)
        order = (lambda at: -shares[at]) if axis == down else lambda at: natural(names[at])
        return [names[at] for at in sorted(_largest(sizes, most), key=order)], len(names)

    (rows, n_rows), (columns, n_columns) = largest(down, MAX_ROWS), largest(across, MAX_COLUMNS)
    return {
        "by": ["name" if each == ABOUT else each for each in (by[down], by[across])],
        "groups": crossed,
        "rows": rows,
        "columns": columns,
        "headings": [_heading(name, by[across]) for name in columns],
        "is_cut": n_rows > len(rows) or n_columns > len(columns),
        "cells": {(name[down], name[across]): at for at, name in enumerate(crossed.names)},
    }


def _heading(name: str, by: str) -> str:
    if by == "day":
        with suppress(ValueError):  # The posts have no date, or a column of their own called day.
            return _DATES[by].format(date.fromisoformat(name))
    return wording.group_name([name])


def _example(topic: Topic, model: Model, focus: int) -> str:
    """Return the topic's example that best shows the class that the page is about."""
    texts = topic["examples"]
    if len(texts) > 1 and model.task != "phrase":
        target = topic["topic"] if model.task == "target" else None
        texts = [texts[model.predict_proba(texts, targets=target)[:, focus].argmax()]]
    return html.unescape(texts[0]) if texts else ""


def _reading(posts: list[Post], model: Model, classes: list[str]) -> dict[str, list[Any]]:
    """Return the first posts of each class that matters, each with its explanation or None."""
    reading = {}
    for c, label in enumerate(classes):
        first = [post for post in posts if post.label == c][:POSTS]
        if not first or label in ("neutral", "no"):
            continue
        texts = [html.unescape(post.text) for post in first]
        targets = [post.target or "" for post in first] if model.task == "target" else None
        # A phrase model would need each phrase's place in its text.
        is_explained = model.task != "phrase"
        explained = (
            model.explain_many(texts, targets=targets) if is_explained else [None] * len(first)
        )
        reading[label] = list(zip(first, texts, explained, strict=True))
    return reading
