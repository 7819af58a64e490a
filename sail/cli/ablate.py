"""``sail ablate``."""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from sail.cli._options import (
    EncodingOption,
    Files,
    GroupColumnOption,
    HeaderOption,
    JsonOption,
    LabelColumnOption,
    LabelMapOption,
    StripCuesOption,
    TargetColumnOption,
    Task,
    TaskOption,
    TextColumnOption,
)
from sail.cli._progress import progress
from sail.cli.train import (
    LexiconOption,
    RecipeName,
    RecipeOption,
    ResourcesOption,
    TrainingJobsOption,
)


def ablate(
    files: Files,
    tests: Annotated[
        list[Path] | None,
        Option("--test", metavar="FILE", help="Score on this file, not by folds. May be repeated."),
    ] = None,
    parts: Annotated[
        list[str] | None,
        Option("--part", metavar="NAME", help="Try only this family or lexicon. May be repeated."),
    ] = None,
    folds: Annotated[int, Option("--folds", metavar="N", min=2, help="Without --test.")] = 3,
    recipe: RecipeOption = RecipeName.default,
    resources: ResourcesOption = None,
    lexica: LexiconOption = None,
    task: TaskOption = Task.polarity,
    jobs: TrainingJobsOption = 1,
    text_column: TextColumnOption = None,
    label_column: LabelColumnOption = None,
    target_column: TargetColumnOption = None,
    group_column: GroupColumnOption = None,
    label_map: LabelMapOption = None,
    strip_cues: StripCuesOption = False,
    encoding: EncodingOption = None,
    header: HeaderOption = None,
    as_json: JsonOption = False,
) -> None:
    """Train without one feature family or lexicon at a time, and show what each is worth."""
    from sail.evaluation import ablation
    from sail.io.labelled import read_labelled, task_for
    from sail.model.explanation.terminal import show
    from sail.reports.tables import ablation_tables

    def read(paths: list[Path]) -> tuple[Any, ...]:
        data = read_labelled(
            paths,
            task,
            text_column,
            label_column,
            group_column,
            encoding,
            label_map,
            strip_cues,
            header,
            target_column,
        )
        return data.texts, data.labels, data.groups, data.spans, data.targets

    training, test_sets = read(files), {str(path): read([path]) for path in tests or ()}
    with progress("Models trained") as advance:
        results = ablation.ablate(
            training,
            test_sets,
            folds,
            lambda: advance(1),
            parts=parts or None,
            recipe=str(recipe),
            resources=resources,
            lexica=lexica or (),
            task=task_for(task.value, target_column),
            n_jobs=jobs,
        )
    if as_json:
        print(json.dumps([{"file": name} | of.to_dict() for name, of in results.items()], indent=2))
    else:
        show(part for name, of in results.items() for part in ablation_tables(name, *of))
