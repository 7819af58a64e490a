import subprocess
import sys
from itertools import product

import numpy as np
import pytest
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st
from sklearn.svm import SVR

from sail import SailError
from sail._core import archive
from sail.features.similarity import sts
from sail.features.similarity.anchors import Similarity
from sail.features.similarity.overlap import Overlap
from sail.features.similarity.pairs import NAMES
from sail.features.similarity.screening import candidates, screen
from sail.features.similarity.wordnet import read_ancestors
from sail.features.similarity.words import WordTable
from sail.text.batch import as_batch
from sail.text.language import english
from sail.text.preprocess import preprocess
from tests.wordnet import write_wordnet

NOUNS = [
    ("n", ["animal"], "a living thing", None),
    ("n", ["canine"], "a kind of animal", "animal"),
    ("n", ["dog", "hound"], "it barks", "canine"),
    ("n", ["cat"], "it purrs", "animal"),
    ("n", ["puppy"], "a young dog", "dog"),
]
TOPICS = ["birthday cake party", "traffic delay queue"]
FILLERS = ["monday", "river", "table", "window", "green", "paper", "stone", "cloud", "apple", "sky"]
TEXTS = [f"@ann_x {topic} {a} {b}" for a, b in product(FILLERS, FILLERS[:3]) for topic in TOPICS]
Y = np.arange(len(TEXTS)) % 2


def tokens(texts):
    return preprocess(as_batch(texts), english())


@pytest.fixture(scope="module")
def words(tmp_path_factory):
    wordnet = write_wordnet(tmp_path_factory.mktemp("wordnet") / "wordnet.zip", NOUNS)
    terms = ["dog", "hound", "cat", "table"]
    vectors = np.array([[1, 1, 0], [1, 1, 0], [-1, -1, 1], [-1, -1, -1]], float)
    return WordTable.of(terms, vectors, read_ancestors(wordnet), ["the", "a"])


@pytest.fixture(scope="module", params=["cheap", "full"])
def similarity(request, words):
    if request.param == "cheap":
        return candidates(TEXTS, Y)
    second = np.random.default_rng(0).permutation(TEXTS).tolist()
    shared = [len(set(a.split()) & set(b.split())) for a, b in zip(TEXTS, second, strict=True)]
    regressors = sts.train_regressors(
        [sts.SentencePairs(TEXTS, second, np.array(shared, float))] * 3, words
    )
    return screen(as_batch(TEXTS), Y, np.arange(len(Y)), words, regressors)


@pytest.mark.parametrize(
    ("first", "second", "feature", "expected"),
    [
        ("the dog chased a cat", "dog chased cars fast home", "overlap of words", 2 * 2 / 8),
        ("the dog chased a cat", "dog chased cars fast home", "overlap of word bigrams", 2 / 6),
        ("dog chased", "one two three", "overlap of word trigrams", 1),
        ("dogs barked", "dog barks", "overlap of words", 0),
        ("dogs barked", "dog barks", "overlap of lemma bigrams", 1),
        ("zqxv dog", "zqxv dog", "overlap of informative lemmas", 1),
        ("zqxv", "wqkj", "overlap of lemmas", 0),
        ("12 or 34", "12 dogs", "overlap of numbers", 2 / 3),
        ("12 or 34", "12 dogs", "numbers are a subset", 1),
        ("12 or 34", "12 or 56", "numbers are a subset", 0),
        ("12 or 34", "12 dogs", "count of numbers", np.log(4)),
        ("Go to Paris", "See Paris and Rome", "overlap of capitalised", 2 / 3),
        ("buy $ABC", "sell $XYZ", "overlap of tickers", 0),
        ("dog", "hound", "WordNet overlap", 1),
        ("dogs", "puppy", "WordNet overlap", 1 / 2),
        ("dog", "cat", "WordNet overlap", 1 / 4),
        ("dog table", "hound", "WordNet overlap", 2 / 3),
        ("the dog", "dog cat table river", "length difference", 3 / 4),
        ("dog", "the hound", "weighted cosine", 1),
        ("dog", "cat", "cosine", (2 / 3) ** 0.5),
        ("", "", "cosine", 0),
    ],
)
def test_pair_features(words, first, second, feature, expected):
    forth, back = sts.SentencePairs([first, second], [second, first], np.zeros(2)).features(words)
    assert forth[NAMES.index(feature)] == pytest.approx(expected, abs=1e-5)
    assert forth == pytest.approx(back)


