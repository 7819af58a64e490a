"""``sail evaluate``."""

import json
import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from sail._core.atomic import check_writable
from sail._core.errors import SailError
from sail.cli._model import load_model
from sail.cli._options import (
    EncodingOption,
    Files,
    GroupColumnOption,
    JsonOption,
    LabelColumnOption,
    LabelMapOption,
    ModelOption,
    PriorsOption,
    StripCuesOption,
    Task,
    TaskOption,
    TextColumnOption,
    WordsOption,
)
from sail.cli._progress import progress
from sail.cli.train import LexiconOption, RecipeName, RecipeOption, ResourcesOption

if TYPE_CHECKING:
    from sail.evaluation.answers import Judge
    from sail.io.labelled import Labelled
    from sail.model import Model

BUNDLED = Path("bundled")
SliceOption = Annotated[
    list[str] | None,
    Option("--slice", metavar="COLUMN", help="Also score each value of it. May be repeated."),
]
FoldsOption = Annotated[
    int | None,
    Option("--folds", metavar="N", min=2, help="Cross-validate training on each file."),
]
AgainstOption = Annotated[
    Path | None,
    Option("--against", metavar="MODEL", help="Compare with this model, or with 'bundled'."),
]
PredictionsOption = Annotated[
    Path | None,
    Option("--predictions", metavar="FILE", help="Compare with another system's labels."),
]
PredictionsColumnOption = Annotated[
    str | None,
    Option("--predictions-column", metavar="COLUMN", help="The column of those labels."),
]
ForceChoiceOption = Annotated[
    bool, Option("--force-choice", help="Predict only the classes that the file has.")
]
ReportOption = Annotated[
    Path | None,
    Option("--report", metavar="PAGE", help="Write an HTML page with plots and explained errors."),
]
SubmissionOption = Annotated[
    Path | None,
    Option("--submission", metavar="OUT", help="Write the labels in SemEval-2014's format."),
]


def evaluate(
    files: Files,
    model: ModelOption = None,
    task: TaskOption = Task.polarity,
    as_json: JsonOption = False,
    report: ReportOption = None,
    slices: SliceOption = None,
    against: AgainstOption = None,
    predictions: PredictionsOption = None,
    predictions_column: PredictionsColumnOption = None,
    submission: SubmissionOption = None,
    force_choice: ForceChoiceOption = False,
    words: WordsOption = None,
    priors: PriorsOption = None,
    folds: FoldsOption = None,
    recipe: RecipeOption = RecipeName.default,
    resources: ResourcesOption = None,
    lexica: LexiconOption = None,
    text_column: TextColumnOption = None,
    label_column: LabelColumnOption = None,
    group_column: GroupColumnOption = None,
    label_map: LabelMapOption = None,
    strip_cues: StripCuesOption = False,
    encoding: EncodingOption = None,
) -> None:
    """Score a model on labelled files, with 95% intervals."""
    from sail.evaluation import evaluation
    from sail.evaluation.answers import Answers, answer
    from sail.evaluation.predictions import read_predictions, write_submission
    from sail.io.labelled import read_labelled
    from sail.io.output import check_not_input
    from sail.io.sources import find_sources
    from sail.model.explanation.terminal import show
    from sail.reports import tables

    if folds and (model or priors):
        raise SailError("--folds trains its own models: leave out --model and --priors.")
    if not folds and (recipe != RecipeName.default or resources or lexica):
        raise SailError("--recipe, --resources and --lexicon are for training: add --folds.")
    sources = {source.path: str(source.path) for source in find_sources(files)}
    outputs = [path for path in (report, submission) if path]
    check_not_input(outputs, [*sources, *filter(None, (model, against, predictions, words))])
    for path in outputs:
        check_writable(path)

    loaded = None if folds else load_model(model, task, words, priors)
    if loaded and task == Task.polarity:
        task = Task(loaded.task)
    if submission and task != Task.polarity:
        raise SailError("--submission is the format for the polarity of whole texts.")
    rival = against and load_model(None if against == BUNDLED else against, task)
    reading = (text_column, label_column, group_column, encoding, label_map, strip_cues)
    sets = {name: read_labelled([path], task, *reading) for path, name in sources.items()}
    ids = [each for data in sets.values() for each in data.ids]

    def answers(judges: "Model | list[Judge]", data: "Labelled") -> Answers:
        found = answer(judges, data.texts, data.spans, task == Task.sarcasm).respelled()
        return found.among(data.labels) if force_choice else found

    training = {
        "recipe": str(recipe),
        "resources": resources,
        "task": str(task),
        "lexica": lexica or (),
    }
    theirs = []
    if predictions:
        classes = {str(label) for data in sets.values() for label in data.labels}
        theirs = read_predictions(
            predictions, ids, sorted(classes), predictions_column, task, label_map
        )
    results = []
    for name, data in sets.items():
        members = evaluation.column_slices({each: data.column(each) for each in slices or ()})
        others: dict[str, Any] = {}
        if rival:
            others[str(against)] = answers(rival, data)
        if predictions:
            others[str(predictions)], theirs = theirs[: len(data.ids)], theirs[len(data.ids) :]
        ours = answers(loaded or _cross_validate(data, folds or 0, words, training), data)
        result = evaluation.evaluate(
            ours, data.labels, groups=data.groups, slices=members, others=others
        )
        results.append((name, result))
        for warning in result.warnings:
            logging.getLogger("sail").warning(f"{name}: {warning}")

    if as_json:
        print(json.dumps([{"file": name} | each.to_dict() for name, each in results], indent=2))
    else:
        show(part for each in results for part in tables.evaluation_tables(*each))
    if submission:
        labels = [label for _, each in results for label in each.answers.predicted]
        write_submission(submission, ids, labels)
    if report:
        from sail.reports.report import write_evaluations

        title = model.name if model else "The bundled model"
        write_evaluations(results, report, f"{folds}-fold cross-validation" if folds else title)


def _cross_validate(
    data: "Labelled", folds: int, words: Path | None, settings: dict[str, Any]
) -> "list[Judge]":
    from sail.estimators import SailClassifier
    from sail.evaluation.crossvalidation import cross_validate
    from sail.lexicon.terms import read_scores

    terms = read_scores(words, within=(-4, 4)) if words else None
    classifier = SailClassifier(words=terms, **settings)
    judges = []
    with progress("Cross-validating", folds) as advance:
        for judge in cross_validate(
            classifier, data.texts, data.labels, folds, data.groups, data.spans
        ):
            judges.append(judge)
            advance(1)
    return judges
