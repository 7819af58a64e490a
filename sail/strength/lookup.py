"""Finding each token in the lists: as typed, respelled, by wildcard, or as part of an idiom."""

from typing import NamedTuple

import numpy as np

from sail._core.arrays import Ints, Record, Records
from sail._core.kernel import as_int, kernel, prefetch, step
from sail._core.recording import Run, at_once
from sail.strength.spelling import MAX_LETTERS, correct
from sail.strength.words import WORD, ListedWords, Role
from sail.text.characters import CAPITAL, CODE, Chars
from sail.text.keys import (
    EMPTY_KEY,
    MISSING,
    Index,
    Key,
    Sieve,
    ahead,
    expect,
    extend,
    find,
    finish,
    pair,
    passes,
    sifted,
)
from sail.text.tokens import Flag, Kind, Tokens

# Paired with a key, these mark a wildcard's stem and an emoticon in one letter case.
STEM_MARK, CASE_MARK = Key(1), Key(2)
LONGEST_STEM = 62
_ENTRIES_AHEAD = 16  # tokens
DOT, QUESTION, EXCLAMATION, ELLIPSIS = map(ord, ".?!…")
MEANINGS = Role.BOOSTER | Role.NEGATOR
# A token's key, once it is corrected; its row as it was typed; and whether any rule may act on it.
_NOTE = np.dtype([("key", np.uint64), ("row", np.int32), ("matters", np.bool_)], align=True)


class CompiledLists(NamedTuple):
    """The lists, as the kernel reads them."""

    rows: Index
    entries: Records
    sieve: Sieve  # of every entry
    searched: Sieve  # of the keys that are worth a search
    stem_lengths: Ints  # by ``stem_slot``: bit n is set if a wildcard's stem has n letters
    dictionary: Index


def look_up(
    tokens: Tokens, table: CompiledLists, settings: Records, every: bool = False
) -> ListedWords:
    """Look up the tokens that matter to the rules or, if asked, ``every`` token."""
    words, bounds = listed_words(tokens, table, settings, every)
    return ListedWords(words[bounds[0] :], bounds - bounds[0], np.diff(tokens.first))


def listed_words(
    tokens: Tokens, table: CompiledLists, settings: Records, every: bool = False, run: Run = at_once
) -> tuple[Records, Ints]:
    """Return the words, which fill only the end of their array, and where each text's begin."""
    items, first, chars, _ = tokens
    n = len(items)
    words, bounds = np.empty(n, WORD), np.empty(len(first), np.int64)
    notes, letters = np.empty(n, _NOTE), np.empty(MAX_LETTERS + 2, np.int32)
    run(_look_up, items, first, chars, *table, settings, every, notes, letters, words, bounds)
    return words, bounds


@step
def stem_slot(first: int, second: int, third: int) -> int:
    """Three letters rule out nearly every wildcard, so most words never search for one."""
    return (first & 31) << 7 | (second & 31) << 2 | third & 3


@step
def _stem_lengths(letters: Chars, at: int, stem_lengths: Ints) -> int:
    third = letters[min(at + 2, len(letters) - 1)]
    slot = stem_slot(letters[at], letters[at + 1], third)
    return stem_lengths[slot]


@step
def _wildcard(letters: Chars, start: int, size: int, index: Index, stem_lengths: Ints) -> int:
    """Find the row of the longest stem that a word starts with."""
    lengths = _stem_lengths(letters, start, stem_lengths)
    state, row = EMPTY_KEY, MISSING
    for at in range(min(size, LONGEST_STEM)):
        state = extend(state, letters[start + at] & CODE)
        if lengths >> at + 1 & 1:
            found = find(index, pair(finish(state), STEM_MARK))
            row = row if found == MISSING else found
    return row


@step
def _punctuation(chars: Chars, start: int, end: int) -> int:
    role = Role.PUNCTUATION.value
    if end > start + 1:
        role |= Role.REPEATED_MARK
    for at in range(start, end):
        code = chars[at] & CODE
        if code == QUESTION:
            role |= Role.QUESTION_MARK | Role.ENDS_SENTENCE
        elif code == EXCLAMATION:
            role |= Role.EXCLAMATION_MARK | Role.ENDS_SENTENCE
        elif code in (DOT, ELLIPSIS):
            role |= Role.ENDS_SENTENCE
    return role


