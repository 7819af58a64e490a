"""A lexicon as plain data: terms and their ratings."""

from dataclasses import dataclass
from enum import IntEnum

from sail._core.arrays import Floats, Ints

SUBWORD_SIZES = (3, 4, 5)


class Condition(IntEnum):
    """When an entry applies. Where none does, the term's ``ANY`` entry stands in."""

    ANY = 0
    NEGATED = 1
    NOUN = 2
    VERB = 3
    ADJECTIVE = 4
    ADVERB = 5
    # A run of characters in "<word>". A lexicon with these rates everything: a word it lacks by
    # the mean of its listed subwords, a bigram it lacks by the mean of its two words.
    SUBWORD = 6


@dataclass(frozen=True)
class Lexicon:
    """Entry ``i`` gives ``terms[i]``, under ``conditions[i]``, the ratings ``values[i]``.

    A term is a word, or several with spaces between. ``values`` has a column for each name in
    ``ratings``, and NaN where an entry lacks that rating.
    """

    name: str
    ratings: tuple[str, ...]
    terms: list[str]
    values: Floats
    conditions: Ints
    credit: str = ""


def subwords(word: str) -> list[str]:
    """The subwords by which an unknown word is rated.

    >>> subwords("meh")
    ['<me', 'meh', 'eh>', '<meh', 'meh>', '<meh>']
    """
    marked = f"<{word}>"
    return [marked[i : i + size] for size in SUBWORD_SIZES for i in range(len(marked) - size + 1)]
