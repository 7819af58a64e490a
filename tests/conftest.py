import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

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
