"""Words as 64-bit keys, and the hash table that finds a key's row in any vocabulary.

Saved models hold keys in place of words, so these functions are part of the file format.
"""

import numpy as np

from sail._core.arrays import Bytes, Ints, Keys
from sail._core.errors import SailError
from sail._core.kernel import as_int, kernel, prefetch, step

Key = np.uint64
Index = Keys  # open addressing: a slot holds a key's high bits above its row number plus one
Sieve = Bytes  # a bit for each key: small enough to stay in the cache, where an index does not

MISSING = -1
AHEAD = 28  # While it finds one key, a loop prefetches the slot of the key this much later.
EMPTY_KEY = Key(0xCBF29CE484222325)
_ODD = Key(0x9E3779B97F4A7C15)
_ROW_BITS = Key((1 << 24) - 1)


@step
def extend(state: Key, symbol: int) -> Key:
    """Add a character to a key in the making, which starts as ``EMPTY_KEY``."""
    return (state ^ Key(symbol)) * _ODD


@step
def finish(state: Key) -> Key:
    """Spread the high bits, where multiplying gathers the information, over the low ones."""
    state = (state ^ (state >> Key(32))) * _ODD
    return state ^ (state >> Key(29))


@step
def pair(first: Key, second: Key) -> Key:
    """Return the key of a bigram. A longer phrase pairs its start with its last word."""
    return finish(first * _ODD + second)


@step
def find(index: Index, key: Key) -> int:
    """Return the row of a key, or ``MISSING``."""
    last = Key(len(index) - 1)
    slot = key & last
    # The search stops at an empty slot or at the key. One test covers both, because the
    # processor cannot predict which it will be.
    while min(index[slot], index[slot] ^ key) > _ROW_BITS:
        slot = (slot + Key(1)) & last
    return as_int(index[slot] & _ROW_BITS) - 1


@step
def expect(index: Index, key: Key) -> None:
    """Prefetch the slot of a key, because ``find`` spends most of its time waiting for memory."""
    prefetch(index, as_int(key & Key(len(index) - 1)))


@step
def ahead(i: int, n: int) -> int:
    """Return which of ``n`` keys to ``expect`` while finding key ``i``."""
    return min(i + AHEAD, n - 1)


@step
def passes(sieve: Sieve, key: Key) -> bool:
    """Return True for every key in the sieve, and for about one other in 15."""
    return sieve[key >> Key(43) & Key(len(sieve) - 1)] >> (key & Key(7)) & Key(1) != 0


@step
def sifted(sieve: Sieve, key: Key) -> Key:
    """Return the key if it passes, or else 0, which ``find`` misses without waiting for memory."""
    return key * Key(passes(sieve, key))


def build_sieve(keys: Keys) -> Sieve:
    sieve = np.zeros(1 << (3 * len(keys) // 2).bit_length(), np.uint8)
    bits = np.uint8(1) << (keys & Key(7)).astype(np.uint8)
    np.bitwise_or.at(sieve, keys >> Key(43) & Key(len(sieve) - 1), bits)
    return sieve


def build_index(keys: Keys) -> Index:
    """Index keys by position. Of equal keys, the first counts; 0 is no key."""
    if len(keys) >= _ROW_BITS:
        raise SailError(f"A vocabulary holds at most {_ROW_BITS - 1:,} terms, not {len(keys):,}.")
    # At most a third full, and less if it is small, so that nearly every search takes one slot.
    slots = max(3 * len(keys), min(12 * len(keys), 60_000))
    index = np.zeros(1 << slots.bit_length(), np.uint64)
    _insert(np.array(keys, np.uint64), index)
    return index


def rows_of(index: Index, keys: Keys) -> Ints:
    rows = np.empty(len(keys), np.int32)
    _find_each(index, np.array(keys, np.uint64), rows)
    return rows


def pairs(first: Keys, second: Keys) -> Keys:
    keys = np.array(first, np.uint64)
    _pair_each(keys, np.array(second, np.uint64))
    return keys


@kernel
def _insert(keys: Keys, index: Index) -> None:
    last = Key(len(index) - 1)
    for row in range(len(keys)):
        slot = keys[row] & last
        while index[slot] and (index[slot] ^ keys[row]) > _ROW_BITS:
            slot = (slot + Key(1)) & last
        if not index[slot] and keys[row] > _ROW_BITS:  # else it would look like an empty slot
            index[slot] = keys[row] & ~_ROW_BITS | Key(row + 1)


@kernel
def _find_each(index: Index, keys: Keys, rows: Ints) -> None:
    for i in range(len(keys)):
        expect(index, keys[ahead(i, len(keys))])
        rows[i] = find(index, keys[i])


@kernel
def _pair_each(first: Keys, second: Keys) -> None:
    for i in range(len(first)):
        first[i] = pair(first[i], second[i])
