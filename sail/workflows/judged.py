"""The posts of a scored batch that got a label, as shares and samples need them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa

from sail._core.arrays import Floats, Ints, Keys
from sail._core.errors import SailError
from sail.analysis.tally import text_keys
from sail.batch.job import SKIPPED
from sail.io.arrow import flat, mask, strings
from sail.io.rows import Posts, ReadOptions
from sail.model import Model
from sail.text.batch import Texts, as_batch
from sail.text.targets import Target
from sail.workflows.classify import classifying

By = Mapping[str, Iterable[Any]]  # columns of groups, by name


class Judged(NamedTuple):
    table: pa.Table
    texts: pa.Array
    targets: pa.Array | None
    keys: Keys  # copies share one
    probabilities: Floats

    @classmethod
    def of(cls, posts: Posts, classes: Sequence[str]) -> Self:
        rows = mask(posts.added[SKIPPED].is_null())
        texts = posts.texts.filter(rows)
        targets = _targets(posts)
        targets = None if targets is None else targets.filter(rows)
        return cls(
            posts.table.filter(rows),
            texts,
            targets,
            text_keys(texts, targets),
            np.column_stack([posts.added[f"sail_p_{name}"].filter(rows) for name in classes]),
        )

    def about(self, posts: Posts, model: Model, targets: Sequence[Target]) -> tuple["Judged", Ints]:
        """Return a row for each post and each of the ``targets`` that it names, and its place."""
        has_label = mask(posts.added[SKIPPED].is_null())
        is_named = [mask(posts.added[f"sail_about_{each.name}"].is_valid()) for each in targets]
        rows, which = np.nonzero(np.column_stack(is_named)[has_label])
        texts, names = self.texts.take(rows), strings([each.name for each in targets]).take(which)
        # The output has only a label and a score for each target, and shares need probabilities.
        probabilities = np.empty((len(rows), len(model.classes_)))
        for at in np.unique(which):
            own = which == at
            probabilities[own] = model.predict_proba(texts.filter(own), targets=targets[at])
        keys = text_keys(texts, names)
        return Judged(self.table.take(rows), texts, names, keys, probabilities), rows


def judged_texts(
    model: Model, texts: Texts, targets: Texts | None, by: By
) -> tuple[Judged, dict[str, pa.Array]]:
    """Classify texts in memory. Return those that got a label, and their groups."""
    if not isinstance(by, Mapping):
        raise SailError("by is a dict of columns, as in by={'shop': shops}.")
    column = strings(as_batch(texts).strings())
    groups = {name: strings(list(map(_group, values))) for name, values in by.items()}
    names = None if targets is None else _target_names(targets, len(column))
    for name, values in (groups | {"targets": names}).items():
        if values is not None and len(values) != len(column):
            raise SailError(f"There are {len(column):,} texts, but {name} has {len(values):,}.")
    options = ReadOptions(target_column=None if targets is None else "target")
    posts = Posts(pa.table(groups or {"text": column}), None, column, targets=names)
    judged = Judged.of(classifying(model, options).scored(posts), model.classes_.tolist())
    return judged, {name: flat(judged.table[name]) for name in by}


def _target_names(targets: Texts, n_texts: int) -> pa.Array:
    return strings([targets] * n_texts if isinstance(targets, str) else as_batch(targets).strings())


def _group(value: object) -> str:
    return "" if value is None or str(value) in ("nan", "<NA>", "NaT") else str(value)


def _targets(posts: Posts) -> pa.Array | None:
    """Return what each row's label is about, where that is not its whole text."""
    if posts.spans is None:
        return posts.targets
    phrases = zip(posts.texts.to_pylist(), posts.spans.tolist(), strict=True)
    return pa.array([text[start:end] for text, (start, end) in phrases], pa.string())
