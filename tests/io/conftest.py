import json
import logging
from types import SimpleNamespace

import pytest

import sail
from sail.io.reader import read_posts
from sail.io.rows import ReadLog, ReadOptions
from sail.io.sources import find_sources
from tests.io.stand_in import StandIn


@pytest.fixture(autouse=True)
def _notes_reach_caplog(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("sail"), "propagate", True)
    caplog.set_level(logging.INFO, "sail")


@pytest.fixture
def save(tmp_path):
    """Write bytes, a text, or a list of records as JSON Lines."""

    def save(name, content):
        if isinstance(content, list):
            content = "".join(json.dumps(record) + "\n" for record in content)
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def read():
    def read(path, **choices):
        log = ReadLog("file")
        batches = [
            rows
            for source in find_sources(path, log)
            for rows in read_posts(source, ReadOptions(**choices), log)
        ]
        return SimpleNamespace(
            texts=[text for rows in batches for text in rows.texts.to_pylist()],
            rows=[row for rows in batches for row in rows.whole().to_pylist()],
            errors=[note for level, note in log.notes if level == logging.ERROR],
            log=log,
        )

    return read


@pytest.fixture
def classify():
    def classify(files, output, score=None, digest="stand-in", n_jobs=2, **options):
        model = StandIn()
        model.digest, model.columns = digest, score or model.columns
        sail.classify_files(files, output, model=model, n_jobs=n_jobs, **options)
        return output

    return classify


@pytest.fixture
def small_blocks(monkeypatch):
    """A few hundred bytes at a time, so that a small file crosses many block boundaries."""
    monkeypatch.setattr("sail.io.sources.BLOCK_BYTES", 400)
