"""``sail optimise``."""

import logging
from pathlib import Path
from typing import Annotated

from typer import Option

from sail._core.errors import SailError
from sail.cli import _options as shared
from sail.cli.strength import DataOption, PresetOption, RuleOption


def optimise(
    files: shared.Files,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="DIR", help="A new folder for the lists.")
    ] = None,
    data: DataOption = None,
    preset: PresetOption = "default",
    rule: RuleOption = None,
    words: shared.WordsOption = None,
    objective: Annotated[
        str, Option(metavar="exact|correlation", help="What to improve. The paper's is exact.")
    ] = "exact",
    min_gain: Annotated[
        float | None, Option(metavar="N", help="Keep a step that gains this much (exact: 2).")
    ] = None,
    folds: Annotated[
        int | None, Option(min=2, metavar="N", help="Cross-validate, and print the measures.")
    ] = None,
    seed: Annotated[int, Option(min=0, help="Seeds the folds and the order of the terms.")] = 0,
    text_column: shared.TextColumnOption = None,
    positive_column: Annotated[
        str | None, Option(metavar="COLUMN", help="The positive strengths, 1 to 5.")
    ] = None,
    negative_column: Annotated[
        str | None, Option(metavar="COLUMN", help="The negative strengths, -1 to -5 or 1 to 5.")
    ] = None,
    encoding: shared.EncodingOption = None,
) -> None:
    """Tune the word lists of `sail strength` to texts that people have rated."""
    import numpy as np

    from sail.strength import optimiser
    from sail.strength.corpus import read_strengths
    from sail.strength.lists import require_no_lists
    from sail.strength.measures import comparison
    from sail.strength.rules import parse
    from sail.workflows.strength import open_lists

    if output is None and folds is None:
        raise SailError("Name a new folder with -o DIR, or cross-validate with --folds 10.")
    if output:
        require_no_lists(output)
    search = optimiser.search_for(objective, min_gain)
    model = open_lists(data, preset, parse(rule or []), words)
    texts, sizes = read_strengths(files, text_column, (positive_column, negative_column), encoding)
    corpus = optimiser.IndexedTexts.of(model, texts)
    if folds:
        held_out = optimiser.cross_validate(model, corpus, sizes, search, folds, seed)
        print(comparison({"as given": model.predict(texts), "optimised": held_out}, sizes))
    if output:
        rng = np.random.default_rng(seed)
        valences = optimiser.optimise(corpus, sizes, model.valences, model.settings, search, rng)
        model.with_valences(valences).lists.write(output)
        changed = len(model.changes(valences))
        logging.getLogger("sail").info(f"{output}: {changed:,} changed, from {len(texts):,} texts.")
