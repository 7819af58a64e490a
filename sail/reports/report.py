"""The page that ``sail evaluate --report`` writes."""

import os
from collections.abc import Sequence

from sail.evaluation.evaluation import Evaluation
from sail.evaluation.measures import TITLES
from sail.reports import tables
from sail.reports.page import write_page

ERRORS = 100


def write_evaluations(
    evaluations: Sequence[tuple[str, Evaluation]], path: str | os.PathLike[str], title: str
) -> None:
    """Write a section for each named evaluation, with its most confident errors explained."""
    sections = []
    for name, evaluation in evaluations:
        rows = evaluation.errors()[:ERRORS]
        errors = list(zip(rows, evaluation.outputs.explain(rows), strict=True))
        sections.append((name, evaluation, errors))
    write_page(path, "report.html", title=title, sections=sections, titles=TITLES, show=tables)
