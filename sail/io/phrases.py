"""The span of its text that each row of a phrase file is about."""

import re

import numpy as np
import pyarrow as pa

from sail._core.arrays import Ints
from sail._core.errors import SailError
from sail.io.arrow import as_text
from sail.io.cells import number
from sail.io.columns import key, listed
from sail.io.escapes import repaired


def has_offsets(table: pa.Table) -> bool:
    return {"start", "end"} <= set(map(key, table.column_names))


def find_spans(table: pa.Table, texts: pa.Array, where: str) -> Ints:
    """Character offsets, n x 2; -1 where the row marks nothing in its text."""
    columns = {key(name): name for name in table.column_names}
    for names, locate in (
        (("firstword", "lastword"), _by_words),
        (("start", "end"), _by_offsets),
        (("phrase",), _by_phrase),
        (("selectedtext",), _by_phrase),
    ):
        if all(name in columns for name in names):
            cells = (as_text(table[columns[name]]).fill_null("") for name in names)
            marks = [repaired(column).to_pylist() for column in cells]
            spans = [
                locate(*row) or (-1, -1) for row in zip(texts.to_pylist(), *marks, strict=True)
            ]
            return np.array(spans, np.int64).reshape(-1, 2)
    raise SailError(
        f"{where} marks no phrases: it needs a column phrase, or start and end, or first_word and "
        f"last_word. Its columns are {listed(table.column_names)}."
    )


def _by_words(text: str, first: str, last: str) -> tuple[int, int] | None:
    words = text.split(" ")
    low, high = number(first), number(last)
    if low is None or high is None or not 0 <= low <= high or low >= len(words):
        return None
    return sum(map(len, words[: int(low)])) + int(low), len(" ".join(words[: int(high) + 1]))


def _by_offsets(text: str, start: str, end: str) -> tuple[int, int] | None:
    low, high = number(start), number(end)
    if low is None or high is None or not 0 <= low <= high <= len(text):
        return None
    return int(low), int(high)


def _by_phrase(text: str, phrase: str) -> tuple[int, int] | None:
    phrase = phrase.strip()
    pattern = re.escape(phrase).replace("`", "['`]")
    found = re.search(rf"(?<!\w){pattern}(?!\w)", text, re.IGNORECASE) or re.search(pattern, text)
    return found.span() if found and (phrase or not text.strip()) else None
