"""HTML templates. Every value that they show is escaped."""

from functools import cache

from jinja2 import Environment, PackageLoader, PrefixLoader, StrictUndefined

from sail.model.explanation.colours import colours


@cache
def templates(*packages: str) -> Environment:
    """The ``templates`` folders of these packages of sail, as ``package/file``."""
    environment = Environment(
        loader=PrefixLoader(
            {name.split(".")[-1]: PackageLoader(f"sail.{name}") for name in packages}
        ),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(colours=colours, zip=zip)
    return environment
