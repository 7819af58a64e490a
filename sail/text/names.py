"""Telling one mention or link from another, for the terms that users list themselves."""

import numpy as np

from sail._core.arrays import Bools, Ints, Keys, Records
from sail._core.kernel import kernel
from sail._core.recording import Run, at_once
from sail.text.characters import CODE, Chars
from sail.text.keys import EMPTY_KEY, extend, finish
from sail.text.tokens import Kind, Tokens


def is_name(tokens: Tokens) -> Bools:
    return np.isin(tokens.items["kind"], (Kind.MENTION, Kind.LINK))


def with_spelled_keys(tokens: Tokens, run: Run = at_once) -> Tokens:
    items = np.empty_like(tokens.items)
    run(np.copyto, items, tokens.items)
    run(np.copyto, items["key"], spelled_keys(tokens, run))
    return tokens._replace(items=items)


def spelled_keys(tokens: Tokens, run: Run = at_once) -> Keys:
    """Each token's key. Mentions and links, which otherwise share one, are keyed by spelling."""
    keys = np.empty(len(tokens.items), np.uint64)
    run(_spell_names, tokens.items, tokens.first, tokens.chars, keys)
    return keys


@kernel
def _spell_names(items: Records, first: Ints, chars: Chars, keys: Keys) -> None:
    for i in range(first[-1]):
        keys[i] = items[i].key
        if items[i].kind in (Kind.MENTION, Kind.LINK):
            state = EMPTY_KEY
            for at in range(items[i].start, items[i].end):
                state = extend(state, chars[at] & CODE)
            keys[i] = finish(state)
