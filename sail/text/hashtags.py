"""Cutting a hashtag into words: the cheapest path through a bigram language model.

An unknown word gets its cost from a trigram model of its letters. Capitals and digits
make a cut cheaper or dearer. A path of too high a perplexity is no English, and is not taken.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from sail._core.archive import Packed, checked
from sail._core.arrays import Bytes, Ints, Keys, Record, Records
from sail._core.kernel import step
from sail.text.characters import CAPITAL, CODE, Chars, Class, class_of
from sail.text.keys import (
    EMPTY_KEY,
    MISSING,
    Index,
    Key,
    Sieve,
    build_index,
    build_sieve,
    expect,
    extend,
    find,
    finish,
    pair,
    pairs,
    sifted,
)
from sail.text.vocabulary import NegationRole, Vocabulary

LONGEST_WORD = 20  # bounds the look-ahead, so time is linear
LENGTHS = 6  # words of up to this many letters have a cost for their length
EDGE, DIGIT, FOREIGN, N_LETTERS = 0, 27, 28, 29  # with "a" to "z" between the first two
PERCENT = 100
A, Z = b"az"
_UNREACHED = 1 << 30
_BEAM = 20


class Weight(IntEnum):
    """Positions in ``Splitter.weights``. First, what a cut costs between..."""

    SMALL_LETTERS = 0
    SMALL_LETTERS_OF_NAME = 1  # #Coldplay
    SMALL_LETTERS_OF_CAMEL = 2  # #ColdplayLive
    SMALL_AND_CAPITAL = 3
    CAPITAL_AND_SMALL = 4
    CAPITAL_AND_NAME = 5  # #BBCNews
    CAPITALS = 6
    LETTER_AND_DIGIT = 7
    DIGIT_AND_LETTER = 8
    DIGITS = 9
    SPELLING_SHARE = 10  # of the letter model's cost, in percent
    BIGRAM_SHARE = 11  # of a bigram's gain, in percent
    WHOLE_UNKNOWN = 12  # what it costs to leave an unknown hashtag whole
    PERPLEXITY = 13  # the most that a path may cost per character
    KNOWN = 14  # the cost of a known word of 1, 2, ... letters
    UNKNOWN = KNOWN + LENGTHS


N_WEIGHTS = Weight.UNKNOWN + LENGTHS

# The cheapest way to reach a position ends in the word that began at ``start``. The trial is the
# word that is being tried in its stead.
_KEYS = ("key", "trial_key")
_NUMBERS = ("cost", "start", "word", "letter", "cut", "trial_spelling")
PLACE = np.dtype([(f, np.uint64) for f in _KEYS] + [(f, np.int32) for f in _NUMBERS], align=True)


class Splitter(NamedTuple):
    weights: Ints
    spelling: Bytes  # the cost of a letter after two others
    bigrams: Ints  # 2 x n rows of the vocabulary
    bigram_rows: Index
    bigram_sieve: Sieve
    gains: Bytes  # how much less the second word costs after the first

    @classmethod
    def of(
        cls, weights: Ints, spelling: Bytes, bigrams: Ints, gains: Bytes, keys: Keys
    ) -> "Splitter":
        paired = pairs(*keys[bigrams])
        return cls(weights, spelling, bigrams, build_index(paired), build_sieve(paired), gains)

    def pack(self) -> Packed:
        # Sorted pairs differ little from one to the next, so their steps compress well.
        steps = np.diff(self.bigrams, prepend=0).astype(np.int32)
        return {
            "weights": self.weights,
            "spelling": self.spelling,
            "bigram_steps": steps,
            "gains": self.gains,
        }

    @classmethod
    def unpack(cls, packed: Packed, keys: Keys) -> "Splitter":
        steps = checked(packed["bigram_steps"], np.int32, (2, None))
        bigrams = checked(steps.cumsum(1, np.int32), np.int32, steps.shape, (0, len(keys) - 1))
        return cls.of(
            checked(packed["weights"], np.int32, (N_WEIGHTS,), (-500, 500)),
            checked(packed["spelling"], np.uint8, (N_LETTERS,) * 3),
            bigrams,
            checked(packed["gains"], np.uint8, steps.shape[1:]),
            keys,
        )


@step
def letter_of(char: int) -> int:
    if A <= char & CODE <= Z:
        return (char & CODE) - A + 1
    return DIGIT if class_of(char) == Class.DIGIT else FOREIGN


@step
def _cut_kind(chars: Chars, at: int, small_letters: int) -> int:
    before, after = chars[at - 1], chars[at]
    if class_of(before) == Class.DIGIT:
        return Weight.DIGIT_AND_LETTER + (class_of(after) == Class.DIGIT)
    if class_of(after) == Class.DIGIT:
        return Weight.LETTER_AND_DIGIT.value
    if before & CAPITAL == 0:
        return Weight.SMALL_AND_CAPITAL.value if after & CAPITAL else small_letters
    if after & CAPITAL == 0:
        return Weight.CAPITAL_AND_SMALL.value
    starts_name = class_of(chars[at + 1]) == Class.LETTER and chars[at + 1] & CAPITAL == 0
    return Weight.CAPITALS - starts_name


@step
def _read_hints(chars: Chars, start: int, size: int, weights: Ints, places: Records) -> None:
    """Note each position's letter and the cost of a cut before it, which may be negative."""
    small_letters = Weight.SMALL_LETTERS + (chars[start] & CAPITAL != 0)
    for at in range(start + 1, start + size):
        if chars[at] & ~chars[at - 1] & CAPITAL:
            small_letters = Weight.SMALL_LETTERS_OF_CAMEL.value
    for i in range(size):
        places[i].letter = letter_of(chars[start + i])
        places[i].cut = weights[_cut_kind(chars, start + i, small_letters)]
        if class_of(chars[start + i]) == Class.ACCENT:
            places[i].cut = _UNREACHED >> 1
        places[i + 1].cost = _UNREACHED
    places[0].cost, places[0].word = 0, MISSING
    places[0].cut = places[size].cut = 0


