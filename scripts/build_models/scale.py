"""Fitting a bundled model's score to intensity, and its five points to SemEval's topics."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.optimize import least_squares, minimize

from sail._core.arrays import Floats
from sail.features.candidates import strength_scores
from sail.features.feature import Feature, Measure, Span, Statistic
from sail.features.feature_set import FeatureSet
from sail.model import Model
from sail.model.scale import PLAIN_SCALE, RATINGS, Scale
from sail.scorers.base import Rating
from sail.text.batch import as_batch
from sail.text.targets import Targets
from scripts import target_corpora

POLARITIES = np.array([-1.0, 0.0, 1.0])
LEAST_POLAR_SCORE = 0.05  # A score nearer to zero is always rated 0.
PENALTY = 0.01  # It keeps the strengths from saturating.


class Rated(NamedTuple):
    """The texts of one corpus, each with its intensity from -2 to 2."""

    texts: list[str]
    intensities: list[float]
    targets: list[str] | None = None


def with_scale(model: Model, intensity: Rating, span: Span, sets: Sequence[Rated]) -> Model:
    """The strengths read the total ``intensity``, and SentiStrength's scores over ``span``."""
    total = Measure(intensity, Statistic.SUM)
    feature_set = FeatureSet([Feature("lexica", total, total), *strength_scores(span)])
    scale = _fitted_strengths(model, replace(PLAIN_SCALE, feature_set=feature_set), sets)
    texts, topics, _, ratings = map(
        list, zip(*target_corpora.development()[target_corpora.TOPICS], strict=True)
    )
    scores = replace(model, scale=scale).scores(texts, targets=topics if model.whole_text else None)
    scale = _fitted_cuts(scale, scores, np.array(ratings))
    return replace(model, scale=_fitted_shares(scale, scores, np.array(ratings), topics))


def _fitted_strengths(model: Model, scale: Scale, sets: Sequence[Rated]) -> Scale:
    """Fit by least squares, with each corpus counting equally."""
    measured = []
    for texts, intensities, targets in sets:
        marks = None if targets is None else Targets.of(targets, len(texts))
        chunks = model.scorer.score_chunks(as_batch(texts), marks)
        features = np.vstack([scale.feature_set.measure(scored).values for _, scored in chunks])
        probabilities = model.predict_proba(texts, targets=targets)
        measured.append((features, probabilities, np.array(intensities) / RATINGS.max()))

    def with_weights(flat: Floats) -> Scale:
        return replace(scale, weights=flat.reshape(-1, 2))

    def residuals(flat: Floats) -> Floats:
        errors = [
            (with_weights(flat).weighed(features, probabilities, POLARITIES) - wanted)
            / np.sqrt(len(wanted))
            for features, probabilities, wanted in measured
        ]
        return np.concatenate([*errors, PENALTY * flat])

    start = np.zeros(2 * (len(scale.feature_set.features) + 1))
    return with_weights(least_squares(residuals, start).x)


def _mirrored(inner: float, outer: float) -> Floats:
    """The five points are symmetric, so that the mood of one year's topics is not learned."""
    return np.sort([-outer, -inner, inner, outer])


def _fitted_cuts(scale: Scale, scores: Floats, ratings: Floats) -> Scale:
    """Find the cuts with the lowest macro-averaged absolute error.

    That error counts each rating alike, so their centre can move without learning a year's mood.
    """

    def macro_error(trial: Scale) -> float:
        errors = np.abs(trial.ratings(scores) - ratings)
        return float(np.mean([errors[ratings == rating].mean() for rating in RATINGS]))

    grid = product(np.arange(-5, 6) / 50, np.arange(2, 18) / 50, np.arange(18, 45) / 50)
    trials = (
        replace(scale, cuts=centre + _mirrored(inner, outer))
        for centre, inner, outer in grid
        if inner - abs(centre) >= LEAST_POLAR_SCORE
    )
    return min(trials, key=macro_error)


def _fitted_shares(scale: Scale, scores: Floats, ratings: Floats, topics: list[str]) -> Scale:
    """Find the ordered logit whose shares for each topic are closest by earth mover's distance."""
    members = np.equal.outer(np.unique(topics), topics)
    means = members / members.sum(1, keepdims=True)
    actual = np.equal.outer(ratings, RATINGS)

    def logit(numbers: Floats) -> Scale:
        log_slope, inner, outer = numbers
        return replace(scale, slope=float(np.exp(log_slope)), thresholds=_mirrored(inner, outer))

    def distance(numbers: Floats) -> float:
        differences = means @ (logit(numbers).rating_probabilities(scores) - actual)
        return float(np.abs(differences.cumsum(1)).sum(1).mean())

    start = [np.log(10), 0.2, 0.7]
    bounds = [(0, np.log(30)), (0, 1), (0, 1.5)]
    return logit(minimize(distance, start, method="Nelder-Mead", bounds=bounds).x)
