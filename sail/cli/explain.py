"""``sail explain``."""

import json
import re
import sys
from typing import Annotated

from typer import Argument, Option

from sail._core.errors import SailError
from sail.cli._model import load_model
from sail.cli._options import JsonOption, ModelOption, PriorsOption, WordsOption


def explain(
    text: Annotated[str, Argument(metavar="TEXT", help="A text, in quotes; - is standard input.")],
    model: ModelOption = None,
    phrase: Annotated[
        str | None,
        Option("--phrase", metavar="WORDS", help="Explain the polarity of this part of the text."),
    ] = None,
    words: WordsOption = None,
    priors: PriorsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show why a text gets its label."""
    from sail.model.explanation.terminal import show

    if text == "-":
        text = sys.stdin.read().removesuffix("\n")
    span = None if phrase is None else _find(phrase, text)
    loaded = load_model(model, "phrase" if span else "polarity", words, priors)
    explanation = loaded.explain(text, span)
    if as_json:
        print(json.dumps(explanation.to_dict(), indent=2))
    else:
        show([explanation])


def _find(phrase: str, text: str) -> tuple[int, int]:
    """The first place where the phrase stands as whole words."""
    found = re.search(rf"(?<!\w){re.escape(phrase)}(?!\w)", text, re.IGNORECASE)
    if not phrase.strip() or not found:
        raise SailError(f"The text does not contain the words {phrase!r}.")
    return found.span()
