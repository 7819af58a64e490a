"""Ratings of subwords, fitted so that their mean over a word gives the word's rating."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import lsqr
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

from sail.lexicon.lexicon import Condition, Lexicon, subwords

_MIN_WORDS = 4
_DAMPING = 0.15


def subword_shares(words: Sequence[str], listed: Sequence[str]) -> csr_array:
    """Return words x subwords: each subword's weight in the mean that rates the word."""
    counter = CountVectorizer(analyzer=subwords, vocabulary=listed, dtype=np.float32)
    return csr_array(normalize(counter.transform(words), "l1"))


def with_subwords(lexicon: Lexicon, most: int = 30_000) -> Lexicon:
    """Add ``SUBWORD`` entries, by ridge regression on the lexicon's own words."""
    is_word = np.array([term.isalpha() for term in lexicon.terms], np.bool_)
    rows = np.flatnonzero(is_word & (lexicon.conditions == Condition.ANY))
    words = [lexicon.terms[row] for row in rows]
    counts = Counter(subword for word in words for subword in subwords(word))
    listed = [subword for subword, count in counts.most_common(most) if count >= _MIN_WORDS]
    if not listed:
        return lexicon
    shares, ratings = subword_shares(words, listed), lexicon.values[rows]
    usual = np.median(ratings, axis=0)
    fitted = [lsqr(shares, column, _DAMPING, 1e-4, 1e-4)[0] for column in (ratings - usual).T]
    return replace(
        lexicon,
        terms=lexicon.terms + listed,
        values=np.vstack([lexicon.values, np.transpose(fitted) + usual], dtype=np.float32),
        conditions=np.append(lexicon.conditions, np.full(len(listed), Condition.SUBWORD, np.int8)),
    )
