"""The design matrix of the learned lexicon's regression, with a row for each text or phrase."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from sail._core.arrays import Bools, Floats, Ints, Keys
from sail.scorers.network import ContextLexicon, look_up
from sail.scorers.ngrams import KEYS_PER_TOKEN, ngram_keys
from sail.scorers.tokens import TokenScorer
from sail.text.keys import MISSING, build_index, rows_of
from sail.training.examples import TrainingSet
from sail.training.recurrence import TextBatch
from sail.training.regression import Columns

# The penalty shrinks a column less when its scale is larger. So the taught lexicon's totals are
# hardly shrunk, and a rare n-gram is shrunk less than a common one.
TOTAL_SCALE = 3.0
CHANNEL_SCALE = 0.35
IDF_SCALE = 0.2
MIN_NGRAM_SCALE = 0.65
MIN_TEXTS = 2  # an n-gram of only one text could give that text's wording away
_SHORTLIST = 4  # texts are counted for this many times as many n-grams as are kept


class Design(NamedTuple):
    columns: Columns  # n-grams; then the taught lexicon's channels, its totals, and ones
    keys: Keys
    scale: Floats  # what each column but the last was multiplied by
    centre: Floats  # what was subtracted from the channels and totals
    texts: TextBatch | None = None  # as the taught lexicon reads them, if they have no marks

    def without_ngrams(self) -> "Design":
        columns = self.columns._replace(counts=self.columns.counts[:, :0])
        return self._replace(
            columns=columns, keys=self.keys[:0], scale=self.scale[len(self.keys) :]
        )


def design_of(scorer: TokenScorer, examples: TrainingSet, max_ngrams: int) -> Design:
    context = scorer.scorers.get("context")
    # A marked phrase is the middle one of its text's three segments.
    own = slice(1, None, 3) if isinstance(examples.marks, np.ndarray) else slice(None)
    keys, sizes, pools, words = [], [], list[Floats](), list[Ints]()
    for _, scored in scorer.take(set(), tags=False).score_chunks(examples.batch, examples.marks):
        tokens = scored.tokens
        if scored.segments is not None:
            tokens = tokens._replace(first=scored.segments)
        counted = np.zeros(len(tokens.first) - 1, bool)
        counted[own] = True
        keys.append(ngram_keys(tokens)[counted.repeat(np.diff(tokens.first))].ravel())
        sizes.append(np.diff(tokens.first)[own])
        if isinstance(context, ContextLexicon):
            pools.append(context.pooled(tokens)[own])
            if examples.marks is None:
                words.append(look_up(tokens, context.channels.index))
    n_tokens = np.concatenate(sizes)
    counts, kept, idf = _tf_idf(np.concatenate(keys), KEYS_PER_TOKEN * n_tokens, max_ngrams)
    dense, scale = np.zeros((len(examples.y), 0), np.float32), np.zeros(0)
    if isinstance(context, ContextLexicon):
        pooled = np.concatenate(pools)
        scale = CHANNEL_SCALE / np.maximum(pooled.std(axis=0), pooled.std() / 4 + 1e-6)
        scale = np.append(scale, [TOTAL_SCALE] * len(context.ratings))
        dense = np.hstack([pooled, pooled @ context.head]) * scale
    centre = dense.mean(axis=0)
    dense = np.hstack([dense - centre, np.ones((len(dense), 1))], dtype=np.float32)
    texts = None
    if words:
        found = np.concatenate(words)
        texts = TextBatch(found[:, 0], found[:, 1], np.append(0, n_tokens.cumsum()))
    return Design(Columns(counts, dense), kept, np.append(idf, scale), centre, texts)


def _tf_idf(keys: Keys, sizes: Ints, max_ngrams: int) -> tuple[sparse.csr_array, Keys, Floats]:
    """Return the commonest keys' counts in each text times their IDF, the keys, and the IDF."""
    # Most keys occur once. Dropping those first, and hashing the rest, spares sorting their places.
    distinct, occurrences = np.unique(keys, return_counts=True)
    distinct = distinct[_commonest(occurrences, _SHORTLIST * max_ngrams)]
    columns = rows_of(build_index(distinct), keys)
    columns[columns == MISSING] = len(distinct)
    places = columns, np.append(0, sizes.cumsum()).astype(np.int32)
    shape = len(sizes), len(distinct) + 1
    counts = sparse.csr_array((np.ones(len(keys), np.float32), *places), shape)[:, :-1]
    counts.sum_duplicates()
    n_texts = np.bincount(counts.indices, minlength=len(distinct))
    kept = _commonest(n_texts, max_ngrams)
    idf = (IDF_SCALE * np.log(len(sizes) / n_texts[kept])).clip(MIN_NGRAM_SCALE)
    counts = counts[:, kept]
    counts.data *= idf[counts.indices]
    return counts, distinct[kept], idf


def _commonest(counts: Ints, limit: int) -> Bools:
    """Choose at most ``limit`` counts, none below ``MIN_TEXTS``. Ties are all in or all out."""
    return counts > np.sort(counts)[::-1][limit:].max(initial=MIN_TEXTS - 1)
