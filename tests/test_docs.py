"""Every example in the manual runs as written."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
NEEDS_MORE = re.compile(r"\$SAIL_DATA|scripts\.|pip install")  # outside data, or hours


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, tmp_path):
    shutil.copytree(ROOT / "samples", tmp_path / "samples")
    blocks = re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)
    blocks = [(language, code) for language, code in blocks if not NEEDS_MORE.search(code)]
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for language, command in {
        "sh": ["bash", "-euo", "pipefail"],
        "python": [sys.executable],
    }.items():
        script = "\n".join(code for own, code in blocks if own == language)
        done = subprocess.run(
            [*command, "-c", script],
            cwd=tmp_path,
            env=os.environ | {"PATH": path},
            capture_output=True,
            text=True,
            input="",
        )
        assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text("utf-8"), flags=re.S)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
