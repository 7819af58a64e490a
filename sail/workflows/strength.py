"""``sail strength`` as one call."""

import os
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow.compute as pc

from sail._core.paths import FilePath
from sail.batch.job import SKIPPED, Job
from sail.batch.run import Outcome, run
from sail.io.arrow import mask
from sail.io.ownership import check_not_input
from sail.io.rows import Posts, ReadOptions
from sail.io.sources import Paths
from sail.strength.model import StrengthModel
from sail.strength.rules import preset as preset_rules


def strength_files(
    files: Paths = (),
    output: FilePath | None = None,
    *,
    data: FilePath | None = None,
    preset: str = "default",
    rules: Mapping[str, Any] | None = None,
    words: Mapping[str, float] | FilePath | None = None,
    scales: Sequence[str] = (),
    trace: bool = False,
    texts: Sequence[str] = (),
    format: str | None = None,
    exact: bool = False,
    force: bool = False,
    text_column: str | None = None,
    encoding: str | None = None,
    header: int | None = None,
    drop_retweets: bool = False,
    language: str | None = None,
    n_jobs: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[float], None] = lambda steps: None,
) -> Outcome:
    """Rate how positive and how negative every post in some files is, as ``sail strength`` does.

    Parameters
    ----------
    files : path or sequence of paths
        Files, folders or globs. The default is standard input.
    output : path, optional
        A file, whose extension picks the format, or a folder for one file per input.
        The default is standard output.
    data : path, optional
        A folder of word lists in SentiStrength's layout. The default is the bundled lists.
    preset : {"default", "paper"}
        "paper" gives the rules as they were published.
    rules : dict, optional
        Changes to the preset, such as ``{"questions": True}``.
    words : dict or path, optional
        Your own terms, each with a valence from -4 to 4.
    scales : sequence of {"trinary", "binary", "summed"}
        Add a column with one number for each of these.
    trace : bool
        Add a column that says what each word and rule did.
    texts, format, exact, force, text_column, encoding, header, drop_retweets, language
        What is read and how it is written, as in `classify_files`.
    n_jobs, scheduler, progress
        How the work is run, as in `classify_files`.

    Returns
    -------
    Outcome
        ``n_rows`` counts the rows written, and ``skipped`` those without strengths, by reason.
        ``problems`` names each record or file that was left out.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     _ = Path(folder, "in.csv").write_text("id,text\\n1,what a great match\\n2,\\n")
    ...     strength_files(f"{folder}/in.csv", f"{folder}/out.csv", scales=["trinary"])
    Outcome(n_rows=2, skipped={'no text': 1}, problems=[], dropped={})
    """
    model = open_lists(data, preset, rules, words)
    if output:
        lists = list(Path(data).iterdir()) if data else []
        own_words = [Path(words)] if isinstance(words, str | os.PathLike) else []
        check_not_input([Path(output)], lists + own_words)
    options = ReadOptions(text_column, encoding, header, drop_retweets, language)
    settings = (model, [scales] if isinstance(scales, str) else list(scales), trace)
    return run(
        Job(partial(_columns, *settings), settings, options, exact),
        files,
        output,
        texts=texts,
        format=format,
        force=force,
        n_jobs=n_jobs,
        scheduler=scheduler,
        progress=progress,
    )


def open_lists(
    data: FilePath | None,
    preset: str,
    rules: Mapping[str, Any] | None,
    words: Mapping[str, float] | FilePath | None,
) -> StrengthModel:
    """The model of a folder's lists, under the changed preset and with the user's own words."""
    model = StrengthModel.open(data, preset_rules(preset).changed(rules or {}))
    if isinstance(words, str | os.PathLike):
        from sail.lexicon.readers import read_words

        words = read_words(words)
    return model.with_words(words) if words else model


def _columns(
    model: StrengthModel, scales: Sequence[str], trace: bool, posts: Posts
) -> dict[str, Any]:
    """Word lists may be in any language, so only empty texts are skipped."""
    is_empty = mask(pc.or_(pc.equal(posts.texts, ""), pc.utf8_is_space(posts.texts)))
    reasons = np.full(len(is_empty), None, object)
    reasons[is_empty] = "no text"
    return {**model.columns(posts.texts, scales=scales, trace=trace), SKIPPED: reasons}
