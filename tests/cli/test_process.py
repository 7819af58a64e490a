"""The command as a real process, with a stand-in for the model."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path
from subprocess import PIPE

import pytest

from sail._core.errors import SailError
from sail.cli._process import _one_line, with_options

ROOT = Path(__file__).parents[2]
CLASSIFY = [sys.executable, "-m", "tests.io.stand_in", "classify"]

pytestmark = pytest.mark.skipif(os.name == "nt", reason="uses signals")


def start(*arguments):
    command = [*CLASSIFY, *map(str, arguments)]
    return subprocess.Popen(command, cwd=ROOT, stdin=PIPE, stdout=PIPE, stderr=PIPE, bufsize=0)


def python(code):
    return subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)


def test_help_imports_nothing_heavy():
    result = python(
        "import sys, sail.cli\n"
        "sys.argv = ['sail', 'classify', '--help']\n"
        "try: sail.cli.main()\n"
        "finally: print({'numpy', 'numba', 'pyarrow'} & set(sys.modules), file=sys.stderr)"
    )
    assert "--text-column" in result.stdout
    assert result.stderr == "set()\n"


def test_compiling_is_announced_once():
    result = python(
        "import numba\n"
        "from sail.cli._process import announce_compiling, running\n"
        "with running():\n"
        "    announce_compiling()\n"
        "    numba.njit(lambda: 1)(), numba.njit(lambda: 2)()"
    )
    assert result.stderr == "sail: compiling, first run only\n"


def test_an_error_is_one_line(tmp_path):
    process = start(tmp_path / "missing.csv")
    _, errors = process.communicate()
    assert errors.decode() == f"sail: {tmp_path}/missing.csv: No such file or directory.\n"
    assert process.returncode == 1


@pytest.mark.parametrize(
    ("error", "line"),
    [
        (MemoryError(), "Out of memory: give sail more, or use fewer --jobs"),
        (RuntimeError("can't start new thread"), "Out of memory"),
        (ModuleNotFoundError(name="gensim.models"), "This command needs gensim"),
        (
            SailError("Use `label_map='0=no'` or `force=True`."),
            "Use --label-map '0=no' or --force.",
        ),
    ],
)
def test_an_error_names_its_cause_and_the_commands_options(error, line):
    assert with_options(_one_line(error)).startswith(line)


def test_running_out_of_memory_is_one_line():
    result = python("from sail.cli._process import running\nwith running(): bytes(1 << 60)")
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)


def test_each_line_is_answered_as_it_comes_and_damage_sets_the_status():
    with start() as process:
        for text, label in (("good", "positive"), ("bad", "negative"), ("so so", "neutral")):
            process.stdin.write(json.dumps({"text": text}).encode() + b"\n")
            assert json.loads(process.stdout.readline())["sail_label"] == label
        _, errors = process.communicate(b'{"text": "cut')
    assert b"standard input, line 4" in errors
    assert process.returncode == 3


def test_a_closed_pipe_is_quiet(tmp_path):
    (tmp_path / "a.txt").write_text("good\n" * 20_000)
    with start(tmp_path / "a.txt") as process:
        assert b"positive" in process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_is_quiet_and_leaves_the_earlier_result(tmp_path, number):
    output = tmp_path / "out.jsonl"
    output.write_text("earlier")
    with start("-o", output, "--force") as process:
        process.stdin.write(
            (b"good " * 99 + b"\n") * 1000
        )  # more than a pipe holds: sail is reading
        process.send_signal(number)
        assert process.stderr.read() == b""
    assert process.returncode in (128 + number, -signal.SIGKILL)
    assert output.read_text() == "earlier"
    assert number == signal.SIGKILL or list(tmp_path.iterdir()) == [output]
