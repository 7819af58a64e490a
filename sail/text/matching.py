"""Finding listed terms of one or more words among tokens: the longest from each token.

Expressions, names and users' own terms are all found this way.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from sail._core.arrays import Bools, Ints, Keys
from sail._core.kernel import as_int, step
from sail.text.keys import (
    MISSING,
    Index,
    Key,
    Sieve,
    ahead,
    build_index,
    build_sieve,
    expect,
    find,
    pair,
    pairs,
    passes,
    sifted,
)
from sail.text.tokens import Flag

LONGEST_TERM = 12  # tokens

WordKeys = tuple[int, ...]  # the keys of a term's words
# Every term has an entry, and so has every start of one. The last array says which are whole terms.
Terms = tuple[Sieve, Index, Bools]


def build_terms(keys: Keys, is_whole: Bools) -> Terms:
    return build_sieve(keys), build_index(keys), is_whole


def starts_of(terms: Iterable[WordKeys], shortest: int = 1) -> list[WordKeys]:
    """Return the starts of these terms that have at least ``shortest`` words."""
    return [words[:size] for words in terms for size in range(shortest, len(words))]


def word_keys(keys: Keys, first: Ints) -> list[WordKeys]:
    """Return each ``keys[first[i]:first[i + 1]]`` as a tuple."""
    return [tuple(keys[start:end].tolist()) for start, end in pairwise(first)]


def fold_keys(keys: Keys, first: Ints) -> Keys:
    """Pair up each ``keys[first[i]:first[i + 1]]`` from the left. An empty run gives 0."""
    sizes = np.diff(first)
    folded, rows = np.zeros(len(sizes), np.uint64), np.flatnonzero(sizes)
    folded[rows] = keys[first[rows]]
    for place in range(1, sizes.max(initial=0)):
        rows = rows[sizes[rows] > place]
        folded[rows] = pairs(folded[rows], keys[first[rows] + place])
    return folded


def joined_keys(terms: Sequence[WordKeys]) -> Keys:
    keys = np.array([key for words in terms for key in words], np.uint64)
    return fold_keys(keys, np.cumsum([0, *map(len, terms)]))


def room_to_match(n_tokens: int) -> Ints:
    """Return the scratch array that ``find_terms`` needs."""
    return np.empty((3, n_tokens), np.int32)


@step
def _shortest_key(keys: Keys, start: int, single_words: bool) -> Key:
    """Return the key of the shortest entry that could begin at ``start``."""
    return keys[start] if single_words else pair(keys[start], keys[min(start + 1, len(keys) - 1)])


@step
def _longest_term(
    keys: Keys, flags: Ints, start: int, stop: int, terms: Terms, single_words: bool, barriers: int
) -> tuple[int, int]:
    """Return the entry of the longest term that begins at ``start``, and where that term ends."""
    sieve, index, is_whole = terms
    entry, end, key = MISSING, start + 1, keys[start]
    in_hashtag = flags[start] & Flag.FROM_HASHTAG
    last = start if single_words else start + 1
    while last < stop:
        if last > start:
            if (flags[last] ^ in_hashtag) & barriers:
                break
            key = pair(key, keys[last])
        found = find(index, sifted(sieve, key))
        if found == MISSING:
            break
        last += 1
        if is_whole[found]:
            entry, end = found, last
    return entry, end


@step
def find_terms(
    keys: Keys,
    flags: Ints,
    first: Ints,
    terms: Terms,
    single_words: bool,
    barriers: int,
    room: Ints,
) -> tuple[Ints, Ints]:
    """Return the entry of the longest term from each token, or ``MISSING``, and where it ends.

    ``single_words`` says whether the entries include any of one word. ``barriers`` may hold the
    flags ``AFTER_LINE_BREAK`` and ``FROM_HASHTAG``, for the edges that no term crosses.
    """
    sieve, index, _ = terms
    entries, ends, starts = room[0], room[1], room[2]
    # Few tokens pass the sieve. Listing them first lets their slots be fetched in good time.
    n_starts = 0
    for i in range(len(keys)):
        entries[i], starts[n_starts] = MISSING, i
        n_starts += passes(sieve, _shortest_key(keys, i, single_words))
    text = 0
    for i in range(n_starts):
        expect(index, _shortest_key(keys, as_int(starts[ahead(i, n_starts)]), single_words))
        start = as_int(starts[i])
        while first[text + 1] <= start:
            text += 1
        stop = min(first[text + 1], start + LONGEST_TERM)
        entries[start], ends[start] = _longest_term(
            keys, flags, start, stop, terms, single_words, barriers
        )
    return entries, ends
