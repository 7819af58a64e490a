import pytest

from sail._core.errors import SailError
from sail.strength.model import StrengthModel
from sail.strength.rules import Rules, parse

PAPER_EXAMPLES = [
    ("xx", 2, -1),
    ("xxx", 2, -1),
    ("xxxxx", 3, -1),
    ("x", 1, -1),
    ("Just showin love 2 ur page", 3, -1),
    ("I love you", 3, -1),
    ("I miss you", 2, -2),
    ("happily", 3, -1),
    ("very happy", 4, -1),
    ("extremely happy", 5, -1),
    ("some love", 2, -1),
    ("not happy", 1, -3),
    ("not very happy", 1, -4),
    ("a loooong time", 2, -1),
    ("Hey!!!", 2, -1),
    ("Hi!!!", 2, -1),
    ("HEY U HAVE TWO FRIENDS!!", 2, -1),
    ("Loser", 1, -2),
    ("Loser!!!", 2, -3),
    ("are you angry?", 1, -1),
    ("Do you hate Tony?", 1, -1),
    ("whats up?", 2, -1),
    ("you rock!!!", 5, -1),
    ("do you listen to rock music?", 1, -1),
]
OTHER_CASES = [
    ("", 1, -1),
    ("it happened", 1, -1),
    ("not bad", 2, -1),
    ("not, happy", 3, -1),
    ("not that happy", 3, -1),
    ("not\nhappy", 3, -1),
    ("very much happy", 3, -1),
    ("DON’T love", 1, -3),
    ("not :)", 2, -1),
    ("very very extremely happy!!!", 5, -1),
    ("niice", 2, -1),
    ("goood", 2, -1),
    ("gooood", 3, -1),
    ("niicee", 3, -1),
    ("hoop", 1, -1),
    ("sooooo bad", 1, -2),
    ("sad. Are you angry?", 1, -3),
    ("why so sad?", 1, -1),
    ("what a loser", 1, -2),
    ("what a loser.", 1, -2),
    ("love it but hate you", 3, -4),
    ("loser of the year!!!", 2, -2),
    ("nice work team!!!", 3, -1),
    ("fed up", 1, -3),
    ("so fed up here", 1, -5),
    ("fed\nup", 1, -1),
    ("not fed up", 3, -1),
    ("good bye", 1, -1),
    ("u rock", 4, -1),
    ("youuuu rockkkk", 5, -1),
    ("vry nice", 3, -1),
    ("ily", 3, -1),
    ("nvb", 1, -1),
    ("XD", 2, -1),
    ("xd", 1, -1),
    ("XP xp", 2, -2),
    (":))", 2, -1),
    ("oh %-(", 1, -2),
    ("5% - (net)", 1, -1),
    ("@love http://hate.com/sad", 1, -1),
]


@pytest.mark.parametrize(("text", "positive", "negative"), PAPER_EXAMPLES + OTHER_CASES)
def test_the_papers_rules_give_these_strengths(paper, text, positive, negative):
    assert paper().predict([text]).tolist() == [[positive, negative]]


@pytest.mark.parametrize(
    ("typed", "standard"),
    [
        ("hellllloooo", "hello"),
        ("helllo", "hello"),
        ("niice", "nice"),
        ("nnice", "nice"),
        ("hoop", "hoop"),
        ("skiing", "skiing"),
    ],
)
def test_spelling_is_corrected_as_in_the_paper(paper, typed, standard):
    for model in (paper(), StrengthModel.bundled()):
        steps = model.trace_many([typed])[0].words
        assert (steps[0].read_as if steps else typed) == standard


def test_a_double_stays_if_cutting_it_makes_no_standard_word():
    assert StrengthModel.bundled().trace_many(["baaz"])[0].words == []


SWITCHES = [
    ("wildcards", False, "happily", (3, -1), (1, -1)),
    ("long_runs", False, "niiiice", (3, -1), (2, -1)),
    ("rare_doubles", False, "zuuk is a looooser zhhuuk", (2, -3), (1, -3)),
    ("dictionary_doubles", False, "nnice", (2, -1), (1, -1)),
    ("slang", False, "luv", (3, -1), (1, -1)),
    ("idioms", False, "fed up", (1, -3), (1, -1)),
    ("emoticons", False, ":(", (1, -2), (1, -1)),
    ("emoji", True, "😍 🤦‍♀️", (1, -1), (4, -2)),
    ("emoji", True, "👍🏽", (1, -1), (2, -1)),
    ("hashtags", True, "#Happy", (1, -1), (3, -1)),
    ("miss", False, "miss you", (2, -2), (1, -2)),
    ("boosters", False, "very bad", (1, -3), (1, -2)),
    ("negation", False, "not good", (1, -2), (2, -1)),
    ("negation_reach", 1, "not that good", (2, -1), (1, -2)),
    ("negated_positive", 0.5, "not happy", (1, -3), (1, -2)),
    ("negated_negative", 0, "not sad", (3, -1), (1, -1)),
    ("repeated_letters", False, "saaaad", (1, -4), (1, -3)),
    ("emphasised_neutral", False, "heyyy", (2, -1), (1, -1)),
    ("capitals", True, "SAD", (1, -3), (1, -4)),
    ("consecutive", False, "happy love", (4, -1), (3, -1)),
    ("exclamation", False, "hey!", (2, -1), (1, -1)),
    ("single_exclamation", True, "nice!", (2, -1), (3, -1)),
    ("repeated_punctuation", False, "nice?!", (3, -1), (2, -1)),
    ("punctuation_reach", 2, "bad old day!!", (2, -2), (2, -3)),
    ("questions", False, "are you angry?", (1, -1), (1, -3)),
    ("over_words", "mean", "nice, you rock", (4, -1), (3, -1)),
    ("over_sentences", "mean", "I love it. It is red", (3, -1), (2, -1)),
    ("accumulation", 1, "love and love", (3, -1), (4, -1)),
    ("opposition", 0.5, "nice but sad", (2, -3), (1, -3)),
    ("dilution", 1, "love" + " it" * 79, (3, -1), (2, -1)),
]


@pytest.mark.parametrize(("rule", "value", "text", "before", "after"), SWITCHES)
def test_each_switch_changes_what_it_names(paper, rule, value, text, before, after):
    assert tuple(paper().predict([text])[0]) == before
    assert tuple(paper(**{rule: value}).predict([text])[0]) == after


def test_every_rule_has_a_case_above():
    assert {case[0] for case in SWITCHES} == set(vars(Rules()))


def test_rules_are_read_as_people_type_them():
    rules = Rules().changed(parse(["Questions = ON", "over-words=mean", "boosters=0,25"]))
    assert (rules.questions, rules.over_words, rules.boosters) == (1, "mean", 0.25)


@pytest.mark.parametrize(
    "change", ["nonsense=1", "boosters=-1", "boosters=nan", "idioms=0.5", "over_words=sum", "miss"]
)
def test_a_bad_rule_is_named(change):
    with pytest.raises(SailError, match=change.partition("=")[0]):
        Rules().changed(parse([change]))
