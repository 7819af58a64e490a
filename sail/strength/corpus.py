"""Files of texts that people have given a positive and a negative strength."""

import numpy as np

from sail._core.arrays import Floats
from sail._core.errors import SailError
from sail.io.arrow import as_text
from sail.io.cells import number
from sail.io.columns import ColumnRole, choose
from sail.io.reader import read_posts
from sail.io.rows import ReadLog, ReadOptions
from sail.io.sources import Paths, find_sources

_SIDES = tuple(
    ColumnRole(
        f"{side} strength",
        f"`{side}_column`",
        (rf"(mean|gold)?({side}|{side[:3]})(strength|score)?", rf"(?!sail).*{side}.*"),
    )
    for side in ("positive", "negative")
)


def read_strengths(
    files: Paths,
    text_column: str | None = None,
    columns: tuple[str | None, str | None] = (None, None),
    encoding: str | None = None,
) -> tuple[list[str], Floats]:
    """The texts, and their two strengths as sizes from 1 to 5. Unrated rows are skipped."""
    named = tuple(name for name in columns if name)
    reading = ReadOptions(text_column, encoding, labelled=True, other_columns=named)
    texts, sizes = [], []
    for source in find_sources(files):
        log, row = ReadLog(str(source)), 0
        for rows in read_posts(source, reading, log):
            names = [
                choose(rows.table.column_names, side, wanted, str(source))
                for side, wanted in zip(_SIDES, columns, strict=True)
            ]
            cells = (as_text(rows.table[name]).fill_null("").to_pylist() for name in names)
            for text, up, down in zip(rows.texts.to_pylist(), *cells, strict=True):
                row += 1
                if not (up + down).strip():
                    log.skip("no strengths")
                    continue
                size = number(up) or 0, abs(number(down) or 0)
                if not 1 <= min(size) <= max(size) <= 5:
                    raise SailError(
                        f"{source}, record {row}: expected a positive strength from 1 to 5 and a "
                        f"negative one from -1 to -5 (or 1 to 5), not {up!r:.20} and {down!r:.20}."
                    )
                texts.append(text)
                sizes.append(size)
        log.sum_up()
    if not texts:
        raise SailError("No row has strengths.")
    return texts, np.array(sizes, float)
