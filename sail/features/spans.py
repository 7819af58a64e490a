"""Where a text is cut in two, so that its parts can be contrasted, and what lies around a target.

Each rule for a cut returns the second part's first token, or the text's end if it finds no place.
"""

import numpy as np

from sail._core.arrays import Floats, Ints, Record, Records
from sail._core.kernel import step
from sail.features.feature import Span
from sail.text.keys import Key
from sail.text.tokens import Flag, Kind

NEAR_TOKENS = 3


def first_of_pair(span: int) -> int:
    """Return the span that lies before the cut, given the span on either side of it."""
    return span if span % 2 else span - 1


@step
def _tail(items: Records, start: int, end: int) -> int:
    """Find the closing run of hashtags, emoji, emoticons and links."""
    while end > start:
        token = items[end - 1]
        if not (Kind.HASHTAG <= token.kind <= Kind.EMOJI or token.flags & Flag.FROM_HASHTAG):
            break
        end -= 1
    return end


@step
def _last_clause(items: Records, start: int, end: int) -> int:
    """Find what follows the last punctuation that has a word after it."""
    seen_word = False
    for i in range(_tail(items, start, end) - 1, start, -1):
        if seen_word and items[i].kind == Kind.PUNCTUATION:
            return i + 1
        seen_word |= items[i].kind == Kind.WORD
    return end


@step
def _last_but(items: Records, start: int, end: int, but: Key) -> int:
    cut = end
    for i in range(start, end):
        cut = i if items[i].key == but else cut
    return cut


@step
def _turn(items: Records, valence: Floats, start: int, end: int) -> int:
    """Find where the total valence before and the total valence after are the most opposed."""
    total = before = best = np.float32(0)
    for i in range(start, end):
        total += np.float32(0) if np.isnan(valence[i]) else valence[i]
    cut = end
    for i in range(start, end - 1):
        before += np.float32(0) if np.isnan(valence[i]) else valence[i]
        in_hashtag = items[i + 1].flags & Flag.FROM_HASHTAG
        opposition = np.float32(0) if in_hashtag else before * (before - total)
        cut = i + 1 if opposition > best else cut
        best = opposition if opposition > best else best
    return cut


@step
def cut_after(span: int, items: Records, valence: Floats, start: int, end: int, but: Key) -> int:
    """Return the token at which the first span of a pair ends and the second begins."""
    if span == Span.BEFORE_TURN:
        return _turn(items, valence, start, end)
    if span == Span.BEFORE_TAIL:
        return _tail(items, start, end)
    if span == Span.BEFORE_BUT:
        return _last_but(items, start, end, but)
    if span == Span.BEFORE_LAST_CLAUSE:
        return _last_clause(items, start, end)
    size = 2 if span == Span.PREFIX_2 else 3
    return end - size if end - size > start else start


@step
def _parts_clauses(token: Record, but: Key) -> bool:
    return token.kind == Kind.PUNCTUATION or token.key == but


@step
def _set(bounds: Ints, span: Span, start: int, end: int) -> None:
    bounds[span.value, 0], bounds[span.value, 1] = start, end


@step
def around_target(items: Records, start: int, end: int, but: Key, bounds: Ints) -> None:
    """Fill in the ``bounds`` of the spans around a text's first mention of its target."""
    target = start
    while target < end and not items[target].flags & Flag.TARGET:
        target += 1
    after = min(target + 1, end)
    opening, closing = target, after
    while opening > start and not _parts_clauses(items[opening - 1], but):
        opening -= 1
    while closing < end and not _parts_clauses(items[closing], but):
        closing += 1
    _set(bounds, Span.TARGET_CLAUSE, opening, closing)
    _set(bounds, Span.CLAUSE_BEFORE_TARGET, opening, target)
    _set(bounds, Span.CLAUSE_AFTER_TARGET, after, closing)
    _set(bounds, Span.NEAR_TARGET, max(target - NEAR_TOKENS, start), min(after + NEAR_TOKENS, end))
