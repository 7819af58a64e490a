"""All that preprocessing knows of a language, as arrays of keys and numbers."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from sail._core import archive
from sail._core.archive import Packed, checked
from sail._core.arrays import Bools, Ints, Keys
from sail._core.bundled import LEXICA
from sail.text.batch import as_batch
from sail.text.hashtags import Splitter
from sail.text.keys import Index, build_index
from sail.text.phrases import Phrases
from sail.text.reader import Reader
from sail.text.tagger import Tagger
from sail.text.tokenizer import scan
from sail.text.tokens import Flag, Kind
from sail.text.vocabulary import Vocabulary

ENGLISH = LEXICA / "english.sail"


@dataclass(frozen=True, eq=False)
class Language:
    vocabulary: Vocabulary
    splitter: Splitter
    idioms: Keys  # they begin with a negator and negate nothing
    idiom_rows: Index
    phrases: Phrases
    tagger: Tagger

    @cached_property
    def reader(self) -> Reader:
        return Reader(self.vocabulary, self.splitter, self.idiom_rows, self.phrases)

    @property
    def is_english(self) -> Bools:
        """Whether each word is English. "que" is not, although English tweets use it."""
        return self.vocabulary.is_english

    def term_words(self, terms: Iterable[str]) -> tuple[Keys, Ints]:
        """Return the keys of all the words, and where each term starts. Hashtags stay whole."""
        keys, sizes = [np.empty(0, np.uint64)], [np.zeros(1, np.int64)]
        for _, chunk in as_batch(terms).chunks():
            tokens = self.reader.read(chunk)
            typed = np.flatnonzero(tokens.items["flags"] & Flag.FROM_HASHTAG == 0)
            keys.append(tokens.items["key"][typed])
            sizes.append(np.diff(np.searchsorted(typed, tokens.first)))
        return np.concatenate(keys), np.concatenate(sizes).cumsum()

    def with_words(self, words: Iterable[str]) -> "Language":
        """Return a language in which these words are fairly common. Phrases are ignored."""
        batch = as_batch(words)
        tokens = scan(batch)
        alone = tokens.items[tokens.first[:-1][np.diff(tokens.first) == 1]]
        # "sooo" is a spelling of "so", and must not become a rival to it.
        respelt = self.reader.read(batch).items
        taken = respelt["start"][respelt["shortened"] != 0]
        keys = alone["key"][(alone["kind"] == Kind.WORD) & ~np.isin(alone["start"], taken)]
        return replace(self, vocabulary=self.vocabulary.with_keys(keys))

    def pack(self) -> Packed:
        return {
            "vocabulary": self.vocabulary.pack(),
            "splitter": self.splitter.pack(),
            "idioms": self.idioms,
            "phrases": self.phrases.pack(),
            "tagger": self.tagger.pack(),
        }

    @classmethod
    def unpack(cls, packed: Packed) -> "Language":
        vocabulary = Vocabulary.unpack(packed["vocabulary"])
        idioms = checked(packed["idioms"], np.uint64, (None,))
        return cls(
            vocabulary,
            Splitter.unpack(packed["splitter"], vocabulary.keys),
            idioms,
            build_index(idioms),
            Phrases.unpack(packed["phrases"]),
            Tagger.unpack(packed["tagger"]),
        )


@cache
def english() -> Language:
    return archive.read(ENGLISH, "language", Language.unpack)