@step
def _cost_from(place: Record) -> int:
    """Return the cost of a path that starts a new word at this place."""
    return place.cost + max(place.cut, 0)


@step
def _is_overtaken(places: Records, i: int, size: int) -> bool:
    """Say whether a clearly cheaper path has already gone further than position ``i``."""
    cheapest = _UNREACHED
    for j in range(i + 1, min(size, i + LONGEST_WORD) + 1):
        cheapest = min(cheapest, _cost_from(places[j]))
    return cheapest + _BEAM < _cost_from(places[i])


@step
def _list_words(
    chars: Chars,
    start: int,
    i: int,
    last_end: int,
    vocabulary: Vocabulary,
    splitter: Splitter,
    places: Records,
) -> None:
    """Describe each word that can begin at position ``i``, at its end, and prefetch its slot."""
    state = EMPTY_KEY
    previous = run = spelling = last = second_last = 0
    for j in range(i + 1, last_end + 1):
        code, letter = chars[start + j - 1] & CODE, places[j - 1].letter
        run = run + 1 if (code == previous) & (letter != DIGIT) else 1
        if run <= 2 and code != 0:
            state = extend(state, code)
            spelling += splitter.spelling[second_last, last, letter]
            second_last, last, previous = last, letter, code
        places[j].trial_spelling = spelling + splitter.spelling[second_last, last, EDGE]
        places[j].trial_key = sifted(vocabulary.sieve, finish(state))
        expect(vocabulary.rows, places[j].trial_key)


@step
def _bigram_gain(before: Record, key: Key, splitter: Splitter) -> int:
    if before.word == MISSING:
        return 0
    bigram = find(splitter.bigram_rows, sifted(splitter.bigram_sieve, pair(before.key, key)))
    gain = 0 if bigram == MISSING else splitter.gains[bigram]
    return gain * splitter.weights[Weight.BIGRAM_SHARE.value] // PERCENT


@step
def _try_words(
    size: int, i: int, last_end: int, vocabulary: Vocabulary, splitter: Splitter, places: Records
) -> None:
    """Extend the cheapest path to position ``i`` by each word that can begin there."""
    weights, so_far = splitter.weights, _cost_from(places[i])
    for j in range(i + 1, last_end + 1):
        if so_far >= places[size].cost:
            break
        place, length = places[j], min(j - i, LENGTHS) - 1
        word = find(vocabulary.rows, place.trial_key)
        if word == MISSING:
            cost = place.trial_spelling * weights[Weight.SPELLING_SHARE.value] // PERCENT
            cost += weights[
                Weight.WHOLE_UNKNOWN.value if j - i == size else Weight.UNKNOWN + length
            ]
        else:
            cost = vocabulary.costs[word] + weights[Weight.KNOWN + length]
            cost -= _bigram_gain(places[i], place.trial_key, splitter)
        if so_far + cost < place.cost:
            place.cost, place.start, place.word, place.key = so_far + cost, i, word, place.trial_key
        so_far -= min(place.cut, 0)


@step
def split_run(
    chars: Chars,
    start: int,
    end: int,
    vocabulary: Vocabulary,
    splitter: Splitter,
    places: Records,
    items: Records,
    n: int,
) -> int:
    """Write the spans of the words in ``chars[start:end]`` from ``items[n]`` on; return n."""
    size = end - start
    _read_hints(chars, start, size, splitter.weights, places)
    places[size].start = 0
    for i in range(size):
        if _cost_from(places[i]) < places[size].cost and not _is_overtaken(places, i, size):
            last_end = size if i == 0 else min(size, i + LONGEST_WORD)
            _list_words(chars, start, i, last_end, vocabulary, splitter, places)
            _try_words(size, i, last_end, vocabulary, splitter, places)
    if places[size].cost > size * splitter.weights[Weight.PERPLEXITY.value]:
        places[size].start = 0
    j = size
    while j > 0:
        i = places[j].start
        is_second = i > 0 and places[i].start == 0 and places[i].word != MISSING
        if (
            is_second
            and places[i].cut > 0
            and vocabulary.roles[places[i].word] == NegationRole.PREFIX
        ):
            places[j].start = i = 0
        n, j = n + 1, i
    j, item = size, n
    while j > 0:
        item -= 1
        items[item].start, items[item].end = start + places[j].start, start + j
        j = places[j].start
    return n
