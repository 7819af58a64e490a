"""Reading each row's target from the column that the user named."""

import logging
from collections.abc import Iterable, Iterator

import pyarrow as pa
import pyarrow.compute as pc

from sail._core.errors import SailError
from sail.io.arrow import mask
from sail.io.escapes import repaired
from sail.io.fields import Fields
from sail.io.rows import Posts, ReadLog
from sail.text.targets import MAX_NAME_LENGTH, named

# This many batches of JSON records may go by before one of them has the key.
MAX_WAITING_BATCHES = 16
_MISSING = pa.array(["na", "n/a", "nan", "none", "null"])  # as R, pandas and people write it


def with_targets(batches: Iterable[Posts], column: str, log: ReadLog) -> Iterator[Posts]:
    """Yield the batches with their targets, which are empty where a row has none.

    Many tools leave a null out of a JSON record, so the first records may all lack the key.
    """
    waiting: list[Posts] = []
    no_column: SailError | None = None
    for posts in batches:
        if not len(posts.texts):  # A dump's first records may be notices.
            yield _without_targets(posts)
            continue
        try:
            cells = Fields(posts.table).chosen(column, log.name)
        except SailError as error:
            if posts.records is None or len(waiting) == MAX_WAITING_BATCHES:
                raise
            waiting.append(posts)
            no_column = error
            continue
        yield from map(_without_targets, waiting)
        waiting, no_column = [], None
        _check_is_flat(posts.table, column, log.name)
        yield posts._replace(targets=_names(cells, posts.texts, log))
    if no_column:
        raise no_column


def _without_targets(posts: Posts) -> Posts:
    return posts._replace(targets=pa.repeat("", len(posts.texts)))


def _check_is_flat(table: pa.Table, column: str, where: str) -> None:
    cells = Fields(table).get(column)
    if cells is not None and pa.types.is_nested(cells.type):
        raise SailError(
            f"In {where}, {column!r} holds lists or objects, but a row has one target: give "
            "`target_column` a path such as 'user.name', or find several targets with `about`."
        )


def _names(cells: pa.Array, texts: pa.Array, log: ReadLog) -> pa.Array:
    """Clean the cells. One such as NA is a name only where its text has it too."""
    names = pc.utf8_trim_whitespace(repaired(cells.fill_null("")))
    is_too_long = mask(pc.greater(pc.utf8_length(names), MAX_NAME_LENGTH))
    if is_too_long.any():
        note = f"a cell of over {MAX_NAME_LENGTH} characters is no name, so its row has no target"
        log.note(f"{log.name}: {note}.", logging.WARNING)
    is_doubtful = mask(pc.is_in(pc.ascii_lower(names), _MISSING))
    is_missing = is_too_long.copy()
    if is_doubtful.any():
        is_missing[is_doubtful] = ~named(texts.filter(is_doubtful), names.filter(is_doubtful))
    return pc.if_else(is_missing, "", names)
