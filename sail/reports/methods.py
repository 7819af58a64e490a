"""How a report's figures were made, in words to paste into a paper."""

import shlex
from collections.abc import Mapping
from typing import Any, NamedTuple

from sail import __version__
from sail.analysis.findings import Findings
from sail.analysis.sheets import Sheet
from sail.model import Model
from sail.reports.prose import counted, in_words, percent

_COMPARISON = (
    "Differences were tested by Fisher's exact test on the model's labels of distinct texts, at "
    "the 5% level with Bonferroni's correction."
)
_TOPICS = "Topics are distinctive noun phrases, and their figures count the model's labels."


class Run(NamedTuple):
    """What was classified, and how."""

    model: Model
    files: list[str]
    options: Mapping[str, Any]  # by the name of each parameter
    left_out: Mapping[str, int]  # records that count in no share, by reason
    n_problems: int  # records and files that could not be read


def methods(run: Run, found: Findings, sheet: Sheet | None) -> str:
    whole, has_days = found.whole, len(found.days.names) > 1
    source = f" from {in_words(run.files)}" if run.files else ""
    flags = _options(run.options)
    options = f"options {' '.join(flags)}" if flags else "default options"
    left_out = [f"{n:,} ({reason})" for reason, n in run.left_out.items()]
    counts = zip(whole.counted_posts[0], run.model.classes_, strict=True)
    sentences = [
        f"We classified {counted(whole.n_posts[0], 'post')}{source} with sail {__version__} "
        f"(model digest {run.model.digest[:12]}; {options}).",
        f"Records left out: {in_words(left_out)}." if left_out else "",
        f"Records or files that could not be read: {run.n_problems:,}." if run.n_problems else "",
        "" if left_out or run.n_problems else "No record was left out.",
        f"The posts hold {counted(whole.n_texts[0], 'distinct text')}, ignoring letter case, "
        "punctuation, mentions and links.",
        f"The model labelled {in_words([f'{percent(share)} {label}' for share, label in counts])}.",
        _estimation(sheet),
        f"Days begin in {run.options.get('timezone') or 'UTC'}." if has_days else "",
        _COMPARISON if has_days or found.rankings or found.targets else "",
        _TOPICS if found.topics else "",
    ]
    return " ".join(filter(None, sentences))


def _options(options: Mapping[str, Any]) -> list[str]:
    """Write the options that are set as the command takes them."""
    written = []
    for name, value in options.items():
        flag = f"--{name.replace('_', '-')}"
        for each in filter(None, value if isinstance(value, list | tuple) else [value]):
            written.append(flag if each is True else f"{flag} {shlex.quote(str(each))}")
    return written


def _estimation(sheet: Sheet | None) -> str:
    if sheet is None:
        return (
            "Each reported share is the mean of the model's probabilities for that class. It has "
            "no interval, because the model's bias on these posts was not measured."
        )
    blank = f" A further {sheet.n_blank:,} were left blank and left out." if sheet.n_blank else ""
    scope = "Shares"
    if sheet.is_about:
        scope = "The shares of all posts are mean probabilities. Those towards each name"
    return (
        f"A random sample of {counted(len(sheet.keys), 'distinct text')}, drawn with known "
        f"probabilities, was labelled on a sheet that showed no prediction.{blank} {scope} were "
        "estimated by prediction-powered inference (Angelopoulos et al. 2023): the mean of the "
        "model's probabilities, recalibrated on the sample, less their weighted mean error on it. "
        "Estimates for small groups were shrunk towards the model's. The 95% intervals are "
        "Wilson's at the effective sample size, for the share among these posts, and copies of a "
        "text count as one observation."
    )
