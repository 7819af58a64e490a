import pytest
from hypothesis import given
from hypothesis import strategies as st

from sail.text.batch import as_batch
from sail.text.sentences import find_sentences


def split(*texts):
    return [texts[row][a:b] for row, a, b in zip(*find_sentences(as_batch(texts)), strict=True)]


@pytest.mark.parametrize(
    "marked",
    [
        "Great food. |Slow service! |Would I go back?! |no. |never",
        "Dr. Okafor and Mrs. Lee met J. R. Hartley, e.g. at St. Anne's vs. Leeds.",
        "We landed in the U.S. |It was 5 p.m. on Jan. 3 at gate No. 4 of the U.S. Navy.",
        "They sell pens, ink, etc. and more. |I said no. |Then pens etc. |The end.",
        "It costs $3.50, up 2.5% since v1.2.3. |See example.com/a.b?c=1. |Or a@b.org.",
        "Café time! 😍🎉 |Déjà vu. :) |Look. https://t.co/x |Fine. #happy #blessed @you",
        "so tired 😩 |The bus is late again",
        "I ❤️ New York",
        'He said "Go away." |She left. |"Great!" she said. |(It was not.) |"Why?"',
        "well... maybe not… or is it... |Nobody knows",
        "It was bad.|The end",
        "Pros\n|cheap\n\n|1. Fast enough. |2. Quiet.",
        "This line of the message is long enough to have been wrapped by the\nmail program.",
        "@shop. 😀 Why me? |@you did it",
        "Tom &amp; Jo left. |Good &lt;3",
        "I ordered it. |Shop.com was quick. http://t.co/x |Thanks",
        "#only #tags",
    ],
)
def test_sentences_end_at_the_bars(marked):
    assert split(marked.replace("|", "")) == [part.strip() for part in marked.split("|")]


def test_a_text_without_tokens_keeps_its_place():
    assert split("", "One. Two", " \n", "Three", "") == ["", "One.", "Two", "", "Three", ""]


@given(st.lists(st.lists(st.sampled_from([*"aB.!?\n \"')😀é1#", "Dr", "The"])).map("".join)))
def test_nothing_but_space_falls_between_sentences(texts):
    found = find_sentences(as_batch(texts))
    assert sorted(set(found.rows)) == list(range(len(texts)))
    assert "".join("".join(split(*texts)).split()) == "".join("".join(texts).split())
