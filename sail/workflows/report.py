"""Gathering what a report needs beyond the shares: topics, and posts to read."""

from collections.abc import Sequence

import pyarrow as pa

from sail._core.paths import FilePath
from sail.analysis.findings import Findings
from sail.analysis.reading import ReadingList
from sail.analysis.summary import Summary
from sail.analysis.topics.finder import TopicFinder
from sail.io.dates import periods
from sail.model import Model
from sail.reports.methods import Run, methods
from sail.reports.overview import write_empty_overview, write_overview
from sail.text.targets import Target
from sail.workflows.judged import Judged


class Report:
    def __init__(self, model: Model, path: FilePath, about: Sequence[Target]) -> None:
        self.model, self.path, self.targets = model, path, [target.name for target in about]
        self.topics, self.reading = TopicFinder(model), ReadingList()

    def add(self, judged: Judged, dates: pa.Array | None) -> None:
        days = {} if dates is None else {"day": periods(dates, "day")}
        self.topics.add(judged.texts, judged.probabilities, days, dates)
        self.reading.add(
            judged.table, judged.texts, judged.targets, judged.keys, judged.probabilities, dates
        )

    def save(
        self, title: str, summary: Summary, about: Summary | None, run: Run, worth: str | None
    ) -> None:
        if not summary.n_posts:
            write_empty_overview(self.path, title)
            return
        found = Findings.of(summary, self.topics.topics(), about)
        named = found.targets.groups.names if found.targets else []
        write_overview(
            self.path,
            title,
            found,
            model=self.model,
            unnamed=[name for name in self.targets if (name,) not in named],
            posts=self.reading.posts(summary.tally),
            reach_unit=self.reading.unit,
            worth=worth,
            methods=methods(run, found, about.sheet if about and about.sheet else summary.sheet),
        )
