"""Finding the runs of words that may be terms. Learning and counting share this one rule."""

from typing import NamedTuple

import numpy as np

from sail._core.arrays import Bools, Ints
from sail.text.keys import MISSING

LONGEST_COMPOUND = 3
MAX_DISTANCE = 3  # between the words of a loose pair, as in "lost all my photos"
_BITS = 21  # for a stem's number. A sample has fewer words than that.


class Occurrences(NamedTuple):
    """Each runs from the token ``first`` to the token ``last``.

    A code names a word or a compound by its stems in order. A negative code names a loose pair,
    whose two words stand near each other in either order.
    """

    codes: Ints
    first: Ints
    last: Ints

    def take(self, chosen: Ints | Bools) -> "Occurrences":
        return Occurrences(self.codes[chosen], self.first[chosen], self.last[chosen])


def find_occurrences(stems: Ints, clauses: Ints) -> Occurrences:
    """Find every word, compound and loose pair among the tokens that have a stem."""
    padded_stems = np.append(stems, np.full(MAX_DISTANCE, MISSING)).astype(np.int64)
    padded_clauses = np.append(clauses, np.full(MAX_DISTANCE, MISSING))
    starts = np.flatnonzero(stems != MISSING)
    digits = padded_stems + 1  # so that no stem is a leading zero

    def reach(first: Ints, distance: int) -> Bools:
        last = first + distance
        return (digits[last] > 0) & (padded_clauses[last] == clauses[first])

    found = [Occurrences(digits[starts], starts, starts)]
    for distance in range(1, LONGEST_COMPOUND):
        codes, first, _ = found[-1].take(reach(found[-1].first, distance))
        found.append(
            Occurrences(codes << _BITS | digits[first + distance], first, first + distance)
        )
    for distance in range(1, MAX_DISTANCE + 1):
        first = starts[reach(starts, distance)]
        low, high = np.sort([digits[first], digits[first + distance]], axis=0)
        found.append(Occurrences(-(low << _BITS | high), first, first + distance))
    return Occurrences(*map(np.concatenate, zip(*found, strict=True)))


def stems_of(code: int) -> tuple[int, ...]:
    """The stems that a code names."""
    start, digit = divmod(abs(code), 1 << _BITS)
    return (*(stems_of(start) if start else ()), digit - 1)
