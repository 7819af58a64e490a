"""Weights of words, word pairs and shapes, which add to the ratings of a learned lexicon.

A *shape* is how a token and the one before it are written, whatever they say: a link that ends
the text after a hashtag, say, or two capitalised words.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from sail._core.archive import Packed, checked
from sail._core.arrays import Floats, Ints, Keys, Records
from sail._core.kernel import kernel, step
from sail._core.recording import Run, at_once
from sail.scorers.base import Rating
from sail.text.keys import Index, Key, ahead, build_index, expect, find, pair
from sail.text.tokens import Flag, Tokens

_UNDER_NEGATION = Key(0x6E65676174656421)
_SHAPES = Key(0x7368617065732121)
_STYLE = Flag.CAPITALISED | Flag.ALL_CAPITALS | Flag.FROM_HASHTAG
KEYS_PER_TOKEN = 3
MAX_WEIGHT = 1000


@dataclass(frozen=True, eq=False)
class NgramScorer:
    """A token gets its own weight, its shape's, and half that of each pair that it is in.

    A negated token counts as another word.
    """

    ratings: tuple[Rating, ...]
    keys: Keys
    weights: Floats  # keys x ratings

    @cached_property
    def _index(self) -> Index:
        return build_index(self.keys)

    @cached_property
    def _table(self) -> Floats:
        return np.pad(self.weights, ((1, 0), (0, 0)))

    def rate(self, tokens: Tokens, values: Floats, rows: Ints, run: Run = at_once) -> None:
        keys = np.empty((len(tokens.items), KEYS_PER_TOKEN), np.uint64)
        run(_add, tokens.items, tokens.first, keys, self._index, self._table, values, rows)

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
    """Return the keys of each token, of the pair that it ends (0 if none), and of its shape."""
    keys = np.empty((len(tokens.items), KEYS_PER_TOKEN), np.uint64)
    _key_ngrams(tokens.items, tokens.first, keys)
    return keys


@kernel
def _key_ngrams(items: Records, first: Ints, keys: Keys) -> None:
    _write_keys(items, first, keys)


@step
def _write_keys(items: Records, first: Ints, keys: Keys) -> None:
    for text in range(len(first) - 1):
        before = _SHAPES
        for i in range(first[text], first[text + 1]):
            key = items[i].key
            keys[i, 0] = key ^ _UNDER_NEGATION if items[i].flags & Flag.NEGATED else key
            keys[i, 1] = pair(items[i - 1].key, key) if i > first[text] else Key(0)
            style = Key((items[i].flags & _STYLE) << 8 | items[i].kind << 1)
            is_last = Key(i + 1 == first[text + 1])
            keys[i, 2] = pair(before, style | is_last)
            before = style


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
    """Overwrite each of ``keys`` with its row in ``weights``, or 0 if it has none, then rate."""
    keys = keys[: first[-1]]
    _write_keys(items, first, keys)
    for i in range(len(keys)):
        for which in range(KEYS_PER_TOKEN):
            expect(index, keys[ahead(i, len(keys)), which])
            keys[i, which] = find(index, keys[i, which]) + 1
    for r in range(len(rows)):
        ratings, later = values[rows[r]], np.float32(0)
        for i in range(len(keys) - 1, -1, -1):
            earlier = weights[keys[i, 1], r]
            halves = (earlier + later) * np.float32(0.5)
            own = weights[keys[i, 0], r] + weights[keys[i, 2], r]
            ratings[i] += own + halves
            later = earlier
