"""``sail topics``."""

import json
from pathlib import Path
from typing import Annotated

from typer import Option

from sail.cli import _options as shared
from sail.cli._model import check_not_replaced, load_model
from sail.cli._progress import progress


def topics(
    files: shared.Files,
    by: Annotated[
        list[str] | None,
        Option(
            metavar="day|COLUMN",
            help="Also count by hour, day, week, month, year or a column. May be repeated.",
        ),
    ] = None,
    as_json: shared.JsonOption = False,
    top: Annotated[int, Option(min=1, metavar="N", help="How many topics to find.")] = 30,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="OUT", help="Also write each post with its topics."),
    ] = None,
    exact: shared.ExactOption = False,
    force: shared.ForceOption = False,
    model: shared.ModelOption = None,
    words: shared.WordsOption = None,
    text_column: shared.TextColumnOption = None,
    encoding: shared.EncodingOption = None,
    header: shared.HeaderOption = None,
    drop_retweets: shared.DropRetweetsOption = False,
    language: shared.LanguageOption = None,
    date_column: Annotated[
        str | None, Option(metavar="COLUMN", help="The column of dates, for trends and --by.")
    ] = None,
    date_format: shared.DateFormatOption = None,
    timezone: shared.TimezoneOption = None,
    jobs: shared.JobsOption = None,
) -> None:
    """Find what the posts are about, and the sentiment towards each topic."""
    from sail.workflows.topics import topics_from_files

    check_not_replaced([output], [model, words])
    loaded = load_model(model, words=words)
    with progress("Posts") as advance:
        found = topics_from_files(
            files,
            output,
            model=loaded,
            top=top,
            by=by or (),
            date_column=date_column,
            date_format=date_format,
            timezone=timezone,
            exact=exact,
            force=force,
            text_column=text_column,
            encoding=encoding,
            header=header,
            drop_retweets=drop_retweets,
            language=language,
            n_jobs=jobs,
            progress=advance,
        )
    if as_json:
        print(json.dumps(found, indent=2))
    else:
        from sail.model.explanation.terminal import show
        from sail.reports.topics import topic_tables

        show(topic_tables(found))
