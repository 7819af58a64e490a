"""Blending a user's tree with the bundled model's, as far as cross-validation advises."""

from dataclasses import replace

import numpy as np
from scipy.special import log_softmax, softmax

from sail._core.arrays import Floats, Ints
from sail.model import Model
from sail.model.predictor import Predictor
from sail.nbtree.forest import Forest
from sail.nbtree.growing import grow_forest
from sail.training.candidates import CandidateFeatures
from sail.training.examples import TrainingSet

SHARES = np.linspace(0, 1, 11)
LOG_PRIOR = -0.5 * ((SHARES - 0.7) / 0.25) ** 2  # a bell curve that favours the bundled tree
MAX_ROWS = 5000  # with more, the learned lexicon, which builds on the bundled one, is enough


def blend(
    own: Predictor,
    candidates: CandidateFeatures,
    values: Floats,
    class_weight: Floats,
    priors: Floats,
) -> tuple[Predictor, float]:
    """Return the blend, and the bundled tree's share in it. ``values`` are ``own``'s features."""
    examples, model = candidates.examples, candidates.bundled_model
    y = examples.y
    if model is None or len(y) > MAX_ROWS:
        return own, 0.0
    bundled = _adapted(model, np.searchsorted(model.classes_, examples.classes), priors)
    theirs = bundled.forest.log_odds(candidates.measure(bundled.feature_set))
    ours = _held_out_log_odds(values, examples, class_weight)
    weights = class_weight[y] * examples.sample_weight
    # Uneven weights tell less than as many even ones, so they sum to Kish's effective sample size.
    weights = weights * weights.sum() / np.square(weights).sum()
    blends = (log_softmax(share * theirs + (1 - share) * ours, axis=1) for share in SHARES)
    likelihoods = np.array([weights @ each[np.arange(len(y)), y] for each in blends])
    # Selection saw the held-out labels too. Each feature that it picked from so many candidates
    # gains about the logarithm of their number by luck.
    n_picked = len(own.feature_set.features) - len(candidates.always_selected())
    luck = n_picked * np.log(len(candidates.features))
    # The posterior mean is steadier on few labels than the likeliest share.
    share = round(float(SHARES @ softmax(LOG_PRIOR + likelihoods - (1 - SHARES) * luck)), 2)
    return (_mixed(own, bundled, share) if share else own), share


def _held_out_log_odds(values: Floats, examples: TrainingSet, class_weight: Floats) -> Floats:
    """Predict each fold with one Naive Bayes leaf that is fitted to the other folds."""
    log_odds = np.zeros((len(values), len(examples.classes)))
    for fold in np.unique(examples.fold):
        held_out = examples.fold == fold
        y = examples.y[~held_out]
        if len(np.unique(y)) == len(examples.classes):
            forest = grow_forest(
                values[~held_out],
                y,
                class_weight=class_weight,
                sample_weight=examples.sample_weight[~held_out],
                max_depth=0,
            )
            log_odds[held_out] = forest.log_odds(values[held_out])
    return log_odds


def _adapted(model: Model, classes: Ints, priors: Floats) -> Predictor:
    """Return the model's predictor for only these of its classes, with these priors."""
    forest = model.forest.projected(np.eye(len(model.classes_))[:, classes])
    return replace(model.predictor, forest=forest.shifted(np.log(priors / model.priors[classes])))


def _mixed(own: Predictor, bundled: Predictor, share: float) -> Predictor:
    parts = own.feature_set.statistics, bundled.feature_set.statistics
    joint = list(dict.fromkeys(parts[0] + parts[1]))
    columns = [np.array([joint.index(feature) for feature in part]) for part in parts]
    forest = Forest.blend([own.forest, bundled.forest], [1 - share, share], columns)
    return replace(own, feature_set=replace(own.feature_set, statistics=joint), forest=forest)
