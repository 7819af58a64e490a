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
from sail.batch.job import Job
from sail.io import writers
from sail.io.arrow import as_json
from sail.io.schemas import to_table
from tests.io.stand_in import StandIn

FORMATS = ["jsonl", "json", "csv", "tsv", "parquet", "xlsx"]
ADDED = ["sail_label", "sail_p_negative", "sail_p_neutral", "sail_p_positive"]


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
    texts = ["=1+1", "+1", "-1", "@ann"]
    path = classify(
        save("a.jsonl", [{"text": text, "=n": "-2"} for text in texts]), tmp_path / f"o.{format}"
    )
    guard = "'" if format in ("csv", "tsv") else ""
    assert [(row["text"], row[f"{guard}=n"]) for row in load(path)] == [
        (guard + t, "-2") for t in texts
    ]
    assert read(path).texts == texts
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
    column = to_table([{"a": value} for value in [values[0], *values]], ["a"])["a"].chunk(0)[1:]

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


def test_a_terminal_gets_aligned_columns_and_no_control_codes(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    job, screen = Job(StandIn().columns, ()), io.BytesIO()
    with writers.terminal(screen) as write:
        write(job.scored(job.given(["good\x1b[2J\nday"])))
    assert screen.getvalue().decode().splitlines() == [
        "label     negative  neutral   positive  text",
        "positive  0.12      0.12      0.75      good [2J day",
    ]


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
