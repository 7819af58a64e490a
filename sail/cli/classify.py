"""``sail classify``."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Option

from sail._core.errors import SailError
from sail.cli import _options as shared
from sail.cli._model import load_model
from sail.cli._options import Task


def classify(
    files: shared.InputFiles = None,
    text: shared.TextOption = None,
    model: shared.ModelOption = None,
    output: shared.OutputOption = None,
    format: shared.FormatOption = None,
    text_column: shared.TextColumnOption = None,
    encoding: shared.EncodingOption = None,
    drop_retweets: shared.DropRetweetsOption = False,
    language: shared.LanguageOption = None,
    task: shared.TaskOption = Task.polarity,
    words: shared.WordsOption = None,
    priors: shared.PriorsOption = None,
    top_words: Annotated[
        int, Option(min=0, metavar="N", help="Add the N words that weigh most for the label.")
    ] = 0,
    shares: Annotated[
        Path | None, Option(metavar="FILE", help="Also write the classes' shares, with intervals.")
    ] = None,
    by: Annotated[
        str | None,
        Option(metavar="day|COLUMN", help="Shares by hour, day, week, month, year or a column."),
    ] = None,
    date_column: Annotated[
        str | None, Option(metavar="COLUMN", help="The column of dates, for --by and --report.")
    ] = None,
    date_format: Annotated[
        str | None, Option(metavar="FORMAT", help="The form of unusual dates: '%d/%m/%Y'.")
    ] = None,
    report: Annotated[
        Path | None, Option(metavar="PAGE", help="Also write an HTML page that sums the posts up.")
    ] = None,
    jobs: shared.JobsOption = None,
    scheduler: shared.SchedulerOption = None,
) -> None:
    """Label each post, and add the probability of each class."""
    from sail.cli._stream import run
    from sail.io.rows import ReadOptions

    if by and not (shares or report):
        raise SailError("--by groups the table of --shares FILE: add that option.")
    loaded = load_model(model, task, words, priors)
    overview = None
    if shares or report:
        from sail.cli._summary import Overview

        overview = Overview(loaded, shares, report, by, date_column, date_format)
    run(
        partial(loaded.columns, top_words=top_words),
        (loaded, top_words),
        files,
        text,
        output,
        format,
        jobs,
        scheduler,
        ReadOptions(
            text_column, encoding, drop_retweets, language, phrases=loaded.task == "phrase"
        ),
        watch=overview.add if overview else None,
        also_written=[path for path in (shares, report) if path],
        also_read=[path for path in (model, words) if path],
    )
    if overview:
        overview.save(", ".join(path.name for path in (files or [])[:3]) or "Posts")
