"""Compiling word lists into the table that the kernels search.

Entries go through the same tokeniser as texts. A rule that only switches a list off acts here.
"""

from collections.abc import Collection
from itertools import groupby, product

import numpy as np

from sail._core.arrays import Floats, Ints, Keys, Records
from sail.strength.lists import RATED, WordLists
from sail.strength.lookup import (
    CASE_MARK,
    LONGEST_STEM,
    MEANINGS,
    STEM_MARK,
    CompiledLists,
    look_up,
    stem_slot,
)
from sail.strength.rules import Rules
from sail.strength.words import ENTRY, Role
from sail.text.batch import as_batch
from sail.text.elongation import respelled
from sail.text.keys import MISSING, build_index, build_sieve, pairs, rows_of
from sail.text.names import is_name, with_spelled_keys
from sail.text.tokenizer import scan
from sail.text.tokens import Tokens

_LONGEST_IDIOM = 20  # tokens


def valences_of(lists: WordLists) -> Floats:
    """Return the rated entries' valences, list after list. An entry's ``term`` is its place."""
    return np.array([value for name in RATED for value in getattr(lists, name).values()], float)


def build_table(lists: WordLists, rules: Rules) -> CompiledLists:
    builder = _ListCompiler(lists.slang if rules.slang else {}, rules.wildcards)
    first_term = 0
    for name in RATED:
        texts = getattr(lists, name)
        terms = np.arange(first_term, first_term + len(texts))
        first_term += len(texts)
        if name == "emoticons" and rules.emoticons:
            builder.add_emoticons(texts, terms)
        elif name == "terms" or getattr(rules, name):
            builder.add(texts, terms, Role.FACE if name == "emoji" else 0)
    builder.add(lists.boosters, role=Role.BOOSTER, boosts=list(lists.boosters.values()))
    builder.add(lists.negators if rules.negation else [], role=Role.NEGATOR)
    builder.add(["miss"], role=Role.MISS)
    dictionary = _tokens(lists.dictionary)
    standard = build_index(dictionary.items["key"])
    builder.add_slang(builder.table(standard), rules, valences_of(lists))
    return builder.table(standard)


def _tokens(texts: Collection[str]) -> Tokens:
    tokens = scan(as_batch(list(texts)))
    return with_spelled_keys(tokens) if is_name(tokens).any() else tokens


def _entries(keys: Keys, terms: object = MISSING, role: object = 0, boosts: object = 0) -> Records:
    entries = np.zeros(len(keys), ENTRY)
    entries["key"], entries["term"], entries["role"], entries["boost"] = keys, terms, role, boosts
    return entries


def _capitals(emoticon: str) -> int:
    """Return a bit for each capital of an emoticon, as ``lookup`` does for a text."""
    bits = "".join("1" if char.isupper() else "0" for char, _ in groupby(emoticon))
    return int("0" + bits[-16:], 2)


