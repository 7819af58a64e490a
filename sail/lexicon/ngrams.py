"""Weights of words and word pairs, which add to the ratings of a lexicon learned from labels."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from sail.archive import Packed, checked
from sail.arrays import Floats, Ints, Keys, Records
from sail.kernel import kernel, step
from sail.lexicon.rating import Rating
from sail.text.keys import Index, Key, ahead, build_index, expect, find, pair
from sail.text.tokens import Flag, Tokens

_UNDER_NEGATION = Key(0x6E65676174656421)
MAX_WEIGHT = 1000


@dataclass(frozen=True, eq=False)
class NgramWeights:
    """A token gets its weight and half that of each pair it is in. Negated, it is another word."""

    ratings: tuple[Rating, ...]
    keys: Keys
    weights: Floats  # keys x ratings

    @cached_property
    def _index(self) -> Index:
        return build_index(self.keys)

    @cached_property
    def _table(self) -> Floats:
        return np.pad(self.weights, ((1, 0), (0, 0)))

    def rate(self, tokens: Tokens, values: Floats, rows: Ints) -> None:
        keys = np.empty((len(tokens.items), 2), np.uint64)
        _add(tokens.items, tokens.first, keys, self._index, self._table, values, rows)

    def take(self, wanted: Collection[Rating]) -> Self:
        kept = [r for r, rating in enumerate(self.ratings) if rating in wanted]
        ratings = tuple(self.ratings[r] for r in kept)
        return replace(self, ratings=ratings, weights=np.ascontiguousarray(self.weights[:, kept]))

    def pack(self) -> Packed:
        return {
            "ratings": self.ratings,
            "keys": self.keys,
            "weights": self.weights.astype(np.float16),
        }

    @classmethod
    def unpack(cls, packed: Packed) -> Self:
        ratings = tuple(map(Rating.unpack, packed["ratings"]))
        keys = checked(packed["keys"], np.uint64, (None,))
        shape, bounds = (len(keys), len(ratings)), (-MAX_WEIGHT, MAX_WEIGHT)
        return cls(
            ratings, keys, checked(packed["weights"], np.float16, shape, bounds).astype(np.float32)
        )


def ngram_keys(tokens: Tokens) -> Keys:
    """Tokens x 2: the key of each token, and of the pair that it ends (0 at a text's start)."""
    keys = np.empty((len(tokens.items), 2), np.uint64)
    _key_ngrams(tokens.items, tokens.first, keys)
    return keys


@kernel
def _key_ngrams(items: Records, first: Ints, keys: Keys) -> None:
    _write_keys(items, first, keys)


@step
def _write_keys(items: Records, first: Ints, keys: Keys) -> None:
    for text in range(len(first) - 1):
        for i in range(first[text], first[text + 1]):
            key = items[i].key
            keys[i, 0] = key ^ _UNDER_NEGATION if items[i].flags & Flag.NEGATED else key
            keys[i, 1] = pair(items[i - 1].key, key) if i > first[text] else Key(0)


@kernel
def _add(
    items: Records,
    first: Ints,
    keys: Keys,
    index: Index,
    weights: Floats,
    values: Floats,
    rows: Ints,
) -> None:
    """Each of ``keys`` becomes its row of ``weights``, where row 0 is for the unlisted."""
    _write_keys(items, first, keys)
    for i in range(len(keys)):
        for size in range(2):
            expect(index, keys[ahead(i, len(keys)), size])
            keys[i, size] = find(index, keys[i, size]) + 1
    for r in range(len(rows)):
        ratings, later = values[rows[r]], np.float32(0)
        for i in range(len(keys) - 1, -1, -1):
            earlier = weights[keys[np.uint64(i), 1], r]
            halves = (earlier + later) * np.float32(0.5)
            ratings[np.uint64(i)] += weights[keys[np.uint64(i), 0], r] + halves
            later = earlier
