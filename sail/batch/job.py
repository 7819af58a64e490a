"""What is done to each batch of posts."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from sail._core.arrays import Bools
from sail._core.errors import SailError
from sail.io.arrow import strings
from sail.io.reader import read_posts
from sail.io.rows import Posts, ReadLog, ReadOptions
from sail.io.sentences import by_sentence
from sail.io.sources import Source

SKIPPED = "sail_skipped"


class Job(NamedTuple):
    """``score`` gives the columns to add. It sees whole rows, so it may read more than the text.

    Where its column ``sail_skipped`` gives a reason, the row's other results are made null. A
    column that is already an Arrow array is taken as it is.
    """

    score: Callable[[Posts], dict[str, Any]]
    identity: tuple[Any, ...]  # the model, which has a digest, and the settings that it scores with
    options: ReadOptions = ReadOptions()
    exact: bool = False  # CSV is written without the guard against formulas

    @property
    def digest(self) -> str:
        """Tells this job's results from any other's. It reads the whole model."""
        model, *settings = self.identity
        return repr((model.digest, settings, self.options, self.exact))

    def scored(self, posts: Posts) -> Posts:
        columns = self.score(posts)
        reasons = pa.array(columns.pop(SKIPPED), pa.string())
        skipped = reasons.is_valid().to_numpy(zero_copy_only=False)
        added = {name: _column(values, skipped) for name, values in columns.items()}
        return posts._replace(added=posts.added | added | {SKIPPED: reasons})

    def batches(self, source: Source, log: ReadLog) -> Iterator[Posts]:
        """The source's posts. If it has none, one empty batch, for the output's columns."""
        empty = next(self.given([]))
        for posts in read_posts(source, self.options, log):
            if len(posts.texts):
                yield posts
            else:
                empty = posts
        if not log.kept:
            yield empty

    def given(self, texts: list[str]) -> Iterator[Posts]:
        """One or more batches of posts that have nothing but these texts."""
        column, spans, targets = strings(texts), None, None
        if self.options.phrases:  # each text is a phrase by itself
            spans = np.array([(0, len(text)) for text in texts], np.int64).reshape(-1, 2)
        if self.options.target_column is not None:
            if texts:
                raise SailError("Texts have no `target_column`: name their targets with `about`.")
            targets = column
        posts = Posts(pa.table({"text": column}), None, column, spans, targets=targets)
        return by_sentence(posts, column) if self.options.sentences else iter([posts])


def _column(values: Any, skipped: Bools) -> pa.Array:
    if isinstance(values, pa.Array):
        return values
    return pa.array(values, pa.string() if values.dtype.kind in "OU" else None, mask=skipped)
