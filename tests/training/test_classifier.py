import random
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline

import sail
from sail.training.folds import folds
from sail.training.recipe import Settings
from sail.training.train import ablations, candidate_features

FILLER = ["the", "table", "we", "saw", "today", "near", "a", "green", "door", "bus", "it", "on"]


def planted(cues, n=120, seed=0):
    """Texts whose class is told by one made-up word."""
    rng, labels = random.Random(seed), [list(cues)[row % len(cues)] for row in range(n)]
    return [
        " ".join(rng.sample([*rng.sample(FILLER, 5), cues[label]], 6)) for label in labels
    ], labels


@pytest.mark.parametrize(
    "cues", [{True: "blorp", False: "snarf"}, {3: "blorp", 1: "snarf", 7: "quix", 9: "vorn"}]
)
def test_classes_of_any_name_are_learned_and_saved(cues, tmp_path):
    classifier = sail.SailClassifier().fit(*planted(cues))
    classifier.save(tmp_path / "m.sail")
    texts, labels = planted(cues, seed=1)
    model = sail.load(tmp_path / "m.sail")
    assert model.predict(texts).tolist() == labels
    np.testing.assert_array_equal(model.predict_proba(texts), classifier.predict_proba(texts))


def test_with_no_neutral_class_a_blank_text_gets_the_commonest():
    texts, labels = planted({"a": "blorp", "b": "snarf"}, 41)
    assert sail.SailClassifier().fit(texts[1:-1], labels[1:-1]).predict([""])[0] == "b"


def test_it_works_in_scikit_learn(labelled):
    pipeline = make_pipeline(sail.SailClassifier())
    search = GridSearchCV(pipeline, {"sailclassifier__class_weight": ["auto", None]}, cv=2)
    assert search.fit(*labelled).best_score_ > 0.7


def test_the_parts_work_alone_in_scikit_learn(labelled):
    ours = make_pipeline(
        sail.SailFeatures(max_features=300), sail.CorrelationSelector(), sail.NBTreeClassifier()
    )
    assert cross_val_score(ours, *labelled, cv=2).mean() > 0.65
    theirs = make_pipeline(sail.SailFeatures(max_features=20), LogisticRegression(max_iter=1000))
    assert theirs.fit(*labelled).score(*labelled) > 0.65


def test_features_need_no_labels_and_have_names():
    features = sail.SailFeatures()
    values = features.fit_transform(["so happy", "", "not good"])
    names = features.get_feature_names_out().tolist()
    assert values.shape == (3, len(set(names)))
    assert (
        values[0, names.index("total valence (taught)")]
        > values[2, names.index("total valence (taught)")]
    )
    np.testing.assert_array_equal(features.transform(["not good"])[0], values[2])


def test_a_seed_gives_one_model_and_weights_tilt_it(labelled):
    classifier = sail.SailClassifier(random_state=3)
    first, second = (clone(classifier).fit(*labelled) for _ in range(2))
    assert first.model_.digest == second.model_.digest
    tilted = sail.SailClassifier(class_weight={"neutral": 20}).fit(*labelled)
    assert (
        tilted.predict_proba(labelled[0])[:, 1].mean()
        > first.predict_proba(labelled[0])[:, 1].mean() + 0.05
    )


def test_no_seed_means_numpys_global_state():
    def seeds(random_state):
        return [Settings.of(random_state=random_state).seed for _ in range(2)]

    np.random.seed(1)  # noqa: NPY002
    assert seeds(None) == seeds(np.random.RandomState(1))
    assert len(set(seeds(None))) == 2
    assert seeds(5) == [5, 5]


def test_threads_give_the_same_model(labelled):
    one, two = (sail.SailClassifier(n_jobs=n).fit(*labelled).model_ for n in (None, 2))
    assert one.digest == two.digest


def test_the_heavier_of_two_contradicting_rows_wins():
    texts, labels = planted({"a": "blorp", "b": "snarf"})
    opposite = [{"a": "b", "b": "a"}[label] for label in labels]
    for weights, expected in (([9, 1], ["a", "b"]), ([0.001, 0.009], ["b", "a"])):
        classifier = sail.SailClassifier()
        classifier.fit(texts * 2, labels + opposite, sample_weight=np.repeat(weights, len(texts)))
        assert classifier.predict(["we saw a blorp", "we saw a snarf"]).tolist() == expected


def test_a_row_of_no_weight_is_left_out():
    texts, labels = planted({"a": "blorp", "b": "snarf"})
    weights = [0] + [3] * len(texts)
    weighted = sail.SailClassifier().fit(["x", *texts], ["c", *labels], sample_weight=weights)
    assert weighted.model_.digest == sail.SailClassifier().fit(texts, labels).model_.digest


@pytest.mark.parametrize("weights", [[1] * 7, [0] * 8, [-1] + [1] * 7, [np.nan] * 8, "heavy"])
def test_bad_sample_weights_are_named(weights):
    with pytest.raises(sail.SailError, match="sample_weight must be 8"):
        sail.SailClassifier().fit(list("abcdefgh"), list("abababab"), sample_weight=weights)


def test_the_learned_lexicon_reaches_the_learner_out_of_fold():
    """Each text's own word gives its random label away, but only to a lexicon that saw it."""
    rng = random.Random(0)
    words = ["".join(rng.choices("bdfgkqxz", k=9)) for _ in range(200)]
    labels = [rng.choice("ab") for _ in words] * 2
    candidates = candidate_features(words * 2, labels)
    totals = candidates.measure(candidates.feature_set(np.array(candidates.always_selected())))[
        :, 0
    ]
    assert np.corrcoef(totals, np.array(labels) == "b")[0, 1] < 0.2


