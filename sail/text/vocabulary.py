"""The known tokens of a language, and what is known of each."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from sail._core.archive import Packed, checked
from sail._core.arrays import Bools, Bytes, Floats, Ints, Keys
from sail.text.keys import MISSING, Index, Sieve, build_index, build_sieve, rows_of

NAT = 10  # a cost is a negative log probability, and is kept in tenths of a nat to fit a byte
_FAIRLY_COMMON = 10 * NAT  # one word in 22,000


class NegationRole(IntEnum):
    NONE = 0
    NEGATOR = 1
    CONTRAST = 2  # "but" ends a negation
    PREFIX = 3  # "un" is no word of its own in a hashtag


class Vocabulary(NamedTuple):
    """A row for each token, the commonest first."""

    keys: Keys
    rows: Index
    sieve: Sieve
    costs: Bytes
    roles: Bytes
    lemmas: Ints  # the row of the base form, which may be the word's own
    is_english: Bools

    @classmethod
    def of(
        cls, keys: Keys, costs: Bytes, roles: Bytes, lemmas: Ints, is_english: Bools
    ) -> "Vocabulary":
        return cls(keys, build_index(keys), build_sieve(keys), costs, roles, lemmas, is_english)

    @property
    def log_probabilities(self) -> Floats:
        return self.costs / np.float32(-NAT)

    def with_keys(self, keys: Keys) -> "Vocabulary":
        """Return a vocabulary in which these words are fairly common. New words come last."""
        new = np.unique(keys[rows_of(self.rows, keys) == MISSING])
        every_key, added = np.append(self.keys, new), (0, len(new))
        larger = Vocabulary.of(
            every_key,
            np.pad(self.costs, added, constant_values=255),
            np.pad(self.roles, added),
            np.append(self.lemmas, np.arange(len(self.keys), len(every_key), dtype=np.int32)),
            np.pad(self.is_english, added, constant_values=True),
        )
        rows = rows_of(larger.rows, keys)
        larger.costs[rows] = np.minimum(larger.costs[rows], _FAIRLY_COMMON)
        return larger

    def pack(self) -> Packed:
        inflected = np.flatnonzero(self.lemmas != np.arange(len(self.keys))).astype(np.int32)
        return {
            "keys": self.keys,
            "costs": self.costs,
            "roles": self.roles,
            "inflected": inflected,
            "lemmas": self.lemmas[inflected],
            "is_english": self.is_english,
        }

    @classmethod
    def unpack(cls, packed: Packed) -> "Vocabulary":
        keys = checked(packed["keys"], np.uint64, (None,))
        if not len(keys):
            raise ValueError("the vocabulary is empty")
        any_row = (0, len(keys) - 1)
        inflected = checked(packed["inflected"], np.int32, (None,), any_row)
        lemmas = np.arange(len(keys), dtype=np.int32)
        lemmas[inflected] = checked(packed["lemmas"], np.int32, inflected.shape, any_row)
        costs = checked(packed["costs"], np.uint8, keys.shape)
        roles = checked(packed["roles"], np.uint8, keys.shape)
        is_english = checked(packed["is_english"], np.bool_, keys.shape)
        return cls.of(keys, costs, roles, lemmas, is_english)
