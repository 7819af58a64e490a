"""A lexicon that rates each word by the words around it. A transformer taught the bundled one.

Every word has a few rows of 64 *channels*: what it says itself, plain or negated, and for each
direction what it passes on and how much it lets through of what came before. So a booster reaches
its adjective, and "but" shuts out a clause. A text's channels are pooled, a rating is a weighted
sum of the pools, and each token is rated with its share of that sum.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cache, cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from sail._core import archive
from sail._core.archive import Packed, checked
from sail._core.arrays import Floats, Ints, Keys, Records
from sail._core.bundled import LEXICA
from sail._core.kernel import as_index, as_int, kernel, prefetch, step
from sail._core.lanes import LINE, WIDTH, Lanes, aligned, at_least_zero, load, spread, store, total
from sail.scorers.base import Rating
from sail.text.keys import MISSING, Index, ahead, build_index, expect, find
from sail.text.tokens import Flag, Kind, Tokens, longest

TAUGHT = "taught"
VALENCE = Rating(TAUGHT, "valence")
PATH = LEXICA / "taught.sail"

CHANNELS = WIDTH
STYLES = 32  # the ways to combine capitals, elongation, negation and being in a hashtag
OPEN_GATE = 128
# Bytes times weights this small add up exactly in float32, so every machine gets the same rows.
MAX_WEIGHT, MAX_DIMENSIONS, WEIGHT_UNIT = 2047, 64, 256
_MAX_VALUE = 1e6
_NO_POOLS = np.empty((0, 2, CHANNELS), np.float32)


class Row(IntEnum):
    OWN = 0
    NEGATED = 1
    ONWARD = 2
    ONWARD_GATE = 3
    BACKWARD = 4
    BACKWARD_GATE = 5


_N_ROWS, _N_KINDS = len(Row), len(Kind)


@dataclass(frozen=True, eq=False)
class Channels:
    """The words' rows. They are saved as the product of two smaller tables."""

    keys: Keys
    vectors: Ints  # one for the unknown tokens of each kind, then one for each key
    weights: Ints  # dimensions x rows and channels
    styles: Floats

    @cached_property
    def index(self) -> Index:
        return build_index(self.keys)

    @cached_property
    def rows(self) -> Ints:
        rows = aligned((len(self.vectors), len(Row), CHANNELS), np.int8)
        weights = self.weights / np.float32(WEIGHT_UNIT)
        lowest = np.full((len(Row), CHANNELS), -127, np.int32)
        lowest[[Row.ONWARD_GATE, Row.BACKWARD_GATE]] = 0
        for start in range(0, len(rows), 512):
            block = slice(start, start + 512)
            products = self.vectors[block].astype(np.float32) @ weights
            _round(products, lowest.ravel(), rows[block].reshape(products.shape))
        return rows

    def pack(self) -> Packed:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    @classmethod
    def unpack(cls, packed: Packed) -> Self:
        keys = checked(packed["keys"], np.uint64, (None,))
        vectors = checked(packed["vectors"], np.int8, (len(Kind) + len(keys), None))
        if not 0 < vectors.shape[1] <= MAX_DIMENSIONS:
            raise ValueError("the taught lexicon's vectors have the wrong size")
        shape = (vectors.shape[1], len(Row) * CHANNELS)
        weights = checked(packed["weights"], np.int16, shape, (-MAX_WEIGHT, MAX_WEIGHT))
        bounds = (-_MAX_VALUE, _MAX_VALUE)
        styles = checked(packed["styles"], np.float32, (STYLES, CHANNELS), bounds)
        return cls(keys, vectors, weights, styles)


@dataclass(frozen=True, eq=False)
class ContextLexicon:
    channels: Channels
    ratings: tuple[Rating, ...]
    head: Floats  # pools x ratings: each channel's mean, then its mean weighted by itself

    @cached_property
    def _tables(self) -> tuple[Index, Ints, Floats, Floats]:
        styles = aligned((STYLES, CHANNELS), np.float32)
        head = aligned((len(self.ratings), 2, CHANNELS), np.float32)
        styles[:], head[:] = self.channels.styles, self.head.T.reshape(head.shape)
        return self.channels.index, self.channels.rows, styles, head

    def rate(self, tokens: Tokens, values: Floats, rows: Ints) -> None:
        self._read(tokens, _NO_POOLS, values, rows)

    def pooled(self, tokens: Tokens) -> Floats:
        """Texts x pools. Times ``head``, they give each text's total ratings."""
        pools = np.empty((len(tokens.first) - 1, 2, CHANNELS), np.float32)
        self._read(tokens, pools, np.empty((0, 0), np.float32), np.empty(0, np.int64))
        return pools.reshape(-1, 2 * CHANNELS)

    def with_head(self, ratings: tuple[Rating, ...], head: Floats) -> Self:
        return replace(self, ratings=ratings, head=head.astype(np.float32))

    def take(self, wanted: Collection[Rating]) -> Self:
        kept = [r for r, rating in enumerate(self.ratings) if rating in wanted]
        return self.with_head(tuple(self.ratings[r] for r in kept), self.head[:, kept])

    def pack(self) -> Packed:
        return self.channels.pack() | {"ratings": self.ratings, "head": self.head}

    @classmethod
    def unpack(cls, packed: Packed) -> Self:
        ratings = tuple(map(Rating.unpack, packed["ratings"]))
        shape, bounds = (2 * CHANNELS, len(ratings)), (-_MAX_VALUE, _MAX_VALUE)
        head = checked(packed["head"], np.float32, shape, bounds)
        return cls(Channels.unpack(packed), ratings, head)

    def _read(self, tokens: Tokens, pools: Floats, values: Floats, rows: Ints) -> None:
        items, first, _, _ = tokens
        found: NDArray[Any] = np.empty((len(items), 2), np.uint32)
        room = np.empty((1 + longest(first, len(items))) * CHANNELS, np.float32)
        _rate(items, first, self._tables, found, room, pools, values, rows)


