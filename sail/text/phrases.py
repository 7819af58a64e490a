"""Multi-word expressions: adjacent words, the leftmost first and then the longest."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from sail._core.archive import Packed, checked
from sail._core.arrays import Ints, Keys, Records
from sail._core.kernel import step
from sail.text.keys import MISSING
from sail.text.matching import Terms, WordKeys, build_terms, find_terms, joined_keys, starts_of
from sail.text.tokens import Flag

_BARRIERS = Flag.AFTER_LINE_BREAK | Flag.FROM_HASHTAG


class Phrases(NamedTuple):
    """Every form of every expression, and every start of one that has two words or more."""

    keys: Keys
    bases: Keys  # the key of the expression's base form; 0 for a mere start
    terms: Terms

    @classmethod
    def of(cls, bases: Mapping[WordKeys, WordKeys]) -> "Phrases":
        """Build the table from each form's words and those of its base form."""
        starts = set(starts_of(bases, shortest=2)) - bases.keys()
        keys = joined_keys([*bases, *sorted(starts)])
        base_keys = np.pad(joined_keys(list(bases.values())), (0, len(starts)))
        return cls.unpack({"keys": keys, "bases": base_keys})

    def pack(self) -> Packed:
        return {"keys": self.keys, "bases": self.bases}

    @classmethod
    def unpack(cls, packed: Packed) -> "Phrases":
        keys = checked(packed["keys"], np.uint64, (None,))
        bases = checked(packed["bases"], np.uint64, keys.shape)
        return cls(keys, bases, build_terms(keys, bases != 0))


@step
def mark_phrases(items: Records, first: Ints, terms: Terms, bases: Keys, room: Ints) -> None:
    """Flag the expressions. None crosses a line break or the edge of a hashtag."""
    entries, ends = find_terms(items["key"], items["flags"], first, terms, False, _BARRIERS, room)
    end = 0
    for start in range(len(items)):
        if entries[start] != MISSING and start >= end:
            end = ends[start]
            items[start].phrase, items[start].phrase_length = bases[entries[start]], end - start
            for i in range(start, end):
                items[i].flags |= Flag.IN_PHRASE.value
