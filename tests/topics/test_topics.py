"""Topics through Python and the command, on a dump in which they are planted."""

import csv
import json
from collections import Counter

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

import sail
from sail.analysis.topics.finder import TopicFinder
from sail.analysis.topics.result import behind
from sail.analysis.topics.sample import distinct_sample
from sail.cli import app


@pytest.fixture
def texts(dump):
    return [row["text"] for row in dump]


@pytest.fixture
def file(dump, tmp_path):
    path = tmp_path / "posts.jsonl"
    rows = [*dump, dump[0] | {"text": "", "planted": None}]
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def sail_topics(*arguments):
    result = CliRunner().invoke(app, ["topics", *map(str, arguments)], catch_exceptions=False)
    return result.stdout


def test_the_planted_topics_are_found_counted_and_ordered(dump, texts, model):
    found = {topic["topic"]: topic for topic in sail.topics(texts, model=model)}
    planted = Counter(row["planted"] for row in dump)
    assert {name: found[name]["n"] for name in planted} == planted
    assert found["keyboard"]["share_positive"] > 0.8 < found["battery life"]["share_negative"]
    negative = [topic["n_negative"] for topic in found.values()]
    assert negative == sorted(negative, reverse=True)
    for topic in found.values():
        assert len(set(topic["examples"]) & set(texts)) == 3
        assert all(any(term in text for term in topic["terms"]) for text in topic["examples"])


def test_a_post_may_praise_one_topic_and_blame_another(model):
    texts = [
        "I love the screen, but the battery is awful",
        "Awful battery, though I love the screen",
    ]
    texts += ["I love this screen", "lovely screen", "I hate the battery"]
    found = {topic["topic"]: topic for topic in sail.topics(texts, model=model)}
    assert (found["screen"]["n_positive"], found["battery"]["n_negative"]) == (4, 3)


def test_a_topic_that_is_bad_in_itself_is_not_hidden_from_the_model(model):
    (outage,) = sail.topics(["another outage", "the third outage this week"], model=model)
    assert outage["share_negative"] == 1


def test_your_own_model_gives_each_topic_its_posts_labels(dump, texts, model):
    own = model.with_words({"keyboard": -4, "keyboards": -4})
    planted = [row["text"] for row in dump if row["planted"] == "keyboard"]
    (keyboard,) = (each for each in sail.topics(texts, model=own) if each["topic"] == "keyboard")
    assert keyboard["n_negative"] == (own.predict(planted) == "negative").sum()


def test_copies_are_counted_but_make_no_topic(texts, model):
    before = sail.topics(texts, model=model)
    after = sail.topics(texts + ["RT @ann: my giraffe hates the keyboard"] * 500, model=model)
    counts = [Counter({topic["topic"]: topic["n"] for topic in each}) for each in (before, after)]
    assert counts[1] - counts[0] == {"keyboard": 500}


def test_posts_beyond_the_sample_are_counted_however_they_are_cut_up(
    dump, texts, model, monkeypatch
):
    monkeypatch.setattr("sail.analysis.topics.sample.SAMPLE_BYTES", 15_000)
    results = []
    for size in (37, 1000):
        finder = TopicFinder(model)
        for start in range(0, len(texts), size):
            some = texts[start : start + size]
            finder.add(pa.array(some), model.predict_proba(some))
        results.append(finder.topics())
    assert results[0] == results[1]
    assert results[0][0]["n"] == sum(row["planted"] == results[0][0]["topic"] for row in dump)


def test_the_sample_is_bounded(texts, monkeypatch):
    monkeypatch.setattr("sail.analysis.topics.sample.SAMPLE_BYTES", 5000)
    table = pa.table({"text": texts})
    sample = distinct_sample([table] * 3, table.schema)["text"].to_pylist()
    assert 4900 < sum(map(len, sample)) <= 5000
    assert len(set(sample)) == len(sample)


def test_a_spike_is_a_trend_and_lies_behind_its_day(file, model):
    found = sail.topics_from_files(file, model=model, by=["day", "region"])
    trends = {topic["topic"]: topic["trend"] for topic in found}
    assert (trends["app"], trends["keyboard"]) == ("rising", "steady")
    peaks = {topic["topic"]: topic["peak"] for topic in found if topic["peak"]}
    assert peaks == {"app": "2025-03-08"}
    assert behind(found, "day", "2025-03-08", "negative") == ["app"]
    assert behind(found, "day", "2025-03-04", "negative") == []
    for topic in found:
        assert sum(group["n"] for group in topic["by"]["region"].values()) == topic["n"]


@pytest.mark.parametrize("seed", range(3))
def test_dates_drawn_at_random_give_no_trend_or_peak(texts, model, seed):
    days = np.random.default_rng(seed).geometric(0.1, len(texts)).astype("datetime64[D]")
    dates = pa.array(days.astype("datetime64[s]"), mask=np.arange(len(texts)) % 9 == 0)
    finder = TopicFinder(model)
    finder.add(pa.array(texts), model.predict_proba(texts), dates=dates)
    assert {(topic["trend"], topic["peak"]) for topic in finder.topics()} == {("steady", None)}


def test_the_command_prints_what_python_returns(file, model):
    printed = json.loads(sail_topics(file, "--json", "--by", "region", "--top", 2))
    assert printed == sail.topics_from_files(file, model=model, by="region", top=2)
    assert len(printed) == 2
    table = sail_topics(file, "--by", "region")
    assert all(word in table for word in ("battery life", "rising", "north"))


def test_each_post_is_written_with_its_topics(file, tmp_path, model):
    for _ in range(2):  # The second run replaces the first one's result.
        sail.topics_from_files(file, tmp_path / "out.csv", model=model)
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as written:
        *rows, empty = csv.DictReader(written)
    assert len(rows) == 760
    assert all(row["planted"] in row["sail_topics"].split(", ") for row in rows)
    assert (empty["sail_skipped"], empty["sail_topics"]) == ("no text", "")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": "city"}, "region"),
        ({"top": 0}, "1 or more"),
        ({"output": "out.doc"}, "extensions"),
        ({"output": "posts.jsonl", "force": True}, "one of the inputs"),
    ],
)
def test_mistakes_are_named(file, model, monkeypatch, options, message):
    monkeypatch.chdir(file.parent)
    with pytest.raises(sail.SailError, match=message):
        sail.topics_from_files(file, model=model, **options)


WORDS = "the battery batteries died cold soup not @shop #soup . , 's 😀 que 5 \n".split(" ")


@given(st.lists(st.none() | st.lists(st.sampled_from(WORDS), max_size=8).map(" ".join), max_size=9))
def test_counts_agree_with_the_topics_assigned(model, texts):
    found = sail.topics(texts, model=model)
    judged = np.equal(model.columns(texts)["sail_skipped"], None)
    assigned = [own for own, keep in zip(found.assign(texts), judged, strict=True) if keep]
    counts = Counter(name for own in assigned for name in own)
    assert {topic["topic"]: topic["n"] for topic in found} == counts
    assert len(counts) == len(found)
