"""``sail train``."""

import logging
from enum import StrEnum, auto
from pathlib import Path
from typing import Annotated

from typer import Option

from sail.cli._options import (
    EncodingOption,
    Files,
    ForceOption,
    GroupColumnOption,
    HeaderOption,
    LabelColumnOption,
    LabelMapOption,
    StripCuesOption,
    TargetColumnOption,
    Task,
    TaskOption,
    TextColumnOption,
    WordsOption,
)
from sail.cli._progress import progress


class RecipeName(StrEnum):
    default = auto()
    paper = auto()


RecipeOption = Annotated[RecipeName, Option("--recipe", help="The paper's needs --resources.")]
ResourcesOption = Annotated[
    Path | None, Option("--resources", metavar="DIR", help="The paper recipe's lexica and corpora.")
]
TrainingJobsOption = Annotated[
    int, Option("--jobs", "-j", metavar="N", help="Threads for training; -1 is all cores.")
]
LexiconOption = Annotated[
    list[Path] | None,
    Option("--lexicon", metavar="FILE", help="One more lexicon. May be repeated."),
]


def train(
    files: Files,
    output: Annotated[Path, Option("--output", "-o", metavar="MODEL", help="The file to write.")],
    task: TaskOption = Task.polarity,
    recipe: RecipeOption = RecipeName.default,
    resources: ResourcesOption = None,
    lexicon: LexiconOption = None,
    words: WordsOption = None,
    without: Annotated[
        list[str] | None,
        Option(metavar="PART", help="A feature family or lexicon to leave out. May be repeated."),
    ] = None,
    check: Annotated[
        bool | None,
        Option(help="Cross-validate when done. Default: yes, but for the paper recipe."),
    ] = None,
    seed: Annotated[int, Option(min=0, help="Seeds the folds and the tree.")] = 0,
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
    """Train a model on labelled texts."""
    from sail.estimators import SailClassifier
    from sail.evaluation.estimate import estimate
    from sail.io.labelled import read_labelled, task_for
    from sail.io.ownership import check_output
    from sail.lexicon.readers import read_words

    check_output(output, "model", force, [*files, *(lexicon or ()), *filter(None, [words])])
    data = read_labelled(
        files,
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
    classifier = SailClassifier(
        recipe.value,
        resources=resources,
        task=task_for(task.value, target_column),
        lexica=lexicon or (),
        words=read_words(words) if words else None,
        without=without or (),
        random_state=seed,
        n_jobs=jobs,
    )
    with progress(f"Training on {len(data.texts):,} texts"):
        classifier.fit(data.texts, data.labels, data.groups, data.spans, targets=data.targets)
    model = classifier.model_
    model.save(output)
    logging.getLogger("sail").info("Saved %s: %d features.", output, len(model.features))
    if check or (check is None and recipe != RecipeName.paper):
        with progress("Cross-validating"):
            verdict = estimate(
                classifier, data.texts, data.labels, data.groups, data.spans, data.targets
            )
        model.card["cross-validation"] = verdict
        model.save(output)
        print(f"Cross-validated: {verdict}")