@step
def _is_stretched(chars: Chars, start: int, end: int, needed: int) -> bool:
    """Say whether two or more of its letters are beyond the ``needed`` ones."""
    for at in range(start, end):
        needed -= chars[at] & CODE != 0
    return needed <= -2


@step
def _cased_face(items: Records, first: int, last: int, chars: Chars, key: Key, index: Index) -> int:
    """Find the emoticon that these tokens spell, with no spaces and in the listed letter case."""
    apart = (first < last) & (items[first].flags & Flag.AFTER_SPACE == 0)
    capitals = 0
    for i in range(first, last + 1):
        apart |= (i > first) & (items[i].flags & Flag.AFTER_SPACE != 0)
    previous = 0
    for at in range(items[first].start, items[last].end):
        if chars[at] != previous:
            capitals = 2 * capitals + (chars[at] & CAPITAL != 0) & 0xFFFF
        previous = chars[at]
    return MISSING if apart else find(index, pair(key, CASE_MARK + Key(capitals)))


@step
def _take(word: Record, entry: Record, length: int) -> None:
    word.term, word.boost, word.length = entry.term, entry.boost, length
    word.role = word.role & ~MEANINGS | entry.role


@step
def _longest_entry(
    word: Record,
    row: int,
    items: Records,
    notes: Records,
    first: int,
    stop: int,
    chars: Chars,
    index: Index,
    sieve: Sieve,
    entries: Records,
) -> None:
    """Give a token the meaning of the longest term, idiom or emoticon that starts at it."""
    key, last = notes[first].key, first
    while row != MISSING:
        role = entries[row].role
        if (role & Role.FACE_IN_SOME_CASE != 0) & (entries[row].term == MISSING):
            face = _cased_face(items, first, last, chars, key, index)
            row = row if face == MISSING else face
        if (entries[row].term != MISSING) | (entries[row].role & MEANINGS != 0):
            _take(word, entries[row], last + 1 - first)
        last += 1
        if not role & Role.CONTINUES or last == stop or items[last].flags & Flag.AFTER_LINE_BREAK:
            break
        key = pair(key, notes[last].key)
        row = find(index, sifted(sieve, key))


@step
def _typed_role(token: Record, chars: Chars) -> int:
    role = 0
    if token.flags & Flag.ALL_CAPITALS:
        role |= Role.SHOUTED
    if token.flags & Flag.AFTER_LINE_BREAK:
        role |= Role.STARTS_LINE
    if token.kind == Kind.EMOTICON or token.kind == Kind.EMOJI:
        role |= Role.FACE
    elif token.kind == Kind.PUNCTUATION:
        role |= _punctuation(chars, token.start, token.end)
    return role


@step
def _spell_out(
    word: Record,
    token: Record,
    chars: Chars,
    index: Index,
    entries: Records,
    stem_lengths: Ints,
    dictionary: Index,
    rules: Record,
    letters: Chars,
) -> Key:
    """Read a token's characters, to correct them and to try wildcards. Return its new key."""
    is_hashtag = token.kind == Kind.HASHTAG
    start, end = token.start + is_hashtag, token.end
    size, singles, key, typed = correct(chars, start, end, index, dictionary, rules, letters)
    stem = MISSING
    if (typed != token.key) & (not is_hashtag) & (token.shortened == 0):
        key = token.key  # an earlier stage has put another word in its place
    else:
        if (token.longest_run > 2) & (rules.long_runs == 0):
            key = EMPTY_KEY
        else:
            key = token.key if token.shortened else key  # preprocessing has corrected it
            stem = _wildcard(letters, 0, size, index, stem_lengths)
            word.role, word.singles = word.role | Role.RESPELLED, singles
        if stem == MISSING:  # "xxx" is corrected to "x", yet matches "xx*" with its double
            stem = _wildcard(chars, start, end - start, index, stem_lengths)
            if stem != MISSING:
                size, word.singles = size + (singles != 0), 0
    if stem != MISSING:
        _take(word, entries[stem], 1)
    if _is_stretched(chars, start, end, size):
        word.role |= Role.STRETCHED
    return key


