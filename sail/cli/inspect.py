"""``sail inspect``."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from sail.cli._model import load_model
from sail.cli._options import JsonOption, Task, TaskOption


def inspect(
    model: Annotated[
        Path | None, Argument(metavar="[MODEL]", help="A model file. Default: the bundled model.")
    ] = None,
    task: TaskOption = Task.polarity,
    features: Annotated[bool, Option("--features", help="Also list every feature.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Show a model's card, its selected features and its tree."""
    from sail.model.explanation.terminal import show
    from sail.reports.inspection import inspection, inspection_tables

    found = inspection(load_model(model, task))
    if as_json:
        print(json.dumps(found, indent=2))
    else:
        show(inspection_tables(found, features))
