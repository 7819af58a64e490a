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

    Attributes
    ----------
    name : str
        The features that read the lexicon carry this name.
    ratings : tuple of str
        What it rates, such as "valence".
    terms : list of str
        Each is a word, or several with spaces between.
    values : ndarray of shape (n_terms, n_ratings)
        It is NaN where an entry lacks a rating.
    conditions : ndarray of shape (n_terms,)
        When each entry applies. 0 is always; others are for negation, word classes and subwords.
    credit : str
        Who made it, for the cards of the models that use it.

    Examples
    --------
    >>> import numpy as np
    >>> values = np.array([[3], [-2]], np.float32)
    >>> Lexicon("trains", ("valence",), ["on time", "delay"], values, np.zeros(2, int)).terms
    ['on time', 'delay']
    """

    name: str
    ratings: tuple[str, ...]
    terms: list[str]
    values: Floats
    conditions: Ints
    credit: str = ""


def subwords(word: str) -> list[str]:
    """List the subwords by which an unknown word is rated.

    >>> subwords("meh")
    ['<me', 'meh', 'eh>', '<meh', 'meh>', '<meh>']
    """
    marked = f"<{word}>"
    return [marked[i : i + size] for size in SUBWORD_SIZES for i in range(len(marked) - size + 1)]
