"""The token arrays that every stage reads and adds to."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from sail._core.arrays import Ints, Record, Records
from sail._core.kernel import as_int, step
from sail._core.recording import Run, at_once
from sail.text.characters import CAPITAL, CODE, Chars, Class, class_of, in_word
from sail.text.keys import EMPTY_KEY, MISSING, Key, extend, finish

TAGS = "NO^SZVAR!DP&TX#@~UE$,GLMY"  # the ARK tag set; a token's tag is a position in it


class Kind(IntEnum):
    WORD = 0
    NUMBER = 1
    HASHTAG = 2
    CASHTAG = 3
    MENTION = 4
    LINK = 5
    EMOTICON = 6
    EMOJI = 7
    PUNCTUATION = 8
    SYMBOL = 9


class Flag(IntEnum):
    CAPITALISED = 1 << 0  # Like this
    INNER_CAPITAL = 1 << 1  # likeThis
    ALL_CAPITALS = 1 << 2  # LIKE THIS
    ELONGATED = 1 << 3  # one character three times in a row
    AFTER_SPACE = 1 << 4
    AFTER_LINE_BREAK = 1 << 5
    NEGATOR = 1 << 6
    NEGATED = 1 << 7
    FROM_HASHTAG = 1 << 8
    IN_PHRASE = 1 << 9  # part of a multi-word expression
    NAME = 1 << 10  # It is the placeholder for a name or a group of people.
    TARGET = 1 << 11  # It is the placeholder for the target whose sentiment is wanted.


TOKEN = np.dtype(
    [
        ("key", np.uint64),  # of the folded spelling, with runs of a character cut to two
        ("phrase", np.uint64),  # on the first token of a multi-word expression: its key
        ("start", np.int32),  # in Tokens.chars
        ("end", np.int32),
        ("word", np.int32),  # row in the language's vocabulary, or MISSING
        ("flags", np.int16),
        ("kind", np.int8),
        ("tag", np.int8),
        ("phrase_length", np.int8),  # in tokens; 0 unless an expression starts here
        ("capitals", np.int8),
        ("longest_run", np.int8),
        ("shortened", np.int8),  # bit i: the key has one letter for the i-th run of repeated ones
    ],
    align=True,
)
_ROOM_TO_SPARE = 10_000  # reserving this much is quicker than finding what is needed
_MOST = 127  # the small counts stop here

# Who is mentioned and what is linked say nothing of sentiment, and must not reach a saved model.
MENTION_FORM = "@user"
LINK_FORM = "http://link"
_MENTION_KEY = Key(0x6D656E74696F6E21)
_LINK_KEY = Key(0x6C696E6B6C696E6B)


class Tokens(NamedTuple):
    """The tokens of text ``i`` are ``items[first[i]:first[i + 1]]``."""

    items: Records
    first: Ints
    chars: Chars
    source: Ints

    def spans(self) -> Ints:
        """Return each token's start and end in its own text, as Python counts characters."""
        return self.source.take(np.array([self.items["start"], self.items["end"]]).T)

    def form(self, token: int) -> str:
        """Return a token's folded spelling, as it was typed: "sooo", not "so"."""
        item = self.items[token]
        if item["kind"] in (Kind.MENTION, Kind.LINK):
            return MENTION_FORM if item["kind"] == Kind.MENTION else LINK_FORM
        codes = (self.chars[item["start"] : item["end"]] & CODE).tolist()
        return "".join(chr(code) for code in codes if code)


class Spelling(NamedTuple):
    """What is known of a token from its characters before ``end``."""

    end: int
    state: Key  # its key in the making
    previous: int  # the last code point
    run: int  # how many times in a row that has come
    longest_run: int  # 0 until a character is repeated
    capitals: int


@step
def unread(start: int) -> Spelling:
    return Spelling(start, EMPTY_KEY, 0, 0, 0, 0)


@step
def read_on(spelling: Spelling, chars: Chars) -> Spelling:
    """Add one more character."""
    end, state, previous, run, longest, capitals = spelling
    char = chars[end]
    code = char & CODE
    if code == 0:
        return Spelling(end + 1, state, previous, run, longest, capitals)
    capitals += char & CAPITAL != 0
    if code != previous or class_of(char) == Class.DIGIT:
        return Spelling(end + 1, extend(state, code), code, 1, longest, capitals)
    state = extend(state, code) if run < 2 else state
    return Spelling(end + 1, state, code, run + 1, max(longest, run + 1), capitals)


@step
def read_run(chars: Chars, start: int) -> Spelling:
    """Read the letters and digits from ``start`` on."""
    spelling = unread(start)
    while in_word(chars[spelling.end]):
        end, state, previous, run, longest, capitals = read_on(spelling, chars)
        # Most characters are small letters that differ from the one before, and need only this.
        while 0 < chars[end] < CAPITAL and chars[end] != previous:
            previous = as_int(chars[end])
            end, state, run = end + 1, extend(state, previous), 1
        spelling = Spelling(end, state, previous, run, longest, capitals)
    return spelling


@step
def describe(
    token: Record, chars: Chars, start: int, end: int, kind: int, spelling: Spelling
) -> None:
    """Make ``token`` the one that spans ``chars[start:end]``, with nothing yet looked up.

    ``spelling`` covers as many of its characters as the caller has read.
    """
    if kind == Kind.MENTION or kind == Kind.LINK:
        spelling = unread(end)
    while spelling.end < end:
        spelling = read_on(spelling, chars)
    capitals, longest = spelling.capitals, max(spelling.longest_run, spelling.run)
    token.key = _MENTION_KEY if kind == Kind.MENTION else finish(spelling.state)
    if kind == Kind.LINK:
        token.key = _LINK_KEY
    token.start, token.end, token.kind = start, end, kind
    token.word, token.tag, token.phrase, token.phrase_length = MISSING, 0, 0, 0
    token.shortened = 0
    token.capitals, token.longest_run = min(capitals, _MOST), min(longest, _MOST)
    shouted = (capitals > 1) & (capitals >= end - start - 1) & (chars[end - 1] & CAPITAL != 0)
    initial = chars[start] & CAPITAL != 0
    before = class_of(chars[start - 1])
    # Multiplying avoids branches, which the processor would often mispredict here.
    token.flags = (
        Flag.ALL_CAPITALS * shouted
        + Flag.CAPITALISED * ((capitals > 0) & initial & (not shouted))
        + Flag.INNER_CAPITAL * ((capitals > 0) & (not initial) & (not shouted))
        + Flag.ELONGATED * (longest > 2)
        + Flag.AFTER_SPACE * (before >= Class.SPACE)
    )


def longest(bounds: Ints, total: int, run: Run = at_once) -> int:
    """Return a size of scratch array that fits the longest stretch between two bounds."""
    if total < _ROOM_TO_SPARE or run is not at_once:  # A recording must fit any bounds.
        return total
    return int((bounds[1:] - bounds[:-1]).max())
