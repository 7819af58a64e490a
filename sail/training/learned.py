"""The lexicon that is learned from the training labels.

One logistic regression weighs words, pairs and shapes, the taught lexicon's channels, and the
totals of the ratings that it builds on. Its log-odds become ratings, spread over the tokens that
earned them. Cross-validation chooses ``C``, the inverse of its penalty. With enough labels, the
ratings are averaged with those of a tuned copy of the taught lexicon.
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
from sail.training.coding import Coding, nominal, ordinal
from sail.training.costs import NGRAMS_NS
from sail.training.design import Design, design_of
from sail.training.examples import TrainingSet
from sail.training.recipe import Recipe, Settings
from sail.training.regression import regress
from sail.training.tuning import Tuned, averaged, tune

ROWS_TO_CHOOSE_ON = 6000  # Choices are made on as many folds as hold this many rows.
# Numbers may be mere codes. They count as ordered if the ordinal coding expresses this share of
# how the classes differ. Stars have over 0.94, and emotions numbered from bad to good about 0.87.
MIN_ORDERED_SHARE = 0.9
TUNED_SHARE = 0.5


class LearnedLexicon(NamedTuple):
    scorer: TokenScorer
    fold_scorers: list[TokenScorer]  # each was fitted without the labels of its fold
    ratings: tuple[Rating, ...]
    is_ordered: bool = False


class _Trial(NamedTuple):
    loss: float  # on the held-out folds, with the price of the design's run time
    design: Design
    coding: Coding
    C: float
    fits: list[Floats]  # the coefficients without each of those folds
    is_ordered: bool = False


class _Fit(NamedTuple):
    scorer: TokenScorer
    intercept: Floats  # what its ratings' totals lack


def learn_lexicon(scorer: TokenScorer, examples: TrainingSet, settings: Settings) -> LearnedLexicon:
    recipe, folds = settings.recipe, _Folds(examples, settings)
    trial = folds.best_trial(design_of(scorer, examples, recipe.max_ngrams))
    design, ratings = (
        trial.design,
        tuple(Rating(recipe.learned_name, n) for n in trial.coding.names),
    )
    fits = [
        _Fit(_with_lexicon(scorer, design, ratings, each, recipe), _intercept(design, each))
        for each in folds.regressions(trial, share=1 - TUNED_SHARE if folds.tunes(design) else 1)
    ]
    if folds.tunes(design):
        networks = folds.tuned(cast(ContextLexicon, scorer.scorers["context"]), trial)
        fits = [_with_tuned(fit, ratings, each) for fit, each in zip(fits, networks, strict=True)]
    *of_folds, final = fits
    fold_scorers = [
        _with_scorer(fit.scorer, "shift", _Shift(ratings, fit.intercept - final.intercept))
        for fit in of_folds
    ]
    return LearnedLexicon(final.scorer, fold_scorers, ratings, trial.is_ordered)


class _Folds:
    """Chooses by cross-validation, and gives a fit without each fold, then one on all the rows."""

    def __init__(self, examples: TrainingSet, settings: Settings) -> None:
        self.examples, self.recipe, self.seed = examples, settings.recipe, settings.seed
        self.y, sizes = examples.y, examples.class_sizes
        self.weights = examples.sample_weight * (sizes.sum() / (len(sizes) * sizes))[self.y]
        self.folds = [examples.fold == fold for fold in range(examples.fold.max() + 1)]
        n_tried = 1 + np.searchsorted(np.bincount(examples.fold).cumsum(), ROWS_TO_CHOOSE_ON)
        self.tried = self.folds[:n_tried] if examples.corpus is None else self.folds
        self.parallel = Parallel(settings.n_jobs, prefer="threads")

    def best_trial(self, design: Design) -> _Trial:
        """Choose ``C``, whether the classes are ordered, and whether n-grams are worth the time."""
        classes, price = self.examples.classes, NGRAMS_NS * self.recipe.time_penalty
        best = self._search(design, nominal(classes), price)
        coding = ordinal(classes)
        is_ordered = coding is not None and self._share_of(coding, best) >= MIN_ORDERED_SHARE
        if coding and is_ordered:
            in_order = self._search(design, coding, price)
            best = in_order if in_order.loss < best.loss else best
        if self.examples.corpus is not None and len(design.centre):
            # Words that tell the classes in some corpora often mislead in another.
            plain = self._search(design.without_ngrams(), best.coding, 0.0)
            best = plain if plain.loss < best.loss else best
        return best._replace(is_ordered=is_ordered)

    def regressions(self, trial: _Trial, share: float) -> list[Floats]:
        """Return the coefficients, times their share in the ratings."""
        _, design, coding, C, fits, _ = trial
        fits = fits + self._fit_without(design, coding, self.folds[len(fits) :], C, [])
        final = regress(design.columns, self.y, coding, self.weights, C, np.mean(fits, axis=0))
        return [share * coefficients for coefficients in (*fits, final)]

    def tunes(self, design: Design) -> bool:
        """Tuning fits the words to one domain, so it is not for a model of several corpora."""
        is_large = len(self.y) >= self.recipe.rows_to_tune
        return design.texts is not None and is_large and self.examples.corpus is None

    def tuned(self, lexicon: ContextLexicon, trial: _Trial) -> list[Tuned]:
        channels, texts = lexicon.channels, trial.design.texts
        networks = self.parallel(
            delayed(tune)(channels, texts, self.y, trial.coding, self.weights * ~fold, seed)
            for seed, fold in enumerate(self.folds, self.seed)
        )
        return [*networks, averaged(networks)]

    def _share_of(self, coding: Coding, trial: _Trial) -> float:
        """Find how much of the variance of the classes' mean held-out totals a coding holds."""
        members = self.y == np.arange(len(self.examples.classes))[:, None]
        means = sum(
            (members * self.weights * fold) @ trial.design.columns.totals(fit)
            for fold, fit in zip(self.tried, trial.fits, strict=True)
        )
        means = means - np.mean(means, axis=0)
        return float(np.square(coding.matrix @ means).sum() / (np.square(means).sum() + 1e-12))

    def _search(self, design: Design, coding: Coding, price: float) -> _Trial:
        best = _Trial(np.inf, design, coding, 0.0, [])
        for C in self.recipe.Cs:
            fits = self._fit_without(design, coding, self.tried, C, best.fits)
            losses = (coding.losses(design.columns.totals(fit), self.y)[0] for fit in fits)
            loss = sum(
                (self.weights * fold) @ (of_rows + price)
                for fold, of_rows in zip(self.tried, losses, strict=True)
            )
            if loss >= best.loss:
                break
            best = _Trial(loss, design, coding, C, fits)
        return best

    def _fit_without(
        self, design: Design, coding: Coding, held_out: list[Bools], C: float, starts: list[Floats]
    ) -> list[Floats]:
        zeros = np.zeros((sum(block.shape[1] for block in design.columns), len(coding.names)))
        return self.parallel(
            delayed(regress)(design.columns, self.y, coding, self.weights * ~fold, C, start)
            for fold, start in zip(held_out, starts or [zeros] * len(held_out), strict=True)
        )


