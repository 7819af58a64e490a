import pickle
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sail
from sail.features.candidates import FOUND_SPANS, PAPER_SPANS, candidates
from sail.features.feature import Feature, Measure, Statistic
from sail.features.feature_set import FeatureSet
from sail.lexicon.lexicon import Condition, Lexicon
from sail.model.explanation.explanation import Explanation
from sail.model.explanation.tables import Tables
from sail.model.explanation.terms import Terms
from sail.model.predictor import Predictor
from sail.nbtree.forest import Forest
from sail.nbtree.nodes import Leaf, LeafTable, Split
from sail.scorers.base import Rating
from sail.scorers.messages import handed_back
from sail.scorers.network import (
    CHANNELS,
    OPEN_GATE,
    TARGET_VALENCE,
    VALENCE,
    WordRow,
    look_up,
    target_lexicon,
    taught,
)
from sail.scorers.table import TableScorer
from sail.scorers.tokens import TokenScorer
from sail.text.batch import as_batch
from sail.text.language import english
from sail.text.targets import Targets
from sail.text.tokens import Flag

ENTRIES = {"love": 3, "good": 2, "rain": -1, "awful": -3, "so good": 4, "good rain": 0.5}
WORDS = [*ENTRIES, "not", "the", "but", ",", "!", "#goodrain", "fed up", "😀", "@ann"]
TINY = Rating("tiny", "valence")
texts = st.lists(st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join), max_size=3)


@pytest.fixture(scope="module")
def scorer():
    values = np.array([[value] for value in ENTRIES.values()], np.float32)
    lexicon = Lexicon("tiny", ("valence",), list(ENTRIES), values, np.full(6, Condition.ANY))
    scorers = {"table": TableScorer.of([lexicon], english()), "context": taught()}
    return TokenScorer(english(), scorers, TINY)


@pytest.fixture(scope="module")
def every_feature(scorer):
    return candidates(scorer, PAPER_SPANS[:1], PAPER_SPANS[1:] + FOUND_SPANS)


def leaf(slope, bias=0.0):
    """A leaf whose log-odds for the second class are ``slope`` times a whole-numbered value."""
    scores = np.append(0, slope * np.arange(-9, 10))[:, None] * [-1, 1]
    return Leaf(np.array([-bias, bias]), [LeafTable(0, np.arange(-8.5, 9), scores)], 1)


def weights(scorer, scored, statistic, tree):
    measure = Measure(TINY, statistic)
    predictor = Predictor(FeatureSet([Feature("", measure, measure)]), Forest.of([tree], 1), 0)
    why = Explanation(Tables(scored, scorer, predictor, None, ("no", "yes")), 0)
    return [piece.pull[1] for piece in why.pieces], why


@pytest.mark.parametrize(
    ("text", "statistic", "expected"),
    [
        ("love the rain", Statistic.SUM, [3, 0, -1]),
        ("love the awful", Statistic.SUM, [3, 0, -3]),  # Words that cancel out still show.
        ("love the rain", Statistic.MEAN, [1.5, 0, -0.5]),
        ("love good love", Statistic.MAXIMUM, [1.5, 0, 1.5]),
        ("good, awful rain", Statistic.AMPLITUDE, [0, 0, -3, 0]),
        ("love the good", Statistic.RANGE, [3, 0, -2]),
        ("love the rain", Statistic.COUNT, [1, 0, 1]),
        ("the the", Statistic.MINIMUM, [0, 0]),
    ],
)
def test_a_word_gets_what_it_adds_to_a_feature(scorer, text, statistic, expected):
    found, why = weights(scorer, scorer.score(as_batch([text])), statistic, leaf(1, bias=0.25))
    assert found == pytest.approx(expected, abs=0.51 if statistic == Statistic.MEAN else 1e-6)
    assert why.baseline[1] == pytest.approx(0.25)


def test_the_words_that_chose_the_leaf_are_credited_with_it(scorer):
    tree = Split(0, 1.5, False, leaf(0, bias=-7), leaf(0, bias=1))
    found, why = weights(scorer, scorer.score(as_batch(["love the rain"])), Statistic.SUM, tree)
    assert [*found, why.baseline[1]] == pytest.approx([8, 0, 0, -7])
    assert why.reasons[0].source == "love"


def test_words_are_weighed_in_the_leaf_that_the_text_reached(scorer):
    tree = Split(0, 1.5, False, leaf(5), leaf(2))
    found, why = weights(scorer, scorer.score(as_batch(["love the rain"])), Statistic.SUM, tree)
    assert [*found, why.baseline[1]] == pytest.approx([6, 0, -2, 0])


def test_the_target_is_shown_and_has_no_weight(scorer):
    scored = scorer.score(as_batch(["love the rain"]))
    scored.tokens.items["flags"][2] |= Flag.TARGET.value
    found, why = weights(scorer, scored, Statistic.SUM, leaf(1))
    assert [*found, why.baseline[1]] == pytest.approx([3, 0, 0, -1])
    assert (why.pieces[2].text, why.pieces[2].kind) == ("rain", "target")


