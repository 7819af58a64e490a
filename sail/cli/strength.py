"""``sail strength``."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from sail.cli import _options as shared
from sail.cli._model import check_not_replaced
from sail.cli._progress import stream_progress

if TYPE_CHECKING:
    from sail.strength.model import StrengthModel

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


def load_lists(
    data: Path | None, preset: str, changes: list[str] | None, words: Path | None
) -> "StrengthModel":
    from sail.strength import rules
    from sail.strength.model import StrengthModel

    model = StrengthModel.open(data, rules.preset(preset).changed(rules.parse(changes or [])))
    if words is None:
        return model
    from sail.lexicon.readers import read_words

    return model.with_words(read_words(words))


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
    from sail.batch.run import run
    from sail.io.rows import ReadOptions
    from sail.workflows.strength import strength_job

    model = load_lists(data, preset, rule, words)
    check_not_replaced([output], [words, *(data.iterdir() if data else [])])
    asked = {"trinary": trinary, "binary": binary, "summed": summed}
    scales = [scale for scale in asked if asked[scale]]
    options = ReadOptions(text_column, encoding, header, drop_retweets, language)
    with stream_progress(files, text, output, scheduler) as advance:
        run(
            strength_job(model, scales, trace, options, exact),
            files or (),
            output,
            texts=text or (),
            format=format and str(format),
            force=force,
            n_jobs=jobs,
            scheduler=scheduler,
            progress=advance,
        )
