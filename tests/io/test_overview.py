import csv

import pytest

import sail
from sail._core.errors import SailError

POSTS = """text,date
I love it,2024-07-01T23:30:00Z
,2024-07-01T10:00:00Z
Das war ein wunderbarer Abend,2024-07-01T10:00:00Z
I hate it,0001-01-01T00:00:00Z
"""


def rows_of(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def test_rows_without_a_label_are_counted_and_take_no_share(save, model, tmp_path, caplog):
    output, shares = tmp_path / "o.csv", tmp_path / "s.csv"
    options = {"model": model, "shares": shares, "by": "day", "timezone": "Europe/London"}
    outcome = sail.classify_files(save("a.csv", POSTS), output, **options)
    assert outcome == (4, {"no text": 1, "not English": 1}, [], {})
    assert "1 without a result (not English)" in caplog.text
    assert [row["sail_label"] for row in rows_of(output)] == ["positive", "", "", "negative"]
    assert {row["day"]: row["n"] for row in rows_of(shares)} == {"": "1", "2024-07-02": "1"}
    outcome = sail.classify_files(tmp_path / "a.csv", output, any_language=True, **options)
    assert outcome.skipped == {"no text": 1}


@pytest.mark.parametrize(
    ("parameter", "name"), [("shares", "s.csv"), ("shares", "s.xlsx"), ("report", "r.html")]
)
def test_shares_and_reports_replace_only_their_own_kind(save, model, tmp_path, parameter, name):
    def classify(**options):
        options |= {"model": model, parameter: tmp_path / name}
        sail.classify_files(save("a.csv", POSTS), tmp_path / "o.csv", **options)

    save(name, "my work")
    with pytest.raises(SailError, match="`force=True`"):
        classify()
    assert not (tmp_path / "o.csv").exists()
    classify(force=True)
    classify()


def test_what_was_left_out_is_returned(save, model, tmp_path):
    path = save("a.jsonl", '{"text": "a"}\n{"te')
    (problem,) = sail.classify_files(path, tmp_path / "o.csv", model=model).problems
    assert "a.jsonl, line 2" in problem
