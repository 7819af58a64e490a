"""The features of a pair of texts, after TakeLab's "simple" system (Šarić et al. 2012)."""

import numpy as np

from sail._core.arrays import Floats, Ints, Keys
from sail._core.kernel import kernel, step
from sail.features.similarity.profiles import MAX_WORDS, SLOT_BITS, VIEW_BITS, Profiles, View
from sail.features.similarity.words import STEP_BITS

NAMES = (
    *(f"overlap of {view.name.lower().replace('_', ' ')}" for view in View),
    *("count of numbers", "count of capitalised", "count of tickers", "numbers are a subset"),
    *("WordNet overlap", "length difference", "information difference"),
    *("cosine", "weighted cosine"),
)
_COUNTED = slice(View.TICKERS + 1)
_GRAMS = slice(View.WORDS, View.LEMMA_TRIGRAMS + 1)


def pair_features(a: Profiles, left: Ints, b: Profiles, right: Ints) -> Floats:
    """Return pairs x ``NAMES``, for text ``left[i]`` of ``a`` with text ``right[i]`` of ``b``."""
    shared, matched = np.zeros((len(left), 2, 1 << VIEW_BITS)), np.zeros((len(left), 2))
    cosines = np.zeros((len(left), 2))
    _compare(a, left, b, right, np.zeros((2, MAX_WORDS)), shared, matched, cosines)
    shared = shared[:, :, : len(View)]
    totals = np.stack([a.totals[left], b.totals[right]], axis=1).astype(float)
    lengths = np.stack([a.lengths[left], b.lengths[right]], axis=1).astype(float)
    overlaps = _overlap(shared, totals)
    # As in TakeLab, having nothing to compare counts as agreement.
    overlaps[:, _COUNTED] += ~totals[:, :, _COUNTED].any(axis=1)
    overlaps[:, _GRAMS] += ~totals[:, :, _GRAMS].all(axis=1)
    return np.column_stack(
        [
            overlaps,
            np.log1p(totals[:, :, _COUNTED].sum(axis=1)),
            (shared == totals)[:, :, View.NUMBERS].any(axis=1),
            _overlap(matched, lengths),
            _relative_difference(lengths),
            _relative_difference(totals[:, :, View.INFORMATIVE_WORDS]),
            np.abs(cosines),
        ]
    )


def _overlap(covered: Floats, totals: Floats) -> Floats:
    """Return the harmonic mean of the shares of the two texts that are covered."""
    first, second = np.moveaxis(covered / np.maximum(totals, 1e-9), 1, 0)
    return 2 * first * second / np.maximum(first + second, 1e-9)


def _relative_difference(amounts: Floats) -> Floats:
    first, second = amounts.T
    return np.abs(first - second) / np.maximum(np.maximum(first, second), 1e-9)


@step
def _share(a: Keys, a_weights: Floats, b: Keys, b_weights: Floats, shared: Floats) -> None:
    """Add up, for each text and view, the weight of the members that both have."""
    i = j = 0
    while i < len(a) and j < len(b):
        first, second = a[i], b[j]
        if first == second:
            view = first & np.uint64((1 << VIEW_BITS) - 1)
            shared[0, view] += a_weights[i]
            shared[1, view] += b_weights[j]
        i += first <= second
        j += second <= first


@step
def _match(a: Ints, b: Ints, best: Floats) -> None:
    """Find each word's highest path similarity, 1 / (1 + steps), to a word of the other text."""
    synset, steps, start = SLOT_BITS + STEP_BITS, (1 << STEP_BITS) - 1, 0
    for link in a:
        while start < len(b) and b[start] >> synset < link >> synset:
            start += 1
        at = start
        while at < len(b) and b[at] >> synset == link >> synset:
            similarity = 1 / (1 + (link & steps) + (b[at] & steps))
            first, second = (link >> STEP_BITS) % MAX_WORDS, (b[at] >> STEP_BITS) % MAX_WORDS
            best[0, first] = max(best[0, first], similarity)
            best[1, second] = max(best[1, second], similarity)
            at += 1


@kernel
def _compare(
    a: Profiles,
    left: Ints,
    b: Profiles,
    right: Ints,
    best: Floats,
    shared: Floats,
    matched: Floats,
    cosines: Floats,
) -> None:
    for pair in range(len(left)):
        i, j = left[pair], right[pair]
        first = slice(a.members.first[i], a.members.first[i + 1])
        second = slice(b.members.first[j], b.members.first[j + 1])
        _share(
            a.members.items[first],
            a.weights[first],
            b.members.items[second],
            b.weights[second],
            shared[pair],
        )
        _match(
            a.ancestors.items[a.ancestors.first[i] : a.ancestors.first[i + 1]],
            b.ancestors.items[b.ancestors.first[j] : b.ancestors.first[j + 1]],
            best,
        )
        for side in range(2):
            for slot in range(max(a.lengths[i], b.lengths[j])):
                matched[pair, side] += best[side, slot]
                best[side, slot] = 0
        for kind in range(2):
            cosine = 0.0
            for dimension in range(a.vectors.shape[2]):
                cosine += a.vectors[i, kind, dimension] * b.vectors[j, kind, dimension]
            cosines[pair, kind] = cosine
