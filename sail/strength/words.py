"""What the rules know of each token: the record that looking up fills and scoring completes."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from sail._core.arrays import Ints, Records


class Role(IntEnum):
    # From the lists
    BOOSTER = 1 << 0
    NEGATOR = 1 << 1
    MISS = 1 << 2
    SLANG = 1 << 3
    FACE = 1 << 4  # an emoticon or emoji
    FACE_IN_SOME_CASE = 1 << 5  # folded, it spells a listed emoticon
    CONTINUES = 1 << 6  # a longer entry starts with this
    # From the text
    STRETCHED = 1 << 7  # at least two letters more than its spelling needs
    SHOUTED = 1 << 8
    STARTS_LINE = 1 << 9
    PUNCTUATION = 1 << 10
    ENDS_SENTENCE = 1 << 11
    QUESTION_MARK = 1 << 12
    EXCLAMATION_MARK = 1 << 13
    REPEATED_MARK = 1 << 14
    RESPELLED = 1 << 15
    SPLIT_HASHTAG = 1 << 16  # its words follow it, and are rated in its place


class Applied(IntEnum):
    """The rules that changed a word's strength, named as in ``Rules``."""

    BOOSTERS = 1 << 0
    REPEATED_LETTERS = 1 << 1
    CAPITALS = 1 << 2
    CONSECUTIVE = 1 << 3
    NEGATION = 1 << 4
    MISS = 1 << 5
    EMPHASISED_NEUTRAL = 1 << 6
    EXCLAMATION = 1 << 7
    SINGLE_EXCLAMATION = 1 << 8
    REPEATED_PUNCTUATION = 1 << 9
    QUESTIONS = 1 << 10


WORD = np.dtype(
    [
        ("place", np.int32),  # of its first token, counted from the start of its text
        ("term", np.int32),  # row of its valence, or MISSING
        ("role", np.int32),
        ("boost", np.float32),
        ("positive", np.float32),  # from 0, as valences are
        ("negative", np.float32),
        ("applied", np.int16),
        ("length", np.int8),  # in tokens; more than 1 where an idiom starts
        ("singles", np.uint8),  # bit n: spelling correction cut its nth double letter to one
    ],
    align=True,
)
ENTRY = np.dtype(
    [
        ("key", np.uint64),  # its own; for slang, that of the word it stands for
        ("term", np.int32),
        ("role", np.int32),
        ("boost", np.float32),
    ],
    align=True,
)


class ListedWords(NamedTuple):
    """The tokens that a rule may act on, about one in three. The rest leave gaps in ``place``.

    Those of text ``i`` are ``items[first[i]:first[i + 1]]``.
    """

    items: Records
    first: Ints
    n_tokens: Ints  # of each text
