"""The arguments and options that several commands take."""

from enum import StrEnum, auto
from pathlib import Path
from typing import Annotated

from typer import Argument, Option


class Task(StrEnum):
    polarity = auto()
    phrase = auto()
    sarcasm = auto()
    target = auto()


class Format(StrEnum):
    jsonl = auto()
    json = auto()
    csv = auto()
    tsv = auto()
    parquet = auto()
    xlsx = auto()


Files = Annotated[
    list[Path],
    Argument(metavar="FILE...", help="Files, folders or globs; - is standard input."),
]
InputFiles = Annotated[
    list[Path] | None,
    Argument(metavar="[FILE...]", help="Files, folders or globs. Default: standard input."),
]
TextOption = Annotated[
    list[str] | None,
    Option("--text", "-t", metavar="TEXT", help="A text, instead of files. May be repeated."),
]
ModelOption = Annotated[
    Path | None,
    Option("--model", "-m", metavar="MODEL", help="A model file. Default: the bundled model."),
]
OutputOption = Annotated[
    # A Path would lose the final slash that asks for a folder.
    str | None,
    Option(
        "--output",
        "-o",
        metavar="OUT",
        help="A file, whose extension picks the format, or a folder/ for one file per input.",
    ),
]
FormatOption = Annotated[
    Format | None,
    Option("--format", case_sensitive=False, help="The format of a pipe or a folder [jsonl]."),
]
TextColumnOption = Annotated[
    str | None,
    Option("--text-column", metavar="COLUMN", help="The column of texts: a name, or a number."),
]
LabelColumnOption = Annotated[
    str | None,
    Option("--label-column", metavar="COLUMN", help="The column of labels: a name, or a number."),
]
TargetColumnOption = Annotated[
    str | None,
    Option(
        "--target-column",
        metavar="COLUMN",
        help="The column that names each row's target, to judge the sentiment towards it.",
    ),
]
GroupColumnOption = Annotated[
    str | None,
    Option("--group-column", metavar="COLUMN", help="Rows that agree on it stay in one fold."),
]
EncodingOption = Annotated[
    str | None,
    Option("--encoding", metavar="NAME", help="The files' encoding. Default: UTF-8 or cp1252."),
]
HeaderOption = Annotated[
    int | None,
    Option("--header", metavar="LINE", min=0, help="The header's line, or 0 if there is none."),
]
DateFormatOption = Annotated[
    str | None,
    Option("--date-format", metavar="FORMAT", help="The form of unusual dates: '%d/%m/%Y'."),
]
TimezoneOption = Annotated[
    str | None,
    Option("--timezone", metavar="ZONE", help="Where days begin: Europe/London. Default: UTC."),
]
ForceOption = Annotated[
    bool, Option("--force", help="Replace files that are not sail's own earlier output.")
]
ExactOption = Annotated[
    bool, Option("--exact", help="Write CSV without the apostrophe that guards a formula.")
]
TaskOption = Annotated[
    Task,
    Option("--task", help="The polarity of a text, of a phrase or towards a target, or sarcasm."),
]
LabelMapOption = Annotated[
    str | None,
    Option(
        "--label-map",
        metavar="MAP",
        help="Classes for codes and ranges: '0=no,1..3=yes'. * is anything else; 'x=' drops x; "
        "'keep' keeps numbers as classes.",
    ),
]
StripCuesOption = Annotated[
    bool,
    Option("--strip-cues", help="Remove #sarcasm, #irony, #not and the like from the texts."),
]
WordsOption = Annotated[
    Path | None,
    Option("--words", metavar="FILE", help="Your own terms, each with a valence from -4 to 4."),
]
PriorsOption = Annotated[
    str | None,
    Option(
        "--priors",
        metavar="SHARES",
        help="The class shares that you expect: 'negative=0.2,neutral=0.5,positive=0.3'.",
    ),
]
JsonOption = Annotated[bool, Option("--json", help="Print JSON.")]
JobsOption = Annotated[
    int | None,
    Option("--jobs", "-j", metavar="N", help="Threads; -2 is all cores but one. Default: all."),
]
SchedulerOption = Annotated[
    str | None,
    Option("--scheduler", metavar="ADDRESS", help="Spread the files over this Dask cluster."),
]
DropRetweetsOption = Annotated[
    bool, Option("--drop-retweets", help="Leave out retweets and reposts.")
]
LanguageOption = Annotated[
    str | None,
    Option("--language", metavar="CODE", help="Keep only posts marked as this language, say en."),
]