def test_a_regressor_rates_as_the_svr_it_came_from():
    random = np.random.default_rng(0)
    features, new = random.random((2, 200, len(NAMES)))
    scores = 5 * features[:, 0] * features[:, 1]
    regressor = sts.fit_regressor(features, scores)
    svr = SVR(C=sts.C, gamma=1.0, epsilon=sts.EPSILON).fit(features * regressor.scale, scores)
    assert regressor.rate(new) == pytest.approx(svr.predict(new * regressor.scale), abs=1e-4)


def test_word_overlap_weighs_rare_lemmas_most():
    overlap = Overlap.of(tokens(["the zqxv barked", ""]), english().vocabulary)
    values = overlap.values(tokens(["The zqxv barks!", "zqxv", "the", "river", ""]))
    assert values[0, 0] == pytest.approx(1)
    assert 1 > values[1, 0] > 0.5 > values[2, 0] >= values[3, 0] == values[4, 0] == 0
    assert not values[:, 1].any()


def test_a_text_is_closest_to_the_anchors_of_its_topic(similarity):
    values = similarity.values(
        tokens(["@bo birthday cake party at sea", "@bo traffic delay queue at sea"])
    )
    assert values.dtype == np.float32
    assert (values.argmax(axis=0) == Y[similarity.examples]).all()
    assert Y[similarity.examples].mean() == 0.5


@given(texts=st.lists(st.sampled_from([*TEXTS, "", "dog " * 300]) | st.text(), max_size=4))
def test_values_depend_on_neither_the_batch_nor_the_other_features(similarity, texts):
    together = similarity.values(tokens([*texts, TEXTS[0]]))[:-1, [7, 2]]
    few = similarity.take([7, 2])
    assert np.isfinite(together).all()
    assert together.tolist() == [few.values(tokens([text]))[0].tolist() for text in texts]


@pytest.mark.parametrize("features", [[5, 0, 7], []])
def test_saved_features_work_and_hold_no_text(similarity, features, tmp_path):
    few = similarity.take(features)
    archive.write(tmp_path / "saved", "similarity", few.pack())
    loaded = archive.read(tmp_path / "saved", "similarity", Similarity.unpack)
    assert loaded.names == [similarity.names[i] for i in features]
    assert (loaded.values(tokens(TEXTS)) == similarity.values(tokens(TEXTS))[:, features]).all()
    assert not any(word in str([few.pack(), few.names]) for word in ("ann_x", "cake", "traffic"))


def test_damage_is_refused(similarity):
    packed = similarity.pack()
    name = "targets" if packed["full"] else "lemmas"
    packed["measure"][name] = packed["measure"][name] + 10**6
    with pytest.raises(ValueError, match="out of range"):
        Similarity.unpack(packed)


def test_missing_or_uneven_sts_files_are_named(tmp_path):
    with pytest.raises(SailError, match=r"STS\.input\.MSRpar\.txt is missing"):
        candidates(TEXTS, Y, tmp_path, full=True)
    (tmp_path / "STS.input.x.txt").write_text("a\tb\nc\td\n")
    (tmp_path / "STS.gs.x.txt").write_text("4.0\n")
    with pytest.raises(SailError, match="a score for each line"):
        sts.read_sts(tmp_path, "x")


def test_predicting_imports_no_training_library():
    code = (
        "import sys, sail.features.similarity.anchors;"
        "sys.exit(bool({'gensim', 'nltk', 'sklearn'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_the_full_features_build_from_the_resources(data):
    vectors = KeyedVectors(10)
    vectors.add_vectors(FILLERS, np.eye(10))
    similarity = candidates(TEXTS[:10], Y[:10], data, full=True, vectors=vectors)
    values = similarity.values(tokens([TEXTS[similarity.examples[0]], "an unrelated remark"]))
    assert values[0, 0] > values[1, 0] + 1
