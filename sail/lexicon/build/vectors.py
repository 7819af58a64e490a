"""Context vectors: what stands near a term, as positive PMI, reduced by gensim's SVD.

Counting takes one pass, gives the same vectors every time, and makes the most of rare words.
"""

from collections.abc import Sequence

import numpy as np
from gensim.models import KeyedVectors
from gensim.models.lsimodel import stochastic_svd
from scipy.sparse import csc_matrix, csr_array, diags_array, vstack
from sklearn.preprocessing import normalize

from sail._core.archive import Packed, checked
from sail._core.arrays import Floats, Ints
from sail._core.errors import SailError
from sail.lexicon.build.corpus import Corpus, commonest, positions
from sail.lexicon.packing import pack_terms, unpack_terms
from sail.text.keys import MISSING, build_index, rows_of
from sail.text.preprocess import term_keys
from sail.text.tokens import Kind

WINDOW = 4
N_CONTEXTS = 15_000
_FITTED_WORDS = 25_000  # the axes come from the commonest words; the rest are projected on them
_FULL_WEIGHT = 200  # occurrences
_CONTEXT_SMOOTHING = 0.75  # Levy, Goldberg and Dagan (2015)
_HALF_TRUST = 20  # occurrences


def train_vectors(
    corpus: Corpus, size: int = 200, min_count: int = 5, bigrams: int = 0
) -> KeyedVectors:
    """Make a unit vector for each word of a corpus, from the words near it.

    Parameters
    ----------
    corpus : Corpus
    size : int
        The number of dimensions.
    min_count : int
        Rarer words get no vector.
    bigrams : int
        This many of the commonest word pairs get vectors too.

    Returns
    -------
    KeyedVectors
        The commonest words come first. ``get_vecattr(term, "count")`` gives a term's count.
    """
    corpus = corpus.distinct()
    repeated = np.zeros(len(corpus.ids), np.bool_)
    repeated[1:] = (corpus.ids[1:] == corpus.ids[:-1]) & (corpus.texts[1:] == corpus.texts[:-1])
    corpus = corpus.only_tokens(~repeated)
    words = commonest(corpus.counts, min_count)
    contexts = words[corpus.is_content[words]][:N_CONTEXTS]
    if len(contexts) < 2:
        raise SailError(f"Too few words occur {min_count} times in these texts: give more texts.")
    columns = positions(contexts, len(corpus.words))[corpus.ids]
    rows = positions(words, len(corpus.words))[corpus.ids]
    terms, counts = [corpus.words[word] for word in words], corpus.counts[words]
    near = _neighbours(rows, 1, columns, corpus.texts)
    if bigrams:
        pairs, started = corpus.bigrams(bigrams, _HALF_TRUST, corpus.kinds == Kind.WORD)
        terms, counts = terms + pairs, np.append(counts, np.bincount(started[started >= 0]))
        near = vstack([near, _neighbours(started, 2, columns, corpus.texts)], "csr")

    association = normalize(_positive_pmi(near))
    weights = np.sqrt(np.minimum(counts[: min(len(words), _FITTED_WORDS)], _FULL_WEIGHT))
    fitted = diags_array(weights.astype(np.float32)) @ association[: len(weights)]
    if not fitted.nnz:
        raise SailError("The words of these texts have no neighbours: give more or longer texts.")
    axes, _ = stochastic_svd(
        csc_matrix(fitted.T),  # gensim multiplies with `*`
        rank=size,
        num_terms=len(contexts),
        extra_dims=20,
        power_iters=2,
        dtype=np.float32,
        random_seed=0,
    )
    return keyed(terms, association @ axes, counts)


def _neighbours(rows: Ints, length: int, columns: Ints, texts: Ints) -> csr_array:
    """Count the tokens around each term of this length. The nearest count most."""
    is_context = columns >= 0
    context_columns, context_texts = columns[is_context], texts[is_context]
    passed = np.append(0, np.cumsum(is_context)).astype(np.int32)
    starts = np.flatnonzero(rows >= 0)
    terms, own_texts = rows[starts], texts[starts]
    before, after = passed[starts] - 1, passed[starts + length]
    near = csr_array((rows.max() + 1, columns.max() + 1), dtype=np.float32)
    for gap in range(WINDOW):
        for at in (before - gap, after + gap):
            found = (at >= 0) & (at < len(context_texts))
            found &= context_texts.take(at, mode="clip") == own_texts
            weights = np.full(found.sum(), 1 - gap / WINDOW, np.float32)
            near += csr_array((weights, (terms[found], context_columns[at[found]])), near.shape)
    return near


def _positive_pmi(near: csr_array) -> csr_array:
    context_shares = near.sum(axis=0) ** _CONTEXT_SMOOTHING
    context_shares /= context_shares.sum() or 1
    expected = np.repeat(near.sum(axis=1), np.diff(near.indptr)) * context_shares[near.indices]
    pmi = near.copy()
    pmi.data = np.maximum(np.log(near.data / expected), 0, dtype=np.float32)
    pmi.eliminate_zeros()
    return pmi


def keyed(terms: list[str], vectors: Floats, counts: Ints) -> KeyedVectors:
    result = KeyedVectors(vectors.shape[1])
    result.add_vectors(terms, normalize(vectors))
    result.expandos["count"] = np.array(counts, np.int64)
    return result


def trust(counts: Ints) -> Floats:
    """Return how reliable a term's contexts are after this many occurrences, from 0 to 1."""
    return (counts / (counts + _HALF_TRUST)).astype(np.float32)


def find_terms(terms: Sequence[str], among: Sequence[str]) -> Ints:
    """Return each term's position in ``among``, however either is typed, or ``MISSING``."""
    return rows_of(build_index(term_keys(among)), term_keys(terms))


def embed(vectors: KeyedVectors, terms: Sequence[str]) -> Floats:
    """Return each term's unit vector, or else the mean of its words', or else zeros."""
    index = build_index(term_keys(vectors.index_to_key))
    rows = rows_of(index, term_keys(terms))
    embedded = np.where((rows != MISSING)[:, None], vectors.vectors[rows], 0)
    for at in np.flatnonzero(rows == MISSING).tolist():
        if len(words := terms[at].split()) > 1:
            parts = rows_of(index, term_keys(words))
            embedded[at] = vectors.vectors[parts[parts != MISSING]].sum(axis=0)
    return normalize(embedded)


def pack_vectors(vectors: KeyedVectors, levels: int = 127) -> Packed:
    """Round each number to one of ``levels`` steps on either side of zero."""
    largest = np.abs(vectors.vectors).max(axis=1, keepdims=True, initial=1e-9)
    return {
        "terms": pack_terms(vectors.index_to_key),
        "steps": np.rint(vectors.vectors / largest * levels).astype(np.int8),
        "counts": vectors.expandos["count"],
    }


def unpack_vectors(packed: Packed) -> KeyedVectors:
    terms = unpack_terms(packed["terms"])
    steps = checked(packed["steps"], np.int8, (len(terms), None))
    return keyed(
        terms, steps.astype(np.float32), checked(packed["counts"], np.int64, (len(terms),))
    )
