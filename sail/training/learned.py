"""The lexicon that is learned from the training labels.

One logistic regression weighs words, pairs and shapes, the taught lexicon's channels, and the
totals of the ratings that it builds on. Its log-odds for each class become a rating, spread over
the tokens that earned it. Cross-validation sets how far it may stray from those totals.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import NamedTuple, Self, cast

import numpy as np
from sklearn.utils.class_weight import compute_sample_weight

from sail._core.arrays import Bools, Floats, Ints
from sail.scorers.base import Rating, Source
from sail.scorers.network import ContextLexicon
from sail.scorers.ngrams import MAX_WEIGHT, NgramWeights
from sail.scorers.tokens import Rater
from sail.text.tokens import Tokens
from sail.training.design import Design, design_of
from sail.training.examples import Examples
from sail.training.recipe import Recipe
from sail.training.regression import regress

ROWS_TO_CHOOSE_ON = 6000


class Learned(NamedTuple):
    rater: Rater
    out_of_fold: list[Rater]  # each has not seen the labels of its fold
    ratings: tuple[Rating, ...]


def learn_lexicon(rater: Rater, examples: Examples, recipe: Recipe) -> Learned:
    classes, name, faintest = examples.classes.tolist(), recipe.learned_name, recipe.faintest
    ratings = tuple(Rating(name, f"evidence for {label}") for label in classes[len(classes) == 2 :])
    design = design_of(rater, examples, recipe.most_ngrams)
    folds = [examples.fold == fold for fold in range(examples.fold.max() + 1)]
    n_tried = 1 + int(np.searchsorted(np.cumsum([fold.sum() for fold in folds]), ROWS_TO_CHOOSE_ON))
    weights = compute_sample_weight("balanced", examples.y)
    zeros = np.zeros((sum(block.shape[1] for block in design.columns), len(ratings)))

    def fit(left_out: Bools, freedom: float, start: Floats) -> Floats:
        return regress(design.columns, examples.y, weights * ~left_out, freedom, start)

    best_loss, best, fits = np.inf, recipe.freedoms[0], list[Floats]()
    for freedom in recipe.freedoms:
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


def _with_lexicon(
    rater: Rater, design: Design, ratings: tuple[Rating, ...], coefficients: Floats, faintest: float
) -> Rater:
    """Fold the regression into the sources, so that using it takes no further pass."""
    of_ngrams, of_context = np.split(coefficients[:-1] * design.scale[:, None], [len(design.keys)])
    # Rounded as the model file holds them, so that saving changes no result.
    weights = of_ngrams.clip(-MAX_WEIGHT, MAX_WEIGHT).astype(np.float16).astype(np.float32, "C")
    kept = np.abs(weights).max(axis=1) >= faintest
    sources = rater.sources | {"ngrams": NgramWeights(ratings, design.keys[kept], weights[kept])}
    if isinstance(context := sources.get("context"), ContextLexicon):
        of_channels, of_totals = np.split(of_context, [len(context.head)])
        head = np.hstack([context.head, of_channels + context.head @ of_totals])
        sources["context"] = context.with_head(context.ratings + ratings, head)
        if not kept.any():
            del sources["ngrams"]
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
