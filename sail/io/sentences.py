"""From a row for each post to a row for each of its sentences."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sail._core.arrays import Bools, Ints
from sail.io.arrow import as_text, flat
from sail.io.escapes import repaired
from sail.io.limits import BLOCK_BYTES
from sail.io.rows import Posts
from sail.text.batch import Batch, as_batch
from sail.text.sentences import Sentences, find_sentences

SENTENCE = "sail_sentence"
# A longer cell stands only beside its post's first sentence, or the output would be quadratic.
MAX_REPEATED_BYTES = 10_000


def by_sentence(posts: Posts, written: pa.Array) -> Iterator[Posts]:
    """Yield one or more batches of sentences. Their offsets count the characters of ``written``."""
    batch = as_batch(written)
    found = find_sentences(batch)
    texts = _cut(batch, found)
    sizes = np.diff(batch.offsets)[found.rows]
    is_repeat = np.diff(found.rows, prepend=-1) == 0
    is_long_repeat = is_repeat & (sizes > MAX_REPEATED_BYTES)
    # Rows are repeated, so one batch of posts could otherwise grow a hundredfold.
    batch_number = np.cumsum(np.minimum(sizes, MAX_REPEATED_BYTES)) // (4 * BLOCK_BYTES)
    bounds = [0, *np.flatnonzero(np.diff(batch_number)) + 1, len(texts)]
    for start, stop in pairwise(bounds):
        rows = _repeated(posts, found.rows[start:stop], is_long_repeat[start:stop])
        sentences = texts[start:stop]
        added = {
            SENTENCE: sentences,
            "sail_start": pa.array(found.starts[start:stop]),
            "sail_end": pa.array(found.ends[start:stop]),
        }
        yield rows._replace(texts=repaired(sentences), added=rows.added | added)


def _cut(batch: Batch, found: Sentences) -> pa.Array:
    """Return the sentences' texts. Arrow needs offsets in bytes, where ours count characters."""
    places = np.append(np.flatnonzero(batch.data & 0xC0 != 0x80), len(batch.data))
    text_starts = np.searchsorted(places, batch.offsets)[found.rows]
    characters = np.column_stack([text_starts + found.starts, text_starts + found.ends]).ravel()
    # Bytes that are not UTF-8 can put the two counts out of step.
    offsets = np.maximum.accumulate(places.take(np.append(characters, len(places)), mode="clip"))
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(batch.data)]
    with_gaps = pa.Array.from_buffers(pa.large_string(), len(characters), buffers)
    return with_gaps.take(np.arange(0, len(characters), 2)).cast(pa.string())


def _repeated(posts: Posts, rows: Ints, is_long_repeat: Bools) -> Posts:
    """Return these rows of the posts, without the long cells of those that repeat a long post."""
    long_posts, which = np.unique(rows[is_long_repeat], return_inverse=True)

    def repeated(column: pa.Array) -> pa.Array:
        sizes = pc.binary_length(as_text(column.take(long_posts))).fill_null(0).to_numpy()
        is_left_out = np.zeros(len(rows), bool)
        is_left_out[is_long_repeat] = sizes[which] > MAX_REPEATED_BYTES
        return column.take(pa.array(rows, mask=is_left_out))

    table = pa.table(
        [repeated(flat(column)) for column in posts.table.columns], posts.table.column_names
    )
    return posts._replace(
        table=table,
        records=None if posts.records is None or len(long_posts) else posts.records.take(rows),
        added={name: repeated(column) for name, column in posts.added.items()},
    )
