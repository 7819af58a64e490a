import logging
import math
import random
import re
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.preprocessing import normalize
from typer.testing import CliRunner

import sail
from sail._core.errors import SailError
from sail.cli.lexicon import app
from sail.lexicon.build import paper
from sail.lexicon.build.adaptation import adapted, keywords, perplexities
from sail.lexicon.build.corpus import Corpus
from sail.lexicon.build.definitions import read_wordnet, with_definitions
from sail.lexicon.build.domain import domain_lexicon
from sail.lexicon.build.emotiword import (
    cross_validate,
    emotiword_lexicon,
    fit_equation,
    select_seeds,
)
from sail.lexicon.build.pmi import pmi_lexicon
from sail.lexicon.build.subwords import subword_shares
from sail.lexicon.build.vectors import train_vectors
from sail.lexicon.bundled import bundled_lexica
from sail.lexicon.lexicon import Condition
from sail.lexicon.readers import from_scores, read_lexicon
from tests.wordnet import write_wordnet

GOOD = ["good", "great", "lovely", "happy", "nice", "superb", "sweet", "zorbly"]
BAD = ["bad", "awful", "nasty", "sad", "grim", "poor", "vile", "skrunt"]
PLAIN = ["the", "a", "train", "day", "was", "is", "my", "it", "this", "so", "and", "we"]
SEEDS = dict.fromkeys(GOOD[:6], 3.0) | dict.fromkeys(BAD[:6], -3.0)


def invented(n=1200):
    """Texts whose words and emoticon all lean one way, and their labels."""
    draw = random.Random(0)
    labels = draw.choices(["positive", "negative"], k=n)
    leanings = [(GOOD, ":)") if label == "positive" else (BAD, ":(") for label in labels]
    words = [
        [*draw.sample(draw.sample(pool, 3) + draw.sample(PLAIN, 4), 7), face]
        for pool, face in leanings
    ]
    return list(map(" ".join, words)), labels


@pytest.fixture(scope="module")
def corpus():
    return Corpus.of(invented()[0])


def ratings(lexicon, condition=Condition.ANY):
    rows = np.flatnonzero(lexicon.conditions == condition)
    return {lexicon.terms[row]: float(lexicon.values[row, 0]) for row in rows}


def by_subwords(lexicon, word):
    listed = ratings(lexicon, Condition.SUBWORD)
    return (subword_shares([word], list(listed)) @ np.array(list(listed.values())))[0]


SYNSETS = [
    ("a", ["Splendid(a)", "top_notch"], 'great and lovely; "a bad example"- Sad Author', None),
    ("a", ["dismal"], "grim and sad", None),
]


def test_a_corpus_holds_each_texts_normal_forms(tmp_path):
    Corpus.of(["@ann NOT goood", "", "good!"]).save(tmp_path / "corpus")
    corpus = Corpus.load(tmp_path / "corpus")
    assert [corpus.words[word] for word in corpus.ids] == ["@user", "not", "good", "good", "!"]
    assert corpus.texts.tolist() == [0, 0, 0, 2, 2]
    assert corpus.negated.tolist() == [False, False, True, False, False]


def test_copies_of_a_text_count_once():
    corpus = Corpus.of(["win a prize @ann", "@bob win a prize!", "win a race", "😀", "😀"])
    assert np.unique(corpus.distinct().texts).tolist() == [0, 2, 3, 4]


def test_seeds_are_extreme_and_balanced():
    scale = np.array([0.9, 0.8, 0.7, 0.1, 0, -0.2, -0.4, -0.5])
    assert scale[select_seeds(scale, 4)].tolist() == [0.9, -0.5, -0.4, 0.8]


@given(st.lists(st.floats(0.1, 1), min_size=20, max_size=40), st.integers(1, 20))
def test_the_seeds_sum_to_less_than_one_rating(sizes, n):
    scale = np.array(sizes + [-size for size in sizes])
    seeds = select_seeds(scale, n)
    assert len(set(seeds)) == n
    assert abs(scale[seeds].sum()) <= max(sizes) + 1e-9


@pytest.mark.parametrize("seed", range(3))
def test_equation_1_recovers_a_planted_direction(seed):
    rng = np.random.default_rng(seed)
    vectors = normalize(rng.normal(size=(300, 10)))
    truth = 5 + vectors @ rng.normal(size=10)
    equation = fit_equation(vectors[:200], truth[:200], n_seeds=50)
    np.testing.assert_allclose(equation.rate(vectors[200:]), truth[200:], atol=0.01)


def test_cross_validation_finds_nothing_in_random_ratings():
    draw = random.Random(0)
    words = ["".join(draw.sample("bcdfghjklmnpqrtvwz", 6)) for _ in range(200)]
    vectors = train_vectors(Corpus.of([" ".join(draw.sample(words, 8)) for _ in range(1000)]))
    noise = from_scores({word: draw.uniform(-1, 1) for word in words})
    assert cross_validate(noise, vectors, folds=5)["valence"] < 0.2


