"""From bytes to words, negation and expressions."""

from typing import Any

import numpy as np

from sail._core.arrays import Ints, Records
from sail._core.kernel import kernel
from sail._core.recording import Run, at_once
from sail.text.batch import Batch
from sail.text.characters import Chars
from sail.text.hashtags import PLACE, Splitter
from sail.text.keys import Index
from sail.text.matching import room_to_match
from sail.text.negation import mark_negation
from sail.text.phrases import Phrases, mark_phrases
from sail.text.tokenizer import scan
from sail.text.tokens import TOKEN, Tokens, longest
from sail.text.vocabulary import Vocabulary
from sail.text.words import find_words


class Reader:
    def __init__(
        self, vocabulary: Vocabulary, splitter: Splitter, idioms: Index, phrases: Phrases
    ) -> None:
        # Numba takes a microsecond to recognise each named tuple, and far less for a plain one.
        self._tables = tuple(vocabulary), tuple(splitter), idioms, phrases.terms, phrases.bases

    def read(self, batch: Batch, run: Run = at_once) -> Tokens:
        """Return the tokens of one chunk, with every field set but ``tag``."""
        typed, first, chars, source = scan(batch, run)
        size = len(chars)
        words, room = np.empty(size, TOKEN), room_to_match(size)
        places = np.empty(1 + longest(batch.offsets, size, run), PLACE)
        n_words = run(_read, typed, first, chars, self._tables, places, room, words)
        return Tokens(words[:n_words], first, chars, source)


@kernel
def _read(
    typed: Records,
    first: Ints,
    chars: Chars,
    tables: Any,
    places: Records,
    room: Ints,
    words: Records,
) -> int:
    """Run three steps in one kernel, because a call takes as long as processing a tweet."""
    vocabulary, splitter = Vocabulary(*tables[0]), Splitter(*tables[1])
    idioms, phrases, bases = tables[2], tables[3], tables[4]
    n_words = find_words(typed[: first[-1]], first, chars, vocabulary, splitter, places, words)
    mark_negation(words, first, chars, vocabulary.roles, idioms)
    mark_phrases(words[:n_words], first, phrases, bases, room)
    return n_words
