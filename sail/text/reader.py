"""From bytes to words, negation and expressions.

One kernel runs all these steps, because calling a kernel takes as long as processing a tweet.
"""

from typing import Any

import numpy as np

from sail._core.arrays import Bytes, Ints, Records
from sail._core.kernel import kernel
from sail.text.batch import Batch
from sail.text.characters import Chars, decode
from sail.text.emoticons import Trie
from sail.text.hashtags import PLACE, Splitter
from sail.text.keys import Index
from sail.text.negation import mark_negation
from sail.text.phrases import Phrases, mark_phrases
from sail.text.tokenizer import alphabet, cut_tokens, room_for
from sail.text.tokens import TOKEN, Tokens, longest
from sail.text.vocabulary import Vocabulary
from sail.text.words import find_words


class Reader:
    def __init__(
        self, vocabulary: Vocabulary, splitter: Splitter, idioms: Index, phrases: Phrases
    ) -> None:
        # Numba takes a microsecond to recognise each named tuple, and far less for a plain one.
        self._tables = tuple(vocabulary), tuple(splitter), idioms, tuple(phrases)

    def read(self, batch: Batch) -> Tokens:
        """Return the tokens of one chunk, with every field set but ``tag``."""
        data, offsets = batch
        characters, emoticons = alphabet()
        size = room_for(batch)
        chars, source = np.empty(size, np.int32), np.empty(size, np.int32)
        items, first = np.empty(2 * size, TOKEN), np.empty(len(offsets), np.int64)
        places = np.empty(1 + longest(offsets, size), PLACE)
        n_words = _read(
            data, offsets, characters, emoticons, self._tables, chars, source, places, items, first
        )
        return Tokens(items[:n_words], first, chars, source)


@kernel
def _read(
    data: Bytes,
    offsets: Ints,
    characters: Chars,
    emoticons: Trie,
    tables: Any,
    chars: Chars,
    source: Ints,
    places: Records,
    items: Records,
    first: Ints,
) -> int:
    """The tokens as typed go in the second half of ``items``, and their words in the first."""
    vocabulary = Vocabulary(*tables[0])
    splitter = Splitter(*tables[1])
    idioms = tables[2]
    phrases = Phrases(*tables[3])
    decode(data, offsets, characters, chars, source)
    typed = items[len(chars) :]
    typed = typed[: cut_tokens(chars, emoticons, typed, first)]
    n_words = find_words(typed, first, chars, vocabulary, splitter, places, items)
    mark_negation(items, first, chars, vocabulary.roles, idioms)
    mark_phrases(items, first, phrases)
    return n_words
