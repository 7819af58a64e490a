"""Telling one mention or link from another, for the terms that users list themselves."""

import numpy as np

from sail._core.arrays import Bools, Keys, Records
from sail._core.kernel import kernel
from sail.text.characters import CODE, Chars
from sail.text.keys import EMPTY_KEY, extend, finish
from sail.text.tokens import Kind, Tokens


def is_name(tokens: Tokens) -> Bools:
    return np.isin(tokens.items["kind"], (Kind.MENTION, Kind.LINK))


def with_spelled_keys(tokens: Tokens) -> Tokens:
    items = tokens.items.copy()
    items["key"] = spelled_keys(tokens)
    return tokens._replace(items=items)


def spelled_keys(tokens: Tokens) -> Keys:
    """Each token's key. Mentions and links, which otherwise share one, are keyed by spelling."""
    keys = np.empty(len(tokens.items), np.uint64)
    _spell_names(tokens.items, tokens.chars, keys)
    return keys


@kernel
def _spell_names(items: Records, chars: Chars, keys: Keys) -> None:
    for i in range(len(items)):
        keys[i] = items[i].key
        if items[i].kind in (Kind.MENTION, Kind.LINK):
            state = EMPTY_KEY
            for at in range(items[i].start, items[i].end):
                state = extend(state, chars[at] & CODE)
            keys[i] = finish(state)
