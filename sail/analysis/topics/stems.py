"""Grouping the forms of a word: "deliveries", "delivered" and "shipping" may share one stem."""

import re
from collections import defaultdict
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from sail._core import archive
from sail._core.archive import Packed
from sail._core.arrays import Bools, Floats, Ints, Keys
from sail.analysis.topics.wordlists import STOP_WORDS, SYNONYMS, VAGUE_NOUNS
from sail.analysis.topics.words import Words
from sail.lexicon.bundled import VECTORS
from sail.lexicon.packing import unpack_terms
from sail.text.keys import MISSING, rows_of
from sail.text.language import english
from sail.text.preprocess import term_keys

NOUN_TAGS = "N^SZ"  # common and proper nouns, and their possessives
MIN_LIFT = 3  # A word is distinctive if the file has it this many times as often as English does.
MIN_SIMILARITY = 0.55  # of the vectors of two words with one root
_UNKNOWN_RATE = 1e-7  # how often English is taken to use a word that the vocabulary lacks
# "ps4", "$aapl" and "3ware" are words, but "x" and "5pm" are not.
_WORD = re.compile(r"\$?(?=[^\W\d_].|.+[^\W\d_]{3})\w[\w&'-]{,40}")
_CLITIC = re.compile(r"'(s|m|d|re|ve|ll)?$|^.*n't$")  # Nothing is left of a negative verb.
_ENDING = re.compile(r"(?<=...)(ation|ion|ment|ance|ing|al|y|e)$")


class Stems(NamedTuple):
    """Form ``i`` has the stem ``of_form[i]``, or ``MISSING``. The rest describes each stem."""

    of_form: Ints
    uses: Ints
    expected: Floats  # its uses in as much general English
    noun_share: Floats
    is_vague: Bools

    @classmethod
    def of(cls, words: Words) -> "Stems":
        uses = np.bincount(words.forms, minlength=len(words.spellings))
        as_noun = np.bincount(words.forms, words.tagged(NOUN_TAGS), len(uses))
        bases = [_CLITIC.sub("", spelling) for spelling in words.spellings]
        expected = _english_rates(words.keys) * uses.sum()
        keys, lemmas = term_keys(bases), _lemmas(bases)
        # "Parking" and "building" are words of their own where they are mostly nouns.
        is_gerund = np.array([base.endswith("ing") for base in bases], bool) & (2 * as_noun > uses)
        lemmas[is_gerund] = keys[is_gerund]

        is_word = np.array([bool(_WORD.fullmatch(base)) for base in bases], bool)
        is_word &= ~np.isin(lemmas, _lemmas(STOP_WORDS)) & ~np.isin(keys, term_keys(STOP_WORDS))
        is_vague = np.isin(lemmas, _lemmas(VAGUE_NOUNS))
        stems = np.unique(lemmas, return_inverse=True)[1]
        is_distinctive = np.bincount(stems, uses) > MIN_LIFT * np.bincount(stems, expected)
        mergeable = np.flatnonzero(is_word & ~is_vague & is_distinctive[stems] & (uses > 1))
        stems = _merged(stems, {bases[form]: form for form in mergeable.tolist()})

        def total(values: Floats | Ints | Bools) -> Floats:
            return np.bincount(stems, values * is_word).astype(float)

        return cls(
            np.where(is_word, stems, MISSING),
            total(uses).astype(np.int64),
            total(expected),
            total(as_noun) / np.maximum(total(uses), 1),
            total(is_vague) > 0,
        )


def _english_rates(keys: Keys) -> Floats:
    """The vocabulary's rates are the mean of wordfreq's and those of ordinary tweets."""
    vocabulary = english().vocabulary
    rows = rows_of(vocabulary.rows, keys)
    return np.where(rows == MISSING, _UNKNOWN_RATE, np.exp(vocabulary.log_probabilities[rows]))


def _lemmas(spellings: list[str]) -> Keys:
    vocabulary, keys = english().vocabulary, term_keys(spellings)
    rows = rows_of(vocabulary.rows, keys)
    return np.where(rows == MISSING, keys, vocabulary.keys[vocabulary.lemmas[rows]])


def _merged(stems: Ints, forms: dict[str, int]) -> Ints:
    """Give one stem to the variants among ``forms``."""
    by_root, by_letters = defaultdict(list), defaultdict(list)
    for spelling in forms:
        by_root[_root(spelling)].append(spelling)
        by_letters[spelling.replace("-", "").removeprefix("$")].append(spelling)
    variants = [*by_letters.values()]
    variants += [[word for word in group if word in forms] for group in SYNONYMS]
    for relatives in by_root.values():
        variants += [list(both) for both in combinations(relatives, 2) if _are_alike(*both)]
    merged = np.arange(len(stems))
    for group in variants:
        if len(group) > 1:
            members = merged[stems[[forms[spelling] for spelling in group]]]
            merged[np.isin(merged, members)] = members[0]
    return merged[stems]


def _root(spelling: str) -> str:
    """Cut off a word's endings.

    >>> [_root(word) for word in ("cancellations", "cancelled", "canceled")]
    ['cancel', 'cancel', 'cancel']
    """
    uninflected = re.sub(r"(?<=...)(ed|(?<!s)s)$", "", spelling)
    return re.sub(r"(.)\1$", r"\1", _ENDING.sub("", uninflected))


def _are_alike(first: str, second: str) -> bool:
    """Whether two words with one root mean much the same, as "depart" and "department" do not."""
    vectors = _vectors()
    if first not in vectors or second not in vectors:
        return first + "s" == second or second + "s" == first
    one, other = vectors[first].astype(float), vectors[second].astype(float)
    return bool(one @ other > MIN_SIMILARITY * np.linalg.norm(one) * np.linalg.norm(other))


@cache
def _vectors() -> dict[str, Ints]:
    """The bundled word vectors, without gensim, which takes longer to import than most runs."""

    def unpack(packed: Packed) -> dict[str, Ints]:
        return dict(zip(unpack_terms(packed["terms"]), packed["steps"], strict=True))

    return archive.read(VECTORS, "set of vectors", unpack)
