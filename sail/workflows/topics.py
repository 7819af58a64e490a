"""``sail topics`` as one call, for texts and for files."""

import os
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import IO

import numpy as np
import pyarrow.compute as pc

from sail._core.errors import SailError
from sail.analysis.topics.finder import TOP, TopicFinder
from sail.analysis.topics.result import Topics
from sail.batch.job import SKIPPED, Job
from sail.batch.run import watch
from sail.io import spool
from sail.io.arrow import mask, strings
from sail.io.output import format_of, writing
from sail.io.ownership import check_output
from sail.io.rows import Posts, ReadOptions
from sail.io.sources import Paths
from sail.model import Model, load
from sail.text.batch import Texts, as_batch
from sail.workflows.classify import FilePath, classifying
from sail.workflows.grouping import Grouping

COLUMN = "sail_topics"


def topics(texts: Texts, *, model: Model | FilePath | None = None, top: int = TOP) -> Topics:
    """Find what texts are about, and the sentiment towards each topic.

    Parameters
    ----------
    texts : list or column of str
        Those that are empty or not English are left out.
    model : Model or path, optional
        The default is the bundled model.
    top : int
        This many of the most distinctive topics are kept.

    Returns
    -------
    list of dict
        The topic with the most negative texts comes first. Each has its name as ``topic``, its
        ``terms``, ``n`` texts, ``n_`` and ``share_`` for each class, ``phrases`` and ``examples``.
        The list's method ``assign(texts)`` gives the names of each text's topics.

    Examples
    --------
    >>> found = topics(["the battery is awful", "I hate these batteries", "lovely keyboard"])
    >>> found[0]["topic"], found[0]["n"]
    ('battery', 2)
    >>> found.assign(["My keyboard has no battery", "hello"])
    [['battery', 'keyboard'], []]
    """
    finder, ungrouped = _finder(model, top), Grouping(())
    job = _job(finder.model, ReadOptions())
    for _, chunk in as_batch(texts).chunks():
        for posts in job.given(chunk.strings()):
            _add(finder, ungrouped, job.scored(posts))
    return finder.topics(top)


def topics_from_files(
    files: Paths = (),
    output: FilePath | None = None,
    *,
    model: Model | FilePath | None = None,
    top: int = TOP,
    by: str | Sequence[str] = (),
    date_column: str | None = None,
    date_format: str | None = None,
    timezone: str | None = None,
    exact: bool = False,
    force: bool = False,
    text_column: str | None = None,
    encoding: str | None = None,
    header: int | None = None,
    drop_retweets: bool = False,
    language: str | None = None,
    n_jobs: int | None = None,
    progress: Callable[[float], None] = lambda steps: None,
) -> Topics:
    """Find the topics of the posts in some files, in bounded memory, as ``sail topics`` does.

    The parameters that are not described here are those of `topics` and `classify_files`.

    Parameters
    ----------
    output : path, optional
        A file for the posts, with their labels and the column ``sail_topics``.
    by : str or sequence of str
        Also count each topic by a column, or by hour, day, week, month or year.

    Returns
    -------
    list of dict
        As from `topics`. Where the posts have dates, each topic's ``trend`` and ``peak`` are set.
    """
    finder, grouping = _finder(model, top), Grouping(by, date_column, date_format, timezone)
    options = ReadOptions(text_column, encoding, header, drop_retweets, language)
    written = [Path(output)] if output else []
    for path in written:
        format_of(path)  # A wrong extension is told before the work.
        check_output(path, "result", force)
    with tempfile.TemporaryFile() as aside:

        def add(posts: Posts) -> None:
            _add(finder, grouping, posts)
            if written:
                spool.write_posts(aside, posts)

        job = _job(finder.model, options)
        watch(job, files, add, n_jobs=n_jobs, progress=progress, written=written)
        grouping.sum_up()
        found = finder.topics(top, n_jobs)
        for path in written:
            _write(aside, found, path, exact)
    return found


def _finder(model: Model | FilePath | None, top: int) -> TopicFinder:
    if top < 1:
        raise SailError(f"`top` is a number of topics, 1 or more, not {top}.")
    if model is None or isinstance(model, str | os.PathLike):
        model = load(model)
    if model.task == "phrase":
        raise SailError("Topics need a model of whole texts or of targets, not one of phrases.")
    return TopicFinder(model)


def _job(model: Model, options: ReadOptions) -> Job:
    return classifying(model.whole_text or model, options)


def _add(finder: TopicFinder, grouping: Grouping, posts: Posts) -> None:
    """Rows without a label take no part in any topic."""
    judged = mask(posts.added[SKIPPED].is_null())
    if judged.any():
        dates, groups = grouping.of(posts.table.filter(judged))
        columns = [posts.added[f"sail_p_{name}"].filter(judged) for name in finder.model.classes_]
        finder.add(posts.texts.filter(judged), np.column_stack(columns), groups, dates)


def _write(aside: IO[bytes], found: Topics, path: Path, exact: bool) -> None:
    with writing(path, format_of(path), exact=exact) as write:
        for posts in spool.read_posts(aside):
            names = strings([", ".join(own) for own in found.assign(posts.texts)])
            column = pc.if_else(posts.added[SKIPPED].is_null(), names, None)
            write(posts._replace(added=posts.added | {COLUMN: column}))
