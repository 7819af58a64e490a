"""The ``sail`` command. These modules handle arguments only, and import the rest when run."""

import pkgutil
import sys
from importlib import import_module
from typing import Annotated

import typer

from sail.cli._process import announce_compiling, running

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"sail {version('sail-sentiment')}")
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


for _found in pkgutil.iter_modules(__path__):
    if not _found.name.startswith("_"):
        _module = import_module(f"sail.cli.{_found.name}")
        if hasattr(_module, "app"):
            app.add_typer(_module.app, name=_found.name)
        elif hasattr(_module, _found.name):
            app.command()(getattr(_module, _found.name))


def main() -> None:
    with running():
        app(prog_name="sail")
