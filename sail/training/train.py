"""Selecting features, growing the tree and putting the model together."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sail._core.arrays import Floats, Ints
from sail._core.errors import SailError
from sail.model import Model
from sail.model.predictor import Predictor
from sail.nbtree.cfs import forward_cfs
from sail.nbtree.forest import softmax
from sail.nbtree.growing import grow_forest
from sail.nbtree.rows import balanced
from sail.nbtree.stepwise import select_weighted
from sail.text.batch import Texts
from sail.text.fingerprint import fingerprints
from sail.training.card import model_card
from sail.training.costs import feature_costs
from sail.training.examples import Examples
from sail.training.leaning import lean
from sail.training.pool import Pool
from sail.training.recipe import Settings


def pool_of(
    texts: Texts,
    labels: ArrayLike,
    groups: Iterable[object] | None = None,
    spans: ArrayLike | None = None,
    **options: Any,
) -> Pool:
    """The candidates for these examples. ``options`` are the parameters of ``SailClassifier``."""
    settings = Settings.of(**options)
    examples = Examples.of(texts, labels, settings.task, groups, spans, settings.seed)
    class_weights(examples, settings)  # so that a mistake in them is told at once
    return Pool(examples, settings)


def train(pool: Pool, without: Iterable[str] = ()) -> Model:
    examples, settings = pool.examples, pool.settings
    left_out, weights = settings.without.union(without), class_weights(examples, settings)
    extractor = pool.extractor(select(pool, pool.allowed(left_out), weights))
    values = pool.measure(extractor)
    leaves = "plain" if settings.recipe.published else "weighted"
    forest = grow_forest(values, examples.y, leaves, class_weight=weights, seed=settings.seed)
    counts = np.bincount(examples.y)
    names = [str(name).lower() for name in examples.classes]
    blank_class = names.index("neutral") if "neutral" in names else int(counts.argmax())
    predictor = Predictor(extractor, forest, blank_class)
    priors, leaning, sarcasm = counts * weights / (counts @ weights), 0.0, None
    if settings.task == "sarcasm" and settings.class_weight == "auto" and len(counts) == 2:
        shift = _shift_for_f1(forest.log_odds(values), examples.y)
        predictor = replace(predictor, forest=forest.shifted(shift))
        priors = softmax(np.log(priors)[None] + shift)[0]
    if pool.base and not left_out:
        predictor, leaning = lean(predictor, pool, values, weights, priors)
        sarcasm = pool.base.sarcasm
    rater = predictor.extractor.narrowed(sarcasm.extractor.statistics if sarcasm else ()).rater
    return Model(
        settings.task,
        examples.classes,
        priors,
        predictor.with_rater(rater),
        sarcasm and sarcasm.with_rater(rater),
        np.unique(fingerprints(examples.batch)),
        model_card(pool, left_out, leaning),
    )


def _shift_for_f1(log_odds: Floats, y: Ints) -> Floats:
    """The change in log-odds for the best F1 of the second class, as detectors are scored."""
    shifts = np.array(sorted(np.linspace(-1, 1, 11), key=abs))
    found = log_odds[:, 1] - log_odds[:, 0] + shifts[:, None] > 0
    return np.array([0, shifts[np.argmax(found @ y / (found.sum(axis=1) + y.sum()))]])


def ablations(
    texts: Texts,
    labels: ArrayLike,
    parts: Sequence[str] | None = None,
    groups: Iterable[object] | None = None,
    spans: ArrayLike | None = None,
    **options: Any,
) -> Iterator[tuple[str, Model]]:
    """The whole model, as "all", then one without each part. "a+b" names two parts at once."""
    settings = Settings.of(**options)
    # The bundled model uses every part, so leaning on it would bring a removed one back.
    options |= {"recipe": replace(settings.recipe, leans=False)}
    pool = pool_of(texts, labels, groups, spans, **options)
    removals = {part: frozenset(part.split("+")) for part in parts or pool.parts}
    for removal in removals.values():
        pool.allowed(removal)
    yield "all", train(pool)
    for part, removal in removals.items():
        if "context" in pool.rater.sources and "taught" in removal:  # the learned lexicon reads it
            yield (
                part,
                train(
                    Pool(pool.examples, replace(pool.settings, without=settings.without | removal))
                ),
            )
        else:
            yield part, train(pool, removal)


def select(pool: Pool, allowed: Ints, weights: Floats) -> Ints:
    """The numbers of the chosen candidates, rising."""
    (bins, merits), recipe = pool.binned, pool.settings.recipe
    certain = np.intersect1d(pool.certain(), allowed)
    # With few rows, no cut is significant; then any candidate is as good a guess as another.
    useful = np.union1d(
        allowed[merits[allowed] > 0] if merits[allowed].any() else allowed, certain
    ).astype(int)
    if recipe.published:
        return np.sort(useful[forward_cfs(bins[useful], merits[useful], limit=recipe.n_features)])
    chosen = select_weighted(
        bins[useful],
        pool.examples.y[pool.sample],
        recipe.n_features,
        start=np.searchsorted(useful, certain).tolist(),
        class_weight=weights,
        cost=feature_costs([pool.features[number] for number in useful], pool.rater),
        price=recipe.price,
    )
    return np.sort(useful[chosen])


def class_weights(examples: Examples, settings: Settings) -> Floats:
    given, classes = settings.class_weight, examples.classes.tolist()
    if given == "auto":
        given = None if settings.recipe.published or settings.task == "phrase" else "balanced"
    if given == "balanced":
        return balanced(examples.y)
    if not isinstance(given, Mapping | None):
        raise SailError(f"class_weight is 'auto', 'balanced', None or a dict, not {given!r}.")
    for name, weight in (given or {}).items():
        if name not in classes or not 0 < weight < np.inf:
            raise SailError(f"class_weight takes numbers above 0 for {classes}, not {given}.")
    return np.array([(given or {}).get(name, 1.0) for name in classes], float)
