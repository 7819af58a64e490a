"""The ``sail`` command. These modules handle arguments only, and import the rest when run."""

import gc
import os
import sys
from typing import Annotated

import typer

from sail import __version__
from sail.cli import (
    ablate,
    classify,
    evaluate,
    explain,
    inspect,
    lexicon,
    optimise,
    sample,
    strength,
    topics,
    train,
)
from sail.cli._process import announce_compiling, hidden, running

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"sail {__version__}")
        raise typer.Exit


@app.callback()
def _sail(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """The sentiment of tweets: fast, accurate and explained."""
    if not {"-h", "--help"} & {*sys.argv}:  # it imports Numba
        announce_compiling()


for _command in (
    *(classify.classify, train.train, evaluate.evaluate, explain.explain, inspect.inspect),
    *(sample.sample, ablate.ablate, strength.strength, optimise.optimise, topics.topics),
):
    app.command()(_command)
app.add_typer(lexicon.app, name="lexicon")


def main() -> None:
    # Each figure is the CPU time that a trick saves, of the 1.2 s that a small file takes.
    # Importing makes many objects and no garbage, so collect less often (0.13 s).
    gc.set_threshold(100_000)
    # With the system's allocator, a million rows take 3% less time and 50 MB less memory.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # Arrow imports pandas if it can, and no command has a use for it (0.18 s).
    with running(), hidden("pandas"):
        try:
            app(prog_name="sail")
        finally:
            # Python would otherwise search all of Numba for garbage on its way out (0.34 s).
            gc.freeze()
