"""Negation scope: from a negator to the end of its clause (Potts 2011)."""

from sail._core.arrays import Bytes, Ints, Record, Records
from sail._core.kernel import kernel, step
from sail.text.characters import CODE, Chars
from sail.text.keys import MISSING, Index, find, pair
from sail.text.tokens import Flag, Kind
from sail.text.vocabulary import NegationRole

LONGEST_IDIOM = 3
_UNMARKED = ~(Flag.NEGATOR | Flag.NEGATED)
N, APOSTROPHE, T, QUOTE = b"n't\""


@step
def _role(token: Record, chars: Chars, roles: Bytes) -> int:
    # The apostrophe is tested first, since the processor cannot predict whether a word is known.
    is_known = token.word != MISSING
    contracted = (
        chars[token.end - 2] & CODE == APOSTROPHE
        and not is_known
        and token.end - token.start >= 3
        and chars[token.end - 3] & CODE == N
        and chars[token.end - 1] & CODE == T
    )
    return NegationRole.NEGATOR.value if contracted else roles[max(token.word, 0)] * is_known


@step
def _ends_clause(token: Record, chars: Chars) -> bool:
    """Punctuation ends a clause, unless it opens a quote. So do hashtags, links and faces."""
    if token.kind == Kind.PUNCTUATION:
        return chars[token.start] & CODE != QUOTE or token.flags & Flag.AFTER_SPACE == 0
    return token.kind == Kind.HASHTAG or Kind.LINK <= token.kind <= Kind.EMOJI


@step
def _starts_idiom(items: Records, i: int, stop: int, idioms: Index) -> bool:
    key = items[i].key
    for j in range(i + 1, min(stop, i + LONGEST_IDIOM)):
        key = pair(key, items[j].key)
        if find(idioms, key) != MISSING:
            return True
    return False


@step
def mark_negation(items: Records, first: Ints, chars: Chars, roles: Bytes, idioms: Index) -> None:
    """Flag negators and what they negate. ``idioms`` such as "can't wait" negate nothing."""
    for text in range(len(first) - 1):
        in_scope = False
        for i in range(first[text], first[text + 1]):
            token = items[i]
            token.flags &= _UNMARKED
            role = _role(token, chars, roles)
            if in_scope:
                in_scope = not (
                    role == NegationRole.CONTRAST
                    or _ends_clause(token, chars)
                    or token.flags & Flag.AFTER_LINE_BREAK
                    or items[i - 1].flags & ~token.flags & Flag.FROM_HASHTAG
                )
                if in_scope:
                    token.flags |= Flag.NEGATED.value
            if role == NegationRole.NEGATOR and not _starts_idiom(
                items, i, first[text + 1], idioms
            ):
                token.flags |= Flag.NEGATOR.value
                in_scope = True


@kernel
def renew_negation(items: Records, first: Ints, chars: Chars, roles: Bytes, idioms: Index) -> None:
    """Mark negation again, after tokens have been changed or taken out."""
    mark_negation(items, first, chars, roles, idioms)
