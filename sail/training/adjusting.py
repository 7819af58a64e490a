"""Adjusting a grown forest to the measure by which its task is judged."""

import numpy as np

from sail._core.arrays import Floats
from sail.model.scale import ordered_values
from sail.nbtree.forest import Forest, softmax
from sail.training.candidates import CandidateFeatures
from sail.training.coding import contrasts
from sail.training.examples import TrainingSet

_CALIBRATION_STEPS = 30


def adjusted(
    forest: Forest, priors: Floats, candidates: CandidateFeatures, values: Floats
) -> tuple[Forest, Floats]:
    """Return the forest and its priors, which move only if the user has not weighed the classes."""
    examples, settings = candidates.examples, candidates.settings
    is_free, shift = settings.class_weight == "auto", None
    if candidates.is_ordered and (places := ordered_values(examples.classes)) is not None:
        # Each table keeps only its bell curve over the classes. The rest is mostly noise.
        forest = forest.projected(contrasts(places).T @ contrasts(places))
        weight = examples.sample_weight * (priors / examples.class_sizes)[examples.y]
        forest = forest.shifted(shift_to_priors(forest.log_odds(values), weight, priors))
        if is_free:
            shift = _shift_for_absolute_error(forest.log_odds(values), weight, places)
    elif is_free and settings.task == "sarcasm" and len(priors) == 2:
        shift = _shift_for_f1(forest.log_odds(values), examples)
    if shift is None:
        return forest, priors
    return forest.shifted(shift), softmax(np.log(priors)[None] + shift)[0]


def shift_to_priors(log_odds: Floats, weight: Floats, priors: Floats) -> Floats:
    """Find the change in log-odds that makes the rows' mean probabilities equal the priors."""
    shift = np.zeros(len(priors))
    for _ in range(_CALIBRATION_STEPS):
        shift -= np.log(np.average(softmax(log_odds + shift), 0, weight) / priors)
    return shift - shift.mean()


def _shift_for_absolute_error(log_odds: Floats, weight: Floats, places: Floats) -> Floats:
    """Find the change in log-odds, against the extremes, with the lowest expected absolute error.

    The likeliest class is often an extreme one when the one beside it is the safer answer.
    """
    errors = softmax(log_odds) @ np.abs(places - places[:, None])  # rows x answers
    shifts = -np.linspace(0, 2, 21)[:, None] * places**2
    rows = np.arange(len(log_odds))
    totals = [weight @ errors[rows, (log_odds + shift).argmax(1)] for shift in shifts]
    return shifts[np.argmin(totals)]


def _shift_for_f1(log_odds: Floats, examples: TrainingSet) -> Floats:
    """Find the change in log-odds that gives the second class its best expected F1.

    The F1 of the labels themselves is so flat near its peak that luck would choose the change.
    """
    shifts = np.array(sorted(np.linspace(-1, 1, 11), key=abs))
    predicted = log_odds[:, 1] - log_odds[:, 0] + shifts[:, None] > 0  # shifts x rows
    weight = examples.sample_weight
    # The log-odds assume that the classes are equally common.
    actual = softmax(log_odds + np.log(examples.class_sizes))[:, 1] * weight
    f1 = 2 * (predicted @ actual) / (predicted @ weight + actual.sum())
    return np.array([0, shifts[f1.argmax()]])
