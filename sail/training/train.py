"""Selecting features, growing the tree and putting the model together."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import ArrayLike

from sail._core.arrays import Bools, Floats, Ints
from sail._core.errors import SailError
from sail.features.feature_set import trimmed_scorer
from sail.model import Model
from sail.model.predictor import Predictor
from sail.model.scale import PLAIN_SCALE, ordered_values
from sail.nbtree.cfs import forward_cfs
from sail.nbtree.growing import grow_forest
from sail.nbtree.stepwise import select_weighted
from sail.scorers.network import TAUGHT
from sail.text.batch import Texts
from sail.text.fingerprint import fingerprints
from sail.text.marked import Spans
from sail.text.targets import TargetNames, Targets, named
from sail.training.adjusting import adjusted
from sail.training.blending import blend
from sail.training.candidates import CandidateFeatures
from sail.training.card import model_card
from sail.training.costs import feature_costs
from sail.training.examples import MIN_ROWS, TrainingSet
from sail.training.recipe import Settings


def candidate_features(
    texts: Texts,
    labels: ArrayLike,
    groups: Iterable[object] | None = None,
    spans: Spans = None,
    sample_weight: ArrayLike | None = None,
    corpora: Iterable[object] | None = None,
    targets: TargetNames | None = None,
    **parameters: Any,
) -> CandidateFeatures:
    """Check the input and list the candidates. ``parameters`` are those of ``SailClassifier``."""
    settings = Settings.of(**parameters)
    examples = TrainingSet.of(
        texts, labels, settings.task, groups, spans, sample_weight, settings.seed, corpora, targets
    )
    class_weights(examples, settings)  # This reports a mistake in them before the slow work.
    if isinstance(examples.marks, Targets):
        return _target_candidates(examples, named(examples.batch, examples.marks), settings)
    return CandidateFeatures(examples, settings)


def _target_candidates(
    examples: TrainingSet, found: Bools, settings: Settings
) -> CandidateFeatures:
    """The rows that name their target teach the target model, and all teach the whole-text one."""
    naming = examples.take(np.flatnonzero(found))
    sizes = np.bincount(naming.y, minlength=len(examples.classes))
    if not sizes.all() or len(np.unique(naming.fold)) < 2 or sizes.sum() < MIN_ROWS:
        raise SailError(
            f"Only {sizes.sum():,} of the {len(found):,} texts name their target, and "
            f"{sizes.min():,} of those in the class {examples.classes[sizes.argmin()].item()!r}: "
            "write each target as its text does, or train without targets."
        )
    whole_texts = CandidateFeatures(
        examples._replace(marks=None), replace(settings, task="polarity")
    )
    return CandidateFeatures(naming, settings, whole_texts)


def train(candidates: CandidateFeatures, without: Iterable[str] = ()) -> Model:
    """Train a model on the candidates, apart from the feature families and lexica ``without``."""
    examples, settings = candidates.examples, candidates.settings
    left_out = settings.without.union(without)
    class_weight = class_weights(examples, settings)
    chosen = select_features(candidates, candidates.allowed(left_out), class_weight)
    feature_set = candidates.feature_set(chosen)
    values = candidates.measure(feature_set)
    forest = grow_forest(
        values,
        examples.y,
        "plain" if settings.recipe.published else "weighted",
        class_weight=class_weight,
        sample_weight=examples.sample_weight,
        corpus=examples.corpus,
        seed=settings.seed,
    )
    priors: Floats = examples.class_sizes * class_weight / (examples.class_sizes @ class_weight)
    forest, priors = adjusted(forest, priors, candidates, values)
    predictor = Predictor(feature_set, forest, _blank_class(examples, candidates.is_ordered))
    bundled_share, sarcasm, scale = 0.0, None, PLAIN_SCALE
    if candidates.bundled_model and not left_out:
        predictor, bundled_share = blend(predictor, candidates, values, class_weight, priors)
        sarcasm, scale = candidates.bundled_model.sarcasm, candidates.bundled_model.scale
    feature_sets = [each.feature_set for each in (predictor, sarcasm, scale) if each]
    return Model(
        settings.task,
        examples.classes,
        priors,
        trimmed_scorer(candidates.scorer, feature_sets, keep_valence=True),
        predictor,
        sarcasm,
        np.unique(fingerprints(examples.batch)),
        model_card(candidates, left_out, bundled_share),
        scale,
        _whole_text_model(candidates.whole_texts, left_out),
    )


def _whole_text_model(
    candidates: CandidateFeatures | None, without: frozenset[str]
) -> Model | None:
    return train(candidates, without.intersection(candidates.parts)) if candidates else None


def select_features(candidates: CandidateFeatures, allowed: Ints, class_weight: Floats) -> Ints:
    """Return the numbers of the chosen candidates, in rising order."""
    bins, merits = candidates.binned
    recipe = candidates.settings.recipe
    always = np.intersect1d(candidates.always_selected(), allowed)
    # With few rows no candidate has a significant cut, and then all are offered.
    informative = allowed[merits[allowed] > 0] if merits[allowed].any() else allowed
    offered = np.union1d(informative, always).astype(int)
    if recipe.published:
        chosen = forward_cfs(bins[offered], merits[offered], limit=recipe.max_features)
    else:
        sample = candidates.examples.take(candidates.sample)
        chosen = select_weighted(
            bins[offered],
            sample.y,
            recipe.max_features,
            start=np.searchsorted(offered, always).tolist(),
            class_weight=class_weight,
            sample_weight=sample.sample_weight,
            corpus=sample.corpus,
            cost=feature_costs([candidates.statistics[n] for n in offered], candidates.scorer),
            cost_penalty=recipe.time_penalty,
        )
    return np.sort(offered[chosen])


def class_weights(examples: TrainingSet, settings: Settings) -> Floats:
    given, classes = settings.class_weight, examples.classes.tolist()
    if given == "auto":
        given = None if settings.recipe.published or settings.task == "phrase" else "balanced"
    if given == "balanced":
        return 1 / examples.class_sizes
    if not isinstance(given, Mapping | None):
        raise SailError(f"class_weight is 'auto', 'balanced', None or a dict, not {given!r}.")
    for name, weight in (given or {}).items():
        if name not in classes or not 0 < weight < np.inf:
            raise SailError(f"class_weight takes numbers above 0 for {classes}, not {given}.")
    return np.array([(given or {}).get(name, 1.0) for name in classes], float)


def _blank_class(examples: TrainingSet, is_ordered: bool) -> int:
    """A text with no evidence is neutral, in the middle of a scale, or in the commonest class."""
    if is_ordered and (values := ordered_values(examples.classes)) is not None:
        return int(np.abs(values).argmin())
    names = [str(name).lower() for name in examples.classes]
    return names.index("neutral") if "neutral" in names else int(examples.class_sizes.argmax())


def ablations(
    texts: Texts,
    labels: ArrayLike,
    parts: Sequence[str] | None = None,
    groups: Iterable[object] | None = None,
    spans: Spans = None,
    targets: TargetNames | None = None,
    **parameters: Any,
) -> Iterator[tuple[str, Model]]:
    """Yield the whole model, named "all", then one without each part. "a+b" names two parts."""
    # The bundled model uses every part, so blending with it would bring a removed one back.
    parameters |= {"recipe": replace(Settings.of(**parameters).recipe, blend=False)}
    candidates = candidate_features(texts, labels, groups, spans, targets=targets, **parameters)
    settings = candidates.settings
    removals = {part: frozenset(part.split("+")) for part in parts or candidates.parts}
    for removal in removals.values():
        candidates.allowed(removal)  # This reports an unknown part before any model is trained.

    def train_without(removal: frozenset[str]) -> Model:
        if TAUGHT in removal and "context" in candidates.scorer.scorers:
            # The learned lexicon reads the taught one, so it has to be learned again.
            reduced = replace(settings, without=settings.without | removal)
            return train(CandidateFeatures(candidates.examples, reduced, candidates.whole_texts))
        return train(candidates, removal)

    yield "all", train(candidates)
    parallel = Parallel(settings.n_jobs, require="sharedmem", return_as="generator")
    yield from zip(removals, parallel(map(delayed(train_without), removals.values())), strict=True)
