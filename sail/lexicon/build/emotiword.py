"""Emotiword (Malandrakis et al. 2014, section 2.2.2): rating terms by their likeness to seeds.

Equation 1 is ``v(t) = a0 + sum(a[i] * v(w[i]) * d(w[i], t))`` over the seed words ``w``. The
similarity ``d`` is a cosine, so the sum is one dot product with the term's unit vector.
"""

from typing import NamedTuple

import numpy as np
from gensim.models import KeyedVectors
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import KFold

from sail._core.arrays import Floats, Ints
from sail._core.errors import SailError
from sail.lexicon.build.subwords import with_subwords
from sail.lexicon.build.vectors import embed
from sail.lexicon.lexicon import Condition, Lexicon

N_SEEDS = 600
MIN_RATED = 4
_PENALTIES = np.logspace(-4, 3, 15)  # the first is plain least squares, or nearly


class Equation(NamedTuple):
    intercept: float
    direction: Floats

    def rate(self, vectors: Floats) -> Floats:
        return self.intercept + vectors @ self.direction


def neutral_point(ratings: Floats) -> float:
    """Return zero, or the middle of a scale that lies on one side of it, such as 1 to 9."""
    low, high = float(ratings.min()), float(ratings.max())
    return 0.0 if low < 0 < high else (low + high) / 2


def select_seeds(ratings: Floats, n: int = N_SEEDS) -> Ints:
    """Pick the most extreme words, each with the sign that keeps their sum nearest to zero."""
    order = np.argsort(np.abs(ratings), kind="stable")
    positive, negative = order[ratings[order] > 0].tolist(), order[ratings[order] < 0].tolist()
    seeds: list[int] = []
    total = 0.0
    while len(seeds) < n and (positive or negative):
        seeds.append((negative if negative and (total > 0 or not positive) else positive).pop())
        total += ratings[seeds[-1]]
    return np.array(seeds, np.int64)


def fit_equation(
    vectors: Floats, ratings: Floats, n_seeds: int = N_SEEDS, neutral: float | None = None
) -> Equation:
    """Fit Equation 1 to rated words, with the ridge penalty that does best leaving one out."""
    known = vectors.any(axis=1) & ~np.isnan(ratings)
    vectors, ratings = vectors[known].astype(float), ratings[known].astype(float)
    if len(ratings) < MIN_RATED or not np.ptp(ratings):
        raise SailError(
            f"{len(ratings)} of the seeds can be used: give at least {MIN_RATED} that occur in the "
            "texts, some rated high and some low."
        )
    centred = ratings - (neutral_point(ratings) if neutral is None else neutral)
    centred /= np.abs(centred).max()
    seeds = select_seeds(centred, n_seeds)
    rated_seeds = vectors[seeds] * centred[seeds, None]
    ridge = RidgeCV(alphas=_PENALTIES).fit(vectors @ rated_seeds.T, ratings)
    return Equation(float(ridge.intercept_), (ridge.coef_ @ rated_seeds).astype(np.float32))


def sharpened(estimates: Floats, noise: float) -> Floats:
    """Shrink estimates below ``noise``, or the errors on a text's neutral words would add up."""
    return estimates**3 / (estimates**2 + noise**2)


def rated_words(seeds: Lexicon) -> tuple[list[str], Floats]:
    rows = np.flatnonzero(seeds.conditions == Condition.ANY)
    return [seeds.terms[row] for row in rows], seeds.values[rows]


def emotiword_lexicon(
    seeds: Lexicon, vectors: KeyedVectors, name: str = "Emotiword", n_seeds: int = N_SEEDS
) -> Lexicon:
    """Rate every term that has a vector, and any other term by its subwords.

    Parameters
    ----------
    seeds : Lexicon
        Rated words, preferably a thousand or so. They set the scales.
    vectors : KeyedVectors
        From `train_vectors`, or any other word vectors of gensim's.
    name : str
    n_seeds : int
        How many of the most extreme words enter Equation 1.

    Returns
    -------
    Lexicon
    """
    words, ratings = rated_words(seeds)
    embedded, everything = embed(vectors, words), vectors.get_normed_vectors()
    values = [fit_equation(embedded, column, n_seeds).rate(everything) for column in ratings.T]
    in_scale = np.clip(np.transpose(values), np.nanmin(ratings, 0), np.nanmax(ratings, 0))
    terms = list(vectors.index_to_key)
    conditions = np.zeros(len(terms), np.int8)
    return with_subwords(
        Lexicon(name, seeds.ratings, terms, in_scale.astype(np.float32), conditions, seeds.credit)
    )


def cross_validate(
    seeds: Lexicon, vectors: KeyedVectors, folds: int = 10, n_seeds: int = N_SEEDS
) -> dict[str, float]:
    """Return Pearson's r between each rating and its estimate from the words of the other folds.

    Seeds and penalty are chosen within each fold. Words without a vector are scored too.
    """
    words, ratings = rated_words(seeds)
    embedded = embed(vectors, words)
    correlations = {}
    for name, column in zip(seeds.ratings, ratings.T, strict=True):
        rated = ~np.isnan(column)
        if rated.sum() < max(folds, 2 * MIN_RATED):
            raise SailError(f"{rated.sum()} seeds are too few for {folds} folds.")
        inputs, truth, estimates = embedded[rated], column[rated], np.empty(rated.sum())
        for train, test in KFold(folds, shuffle=True, random_state=0).split(truth):
            estimates[test] = fit_equation(inputs[train], truth[train], n_seeds).rate(inputs[test])
        correlations[name] = float(np.corrcoef(truth, estimates)[0, 1])
    return correlations
