"""A text as the pair features see it: sets of hashes, WordNet ancestors and two vectors."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from sail._core.archive import Packed, checked
from sail._core.arrays import Bools, Bytes, Floats, Ints, Keys, Records
from sail.features.similarity.ragged import Ragged
from sail.features.similarity.words import STEP_BITS, WordTable
from sail.text.keys import Key, pairs
from sail.text.tokens import Flag, Kind, Tokens
from sail.text.vocabulary import NAT

SLOT_BITS = 7
MAX_WORDS = 1 << SLOT_BITS  # of a text; the rest are not compared
VIEW_BITS = 4
_OWN_SYNSET = 1 << 40  # above WordNet's: every lemma is an ancestor of itself
# Indexed by kind. A hashtag is left out because its words follow it.
IS_COMPARED = np.isin(list(Kind), [Kind.WORD, Kind.NUMBER, Kind.CASHTAG, Kind.EMOTICON, Kind.EMOJI])


class View(IntEnum):
    """The sets whose overlap is measured. Only the last two weigh their members."""

    NUMBERS = 0
    CAPITALISED = 1
    TICKERS = 2
    WORDS = 3
    WORD_BIGRAMS = 4
    WORD_TRIGRAMS = 5
    LEMMAS = 6
    LEMMA_BIGRAMS = 7
    LEMMA_TRIGRAMS = 8
    INFORMATIVE_WORDS = 9
    INFORMATIVE_LEMMAS = 10


class Profiles(NamedTuple):
    members: Ragged  # sorted hashes, each with its view in the low bits
    weights: Floats  # of the members
    totals: Floats  # texts x views: the weight of each set
    ancestors: Ragged  # sorted: a synset, above a word's slot in the text, above the steps between
    lengths: Ints  # in words other than stop words
    vectors: Floats  # texts x (plain, weighted) x dimensions

    @classmethod
    def of(cls, tokens: Tokens, words: WordTable) -> "Profiles":
        items, texts = _compared(tokens)
        n_texts, rows = len(tokens.first) - 1, words.find(items["key"])
        lemmas = np.where(rows == len(words.keys), items["key"], words.lemmas[rows])
        content = ~words.is_stop[rows]
        members, weights = _members(items, texts, n_texts, lemmas, words.costs[rows], content)
        totals = np.zeros((n_texts, len(View)), np.float32)
        np.add.at(totals, (members.owners, members.items % (1 << VIEW_BITS)), weights)
        kept = Ragged.of(rows[content], texts[content], n_texts)
        ancestors = _ancestors(kept, lemmas[content], words)
        return cls(members, weights, totals, ancestors, kept.sizes, _vectors(kept, words))

    def take(self, texts: Ints) -> "Profiles":
        return Profiles(
            self.members.take(texts),
            Ragged(self.weights, self.members.first).take(texts).items,
            self.totals[texts],
            self.ancestors.take(texts),
            self.lengths[texts],
            self.vectors[texts],
        )

    def pack(self) -> Packed:
        return self._asdict()

    @classmethod
    def unpack(cls, packed: Packed, words: WordTable) -> "Profiles":
        lengths = checked(packed["lengths"], np.int64, (None,), (0, MAX_WORDS))
        n_texts, amounts = len(lengths), (0, 1e6)
        members = Ragged.unpack(packed["members"], np.uint64, n_texts)
        ancestors = Ragged.unpack(packed["ancestors"], np.int64, n_texts)
        return cls(
            members,
            checked(packed["weights"], np.float32, members.items.shape, amounts),
            checked(packed["totals"], np.float32, (n_texts, len(View)), amounts),
            ancestors,
            lengths,
            checked(packed["vectors"], np.float32, (n_texts, 2, words.vectors.shape[1]), (-2, 2)),
        )


def _slots(lists: Ragged) -> Ints:
    return np.arange(len(lists.items)) - lists.first[lists.owners]


def _compared(tokens: Tokens) -> tuple[Records, Ints]:
    """Return the tokens that count, and the text of each."""
    items = tokens.items[: tokens.first[-1]]
    counts = IS_COMPARED[items["kind"]]
    texts = Ragged(items, tokens.first).owners[counts]
    early = _slots(Ragged.of(texts, texts, len(tokens.first) - 1)) < MAX_WORDS
    return items[counts][early], texts[early]


def _members(
    items: Records, texts: Ints, n_texts: int, lemmas: Keys, costs: Bytes, content: Bools
) -> tuple[Ragged, Floats]:
    keys, kinds, flags = items["key"], items["kind"], items["flags"]
    opening = np.diff(texts, prepend=-1) != 0
    shouted = flags & Flag.ALL_CAPITALS != 0
    sets = [
        (view, keys[chosen], texts[chosen], np.ones(chosen.sum()))
        for view, chosen in [
            (View.NUMBERS, kinds == Kind.NUMBER),
            (View.CAPITALISED, (flags & Flag.CAPITALISED != 0) & ~opening & content),
            (View.TICKERS, (kinds == Kind.CASHTAG) | shouted),
        ]
    ]
    own = texts[content]
    for view, units in (View.WORDS, keys[content]), (View.LEMMAS, lemmas[content]):
        grams = units
        for extra in range(3):
            whole = own[extra:] == own[: len(grams)]
            sets.append(
                (View(view + extra), grams[whole], own[extra:][whole], np.ones(whole.sum()))
            )
            grams = pairs(grams[:-1], units[extra + 1 :])
    sets.append((View.INFORMATIVE_WORDS, keys, texts, costs / NAT))
    sets.append((View.INFORMATIVE_LEMMAS, lemmas, texts, costs / NAT))

    hashes = np.concatenate([part << Key(VIEW_BITS) | Key(view) for view, part, _, _ in sets])
    owners = np.concatenate([part for _, _, part, _ in sets])
    weights = np.concatenate([part for _, _, _, part in sets], dtype=np.float32)
    order = np.lexsort([weights, hashes, owners])
    distinct = np.ones(len(order), bool)
    distinct[1:] = (np.diff(hashes[order]) != 0) | (np.diff(owners[order]) != 0)
    order = order[distinct]
    return Ragged.of(hashes[order], owners[order], n_texts), weights[order]


def _ancestors(rows: Ragged, lemmas: Keys, words: WordTable) -> Ragged:
    found = words.ancestors.take(rows.items)
    word = np.append(found.owners, np.arange(len(lemmas)))
    itself = _OWN_SYNSET + (lemmas % Key(_OWN_SYNSET)).astype(np.int64)
    synsets, steps = np.divmod(np.append(found.items, itself << STEP_BITS), 1 << STEP_BITS)
    links, texts = (
        (synsets << SLOT_BITS | _slots(rows)[word]) << STEP_BITS | steps,
        rows.owners[word],
    )
    order = np.lexsort([links, texts])
    return Ragged.of(links[order], texts[order], len(rows.sizes))


def _vectors(rows: Ragged, words: WordTable) -> Floats:
    """Return the unit sums of the words' vectors, plain and weighted by information content."""
    vectors = words.vectors[words.vector_rows[rows.items]].astype(np.int32)
    sums = np.zeros((len(rows.sizes), 2, vectors.shape[1]))
    filled = rows.sizes > 0
    for kind, weighted in enumerate([vectors, vectors * words.costs[rows.items, None]]):
        sums[filled, kind] = np.add.reduceat(weighted, rows.first[:-1][filled])
    return (sums / np.maximum(np.linalg.norm(sums, axis=2, keepdims=True), 1)).astype(np.float32)
