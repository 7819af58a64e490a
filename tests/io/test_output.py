import csv
import gzip
import io
import json
import os

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sail._core.errors import SailError
from sail.io import writers
from sail.io.arrow import as_json
from sail.io.schemas import to_table

FORMATS = ["jsonl", "json", "csv", "tsv", "parquet", "xlsx"]
ADDED = ["sail_label", "sail_p_negative", "sail_p_neutral", "sail_p_positive", "sail_skipped"]


def load(path):
    if path.suffix == ".parquet":
        return pq.read_table(path).to_pylist()
    if path.suffix == ".xlsx":
        header, *rows = openpyxl.load_workbook(path).active.values
        return [dict(zip(header, row, strict=True)) for row in rows]
    text = path.read_bytes().decode()
    if path.suffix == ".json":
        return json.loads(text)
    if path.suffix == ".jsonl":
        return [json.loads(line) for line in text.split("\n")[:-1]]
    separator = "," if path.suffix == ".csv" else "\t"
    return list(csv.DictReader(io.StringIO(text, newline=""), delimiter=separator))


@pytest.mark.parametrize("format", FORMATS)
def test_output_keeps_order_columns_and_ids(save, classify, small_blocks, tmp_path, format):
    texts = ['good, "very"\n😀', "bad\ttab\\", "<r>plain</r>"] * 40
    records = [{"id": 2**60 + n, "text": text} for n, text in enumerate(texts)]
    rows = load(classify(save("a.jsonl", records), tmp_path / f"out.{format}"))
    assert list(rows[0]) == ["id", "text", *ADDED]
    assert [{"id": int(row["id"]), "text": row["text"]} for row in rows] == records
    assert [row["sail_label"] for row in rows] == ["positive", "negative", "neutral"] * 40
    assert float(rows[0]["sail_p_positive"]) == 0.75


@pytest.mark.parametrize("format", FORMATS)
def test_a_tweet_never_becomes_a_formula(save, classify, read, tmp_path, format):
    texts = ["=1+1", "+1 to that", "-1+2", "@ann", "'@ann"]
    path = classify(
        save("a.jsonl", [{"text": text, "=n": "-2"} for text in texts]), tmp_path / f"o.{format}"
    )
    guard = "'" if format in ("csv", "tsv") else ""
    assert [(row["text"], row[f"{guard}=n"]) for row in load(path)] == [
        (guard + t, "-2") for t in texts
    ]
    assert read(path).texts == texts
    assert [(row["text"], row["=n"]) for row in read(path).rows] == [(t, "-2") for t in texts]
    if format == "xlsx":
        assert {cell.data_type for cell in openpyxl.load_workbook(path).active["A"]} == {"s"}


@pytest.mark.parametrize("name", ["o.parquet", "o.csv", "o.xlsx", "o.csv.gz"])
def test_fields_that_come_late_or_change_type_are_kept(
    save, classify, small_blocks, tmp_path, name
):
    early = [{"text": "a", "n": 1, "user": {"name": "ann"}, "tags": [], "none": {}}] * 30
    late = [{"text": "b", "n": "x", "user": {"age": 3}, "tags": [{"t": "y"}], "late": True}]
    path = classify(save("a.jsonl", early + late + early), tmp_path / name)
    rows = load(save("o.csv", gzip.decompress(path.read_bytes())) if name.endswith("gz") else path)
    assert list(rows[0]) == ["text", "n", "user", "tags", "none", "late", *ADDED]
    assert [row["n"] for row in rows] == ["1"] * 30 + ["x"] + ["1"] * 30
    nested = (
        ({"name": None, "age": 3}, [{"t": "y"}])
        if "parquet" in name
        else ('{"age":3}', '[{"t":"y"}]')
    )
    assert (rows[30]["user"], rows[30]["tags"]) == nested


def test_a_json_record_passes_through_byte_for_byte(save, classify, tmp_path):
    line = '{"n": 1.10, "text" : "caf\\u00e9", "big": 123456789012345678901234567890, "x": {} '
    assert (
        classify(save("a.jsonl", line + "}\r\n"), tmp_path / "o.jsonl").read_text().startswith(line)
    )


@given(
    st.lists(
        st.recursive(
            st.text(max_size=5) | st.integers(-(2**63), 2**63 - 1) | st.booleans(),
            lambda inner: (
                st.lists(inner, max_size=3) | st.dictionaries(st.text('a"\n', max_size=2), inner)
            ),
            max_leaves=6,
        ),
        min_size=1,
        max_size=2,
    )
)
def test_a_column_as_json_is_what_python_would_write(values):
    column = to_table([{"a": value} for value in [values[0], *values]])["a"].chunk(0)[1:]

    def without_nulls(value):
        if isinstance(value, dict):
            return {name: without_nulls(v) for name, v in value.items() if v is not None}
        return list(map(without_nulls, value)) if isinstance(value, list) else value

    written = [json.loads(text or "null") for text in as_json(column).to_pylist()]
    assert written == without_nulls(column.to_pylist())


