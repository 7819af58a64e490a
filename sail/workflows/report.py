"""Gathering what a report needs beyond the shares: topics, and posts to read."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa

from sail._core.paths import FilePath
from sail.analysis.findings import Findings
from sail.analysis.reading import ReadingList
from sail.analysis.summary import Summary
from sail.analysis.topics.finder import TopicFinder
from sail.batch.run import Outcome
from sail.io.dates import periods
from sail.io.rows import ReadOptions
from sail.model import Model
from sail.reports.methods import Run, methods
from sail.reports.overview import write_empty_overview, write_overview
from sail.text.targets import Target
from sail.workflows.classify import labelling_model
from sail.workflows.judged import Judged

MAX_NAMED_FILES = 3


class Report:
    """Takes the posts with `add`, and writes the page with `save`."""

    def __init__(
        self,
        model: Model,
        options: ReadOptions,
        about: Sequence[Target],
        path: FilePath,
        title: str | None,
    ) -> None:
        self.model, self.labeller = model, labelling_model(model, options)
        self.targets, self.by_sentence = [target.name for target in about], options.sentences
        self.path, self.title = path, title
        self.topics, self.reading = TopicFinder(self.labeller), ReadingList()

    def add(self, judged: Judged, dates: pa.Array | None) -> None:
        days = {} if dates is None else {"day": periods(dates, "day")}
        self.topics.add(judged.texts, judged.probabilities, days, dates)
        self.reading.add(
            judged.table, judged.texts, judged.targets, judged.keys, judged.probabilities, dates
        )

    def save(
        self,
        summary: Summary,
        about: Summary | None,
        paths: list[Path],
        outcome: Outcome,
        options: Mapping[str, Any],
        worth: str | None,
    ) -> None:
        """``about`` sums up the named targets, and ``worth`` says what any labels achieved."""
        files = [path.name for path in paths[:MAX_NAMED_FILES]]
        if n_more := len(paths) - len(files):
            files.append(f"{n_more:,} more")
        title = self.title or ", ".join(files) or "Posts"
        if not summary.n_posts:
            write_empty_overview(self.path, title)
            return
        found = Findings.of(summary, self.topics.topics(), about)
        named = found.targets.groups.names if found.targets else []
        left_out = outcome.dropped | outcome.skipped
        run = Run(self.model, files, options, left_out, len(outcome.problems))
        write_overview(
            self.path,
            title,
            found,
            model=self.labeller,
            unnamed=[name for name in self.targets if (name,) not in named],
            by_sentence=self.by_sentence,
            posts=self.reading.posts(summary.tally),
            reach_unit=self.reading.unit,
            worth=worth,
            methods=methods(run, found, about.sheet if about and about.sheet else summary.sheet),
        )
