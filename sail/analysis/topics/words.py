"""Texts as one array of words, each with its clause and its part of speech."""

from typing import NamedTuple

import numpy as np

from sail._core.arrays import Bools, Ints, Keys
from sail.text.batch import Batch
from sail.text.forms import normal_forms, number_keys
from sail.text.language import english
from sail.text.preprocess import preprocess
from sail.text.tokens import TAGS, Flag, Kind, Tokens


class Places(NamedTuple):
    """Where each token stands. No two texts share a clause."""

    texts: Ints
    clauses: Ints


def places_of(tokens: Tokens) -> Places:
    """A clause ends at a line break, at a hashtag's edge, and at whatever is not a word."""
    items = tokens.items
    texts = np.repeat(np.arange(len(tokens.first) - 1), np.diff(tokens.first))
    in_hashtag = items["flags"] & Flag.FROM_HASHTAG
    begins = (items["kind"] > Kind.NUMBER) | (items["flags"] & Flag.AFTER_LINE_BREAK != 0)
    begins[1:] |= (texts[1:] != texts[:-1]) | (in_hashtag[1:] != in_hashtag[:-1])
    return Places(texts, begins.cumsum())


class Words(NamedTuple):
    """Token ``i`` of the texts is spelt ``spellings[forms[i]]``."""

    spellings: list[str]
    keys: Keys  # of each spelling
    forms: Ints
    tags: Ints
    flags: Ints
    places: Places

    @classmethod
    def of(cls, batch: Batch) -> "Words":
        numbers: dict[int, int] = {}
        spellings: list[str] = []
        parts, n_clauses = [], 0
        for rows, chunk in batch.chunks():
            tokens = preprocess(chunk, english())
            forms, new = number_keys(tokens.items["key"], numbers)
            spellings += normal_forms(tokens, new)
            texts, clauses = places_of(tokens)
            tags, flags = tokens.items["tag"].copy(), tokens.items["flags"].copy()
            parts.append((forms, tags, flags, texts + rows.start, clauses + n_clauses))
            n_clauses += len(forms) + 1
        forms, tags, flags, texts, clauses = map(np.concatenate, zip(*parts, strict=True))
        keys = np.fromiter(numbers, np.uint64)
        return cls(spellings, keys, forms, tags, flags, Places(texts, clauses))

    def tagged(self, tags: str, tokens: Ints | slice = slice(None)) -> Bools:
        """Whether each of the tokens has one of these ARK tags."""
        return np.array([tag in tags for tag in TAGS])[self.tags[tokens]]

    def flagged(self, flag: Flag, tokens: Ints) -> Bools:
        return self.flags[tokens] & flag != 0

    def from_negator(self, tokens: Ints) -> Ints:
        """Move each token back to the negator that stands just before it, if one does."""
        before = np.maximum(tokens - 1, 0)
        is_negated = self.flagged(Flag.NEGATED, tokens) & self.flagged(Flag.NEGATOR, before)
        return np.where(is_negated, before, tokens)

    def typed(self, first: int, last: int) -> str:
        """The spellings of the tokens from ``first`` to ``last``."""
        return " ".join(self.spellings[form] for form in self.forms[first : last + 1])
