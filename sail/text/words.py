"""From tokens as typed to words: looked up, respelled, and cut out of hashtags and compounds."""

from sail._core.arrays import Ints, Record, Records
from sail._core.kernel import as_int, step
from sail.text.characters import CODE, Chars, Class, class_of
from sail.text.elongation import respell
from sail.text.hashtags import Splitter, split_run
from sail.text.keys import AHEAD, MISSING, ahead, expect, find
from sail.text.tokens import Flag, Kind, describe, unread
from sail.text.vocabulary import Vocabulary

HYPHEN, UNDERSCORE = b"-_"


@step
def _look_up(token: Record, chars: Chars, vocabulary: Vocabulary) -> None:
    token.word = find(vocabulary.rows, token.key)
    if token.flags & Flag.ELONGATED and token.kind == Kind.WORD:
        respell(token, chars, vocabulary)


@step
def _next_mark(chars: Chars, at: int, end: int, mark: int) -> int:
    while at < end and chars[at] & CODE != mark:
        at += 1
    return at


@step
def _split(
    token: Record,
    chars: Chars,
    vocabulary: Vocabulary,
    splitter: Splitter,
    places: Records,
    words: Records,
    n: int,
) -> int:
    """Write the parts of a hashtag or a compound from ``words[n]`` on; return the new n."""
    is_hashtag = token.kind == Kind.HASHTAG
    at, first_part = as_int(token.start + is_hashtag), n
    while at < token.end:
        end = _next_mark(chars, at, token.end, UNDERSCORE if is_hashtag else HYPHEN)
        if is_hashtag and end > at:
            n = split_run(chars, at, end, vocabulary, splitter, places, words, n)
        elif end > at:
            words[n].start, words[n].end = at, end
            n += 1
        at = end + 1
    for i in range(first_part, n):
        start, end = as_int(words[i].start), as_int(words[i].end)
        is_number = class_of(chars[start]) == Class.DIGIT == class_of(chars[end - 1])
        kind = Kind.NUMBER.value if is_number else Kind.WORD.value
        describe(words[i], chars, start, end, kind, unread(start))
        _look_up(words[i], chars, vocabulary)
        words[i].flags |= Flag.FROM_HASHTAG * is_hashtag
        if start == token.start:
            words[i].flags |= token.flags & Flag.AFTER_LINE_BREAK
    return n


@step
def find_words(
    items: Records,
    first: Ints,
    chars: Chars,
    vocabulary: Vocabulary,
    splitter: Splitter,
    places: Records,
    words: Records,
) -> int:
    """Each hashtag is followed by its words, and an unknown compound gives way to its parts."""
    for i in range(min(AHEAD, len(items))):
        expect(vocabulary.rows, items[i].key)
    n = 0
    for text in range(len(first) - 1):
        start, first[text] = first[text], n
        for i in range(start, first[text + 1]):
            token = items[i]
            expect(vocabulary.rows, items[ahead(i, len(items))].key)
            words[n] = token
            _look_up(words[n], chars, vocabulary)
            is_compound = (
                words[n].word == MISSING
                and token.kind == Kind.WORD
                and _next_mark(chars, as_int(token.start), token.end, HYPHEN) < token.end
            )
            n += not is_compound
            if is_compound or token.kind == Kind.HASHTAG:
                n = _split(token, chars, vocabulary, splitter, places, words, n)
    first[len(first) - 1] = n
    return n
