"""A collection of texts as one array of word numbers, which is what lexica are counted from."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from sail._core import archive
from sail._core.arrays import Bools, Ints, Keys
from sail.text.batch import Texts, as_batch
from sail.text.forms import normal_forms, number_keys
from sail.text.language import english
from sail.text.preprocess import preprocess, term_keys
from sail.text.tokens import Flag, Kind

_CONTENT = (Kind.WORD, Kind.HASHTAG, Kind.CASHTAG, Kind.EMOTICON, Kind.EMOJI)


@dataclass(frozen=True)
class Corpus:
    """Unlabelled texts to build a lexicon from. Make one with ``Corpus.of(texts)``.

    Attributes
    ----------
    words, kinds
        Each distinct word, and its kind.
    ids, texts, negated
        For each token, its place in ``words``, the number of its text, and whether it is negated.

    Examples
    --------
    >>> Corpus.of(["Sooo late", "late again"]).words
    ['so', 'late', 'again']
    """

    words: list[str]
    kinds: Ints
    ids: Ints
    texts: Ints
    negated: Bools
    n_texts: int

    @classmethod
    def of(cls, texts: Texts) -> "Corpus":
        """Read texts as a model would: folded, respelled, with hashtags split."""
        return cls.of_batches([texts])

    @classmethod
    def of_batches(cls, batches: Iterable[Texts]) -> "Corpus":
        numbers: dict[int, int] = {}
        words: list[str] = []
        kinds: list[int] = []
        lengths = [np.empty(0, np.int64)]
        ids, negated = [np.empty(0, np.int32)], [np.empty(0, np.bool_)]
        for chunk in (chunk for texts in batches for _, chunk in as_batch(texts).chunks()):
            tokens = preprocess(chunk, english(), tags=False)
            numbered, new = number_keys(tokens.items["key"], numbers)
            words += normal_forms(tokens, new)
            kinds += tokens.items["kind"][new].tolist()
            ids.append(numbered.astype(np.int32))
            negated.append(tokens.items["flags"] & Flag.NEGATED != 0)
            lengths.append(np.diff(tokens.first))
        sizes = np.concatenate(lengths)
        return cls(
            words,
            np.array(kinds, np.int8),
            np.concatenate(ids),
            np.repeat(np.arange(len(sizes), dtype=np.int32), sizes),
            np.concatenate(negated),
            len(sizes),
        )

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.ids, minlength=len(self.words))

    @property
    def is_content(self) -> Bools:
        """Whether each word is other than a number, mention, link, punctuation mark or symbol."""
        return np.isin(self.kinds, _CONTENT)

    @cached_property
    def keys(self) -> Keys:
        return term_keys(self.words)

    def is_among(self, terms: Iterable[str]) -> Bools:
        """Say whether each word is one of ``terms``, however they are typed."""
        return np.isin(self.keys, term_keys(terms))

    def holding(self, words: Bools) -> Bools:
        """Say whether each text has one of the marked words."""
        return np.bincount(self.texts[words[self.ids]], minlength=self.n_texts) > 0

    def only_tokens(self, kept: Bools) -> "Corpus":
        """Drop the other tokens. Words and texts keep their numbers."""
        return replace(self, ids=self.ids[kept], texts=self.texts[kept], negated=self.negated[kept])

    def only_texts(self, kept: Bools) -> "Corpus":
        return self.only_tokens(kept[self.texts])

    def distinct(self) -> "Corpus":
        """Keep one text for each bag of words, since spam and retweets vary only other tokens."""
        weights = np.random.default_rng(0).integers(1 << 40, size=len(self.words)).astype(float)
        weights[self.kinds != Kind.WORD] = 0
        sums = np.bincount(self.texts, weights[self.ids], self.n_texts)
        kept = sums == 0
        kept[np.unique(sums, return_index=True)[1]] = True
        return self.only_texts(kept)

    def incidence(self) -> csr_array:
        """Return texts x words, with 1 where the text has the word."""
        ones = np.ones(len(self.ids), np.float32)
        matrix = csr_array((ones, (self.texts, self.ids)), (self.n_texts, len(self.words)))
        matrix.data[:] = 1
        return matrix

    def bigrams(self, most: int, min_count: int, of: Bools) -> tuple[list[str], Ints]:
        """Return the commonest pairs of the words in ``of``, and which each token starts, or -1."""
        marked = (of & (self.counts >= min_count))[self.ids]
        starts = np.flatnonzero(marked[:-1] & marked[1:] & (self.texts[:-1] == self.texts[1:]))
        codes = self.ids[starts].astype(np.int64) * len(self.words) + self.ids[starts + 1]
        pairs, which, counts = np.unique(codes, return_inverse=True, return_counts=True)
        chosen = commonest(counts, min_count)[:most]
        started = np.full(len(self.ids), -1, np.int32)
        started[starts] = positions(chosen, len(pairs))[which]
        halves = (divmod(code, len(self.words)) for code in pairs[chosen].tolist())
        return [f"{self.words[a]} {self.words[b]}" for a, b in halves], started

    def save(self, path: str | os.PathLike[str]) -> None:
        fields = {name: getattr(self, name) for name in self.__dataclass_fields__}
        archive.write(path, "corpus", fields)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Corpus":
        return archive.read(path, "corpus", lambda fields: cls(**fields))


def commonest(counts: Ints, min_count: int) -> Ints:
    """Return the positions of the counts that reach ``min_count``, highest first."""
    enough = np.flatnonzero(counts >= min_count)
    return enough[np.argsort(-counts[enough], kind="stable")]


def positions(chosen: Ints, n: int) -> Ints:
    """Return where each of ``range(n)`` stands in ``chosen``, or -1."""
    where = np.full(n, -1, np.int32)
    where[chosen] = np.arange(len(chosen))
    return where
