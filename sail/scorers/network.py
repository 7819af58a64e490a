"""The taught lexicon: a small network, distilled from a transformer, that rates words in context.

It is a gated linear recurrence over 64 channels, run in both directions. Every word has six rows:
its own embedding, plain and negated, and for each direction a message and a forget gate. So a
booster reaches its adjective, and "but" shuts out a clause. A text's rectified channels are pooled,
a rating is a weighted sum of the pools, and each token is rated with its share of that sum.

The target lexicon has two more gates for each word. A word's reach is the product of the gates
between the target and it, and its channels are multiplied by that reach before they are pooled.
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
from sail._core.kernel import as_int, kernel, prefetch, step
from sail._core.lanes import LINE, WIDTH, Lanes, aligned, at_least_zero, load, spread, store, total
from sail._core.recording import Run, at_once
from sail.scorers.base import Rating
from sail.text.keys import AHEAD, MISSING, Index, ahead, build_index, expect, find
from sail.text.tokens import Flag, Kind, Tokens, longest

TAUGHT = "taught"
VALENCE = Rating(TAUGHT, "valence")
PATH = LEXICA / "taught.sail"
TARGET_VALENCE = Rating("towards the target", "valence")
TARGET_PATH = LEXICA / "taught-target.sail"

CHANNELS = WIDTH
STYLES = 32  # the ways to combine capitals, elongation, negation and being in a hashtag
OPEN_GATE = 128  # a gate of this value lets everything through
# Bytes times weights this small add up exactly in float32, so every machine gets the same rows.
MAX_WEIGHT = 2047
MAX_DIMENSIONS = 64
WEIGHT_UNIT = 256
TARGET_TOKENS = 4  # Sums are divided by this, as most of a long text never reaches the target.
_MAX_VALUE = 1e6
_WORDS_AHEAD = 32  # By then the next text has begun, and its rows must be in the cache.
_NO_POOLS = np.empty((0, 2, CHANNELS), np.float32)


class WordRow(IntEnum):
    OWN = 0
    NEGATED = 1
    ONWARD = 2
    ONWARD_GATE = 3
    BACKWARD = 4
    BACKWARD_GATE = 5
    ONWARD_REACH = 6  # Only the target lexicon has these two.
    BACKWARD_REACH = 7


GATES = (WordRow.ONWARD_GATE, WordRow.BACKWARD_GATE, WordRow.ONWARD_REACH, WordRow.BACKWARD_REACH)
PLAIN_ROWS, TARGET_ROWS = WordRow.ONWARD_REACH.value, len(WordRow)
_N_KINDS = len(Kind)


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
        n_rows = self.weights.shape[1] // CHANNELS
        rows = aligned((len(self.vectors), n_rows, CHANNELS), np.int8)
        weights = self.weights / np.float32(WEIGHT_UNIT)
        lowest = np.where(np.isin(range(n_rows), GATES), 0, -127).astype(np.int32).repeat(CHANNELS)
        for start in range(0, len(rows), 512):
            block = slice(start, start + 512)
            products = self.vectors[block].astype(np.float32) @ weights
            _round(products, lowest, rows[block].reshape(products.shape))
        return rows

    def pack(self) -> Packed:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    @classmethod
    def unpack(cls, packed: Packed) -> Self:
        keys = checked(packed["keys"], np.uint64, (None,))
        vectors = checked(packed["vectors"], np.int8, (len(Kind) + len(keys), None))
        if not 0 < vectors.shape[1] <= MAX_DIMENSIONS:
            raise ValueError("the taught lexicon's vectors have the wrong size")
        shape = (vectors.shape[1], None)
        weights = checked(packed["weights"], np.int16, shape, (-MAX_WEIGHT, MAX_WEIGHT))
        if weights.shape[1] not in (PLAIN_ROWS * CHANNELS, TARGET_ROWS * CHANNELS):
            raise ValueError("the taught lexicon's rows have the wrong size")
        bounds = (-_MAX_VALUE, _MAX_VALUE)
        styles = checked(packed["styles"], np.float32, (STYLES, CHANNELS), bounds)
        return cls(keys, vectors, weights, styles)


@dataclass(frozen=True, eq=False)
class ContextLexicon:
    channels: Channels
    ratings: tuple[Rating, ...]
    head: Floats  # pools x ratings: each channel's mean, then its mean weighted by itself

    @cached_property
    def tables(self) -> tuple[Index, Ints, Floats, Floats]:
        styles = aligned((STYLES, CHANNELS), np.float32)
        head = aligned((len(self.ratings), 2, CHANNELS), np.float32)
        styles[:], head[:] = self.channels.styles, self.head.T.reshape(head.shape)
        return self.channels.index, self.channels.rows, styles, head

    def rate(self, tokens: Tokens, values: Floats, rows: Ints, run: Run = at_once) -> None:
        self._read(tokens, _NO_POOLS, values, rows, run)

    def pooled(self, tokens: Tokens) -> Floats:
        """Return texts x pools. Multiplied by ``head``, they give each text's total ratings."""
        pools = np.empty((len(tokens.first) - 1, 2, CHANNELS), np.float32)
        self._read(tokens, pools, np.empty((0, 0), np.float32), np.empty(0, np.int64), at_once)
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

    def _read(self, tokens: Tokens, pools: Floats, values: Floats, rows: Ints, run: Run) -> None:
        items, first, _, _ = tokens
        found: NDArray[Any] = np.empty((len(items), 2), np.uint32)
        rows_per_token = 2 if self.channels.rows.shape[1] == TARGET_ROWS else 1
        n_rows = 1 + rows_per_token * longest(first, len(items), run)
        scratch = np.empty(n_rows * CHANNELS, np.float32)
        run(_rate, items, first, self.tables, found, scratch, pools, values, rows)


