"""The pieces that an explanation cuts texts into."""

from typing import NamedTuple, Self

import numpy as np

from sail._core.arrays import Bools, Ints
from sail.text.characters import CODE
from sail.text.tokens import Flag, Kind, Tokens

KINDS = (*(kind.name.lower() for kind in Kind), "phrase", "target")
_PHRASE, _TARGET = KINDS.index("phrase"), KINDS.index("target")
_EXCLAMATION, _QUESTION = b"!?"


class Pieces(NamedTuple):
    """Tokens, except that a hashtag with its words, or a multi-word expression, is one piece."""

    tokens: Ints  # piece i is tokens[i] up to tokens[i + 1]
    first: Ints  # text t is pieces first[t] up to first[t + 1]
    text: Ints  # each piece's text
    spans: Ints  # pieces x (start, end), in characters
    kinds: Ints  # places in KINDS
    silent: Bools  # whether the piece says nothing of its own, and so carries no weight

    @classmethod
    def of(cls, tokens: Tokens) -> Self:
        items = tokens.items
        position = np.arange(len(items))
        phrase_end = np.maximum.accumulate(position + items["phrase_length"])
        opens = items["flags"] & Flag.FROM_HASHTAG.value == 0
        opens[1:] &= phrase_end[:-1] <= position[1:]
        (starts,) = opens.nonzero()
        bounds, first = np.append(starts, len(items)), starts.searchsorted(tokens.first)
        spans = tokens.spans()
        spans = np.array([spans[starts, 0], np.maximum.reduceat(spans[:, 1], starts)]).T
        silent = np.logical_and.reduceat(_silent(tokens), starts)
        has_target = np.logical_or.reduceat(items["flags"] & Flag.TARGET.value != 0, starts)
        kinds = items["kind"][starts]
        kinds[(np.diff(bounds) > 1) & (kinds != Kind.HASHTAG.value)] = _PHRASE
        kinds[has_target & silent] = _TARGET
        text = np.arange(len(first) - 1).repeat(np.diff(first))
        return cls(bounds, first, text, spans, kinds, silent)


def _silent(tokens: Tokens) -> Bools:
    """Find what the model reads only as a placeholder, and punctuation other than "!" and "?"."""
    items = tokens.items
    kinds, flags = items["kind"], items["flags"]
    placeholder = (kinds == Kind.MENTION.value) | (kinds == Kind.LINK.value)
    placeholder |= flags & (Flag.NAME | Flag.TARGET) != 0
    last = tokens.chars[items["end"] - 1] & CODE
    bare = (kinds == Kind.PUNCTUATION.value) & (last != _EXCLAMATION) & (last != _QUESTION)
    # A hashtag that was split says what its words say.
    split = kinds == Kind.HASHTAG.value
    split &= np.append(flags[1:], 0) & Flag.FROM_HASHTAG.value != 0
    return placeholder | bare | split
