"""The ``sail`` command. These modules handle arguments only, and import the rest when run."""

import pkgutil
from importlib import import_module

import typer

app = typer.Typer(no_args_is_help=True, add_completion=False, help="The sentiment of tweets.")


def main() -> None:
    for found in pkgutil.iter_modules(__path__):
        if not found.name.startswith("_"):
            module = import_module(f"sail.cli.{found.name}")
            if hasattr(module, "app"):
                app.add_typer(module.app, name=found.name)
            elif hasattr(module, found.name):
                app.command()(getattr(module, found.name))
    app()