@step
def _may_have_stem(token: Record, chars: Chars, stem_lengths: Ints) -> bool:
    lengths = _stem_lengths(chars, as_int(token.start), stem_lengths)
    return (token.kind == Kind.WORD) & (lengths != 0)


@step
def _matters(token: Record, following: Key, searched: Sieve) -> bool:
    """Say whether a token may be listed, or is of a kind that the rules read."""
    matters = passes(searched, token.key) | passes(searched, pair(token.key, following))
    matters |= (token.kind >= Kind.EMOTICON) | (token.kind == Kind.HASHTAG)
    return matters | (token.longest_run > 1) | (token.flags & Flag.AFTER_LINE_BREAK != 0)


@kernel
def _look_up(
    items: Records,
    first: Ints,
    chars: Chars,
    index: Index,
    entries: Records,
    sieve: Sieve,
    searched: Sieve,
    stem_lengths: Ints,
    dictionary: Index,
    settings: Records,
    every: bool,
    notes: Records,
    letters: Chars,
    words: Records,
    bounds: Ints,
) -> None:
    """Look the tokens up backwards, so that an idiom finds its later words already corrected."""
    rules, n, n_tokens = settings[0], len(words), first[-1]
    every |= rules.over_sentences != 0  # for a mean, even an empty sentence counts
    # These two loops hardly branch, so their look-ups overlap.
    for i in range(n_tokens):
        token, following = items[i], items[min(i + 1, n_tokens - 1)].key
        stems = _may_have_stem(token, chars, stem_lengths)
        notes[i].matters = every | stems | _matters(token, following, searched)
        notes[i].key = sifted(sieve, token.key)
    for i in range(n_tokens):
        expect(index, notes[ahead(i, n_tokens)].key)
        notes[i].row, notes[i].key = find(index, notes[i].key), items[i].key
    bounds[len(first) - 1] = n
    for text in range(len(first) - 2, -1, -1):
        start, stop = first[text], first[text + 1]
        for i in range(stop - 1, start - 1, -1):
            coming = max(i - _ENTRIES_AHEAD, 0)
            prefetch(entries, notes[coming].row)
            expect(dictionary, items[coming].key * Key(items[coming].longest_run > 1))
            if not notes[i].matters:
                continue
            token = items[i]
            key, row = token.key, as_int(notes[i].row)
            n -= 1
            word = words[n]
            word.place, word.role, word.singles = i - start, _typed_role(token, chars), 0
            word.term, word.boost, word.length = MISSING, 0, 1
            is_word = (token.kind == Kind.WORD) | (token.kind == Kind.EMOTICON)
            spell = is_word & (token.longest_run > 2)
            if _may_have_stem(token, chars, stem_lengths):
                spell |= row == MISSING or entries[row].term == MISSING
            if is_word & (token.longest_run == 2) & (row == MISSING):
                spell |= find(dictionary, key) == MISSING
            elif (token.kind == Kind.HASHTAG) & (row == MISSING):
                split = i + 1 < stop and items[i + 1].flags & Flag.FROM_HASHTAG != 0
                if split:
                    word.role |= Role.SPLIT_HASHTAG
                spell = (rules.hashtags != 0) & (not split)
            elif (token.kind == Kind.EMOJI) & (row == MISSING):  # a joined emoji: its first part
                row = find(index, finish(extend(EMPTY_KEY, chars[token.start] & CODE)))
            if spell:
                key = _spell_out(
                    word, token, chars, index, entries, stem_lengths, dictionary, rules, letters
                )
                notes[i].key, row = key, find(index, key)
            if row != MISSING:
                notes[i].key = key = entries[row].key
                word.role |= entries[row].role & (Role.MISS | Role.SLANG)
                _longest_entry(word, row, items, notes, i, stop, chars, index, sieve, entries)
            if key != token.key and i > start:  # An idiom may now begin at the token before.
                notes[i - 1].matters |= passes(searched, pair(items[i - 1].key, key))
        bounds[text] = n
