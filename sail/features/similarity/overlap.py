"""A cheap stand-in for the regressors: the overlap of lemmas, weighted by information content."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sail._core.archive import Packed, checked
from sail._core.arrays import Bools, Floats, Ints, Keys, Records
from sail._core.kernel import kernel
from sail.features.similarity.profiles import IS_COMPARED
from sail.features.similarity.ragged import Ragged
from sail.text.keys import MISSING, Index, build_index, find, rows_of
from sail.text.tokens import Tokens
from sail.text.vocabulary import NAT, Vocabulary

# Information content counts from that of "the" and stops at that of a fairly rare word, so that
# only a few thousand words need a weight of their own.
_LEAST = 3.0
_MOST = 10.0
RARE = _MOST - _LEAST


@dataclass(frozen=True, eq=False)
class Overlap:
    """Feature ``i`` is 2 * shared weight / (the text's weight + that of anchor ``i``).

    That is the harmonic mean of the shares of the two texts that the other covers.
    """

    keys: Keys  # of the common words and of every form of the anchors' words
    lemmas: Ints  # for each key
    weights: Floats  # for each lemma
    anchors: Ragged  # of lemmas

    @classmethod
    def of(cls, tokens: Tokens, vocabulary: Vocabulary) -> "Overlap":
        """Make each of these texts an anchor."""
        items = tokens.items[: tokens.first[-1]]
        compared = IS_COMPARED[items["kind"]]
        vocabulary_size = len(vocabulary.keys)
        used = items["key"][compared]
        unknown = np.unique(used[rows_of(vocabulary.rows, used) == MISSING])
        keys = np.append(vocabulary.keys, unknown)
        lemmas = np.append(vocabulary.lemmas, vocabulary_size + np.arange(len(unknown)))
        weights = np.append(vocabulary.costs / NAT, np.full(len(unknown), _MOST)).clip(
            _LEAST, _MOST
        )
        texts = Ragged(items, tokens.first).owners[compared]
        held = np.unique(texts * len(keys) + lemmas[rows_of(build_index(keys), used)])
        anchors = Ragged.of(held % len(keys), held // len(keys), len(tokens.first) - 1)
        whole = cls(keys, lemmas, weights - _LEAST, anchors)
        return whole.take(np.arange(len(anchors.sizes)))

    @property
    def methods(self) -> list[str]:
        return ["shared words"] * len(self.anchors.sizes)

    @cached_property
    def _tables(self) -> tuple[Index, Ints, Ints, Floats]:
        """The index of the keys, the anchors that hold each lemma, and each anchor's weight."""
        held, owners = self.anchors.items, self.anchors.owners
        order = np.argsort(held, kind="stable")
        holders = Ragged.of(owners[order], held[order], len(self.weights))
        totals = np.bincount(owners, self.weights[held], len(self.anchors.sizes))
        return build_index(self.keys), *holders, np.maximum(totals, 1e-9).astype(np.float32)

    def values(self, tokens: Tokens) -> Floats:
        index, holders, first, totals = self._tables
        values = np.zeros((len(tokens.first) - 1, len(totals)), np.float32)
        last_seen = np.zeros(len(self.weights), np.int32)
        _overlaps(
            *(tokens.items, tokens.first, IS_COMPARED, index, self.lemmas, self.weights),
            *(holders, first, totals, last_seen, values),
        )
        return values

    def take(self, features: Ints) -> "Overlap":
        anchors = self.anchors.take(features)
        kept = self.weights < RARE
        kept[anchors.items] = True
        numbers, forms = kept.cumsum() - 1, kept[self.lemmas]
        return Overlap(
            self.keys[forms],
            numbers[self.lemmas[forms]],
            self.weights[kept].astype(np.float32),
            Ragged(numbers[anchors.items], anchors.first),
        )

    def pack(self) -> Packed:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    @classmethod
    def unpack(cls, packed: Packed) -> "Overlap":
        keys = checked(packed["keys"], np.uint64, (None,))
        weights = checked(packed["weights"], np.float32, (None,), (0, RARE))
        anchors, any_lemma = Ragged.unpack(packed["anchors"], np.int64), (0, len(weights) - 1)
        checked(anchors.items, np.int64, (None,), any_lemma)
        return cls(
            keys, checked(packed["lemmas"], np.int64, keys.shape, any_lemma), weights, anchors
        )


@kernel
def _overlaps(
    items: Records,
    first: Ints,
    is_compared: Bools,
    index: Index,
    lemmas: Ints,
    weights: Floats,
    holders: Ints,
    first_holder: Ints,
    totals: Floats,
    last_seen: Ints,
    values: Floats,
) -> None:
    """A lemma counts once. A rare one adds to a text's weight each time, listed here or not."""
    for text in range(len(first) - 1):
        shared, total = values[text], np.float32(0)
        for token in items[first[text] : first[text + 1]]:
            if not is_compared[token.kind]:
                continue
            row = find(index, token.key)
            if row == MISSING:
                total += np.float32(RARE)
                continue
            lemma = lemmas[row]
            if last_seen[lemma] <= text:
                last_seen[lemma] = text + 1
                total += weights[lemma]
                for anchor in holders[first_holder[lemma] : first_holder[lemma + 1]]:
                    shared[anchor] += weights[lemma]
            elif weights[lemma] >= RARE:
                total += weights[lemma]
        for anchor in range(len(shared)):
            shared[anchor] = (shared[anchor] + shared[anchor]) / (total + totals[anchor])
