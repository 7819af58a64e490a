"""Tokens as strings again, for the libraries that want them: one string for each distinct key."""

import numpy as np

from sail._core.arrays import Ints, Keys
from sail.text.characters import CLASS_SHIFT, CODE, Class
from sail.text.elongation import respelled
from sail.text.tokens import LINK_FORM, MENTION_FORM, Flag, Kind, Tokens

_JOINER = "\u200d"


def number_keys(keys: Keys, numbers: dict[int, int]) -> tuple[Ints, Ints]:
    """Return each key's number, and a position of each key that is new to ``numbers``."""
    distinct, which = np.unique(keys, return_inverse=True)
    n_known = len(numbers)
    numbered = np.array([numbers.setdefault(k, len(numbers)) for k in distinct.tolist()], np.int32)
    positions = np.empty(len(distinct), np.int64)
    positions[which] = np.arange(len(keys))
    return numbered[which], positions[numbered >= n_known]


def normal_forms(tokens: Tokens, chosen: Ints) -> list[str]:
    """Return the spellings that these tokens' keys stand for: "so" for "Sooo"."""
    items = tokens.items[chosen]
    sizes = items["end"] - items["start"]
    ends = sizes.cumsum()
    chars = tokens.chars[np.repeat(items["end"] - ends, sizes) + np.arange(sizes.sum())]
    # Without its joiners, a family would read as several emoji.
    codes = np.where(chars >> CLASS_SHIFT == Class.JOINER, ord(_JOINER), chars & CODE)
    text = np.insert(codes, ends, ord("\n")).astype("<u4").tobytes().decode("utf-32-le", "replace")
    spellings = [form.rstrip(_JOINER) for form in text.replace("\0", "").split("\n")[:-1]]
    for i in np.flatnonzero(items["flags"] & Flag.ELONGATED):
        spellings[i] = respelled(spellings[i], int(items["shortened"][i]))
    for kind, form in ((Kind.MENTION, MENTION_FORM), (Kind.LINK, LINK_FORM)):
        for i in np.flatnonzero(items["kind"] == kind):
            spellings[i] = form
    return spellings
