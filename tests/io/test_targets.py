"""Targets, the rating and sentences in result files."""

import json

import pyarrow.parquet
import pytest

import sail
from sail.io.ownership import kind_of
from sail.io.sources import Source

POSTS = [
    {"id": 1, "text": "Delta is great, UAL is terrible", "airline": "ual"},
    {"id": 2, "text": "what a lovely morning", "airline": "Delta"},
    {"id": 3, "text": "so fed up with #Delta", "airline": None},
]
TEXTS = [post["text"] for post in POSTS]
ABOUT = ["Delta", "United=@united, UAL"]


@pytest.fixture(scope="module")
def towards():
    return sail.load(task="target")


@pytest.fixture
def rows(tmp_path, towards):
    def rows(files, **options):
        model = towards if {"about", "target_column"} & {*options} else None
        sail.classify_files(files, tmp_path / "out.jsonl", **{"model": model} | options)
        return list(map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines()))

    return rows


def test_each_row_is_judged_towards_its_own_target(save, rows, towards):
    first, second, third = rows(save("a.jsonl", POSTS), target_column="Airline", scale=5)
    expected = towards.columns(TEXTS[:2], targets=["UAL", "Delta"], scale=5)
    for name in ("sail_label", "sail_p_positive", "sail_score", "sail_rating"):
        assert [first[name], second[name]] == pytest.approx(expected[name].tolist())
    assert (third["sail_skipped"], third["sail_rating"]) == ("no target", None)


@pytest.mark.parametrize("about", [ABOUT, {"Delta": [], "United": "UAL"}])
def test_about_adds_columns_where_a_post_names_the_target(save, rows, towards, about):
    found = rows(save("a.jsonl", POSTS), about=about)
    assert [row["sail_label"] for row in found] == towards.whole_text.predict(TEXTS).tolist()
    for name, written, named in (("Delta", "Delta", (0, 2)), ("United", "UAL", (0,))):
        expected = towards.columns(TEXTS, targets=written)
        for suffix, column in (("", "sail_label"), ("_score", "sail_score")):
            wanted = [expected[column][row] if row in named else None for row in range(3)]
            assert [row[f"sail_about_{name}{suffix}"] for row in found] == pytest.approx(wanted)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"about": [""]}, "empty name"),
        ({"about": "=UAL"}, "empty name"),
        ({"about": ["United=UA", "Ukraine=#ua"]}, "'#ua' to two targets, United and Ukraine"),
        ({"about": ["Delta", "delta"]}, "two targets"),
        ({"about": ["Delta,United"]}, "several names"),
        ({"about": ["credit", "credit_score"]}, "share a column"),
        ({"about": [None]}, "takes names"),
        ({"target_column": "shop"}, "no column 'shop'"),
        ({"scale": 3}, "only scale is 5"),
    ],
)
def test_wrong_targets_are_named(save, rows, options, message):
    with pytest.raises(sail.SailError, match=message):
        rows(save("a.jsonl", POSTS), **options)


@pytest.mark.parametrize(
    ("target", "text", "reason"),
    [
        ("NA", "what a day", "no target"),
        ("NA", "The NA servers are down", None),
        (" ", "what a day", "no target"),
        ("word " * 60, "what a day", "no target"),
    ],
    ids=["missing", "a name", "blank", "too long"],
)
def test_a_cell_that_is_no_name_costs_only_its_own_row(save, rows, target, text, reason):
    path = save("a.csv", f"text,airline\n{text},{target}\nDelta is great,Delta\n")
    assert [row["sail_skipped"] for row in rows(path, target_column="airline")] == [reason, None]


def test_the_first_records_may_lack_the_key_of_the_target(save, rows):
    found = rows(save("a.jsonl", [{"text": "x" * 1000}] * 100 + POSTS), target_column="airline")
    assert [row["sail_skipped"] for row in found[99:]] == ["no target", None, None, "no target"]


def test_a_list_of_targets_is_refused(save, rows):
    with pytest.raises(sail.SailError, match="a row has one target"):
        rows(save("a.jsonl", [{"text": "Delta is great", "of": ["Delta"]}]), target_column="of")


def test_one_string_is_one_text(rows):
    assert [row["text"] for row in rows((), texts="so good")] == ["so good"]


