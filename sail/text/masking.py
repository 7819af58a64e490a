"""Masking who is named, so that no lexicon and no model can give them a tone.

Every name of a person, party, country or brand, and every word for a group of people, becomes the
same placeholder. A female word is read as its male counterpart. Slurs and insults are not masked.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, cached_property
from typing import Self

import numpy as np

from sail._core import archive
from sail._core.archive import Packed, checked
from sail._core.arrays import Ints, Keys, Record, Records
from sail._core.bundled import LEXICA
from sail._core.kernel import kernel, step
from sail._core.recording import Run, at_once
from sail.text.keys import MISSING, Key
from sail.text.language import Language
from sail.text.matching import (
    LONGEST_TERM,
    Terms,
    WordKeys,
    build_terms,
    find_terms,
    joined_keys,
    room_to_match,
    starts_of,
    word_keys,
)
from sail.text.tokens import TAGS, Flag, Kind, Tokens

NAMES = LEXICA / "names.sail"
# No lexicon lists this key, so a masked name reads as any capitalised word that is unknown.
PLACEHOLDER = Key(0x616E796E616D6521)
_HASHTAG_PLACEHOLDER = Key(0x616E797461677321)
_MOST_HASHTAG_WORDS = 32
_BARRIERS = Flag.AFTER_LINE_BREAK.value
_PROPER_NOUN = TAGS.index("^")
_FLAGS_OF_PLACE = Flag.AFTER_SPACE | Flag.AFTER_LINE_BREAK | Flag.NEGATED | Flag.FROM_HASHTAG


class Rule(IntEnum):
    """What becomes of a listed term."""

    START = 0  # It is only the start of a longer term.
    KEEP = 1  # It is an idiom that holds a name, as "tone deaf" is.
    MASK = 2
    MASK_IF_CAPITALISED = 3  # It is a name in the middle of a sentence, as "Hope" is.
    REPLACE = 4  # Another word stands for it.


@dataclass(frozen=True, eq=False)
class Names:
    """The term ``keys[i]`` follows ``rules[i]``. To replace it, ``stand_ins[i]`` is used."""

    keys: Keys
    rules: Ints
    stand_ins: Keys

    @classmethod
    def of(
        cls, rules: Mapping[str, Rule], stand_ins: Mapping[str, str], language: Language
    ) -> Self:
        """From the rule of each term, and the word that stands for each word to replace."""

        def words_of(terms: list[str]) -> list[WordKeys]:
            return word_keys(*language.term_words(terms))

        listed = dict(zip(words_of(list(rules)), rules.values(), strict=True))
        pairs = zip(words_of(list(stand_ins)), words_of(list(stand_ins.values())), strict=True)
        replaced: dict[WordKeys, int] = {
            word: other[0] for word, other in pairs if len(word) == len(other) == 1
        }
        starts = dict.fromkeys(starts_of(listed), Rule.START)
        entries = starts | listed | dict.fromkeys(replaced, Rule.REPLACE)
        return cls(
            joined_keys(list(entries)),
            np.array(list(entries.values()), np.int8),
            np.array([replaced.get(words, 0) for words in entries], np.uint64),
        )

    @cached_property
    def _tables(self) -> tuple[Terms, Ints, Keys]:
        return build_terms(self.keys, self.rules != Rule.START), self.rules, self.stand_ins

    def mask(self, tokens: Tokens, run: Run = at_once) -> Tokens:
        """Mask the tokens in place. Names that follow each other become one token."""
        items, first, chars, source = tokens
        n_left = run(_mask, items, first, *self._tables, room_to_match(len(items)))
        return tokens if n_left == len(items) else Tokens(items[:n_left], first, chars, source)

    def pack(self) -> Packed:
        return {"keys": self.keys, "rules": self.rules, "stand_ins": self.stand_ins}

    @classmethod
    def unpack(cls, packed: Packed) -> Self:
        keys = checked(packed["keys"], np.uint64, (None,))
        rules = checked(packed["rules"], np.int8, keys.shape, (0, max(Rule)))
        return cls(keys, rules, checked(packed["stand_ins"], np.uint64, keys.shape))


@cache
def bundled_names() -> Names:
    return archive.read(NAMES, "names", Names.unpack)


@step
def _is_capitalised_mid_sentence(token: Record, before: Record, before_is_first: bool) -> bool:
    """A capital after another capitalised word may be a headline's, so it does not count."""
    in_headline = before.flags & (Flag.CAPITALISED | Flag.NAME) == Flag.CAPITALISED
    return (
        token.flags & (Flag.CAPITALISED | Flag.AFTER_LINE_BREAK | Flag.FROM_HASHTAG)
        == Flag.CAPITALISED
        and before.kind == Kind.WORD
        and (before_is_first or not in_headline)
    )


@step
def make_placeholder(token: Record) -> None:
    token.key, token.word, token.kind, token.tag = PLACEHOLDER, MISSING, Kind.WORD, _PROPER_NOUN
    token.flags = token.flags & _FLAGS_OF_PLACE | Flag.CAPITALISED | Flag.NAME
    token.capitals, token.longest_run, token.shortened = 1, 1, 0
    token.phrase, token.phrase_length = 0, 0


@step
def _continues_name(token: Record, before: Record) -> bool:
    return (
        before.flags & Flag.NAME != 0
        and token.flags & Flag.AFTER_LINE_BREAK == 0
        and (before.flags ^ token.flags) & Flag.FROM_HASHTAG == 0
    )


@step
def hide_wholes(items: Records, start: int, name: int) -> None:
    """The expression or hashtag that holds a name would tell a lexicon which name it is."""
    if items[name].flags & Flag.IN_PHRASE:
        head = name
        while head > max(start, name - LONGEST_TERM) and not items[head].phrase_length:
            head -= 1
        if head + items[head].phrase_length > name:
            items[head].phrase, items[head].phrase_length = 0, 0
    if items[name].flags & Flag.FROM_HASHTAG:
        hashtag = name
        while (
            hashtag > max(start, name - _MOST_HASHTAG_WORDS)
            and items[hashtag].flags & Flag.FROM_HASHTAG
        ):
            hashtag -= 1
        if items[hashtag].kind == Kind.HASHTAG:
            items[hashtag].key = _HASHTAG_PLACEHOLDER


@kernel
def _mask(
    items: Records, first: Ints, terms: Terms, rules: Ints, stand_ins: Keys, room: Ints
) -> int:
    """Rewrite ``items`` and ``first`` in place, and return how many tokens are left."""
    items = items[: first[-1]]
    entries, ends = find_terms(items["key"], items["flags"], first, terms, True, _BARRIERS, room)
    n = i = kept_until = 0
    for text in range(len(first) - 1):
        start, stop = n, first[text + 1]
        first[text] = start
        while i < stop:
            items[n] = items[i]
            token = items[n]
            entry, end = entries[i], ends[i]
            n, i = n + 1, i + 1
            if entry == MISSING or i <= kept_until:
                continue
            rule, is_first = rules[entry], n - 1 == start
            if rule == Rule.KEEP:
                kept_until = end
            elif rule == Rule.REPLACE:
                token.key = stand_ins[entry]
            elif rule == Rule.MASK or (
                not is_first and _is_capitalised_mid_sentence(token, items[n - 2], n - 2 == start)
            ):
                hide_wholes(items, start, n - 1)
                token.end, i = items[end - 1].end, end
                make_placeholder(token)
                if not is_first and _continues_name(token, items[n - 2]):
                    items[n - 2].end = token.end
                    n -= 1
    first[len(first) - 1] = n
    return n