@cache
def taught() -> ContextLexicon:
    return archive.read(PATH, "lexicon in context", ContextLexicon.unpack)


@cache
def target_lexicon() -> ContextLexicon:
    return archive.read(TARGET_PATH, "lexicon in context", ContextLexicon.unpack)


def look_up(tokens: Tokens, index: Index) -> Ints:
    """Return tokens x (word, style). A known expression takes the place of its first word."""
    found: NDArray[Any] = np.empty((len(tokens.items), 2), np.uint32)
    _look_up(tokens.items, index, found)
    return found


@kernel
def _look_up(items: Records, index: Index, found: Ints) -> None:
    _find_words(items, index, found)


@step
def _find_words(items: Records, index: Index, found: Ints) -> None:
    for i in range(min(AHEAD, len(items))):
        expect(index, items[i].key)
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
    """Return the state after a word: what its gate lets through, plus its own message."""
    return state * (load(word[row + 1]) * spread(1 / OPEN_GATE)) + load(word[row])


@step
def _expect_word(table: Ints, word: int) -> None:
    """Prefetch a word's rows. The negated one is seldom read."""
    for row in (0, 2, 3, 4, 5):
        prefetch(table, (word * table.shape[1] + row) * CHANNELS)


@step
def _find_reach(items: Records, found: Ints, table: Ints, reach: Floats) -> None:
    """Find how much of each token of one text reaches its target. The target's own is none."""
    for i in range(len(items)):
        store(reach[i], spread(0))
    for gate in (WordRow.ONWARD_REACH.value, WordRow.BACKWARD_REACH.value):
        passed = spread(0)
        for place in range(len(items)):
            i = place if gate == WordRow.ONWARD_REACH else len(items) - 1 - place
            if items[i].flags & Flag.TARGET:
                passed = spread(1)
            else:
                store(reach[i], load(reach[i]) + passed)
            passed = passed * load(table[found[i, 0], gate]) * spread(1 / OPEN_GATE)


@step
def activate(
    items: Records,
    found: Ints,
    start: int,
    size: int,
    table: Ints,
    styles: Floats,
    hidden: Floats,
    reach: Floats,
) -> tuple[Lanes, Lanes, Lanes]:
    """Fill ``hidden`` with one text's activations and, in the target lexicon, fill ``reach``.

    Return the sum of the activations, that of their squares, and each token's weight in the mean.
    """
    has_target = table.shape[1] == TARGET_ROWS
    if has_target:
        _find_reach(items[start : start + size], found[start:], table, reach)
    # The backward pass adds each word's embedding to what the words after it send.
    state = spread(0)
    for i in range(size - 1, -1, -1):
        word, style = table[found[start + i, 0]], found[start + i, 1]
        store(hidden[i], state + load(word[style & 1]) + load(styles[style]))
        state = _passed_on(state, word, WordRow.BACKWARD.value)
    # The forward pass adds what the words before it send, and pools the result.
    state = sums = squares = spread(0)
    for i in range(size):
        _expect_word(table, found[min(start + i + _WORDS_AHEAD, len(found) - 1), 0])
        activation = at_least_zero(load(hidden[i]) + state)
        if has_target:
            activation = activation * load(reach[i])
        store(hidden[i], activation)
        state = _passed_on(state, table[found[start + i, 0]], WordRow.ONWARD.value)
        sums, squares = sums + activation, squares + activation * activation
    return sums, squares, spread(1 / TARGET_TOKENS if has_target else 1 / max(size, 1))


@kernel
def _rate(
    items: Records,
    first: Ints,
    tables: tuple[Index, Ints, Floats, Floats],
    found: Ints,
    scratch: Floats,
    pools: Floats,
    values: Floats,
    rows: Ints,
) -> None:
    """Add the ratings to these ``rows`` of ``values``, and fill ``pools`` unless it is empty."""
    index, table, styles, head = tables
    items, found = items[: first[-1]], found[: first[-1]]
    _find_words(items, index, found)
    for i in range(min(_WORDS_AHEAD, len(found))):
        _expect_word(table, found[i, 0])
    skipped = -as_int(scratch.ctypes.data) % LINE // scratch.itemsize  # to start on a cache line
    n_rows = len(scratch) // CHANNELS - 1
    hidden = scratch[skipped : skipped + n_rows * CHANNELS].reshape(n_rows, CHANNELS)
    reach = hidden[n_rows // 2 :]  # Only the target lexicon uses it.
    for text in range(len(first) - 1):
        start, size = first[text], first[text + 1] - first[text]
        sums, squares, per_token = activate(items, found, start, size, table, styles, hidden, reach)
        per_activation = spread(1) / (sums + spread(1))
        if len(pools):
            store(pools[text, 0], sums * per_token)
            store(pools[text, 1], squares * per_activation)
        for r in range(len(rows)):
            plain, weighted = load(head[r, 0]) * per_token, load(head[r, 1]) * per_activation
            shares = values[rows[r]]
            for i in range(size):
                activation = load(hidden[i])
                shares[start + i] += total(activation * (plain + activation * weighted))
