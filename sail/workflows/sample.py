"""``sail sample`` as one call, for files and for texts."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from sail._core.errors import SailError
from sail._core.paths import FilePath
from sail.analysis.sampling import Sampler, weights_for_shares
from sail.analysis.sheets import DRAW, Draw, SheetLike, read_rows
from sail.batch.run import watch
from sail.io.dates import PERIODS
from sail.io.output import format_of, writing
from sail.io.ownership import check_output, kind_of
from sail.io.rows import Posts, ReadOptions, logger
from sail.io.sources import Paths, Source
from sail.model import Model, load
from sail.reports.prose import counted
from sail.text.batch import Texts
from sail.workflows.about import About, about_targets, loaded_model
from sail.workflows.classify import classifying
from sail.workflows.grouping import Grouping
from sail.workflows.judged import By, Judged, judged_texts

MAX_ROWS = 100_000


def sample(
    texts: Texts,
    n: int = 200,
    *,
    purpose: str = "shares",
    by: By | None = None,
    targets: Texts | None = None,
    seed: int = 0,
    labels: SheetLike | None = None,
    model: Model | None = None,
) -> dict[str, list[Any]]:
    """Draw a sheet of distinct texts to label. It shows no prediction.

    Parameters
    ----------
    texts : list or column of str
    n : int
        The number of texts to draw, if there are as many.
    purpose : {"shares", "training"}
        A random sample, which `shares` takes once it is labelled, or texts to train a model on.
    by : dict of columns, optional
        Each text's groups, as in ``{"shop": shops}``. Small groups then get more than their share.
    targets : str or column of str, optional
        One name, or one for each text. The sheet then shows the ``target`` to judge.
    seed : int
        With the same seed, a larger sheet holds all the texts of a smaller one.
    labels : path, dict or data frame, optional
        An earlier sheet, whose labels are copied to the new one.
    model : Model, optional
        The default is the bundled model, or with targets the bundled target model.

    Returns
    -------
    dict
        The columns ``text``, ``label`` and ``sail_draw``. Pass them to ``pandas.DataFrame``.

    Examples
    --------
    >>> sample(["what a great match", "so fed up", "RT what a great match"], n=5)["label"]
    ['', '']
    """
    model = model or load(task="polarity" if targets is None else "target")
    sheet = _NewSheet(model, n, purpose, seed, labels)
    judged, groups = judged_texts(model, texts, targets, by or {})
    sheet.add(judged, list(groups.values()))
    return sheet.table().to_pydict()


def sample_files(
    files: Paths = (),
    output: FilePath | None = None,
    *,
    n: int = 200,
    purpose: str = "shares",
    by: str | Sequence[str] = (),
    seed: int = 0,
    labels: FilePath | None = None,
    model: Model | FilePath | None = None,
    format: str | None = None,
    exact: bool = False,
    force: bool = False,
    text_column: str | None = None,
    target_column: str | None = None,
    about: About = (),
    encoding: str | None = None,
    header: int | None = None,
    drop_retweets: bool = False,
    language: str | None = None,
    any_language: bool = False,
    sentences: bool = False,
    date_column: str | None = None,
    date_format: str | None = None,
    timezone: str | None = None,
    n_jobs: int | None = None,
    progress: Callable[[float], None] = lambda steps: None,
) -> int:
    """Write a sheet of posts to label, in one pass over files of any size, as ``sail sample`` does.

    ``n``, ``purpose``, ``seed`` and ``labels`` are as in `sample`, and the other parameters as in
    `classify_files`. Without ``force``, only a sheet that has no label yet is replaced.
    With ``about``, each row is a post and one of those targets that it names.

    Returns
    -------
    int
        The number of rows on the sheet.
    """
    targets = about_targets(about)
    model = loaded_model(model, has_targets=bool(targets) or target_column is not None)
    sheet = _NewSheet(model, n, purpose, seed, labels, is_about=bool(targets))
    path = None if output in (None, "-") else Path(str(output))
    format = format_of(path, format or (None if path else "csv"))
    if path:
        is_replaceable = force or _is_blank_sheet(path, model)
        check_output(path, "blank sheet", is_replaceable, [Path(labels)] if labels else [])
    grouping = Grouping(by, date_column, date_format, timezone)
    grouping.wants_dates = bool(PERIODS.keys() & grouping.by)

    def add(posts: Posts) -> None:
        judged = Judged.of(posts, model.classes_.tolist())
        if targets:
            judged, _ = judged.about(posts, model, targets)
        if len(judged.keys):
            _, groups = grouping.of(judged.table)
            sheet.add(judged, list(groups.values()))

    options = ReadOptions(
        text_column,
        encoding,
        header,
        drop_retweets,
        language,
        phrases=model.task == "phrase",
        target_column=target_column,
        sentences=sentences,
    )
    job = classifying(model, options, about=targets, any_language=any_language)
    watch(job, files, add, n_jobs=n_jobs, progress=progress, written=[path] if path else [])
    if targets and not sheet.sampler.n_posts:
        raise SailError("No post names a target of `about`, so there is nothing to draw.")
    table = sheet.table()
    with writing(path, format, steady=True, exact=exact) as write:
        write(Posts(table, None, pa.nulls(len(table))))
    classes = ", ".join(map(str, model.classes_))
    logger.info(f"Drew {counted(len(table), 'text')}. Fill in each label with one of {classes}.")
    return len(table)


class _NewSheet:
    def __init__(
        self,
        model: Model,
        n: int,
        purpose: str,
        seed: int,
        earlier: SheetLike | None,
        is_about: bool = False,
    ) -> None:
        if purpose not in ("shares", "training"):
            raise SailError(f"A sheet is for shares or training, not for {purpose!r}.")
        if not 1 <= n <= MAX_ROWS:
            raise SailError(f"A sheet has from 1 to {MAX_ROWS:,} rows, not {n:,}.")
        if seed < 0:
            raise SailError("`seed` is a whole number from 0 up.")
        self.purpose, self.sampler = purpose, Sampler(n, seed)
        self.is_about = is_about
        self.marked = "phrase" if model.task == "phrase" else "target"
        classes = [str(name) for name in model.classes_]
        _, rows = ("", {}) if earlier is None else read_rows(earlier, classes, model.task)
        self.labels = {draw.key: classes[at] for draw, at in rows.items() if at is not None}

    def add(self, judged: Judged, strata: list[pa.Array]) -> None:
        rows = {"text": judged.texts}
        if judged.targets is not None:
            rows[self.marked] = judged.targets
        if self.is_about:  # Each target gets its own figure, so each needs enough labels.
            strata = [*strata, judged.targets]
        if self.purpose == "shares":
            weights = weights_for_shares(judged.probabilities)
        else:
            # Strata by the model's label give a rare class more examples. Favouring doubtful posts
            # as well, which is the usual advice, gained nothing on the development sets.
            weights = np.ones(len(judged.keys))
            strata = [*strata, pa.array(judged.probabilities.argmax(1))]
        self.sampler.add(pa.table(rows), judged.keys, weights, strata)

    def table(self) -> pa.Table:
        rows, keys, one_in = self.sampler.draw()
        if n_lost := len(self.labels.keys() - keys):
            logger.warning(
                f"{n_lost:,} labelled texts of the earlier sheet were not drawn again. To keep "
                "them all, draw more from the same files, with the same `seed` and `by`."
            )
        n_posts = self.sampler.n_posts
        purpose = "about" if self.is_about and self.purpose == "shares" else self.purpose
        draws = [Draw(purpose, key, n_posts, rate) for key, rate in zip(keys, one_in, strict=True)]
        labels = [self.labels.get(key, "") for key in keys]
        return rows.append_column("label", [labels]).append_column(DRAW, [list(map(str, draws))])


def _is_blank_sheet(path: Path, model: Model) -> bool:
    with suppress(SailError):
        if path.is_file() and kind_of(Source(path)) == "sheet":
            _, rows = read_rows(path, model.classes_.tolist(), model.task)
            return all(label is None for label in rows.values())
    return False
