"""The lexicon that is learned from the training labels.

One logistic regression weighs words, pairs and shapes, the taught lexicon's channels, and the
totals of the ratings that it builds on. Its log-odds for each class become a rating, spread over
the tokens that earned it. Cross-validation chooses ``C``, the inverse of its penalty.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import NamedTuple, Self, cast

import numpy as np
from joblib import Parallel, delayed

from sail._core.arrays import Bools, Floats, Ints
from sail._core.recording import Run, at_once
from sail.scorers.base import Rating, Scorer
from sail.scorers.network import ContextLexicon
from sail.scorers.ngrams import MAX_WEIGHT, NgramScorer
from sail.scorers.tokens import TokenScorer
from sail.text.tokens import Tokens
from sail.training.costs import NGRAMS_NS
from sail.training.design import Design, design_of
from sail.training.examples import TrainingSet
from sail.training.recipe import Settings
from sail.training.regression import regress

ROWS_TO_CHOOSE_ON = 6000  # ``C`` is chosen on as many folds as hold this many rows


class LearnedLexicon(NamedTuple):
    scorer: TokenScorer
    fold_scorers: list[TokenScorer]  # each was fitted without the labels of its fold
    ratings: tuple[Rating, ...]


class _Trial(NamedTuple):
    loss: float  # on the held-out folds, with the price of the design's run time
    design: Design
    C: float
    fits: list[Floats]  # the coefficients without each of those folds


def learn_lexicon(scorer: TokenScorer, examples: TrainingSet, settings: Settings) -> LearnedLexicon:
    recipe, classes = settings.recipe, examples.classes.tolist()
    rated_classes = classes[1:] if len(classes) == 2 else classes
    ratings = tuple(Rating(recipe.learned_name, f"evidence for {name}") for name in rated_classes)
    design = design_of(scorer, examples, recipe.max_ngrams)
    design, final, of_folds = _cross_fit(design, examples, settings, len(ratings))

    def intercept(coefficients: Floats) -> Floats:
        return coefficients[-1] - design.centre @ coefficients[len(design.keys) : -1]

    fold_scorers = []
    for coefficients in of_folds:
        fitted = _with_lexicon(scorer, design, ratings, coefficients, recipe.min_abs_weight)
        shift = cast(Scorer, _Shift(ratings, intercept(coefficients) - intercept(final)))
        fold_scorers.append(replace(fitted, scorers=fitted.scorers | {"shift": shift}))
    fitted = _with_lexicon(scorer, design, ratings, final, recipe.min_abs_weight)
    return LearnedLexicon(fitted, fold_scorers, ratings)


def _cross_fit(
    design: Design, examples: TrainingSet, settings: Settings, n_outputs: int
) -> tuple[Design, Floats, list[Floats]]:
    """Choose ``C``, and whether the n-grams are worth their time.

    Return the chosen design, its coefficients for all the rows, and those without each fold.
    """
    y, sizes = examples.y, examples.class_sizes
    weights = examples.sample_weight * (sizes.sum() / (len(sizes) * sizes))[y]  # balanced
    folds = [examples.fold == fold for fold in range(examples.fold.max() + 1)]
    n_tried = 1 + int(np.searchsorted(np.cumsum([fold.sum() for fold in folds]), ROWS_TO_CHOOSE_ON))
    if examples.corpus is not None:
        n_tried = len(folds)

    def fit_without(
        design: Design, held_out: list[Bools], C: float, starts: list[Floats]
    ) -> list[Floats]:
        zeros = np.zeros((sum(block.shape[1] for block in design.columns), n_outputs))
        return Parallel(settings.n_jobs, prefer="threads")(
            delayed(regress)(design.columns, y, weights * ~fold, C, start)
            for fold, start in zip(held_out, starts or [zeros] * len(held_out), strict=True)
        )

    def search(design: Design, price: float) -> _Trial:
        best = _Trial(np.inf, design, 0.0, [])
        for C in settings.recipe.Cs:
            fits = fit_without(design, folds[:n_tried], C, best.fits)
            loss = sum(
                (weights * fold) @ (design.columns.losses(y, coefficients)[0] + price)
                for fold, coefficients in zip(folds, fits, strict=False)
            )
            if loss >= best.loss:
                break
            best = _Trial(loss, design, C, fits)
        return best

    trials = [search(design, NGRAMS_NS * settings.recipe.time_penalty)]
    if examples.corpus is not None and len(design.centre):
        # Words that tell the classes in some corpora often mislead in another.
        trials.append(search(design.without_ngrams(), 0.0))
    _, design, C, fits = min(trials, key=lambda trial: trial.loss)
    fits += fit_without(design, folds[n_tried:], C, [])
    return design, regress(design.columns, y, weights, C, np.mean(fits, axis=0)), fits


def _with_lexicon(
    scorer: TokenScorer,
    design: Design,
    ratings: tuple[Rating, ...],
    coefficients: Floats,
    min_abs_weight: float,
) -> TokenScorer:
    """Put the regression's weights into the scorers, so that using them takes no further pass."""
    of_ngrams, of_context = np.split(coefficients[:-1] * design.scale[:, None], [len(design.keys)])
    # The weights are rounded as the model file holds them, so that saving changes no result.
    weights = of_ngrams.clip(-MAX_WEIGHT, MAX_WEIGHT).astype(np.float16).astype(np.float32, "C")
    kept = np.abs(weights).max(axis=1) >= min_abs_weight
    scorers = scorer.scorers | {"ngrams": NgramScorer(ratings, design.keys[kept], weights[kept])}
    if isinstance(context := scorers.get("context"), ContextLexicon):
        of_channels, of_totals = np.split(of_context, [len(context.head)])
        head = np.hstack([context.head, of_channels + context.head @ of_totals])
        scorers["context"] = context.with_head(context.ratings + ratings, head)
        if not kept.any():
            del scorers["ngrams"]
    return replace(scorer, scorers=scorers)


@dataclass(frozen=True)
class _Shift:
    """Moves a fold's ratings to the level of the final ones, as ratings have no intercept."""

    ratings: tuple[Rating, ...]
    amounts: Floats

    def rate(self, tokens: Tokens, values: Floats, rows: Ints, run: Run = at_once) -> None:
        sizes = np.diff(tokens.first)
        values[rows] += self.amounts[:, None] / np.repeat(sizes, sizes)

    def take(self, wanted: Collection[Rating]) -> Self:
        kept = [r for r, rating in enumerate(self.ratings) if rating in wanted]
        return replace(
            self, ratings=tuple(self.ratings[r] for r in kept), amounts=self.amounts[kept]
        )