@cache
def taught() -> ContextLexicon:
    return archive.read(PATH, "lexicon in context", ContextLexicon.unpack)


def look_up(tokens: Tokens, index: Index) -> Ints:
    """Tokens x (word, style). An expression that the lexicon knows stands for its first word."""
    found: NDArray[Any] = np.empty((len(tokens.items), 2), np.uint32)
    _look_up(tokens.items, index, found)
    return found


@kernel
def _look_up(items: Records, index: Index, found: Ints) -> None:
    _find_words(items, index, found)


@step
def _find_words(items: Records, index: Index, found: Ints) -> None:
    for i in range(len(items)):
        token = items[i]
        coming = items[ahead(i, len(items))]
        expect(index, coming.key)
        expect(index, coming.phrase)
        word = find(index, token.phrase) if token.phrase_length else MISSING
        if word == MISSING:
            word = find(index, token.key)
        found[i, 0] = token.kind if word == MISSING else _N_KINDS + word
        found[i, 1] = (
            (token.flags & Flag.NEGATED != 0)
            | (token.flags & Flag.FROM_HASHTAG != 0) << 1
            | (token.flags & Flag.ELONGATED != 0) << 2
            | (token.flags & Flag.ALL_CAPITALS != 0) << 3
            | (token.flags & Flag.CAPITALISED != 0) << 4
        )


@kernel
def _round(products: Floats, lowest: Ints, rows: Ints) -> None:
    for word in range(len(rows)):
        for c in range(len(lowest)):
            rounded = np.int32(np.rint(products[word, c]))
            rounded = rounded if rounded > lowest[c] else lowest[c]
            rows[word, c] = rounded if rounded < 127 else 127


@step
def _passed_on(state: Lanes, word: Ints, row: int) -> Lanes:
    """What leaves a word: what its gate lets through of ``state``, and its own message."""
    return state * (load(word[row + 1]) * spread(1 / OPEN_GATE)) + load(word[row])


@kernel
def _rate(
    items: Records,
    first: Ints,
    tables: tuple[Index, Ints, Floats, Floats],
    found: Ints,
    room: Floats,
    pools: Floats,
    values: Floats,
    rows: Ints,
) -> None:
    """Add to these ``rows`` of ``values``, and fill ``pools`` unless it is empty."""
    index, table, styles, head = tables
    _find_words(items, index, found)
    skipped, n_rows = -as_int(room.ctypes.data) % LINE // room.itemsize, len(room) // CHANNELS - 1
    hidden = room[skipped : skipped + n_rows * CHANNELS].reshape(n_rows, CHANNELS)
    for text in range(len(first) - 1):
        start, size = as_index(first[text]), as_index(first[text + 1] - first[text])
        state = spread(0)
        for back in range(size):
            i = size - back - as_index(1)
            word, style = table[found[start + i, 0]], found[start + i, 1]
            store(hidden[i], state + load(word[style & 1]) + load(styles[style]))
            state = _passed_on(state, word, Row.BACKWARD.value)
        state = sums = squares = spread(0)
        for i in range(size):
            coming = found[min(start + size + i, as_index(len(found) - 1)), 0]
            for row in range(_N_ROWS):
                prefetch(table, (coming * _N_ROWS + row) * CHANNELS)
            level = at_least_zero(load(hidden[i]) + state)
            store(hidden[i], level)
            state = _passed_on(state, table[found[start + i, 0]], Row.ONWARD.value)
            sums, squares = sums + level, squares + level * level
        per_token, per_level = spread(1 / max(size, 1)), spread(1) / (sums + spread(1))
        if len(pools):
            store(pools[text, 0], sums * per_token)
            store(pools[text, 1], squares * per_level)
        for r in range(len(rows)):
            plain, weighted = load(head[r, 0]) * per_token, load(head[r, 1]) * per_level
            shares = values[rows[r]]
            for i in range(size):
                level = load(hidden[i])
                shares[start + i] += total(level * (plain + level * weighted))
