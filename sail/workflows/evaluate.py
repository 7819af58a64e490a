"""``sail evaluate`` as one call: labelled files in, scores, a report and a submission out."""

import logging
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sail._core.errors import SailError
from sail.evaluation.evaluation import Evaluation, evaluate
from sail.evaluation.measures import scale_of
from sail.evaluation.predictions import read_predictions, write_submission
from sail.io.labelled import read_labelled, task_for
from sail.io.ownership import check_output
from sail.io.sources import Paths, find_sources
from sail.model import Model, load

if TYPE_CHECKING:
    from sail.estimators import SailClassifier


def evaluate_files(
    files: Paths,
    model: "Model | SailClassifier | None" = None,
    *,
    task: str = "polarity",
    target_column: str | None = None,
    slices: Sequence[str] = (),
    against: dict[str, Model] | None = None,
    predictions: str | os.PathLike[str] | None = None,
    predictions_column: str | None = None,
    force_choice: bool = False,
    folds: int | None = None,
    n_jobs: int | None = None,
    report: str | os.PathLike[str] | None = None,
    title: str = "Evaluation",
    submission: str | os.PathLike[str] | None = None,
    force: bool = False,
    **reading: Any,
) -> dict[str, Evaluation]:
    """Score a model on each of some labelled files, as ``sail evaluate`` does.

    Parameters
    ----------
    files : path or sequence of paths
        Files, folders or globs.
    model : Model or SailClassifier, optional
        The default is the bundled model for ``task``.
    task : {"polarity", "phrase", "sarcasm", "target"}
        What the labels are about. A model for any but the first sets it by itself.
    target_column : str, optional
        The column that names each row's target. It implies the target task.
    slices : sequence of str
        The texts that share a value in one of these columns are also scored apart.
    against, force_choice, folds, n_jobs
        As for `evaluate`.
    predictions, predictions_column : optional
        A file of another system's labels to compare with, and their column.
    report, title : optional
        Where to write an HTML page with plots and explained errors, and its heading.
    submission : path, optional
        Where to write the predicted labels in SemEval-2014's format.
    force : bool
        Replace files that are not sail's own earlier report or submission.
    **reading
        The other parameters of `read_labelled`, such as ``label_column`` and ``label_map``.

    Returns
    -------
    dict of Evaluation
        By the name of the file.
    """
    paths = [source.path for source in find_sources(files)]
    inputs = [*paths, Path(predictions)] if predictions else paths
    for kind, output in {"report": report, "submission": submission}.items():
        if output:
            check_output(output, kind, force, inputs)
    if model is not None and task == "polarity":
        task = model.task
    task = task_for(task, target_column)
    model = load(task=task) if model is None else model
    if submission and task != "polarity":
        raise SailError("`submission` is the format for the polarity of whole texts.")

    reading["target_column"] = target_column
    if task != "sarcasm" and _has_numbers_for_classes(model):
        reading["label_map"] = reading.get("label_map") or "keep"
    sets = {str(path): read_labelled([path], task, **reading) for path in paths}
    ids = [row_id for data in sets.values() for row_id in data.ids]
    theirs: list[str] = []
    if predictions:
        classes = sorted({str(label) for data in sets.values() for label in data.labels})
        label_map = reading.get("label_map")
        theirs = read_predictions(
            Path(predictions), ids, classes, predictions_column, task, label_map
        )

    results = {}
    for name, data in sets.items():
        others: dict[str, Any] = dict(against or {})
        if predictions:
            others[str(predictions)], theirs = theirs[: len(data.ids)], theirs[len(data.ids) :]
        results[name] = evaluate(
            model,
            data.texts,
            data.labels,
            spans=data.spans,
            targets=data.targets,
            groups=data.groups,
            slices={column: data.column(column) for column in slices},
            against=others,
            sarcasm=task == "sarcasm",
            force_choice=force_choice,
            folds=folds,
            n_jobs=n_jobs,
        )
        for warning in results[name].warnings:
            logging.getLogger("sail").warning(f"{name}: {warning}")

    if submission:
        labels = [label for result in results.values() for label in result.outputs.predicted]
        write_submission(submission, ids, labels)
    if report:
        from sail.reports.report import write_evaluations

        write_evaluations(list(results.items()), report, title)
    return results


def _has_numbers_for_classes(model: object) -> bool:
    """Such a model settles what the numbers in a file's labels mean."""
    return isinstance(model, Model) and scale_of(list(map(str, model.classes_))) is not None
