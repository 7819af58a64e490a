"""What is done to each batch of posts."""

import logging
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from sail._core.arrays import Floats
from sail.io.arrow import strings
from sail.io.reader import read_rows
from sail.io.rows import Posts, ReadLog, ReadOptions
from sail.io.sources import Source

_LANGUAGE_SAMPLE = 50  # texts a batch


class Job(NamedTuple):
    score: Callable[..., dict[str, Any]]  # from texts, and spans if there are any, to columns
    identity: tuple[Any, ...]  # the model, which has a digest, and the settings that it scores with
    reading: ReadOptions = ReadOptions()
    english_share: Callable[[pa.Array], Floats] | None = None

    @property
    def digest(self) -> str:
        """Tells this job's results from any other's. It reads the whole model."""
        model, *settings = self.identity
        return repr((" ".join(map(str, [model.digest, *settings])), self.reading))

    def scored(self, rows: Posts) -> Posts:
        columns = (
            self.score(rows.texts) if rows.spans is None else self.score(rows.texts, rows.spans)
        )
        added = {
            name: pa.array(values, pa.string() if values.dtype.kind in "OU" else None)
            for name, values in columns.items()
        }
        return rows._replace(added=rows.added | added)

    def batches(self, source: Source, tally: ReadLog) -> Iterator[Posts]:
        """The source's posts. If it has none, one empty batch, for the output's columns."""
        empty = self.given([])
        english = foreign = 0
        for rows in read_rows(source, self.reading, tally):
            if not len(rows.texts):
                empty = rows
                continue
            yield rows
            if self.english_share:
                step = 1 + len(rows.texts) // _LANGUAGE_SAMPLE
                shares = self.english_share(rows.texts.take(np.arange(0, len(rows.texts), step)))
                english += step * int(np.sum(shares > 0.5))
                foreign += step * int(np.sum(shares <= 0.5))
        if not tally.kept:
            yield empty
        if foreign > english + 1:
            tally.note(
                f"{source} is mostly not in English, the only language that sail reads "
                "(--language en keeps the posts that are marked as English).",
                logging.WARNING,
            )

    def given(self, texts: list[str]) -> Posts:
        column = strings(texts)
        spans = None
        if self.reading.phrases:  # each text is a phrase by itself
            spans = np.array([(0, len(text)) for text in texts], np.int64).reshape(-1, 2)
        return Posts(pa.table({"text": column}), None, column, spans)
