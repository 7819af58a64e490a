"""The sentiment of tweets: fast, accurate and explained.

>>> import sail
>>> sail.load().predict(["what a great match", "so fed up with this printer"]).tolist()
['positive', 'negative']
"""

from importlib import import_module
from typing import Any

__version__ = "0.2.0"

# Names load on first use, so that `sail --help` waits for nothing and classifying does not wait
# for scikit-learn.
_HOMES = {
    "CorrelationSelector": "sail.nbtree.selector",
    "MDLDiscretizer": "sail.nbtree.discretizer",
    "Model": "sail.model",
    "NBTreeClassifier": "sail.nbtree.classifier",
    "SailClassifier": "sail.estimators",
    "SailError": "sail._core.errors",
    "SailFeatures": "sail.estimators",
    "SentiStrength": "sail.strength.scorer",
    "load": "sail.model",
    "split_hashtag": "sail.text.preprocess",
    "tokenize": "sail.text.tokenizer",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'sail' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
