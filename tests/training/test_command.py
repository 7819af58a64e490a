import json
import subprocess
import sys
from pathlib import Path

import pytest

SAMPLE = Path(__file__).parents[2] / "samples/labelled.csv"


def sail(*arguments):
    command = [sys.executable, "-m", "sail", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


def test_a_headerless_file_trains_and_tests(labelled, tmp_path):
    rows = [(t.replace(",", "").replace('"', ""), y[:3]) for t, y in zip(*labelled, strict=True)]
    data, model = tmp_path / "mine.csv", tmp_path / "mine.sail"
    data.write_text("".join(f"{t},{y}\n" for t, y in rows[:90] if y != "neu"), "utf-8")
    assert "Cross-validated: macro_recall" in sail("train", data, "-o", model).stdout
    assert json.loads(sail("evaluate", data, "-m", model, "--json").stdout)[0]["accuracy"] > 0.8


@pytest.mark.parametrize("output", ["data.csv", "missing/m.sail", "."])
def test_a_model_never_replaces_other_files(tmp_path, output):
    (tmp_path / "data.csv").write_bytes(SAMPLE.read_bytes())
    done = sail("train", tmp_path / "data.csv", "-o", tmp_path / output)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert (tmp_path / "data.csv").read_bytes() == SAMPLE.read_bytes()
