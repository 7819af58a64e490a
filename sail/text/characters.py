"""UTF-8 bytes to characters that are folded, classed and free of HTML entities.

A character is one 32-bit number: its folded code point (lower case, no accent, no styling), its
class, and whether it was a capital. The table that says so is ``lexica/characters.npz``.
"""

from enum import IntEnum
from html.entities import name2codepoint

import numpy as np

from sail._core.arrays import Bytes, Ints
from sail._core.kernel import as_int, step

Chars = Ints

N_CODE_POINTS = 0x110000
CODE = (1 << 21) - 1  # 0 for what leaves a word's meaning alone: accents, skin tones
CAPITAL = 1 << 21
CLASS_SHIFT = 22


class Class(IntEnum):
    """The order lets one comparison test for a word character, and one for a gap."""

    LETTER = 0
    DIGIT = 1
    ACCENT = 2
    PUNCTUATION = 3
    SYMBOL = 4
    EMOJI = 5
    FLAG_LETTER = 6
    EMOJI_MODIFIER = 7
    JOINER = 8
    INVISIBLE = 9
    SPACE = 10
    LINE_BREAK = 11
    END = 12  # stands before and after every text, so scans need no bounds


END = Class.END << CLASS_SHIFT
AMPERSAND, SEMICOLON, HASH, X = b"&;#x"
_REPLACEMENT = 0xFFFD
_LONGEST_ENTITY = 8
_IS_PLAIN = np.array([0x20 <= byte < 0x7F and byte != AMPERSAND for byte in range(256)])
# Each name's bytes, read as one number, beside its code point.
_ENTITY_NAMES, _ENTITY_CODES = np.array(
    sorted(
        (int.from_bytes(name.encode()), code)
        for name, code in (name2codepoint | {"apos": ord("'")}).items()
    )
).T.copy()


@step
def class_of(char: int) -> int:
    return char >> CLASS_SHIFT


@step
def in_word(char: int) -> bool:
    return char >> CLASS_SHIFT <= Class.ACCENT


@step
def is_gap(char: int) -> bool:
    return char >> CLASS_SHIFT >= Class.SPACE


@step
def _read_utf8(data: Bytes, at: int, stop: int) -> tuple[int, int]:
    """Return the code point of the multi-byte sequence at ``at``, and where it ends."""
    size = 2 + (data[at] >= 0xE0) + (data[at] >= 0xF0)
    if data[at] < 0xC0 or at + size > stop:
        return _REPLACEMENT, at + 1
    code = data[at] & (0x7F >> size)
    for i in range(at + 1, at + size):
        code = code << 6 | data[i] & 0x3F
    return code, at + size


@step
def _read_entity(data: Bytes, at: int, stop: int) -> tuple[int, int]:
    """Return what ``&amp;``, ``&#39;`` or ``&#x27;`` at ``at`` stands for, and where it ends."""
    end = at + 1
    name = 0
    while end < stop and end <= at + _LONGEST_ENTITY and data[end] != SEMICOLON:
        name = name << 8 | data[end]
        end += 1
    if end == stop or data[end] != SEMICOLON:
        return AMPERSAND, at + 1
    if data[at + 1] != HASH:
        for entity in range(len(_ENTITY_NAMES)):
            if _ENTITY_NAMES[entity] == name:
                return _ENTITY_CODES[entity], end + 1
        return AMPERSAND, at + 1
    base = 16 if data[at + 2] | 0x20 == X else 10
    code = 0
    for i in range(at + 2 + (base == 16), end):
        digit = data[i] - 48 if data[i] <= 57 else (data[i] | 0x20) - 87
        if not 0 <= digit < base:
            return AMPERSAND, at + 1
        code = code * base + digit
    return code, end + 1


@step
def decode(data: Bytes, offsets: Ints, table: Chars, chars: Chars, source: Ints) -> None:
    """Fill ``chars``, and ``source`` with each one's position in its text as Python counts."""
    chars[0] = END
    n = 1
    for text in range(len(offsets) - 1):
        at, stop = offsets[text], offsets[text + 1]
        position = 0
        while at < stop:
            code = as_int(data[at])
            if _IS_PLAIN[code]:
                chars[n], source[n] = table[code], position
                n, position, at = n + 1, position + 1, at + 1
                continue
            after, width = at + 1, 1
            if code >= 0x80:
                code, after = _read_utf8(data, at, stop)
            elif code == AMPERSAND:
                code, after = _read_entity(data, at, stop)
                width = after - at
            char = table[code if code < N_CODE_POINTS else _REPLACEMENT]
            if class_of(char) != Class.INVISIBLE:
                chars[n], source[n] = char, position
                n += 1
            position += width
            at = after
        chars[n] = END
        source[n] = position
        n += 1
