"""Finding where a text names its target, among the folded characters of both.

A name is found in any letter case, as a handle, hashtag or cashtag, and in the plural. It is never
found inside another word, a longer handle or a link. In a hashtag, a capital starts a new word.
"""

from typing import NamedTuple

from sail._core.arrays import Bools, Ints
from sail._core.kernel import kernel, step
from sail.text.characters import CAPITAL, CODE, END, Chars, Class, class_of, in_word, is_gap

AT, HASH, APOSTROPHE, HYPHEN, UNDERSCORE, DOT, COLON, SLASH = b"@#'-_.:/"
E, H, LETTER_I, LETTER_O, S, T, W, X, Y, Z = b"ehiostwxyz"
SHORTEST_WITH_PLURAL = 3  # "was" is not the plural of "WA".
LONGEST_LINK = 200
NOT_FOUND = -1
IN_LINK = -1  # This stands in place of the sign that opens a word.


class Spellings(NamedTuple):
    """The names of target ``t`` begin in ``chars`` at ``starts[first[t]:first[t + 1]]``."""

    chars: Chars
    starts: Ints
    first: Ints


@step
def _code(chars: Chars, at: int) -> int:
    return chars[at] & CODE


@step
def _is_joint(char: int) -> bool:
    """Whether a character joins the words of a name. "US Airways" is also "us-airways"."""
    code = char & CODE
    return char != END and (is_gap(char) or code in (HYPHEN, UNDERSCORE, DOT, APOSTROPHE))


@step
def _after_joints(chars: Chars, at: int, most: int) -> int:
    stop = at + most
    while at < stop and _is_joint(chars[at]):
        at += 1
    return at


@step
def _after_accents(chars: Chars, at: int) -> int:
    while _code(chars, at) == 0 and not is_gap(chars[at]):
        at += 1
    return at


@step
def _after_name(chars: Chars, at: int, name: Chars, place: int) -> int:
    """Return where the name that begins at ``place`` ends in the text, if it stands at ``at``."""
    start = place
    while name[place] != END:
        is_last = name[place + 1] == END
        if place > start and _is_joint(name[place]):
            place = _after_joints(name, place, len(name))
            at = at if name[place] == END else _after_joints(chars, at, 2)
        elif _code(chars, at) == _code(name, place) and chars[at] != END:
            at, place = _after_accents(chars, at + 1), _after_accents(name, place + 1)
        elif is_last and _code(name, place) == S and _spells(chars, at, APOSTROPHE, S):
            return at + 2  # "Wendys" is also "Wendy's".
        elif is_last and _code(name, place) == Y and _code(chars, at) == LETTER_I:
            is_plural = place - start >= SHORTEST_WITH_PLURAL and _spells(chars, at + 1, E, S)
            return at + 3 if is_plural else NOT_FOUND
        else:
            return NOT_FOUND
    return at


@step
def _spells(chars: Chars, at: int, one: int, other: int) -> bool:
    return _code(chars, at) == one and _code(chars, at + 1) == other


@step
def _after_plural(chars: Chars, end: int) -> int:
    if _code(chars, end - 1) in (S, X, Z, H, LETTER_O) and _spells(chars, end, E, S):
        return end + 2
    return end + (_code(chars, end) == S)


@step
def _is_boundary(chars: Chars, at: int, sign: int) -> bool:
    """Whether a word begins or ends before ``at``. ``sign`` is the one that opened this word."""
    before, after = chars[at - 1], chars[at]
    if sign == AT and (before & CODE == UNDERSCORE or after & CODE == UNDERSCORE):
        return False
    if not (in_word(before) and in_word(after)):
        return True
    return sign == HASH and after & ~before & CAPITAL != 0


@step
def _opening_sign(chars: Chars, at: int) -> int:
    """Return the mark, such as # or @, that stands before the word at ``at``, or ``IN_LINK``."""
    sign = 0
    for i in range(at - 1, max(at - LONGEST_LINK, 0), -1):
        code = _code(chars, i)
        if is_gap(chars[i]):
            break
        if _spells(chars, i, COLON, SLASH) or (code == DOT and _spells(chars, max(i - 2, 0), W, W)):
            return IN_LINK
        if not (sign or in_word(chars[i]) or code == UNDERSCORE):
            sign = code
    return sign


@step
def _after_mention(chars: Chars, at: int, name: Chars, place: int) -> int:
    """Like ``_after_name``, but the name must be a whole word, and a plural ending is included."""
    end = _after_name(chars, at, name, place)
    if end <= at:
        return NOT_FOUND
    sign = _opening_sign(chars, at)
    if sign == IN_LINK or not _is_boundary(chars, at, sign):
        return NOT_FOUND
    if end - at >= SHORTEST_WITH_PLURAL and not _is_boundary(chars, end, sign):
        end = _after_plural(chars, end)
    is_negative_verb = _spells(chars, end, APOSTROPHE, T)  # "Don" is not in "don't".
    return end if _is_boundary(chars, end, sign) and not is_negative_verb else NOT_FOUND


@step
def _bit(char: int) -> int:
    return 1 << (char & 31)


@step
def _is_letter_or_digit(char: int) -> bool:
    return class_of(char) <= Class.DIGIT and char & CODE != 0


@step
def _openings(names: Chars, places: Ints) -> tuple[int, int]:
    """Return the letters that may come first in a mention, and second, as two sets of bits."""
    initials, seconds = 0, _bit(0)  # An accent may follow any letter.
    for place in places:
        initials |= _bit(names[place])
        is_fixed = names[place] != END and _is_letter_or_digit(names[place + 1])
        seconds |= _bit(names[place + 1]) if is_fixed and names[place + 2] != END else -1
    return initials, seconds


@step
def _may_open(chars: Chars, at: int, initials: int, seconds: int) -> bool:
    """Rule out nearly every place without a branch, however many names there are."""
    fits = (initials & _bit(chars[at]) != 0) & (seconds & _bit(chars[at + 1]) != 0)
    inside_word = in_word(chars[at - 1]) & in_word(chars[at]) & (chars[at] & CAPITAL == 0)
    return fits & (not inside_word)


@kernel
def find_mentions(
    chars: Chars, spellings: Spellings, targets: Ints, in_mention: Bools, found: Bools
) -> None:
    """Mark the characters of each text's mentions of its target, and the texts that have one."""
    names, starts, first = spellings
    at = 0
    for text in range(len(targets)):
        places = starts[first[targets[text]] : first[targets[text] + 1]]
        initials, seconds = _openings(names, places)
        at += 1
        while chars[at] != END:
            if _may_open(chars, at, initials, seconds):
                for place in places:
                    if _code(chars, at) == _code(names, place):
                        for i in range(at, _after_mention(chars, at, names, place)):
                            in_mention[i] = found[text] = True
            at += 1
