"""Where sentences end. Links, decimals and emoticons are single tokens, so no end is in one."""

from functools import cache
from typing import NamedTuple

import numpy as np

from sail._core.arrays import Bools, Ints, Keys, Record, Records
from sail._core.kernel import kernel, step
from sail.text.batch import Batch, as_batch
from sail.text.characters import CODE, Chars, Class, class_of
from sail.text.tokenizer import scan
from sail.text.tokens import Flag, Kind

# A dot after one of these never ends a sentence.
TITLES = "mr mrs ms dr prof rev hon pres sen rep gov gen col lt sgt capt vs v e.g i.e cf feat ft"
# A dot after one of these, or after initials, ends a sentence only before one of the OPENERS.
ABBREVIATIONS = """
    etc inc ltd co corp bros jr sr st mt ave blvd rd dept univ est approx appt incl esp govt
    jan feb mar apr jun jul aug sep sept oct nov dec tue tues thu thur thurs fri
    min mins hr hrs sec oz lb lbs vol pp
"""
OPENERS = """
    i i'm i've i'll i'd it it's its we we're he he's she she's they they're you you're there
    the a an this that that's these those my our his her their your no not never
    but and so then now also however still if when what why how who thanks thank please
"""
DOT, COMMA, COLON, ELLIPSIS = map(ord, ".,:…")
STOPS = tuple(map(ord, ".!?…"))
CLOSERS = tuple(map(ord, "\"')]”’»*_"))
WRAPPED_LINE = 60  # A line of this many characters may have been broken only to fit the page.


class Sentences(NamedTuple):
    """Sentence ``i`` is ``texts[rows[i]][starts[i]:ends[i]]``."""

    rows: Ints
    starts: Ints
    ends: Ints


class WordLists(NamedTuple):
    titles: Keys
    abbreviations: Keys
    openers: Keys
    no: Keys  # "No." is an abbreviation only before a number.


def find_sentences(batch: Batch) -> Sentences:
    """Split each text. One without a token gives one empty sentence, so that no text is lost."""
    parts = []
    for rows, chunk in batch.chunks():
        tokens = scan(chunk)
        begins = np.zeros(len(tokens.items), bool)
        _mark_beginnings(tokens.items, tokens.first, tokens.chars, _word_lists(), begins)
        firsts = np.flatnonzero(begins)
        lasts = np.append(firsts, len(begins))[1:] - 1
        row = np.searchsorted(tokens.first, firsts, "right") - 1
        starts = tokens.source[tokens.items["start"][firsts]]
        ends = tokens.source[tokens.items["end"][lasts]]
        empty = np.flatnonzero(np.diff(tokens.first) == 0)
        places = np.searchsorted(row, empty)
        row = np.insert(row, places, empty) + rows.start
        parts.append([row, np.insert(starts, places, 0), np.insert(ends, places, 0)])
    return Sentences(*np.concatenate(parts, axis=1))


@cache
def _word_lists() -> WordLists:
    lists = (TITLES, ABBREVIATIONS, OPENERS, "no")
    return WordLists(*(scan(as_batch(words.split())).items["key"].copy() for words in lists))


@kernel
def _mark_beginnings(
    items: Records, first: Ints, chars: Chars, words: WordLists, begins: Bools
) -> None:
    """Flag the first token of each sentence. Every sentence but a text's only one has a word."""
    for text in range(len(first) - 1):
        line = opening = first[text]  # the first tokens of this line and of the next sentence
        has_words = False
        for i in range(first[text], first[text + 1]):
            if has_words and _is_break(items, chars, words, i, line):
                opening, has_words = i, False
            if items[i].flags & Flag.AFTER_LINE_BREAK:
                line = i
            # A break counts once a word follows, so closing hashtags stay with their sentence.
            if items[i].kind == Kind.WORD and not has_words:
                begins[opening] = has_words = True
        if first[text] < first[text + 1]:
            begins[first[text]] = True


@step
def _is_break(items: Records, chars: Chars, words: WordLists, i: int, line: int) -> bool:
    """Whether a sentence that has a word ends before token ``i``."""
    token, previous = items[i], items[i - 1]
    if token.flags & Flag.AFTER_LINE_BREAK:
        runs_on = previous.kind == Kind.WORD or _mark(previous, chars) == COMMA
        is_long = previous.end - items[line].start >= WRAPPED_LINE
        return not (runs_on and is_long and _is_lower_case(token))
    if _trails(token, chars):
        return False
    last = i - 1
    while _trails(items[last], chars):
        last -= 1
    if _mark(items[last], chars) in STOPS:
        return _stop_ends(items, chars, words, last, i)
    # People end sentences with emoji too, but "I ❤️ New York" is one.
    return previous.kind in (Kind.EMOJI.value, Kind.EMOTICON.value) and _opens(token, words)


@step
def _stop_ends(items: Records, chars: Chars, words: WordLists, at: int, i: int) -> bool:
    """Whether the stop that is token ``at`` ends a sentence before token ``i``."""
    word, stop, token = items[at - 1], items[at], items[i]
    mark = _mark(stop, chars)
    if _is_lower_case(token) and _mark(items[i - 1], chars) in CLOSERS:
        return False  # "Great!" she said.
    if mark == ELLIPSIS or (mark == DOT and stop.end - stop.start > 1):
        return token.flags & Flag.CAPITALISED != 0 and token.flags & Flag.AFTER_SPACE != 0
    if mark == DOT and word.end == stop.start:
        if _is_among(word, words.titles):
            return False
        if _is_among(word, words.abbreviations) or _is_initials(word, chars):
            return _opens(token, words)
        if token.kind == Kind.NUMBER and _is_among(word, words.no):
            return False
    if token.flags & Flag.AFTER_SPACE:
        return True
    return _is_lower_case(word) and token.flags & Flag.CAPITALISED != 0  # It was bad.The end.


@step
def _trails(token: Record, chars: Chars) -> bool:
    """Whether a token that follows a stop still belongs to the sentence before."""
    if token.kind in (Kind.EMOJI.value, Kind.EMOTICON.value):
        return True
    if token.kind == Kind.LINK:  # A bare name such as Amazon.com may open a sentence.
        scheme = chars[token.start : min(token.start + len("https:"), token.end)]
        return scheme[-1] & CODE == COLON or scheme[-2] & CODE == COLON
    return _mark(token, chars) in CLOSERS and not token.flags & Flag.AFTER_SPACE


@step
def _mark(token: Record, chars: Chars) -> int:
    """Return the first character of a token of punctuation, or 0 for another kind."""
    return chars[token.start] & CODE if token.kind >= Kind.PUNCTUATION else 0


@step
def _is_lower_case(token: Record) -> bool:
    return token.kind == Kind.WORD and token.capitals == 0


@step
def _is_initials(token: Record, chars: Chars) -> bool:
    """Whether a token is like the "J" of "J. Smith", or like "U.S" and "5p.m"."""
    if token.kind != Kind.WORD or class_of(chars[token.end - 1]) != Class.LETTER:
        return False
    is_one_capital = token.end - token.start == 1 and token.capitals == 1
    return is_one_capital or (token.end - token.start > 2 and chars[token.end - 2] & CODE == DOT)


@step
def _opens(token: Record, words: WordLists) -> bool:
    return token.capitals > 0 and _is_among(token, words.openers)


@step
def _is_among(token: Record, keys: Keys) -> bool:
    for key in keys:  # noqa: SIM110
        if key == token.key:
            return True
    return False
