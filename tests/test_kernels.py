"""The compiler's settings, and the cache of compiled kernels."""

import os
import subprocess
import sys

import numpy as np
import pytest

from sail._core.kernel import kernel

STEP = "from sail._core.kernel import step\n@step\ndef number(): return {}\n"
PROGRAM = """
from sail._core.kernel import kernel
from sail_steps import number
@kernel
def answer(): return number()
print(answer(), "cached" if answer.stats.cache_hits else "compiled")
"""


@pytest.fixture
def run(tmp_path):
    """Run a kernel where nothing can be written beside the code, nor in the home folder."""
    (tmp_path / "program.py").write_text(PROGRAM)
    (tmp_path / "sail_steps.py").write_text(STEP.format(1))
    (tmp_path / "temporary").mkdir(mode=0o700)
    blocked = tmp_path / "__pycache__"
    blocked.touch()  # A file in a folder's place stops even the administrator.
    places = {"HOME": blocked, "XDG_CACHE_HOME": blocked, "TMPDIR": tmp_path / "temporary"}
    environment = os.environ | {"NUMBA_CACHE_DIR": ""} | {k: str(v) for k, v in places.items()}
    command = [sys.executable, str(tmp_path / "program.py")]
    return lambda: subprocess.run(
        command, env=environment, capture_output=True, text=True, check=True
    )


@pytest.mark.skipif(sys.platform == "win32", reason="Windows always has a home folder.")
def test_a_read_only_install_compiles_once_for_each_version_of_its_steps(run, tmp_path):
    assert run().stdout == "1 compiled\n"
    assert run().stdout == "1 cached\n"
    (tmp_path / "sail_steps.py").write_text(STEP.format(2))
    assert run().stdout == "2 compiled\n"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows always has a home folder.")
def test_a_folder_that_others_can_write_to_is_not_a_cache(run, tmp_path):
    shared = tmp_path / "temporary" / f"sail-kernels-{os.geteuid()}"
    shared.mkdir()
    shared.chmod(0o777)
    result = run()
    assert result.stdout == "1 compiled\n"
    assert "Set NUMBA_CACHE_DIR" in result.stderr
    assert not list(shared.iterdir())


@kernel
def last_and_chosen(numbers, row, column):
    return numbers[-1, -1], numbers[row][-1], numbers[row, column]


def test_a_constant_index_still_counts_from_the_end():
    assert last_and_chosen(np.arange(6).reshape(2, 3), 0, np.int32(1)) == (5, 2, 1)
