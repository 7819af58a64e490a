"""What the pair features know of words, by key, so that a saved model needs no resources."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sail._core.archive import Packed, checked
from sail._core.arrays import Bools, Bytes, Floats, Ints, Keys
from sail.features.similarity.ragged import Ragged
from sail.text.keys import MISSING, Index, build_index, rows_of
from sail.text.language import english
from sail.text.preprocess import term_keys

MAX_VECTORS = 40_000
UNKNOWN_COST = 180  # one word in 65 million
STEP_BITS = 4


@dataclass(frozen=True, eq=False)
class WordTable:
    """A row for each word, and a last one, without a key, for every unknown word."""

    keys: Keys
    lemmas: Keys
    costs: Bytes  # information content, in tenths of a nat
    is_stop: Bools
    ancestors: Ragged  # a synset above STEP_BITS that hold the steps to it
    vector_rows: Ints
    vectors: Ints  # unit vectors times 127; the last is zero

    @cached_property
    def _index(self) -> Index:
        return build_index(self.keys)

    def find(self, keys: Keys) -> Ints:
        rows = rows_of(self._index, keys)
        return np.where(rows == MISSING, len(self.keys), rows)

    @classmethod
    def of(
        cls,
        terms: Sequence[str],
        vectors: Floats,
        ancestors: Mapping[str, Mapping[int, int]],
        stop_words: Sequence[str],
    ) -> "WordTable":
        """Describe the English vocabulary. ``terms`` name the ``vectors``, the commonest first."""
        vocabulary = english().vocabulary
        keys, lemmas = vocabulary.keys, vocabulary.keys[vocabulary.lemmas]
        rows = rows_of(vocabulary.rows, term_keys(terms))
        kept = np.sort(np.unique(rows, return_index=True)[1])
        kept = kept[rows[kept] != MISSING][:MAX_VECTORS]
        vector_rows = np.full(len(keys) + 1, len(kept), np.int32)
        vector_rows[rows[kept]] = np.arange(len(kept))
        centred = vectors[kept] - vectors[kept].mean(axis=0)
        unit = centred / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-9)

        links = [[up << STEP_BITS | n for up, n in steps.items()] for steps in ancestors.values()]
        listed = build_index(term_keys(list(ancestors)))
        by_lemma = rows_of(listed, lemmas)
        entries = np.where(by_lemma == MISSING, rows_of(listed, keys), by_lemma).tolist()
        links = [links[entry] if entry != MISSING else [] for entry in [*entries, MISSING]]
        flat = np.array([link for word in links for link in word], np.int32)
        return cls(
            keys,
            np.pad(lemmas, (0, 1)),
            np.pad(vocabulary.costs, (0, 1), constant_values=UNKNOWN_COST),
            np.pad(np.isin(keys, term_keys(stop_words)), (0, 1)),
            Ragged(flat, np.cumsum([0, *map(len, links)])),
            vector_rows,
            np.pad(np.rint(unit * 127).astype(np.int8), [(0, 1), (0, 0)]),
        )

    def pack(self) -> Packed:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    @classmethod
    def unpack(cls, packed: Packed) -> "WordTable":
        keys = checked(packed["keys"], np.uint64, (None,))
        vectors, rows = checked(packed["vectors"], np.int8, (None, None)), (len(keys) + 1,)
        return cls(
            keys,
            checked(packed["lemmas"], np.uint64, rows),
            checked(packed["costs"], np.uint8, rows),
            checked(packed["is_stop"], np.bool_, rows),
            Ragged.unpack(packed["ancestors"], np.int32, *rows),
            checked(packed["vector_rows"], np.int32, rows, (0, len(vectors) - 1)),
            vectors,
        )
