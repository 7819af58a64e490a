import csv
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import sail

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of outside corpora and lexica."""
    if not os.environ.get("SAIL_DATA"):
        pytest.skip("SAIL_DATA is not set")
    return Path(os.environ["SAIL_DATA"])


@pytest.fixture(scope="session")
def model():
    return sail.load()


@pytest.fixture(scope="session")
def labelled():
    """The texts and labels of the project's own sample."""
    with (Path(__file__).parent.parent / "samples/labelled.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    return [row["text"] for row in rows], [row["label"] for row in rows]