def _intercept(design: Design, coefficients: Floats) -> Floats:
    return coefficients[-1] - design.centre @ coefficients[len(design.keys) : -1]


def _with_lexicon(
    scorer: TokenScorer,
    design: Design,
    ratings: tuple[Rating, ...],
    coefficients: Floats,
    recipe: Recipe,
) -> TokenScorer:
    """Put the regression's weights into the scorers, so that using them takes no further pass."""
    of_ngrams, of_context = np.split(coefficients[:-1] * design.scale[:, None], [len(design.keys)])
    # The weights are rounded as the model file holds them, so that saving changes no result.
    weights = of_ngrams.clip(-MAX_WEIGHT, MAX_WEIGHT).astype(np.float16).astype(np.float32, "C")
    kept = np.abs(weights).max(axis=1) >= recipe.min_abs_weight
    scorers = scorer.scorers | {"ngrams": NgramScorer(ratings, design.keys[kept], weights[kept])}
    if isinstance(context := scorers.get("context"), ContextLexicon):
        of_channels, of_totals = np.split(of_context, [len(context.head)])
        head = np.hstack([context.head, of_channels + context.head @ of_totals])
        scorers["context"] = context.with_head(context.ratings + ratings, head)
        if not kept.any():
            del scorers["ngrams"]
    return replace(scorer, scorers=scorers)


def _with_tuned(fit: _Fit, ratings: tuple[Rating, ...], tuned: Tuned) -> _Fit:
    lexicon = ContextLexicon(tuned.channels, ratings, TUNED_SHARE * tuned.head)
    intercept = fit.intercept + TUNED_SHARE * tuned.intercept
    return _Fit(_with_scorer(fit.scorer, "tuned", lexicon), intercept)


def _with_scorer(scorer: TokenScorer, name: str, added: "Scorer | _Shift") -> TokenScorer:
    return replace(scorer, scorers=scorer.scorers | {name: cast(Scorer, added)})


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
