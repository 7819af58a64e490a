import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from sail.cli import app

SAMPLES = Path(__file__).parents[2] / "samples"


@pytest.fixture
def sail(tmp_path, monkeypatch):
    """Runs the command in a folder that holds the samples. With --json, parses its output."""
    shutil.copytree(SAMPLES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)

    def run(*arguments, input=None):
        result = CliRunner().invoke(app, arguments, input, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout) if "--json" in arguments else result.stdout

    return run
