"""Finding emoticons: the listed ones by longest match, and bracketed faces by their shape."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from sail._core.arrays import Ints
from sail._core.kernel import step
from sail.text.characters import CODE, Chars, Class, class_of, in_word, is_gap

OPEN, CLOSE, UNDERSCORE = b"()_"
_LONGEST_FACE = 12
_OTHERS = r"""<3 </3 <\3 xd x-d x'd xp x-p x) x( x-) x-( 8-) 8-( 8-d b-) d: d-: d; d= ^^ ^^; ^-^ ^o^
^w^ *-* ._. -.- >.< >.> <.< ^.^ *.* o.o t.t u.u \o/ \m/ o/ \o o:) o:-) 0:) 0:-) >:d< :o) :o( ;o)
=^.^= ;-; t-t ¯\_(ツ)_/¯"""

Trie = Ints  # node x column: the next node, or 0. Column 0 says whether an emoticon ends here.
_COLUMNS = 128


def _listed() -> Iterator[str]:
    """Yield the emoticons in lower case, because characters are folded."""
    mouths = ")(][dp/\\|o*s3$@}{><cxl"
    yield from map("".join, product([":", ";", "=", ">:"], ["", "-", "'", "'-", "^"], mouths))
    yield from map("".join, product(")([]/|", ["", "-", "'"], ":;="))
    eyes = [*(2 * eye for eye in "^-to0;*x@=u~+$><"), "><", "o0", "0o", "^-", "-^", "^~"]
    yield from (pair[0] + "_" * width + pair[1] for pair in eyes for width in range(1, 9))
    yield from _OTHERS.split()


def build_trie() -> Trie:
    """Code points beyond ASCII share column 1, which no printable character uses."""
    trie = np.zeros((1024, _COLUMNS), np.int16)
    nodes = {"": 0}
    for emoticon in _listed():
        for size, char in enumerate(emoticon, 1):
            column = ord(char) if char.isascii() else 1
            node = nodes.setdefault(emoticon[:size], len(nodes))
            trie[nodes[emoticon[: size - 1]], column] = node
        trie[nodes[emoticon], 0] = 1
    return trie[: len(nodes)]


@step
def listed_emoticon_end(chars: Chars, start: int, trie: Trie) -> int:
    """Return the end of the longest listed emoticon at ``start``, or ``start`` if none is."""
    first = chars[start] & CODE
    if (first in (OPEN, CLOSE) or in_word(chars[start])) and not is_gap(chars[start - 1]):
        return start  # "(see above):" ends in no face
    node, at, end = 0, start, start
    while not is_gap(chars[at]):
        code = chars[at] & CODE
        node = trie[node, code if 1 < code < _COLUMNS else 1]
        if node == 0:
            break
        at += 1
        if trie[node, 0]:
            end = at
    if end == start:
        return start
    last = chars[end - 1] & CODE
    for _ in range(_LONGEST_FACE):  # ":)))"
        end += chars[end] & CODE == last
    # ":)" may touch the next word, but ":Paris" and ":@user" hold no face.
    return start if in_word(chars[end]) and last not in (OPEN, CLOSE) else end


@step
def bracketed_face_end(chars: Chars, start: int) -> int:
    """Return where a face such as ``(╥﹏╥)`` or ``(^_^)`` ends, or ``start`` if there is none."""
    if chars[start] & CODE != OPEN:
        return start
    letters = marks = 0
    for at in range(start + 1, start + _LONGEST_FACE):
        code, kind = chars[at] & CODE, class_of(chars[at])
        if code == CLOSE:
            return at + 1 if at - start > 3 and marks > 0 and letters <= 2 else start
        if kind >= Class.LINE_BREAK or kind == Class.DIGIT or kind == Class.EMOJI:
            break
        letters += kind == Class.LETTER
        marks += code == UNDERSCORE or kind == Class.SYMBOL
    return start
