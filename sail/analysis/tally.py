"""A few numbers about every post, from which the shares of any grouping follow."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from hashlib import blake2b
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from sail._core.arrays import Floats, Ints, Keys
from sail._core.errors import SailError
from sail.analysis.groups import Groups, Name, group_sums, keys_within
from sail.analysis.ledger import Ledger
from sail.text.batch import Texts, as_batch
from sail.text.fingerprint import fingerprints

MAX_GROUPS = 100_000


def text_keys(texts: Texts, targets: Texts | None = None) -> Keys:
    """Return a key that copies share. A text counts anew for each target."""
    keys = fingerprints(as_batch(texts))
    if targets is None:
        return keys
    names = pa.array(as_batch(targets).strings(), pa.string()).dictionary_encode()
    digests = [blake2b(name.encode(), digest_size=8) for name in names.dictionary.to_pylist()]
    target_keys = np.frombuffer(b"".join(digest.digest() for digest in digests), "<u8")
    return keys_within(keys, target_keys[names.indices.to_numpy()])


class Grouping(NamedTuple):
    """A way to divide a tally's posts."""

    names: list[Name]
    field: str  # of the tally's records
    places: Ints  # for each value of that field, its group's place in the names


class DistinctTexts(NamedTuple):
    """A row for each text in each group that has it."""

    keys: Keys
    group: Ints
    copies: Ints
    probabilities: Floats  # the mean over its copies
    counted: Floats  # the share of its copies that got each label


class Tally:
    """Keeps each post's key, probabilities, group and hour, but not its text."""

    def __init__(self, n_classes: int) -> None:
        self.n_posts, self.n_classes = 0, n_classes
        self._groups, self._hours = Groups(), Groups()
        fields = [("key", "u8"), ("group", "i4"), ("hour", "i4"), ("p", "f8", (n_classes,))]
        self._ledger = Ledger(np.dtype(fields))

    def add(
        self,
        keys: Keys,
        probabilities: Floats,
        columns: Sequence[pa.Array] = (),
        hours: pa.Array | None = None,
    ) -> None:
        """Take a batch, with the ``columns`` that its posts are grouped by."""
        n = len(keys)
        records = np.empty(n, self._ledger.dtype)
        records["key"], records["p"] = keys, probabilities
        records["group"] = self._groups.number(columns, n)
        records["hour"] = self._hours.number(
            [pa.nulls(n, pa.int8()) if hours is None else hours], n
        )
        if len(self._groups) > MAX_GROUPS:
            raise SailError(
                f"Shares are limited to {MAX_GROUPS:,} groups: choose a column with fewer values."
            )
        self._ledger.add(records)
        self.n_posts += n

    def by_columns(self, *columns: int) -> Grouping:
        """Group by some of the columns. With none, all posts are in one group."""
        names, places = self._groups.merged(lambda name: tuple(name[at] for at in columns))
        return Grouping(names, "group", places)

    def by_time(self, start_of: Callable[[datetime], datetime]) -> Grouping:
        """Group by the start of a period. Posts without a date come last, under None."""
        names, places = self._hours.merged(lambda name: (name[0] and start_of(name[0]),))
        return Grouping(names, "hour", places)

    def distinct(self, grouping: Grouping) -> Iterator[DistinctTexts]:
        """Yield the posts in parts, with the copies of a text in a group joined."""
        for records in self._ledger.parts():
            keys, probabilities = records["key"], records["p"]
            group = grouping.places[records[grouping.field]]
            _, text, copies = np.unique(
                keys_within(keys, group), return_inverse=True, return_counts=True
            )
            one_copy = np.empty(len(copies), np.int64)
            one_copy[text] = np.arange(len(text))
            labels = np.eye(self.n_classes)[probabilities.argmax(1)]
            yield DistinctTexts(
                keys[one_copy],
                group[one_copy],
                copies,
                group_sums(probabilities, text, len(copies)) / copies[:, None],
                group_sums(labels, text, len(copies)) / copies[:, None],
            )

    def find(self, keys: Keys) -> tuple[Ints, Floats]:
        """Return how many posts have each of these keys, and their mean probabilities."""
        wanted, place = np.unique(keys, return_inverse=True)
        copies, sums = np.zeros(len(wanted), np.int64), np.zeros((len(wanted), self.n_classes))
        for records in self._ledger.parts():
            found = records[np.isin(records["key"], wanted)]
            text = np.searchsorted(wanted, found["key"])
            copies += np.bincount(text, minlength=len(wanted))
            sums += group_sums(found["p"], text, len(wanted))
        return copies[place], (sums / np.maximum(copies, 1)[:, None])[place]