@given(texts, st.randoms(use_true_random=False))
def test_terms_add_up_to_the_value_of_any_feature(scorer, every_feature, texts, random):
    features, scored = random.sample(every_feature, 60), scorer.score(as_batch(texts))
    terms, values = Terms(scored, scorer), FeatureSet(features).measure(scored).values
    for feature, expected in zip(features, values.T, strict=True):
        parts = np.split(terms.of(feature), scored.tokens.first)[1:-1]
        totals = np.array([part.sum() for part in parts])
        measured = ~np.isnan(expected)
        np.testing.assert_allclose(totals[measured], expected[measured], rtol=0.01, atol=0.01)


def test_each_message_is_credited_to_its_sender(scorer):
    scored, lexicon = scorer.score(as_batch(["it was not very good but I LOVE it"])), taught()
    words, styles = look_up(scored.tokens, lexicon.channels.index).T
    rows, n = lexicon.channels.rows[words].astype(float), len(words)
    sent = np.zeros((n, n, CHANNELS))  # from, to
    for i, j in np.ndindex(n, n):
        message = WordRow.ONWARD if i < j else WordRow.BACKWARD
        gates = rows[min(i, j) + 1 : max(i, j), message + 1] / OPEN_GATE
        own = rows[i, styles[i] & 1] + lexicon.channels.styles[styles[i]]
        sent[i, j] = own if i == j else rows[i, message] * gates.prod(axis=0)
    hidden = sent.sum(axis=0).clip(0)
    plain, weighted = lexicon.head[:, lexicon.ratings.index(VALENCE)].reshape(2, -1)
    slopes = np.linspace(0, 1, n, dtype=np.float32)
    worth = slopes[:, None] * (hidden > 0) * (plain / n + weighted * hidden / (hidden.sum(0) + 1))
    rated = slopes * scored.values[scorer.ratings.index(VALENCE)]
    earned = rated + handed_back(lexicon, scored.tokens, VALENCE, slopes)
    np.testing.assert_allclose(earned, (sent * worth).sum(axis=(1, 2)), atol=1e-3)


def test_handles_names_links_and_bare_punctuation_have_no_weight(model):
    why = model.explain("@united Trump was dreadful, awful... #Biden http://t.co/x")
    assert [piece.text for piece in why.pieces if any(piece.pull)] == ["was", "dreadful", "awful"]
    assert {reason.source for reason in why.reasons} <= {"was", "dreadful", "awful", ""}


def test_each_word_counts_even_when_the_model_is_sure(model):
    words = ["dreadful", "horrible", "disgusting", "vile", "atrocious", "useless"]
    whys = model.explain_many([", ".join(order) for order in permutations(words)])
    for word in words:
        pulls = [piece.pull[0] for why in whys for piece in why.pieces if piece.text == word]
        assert np.quantile(pulls, 0.25) > 0.1, word


def test_top_words_are_those_of_the_explanation(model, labelled):
    texts = labelled[0][:100]
    for words, why in zip(
        model.columns(texts, top_words=2)["sail_words"], model.explain_many(texts), strict=True
    ):
        label = why.classes.index(why.label)
        assert words == ", ".join(p.text for p in why.ranked()[:2] if p.pull[label] > 0)


def test_the_words_of_a_phrase_model_add_up():
    phrases, text, span = sail.load(task="phrase"), "lovely beach but terrible hotel", (17, 31)
    why = phrases.explain(text, span)
    total = np.sum([why.baseline, *(piece.pull for piece in why.pieces)], axis=0)
    np.testing.assert_allclose(total, phrases.decision_function([text], [span])[0], atol=1e-9)
    assert why.ranked()[0].text == "terrible"


def test_the_words_towards_a_target_add_up():
    model, text = sail.load(task="target"), "I love Acme but Zenith is dreadful"
    why = model.explain(text, target="Zenith")
    total = np.sum([why.baseline, *(piece.pull for piece in why.pieces)], axis=0)
    np.testing.assert_allclose(total, model.decision_function([text], None, "Zenith")[0], atol=1e-9)
    assert [(p.text, any(p.pull)) for p in why.pieces if p.kind == "target"] == [("Zenith", False)]
    assert why.ranked()[0].text == "dreadful"


def test_handing_back_keeps_the_total_towards_a_target():
    scorer = TokenScorer(english(), {"context": target_lexicon()}, TARGET_VALENCE)
    scored = scorer.score(as_batch(["not a very good Acme, but fine"]), Targets.of("Acme", 1))
    net = handed_back(target_lexicon(), scored.tokens, TARGET_VALENCE, np.ones(8, np.float32))
    assert abs(net.sum()) < 1e-3 < np.abs(net).max()


def test_an_explanation_from_a_batch_acts_as_if_it_held_lists(model):
    why = model.explain_many(["first", "so very dull", "last"])[1]
    assert [piece.text for piece in (why.pieces[-1], *why.pieces[:1])] == ["dull", "so"]
    with pytest.raises(IndexError):
        why.pieces[3]
    assert why.pieces == list(why.pieces)
    assert pickle.loads(pickle.dumps(why)) == why == model.explain(why.text)
