import os
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("name", ["classify", "lexicon", "sarcasm", "shares", "train"])
def test_a_notebook_is_saved_without_outputs_and_draws_a_plot(name, monkeypatch):
    if name == "lexicon":
        pytest.importorskip("gensim")
    monkeypatch.delenv("SAIL_DATA", raising=False)
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)
    notebook = nbformat.read(ROOT / f"notebooks/{name}.ipynb", as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    NotebookClient(notebook).execute(cwd=ROOT / "notebooks")
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert any("image/png" in output.get("data", ()) for output in outputs)
