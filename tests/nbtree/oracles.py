"""The published methods, written slowly and plainly."""

from collections import Counter
from itertools import combinations, pairwise
from math import log2, sqrt

import numpy as np


def sample(seed, n_rows, n_features, n_classes=3):
    """Features of mixed strength; some have ties and some have gaps."""
    random = np.random.default_rng(seed)
    y = random.integers(n_classes, size=n_rows)
    X = y[:, None] + random.normal(size=(n_rows, n_features)) * np.geomspace(0.2, 3, n_features)
    X[:, 1::3] = X[:, 1::3].round()
    X[random.random(n_rows) < 0.2, 2::4] = np.nan
    return X.astype(np.float32), y


def entropy(values):
    counts = Counter(values)
    return -sum(n / counts.total() * log2(n / counts.total()) for n in counts.values())


def su(a, b):
    both = entropy(a.tolist()) + entropy(b.tolist())
    return 2 * (both - entropy(zip(a.tolist(), b.tolist(), strict=True))) / both if both else 0


def gains(x, y, least=0):
    """The information gain of each midpoint."""
    found = {}
    for low, high in pairwise(np.unique(x)):
        sides = y[x <= low].tolist(), y[x >= high].tolist()
        if min(map(len, sides)) >= least:
            left = sum(len(side) / len(y) * entropy(side) for side in sides)
            found[(low + high) / 2] = round(entropy(y.tolist()) - left, 10)
    return found


def mdl_cuts(x, y, by_candidates):
    x, y = x[~np.isnan(x)], y[~np.isnan(x)]
    if not (found := gains(x, y)):
        return []
    cut = max(found, key=found.get)
    below = x <= cut
    k_h, k1_h1, k2_h2 = (len(set(s)) * entropy(s.tolist()) for s in (y, y[below], y[~below]))
    delta = log2(3 ** len(set(y)) - 2) - (k_h - k1_h1 - k2_h2)
    if found[cut] <= (log2(len(found) if by_candidates else len(y) - 1) + delta) / len(y):
        return []
    low, high = (mdl_cuts(x[side], y[side], by_candidates) for side in (below, ~below))
    return [*low, cut, *high]


def c45_rows_below(x, y, n_classes):
    x = np.nan_to_num(x, nan=-1e9)
    found = gains(x, y, min(max(0.1 * len(y) / n_classes, 2), 25))
    if not found or max(found.values()) <= log2(len(found)) / len(y):
        return 0
    return (x <= max(found, key=found.get)).sum()


def cfs(bins, y, locally_predictive):
    relevance = [su(column, y) for column in bins]
    overlap = [[round(su(a, b), 12) or 1 for b in bins] for a in bins]

    def merit(features):
        pairs = sum(overlap[a][b] for a, b in combinations(features, 2))
        return round(sum(relevance[f] for f in features) / sqrt(len(features) + 2 * pairs), 12)

    chosen = []
    while left := [f for f in range(len(bins)) if f not in chosen]:
        best = max(left, key=lambda f: merit([*chosen, f]))
        if chosen and merit([*chosen, best]) <= merit(chosen):
            break
        chosen.append(best)
    for f in sorted(left, key=lambda f: -relevance[f]) if locally_predictive else ():
        if all(overlap[f][other] <= relevance[f] for other in chosen):
            chosen.append(f)
    return chosen


def naive_bayes(X, y, trained, n_classes):
    """Every row's joint log-likelihood, binned on all rows and counted on the trained ones."""
    sizes = np.bincount(y[trained], minlength=n_classes)
    scores = np.tile(np.log(sizes + 1), (len(y), 1))
    for x in X.T:
        bins = np.where(np.isnan(x), -1, np.searchsorted(mdl_cuts(x, y, False), x))
        for value in set(bins):
            counts = np.bincount(y[trained & (bins == value)], minlength=n_classes)
            scores[bins == value] += np.log((counts + 1) / (sizes + len(set(bins))))
    return scores


def errors(X, y, folds, n_classes):
    return sum(
        (naive_bayes(X, y, folds != fold, n_classes).argmax(axis=1) != y)[folds == fold].sum()
        for fold in set(folds)
    )
