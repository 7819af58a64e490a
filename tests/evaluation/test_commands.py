import csv
import logging
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix, f1_score, recall_score

from sail import SailClassifier, SailError, load
from sail.evaluation.crossvalidation import splits
from sail.evaluation.examples import Examples
from sail.io.labelled import read_labelled

DATA = read_labelled([Path(__file__).parents[2] / "samples/labelled.csv"])
SARCASTIC = np.array(DATA.column("sarcastic"))


def write(name, rows):
    with Path(name).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("text", "label"), *rows])
    return name


def only(*labels):
    return [row for row in zip(DATA.texts, DATA.labels, strict=True) if row[1] in labels]


@pytest.fixture
def notes(monkeypatch):
    """The warnings, whether or not the log is set to pass them on."""
    said = []
    monkeypatch.setattr(logging.getLogger("sail"), "warning", said.append)
    return said


@pytest.fixture(scope="module")
def mine(tmp_path_factory):
    """A model trained on the first 200 samples, with its own spelling of the classes."""
    path = tmp_path_factory.mktemp("model") / "mine.sail"
    labels = [label[:3].upper() for label in DATA.labels[:200]]
    SailClassifier().fit(DATA.texts[:200], labels).save(path)
    return str(path)


def test_each_file_gets_the_semeval_measures(sail):
    first, second = sail("evaluate", "labelled.csv", write("few.csv", only("neutral")), "--json")
    predicted = load().predict(DATA.texts)
    assert (first["file"], first["n"], second["file"]) == ("labelled.csv", 300, "few.csv")
    assert first["confusion"] == confusion_matrix(DATA.labels, predicted).tolist()
    assert first["f1_pn"] == pytest.approx(
        f1_score(DATA.labels, predicted, average=None)[::2].mean()
    )
    assert first["macro_recall"] == pytest.approx(
        recall_score(DATA.labels, predicted, average="macro")
    )
    assert second["f1_pn"] is None
    assert f"{100 * first['macro_recall']:.1f} (" in sail("evaluate", "labelled.csv")


def test_slices_are_scored_on_their_own_rows(sail):
    (found,) = sail("evaluate", "labelled.csv", "--slice", "Sarcastic", "--json")
    right = load().predict(DATA.texts) == DATA.labels
    assert found["slices"]["Sarcastic=yes"]["accuracy"] == pytest.approx(
        right[SARCASTIC == "yes"].mean()
    )
    assert found["slices"]["hashtags"]["n"] == sum("#" in text for text in DATA.texts)
    assert {"negation", "emoji"} < set(found["slices"])


def test_a_file_without_neutral_texts_can_rule_neutral_out(sail, notes):
    name = write("two.csv", only("positive", "negative"))
    (free,) = sail("evaluate", name, "--json")
    (forced,) = sail("evaluate", name, "--json", "--force-choice")
    assert len(notes) == 1
    assert "No text is labelled neutral" in notes[0]
    assert forced["classes"] == ["negative", "positive"]
    assert forced["accuracy"] >= free["accuracy"] > 0.6


def test_sarcasm_is_scored_by_the_sarcasm_output(sail):
    (found,) = sail("evaluate", "labelled.csv", "--task", "sarcasm", "--json")
    predicted = load().columns(DATA.texts)["sail_sarcasm"] > 0.5
    assert found["f1_yes"] == pytest.approx(f1_score(SARCASTIC == "yes", predicted))


def test_your_own_words_count(sail):
    name = write("own.csv", [("that was so zorbly", "positive")])
    assert sail("evaluate", name, "--json", "--words", "words.tsv")[0]["accuracy"] == 1


def test_texts_seen_in_training_are_counted_and_set_apart(sail, mine, notes):
    (found,) = sail("evaluate", "labelled.csv", "-m", mine, "--against", "bundled", "--json")
    assert (found["seen"], found["slices"]["unseen"]["n"]) == (200, 100)
    assert "200 of 300 texts were in the training data" in notes[0]
    (other,) = found["comparisons"]
    assert other["accuracy"] == pytest.approx(np.mean(load().predict(DATA.texts) == DATA.labels))
    lead = other["differences"]["accuracy"]["difference"]
    assert lead == pytest.approx(found["accuracy"] - other["accuracy"])


