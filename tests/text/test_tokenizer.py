from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sail
from sail.text.batch import as_batch
from sail.text.preprocess import forms
from sail.text.tokenizer import scan
from sail.text.tokens import Kind


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("night all :-* 🇳🇴🇵🇹", "night all :-* 🇳🇴 🇵🇹"),
        ("picnic👨‍👩‍👧👍🏽", "picnic 👨‍👩‍👧 👍🏽"),
        ("order 90817263544536 shipped", "order 90817263544536 shipped"),
        ("@ann_b: $AAPL up 3.5%, #stocks", "@ann_b : $AAPL up 3.5% , #stocks"),
        ("I don’t, you can't", "I don’t , you can't"),
        ("fish &amp; chips &lt;3", "fish & chips <3"),
        ("awful!!!!!! why?!", "awful !!!!!! why ?!"),
        ("see http://example.com/a1?????? wow", "see http://example.com/a1 ?????? wow"),
        ("mail me@example.org.", "mail me@example.org ."),
        ("tired (T_T) ^_^ :)))", "tired (T_T) ^_^ :)))"),
        ("at 10:30 (see above):", "at 10:30 ( see above ) :"),
        ("привет, мир", "привет , мир"),
        ("", ""),
    ],
)
def test_tokens(text, tokens):
    assert sail.tokenize(text) == tokens.split()


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        *[("word", Kind.WORD), ("$5.50", Kind.NUMBER), ("#tag", Kind.HASHTAG), ("❤️", Kind.EMOJI)],
        *[("$TSLA", Kind.CASHTAG), ("@ann", Kind.MENTION), ("www.example.com", Kind.LINK)],
        *[(";-)", Kind.EMOTICON), ("...", Kind.PUNCTUATION), ("1️⃣", Kind.EMOJI)],
    ],
)
def test_kinds(text, kind):
    assert scan(as_batch([text])).items["kind"].tolist() == [kind]


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("𝐋𝐎𝐕𝐄 𝓲𝓽", "love it"),
        ("don’t", "don't"),
        ("Looooove", "love"),
        ("café", "cafe"),
        ("👍🏿", "👍"),
    ],
)
def test_spellings_of_one_word_read_alike(typed, plain):
    assert list(forms([typed])) == [plain.split()]


@given(st.text(max_size=40) | st.text("ab #@:)'&;./1😀\u200d", max_size=40))
def test_tokens_lie_in_order_and_lose_no_letter(text):
    spans = scan(as_batch([text])).spans().tolist()
    assert all(0 <= start < end <= len(text) for start, end in spans)
    assert all(a[1] <= b[0] for a, b in pairwise(spans))
    kept = "".join(text[start:end] for start, end in spans)
    assert [c for c in kept if c in "ab1"] == [c for c in text if c in "ab1"]


@pytest.mark.parametrize("piece", ["x.y.", "?", "🎉😀", "(", "&", "a-", "#", "http://", "so"])
def test_a_text_as_long_as_the_limit_is_read_to_its_end(model, piece):
    """At this length, work that grew with the square would take hours."""
    text = "#" + piece * (999_990 // len(piece.encode())) + " fine"
    assert model.scorer.tokens(as_batch([text])).spans()[-1].tolist() == [len(text) - 4, len(text)]
