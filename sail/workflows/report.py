"""Gathering what a report needs beyond the shares: topics, and posts to read."""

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
from sail.workflows.judged import Judged


class Report:
    def __init__(self, model: Model, path: FilePath) -> None:
        self.path, self.topics, self.reading = path, TopicFinder(model), ReadingList()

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
        write_overview(
            self.path,
            title,
            found,
            by=summary.by,
            model=run.model,
            posts=self.reading.posts(summary.tally),
            reach_unit=self.reading.unit,
            worth=worth,
            methods=methods(run, found.whole, summary.sheet or (about and about.sheet)),
        )
