"""The columns that the learned lexicon's regression weighs, for each text or marked phrase."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from sail._core.arrays import Floats, Ints, Keys
from sail.scorers.network import ContextLexicon
from sail.scorers.ngrams import KEYS_PER_TOKEN, ngram_keys
from sail.scorers.tokens import Rater
from sail.training.examples import Examples
from sail.training.regression import Columns

# Larger inputs are shrunk less: the totals hardly at all, and a rare word less than a common one.
TOTAL_SCALE, CHANNEL_SCALE, RARITY_SCALE, COMMON_SCALE = 3.0, 0.35, 0.2, 0.65
FEWEST_TEXTS = 2  # so that the model cannot give away any one text's wording


class Design(NamedTuple):
    columns: Columns  # n-grams; then the taught lexicon's channels, its totals, and ones
    keys: Keys
    scale: Floats  # of each column but the last
    centre: Floats  # of the channels and totals


def design_of(rater: Rater, examples: Examples, most_ngrams: int) -> Design:
    context = rater.sources.get("context")
    own = slice(None) if examples.targets is None else slice(1, None, 3)
    keys, sizes, pools = [], [], list[Floats]()
    for _, rated in rater.take(set(), tags=False).rate_chunks(examples.batch, examples.targets):
        tokens = rated.tokens
        if rated.segments is not None:
            tokens = tokens._replace(first=rated.segments)
        counted = np.zeros(len(tokens.first) - 1, bool)
        counted[own] = True
        keys.append(ngram_keys(tokens)[counted.repeat(np.diff(tokens.first))].ravel())
        sizes.append(KEYS_PER_TOKEN * np.diff(tokens.first)[own])
        if isinstance(context, ContextLexicon):
            pools.append(context.pooled(tokens)[own])
    counts, kept, rarity = _counted(np.concatenate(keys), np.concatenate(sizes), most_ngrams)
    dense, scale = np.zeros((len(examples.y), 0), np.float32), np.zeros(0)
    if isinstance(context, ContextLexicon):
        pooled = np.concatenate(pools)
        scale = CHANNEL_SCALE / np.maximum(pooled.std(axis=0), pooled.std() / 4 + 1e-6)
        scale = np.append(scale, [TOTAL_SCALE] * len(context.ratings))
        dense = np.hstack([pooled, pooled @ context.head]) * scale
    centre = dense.mean(axis=0)
    dense = np.hstack([dense - centre, np.ones((len(dense), 1))], dtype=np.float32)
    return Design(Columns(counts, dense), kept, np.append(rarity, scale), centre)


def _counted(keys: Keys, sizes: Ints, most: int) -> tuple[sparse.csr_array, Keys, Floats]:
    """Texts x the commonest keys, scaled by their rarity; those keys; and that scale."""
    distinct, columns = np.unique(keys, return_inverse=True)
    places = columns.astype(np.int32), np.append(0, sizes.cumsum()).astype(np.int32)
    counts = sparse.csr_array(
        (np.ones(len(keys), np.float32), *places), (len(sizes), len(distinct))
    )
    counts.sum_duplicates()
    n_texts = np.bincount(counts.indices, minlength=len(distinct)) * (distinct != 0)
    kept = n_texts > np.sort(n_texts)[::-1][most:].max(initial=FEWEST_TEXTS - 1)
    rarity = (RARITY_SCALE * np.log(len(sizes) / n_texts[kept])).clip(COMMON_SCALE)
    counts = counts[:, kept]
    counts.data *= rarity[counts.indices]
    return counts, distinct[kept], rarity