@pytest.mark.parametrize("format", FORMATS)
def test_classifying_a_result_again_replaces_its_columns(save, classify, tmp_path, format):
    first = classify(save("a.csv", "id,text\n1,good\n"), tmp_path / f"first.{format}")
    assert load(classify(first, tmp_path / f"second.{format}")) == load(first)


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("content", ["", "id,text\n"])
def test_no_rows_give_a_valid_empty_file(save, classify, tmp_path, format, content):
    assert load(classify(save("a.csv", content), tmp_path / f"o.{format}")) == []


def test_what_a_worksheet_cannot_hold_is_an_error_not_a_cut(save, classify, tmp_path, monkeypatch):
    monkeypatch.setattr(writers, "SHEET_ROWS", 2)
    for content in ("a\nb\nc\n", "a" * 40_000):
        with pytest.raises(SailError, match=r"worksheet.*\.parquet"):
            classify(save("a.txt", content), tmp_path / "o.xlsx")
    assert os.listdir(tmp_path) == ["a.txt"]  # noqa: PTH208


def test_numbers_need_no_guard_and_exact_output_has_none(save, classify, tmp_path):
    numbers = ["-1", "+44", "-0,5", "-1.5e-3", "-5%"]
    path = save("a.jsonl", [{"text": text} for text in [*numbers, "@ann"]])
    for exact, reply in ((False, "'@ann"), (True, "@ann")):
        rows = load(classify(path, tmp_path / "o.csv", exact=exact))
        assert [row["text"] for row in rows] == [*numbers, reply]


class Screen(io.BytesIO):
    def isatty(self):
        return True


@pytest.fixture
def shown(monkeypatch, classify):
    def shown(texts, **options):
        monkeypatch.setenv("NO_COLOR", "1")
        monkeypatch.setattr("sys.stdout", stdout := io.TextIOWrapper(Screen()))
        classify([], None, texts=texts, **options)
        return stdout.buffer.getvalue().decode()

    return shown


def test_a_terminal_gets_aligned_columns_and_the_reason_for_no_label(shown):
    assert shown(["good\x1b[2J\nday", ""]).splitlines() == [
        "label        negative  neutral   positive  text",
        "positive     0.12      0.12      0.75      good [2J day",
        "no text                                    ",
    ]


@pytest.mark.parametrize("format", ["csv", "tsv", "jsonl", "json"])
def test_no_control_code_reaches_a_terminal(shown, format):
    screen = shown(["good \x1b[2J \x9b2J \x07 é"], format=format)
    assert r"good \u001b[2J \u009b2J \u0007 é" in screen


@pytest.mark.parametrize("format", FORMATS)
def test_a_row_without_text_keeps_its_place_and_gets_no_result(save, classify, tmp_path, format):
    rows = load(classify(save("a.csv", "id,text\n1,\n2,good\n"), tmp_path / f"o.{format}"))
    assert [[row[name] or None for name in ADDED] for row in rows[:1]] == [[None] * 4 + ["no text"]]
    assert (rows[1]["sail_label"], rows[1]["sail_skipped"] or None) == ("positive", None)


@pytest.mark.parametrize("format", ["csv", "parquet", "xlsx"])
@pytest.mark.parametrize("ids", [[2**60 + 1, 7.0], [7.5, 2**60 + 1], [3, 7.5, 2**60 + 1]])
def test_an_id_keeps_its_digits_beside_floats(save, classify, small_blocks, tmp_path, format, ids):
    groups = [[{"n": n, "user": {"id": n}, "text": "a"}] * 40 for n in ids]
    several = [save(f"{n}.jsonl", group) for n, group in enumerate(groups)]
    for files in (several, save("all.jsonl", [row for group in groups for row in group])):
        row = load(classify(files, tmp_path / f"o.{format}"))[40 * ids.index(2**60 + 1) + 39]
        assert row["n"] == str(2**60 + 1)
        assert str(2**60 + 1) in str(row["user"])


def test_typed_columns_reach_json(classify, tmp_path):
    table = {
        "text": ["a"],
        "when": pa.array([0], pa.timestamp("s")),
        "raw": [b"\xff"],
        "share": [float("nan")],
        "pairs": pa.array([[("k", 1)]], pa.map_(pa.string(), pa.int8())),
    }
    pq.write_table(pa.table(table), tmp_path / "a.parquet")
    (row,) = load(classify(tmp_path / "a.parquet", tmp_path / "o.jsonl"))
    assert row["when"].startswith("1970-01-01 00:00:00")
    assert (row["raw"], row["share"], row["pairs"]) == ("\\xff", None, [["k", 1]])
