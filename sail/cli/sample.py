"""``sail sample``."""

from enum import StrEnum, auto
from pathlib import Path
from typing import Annotated

from typer import Option

from sail.cli import _options as shared
from sail.cli._model import check_not_replaced
from sail.cli._progress import stream_progress


class Purpose(StrEnum):
    shares = auto()
    training = auto()


def sample(
    files: shared.InputFiles = None,
    n: Annotated[int, Option("-n", metavar="N", help="The number of texts to draw.")] = 200,
    output: Annotated[
        str | None,
        Option("--output", "-o", metavar="SHEET", help="A file, whose extension picks the format."),
    ] = None,
    purpose: Annotated[
        Purpose, Option("--for", help="A sample for shares, or one with more of the rare classes.")
    ] = Purpose.shares,
    by: Annotated[
        list[str] | None,
        Option(metavar="day|COLUMN", help="Draw from each period or group. May be repeated."),
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="Another seed draws other texts.")] = 0,
    labels: Annotated[
        Path | None, Option(metavar="SHEET", help="Keep the labels of this smaller sheet.")
    ] = None,
    model: shared.ModelOption = None,
    format: Annotated[
        shared.Format | None, Option(case_sensitive=False, help="The format of a pipe [csv].")
    ] = None,
    exact: shared.ExactOption = False,
    force: shared.ForceOption = False,
    text_column: shared.TextColumnOption = None,
    target_column: shared.TargetColumnOption = None,
    about: Annotated[
        list[str] | None,
        Option(metavar="NAME[=ALIAS,...]", help="Draw posts that name it. May be repeated."),
    ] = None,
    encoding: shared.EncodingOption = None,
    header: shared.HeaderOption = None,
    drop_retweets: shared.DropRetweetsOption = False,
    language: shared.LanguageOption = None,
    any_language: Annotated[
        bool, Option("--any-language", help="Also draw the posts that are not English.")
    ] = False,
    sentences: Annotated[bool, Option("--sentences", help="Draw sentences, not posts.")] = False,
    date_column: Annotated[
        str | None, Option(metavar="COLUMN", help="The column of dates, for --by.")
    ] = None,
    date_format: shared.DateFormatOption = None,
    timezone: shared.TimezoneOption = None,
    jobs: shared.JobsOption = None,
) -> None:
    """Draw a sheet of posts for you to label."""
    from sail.workflows.sample import sample_files

    check_not_replaced([output], [model])
    with stream_progress(files, None, output, None) as advance:
        sample_files(
            files or (),
            output,
            n=n,
            purpose=str(purpose),
            by=by or (),
            seed=seed,
            labels=labels,
            model=model,
            format=format and str(format),
            exact=exact,
            force=force,
            text_column=text_column,
            target_column=target_column,
            about=about or (),
            encoding=encoding,
            header=header,
            drop_retweets=drop_retweets,
            language=language,
            any_language=any_language,
            sentences=sentences,
            date_column=date_column,
            date_format=date_format,
            timezone=timezone,
            n_jobs=jobs,
            progress=advance,
        )
