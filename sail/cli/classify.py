"""``sail classify``."""

from pathlib import Path
from typing import Annotated

from typer import Option

from sail.cli import _options as shared
from sail.cli._model import check_not_replaced, load_model
from sail.cli._options import Task
from sail.cli._progress import stream_progress


def classify(
    files: shared.InputFiles = None,
    text: shared.TextOption = None,
    model: shared.ModelOption = None,
    output: shared.OutputOption = None,
    format: shared.FormatOption = None,
    exact: shared.ExactOption = False,
    force: shared.ForceOption = False,
    text_column: shared.TextColumnOption = None,
    encoding: shared.EncodingOption = None,
    header: shared.HeaderOption = None,
    drop_retweets: shared.DropRetweetsOption = False,
    language: shared.LanguageOption = None,
    any_language: Annotated[
        bool, Option("--any-language", help="Also label the posts that are not English.")
    ] = False,
    target_column: shared.TargetColumnOption = None,
    about: Annotated[
        list[str] | None,
        Option(
            metavar="NAME[=ALIAS,...]",
            help="Add the sentiment towards this target, where a post names it. May be repeated.",
        ),
    ] = None,
    scale: Annotated[
        int | None, Option(metavar="5", help="Add a rating on five points, from -2 to 2.")
    ] = None,
    sentences: Annotated[
        bool, Option("--sentences", help="Give each sentence a row, with its offsets.")
    ] = False,
    task: shared.TaskOption = Task.polarity,
    words: shared.WordsOption = None,
    priors: shared.PriorsOption = None,
    top_words: Annotated[
        int, Option(min=0, metavar="N", help="Add the N words that weigh most for the label.")
    ] = 0,
    shares: Annotated[
        Path | None, Option(metavar="FILE", help="Also write the share of each class.")
    ] = None,
    labels: Annotated[
        Path | None,
        Option(metavar="SHEET", help="Correct the shares by your labels, from sail sample."),
    ] = None,
    margin: Annotated[
        float | None,
        Option(metavar="POINTS", help="Say how many more labels this margin of error needs."),
    ] = None,
    by: Annotated[
        list[str] | None,
        Option(
            metavar="day|COLUMN",
            help="Shares by hour, day, week, month, year or a column. May be repeated.",
        ),
    ] = None,
    date_column: Annotated[
        str | None, Option(metavar="COLUMN", help="The column of dates, for --by and --report.")
    ] = None,
    date_format: shared.DateFormatOption = None,
    timezone: shared.TimezoneOption = None,
    report: Annotated[
        Path | None, Option(metavar="PAGE", help="Also write an HTML page that sums the posts up.")
    ] = None,
    title: Annotated[str | None, Option(metavar="TEXT", help="The title of the report.")] = None,
    jobs: shared.JobsOption = None,
    scheduler: shared.SchedulerOption = None,
) -> None:
    """Label each post, and add the probability of each class."""
    from sail.workflows.classify import classify_files

    check_not_replaced([output, shares, report], [model, words])
    if task == Task.polarity and (about or target_column is not None):
        task = Task.target
    loaded = load_model(model, task, words, priors)
    with stream_progress(files, text, output, scheduler) as advance:
        classify_files(
            files or (),
            output,
            model=loaded,
            texts=text or (),
            format=format and str(format),
            exact=exact,
            force=force,
            text_column=text_column,
            encoding=encoding,
            header=header,
            drop_retweets=drop_retweets,
            language=language,
            any_language=any_language,
            target_column=target_column,
            about=about or (),
            scale=scale,
            sentences=sentences,
            top_words=top_words,
            shares=shares,
            report=report,
            title=title,
            labels=labels,
            margin=margin,
            by=by or (),
            date_column=date_column,
            date_format=date_format,
            timezone=timezone,
            n_jobs=jobs,
            scheduler=scheduler,
            progress=advance,
        )
