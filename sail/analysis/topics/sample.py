"""A random sample of the distinct posts in a stream, of a bounded size."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa

from sail.text.batch import as_batch
from sail.text.fingerprint import fingerprints

SAMPLE_BYTES = 4_000_000  # about 40,000 tweets


def distinct_sample(tables: Iterable[pa.Table], schema: pa.Schema) -> pa.Table:
    """Keep the first row of each ``text`` with the lowest fingerprints, until the sample is full.

    A fingerprint is a hash that copies share, so a post is no likelier to be drawn for having
    been reposted, and the sample is the same however the stream is cut up.
    """
    sample, keys = schema.empty_table(), np.empty(0, np.uint64)
    sizes, limit = np.empty(0, np.int64), np.iinfo(np.uint64).max
    for table in tables:
        batch = as_batch(table["text"])
        new_keys = fingerprints(batch)
        rows = np.flatnonzero(new_keys < np.uint64(limit))
        keys, order = np.unique(np.append(keys, new_keys[rows]), return_index=True)
        sizes = np.append(sizes, np.diff(batch.offsets)[rows])[order]
        n_kept = sizes.cumsum().searchsorted(SAMPLE_BYTES, "right")
        if n_kept < len(keys):
            limit = int(keys[n_kept])
        sample = pa.concat_tables([sample, table.take(rows)]).take(order[:n_kept])
        keys, sizes = keys[:n_kept], sizes[:n_kept]
    return sample
