import os
import subprocess
import sys
from pathlib import Path

from sail._core.bundled import MODELS


def test_no_text_and_no_model_makes_a_kernel_leave_its_arrays(tmp_path):
    checked = {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(tmp_path)}
    command = [sys.executable, "-m", "tests.fuzz", MODELS / "polarity.sail"]
    root = Path(__file__).parent.parent
    done = subprocess.run(
        command, cwd=root, env=os.environ | checked, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
