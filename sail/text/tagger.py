"""Parts of speech in the ARK tag set, chosen greedily from left to right.

Each piece of evidence is a row of scores, one for each tag; the tag of the highest sum wins. What
word vectors, WordNet and affixes say of a known word was summed into its rows at build time.
"""

from typing import NamedTuple

import numpy as np

from sail._core.archive import Packed, checked
from sail._core.arrays import Ints, Record, Records
from sail._core.kernel import as_int, kernel, step
from sail.text.characters import CODE, Chars
from sail.text.keys import EMPTY_KEY, Key, extend, finish
from sail.text.tokens import TAGS, Flag, Kind

N_TAGS = len(TAGS)
EDGE = -1  # in place of a token, beyond either end of a text or of a hashtag's words
_LANES = 32  # rows are padded to the width of the processor's vectors
_CASE = Flag.CAPITALISED | Flag.INNER_CAPITAL | Flag.ALL_CAPITALS
_SHAPES = 16  # the edge, five cases of word, and the other kinds
_HISTORIES = N_TAGS + 1
_AFFIX_ROWS = 512

# Where each block of rows begins.
TWO_TAGS = 0
TAG_AND_SHAPE = TWO_TAGS + _HISTORIES**2
SHAPE_BEFORE = TAG_AND_SHAPE + _HISTORIES * _SHAPES
SHAPE_AFTER = SHAPE_BEFORE + _SHAPES**2
ENDING = SHAPE_AFTER + _SHAPES**2  # of an unknown token; row 0 of this block is for known ones
WORDS = ENDING + _AFFIX_ROWS
ROWS_A_WORD = 4  # of each class of word: itself, itself capitalised mid-sentence, before, after
N_UNKNOWN_CLASSES = 1 + len(Kind)  # the first classes: the edge, then unknown tokens by kind


class Tagger(NamedTuple):
    classes: Ints  # of each word of the vocabulary. Rare words that behave alike share one
    scores: Ints

    @classmethod
    def of(cls, classes: Ints, scores: Ints) -> "Tagger":
        """Pad the columns of the tags. The padding loses every tie, so it is never chosen."""
        return cls(classes, np.pad(scores, ((0, 0), (0, _LANES - N_TAGS)), constant_values=-128))

    def pack(self) -> Packed:
        return {"classes": self.classes, "scores": self.scores[:, :N_TAGS]}

    @classmethod
    def unpack(cls, packed: Packed) -> "Tagger":
        scores = checked(packed["scores"], np.int8, (None, N_TAGS))
        n_classes = (len(scores) - WORDS) // ROWS_A_WORD
        if n_classes < N_UNKNOWN_CLASSES:
            raise ValueError("the tagger has too few rows")
        return cls.of(checked(packed["classes"], np.int16, (None,), (0, n_classes - 1)), scores)


@step
def _shape(token: Record) -> int:
    return 1 + (token.flags & _CASE if token.kind == Kind.WORD else token.kind + 5)


@step
def _word_rows(token: Record, classes: Ints) -> int:
    """Words that a user added lie beyond ``classes``, and count as unknown."""
    own = classes[token.word] if 0 <= token.word < len(classes) else 1 + token.kind
    return WORDS + ROWS_A_WORD * own


@step
def _ending(token: Record, chars: Chars) -> int:
    state = extend(extend(EMPTY_KEY, chars[token.end - 1] & CODE), chars[token.end - 2] & CODE)
    return 1 + as_int(finish(state) % Key(_AFFIX_ROWS - 1))


@step
def neighbour(items: Records, i: int, direction: int, beyond: int) -> int:
    """Return the next token in a direction. A hashtag's words are a sentence of their own."""
    j = i + direction
    while j != beyond and (items[i].flags ^ items[j].flags) & Flag.FROM_HASHTAG:
        if items[i].flags & Flag.FROM_HASHTAG:
            return EDGE
        j += direction
    return EDGE if j == beyond else j


@step
def evidence(
    items: Records, chars: Chars, classes: Ints, start: int, stop: int, i: int
) -> tuple[int, int, int, int, int, int, int, int]:
    """Find the rows of evidence for token ``i`` of the text ``items[start:stop]``."""
    last_tag = second_last_tag = N_TAGS
    shape_before = shape_after = 0
    word_before = word_after = WORDS
    before, after = neighbour(items, i, -1, start - 1), neighbour(items, i, 1, stop)
    if before != EDGE:
        token = items[before]
        last_tag, shape_before, word_before = token.tag, _shape(token), _word_rows(token, classes)
        second = neighbour(items, before, -1, start - 1)
        if second != EDGE:
            second_last_tag = items[second].tag
    if after != EDGE:
        token = items[after]
        shape_after, word_after = _shape(token), _word_rows(token, classes)
    token = items[i]
    shape, word = _shape(token), _word_rows(token, classes)
    is_unknown_word = word == WORDS + ROWS_A_WORD * (1 + Kind.WORD)
    like_a_name = (token.flags & Flag.CAPITALISED != 0) & (0 < shape_before <= 5)
    return (
        TWO_TAGS + last_tag * _HISTORIES + second_last_tag,
        TAG_AND_SHAPE + last_tag * _SHAPES + shape,
        SHAPE_BEFORE + shape_before * _SHAPES + shape,
        SHAPE_AFTER + shape_after * _SHAPES + shape,
        ENDING + (_ending(token, chars) if is_unknown_word else 0),
        word + like_a_name,
        word_before + 2,
        word_after + 3,
    )


@kernel
def mark_tags(items: Records, first: Ints, chars: Chars, classes: Ints, scores: Ints) -> None:
    for text in range(len(first) - 1):
        start, stop = first[text], first[text + 1]
        for i in range(start, stop):
            rows = evidence(items, chars, classes, start, stop, i)
            # With the tag in the low bits of its score, one vectorised maximum finds both.
            best = np.int16(-(1 << 15))
            for tag in range(_LANES):
                total = 0
                for row in rows:
                    total += scores[row, tag]
                best = max(best, np.int16(total * _LANES + (_LANES - 1 - tag)))
            items[i].tag = ~best & (_LANES - 1)
