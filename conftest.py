"""gensim has no wheel for Python 3.14, so what needs it is skipped there."""

from importlib.util import find_spec

import pytest

if not find_spec("gensim"):
    collect_ignore_glob = [
        "sail/features/similarity/*",
        "sail/lexicon/build/*",
        "sail/workflows/lexicon.py",
        "tests/lexicon/test_building.py",
        "tests/similarity/*",
    ]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    try:
        return (yield)
    except ModuleNotFoundError as error:
        if (error.name or "").startswith("gensim"):
            pytest.skip("gensim is not installed")
        raise
