"""``sail explain``."""

import json
import logging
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
    target: Annotated[
        str | None,
        Option(
            "--target",
            "--about",
            metavar="NAME[=ALIAS,...]",
            help="Explain the sentiment towards it.",
        ),
    ] = None,
    phrase: Annotated[
        str | None,
        Option(
            "--phrase",
            metavar="WORDS",
            help="Explain the tone of these words themselves; see --target.",
        ),
    ] = None,
    words: WordsOption = None,
    priors: PriorsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show why a text gets its label."""
    from sail.model.explanation.explanation import SHOWN_CHARACTERS
    from sail.model.explanation.terminal import show

    if text == "-":
        text = sys.stdin.read().removesuffix("\n")
    if phrase is not None and target is not None:
        raise SailError("Give --phrase or --target, not both.")
    note = logging.getLogger("sail").info
    if target is not None:
        from sail.text.targets import named
        from sail.workflows.about import parsed_target

        wanted = parsed_target(target)
        explanation = load_model(model, "target", words, priors).explain(text, target=wanted)
        if not named([text], wanted)[0]:
            note(f"The text never names {wanted.name!r}, so the answer is the whole text's.")
    elif phrase is not None:
        span = _find(phrase, text)
        explanation = load_model(model, "phrase", words, priors).explain(text, span)
        note("--phrase judges the words themselves. For what is said about them, use --target.")
    else:
        explanation = load_model(model, "polarity", words, priors).explain(text)
    if as_json:
        # Indenting takes Python's slow encoder, so a very long text is printed on one line.
        indent = 2 if len(text) <= SHOWN_CHARACTERS else None
        print(json.dumps(explanation.to_dict(), indent=indent))
    else:
        show([explanation])


def _find(phrase: str, text: str) -> tuple[int, int]:
    """The first place where the phrase stands as whole words."""
    found = re.search(rf"(?<!\w){re.escape(phrase)}(?!\w)", text, re.IGNORECASE)
    if not phrase.strip() or not found:
        raise SailError(f"The text does not contain the words {phrase!r}.")
    return found.span()
