"""The lexicon that is learned from the training labels.

One logistic regression weighs words, pairs and shapes, the taught lexicon's channels, and the
totals of the ratings that it builds on. Its log-odds for each class become a rating, spread over
the tokens that earned it. Cross-validation sets how far it may stray from those totals.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self, cast

import numpy as np
from scipy import sparse
from sklearn.utils.class_weight import compute_sample_weight

from sail.arrays import Bools, Floats, Ints, Keys
from sail.features.rater import Rater
from sail.lexicon.context import ContextLexicon
from sail.lexicon.ngrams import KEYS_PER_TOKEN, MAX_WEIGHT, NgramWeights, ngram_keys
from sail.lexicon.rating import Rating, Source
from sail.text.tokens import Tokens
from sail.training.examples import Examples
from sail.training.regression import Columns, regress

FREEDOMS = (
    0.003,
    0.01,
    0.03,
    0.1,
    0.3,
    1.0,
)  # scikit-learn's C, tried in this order while it helps
# Larger inputs are shrunk less: the totals hardly at all, and a rare word less than a common one.
TOTAL_SCALE, CHANNEL_SCALE, RARITY_SCALE, COMMON_SCALE = 3.0, 0.35, 0.2, 0.65
FEWEST_TEXTS = 2  # so that the model cannot give away any one text's wording
MOST_NGRAMS = 250_000  # the commonest; it takes some 100,000 tweets to have so many
ROWS_TO_CHOOSE_ON = 6000


class Learned(NamedTuple):
    rater: Rater
    out_of_fold: list[Rater]  # each has not seen the labels of its fold
    ratings: tuple[Rating, ...]


class _Design(NamedTuple):
    columns: Columns  # n-grams; then channels, totals and ones
    keys: Keys
    key_scale: Floats
    channel_scale: Floats
    centre: Floats  # of the channels and totals


def learn_lexicon(rater: Rater, examples: Examples, name: str, faintest: float) -> Learned:
    classes = examples.classes.tolist()
    ratings = tuple(Rating(name, f"evidence for {label}") for label in classes[len(classes) == 2 :])
    design = _design(rater, examples)
    folds = [examples.fold == fold for fold in range(examples.fold.max() + 1)]
    n_tried = 1 + int(np.searchsorted(np.cumsum([fold.sum() for fold in folds]), ROWS_TO_CHOOSE_ON))
    weights = compute_sample_weight("balanced", examples.y)

    zeros = np.zeros((sum(block.shape[1] for block in design.columns), len(ratings)))

    def fit(left_out: Bools, freedom: float, start: Floats) -> Floats:
        return regress(design.columns, examples.y, weights * ~left_out, freedom, start)

    best_loss, best, fits = np.inf, FREEDOMS[0], list[Floats]()
    for freedom in FREEDOMS:
        tried, loss = list[Floats](), 0.0
        for number, fold in enumerate(folds[:n_tried]):
            tried.append(fit(fold, freedom, fits[number] if fits else zeros))
            loss += (weights * fold) @ design.columns.losses(examples.y, tried[-1])[0]
        if loss >= best_loss:
            break
        best_loss, best, fits = loss, freedom, tried
    fits += [fit(fold, best, zeros) for fold in folds[n_tried:]]
    whole = fit(np.zeros_like(folds[0]), best, np.mean(fits, axis=0))

    def offset(coefficients: Floats) -> Floats:
        return coefficients[-1] - design.centre @ coefficients[len(design.keys) : -1]

    out_of_fold = []
    for coefficients in fits:
        part = _with_lexicon(rater, design, ratings, coefficients, faintest)
        shift = _Shift(ratings, offset(coefficients) - offset(whole))
        out_of_fold.append(replace(part, sources=part.sources | {"shift": cast(Source, shift)}))
    return Learned(_with_lexicon(rater, design, ratings, whole, faintest), out_of_fold, ratings)


def _design(rater: Rater, examples: Examples) -> _Design:
    """A row for each text or, where phrases are marked, for each phrase."""
    context = rater.sources.get("context")
    base = rater.take(set(context.ratings if context else ()), tags=False)
    own = slice(None) if examples.targets is None else slice(1, None, 3)
    keys, sizes, channels, totals = [], [], list[Floats](), list[Any]()
    for _, rated in base.rate_chunks(examples.batch, examples.targets):
        tokens = (
            rated.tokens if rated.segments is None else rated.tokens._replace(first=rated.segments)
        )
        part = np.repeat(np.arange(len(tokens.first) - 1), np.diff(tokens.first))
        keys.append(ngram_keys(tokens)[(part % 3 == 1) | (rated.segments is None)].ravel())
        sizes.append(KEYS_PER_TOKEN * np.diff(tokens.first)[own])
        if isinstance(context, ContextLexicon):
            channels.append(context.pooled(tokens)[own])
            rows = [rated.values[base.row[rating]] for rating in context.ratings]
            totals.append(
                np.array([np.bincount(part, row, len(tokens.first) - 1)[own] for row in rows]).T
            )
    distinct, columns = np.unique(np.concatenate(keys), return_inverse=True)
    ends = np.append(0, np.concatenate(sizes).cumsum())
    places = columns.astype(np.int32), ends.astype(np.int32)
    counts = sparse.csr_array((np.ones(len(columns), np.float32), *places))
    counts.sum_duplicates()
    n_texts = np.bincount(counts.indices, minlength=len(distinct)) * (distinct != 0)
    too_few = np.sort(n_texts)[:-MOST_NGRAMS].max(initial=FEWEST_TEXTS - 1)
    kept = n_texts > too_few
    dense, scale = np.zeros((len(examples.y), 0), np.float32), np.zeros(0)
    if channels:
        pooled = np.concatenate(channels)
        scale = CHANNEL_SCALE / np.maximum(pooled.std(axis=0), pooled.std() / 4 + 1e-6)
        dense = np.hstack([pooled * scale, np.concatenate(totals) * TOTAL_SCALE])
    centre = dense.mean(axis=0)
    dense = np.hstack([dense - centre, np.ones((len(dense), 1))], dtype=np.float32)
    rarity = (
        (RARITY_SCALE * np.log(len(dense) / n_texts[kept])).clip(COMMON_SCALE).astype(np.float32)
    )
    counts = counts[:, kept]
    counts.data *= rarity[counts.indices]
    return _Design(Columns(counts, dense), distinct[kept], rarity, scale, centre)


def _with_lexicon(
    rater: Rater,
    design: _Design,
    ratings: tuple[Rating, ...],
    coefficients: Floats,
    faintest: float,
) -> Rater:
    """Fold the regression into the sources, so that using it takes no further pass."""
    bounds = np.cumsum([len(design.keys), len(design.channel_scale)])
    of_ngrams, of_channels, of_totals = np.split(coefficients[:-1], bounds)
    of_ngrams, of_totals = of_ngrams * design.key_scale[:, None], of_totals * TOTAL_SCALE
    sources, keys, earlier = dict(rater.sources), design.keys, tuple[Rating, ...]()
    weights = of_ngrams
    if isinstance(context := sources.get("context"), ContextLexicon):
        head = of_channels * design.channel_scale[:, None] + context.head @ of_totals
        sources["context"] = context.with_head(
            context.ratings + ratings, np.hstack([context.head, head])
        )
        if isinstance(base := sources.get("ngrams"), NgramWeights):
            keys, earlier = np.union1d(base.keys, design.keys), base.ratings
            inherited = base.weights @ of_totals[[context.ratings.index(r) for r in earlier]]
            weights = np.zeros((len(keys), len(earlier) + len(ratings)))
            weights[np.searchsorted(keys, base.keys)] = np.hstack([base.weights, inherited])
            weights[np.searchsorted(keys, design.keys), len(earlier) :] += of_ngrams
    # Rounded as the model file holds them, so that saving changes no result.
    weights = weights.clip(-MAX_WEIGHT, MAX_WEIGHT).astype(np.float16).astype(np.float32, order="C")
    kept = np.abs(weights).max(axis=1) >= faintest
    sources["ngrams"] = NgramWeights(earlier + ratings, keys[kept], weights[kept])
    return replace(rater, sources=sources)


@dataclass(frozen=True)
class _Shift:
    """Ratings leave the intercept out, so a fold's are moved to the scale of the final ones."""

    ratings: tuple[Rating, ...]
    amounts: Floats

    def rate(self, tokens: Tokens, values: Floats, rows: Ints) -> None:
        sizes = np.diff(tokens.first)
        values[rows] += self.amounts[:, None] / np.repeat(sizes, sizes)

    def take(self, wanted: Collection[Rating]) -> Self:
        kept = [r for r, rating in enumerate(self.ratings) if rating in wanted]
        return replace(
            self, ratings=tuple(self.ratings[r] for r in kept), amounts=self.amounts[kept]
        )
