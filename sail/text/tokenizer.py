"""Cutting tweets into tokens, in one pass with bounded look-ahead."""

import re
from functools import cache
from html import unescape
from typing import NamedTuple

import numpy as np

from sail._core.arrays import Bytes, Ints, Records
from sail._core.bundled import LEXICA
from sail._core.errors import SailError
from sail._core.kernel import kernel, step
from sail._core.recording import Run, at_once
from sail.text.batch import Batch, as_batch
from sail.text.characters import CODE, Chars, Class, class_of, decode, in_word, is_gap
from sail.text.emoticons import Trie, bracketed_face_end, build_trie, listed_emoticon_end
from sail.text.links import link_end
from sail.text.tokens import TOKEN, Flag, Kind, Tokens, describe, read_run

APOSTROPHE, HYPHEN, UNDERSCORE, AMPERSAND, STAR, DOT, COMMA, COLON, SLASH = b"'-_&*.,:/"
AT, HASH, DOLLAR, PERCENT, QUESTION, EXCLAMATION, X = b"@#$%?!x"
_LONGEST_TICKER = 6
_ESCAPED = re.compile(r"&#?\w+;")
_BIDI = "\u200e\u200f\u202a\u202c\u2066\u2069\ufeff"  # apps wrap names in these


class Alphabet(NamedTuple):
    characters: Chars
    emoticons: Trie


@cache
def alphabet() -> Alphabet:
    with np.load(LEXICA / "characters.npz") as saved:
        # Stored as steps, which are nearly all 0 or 1 and so take a few kilobytes.
        return Alphabet(np.cumsum(saved["steps"], dtype=np.int32), build_trie())


def tokenize(text: str) -> list[str]:
    """Split one text into tokens.

    Returns
    -------
    list of str
        The tokens as they were typed, except that HTML entities are decoded.

    Examples
    --------
    >>> tokenize("night all :-*")
    ['night', 'all', ':-*']
    """
    if not isinstance(text, str):
        raise SailError(f"tokenize takes one string, not {type(text).__name__}.")
    spans = scan(as_batch([text])).spans().tolist()
    return [
        _ESCAPED.sub(lambda found: unescape(found[0]), text[a:b].strip(_BIDI)) for a, b in spans
    ]


def scan(batch: Batch, run: Run = at_once) -> Tokens:
    """Tokenise a batch. Memory is reserved per byte, so pass a large batch in its chunks."""
    size = room_for(batch)
    chars, source = np.empty(size, np.int32), np.empty(size, np.int32)
    items, first = np.empty(size, TOKEN), np.empty(len(batch.offsets), np.int64)
    n_tokens = run(_scan, *batch, *alphabet(), chars, source, items, first)
    return Tokens(items[:n_tokens], first, chars, source)


def room_for(batch: Batch) -> int:
    """Return the most characters that a batch can give, and so the most tokens."""
    offsets = batch.offsets
    return int(offsets.item(-1) - offsets.item(0) + len(offsets))


@kernel
def _scan(
    data: Bytes,
    offsets: Ints,
    characters: Chars,
    emoticons: Trie,
    chars: Chars,
    source: Ints,
    items: Records,
    first: Ints,
) -> int:
    decode(data, offsets, characters, chars, source)
    return cut_tokens(chars, emoticons, items, first)


@step
def _run_end(chars: Chars, at: int) -> int:
    while in_word(chars[at]):
        at += 1
    return at


@step
def _word_end(chars: Chars, start: int, end: int) -> int:
    """Carry a word on over what joins it: don't, e-mail, R&B, f**k, U.S.A, 3.50, 10:30."""
    part = start
    while not is_gap(chars[end]):
        code, after = chars[end] & CODE, end + 1
        while code == STAR and chars[after] & CODE == STAR and after < end + 8:
            after += 1
        if not in_word(chars[after]):
            break
        digits = class_of(chars[end - 1]) == Class.DIGIT == class_of(chars[after])
        initials = end - part == 1 and not in_word(chars[after + 1])
        if not (
            code in (APOSTROPHE, HYPHEN, UNDERSCORE, STAR)
            or (digits and code in (DOT, COMMA, COLON, SLASH))
            or (initials and code == DOT)
            or (code == AMPERSAND and end - part <= 2)
        ):
            break
        part, end = after, _run_end(chars, after)
    return end


@step
def _word(chars: Chars, start: int, end: int) -> tuple[int, int]:
    """Find the end and kind of the word, number or link that opens with ``chars[start:end]``."""
    if not is_gap(chars[end]):
        if chars[end] & CODE in (DOT, COLON, AT, HYPHEN, UNDERSCORE):
            link = link_end(chars, start)
            if link > start:
                return link, Kind.LINK.value
        end = _word_end(chars, start, end)
    if class_of(chars[start]) == Class.DIGIT == class_of(chars[end - 1]):
        return end + (chars[end] & CODE == PERCENT), Kind.NUMBER.value
    return end, Kind.WORD.value