class _ListCompiler:
    """Gathers entries. Where several have one key, their roles add up and the first term wins."""

    def __init__(self, slang: dict[str, str], wildcards: bool) -> None:
        self.parts: list[Records] = []
        self.bigrams: list[Keys] = []
        self.stem_lengths = np.zeros(stem_slot(-1, -1, -1) + 1, np.int64)
        self.wildcards, self.slang = wildcards, slang
        # One word for another, as in "luv u": idioms are matched on the standard words.
        self.expansions = long = _tokens(slang.values())
        short = _tokens(slang)
        simple = (np.diff(short.first) == 1) & (np.diff(long.first) == 1)
        self.aliases = short.items["key"][short.first[:-1][simple]]
        self.standard = long.items["key"][long.first[:-1][simple]]
        self.alias_index = build_index(self.aliases)

    def add(
        self, texts: Collection[str], terms: object = MISSING, role: int = 0, boosts: object = 0
    ) -> None:
        texts = list(texts)
        stems = [i for i, text in enumerate(texts) if text[-1:] == "*" and text[-2:-1].isalnum()]
        for i in stems:
            texts[i] = texts[i][:-1]
        tokens = _tokens(texts)
        keys = self._keys(tokens)
        stems = [i for i in stems if self.wildcards and self._note_stem(tokens, i)]
        keys[stems] = pairs(keys[stems], np.full(len(stems), STEM_MARK))
        self.parts.append(_entries(keys, terms, role, boosts))

    def add_emoticons(self, texts: Collection[str], terms: Ints) -> None:
        keys = self._keys(_tokens(texts))
        cases = CASE_MARK + np.array([_capitals(text) for text in texts], np.uint64)
        self.parts.append(_entries(keys, role=Role.FACE_IN_SOME_CASE))
        self.parts.append(_entries(pairs(keys, cases), terms, Role.FACE))

    def add_slang(self, table: CompiledLists, rules: Rules, valences: Floats) -> None:
        """Slang that no list holds means what its expansion does, or its strongest word."""
        short, long = _tokens(self.slang), self.expansions
        entries = _entries(self._keys(short))
        own, meant = (look_up(t, table, rules.settings(), every=True).items for t in (short, long))
        sizes = np.abs(np.append(valences, 0))[meant["term"]].tolist()
        negators = (meant["role"] & Role.NEGATOR).tolist()
        bounds, lengths = long.first.tolist(), meant["length"].tolist()
        listed = np.append((own["term"] != MISSING) | (own["role"] & MEANINGS != 0), True)
        for i in np.flatnonzero(~listed[short.first[:-1]]).tolist():
            start, stop = bounds[i : i + 2]
            if start < stop and lengths[start] == stop - start:
                word = meant[start]
                role = word["role"] & (MEANINGS | Role.MISS) | Role.SLANG
                entries[i] = entries[i]["key"], word["term"], role, word["boost"]
            elif start < stop and not any(negators[start:stop]):
                word = meant[max(range(start, stop), key=sizes.__getitem__)]
                entries[i] = entries[i]["key"], word["term"], Role.SLANG, 0
        self.parts.append(entries)

    def table(self, dictionary: Keys) -> CompiledLists:
        every = np.concatenate(self.parts)
        keys, rows = np.unique(every["key"], return_inverse=True)
        entries = _entries(keys)
        np.bitwise_or.at(entries["role"], rows, every["role"])
        for name, unset in (("term", MISSING), ("boost", 0)):
            given = every[name] != unset
            filled, first = np.unique(rows[given], return_index=True)
            entries[name][filled] = every[name][given][first]
        only_starts = (entries["role"] == Role.CONTINUES) & (entries["term"] == MISSING)
        index = build_index(keys)
        alias, standard = rows_of(index, self.aliases), rows_of(index, self.standard)
        entries["key"][alias[alias != MISSING]] = self.standard[alias != MISSING]
        both = (alias != MISSING) & (standard != MISSING)
        entries["role"][alias[both]] |= entries["role"][standard[both]] & Role.CONTINUES
        # A word that only starts idioms, such as "the", passes together with the next word.
        searched = np.concatenate([keys[~only_starts], self.aliases, *self.bigrams])
        sieves = build_sieve(keys), build_sieve(searched)
        return CompiledLists(index, entries, *sieves, self.stem_lengths, dictionary)

    def _keys(self, tokens: Tokens) -> Keys:
        """Return each entry's key. The starts of one with several tokens become entries too."""
        starts, lengths = tokens.first[:-1], np.diff(tokens.first)
        typed = np.append(tokens.items["key"], np.uint64(0))
        alias = rows_of(self.alias_index, typed)
        standard = typed.copy()
        standard[alias != MISSING] = self.standard[alias[alias != MISSING]]
        keys = np.where(lengths > 1, standard[starts], typed[starts])
        for depth in range(1, min(lengths.max(initial=0), _LONGEST_IDIOM)):
            longer = lengths > depth
            self.parts.append(_entries(keys[longer], role=Role.CONTINUES))
            keys[longer] = pairs(keys[longer], standard[starts[longer] + depth])
            if depth == 1:
                self.bigrams.append(keys[longer])
        keys[(lengths == 0) | (lengths > _LONGEST_IDIOM)] = 0  # no token has this key
        return keys

    def _note_stem(self, tokens: Tokens, entry: int) -> bool:
        """Make the kernel try this entry as a wildcard's stem, if it is one word."""
        start, stop = tokens.first[entry : entry + 2]
        stem = respelled(tokens.form(start), 0) if stop == start + 1 else ""
        if not 0 < len(stem) <= LONGEST_STEM:
            return False
        codes = [[ord(stem[at])] if at < len(stem) else range(32) for at in range(3)]
        for start in product(*codes):
            self.stem_lengths[stem_slot(*start)] |= 1 << len(stem)
        return True
