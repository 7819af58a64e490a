"""The lexicon that is learned from the training labels.

One logistic regression weighs words and word pairs, the taught lexicon's channels, and the totals
of the ratings that it builds on. Its log-odds for each class become a rating, spread over the
tokens that earned it. Cross-validation sets how far it may stray from those totals.
"""

import warnings
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self, cast

import numpy as np
from scipy import sparse
from scipy.special import log_softmax
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.utils.class_weight import compute_sample_weight

from sail.arrays import Floats, Ints, Keys
from sail.features.rater import Rater
from sail.lexicon.context import ContextLexicon
from sail.lexicon.ngrams import MAX_WEIGHT, NgramWeights, ngram_keys
from sail.lexicon.rating import Rating, Source
from sail.text.tokens import Tokens
from sail.training.examples import Examples

FREEDOMS = (0.01, 0.03, 0.1, 0.3, 1.0)  # scikit-learn's C, tried in this order while it helps
# Larger inputs are shrunk less: the totals hardly at all, the channels more than a word.
TOTAL_SCALE, CHANNEL_SCALE = 3.0, 0.2
FEWEST_TEXTS = 2  # so that the model cannot give away any one text's wording
ROWS_TO_CHOOSE_ON = 6000


class Learned(NamedTuple):
    rater: Rater
    out_of_fold: list[Rater]  # each has not seen the labels of its fold
    ratings: tuple[Rating, ...]


class _Design(NamedTuple):
    matrix: sparse.csr_array  # n-grams, then channels, then totals
    keys: Keys
    channel_scale: Floats
    centre: Floats  # of the channels and totals


def learn_lexicon(rater: Rater, examples: Examples, name: str, faintest: float) -> Learned:
    classes = examples.classes.tolist()
    ratings = tuple(Rating(name, f"evidence for {label}") for label in classes[len(classes) == 2 :])
    design = _design(rater, examples)
    folds = [examples.fold == fold for fold in range(examples.fold.max() + 1)]
    n_tried = 1 + int(np.searchsorted(np.cumsum([fold.sum() for fold in folds]), ROWS_TO_CHOOSE_ON))
    weights = compute_sample_weight("balanced", examples.y)

    def fit(rows: Ints, freedom: float, start: Floats | None) -> Floats:
        return _regress(
            design.matrix[rows], examples.y[rows], weights[rows], len(classes), freedom, start
        )

    best_loss, best, fits = np.inf, FREEDOMS[0], list[Floats]()
    for freedom in FREEDOMS:
        tried, loss = list[Floats](), 0.0
        for number, fold in enumerate(folds[:n_tried]):
            tried.append(fit(np.flatnonzero(~fold), freedom, fits[number] if fits else None))
            loss += _loss(design.matrix[fold], examples.y[fold], weights[fold], tried[-1])
        if loss >= best_loss:
            break
        best_loss, best, fits = loss, freedom, tried
    fits += [fit(np.flatnonzero(~fold), best, None) for fold in folds[n_tried:]]
    whole = fit(np.arange(len(examples.y)), best, np.mean(fits, axis=0))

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
        sizes.append(2 * np.diff(tokens.first)[own])
        if isinstance(context, ContextLexicon):
            channels.append(context.pooled(tokens)[own])
            rows = [rated.values[base.row[rating]] for rating in context.ratings]
            totals.append(
                np.array([np.bincount(part, row, len(tokens.first) - 1)[own] for row in rows]).T
            )
    distinct, columns = np.unique(np.concatenate(keys), return_inverse=True)
    ends = np.append(0, np.concatenate(sizes).cumsum())
    counts = sparse.csr_array((np.ones(len(columns), np.float32), columns, ends))
    counts.sum_duplicates()
    kept = (np.bincount(counts.indices, minlength=len(distinct)) >= FEWEST_TEXTS) & (distinct != 0)
    dense, scale = np.zeros((len(examples.y), 0), np.float32), np.zeros(0)
    if channels:
        pooled = np.concatenate(channels)
        scale = CHANNEL_SCALE / np.maximum(pooled.std(axis=0), pooled.std() / 4 + 1e-6)
        dense = np.hstack([pooled * scale, np.concatenate(totals) * TOTAL_SCALE])
    centre = dense.mean(axis=0)
    blocks = [counts[:, kept], sparse.csr_array(dense - centre), np.ones((len(dense), 1))]
    return _Design(sparse.hstack(blocks, "csr", np.float32), distinct[kept], scale, centre)


def _regress(
    matrix: sparse.csr_array,
    y: Ints,
    weights: Floats,
    n_classes: int,
    freedom: float,
    start: Floats | None,
) -> Floats:
    """Columns x classes, or x 1 for two classes."""
    model = LogisticRegression(
        C=freedom,
        fit_intercept=False,
        solver="newton-cg",
        tol=1e-3,
        warm_start=start is not None,
    )
    if start is not None:
        model.coef_ = start.T.copy()
    # An empty row of each class changes nothing, and keeps a class that a fold lacks.
    empty = sparse.csr_array((n_classes, matrix.shape[1]), dtype=np.float32)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        model.fit(
            sparse.vstack([matrix, empty], "csr"),
            np.append(y, np.arange(n_classes)),
            np.append(weights, np.ones(n_classes)),
        )
    return np.asarray(model.coef_.T)


def _loss(matrix: sparse.csr_array, y: Ints, weights: Floats, coefficients: Floats) -> float:
    log_odds = np.pad(matrix @ coefficients, [(0, 0), (int(coefficients.shape[1] == 1), 0)])
    return -float(weights @ log_softmax(log_odds, axis=1)[np.arange(len(y)), y])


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
    of_totals = of_totals * TOTAL_SCALE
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