@pytest.mark.parametrize("options", [{"about": ABOUT}, {"target_column": "airline", "scale": 5}])
def test_a_dask_dataframe_gets_what_a_file_gets(save, rows, towards, options):
    import pandas as pd

    frame = pytest.importorskip("dask.dataframe").from_pandas(pd.DataFrame(POSTS), npartitions=3)
    lazy = sail.classify_frame(frame, model=towards, **options)
    found = lazy.compute(scheduler="sync")
    assert list(lazy.dtypes) == list(found.dtypes)
    records = json.loads(found.to_json(orient="records"))
    for record, row in zip(records, rows(save("a.jsonl", POSTS), **options), strict=True):
        assert record["sail_skipped"] == row["sail_skipped"]
        assert row["sail_skipped"] or record == pytest.approx(row)


def test_the_model_must_suit_the_targets(save, rows, model, towards):
    with pytest.raises(sail.SailError, match="need a target model"):
        rows(save("a.jsonl", POSTS), about="Delta", model=model)
    with pytest.raises(sail.SailError, match="needs targets"):
        rows(save("a.jsonl", POSTS), model=towards)


def test_a_folder_is_done_again_for_other_targets_only(save, tmp_path, towards, caplog):
    files = [save(f"in/{name}.jsonl", POSTS) for name in "ab"]
    for about, n_skips in (("Delta", 0), ("Delta", 1), ("Delta=DL", 1)):
        sail.classify_files(files, f"{tmp_path}/out/", model=towards, about=about)
        assert caplog.text.count("already done") == n_skips


@pytest.mark.parametrize("format", ["csv", "parquet", "xlsx", "json"])
@pytest.mark.parametrize("posts", [POSTS, POSTS[1:2]], ids=["named", "never named"])
def test_every_format_holds_the_columns_and_is_known_again(
    save, read, tmp_path, towards, format, posts
):
    output = tmp_path / f"out.{format}"
    files = [save("a.jsonl", posts), save("empty.csv", "id,text,airline\n")]
    options = {"about": ABOUT, "target_column": "airline", "scale": 5, "sentences": True}
    sail.classify_files(files, output, model=towards, **options)
    assert kind_of(Source(output)) == "result"
    assert read(output).texts == [post["text"] for post in posts]
    if format == "parquet":
        schema = pyarrow.parquet.read_schema(output)
        assert schema.field("sail_about_United").type == pyarrow.string()
        assert pyarrow.types.is_floating(schema.field("sail_about_United_score").type)


def test_an_earlier_rating_goes_with_the_earlier_label(save, rows):
    again = rows(save("b.jsonl", rows(save("a.jsonl", POSTS), scale=5)))
    assert "sail_rating" not in again[0]


def test_each_sentence_gets_a_row_with_its_offsets(save, rows, model):
    texts = ["Café was lovely 😍! It\\u2019s not good &amp; late.", "", "Fine"]
    path = save("a.csv", "id,text\n" + "".join(f"{n},{text}\n" for n, text in enumerate(texts)))
    found = rows(path, sentences=True)
    assert [row["id"] for row in found] == ["0", "0", "1", "2"]
    assert all(r["text"][r["sail_start"] : r["sail_end"]] == r["sail_sentence"] for r in found)
    expected = model.predict_proba(["Café was lovely 😍!", "It’s not good & late."])[:, 0]
    assert [row["sail_p_negative"] for row in found[:2]] == pytest.approx(expected)
    assert found[2]["sail_skipped"] == "no text"


def test_a_long_post_is_not_repeated_beside_every_sentence(save, rows, monkeypatch):
    monkeypatch.setattr("sail.io.sentences.BLOCK_BYTES", 100_000)
    long = "This is one sentence. " * 500
    posts = [{"id": 1, "text": long}, {"id": 2, "text": "Good. Bad."}]
    found = rows(save("a.jsonl", posts), sentences=True)
    assert [row["text"] for row in found] == [long, *[None] * 499, "Good. Bad.", "Good. Bad."]
    assert [row["id"] for row in found] == [1] * 500 + [2] * 2
    assert {row["sail_sentence"] for row in found[:500]} == {"This is one sentence."}


@pytest.mark.parametrize("again", [{}, {"sentences": True}])
@pytest.mark.parametrize("post", [{}, {"id_str": "1"}], ids=["table", "dump"])
def test_a_result_by_sentence_is_read_by_sentence(save, rows, post, again):
    first = rows(save("a.jsonl", [post | {"text": "I love it! The end is awful."}]), sentences=True)
    assert len(first) == 2
    assert rows(save("b.jsonl", first), **again) == first