def test_a_submission_of_several_files_compares_as_equal(sail):
    files = write("a.csv", only("positive")), write("b.csv", only("negative", "neutral"))
    sail("evaluate", *files, "--submission", "run.tsv")
    for found in sail("evaluate", *files, "--predictions", "run.tsv", "--json"):
        assert found["comparisons"][0]["differences"]["accuracy"] == {
            "difference": 0,
            "low": 0,
            "high": 0,
            "p": 1,
        }


def test_cross_validation_scores_each_row_by_a_model_that_never_saw_it(sail):
    rows = only(*DATA.labels)[:90]
    (found,) = sail("evaluate", write("twice.csv", rows * 2), "--folds", "2", "--json")
    assert (found["n"], found["seen"]) == (180, 0)
    assert found["macro_recall"] > 0.55


def test_a_class_that_only_one_fold_has_is_named():
    with pytest.raises(SailError, match="'rare'"):
        next(splits(Examples.of(DATA.texts, ["rare", *DATA.labels[1:]]), 3))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["odd.csv"], "no class 'mixed'"),
        (["--slice", "topic"], "no column 'topic'"),
        (["--report", "labelled.csv"], "never replaces an input"),
        (["--report", "missing/page.html"], "a folder that exists"),
        (["--folds", "3", "-m", "mine.sail"], "leave out --model"),
        (["--recipe", "paper"], "add --folds"),
    ],
)
def test_mistakes_are_named(sail, options, cause):
    write("odd.csv", [("so so", "mixed"), ("great", "positive")])
    with pytest.raises(SailError, match=cause):
        sail("evaluate", "labelled.csv", *options)


def test_ablation_matches_training_without_the_part(sail):
    rows = only(*DATA.labels)
    files = write("train.csv", rows[:150]), "--test", write("test.csv", rows[150:])
    (found,) = sail("ablate", *files, "--part", "contrast", "--json")
    without = SailClassifier(without=["contrast"]).fit(DATA.texts[:150], DATA.labels[:150])
    accuracy = found["without"]["contrast"]["accuracy"]
    assert accuracy["score"] == pytest.approx(without.score(DATA.texts[150:], DATA.labels[150:]))
    assert (
        accuracy["low"] <= accuracy["score"] - found["accuracy"] + 1e-9 <= accuracy["high"] + 1e-8
    )


def test_ablation_by_folds_covers_every_row(sail):
    name = write("some.csv", only(*DATA.labels)[:100])
    shown = sail("ablate", name, "--folds", "2", "--part", "contrast")
    assert "2 folds: 100 texts" in shown
    assert "contrast" in shown


def test_explain_agrees_with_the_model(sail):
    text = "🙂 not good #worstday"
    found = sail("explain", "-", "--json", input=text + "\n")
    assert list(found["probabilities"].values()) == pytest.approx(load().predict_proba([text])[0])
    assert [text[each["start"] : each["end"]] for each in found["pieces"]] == text.split()
    assert "split: worst day" in sail("explain", text)
    assert sail("explain", "")


def test_explain_finds_a_phrase_as_whole_words(sail):
    text = "Goodness, the soup was awful but the pie was good"
    assert sail("explain", text, "--phrase", "awful", "--json")["label"] == "negative"
    assert sail("explain", text, "--phrase", "good", "--json")["label"] == "positive"
    with pytest.raises(SailError, match="does not contain"):
        sail("explain", text, "--phrase", "oup")


def test_inspect_accounts_for_every_feature(sail, mine):
    found, model = sail("inspect", mine, "--json"), load(mine)
    assert found["card"] == model.card
    assert sum(found["counts"]["family"].values()) == len(model.features)
    shown = sail("inspect", mine, "--features")
    assert all(feature.name[:100] in shown for feature in model.features)
    assert "Naive Bayes on" in shown
