"""Multi-word expressions: adjacent words, the leftmost first and then the longest."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from sail._core.archive import Packed, checked
from sail._core.arrays import Ints, Keys, Records
from sail._core.kernel import as_index, step
from sail.text.keys import (
    MISSING,
    Index,
    Key,
    Sieve,
    build_index,
    build_sieve,
    expect,
    find,
    pair,
    pairs,
    passes,
)
from sail.text.tokens import Flag

LONGEST_PHRASE = 12

WordKeys = tuple[int, ...]  # keys


class Phrases(NamedTuple):
    """Every form of every expression, and every start of one that has two words or more."""

    keys: Keys
    rows: Index
    sieve: Sieve
    bases: Keys  # the key of the expression's base form; 0 for a mere start

    @classmethod
    def of(cls, bases: Mapping[WordKeys, WordKeys]) -> "Phrases":
        """Build the table from each form's words and those of its base form."""
        starts = {form[:size] for form in bases for size in range(2, len(form))} - bases.keys()
        keys = joined_keys([*bases, *sorted(starts)])
        base_keys = np.pad(joined_keys(list(bases.values())), (0, len(starts)))
        return cls(keys, build_index(keys), build_sieve(keys), base_keys)

    def pack(self) -> Packed:
        return {"keys": self.keys, "bases": self.bases}

    @classmethod
    def unpack(cls, packed: Packed) -> "Phrases":
        keys = checked(packed["keys"], np.uint64, (None,))
        bases = checked(packed["bases"], np.uint64, keys.shape)
        return cls(keys, build_index(keys), build_sieve(keys), bases)


def fold_keys(keys: Keys, first: Ints) -> Keys:
    """Pair up each ``keys[first[i]:first[i + 1]]`` from the left. An empty run gives 0."""
    sizes = np.diff(first)
    folded, rows = np.zeros(len(sizes), np.uint64), np.flatnonzero(sizes)
    folded[rows] = keys[first[rows]]
    for place in range(1, sizes.max(initial=0)):
        rows = rows[sizes[rows] > place]
        folded[rows] = pairs(folded[rows], keys[first[rows] + place])
    return folded


def joined_keys(phrases: Sequence[WordKeys]) -> Keys:
    keys = np.array([key for words in phrases for key in words], np.uint64)
    return fold_keys(keys, np.cumsum([0, *map(len, phrases)]))


@step
def mark_phrases(items: Records, first: Ints, phrases: Phrases) -> None:
    """Flag the expressions. None crosses a line break or the edge of a hashtag."""
    _, rows, sieve, bases = phrases
    for text in range(len(first) - 1):
        i, stop = first[text], first[text + 1]
        # The next text's pairs are fetched meanwhile.
        for j in range(stop + 1, first[min(text + 2, len(first) - 1)]):
            key = pair(items[as_index(j - 1)].key, items[as_index(j)].key)
            expect(rows, key * Key(passes(sieve, key)))
        while i < stop - 1:
            key, end = items[i].key, i + 1
            for j in range(i + 1, min(stop, i + LONGEST_PHRASE)):
                key = pair(key, items[j].key)
                row = find(rows, key) if passes(sieve, key) else MISSING
                if (
                    row == MISSING
                    or (items[i].flags ^ items[j].flags) & Flag.FROM_HASHTAG
                    or items[j].flags & Flag.AFTER_LINE_BREAK
                ):
                    break
                if bases[row]:
                    items[i].phrase, items[i].phrase_length, end = bases[row], j + 1 - i, j + 1
            if end > i + 1:
                for j in range(i, end):
                    items[j].flags |= Flag.IN_PHRASE.value
            i = end
