"""Finding links and e-mail addresses."""

import numpy as np

from sail._core.kernel import step
from sail.text.characters import CODE, Chars, in_word, is_gap

DOT, AT, COLON, SLASH, HYPHEN, UNDERSCORE, EQUALS, QUOTE, A = b'.@:/-_="a'
_LONGEST_HOST = 64  # bounds the look-ahead, so "x.y.x.y..." stays linear


def _numbers(labels: str) -> np.ndarray:
    return np.array([int.from_bytes(label.encode()) for label in labels.split()])


_WWW = int.from_bytes(b"www")
# Endings that are no English word: "so.be" and "love.me" are typing slips unless a path follows.
_ENDINGS = _numbers("com org net edu gov io ly co uk tv fm info")


@step
def _is_ending(label: int) -> bool:
    found = False
    for ending in _ENDINGS:
        found |= ending == label
    return found


@step
def _host_end(chars: Chars, start: int) -> int:
    """Return the end of the scheme or host name at ``start``, or ``start`` if there is none."""
    at, label, size, dots, www = start, 0, 0, 0, False
    while at < start + _LONGEST_HOST:
        code = chars[at] & CODE
        if in_word(chars[at]) or code in (HYPHEN, UNDERSCORE):
            label = label << 8 | code & 0xFF
            size += 1
        elif code in (DOT, AT) and in_word(chars[at + 1]):
            www |= label == _WWW
            dots += code == DOT
            label = size = 0
        else:
            break
        at += 1
    if (
        chars[at] & CODE == COLON
        and chars[at + 1] & CODE == SLASH
        and chars[at + 2] & CODE == SLASH
    ):
        return at + 3 if dots == 0 else start
    has_path = chars[at] & CODE == SLASH and size == 2 and label & 0xFF >= A
    return at if dots > 0 and (www or has_path or _is_ending(label)) else start


@step
def link_end(chars: Chars, start: int) -> int:
    """Return the end of the link at ``start``, before closing punctuation, or else ``start``."""
    end = _host_end(chars, start)
    if end == start or SLASH not in (chars[end - 1] & CODE, chars[end] & CODE):
        return end
    at = end
    while not is_gap(chars[at]) and 0 < chars[at] & CODE < 0x80 and chars[at] & CODE != QUOTE:
        at += 1
        if in_word(chars[at - 1]) or chars[at - 1] & CODE in (SLASH, EQUALS, UNDERSCORE):
            end = at
    return end
