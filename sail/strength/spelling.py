"""The paper's three corrections for repeated letters: hellllloooo, niice and nnice."""

from sail._core.arrays import Record
from sail._core.kernel import step
from sail.text.characters import CODE, Chars
from sail.text.keys import EMPTY_KEY, MISSING, Index, Key, extend, find, finish

MAX_LETTERS = 64  # of a corrected word; a longer one is in no list
_MAX_DOUBLES = 5
_A, _ZERO, _NINE = b"a09"
_RARELY_DOUBLED = sum(1 << ord(letter) - _A for letter in "hijkquvwxy")


@step
def _respell(chars: Chars, start: int, end: int, singles: int, out: Chars) -> tuple[int, Key, int]:
    """Copy a word with each run cut to two letters, or to one where ``singles`` has its bit.

    Return its length, its key, and two bytes with a bit for each run: the low byte for all, the
    high one for those of rarely doubled letters.
    """
    state = EMPTY_KEY
    size = previous = run = runs = 0
    bit = 1
    for at in range(start, end):
        code = chars[at] & CODE
        if code == 0:
            continue
        run = run + 1 if (code == previous) & ((code < _ZERO) | (code > _NINE)) else 1
        previous = code
        keep = run == 1
        if run == 2:
            keep = singles & bit == 0
            rare = (code >= _A) & (code < _A + 26) & (_RARELY_DOUBLED >> (code - _A & 31))
            runs |= bit | bit * rare << 8
            bit = 2 * bit & (1 << _MAX_DOUBLES) - 1
        if keep & (size < MAX_LETTERS):
            out[size] = code
            size += 1
            state = extend(state, code)
    return size, finish(state), runs


@step
def correct(
    chars: Chars, start: int, end: int, listed: Index, dictionary: Index, rules: Record, out: Chars
) -> tuple[int, int, Key, Key]:
    """Write the standard spelling to ``out``.

    It tries the word with long runs cut to two, then without its rare doubles, then without each
    set of its other doubles, and stops at a standard word. If none is, the second stands.
    Return its length, the doubles that were cut, its key, and the key of the first try.
    """
    singles = rare = 0
    typed, exhausted = EMPTY_KEY, False
    while True:
        size, key, runs = _respell(chars, start, end, singles, out)
        typed = typed if singles else key
        if exhausted | (runs == 0) or max(find(listed, key), find(dictionary, key)) != MISSING:
            return size, singles, key, typed
        if rules.rare_doubles:
            rare = runs >> 8
        if singles < rare:
            singles = rare
        elif rules.dictionary_doubles and singles < runs & 0xFF:
            singles = singles + 1 | rare
        else:
            singles, exhausted = rare, True