@step
def _sigil(chars: Chars, start: int) -> tuple[int, int]:
    """Find the end and kind of the mention, hashtag, cashtag or price that starts with its sign."""
    code, end = chars[start] & CODE, start + 1
    while in_word(chars[end]) or chars[end] & CODE == UNDERSCORE:
        end += 1
    if end == start + 1:
        return start, Kind.SYMBOL.value
    if code == AT:
        return end, Kind.MENTION.value
    if class_of(chars[start + 1]) == Class.DIGIT and (code == DOLLAR or end == start + 2):
        return _word_end(chars, start, end), Kind.NUMBER.value
    if code == HASH:
        return end, Kind.HASHTAG.value
    return end, Kind.CASHTAG.value if end - start <= _LONGEST_TICKER + 1 else Kind.WORD.value


@step
def _emoji_end(chars: Chars, start: int) -> int:
    """Find the end of a flag, or of an emoji with its skin tones and all that joiners tie to it."""
    end = start + 1
    if class_of(chars[start]) == Class.FLAG_LETTER == class_of(chars[end]):
        end += 1
    while class_of(chars[end]) in (Class.EMOJI_MODIFIER.value, Class.JOINER.value):
        end += 1
        end += class_of(chars[end - 1]) == Class.JOINER and class_of(chars[end]) == Class.EMOJI
    return end


@step
def _punctuation_end(chars: Chars, start: int) -> int:
    """Find the end of a run of one mark, or of "?" and "!" in any mix."""
    first, end = chars[start] & CODE, start + 1
    mixes = first in (QUESTION, EXCLAMATION)
    while chars[end] == chars[start] or (mixes and chars[end] & CODE in (QUESTION, EXCLAMATION)):
        end += 1
    # In "##fun" and "$$5" the last sign belongs to what follows.
    return end - (end > start + 1 and first in (AT, HASH, DOLLAR) and in_word(chars[end]))


@step
def _next_token(chars: Chars, start: int, run_end: int, emoticons: Trie) -> tuple[int, int]:
    """Find a token's end and kind. The letters and digits that open it stop at ``run_end``."""
    kind, code, second = class_of(chars[start]), chars[start] & CODE, chars[start + 1]
    is_keycap = class_of(second) == Class.EMOJI_MODIFIER and kind != Class.LETTER
    if kind >= Class.EMOJI or is_keycap:
        return _emoji_end(chars, start), Kind.EMOJI.value
    if kind > Class.ACCENT or code == X or not (in_word(second) or is_gap(second)):
        end = max(listed_emoticon_end(chars, start, emoticons), bracketed_face_end(chars, start))
        if end > start:
            return end, Kind.EMOTICON.value
    if kind <= Class.ACCENT:
        return _word(chars, start, run_end)
    if code in (AT, HASH, DOLLAR):
        end, sigil = _sigil(chars, start)
        if end > start:
            return end, sigil
    mark = Kind.PUNCTUATION.value if kind == Class.PUNCTUATION else Kind.SYMBOL.value
    return _punctuation_end(chars, start), mark


@step
def _is_plain_word(chars: Chars, start: int, run_end: int) -> bool:
    """Say whether a run is a whole word, as most are. One that starts with x may be a face."""
    opens_word = (class_of(chars[start]) == Class.LETTER) & (chars[start] & CODE != X)
    return opens_word & is_gap(chars[run_end])


@step
def cut_tokens(chars: Chars, emoticons: Trie, items: Records, first: Ints) -> int:
    n = 0
    at = 1
    for text in range(len(first) - 1):
        first[text] = n
        new_line = False
        while class_of(chars[at]) != Class.END:
            if class_of(chars[at]) >= Class.EMOJI_MODIFIER:  # a gap, or a modifier of nothing
                new_line |= class_of(chars[at]) == Class.LINE_BREAK
                at += 1
                continue
            # Most tokens are one run of letters, so one loop finds both its end and its key.
            spelling = read_run(chars, at)
            end, kind = spelling.end, Kind.WORD.value
            if not _is_plain_word(chars, at, end):
                end, kind = _next_token(chars, at, end, emoticons)
            describe(items[n], chars, at, end, kind, spelling)
            items[n].flags |= Flag.AFTER_LINE_BREAK * new_line
            new_line = False
            n += 1
            at = end + (class_of(chars[end]) == Class.SPACE)
        at += 1
    first[len(first) - 1] = n
    return n
