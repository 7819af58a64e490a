import pickle
from dataclasses import replace

import polars as pl
import pytest

import sail
from sail.io.labelled import read_labelled

GERMAN = ["Das war ein wunderbarer Abend, vielen Dank", "Der Zug ist schon wieder zu spät"]


def reasons(model, texts):
    return model.columns(texts)["sail_skipped"].tolist()


@pytest.mark.parametrize(
    "text",
    [
        *GERMAN,
        "Gute Nacht!",
        "@ana qué día tan bonito #happy #love https://t.co/x",
        "je n'aime pas du tout ce film",
        "che bella giornata",
        "muito obrigado, adorei",
        "wat een mooie dag vandaag",
        "aku suka banget lagu ini",
        "bugün hava çok güzel",
        "какой хороший день",
        "今日は楽しかった",
        "يوم جميل",
    ],
)
def test_other_languages_are_marked(model, text):
    assert reasons(model, [text]) == ["not English"]


@pytest.mark.parametrize(
    "text",
    [
        "DIE",
        "savage af",
        "ima be finna go to da sto wit dem",
        "wah gwan mi bredda, di party did nice",
        "abeg dis wahala don too much na",
        "ah dinnae ken whit yer oan aboot",
        "la la la la la la la",
        "Luis Suarez and Angel Di Maria in Rio de Janeiro",
        "best crème brûlée ever",
        "𝓼𝓸 𝓱𝓪𝓹𝓹𝔂 ¯\\_(ツ)_/¯",
        "love this song so much 사랑해",
        "😍😍",
        "@ann https://t.co/x 10/10",
        "#buenosdias #mexico",
    ],
)
def test_slang_dialect_names_and_emoji_are_english(model, text):
    assert reasons(model, [text]) == [None]


def test_every_text_still_gets_an_answer_in_python(model):
    texts = ["", None, " \n\u200b", GERMAN[0], "lovely"]
    columns = model.columns(texts)
    assert columns["sail_skipped"].tolist() == ["no text"] * 3 + ["not English", None]
    assert columns["sail_label"].tolist() == model.predict(texts).tolist()


def test_a_model_skips_no_language_that_it_was_trained_on(labelled, tmp_path):
    texts, labels = labelled[0][:60], labelled[1][:60]
    german = [f"{text} {n}" for n in range(5) for text in GERMAN]
    classifier = sail.SailClassifier().fit(texts + german, labels + ["positive", "negative"] * 5)
    classifier.model_.save(tmp_path / "m.sail")
    for model in (sail.load(tmp_path / "m.sail"), pickle.loads(pickle.dumps(classifier.model_))):
        assert reasons(model, [*GERMAN, "يوم جميل", ""]) == [None, None, "not English", "no text"]


def test_a_model_with_no_record_of_its_languages_skips_none(model):
    assert reasons(replace(model, card={}), [*GERMAN, "يوم جميل", ""]) == [None] * 3 + ["no text"]


@pytest.mark.parametrize("kind", [pl.Categorical, pl.Enum(["lovely", "awful"])])
def test_polars_categories_are_texts(model, kind):
    texts = ["lovely", None, "awful"]
    assert model.predict(pl.Series(texts, dtype=kind)).tolist() == model.predict(texts).tolist()


def test_most_foreign_tweets_are_caught_and_few_english_ones(model, data):
    foreign = read_labelled(data / "languages/dev/umsab.tsv")
    pairs = zip(foreign.texts, foreign.column("language"), strict=True)
    texts = [text for text, language in pairs if language != "hindi"]
    assert reasons(model, texts).count("not English") > 0.9 * len(texts)
    english = read_labelled(data / "wide/dev/debate.tsv").texts
    assert reasons(model, english).count("not English") < 0.005 * len(english)