def test_words_and_bigrams_take_after_the_seeds_they_resemble():
    corpus = Corpus.of(invented(5000)[0])
    rated = ratings(emotiword_lexicon(from_scores(SEEDS), train_vectors(corpus, bigrams=400)))
    assert rated["zorbly"] > 1.5
    assert rated["skrunt"] < -1.5
    pairs = {term: value for term, value in rated.items() if " " in term}
    assert np.mean([value for term, value in pairs.items() if set(term.split()) & set(BAD)]) < -1


def test_a_definition_rates_a_word_that_no_text_has(corpus, tmp_path):
    definitions = read_wordnet(write_wordnet(tmp_path / "wordnet.zip", SYNSETS))
    assert definitions.words == ["splendid", "dismal"]
    rated = ratings(
        emotiword_lexicon(from_scores(SEEDS), with_definitions(train_vectors(corpus), definitions))
    )
    assert rated["splendid"] > 1 > -1 > rated["dismal"]


@given(st.lists(st.text("ab c:)😀", max_size=12), max_size=8))
def test_a_tiny_corpus_gives_a_result_or_a_message(texts):
    corpus = Corpus.of(texts)
    for build in (
        lambda: train_vectors(corpus, min_count=1, bigrams=5).vectors,
        lambda: pmi_lexicon(corpus, ["😀"], [":)"], min_count=1).values,
    ):
        try:
            assert np.isfinite(build()).all()
        except SailError as error:
            assert "give" in str(error)


def test_perplexity_is_that_of_an_interpolated_trigram_model():
    task = Corpus.of(["we won", "we lost"])
    we, won = 0.3 * 2.5 / 6 + 0.45 + 0.25, 0.3 * 1.5 / 6 + (0.45 + 0.25) / 2
    scores = perplexities(Corpus.of(["@ann we won!", "zebra", "!"]), task)
    assert scores.tolist() == pytest.approx([(we * won) ** -0.5, 6 / (0.3 * 0.5), math.inf])


def test_adapting_keeps_likely_texts_and_then_those_with_keywords():
    task, labels = Corpus.of(["we won it", "we lost it"] * 2), ["up", "down"] * 2
    assert set(keywords(task, labels)) == {"won", "lost"}
    corpus = Corpus.of(["zebra stripes", "we won", "it we", "quantum tax"])
    assert set(adapted(corpus, task).texts) == {1, 2}
    assert set(adapted(corpus, task, labels).texts) == {1}


def test_pmi_rates_negated_uses_apart_and_leaves_out_labels_and_names():
    texts = ["fun bus #bestday", "fun car 🎉 @ann", "not fun :(", "no fun :(", "fun :( 🎉"]
    lexicon = pmi_lexicon(Corpus.of(texts), "#bestday,🎉", [":("], min_count=1)
    odds = math.log2((2 / 0.5 + 8) / 8)
    assert ratings(lexicon)["fun"] == pytest.approx(odds)
    assert ratings(lexicon, Condition.NEGATED) == pytest.approx({"fun": -odds})
    assert set(lexicon.terms) == {
        "fun",
        "bus",
        "car",
        "not",
        "no",
        "fun bus",
        "fun car",
        "not fun",
        "no fun",
    }


def test_a_domain_lexicon_rates_its_own_words_and_general_english(corpus, caplog):
    with caplog.at_level(logging.WARNING, "sail"):
        lexicon = domain_lexicon(corpus, from_scores(SEEDS | {"sick": 2.5, "blorf": -1}))
    rated = ratings(lexicon)
    assert (rated["sick"], rated["blorf"], rated["good"]) == (2.5, -1, 3)
    assert min(rated["zorbly"], rated["wonderful"]) > 1.5 > abs(rated["table"])
    assert max(rated["skrunt"], rated["horrible"]) < -1.5
    assert by_subwords(lexicon, "horribel") < -1
    assert "blorf" in caplog.text


def test_seeds_in_another_language_are_expanded_from_the_texts_alone():
    def translated(text):
        return re.sub(r"[a-z]+", lambda word: f"q{word[0]}q", text)

    seeds = from_scores({translated(word): 5 + rating for word, rating in SEEDS.items()})
    corpus = Corpus.of(list(map(translated, invented()[0])))
    with pytest.raises(SailError, match="`neutral`"):
        domain_lexicon(corpus, seeds)
    rated = ratings(domain_lexicon(corpus, seeds, neutral=5))
    assert rated["qzorblyq"] > 6.5 > 3.5 > rated["qskruntq"]


def test_the_bundled_lexica_rate_misspelt_and_negated_words_and_name_nobody():
    valence, pmi = bundled_lexica()
    assert ratings(valence)["lovely"] > 0.4 > -0.4 > ratings(valence)["awful"]
    assert by_subwords(valence, "beautifuly") > 0.15 > -0.15 > by_subwords(valence, "horribel")
    assert ratings(pmi)["good"] > 0 > ratings(pmi, Condition.NEGATED)["good"]
    assert {term for term in valence.terms + pmi.terms if re.search(r"@\w\w", term)} <= {"@user"}


