import os
import subprocess
import sys
from pathlib import Path

from sail._core.bundled import MODELS


def test_no_text_and_no_model_makes_a_kernel_leave_its_arrays(tmp_path):
    checked = {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(tmp_path)}
    root = Path(__file__).parent.parent
    models = [MODELS / "polarity.sail", *sorted(root.glob("tests/released/format-2*.sail"))]
    command = [sys.executable, "-m", "tests.fuzz", *models]
    done = subprocess.run(
        command, cwd=root, env=os.environ | checked, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
