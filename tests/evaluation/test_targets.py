import csv
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from scipy.stats import entropy, wasserstein_distance
from sklearn.metrics import mean_absolute_error, recall_score

from sail import SailError, evaluate, evaluate_files, load, read_labelled
from sail.evaluation.subtasks import adjusted_shares, emd, kld

SHOPS = [f"Shop{letter}" for letter in "abcdefghijkl"]
OPINIONS = {-2: "is utterly horrible", -1: "is slow", 0: "opens at 9", 1: "is nice", 2: "is superb"}
ROWS = [(shop, f"{shop} {said}", n) for shop in SHOPS for n, said in OPINIONS.items()]
TARGETS, TEXTS, RATINGS = map(np.array, zip(*ROWS, strict=True))
POLARITIES = np.array(["negative", "neutral", "positive"])[np.sign(RATINGS) + 1]


def write(name, labels, targets=TARGETS, header=("target", "text", "label")):
    with Path(name).open("w", newline="") as file:
        csv.writer(file).writerows([header, *zip(targets, TEXTS, labels, strict=True)])
    return name


@pytest.fixture(scope="module")
def towards():
    return load(task="target")


@given(st.lists(st.integers(0, 9), min_size=5, max_size=5).filter(any), st.integers(0, 99))
def test_the_distances_are_scipys(counts, seed):
    counts, estimated = np.array([counts], float), np.random.default_rng(seed).dirichlet([1] * 5, 1)
    expected = wasserstein_distance(range(5), range(5), counts[0], estimated[0])
    assert emd(counts, estimated) == pytest.approx([expected])
    epsilon = 1 / (2 * counts.sum())
    expected = entropy(counts[0] / counts.sum() + epsilon, estimated[0] + epsilon)
    assert kld(counts, estimated) == pytest.approx([expected])


def test_prior_adjustment_finds_the_planted_shares_of_each_target():
    rng, target = np.random.default_rng(0), np.repeat([0, 1], 4000)
    is_positive = rng.random(len(target)) < np.array([0.9, 0.3])[target]
    positive = expit(2 * rng.normal(2 * is_positive - 1))  # exact under equal priors
    outputs = SimpleNamespace(probabilities=np.c_[1 - positive, positive], priors=np.full(2, 0.5))
    assert adjusted_shares(outputs, target)[:, 1] == pytest.approx([0.9, 0.3], abs=0.025)


def test_five_points_are_scored_by_the_rating_and_its_shares(sail, towards):
    (found,) = sail("evaluate", write("five.csv", RATINGS), "--target-column", "target", "--json")
    rated = towards.columns(TEXTS, targets=TARGETS, scale=5)["sail_rating"]
    assert found["classes"] == ["-2", "-1", "0", "1", "2"]
    assert found["mae"] == pytest.approx(mean_absolute_error(RATINGS, rated))
    assert found["subtasks"]["C"]["score"] == found["macro_mae"]
    shares = towards.rating_proba(TEXTS, targets=TARGETS).reshape(len(SHOPS), 5, 5).mean(1)
    expected = np.mean([wasserstein_distance(range(5), range(5), None, own) for own in shares])
    e = found["subtasks"]["E"]
    assert (e["score"], e["n"]) == (pytest.approx(expected), len(SHOPS))
    assert e["interval"][0] - 1e-9 <= e["score"] <= e["interval"][1] + 1e-9


def test_subtask_b_takes_the_likelier_polarity_of_the_texts_that_have_one(towards):
    labels = np.roll(POLARITIES, 1)
    result = evaluate(towards, TEXTS, labels, targets=TARGETS)
    negative, _, positive = towards.predict_proba(TEXTS, targets=TARGETS).T
    likelier, polar = np.where(positive > negative, "positive", "negative"), labels != "neutral"
    expected = recall_score(labels[polar], likelier[polar], average="macro")
    assert result.subtasks["B"][1:4:2] == (pytest.approx(expected), polar.sum())
    assert "Subtask D: kld 0." in str(result)


def test_a_few_targets_give_no_interval(towards):
    result = evaluate(towards, TEXTS[:5], POLARITIES[:5], targets=SHOPS[0])
    assert (result.subtasks["D"].n, result.subtasks["D"].interval) == (1, None)


def test_a_whole_text_model_is_a_baseline_and_says_so(model):
    result = evaluate(model, TEXTS, POLARITIES, targets=TARGETS)
    assert set(result.subtasks) == {"B", "D"}
    assert "each whole text" in result.warnings[-1]


def test_the_tables_and_the_page_show_the_subtasks(sail):
    options = ("--target-column", "target", "--report", "page.html", "--against", "bundled")
    shown = sail("evaluate", write("five.csv", RATINGS[::-1]), *options)
    page = Path("page.html").read_text()
    assert all("C: Macro MAE" in each and "+0.000 (" in each for each in (shown, page))
    assert "towards “Shopa”" in page


def test_rows_in_conflict_or_without_a_target_are_skipped(sail):
    labels, targets = ["conflict", *POLARITIES[1:]], [*TARGETS[:-1], " "]
    path = write("a.csv", labels, targets, header=("Target", "text", "class"))
    data = read_labelled(path, target_column="target")
    assert (data.targets, data.labels.tolist()) == ([*TARGETS[1:-1]], [*POLARITIES[1:-1]])


def test_five_points_beside_polarities_count_by_their_sign(sail):
    files = [write("five.csv", RATINGS), write("three.csv", POLARITIES)]
    assert read_labelled(files, target_column="target").labels.tolist() == [*POLARITIES] * 2


def test_a_column_of_targets_trains_and_ablates_a_target_model(sail):
    options = (write("a.csv", POLARITIES), "--target-column", "target")
    assert "Cross-validated: macro_recall" in sail("train", *options, "-o", "mine.sail")
    assert load("mine.sail").task == "target"
    assert sail("evaluate", *options, "-m", "mine.sail", "--json")[0]["accuracy"] > 0.8
    (found,) = sail("ablate", *options, "--test", "a.csv", "--part", "PMI", "--json")
    assert found["n"] == len(TEXTS)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--task", "target"], "needs `target_column`"),
        (["--task", "phrase", "--target-column", "target"], "for the target task"),
        (["--target-column", "shop"], "no column 'shop'"),
    ],
)
def test_a_wrong_choice_of_targets_is_named(sail, options, message):
    with pytest.raises(SailError, match=message):
        sail("evaluate", write("a.csv", POLARITIES), *options)


def test_explain_takes_a_target(sail, towards):
    text = "Delta is great, UAL is terrible"
    found = sail("explain", text, "--target", "United=UAL", "--json")
    assert found["label"] == towards.predict([text], targets="UAL")[0] == "negative"


def test_a_model_of_stars_needs_no_label_map(model, tmp_path):
    stars = replace(model, classes_=np.array([1.0, 3.0, 5.0]))
    path = tmp_path / "stars.csv"
    path.write_text("text,label\nI love it so much,5\nI love it so much too,1\n")
    (result,) = evaluate_files(path, stars).values()
    assert result.scores.measures["mae"] == 2
