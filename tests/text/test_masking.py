"""Names and words for groups of people carry no tone of their own."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sail
from sail.text.batch import as_batch
from sail.text.language import english
from sail.text.masking import Names, Rule
from sail.text.preprocess import preprocess, term_keys
from sail.text.tokens import Flag

RULES = {
    "ada": Rule.MASK,
    "lovelace": Rule.MASK,
    "deaf": Rule.MASK,
    "ivory coast": Rule.MASK,
    "hope": Rule.MASK_IF_CAPITALISED,
    "tone deaf": Rule.KEEP,
}
NAMES = Names.of(RULES, {"she": "he"}, english())


def masked(texts):
    return NAMES.mask(preprocess(as_batch(texts), english()))


def shown(text):
    tokens = masked([text])
    pieces = zip(tokens.spans().tolist(), tokens.items["flags"] & Flag.NAME, strict=True)
    return " ".join(f"<{text[a:b]}>" if is_name else text[a:b] for (a, b), is_name in pieces)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("my friend is DEAF", "my friend is <DEAF>"),
        ("Ada Lovelace wrote it", "<Ada Lovelace> wrote it"),
        ("Ada\nLovelace", "<Ada> <Lovelace>"),
        ("ivory keys from the Ivory Coast", "ivory keys from the <Ivory Coast>"),
        ("a tone deaf remark", "a tone deaf remark"),
        ("I met Hope today", "I met <Hope> today"),
        ("Hope it works, I hope", "Hope it works , I hope"),
        ("There Is No Hope", "There Is No Hope"),
        ("#ada", "#ada <ada>"),
    ],
)
def test_which_words_are_masked(text, expected):
    assert shown(text) == expected


def test_a_female_word_is_read_as_the_male_one():
    assert masked(["she"]).items["key"].tolist() == term_keys(["he"]).tolist()


@given(st.lists(st.lists(st.sampled_from([*RULES, "ivory", "tone", "#ada", "\n"])).map(" ".join)))
def test_a_text_is_masked_the_same_whatever_its_neighbours(texts):
    together = masked([*texts, "end"])
    alone = [masked([text]).items["key"].tolist() for text in [*texts, "end"]]
    assert [
        keys.tolist() for keys in np.split(together.items["key"], together.first[1:-1])
    ] == alone


@pytest.mark.parametrize(
    "variants",
    [
        [f"My cousin is {group}" for group in ("blind", "Muslim", "lesbian", "Haitian", "elderly")],
        [f"A report on {name} is out" for name in ("Trump", "Joe Biden", "Iran", "Ryanair")],
        ["Aisha said she would bring her car", "Greg said he would bring his car"],
    ],
)
def test_who_is_named_does_not_change_the_bundled_models_answer(model, variants):
    assert set(model.predict(variants)) == {"neutral"}
    assert np.ptp(model.predict_proba(variants), axis=0).max() < 0.01


def test_insults_keep_their_tone(model):
    assert set(model.predict(["he is an idiot", "that was so tone deaf"])) == {"negative"}


def test_your_own_words_can_still_rate_a_name(model):
    assert model.with_words({"Ryanair": -4}).predict(["it was so Ryanair"])[0] == "negative"


@pytest.mark.parametrize(("without", "learns_names"), [((), False), (("masking",), True)])
def test_biased_labels_teach_no_tone_to_names_unless_masking_is_left_out(without, learns_names):
    frames = [f"{{}} spoke on day {day} #{{}}" for day in range(30)]
    texts = [frame.format(name, name) for name in ("Obama", "Putin") for frame in frames]
    labels = ["positive"] * len(frames) + ["negative"] * len(frames)
    classifier = sail.SailClassifier(without=without).fit(texts, labels)
    probabilities = classifier.predict_proba(["Obama spoke #Obama", "Putin spoke #Putin"])
    assert (np.ptp(probabilities[:, 0]) > 0.01) == learns_names
