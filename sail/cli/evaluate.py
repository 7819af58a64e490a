"""``sail evaluate``."""

import json
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from sail._core.errors import SailError
from sail.cli._model import check_not_replaced, load_model
from sail.cli._options import (
    EncodingOption,
    Files,
    ForceOption,
    GroupColumnOption,
    HeaderOption,
    JsonOption,
    LabelColumnOption,
    LabelMapOption,
    ModelOption,
    PriorsOption,
    StripCuesOption,
    TargetColumnOption,
    Task,
    TaskOption,
    TextColumnOption,
    WordsOption,
)
from sail.cli._progress import progress
from sail.cli.train import (
    LexiconOption,
    RecipeName,
    RecipeOption,
    ResourcesOption,
    TrainingJobsOption,
)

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
    jobs: TrainingJobsOption = 1,
    text_column: TextColumnOption = None,
    label_column: LabelColumnOption = None,
    target_column: TargetColumnOption = None,
    group_column: GroupColumnOption = None,
    label_map: LabelMapOption = None,
    strip_cues: StripCuesOption = False,
    encoding: EncodingOption = None,
    header: HeaderOption = None,
    force: ForceOption = False,
) -> None:
    """Score a model on labelled files, with 95% intervals."""
    from sail.io.labelled import task_for
    from sail.model.explanation.terminal import show
    from sail.reports.tables import evaluation_tables
    from sail.workflows.evaluate import evaluate_files

    if folds and (model or priors):
        raise SailError("--folds trains its own models: leave out --model and --priors.")
    if not folds and (recipe != RecipeName.default or resources or lexica):
        raise SailError("--recipe, --resources and --lexicon are for training: add --folds.")
    check_not_replaced([report, submission], [model, against, words])

    if target_column is not None:
        task = Task(task_for(task, target_column))
    scored: Any
    if folds:
        from sail.estimators import SailClassifier
        from sail.lexicon.readers import read_words

        terms = read_words(words) if words else None
        scored = SailClassifier(
            str(recipe), resources=resources, task=str(task), lexica=lexica or (), words=terms
        )
        title = f"{folds}-fold cross-validation"
    else:
        scored = load_model(model, task, words, priors)
        title = model.name if model else "The bundled model"
    others = {}
    if against:
        its_task = task if task == Task.target else scored.task
        others[str(against)] = load_model(None if against == BUNDLED else against, its_task)

    with progress("Cross-validating") if folds else nullcontext():
        results = evaluate_files(
            files,
            scored,
            task=str(task),
            target_column=target_column,
            slices=slices or (),
            against=others,
            predictions=predictions,
            predictions_column=predictions_column,
            force_choice=force_choice,
            folds=folds,
            n_jobs=jobs,
            report=report,
            title=title,
            submission=submission,
            text_column=text_column,
            label_column=label_column,
            group_column=group_column,
            encoding=encoding,
            header=header,
            force=force,
            label_map=label_map,
            strip_cues=strip_cues,
        )
    if as_json:
        print(json.dumps([{"file": name} | of.to_dict() for name, of in results.items()], indent=2))
    else:
        show(part for name, of in results.items() for part in evaluation_tables(name, of))
