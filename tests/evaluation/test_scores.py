import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn import metrics

from sail._core.errors import SailError
from sail.evaluation.calibration import calibration
from sail.evaluation.scores import compare, score

CLASSES = np.array(["negative", "neutral", "positive"])


def noisy(truth, right, rng):
    return np.where(rng.random(len(truth)) < right, truth, rng.choice(CLASSES, len(truth)))


@settings(max_examples=25)
@given(st.lists(st.tuples(*[st.sampled_from(CLASSES.tolist())] * 2), min_size=1, max_size=40))
def test_measures_are_scikit_learns_over_the_classes_present(pairs):
    truth, predicted = zip(*pairs, strict=True)
    present = sorted(set(truth))
    options = {"average": "macro", "zero_division": 0}
    expected = {
        "macro_recall": metrics.recall_score(truth, predicted, labels=present, **options),
        "macro_f1": metrics.f1_score(truth, predicted, labels=present, **options),
        "accuracy": metrics.accuracy_score(truth, predicted),
    }
    if polar := [name for name in present if name != "neutral"]:
        expected["f1_pn"] = metrics.f1_score(truth, predicted, labels=polar, **options)
    assert score(truth, predicted).measures == pytest.approx(expected)


def test_confusion_has_a_row_for_each_true_class():
    scores = score(["no", "yes", "yes", "yes"], ["no", "no", "no", "yes"])
    assert scores.confusion.tolist() == [[1, 0], [2, 1]]
    assert scores.per_class["yes"] == {"n": 3, "precision": 1, "recall": 1 / 3, "f1": 0.5}
    assert (scores.headline, scores.measures["f1_yes"]) == ("f1_yes", 0.5)
    assert scores.to_dict()["f1_pn"] is None


def test_intervals_are_those_of_resampling_the_rows():
    rng = np.random.default_rng(0)
    truth = rng.choice(CLASSES, 400, p=[0.1, 0.6, 0.3])
    right = noisy(truth, 0.6, rng) == truth
    predicted = np.where(right, truth, np.where(truth == "neutral", "positive", "neutral"))
    recalls = [
        np.mean([right[rows][truth[rows] == name].mean() for name in CLASSES])
        for rows in rng.integers(0, 400, (2000, 400))
    ]
    expected = np.quantile(recalls, [0.025, 0.975])
    assert score(truth, predicted).intervals["macro_recall"] == pytest.approx(expected, abs=0.01)


def test_copies_within_a_group_do_not_narrow_the_interval():
    rng = np.random.default_rng(0)
    truth = rng.choice(CLASSES, 100)
    predicted = noisy(truth, 0.5, rng)
    copied = score(*(np.repeat(each, 9) for each in (truth, predicted, np.arange(100))))
    expected = score(truth, predicted).intervals["accuracy"]
    assert copied.intervals["accuracy"] == pytest.approx(expected, abs=0.015)


@pytest.mark.parametrize("seed", range(3))
def test_the_paired_test_of_accuracy_is_mcnemars(seed):
    rng = np.random.default_rng(seed)
    truth = rng.choice(CLASSES, 300)
    first, second = noisy(truth, 0.62, rng), noisy(truth, 0.55, rng)
    wins = int(((first == truth) & (second != truth)).sum())
    losses = int(((first != truth) & (second == truth)).sum())
    lead = compare(truth, first, second)["accuracy"]
    assert lead.difference == pytest.approx((wins - losses) / 300)
    assert lead.low < lead.difference < lead.high
    assert lead.p == pytest.approx(binomtest(wins, wins + losses).pvalue, abs=0.03)


def test_a_system_does_not_differ_from_itself():
    assert set(compare(CLASSES, CLASSES[::-1], CLASSES[::-1]).values()) == {(0, 0, 0, 1)}


@pytest.mark.parametrize(("labels", "predicted"), [([], []), (["a"], ["a", "b"])])
def test_missing_labels_are_refused(labels, predicted):
    with pytest.raises(SailError):
        score(labels, predicted)


def test_calibration_tells_honest_probabilities_from_overconfident_ones():
    rng = np.random.default_rng(0)
    honest = rng.dirichlet(np.ones(3), 20_000)
    truth = rng.multinomial(1, honest).argmax(1)
    found = calibration(truth, honest)
    assert found.ece < 0.015
    assert found.log_loss == pytest.approx(metrics.log_loss(truth, honest))
    assert found.brier == pytest.approx(np.square(honest - np.eye(3)[truth]).sum(1).mean())
    assert calibration(truth, honest**4 / (honest**4).sum(1, keepdims=True)).ece > 0.15


@settings(max_examples=25)
@given(st.lists(st.tuples(*[st.integers(-2, 10)] * 2), min_size=2, max_size=40, unique=True))
def test_ordered_numbers_get_errors_and_weighted_kappa(pairs):
    truth, predicted = np.array(pairs).T
    errors = np.abs(truth - predicted)
    scores = score(truth, predicted)
    assert scores.classes == [str(n) for n in np.unique(pairs)]
    assert scores.measures["mae"] == pytest.approx(errors.mean())
    by_class = [errors[truth == n].mean() for n in set(truth)]
    assert scores.measures["macro_mae"] == pytest.approx(np.mean(by_class))
    kappa = metrics.cohen_kappa_score(truth, predicted, labels=range(-2, 11), weights="quadratic")
    assert scores.measures["weighted_kappa"] == pytest.approx(kappa)
    assert compare(truth, truth, predicted)["mae"].difference == pytest.approx(-errors.mean())


def test_a_whole_float_is_the_same_class_as_its_integer():
    scores = score([1, 2, 10, 0], [1.0, 2.0, 10.0, -0.0])
    assert (scores.classes, scores.measures["accuracy"]) == (["0", "1", "2", "10"], 1)
