"""``sail strength``."""

from pathlib import Path
from typing import Annotated

from typer import Option

from sail.cli import _options as shared
from sail.cli._progress import stream_progress

DataOption = Annotated[
    Path | None,
    Option(metavar="DIR", help="A SentiStrength data folder. Default: the bundled word lists."),
]
PresetOption = Annotated[
    str, Option(metavar="default|paper", help="The rules that do best, or the published ones.")
]
RuleOption = Annotated[
    list[str] | None,
    Option(metavar="NAME=VALUE", help="Set a rule to on, off or an amount. May be repeated."),
]


def strength(
    files: shared.InputFiles = None,
    text: shared.TextOption = None,
    data: DataOption = None,
    output: shared.OutputOption = None,
    format: shared.FormatOption = None,
    exact: shared.ExactOption = False,
    force: shared.ForceOption = False,
    preset: PresetOption = "default",
    rule: RuleOption = None,
    words: shared.WordsOption = None,
    trinary: Annotated[bool, Option("--trinary", help="Add -1, 0 or 1.")] = False,
    binary: Annotated[bool, Option("--binary", help="Add -1 or 1.")] = False,
    summed: Annotated[bool, Option("--summed", help="Add the sum, -4 to 4.")] = False,
    trace: Annotated[bool, Option("--trace", help="Add what each word and rule did.")] = False,
    text_column: shared.TextColumnOption = None,
    encoding: shared.EncodingOption = None,
    header: shared.HeaderOption = None,
    drop_retweets: shared.DropRetweetsOption = False,
    language: shared.LanguageOption = None,
    jobs: shared.JobsOption = None,
    scheduler: shared.SchedulerOption = None,
) -> None:
    """Rate how positive (1 to 5) and how negative (-1 to -5) each post is."""
    from sail.strength.rules import parse
    from sail.workflows.strength import strength_files

    asked = {"trinary": trinary, "binary": binary, "summed": summed}
    with stream_progress(files, text, output, scheduler) as advance:
        strength_files(
            files or (),
            output,
            data=data,
            preset=preset,
            rules=parse(rule or []),
            words=words,
            scales=[scale for scale in asked if asked[scale]],
            trace=trace,
            texts=text or (),
            format=format and str(format),
            exact=exact,
            force=force,
            text_column=text_column,
            encoding=encoding,
            header=header,
            drop_retweets=drop_retweets,
            language=language,
            n_jobs=jobs,
            scheduler=scheduler,
            progress=advance,
        )