@pytest.fixture
def resources(tmp_path):
    anew = (
        f"{word}\t1\t{5 + v}\t1\t{5 - v / 2}\t1\t{5 + v / 3}\t1\t1\n" for word, v in SEEDS.items()
    )
    files = {
        "lexica/sentiwordnet/SentiWordNet_3.0.0.txt": "a\t1\t0.5\t0\tgood#1\tfine\n",
        "lexica/anew/anew.tsv": "".join(anew),
        "unlabelled/tweets.txt": "\n".join(invented()[0]),
    }
    for folder in ("nrc-hashtag", "sentiment140"):
        files[f"lexica/{folder}/unigrams-pmilexicon.txt"] = "good\t1\t5\t1\n"
        files[f"lexica/{folder}/bigrams-pmilexicon.txt"] = "so good\t2\t5\t1\n"
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    write_wordnet(tmp_path / "nltk_data/corpora/wordnet.zip", SYNSETS)
    return tmp_path


def test_the_papers_17_ratings_are_built_once(resources, monkeypatch):
    lexica = paper.paper_resources(resources, *invented(100), cache=resources / "cache").lexica
    assert tuple(lexicon.name for lexicon in lexica) == paper.NAMES
    assert sum(len(lexicon.ratings) for lexicon in lexica) == 17
    assert ratings(lexica[2]) == {"good": 1, "so good": 2}
    assert all(ratings(one)["zorbly"] > 0 > ratings(one)["skrunt"] for one in lexica[4:])

    monkeypatch.delattr(paper, "train_vectors")
    again = paper.paper_resources(resources, *invented(100), cache=resources / "cache")
    assert list(map(ratings, again.lexica)) == list(map(ratings, lexica))
    assert "zorbly" in again.vectors


def test_the_paper_recipe_trains_and_needs_no_resources_afterwards(resources, tmp_path_factory):
    texts, labels = invented(150)
    (resources / "sts/train").mkdir(parents=True)
    for number, name in enumerate(["MSRpar", "MSRvid", "SMTeuroparl"], 1):
        pairs = list(zip(texts[:40], texts[number:], strict=False))
        shared = [len(set(a.split()) & set(b.split())) * 5 / 8 for a, b in pairs]
        (resources / f"sts/train/STS.input.{name}.txt").write_text("\n".join(map("\t".join, pairs)))
        (resources / f"sts/train/STS.gs.{name}.txt").write_text("\n".join(map(str, shared)))
    # Without their faces, only the words tell the classes apart.
    texts = [text.rsplit(" ", 1)[0] for text in texts]
    classifier = sail.SailClassifier("paper", resources=resources).fit(texts[:100], labels[:100])
    assert {*paper.NAMES, "similarity", "prefix", "suffix"} <= set(classifier.parts())
    assert not {"taught", "learned", "SentiStrength"} & set(classifier.parts())

    path = tmp_path_factory.mktemp("model") / "paper.sail"
    classifier.save(path)
    shutil.rmtree(resources)
    assert sail.load(path).card["recipe"] == "paper"
    assert np.mean(sail.load(path).predict(texts[100:]) == labels[100:]) > 0.95


@pytest.mark.parametrize("content", [b"not a zip", b"PK\x05\x06" + bytes(18)])
def test_what_is_not_wordnet_is_named(tmp_path, content):
    (tmp_path / "wordnet.zip").write_bytes(content)
    for path in (tmp_path / "wordnet.zip", tmp_path):
        with pytest.raises(SailError, match="is not WordNet"):
            read_wordnet(path)


def test_a_missing_resource_is_named_with_its_source(resources):
    (resources / "lexica/anew/anew.tsv").unlink()
    with pytest.raises(SailError, match=r"needs ANEW as lexica/anew/.*https://"):
        paper.paper_resources(resources, *invented(10))


@pytest.mark.parametrize(
    "command",
    [
        "expand unlabelled --seeds lexica/anew/anew.tsv",
        "emotiword unlabelled --seeds lexica/anew/anew.tsv --adapt task.csv --keywords",
        "pmi unlabelled",
    ],
)
def test_each_command_writes_a_lexicon_that_can_be_read(resources, monkeypatch, command):
    monkeypatch.chdir(resources)
    rows = map(",".join, zip(*invented(100), strict=True))
    (resources / "task.csv").write_text("\n".join(["text,label", *rows]))
    CliRunner().invoke(app, f"{command} -o out.tsv", catch_exceptions=False)
    rated = ratings(read_lexicon("out.tsv"))
    assert rated["zorbly"] > 0 > rated["skrunt"]


@pytest.mark.parametrize(
    ("output", "message"),
    [("in.tsv", "one of the inputs"), ("x.json", ".tsv or"), ("no/x.tsv", "folder")],
)
def test_a_bad_output_is_refused_before_the_work(tmp_path, monkeypatch, output, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.tsv").write_text("good\t1\n")
    with pytest.raises(SailError, match=message):
        CliRunner().invoke(app, ["convert", "in.tsv", "-o", output], catch_exceptions=False)
    assert (tmp_path / "in.tsv").read_text() == "good\t1\n"