def test_a_few_labels_are_blended_with_the_bundled_model(labelled):
    texts, labels = labelled
    classifier = sail.SailClassifier().fit(texts[:24], labels[:24])
    assert classifier.model_.card["share of the bundled tree"] > 0
    assert classifier.score(texts[24:], labels[24:]) > 0.7


def test_a_model_holds_no_text_and_no_name(labelled, tmp_path):
    texts = [f"@secretperson {text} quixotic zebrafish" for text in labelled[0]]
    classifier = sail.SailClassifier().fit(texts, labelled[1])
    classifier.save(tmp_path / "m.sail")
    with zipfile.ZipFile(tmp_path / "m.sail") as file:
        contents = b"".join(map(file.read, file.namelist()))
    assert b"secretperson" not in contents
    assert b"zebrafish" not in contents
    assert classifier.model_.seen([texts[0].upper(), "something new"]).tolist() == [True, False]


@pytest.mark.parametrize("classes", [(0, 1), ("negative", "positive")])
def test_a_users_lexicon_gives_features_that_blending_keeps(classes, tmp_path):
    rng = random.Random(0)
    words = {"".join(rng.choices("bdfgkqxz", k=9)): row % 2 for row in range(200)}
    (tmp_path / "mine.tsv").write_text("".join(f"{word}\t{v}\n" for word, v in words.items()))
    texts, labels = list(words), [classes[value] for value in words.values()]
    classifier = sail.SailClassifier(lexica=[tmp_path / "mine.tsv"]).fit(texts[:100], labels[:100])
    assert classifier.score(texts[100:], labels[100:]) == 1


def test_an_ablation_removes_its_part(labelled):
    models = dict(ablations(*labelled, parts=["learned", "taught+SentiStrength"]))
    used = {name: {feature.lexicon for feature in model.features} for name, model in models.items()}
    assert "learned" in used["all"] - used["learned"]
    assert not used["taught+SentiStrength"] & {"taught", "SentiStrength"}


@pytest.mark.parametrize(
    ("texts", "labels", "options", "message"),
    [
        ("abcdefgh", list("abababab"), {}, "one string"),
        (list("abcdefgh"), list("aaaaaaaa"), {}, "only one class"),
        (list("abc"), list("aba"), {}, "Too few rows"),
        (list("abcdefgh"), list("ab"), {}, "8 texts but 2 labels"),
        (list("abcdefgh"), [*"abababa", None], {}, "Text 7 has no label"),
        (list("abcdefgh"), list("abcdefgh"), {}, "different labels"),
        (list("aaaaaaaa"), list("abababab"), {}, "all the same"),
        (list("abcdefgh"), list("abababab"), {"recipe": "paper"}, "needs `resources`"),
        (list("abcdefgh"), list("abababab"), {"task": "phrase"}, "needs spans"),
        (list("abcdefgh"), list("abababab"), {"without": ["magic"]}, "no part 'magic'"),
        (list("abcdefgh"), list("abababab"), {"class_weight": {"c": 1}}, "class_weight"),
    ],
)
def test_bad_training_input_is_named(texts, labels, options, message):
    with pytest.raises(sail.SailError, match=message):
        sail.SailClassifier(**options).fit(texts, labels)


@given(st.lists(st.tuples(st.integers(0, 40), st.integers(0, 60)), max_size=40), st.integers(0, 9))
def test_no_copy_and_no_group_straddles_a_fold(rows, seed):
    rows += [(100 + i, 100 + i) for i in range(3)]
    texts = [
        f"RT @u{i}: Word {text}!" if i % 2 else f"word {text}" for i, (text, _) in enumerate(rows)
    ]
    fold = folds(texts, [i % 2 for i in range(len(rows))], 3, [group for _, group in rows], seed)
    assert set(fold) == {0, 1, 2}
    for column in zip(*rows, strict=True):
        assert len(set(zip(column, fold, strict=True))) == len(set(column))


def test_a_class_can_be_told_by_shape_alone():
    words = [f"zq{a}{b}" for a in "abcdefghijklmnop" for b in "abcdefghijklmnop"]
    order = np.random.default_rng(0).permutation(len(words))
    texts = [
        f"{words[i]} #{words[i - 1]}x" if i % 2 else f"#{words[i - 1]}x {words[i]}" for i in order
    ]
    classifier = sail.SailClassifier(without=["taught"]).fit(texts, order % 2)
    assert classifier.predict(["#vlorp snarf", "snarf #vlorp"]).tolist() == [0, 1]


def test_the_learned_lexicon_weighs_a_word_against_what_is_taught(labelled):
    texts = [f"{text} {('blorp', 'snarf')[row % 2]}" for row, text in enumerate(labelled[0])]
    model = sail.SailClassifier().fit(texts, [row % 2 for row in range(len(texts))]).model_
    assert np.abs(model.scorer.scorers["ngrams"].weights).max() > 1


def test_a_feature_that_is_lucky_on_few_labels_does_not_outweigh_the_bundled_model(model, data):
    from scripts.strength.corpora import as_polarity

    rows = as_polarity()["Twitter"].rows()
    for seed in range(8):
        random.Random(seed).shuffle(rows)
        texts, labels = zip(*rows[100:], strict=True)
        own = sail.SailClassifier().fit(*zip(*rows[:100], strict=True))
        recalls = [balanced_accuracy_score(labels, each.predict(texts)) for each in (own, model)]
        assert recalls[0] > recalls[1] - 0.015
