import numpy as np
import pandas as pd
import pytest

import sail


def test_one_call_scores_slices_and_compares(model, labelled):
    texts, labels = (pd.Series(column, index=range(5, 305)) for column in labelled)
    right = model.predict(texts) == labels.to_numpy()
    result = sail.evaluate(
        model,
        texts,
        labels,
        slices={"half": np.arange(300) // 150},
        against={"itself": model, "truth": labels},
    )
    assert result.scores.measures["accuracy"] == pytest.approx(right.mean())
    assert result.slices["half=1"].measures["accuracy"] == pytest.approx(right[150:].mean())
    leads = [each.differences["accuracy"].difference for each in result.comparisons]
    assert leads == pytest.approx([0, right.mean() - 1])
    assert f"accuracy {right.mean():.1%} (" in str(result)


@pytest.mark.parametrize("names", [("POS", "NEG"), (1, 0)])
def test_a_classifier_is_scored_on_labels_as_it_was_given_them(names):
    texts = ["love it", "so good", "great fun", "hate it", "so bad", "awful mess"]
    labels = np.repeat(names, 3)
    classifier = sail.SailClassifier().fit(texts, labels)
    accuracy = sail.evaluate(classifier, texts, labels).scores.measures["accuracy"]
    assert accuracy == classifier.score(texts, labels)


def test_sarcasm_labels_may_be_booleans(model, labelled):
    predicted = model.columns(labelled[0])["sail_sarcasm"] > 0.5
    result = sail.evaluate(model, labelled[0], predicted, sarcasm=True)
    assert result.scores.measures["accuracy"] == 1


def test_folds_in_parallel_give_the_same_probabilities(labelled):
    texts, labels = (column[:60] for column in labelled)
    one, two = (
        sail.evaluate(sail.SailClassifier(), texts, labels, folds=2, n_jobs=n) for n in (None, 2)
    )
    np.testing.assert_array_equal(one.outputs.probabilities, two.outputs.probabilities)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"labels": ["positive"]}, "2 texts, but labels"),
        ({"groups": [1, 2, 3]}, "2 texts, but groups"),
        ({"slices": {"shop": ["a"]}}, "2 texts, but shop"),
        ({"folds": 2}, "needs a SailClassifier"),
        ({"model": "mine.sail"}, "from sail.load"),
        ({"force_choice": True}, "`force_choice` needs"),
        ({"texts": [], "labels": []}, "no labels"),
    ],
)
def test_mistakes_are_named_by_parameter(model, options, message):
    arguments = {"model": model, "texts": ["good", "fine"], "labels": ["positive"] * 2}
    with pytest.raises(sail.SailError, match=message):
        sail.evaluate(**arguments | options)
