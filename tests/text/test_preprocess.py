import pytest
from hypothesis import given
from hypothesis import strategies as st

import sail
from sail.text.batch import as_batch
from sail.text.language import english
from sail.text.preprocess import preprocess, term_keys
from sail.text.tokens import TAGS, Flag


def read(text):
    tokens = preprocess(as_batch([text]), english())
    return [(text[a:b], item) for (a, b), item in zip(tokens.spans(), tokens.items, strict=True)]


@pytest.mark.parametrize(
    ("text", "negated"),
    [
        ("The soup wasn't tasty. The pie was tasty", "tasty"),
        ("I don’t like the ending", "like the ending"),
        ("nobody came, we left", "came"),
        ("cannot go!!! sad", "go"),
        ("not cheap but good", "cheap"),
        ("never again\nlovely", "again"),
        ("#notfunny really", "funny"),
        ("can't wait for Friday", ""),
    ],
)
def test_negation_runs_to_the_end_of_its_clause(text, negated):
    assert [word for word, item in read(text) if item["flags"] & Flag.NEGATED] == negated.split()


@pytest.mark.parametrize(
    ("hashtag", "words"),
    [
        ("#bestdayever", "best day ever"),
        ("#deplatforming", "deplatforming"),
        ("#BBCNews", "BBC News"),
        ("#throwback_thursday", "throwback thursday"),
        ("#class2027", "class 2027"),
        ("#zxqvbnkj", "zxqvbnkj"),
        ("#" + "rainydayagain" * 100, "rainy day again " * 100),
    ],
    ids=lambda value: value[:20],
)
def test_hashtags_split_into_words(hashtag, words):
    assert sail.split_hashtag(hashtag) == words.split()


@given(st.text("abeinostAB1", min_size=1, max_size=40))
def test_a_hashtags_words_spell_it(letters):
    assert "".join(sail.split_hashtag(f"#x{letters}")) == f"x{letters}"


@pytest.mark.parametrize(
    ("text", "base"),
    [("so fed up", "fed up"), ("he gave up", "give up"), ("two credit cards", "credit card")],
)
def test_an_expression_is_found_under_its_base_form(text, base):
    (_, before), (_, head), (_, last) = read(text)
    assert (head["phrase"], head["phrase_length"]) == (term_keys([base])[0], 2)
    assert last["flags"] & ~before["flags"] & Flag.IN_PHRASE


def test_tags():
    text = "@ann I really love the new zorblaxes in London ! :) http://example.com"
    assert "".join(TAGS[item["tag"]] for _, item in read(text)) == "@ORVDANP^,EU"


def test_the_tagger_and_the_splitter_keep_their_accuracy(data):
    from scripts.language import hashtags, tagger  # they need gensim

    assert tagger.accuracy(english(), tagger.conll("daily547.conll")) >= 0.91
    assert hashtags.accuracy(hashtags.stan("test"), sail.split_hashtag) >= 0.88
