"""Where a text is cut in two, so that its parts can be contrasted.

Each rule gives the first token of the second part, or the text's end if it finds no place.
"""

import numpy as np
from numpy.typing import ArrayLike

from sail._core.arrays import Floats, Ints, Records
from sail._core.errors import SailError
from sail._core.kernel import step
from sail.features.feature import Span
from sail.text.batch import Batch
from sail.text.keys import Key
from sail.text.tokens import Flag, Kind, Tokens

_POSITION_BITS = 21  # enough for the longest text


@step
def _tail(items: Records, start: int, end: int) -> int:
    """The closing run of hashtags, emoji, emoticons and links."""
    while end > start:
        token = items[end - 1]
        if not (Kind.HASHTAG <= token.kind <= Kind.EMOJI or token.flags & Flag.FROM_HASHTAG):
            break
        end -= 1
    return end


@step
def _last_clause(items: Records, start: int, end: int) -> int:
    """What follows the last punctuation that has a word after it."""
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
    """Where the total valence before and the total after are the most opposed, if they are."""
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
    """Where the first span of a pair ends, and the second begins."""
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


def segments(tokens: Tokens, targets: Ints) -> Ints:
    """Token offsets that cut each text in three: before, in and after its target characters."""
    texts = np.arange(len(targets)) << _POSITION_BITS
    starts, ends = tokens.spans().T + np.repeat(texts, np.diff(tokens.first))
    offsets = np.repeat(tokens.first, 3)[:-2]
    # A hashtag's words end before the hashtag does; they stay with it.
    offsets[1::3] = np.searchsorted(np.maximum.accumulate(ends), texts + targets[:, 0], "right")
    offsets[2::3] = np.searchsorted(starts, texts + targets[:, 1])
    return np.maximum.accumulate(offsets)


def checked_targets(batch: Batch, spans: ArrayLike | None, task: str) -> Ints | None:
    """The marked phrases as character offsets, which the phrase task needs and no other takes."""
    if (spans is None) == (task == "phrase"):
        raise SailError(
            "The phrase task needs spans: the first character and the end of each text's phrase."
            if spans is None
            else f"Spans mark phrases, but the task is {task}: use the phrase task."
        )
    if spans is None:
        return None
    targets = np.asarray(spans) if batch.n_texts else np.empty((0, 2), np.int64)
    if targets.shape != (batch.n_texts, 2) or targets.dtype.kind not in "iu":
        raise SailError(
            f"Spans must be {batch.n_texts:,} pairs of whole numbers, one for each text."
        )
    starts, ends = targets.T
    wrong = np.flatnonzero((starts < 0) | (ends < starts) | (ends > np.diff(batch.offsets)))
    if len(wrong):
        raise SailError(f"Span {wrong[0]}, {targets[wrong[0]].tolist()}, is not within its text.")
    return targets.astype(np.int64)
