"""``sail classify`` as one call."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from sail._core.errors import SailError
from sail._core.paths import FilePath
from sail.batch.job import SKIPPED, Job
from sail.batch.run import Outcome, run
from sail.io.rows import Posts, ReadOptions
from sail.io.sources import Paths, as_paths
from sail.model import Model
from sail.text.targets import Target
from sail.workflows.about import About, about_columns, about_targets, check_task, loaded_model


def classify_files(
    files: Paths = (),
    output: FilePath | None = None,
    *,
    model: Model | FilePath | None = None,
    texts: Sequence[str] = (),
    format: str | None = None,
    exact: bool = False,
    force: bool = False,
    text_column: str | None = None,
    encoding: str | None = None,
    header: int | None = None,
    drop_retweets: bool = False,
    language: str | None = None,
    any_language: bool = False,
    target_column: str | None = None,
    about: About = (),
    scale: int | None = None,
    sentences: bool = False,
    top_words: int = 0,
    shares: FilePath | None = None,
    report: FilePath | None = None,
    title: str | None = None,
    labels: FilePath | None = None,
    margin: float | None = None,
    by: str | Sequence[str] = (),
    date_column: str | None = None,
    date_format: str | None = None,
    timezone: str | None = None,
    n_jobs: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[float], None] = lambda steps: None,
) -> Outcome:
    """Label every post in some files, in constant memory, as ``sail classify`` does.

    Parameters
    ----------
    files : path or sequence of paths
        Files, folders or globs. The default is standard input.
    output : path, optional
        A file, whose extension picks the format, or a folder for one file per input.
        The default is standard output.
    model : Model or path, optional
        The default is the bundled model, or with targets the bundled target model.
    texts : sequence of str
        Texts to label in place of ``files``.
    format : {"jsonl", "json", "csv", "tsv", "parquet", "xlsx"}, optional
        The format of a folder's files, or of standard output.
    exact : bool
        Write CSV and TSV without the apostrophe that keeps a spreadsheet from running a text.
    force : bool
        Replace files that are not sail's own earlier results. An input is never replaced.
    text_column : str, optional
        The name, dotted path or number from 1 of the column of texts.
    encoding : str, optional
        The default reads UTF-8 and Windows-1252, and what a byte-order mark names.
    header : int, optional
        The header's line, or 0 if there is none.
    drop_retweets : bool
        Leave out retweets, boosts and reposts.
    language : str, optional
        Leave out posts that the file marks as a language other than this, such as ``"en"``.
    any_language : bool
        Also label the posts that are not English.
    target_column : str, optional
        The column that names each row's target. The results are then those towards it.
    about : sequence of str or Target, or dict, optional
        Targets to find in each post, as in ``["Delta", "United=UAL"]`` or ``{"United": ["UAL"]}``.
        Each adds ``sail_about_NAME`` and ``sail_about_NAME_score``.
    scale : 5, optional
        Add ``sail_rating``, from -2 to 2.
    sentences : bool
        Give each sentence a row, with ``sail_sentence``, ``sail_start`` and ``sail_end``.
    top_words : int
        Add this many words that contribute most to each label.
    shares, report : path, optional
        Where to write a table of the classes' shares, and an HTML page that sums the posts up.
    title : str, optional
        The title of the report. The default names the files.
    labels : path, optional
        A sheet from `sample_files` with your labels. They correct the shares, and give intervals.
    margin : float, optional
        With ``labels``, say how many more are needed for this margin of error, in points.
    by : str or sequence of str
        Group the shares by columns, or by hour, day, week, month or year.
    date_column, date_format : str, optional
        The column of dates, and their form where it is unusual, as in ``"%d/%m/%Y"``.
    timezone : str, optional
        The zone in which days begin, as in ``"Europe/London"``. The default is UTC.
    n_jobs : int, optional
        The number of threads. The default is one for each core, and -2 is one fewer.
    scheduler : str, optional
        The address of a Dask cluster to spread the files over.
    progress : callable, optional
        It is called with the number of posts, or on a cluster of files, that were just done.

    Returns
    -------
    Outcome
        ``n_rows`` counts the rows written, and ``skipped`` those without a label, by reason.
        ``dropped`` counts the records that gave no row, such as retweets, by reason.
        ``problems`` names each record or file that could not be read.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     _ = Path(folder, "in.csv").write_text("id,text\\n1,what a great match\\n2,\\n")
    ...     classify_files(f"{folder}/in.csv", output=f"{folder}/out.parquet")
    Outcome(n_rows=2, skipped={'no text': 1}, problems=[], dropped={})
    """
    targets = about_targets(about)
    model = loaded_model(model, has_targets=bool(targets) or target_column is not None)
    options = ReadOptions(
        text_column,
        encoding,
        header,
        drop_retweets,
        language,
        phrases=model.task == "phrase",
        target_column=target_column,
        sentences=sentences,
    )
    job = classifying(
        model,
        options,
        about=targets,
        scale=scale,
        any_language=any_language,
        top_words=top_words,
        exact=exact,
    )
    paths = as_paths(files)
    also_written = {"shares table": shares, "report": report}
    overview = None
    if shares or report or title or labels or by or margin is not None:
        from sail.workflows.overview import Overview

        overview = Overview(
            model,
            options,
            about=targets,
            shares=shares,
            report=report,
            title=title,
            labels=labels,
            margin=margin,
            by=by,
            date_column=date_column,
            date_format=date_format,
            timezone=timezone,
            exact=exact,
        )
    outcome = run(
        job,
        paths,
        output,
        texts=texts,
        format=format,
        force=force,
        n_jobs=n_jobs,
        scheduler=scheduler,
        progress=progress,
        watchers=[overview.add] if overview else [],
        also_written={kind: Path(path) for kind, path in also_written.items() if path},
        also_read=[Path(labels)] if labels else [],
    )
    if overview:
        # The report's methods name the options that decide which posts count, and their labels.
        methods = {
            "text_column": text_column,
            "drop_retweets": drop_retweets,
            "language": language,
            "any_language": any_language,
            "target_column": target_column,
            "about": [f"{each.name}={','.join(each.aliases)}".rstrip("=") for each in targets],
            "scale": scale,
            "sentences": sentences,
        }
        overview.save(paths, outcome, methods)
    return outcome


def classifying(
    model: Model,
    options: ReadOptions,
    *,
    about: tuple[Target, ...] = (),
    scale: int | None = None,
    any_language: bool = False,
    top_words: int = 0,
    exact: bool = False,
) -> Job:
    """Return the job that adds the model's columns to each batch of posts."""
    check_task(model, bool(about) or options.target_column is not None)
    if options.phrases and options.sentences:
        raise SailError("A phrase model judges the marked phrases, so it cannot take `sentences`.")
    settings = (model, about, scale, top_words, any_language)
    return Job(partial(_columns, *settings, options), settings, options, exact)


def labelling_model(model: Model, options: ReadOptions) -> Model:
    """Return the model that gives ``sail_label``. With only ``about``, it judges whole texts."""
    return model.whole_text if model.whole_text and options.target_column is None else model


def _columns(
    model: Model,
    about: tuple[Target, ...],
    scale: int | None,
    top_words: int,
    any_language: bool,
    options: ReadOptions,
    posts: Posts,
) -> dict[str, Any]:
    columns: dict[str, Any] = labelling_model(model, options).columns(
        posts.texts, posts.spans, top_words=top_words, targets=posts.targets, scale=scale
    )
    if any_language:
        columns[SKIPPED][columns[SKIPPED] == "not English"] = None
    if about:
        columns |= about_columns(model, about, posts.texts, ~columns[SKIPPED].astype(bool))
    return columns
