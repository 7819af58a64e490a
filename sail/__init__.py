"""The sentiment of tweets: fast, accurate and explained.

>>> import sail
>>> sail.load().predict(["what a great match", "so fed up with this printer"]).tolist()
['positive', 'negative']
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.3.0"

# Each name is imported on first use, so that `sail --help` waits for nothing and classifying does
# not wait for scikit-learn. Type checkers read the imports, and a test keeps the two lists alike.
if TYPE_CHECKING:
    from sail._core.errors import SailError as SailError
    from sail.analysis.drivers import drivers as drivers
    from sail.analysis.shares import class_shares as class_shares
    from sail.estimators import SailClassifier as SailClassifier
    from sail.estimators import SailFeatures as SailFeatures
    from sail.evaluation.ablation import ablate as ablate
    from sail.evaluation.evaluation import Evaluation as Evaluation
    from sail.evaluation.evaluation import evaluate as evaluate
    from sail.evaluation.scores import compare as compare
    from sail.evaluation.scores import score as score
    from sail.io.labelled import read_labelled as read_labelled
    from sail.lexicon.build.corpus import Corpus as Corpus
    from sail.lexicon.build.domain import domain_lexicon as domain_lexicon
    from sail.lexicon.build.emotiword import emotiword_lexicon as emotiword_lexicon
    from sail.lexicon.build.pmi import pmi_lexicon as pmi_lexicon
    from sail.lexicon.build.vectors import train_vectors as train_vectors
    from sail.lexicon.lexicon import Lexicon as Lexicon
    from sail.lexicon.readers import read_lexicon as read_lexicon
    from sail.lexicon.tsv import write_lexicon as write_lexicon
    from sail.model import Model as Model
    from sail.model import load as load
    from sail.model.explanation.colours import colours as colours
    from sail.model.explanation.explanation import Explanation as Explanation
    from sail.nbtree.classifier import NBTreeClassifier as NBTreeClassifier
    from sail.nbtree.discretizer import MDLDiscretizer as MDLDiscretizer
    from sail.nbtree.forest import Forest as Forest
    from sail.nbtree.selector import CorrelationSelector as CorrelationSelector
    from sail.nbtree.stepwise import select_weighted as select_weighted
    from sail.reports.inspection import inspection as inspection
    from sail.strength.scorer import SentiStrength as SentiStrength
    from sail.text.preprocess import split_hashtag as split_hashtag
    from sail.text.targets import Target as Target
    from sail.text.tokenizer import tokenize as tokenize
    from sail.training.folds import folds as folds
    from sail.workflows.classify import classify_files as classify_files
    from sail.workflows.evaluate import evaluate_files as evaluate_files
    from sail.workflows.frames import classify_frame as classify_frame
    from sail.workflows.lexicon import emotiword_from_files as emotiword_from_files
    from sail.workflows.sample import sample as sample
    from sail.workflows.sample import sample_files as sample_files
    from sail.workflows.shares import shares as shares
    from sail.workflows.strength import strength_files as strength_files
    from sail.workflows.topics import topics as topics
    from sail.workflows.topics import topics_from_files as topics_from_files
else:
    _MODULES = {
        "Corpus": "sail.lexicon.build.corpus",
        "CorrelationSelector": "sail.nbtree.selector",
        "Evaluation": "sail.evaluation.evaluation",
        "Explanation": "sail.model.explanation.explanation",
        "Forest": "sail.nbtree.forest",
        "Lexicon": "sail.lexicon.lexicon",
        "MDLDiscretizer": "sail.nbtree.discretizer",
        "Model": "sail.model",
        "NBTreeClassifier": "sail.nbtree.classifier",
        "SailClassifier": "sail.estimators",
        "SailError": "sail._core.errors",
        "SailFeatures": "sail.estimators",
        "SentiStrength": "sail.strength.scorer",
        "Target": "sail.text.targets",
        "ablate": "sail.evaluation.ablation",
        "class_shares": "sail.analysis.shares",
        "classify_files": "sail.workflows.classify",
        "classify_frame": "sail.workflows.frames",
        "colours": "sail.model.explanation.colours",
        "compare": "sail.evaluation.scores",
        "domain_lexicon": "sail.lexicon.build.domain",
        "drivers": "sail.analysis.drivers",
        "emotiword_from_files": "sail.workflows.lexicon",
        "emotiword_lexicon": "sail.lexicon.build.emotiword",
        "evaluate": "sail.evaluation.evaluation",
        "evaluate_files": "sail.workflows.evaluate",
        "folds": "sail.training.folds",
        "inspection": "sail.reports.inspection",
        "load": "sail.model",
        "pmi_lexicon": "sail.lexicon.build.pmi",
        "read_labelled": "sail.io.labelled",
        "read_lexicon": "sail.lexicon.readers",
        "sample": "sail.workflows.sample",
        "sample_files": "sail.workflows.sample",
        "score": "sail.evaluation.scores",
        "select_weighted": "sail.nbtree.stepwise",
        "shares": "sail.workflows.shares",
        "split_hashtag": "sail.text.preprocess",
        "strength_files": "sail.workflows.strength",
        "tokenize": "sail.text.tokenizer",
        "topics": "sail.workflows.topics",
        "topics_from_files": "sail.workflows.topics",
        "train_vectors": "sail.lexicon.build.vectors",
        "write_lexicon": "sail.lexicon.tsv",
    }
    __all__ = list(_MODULES)

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'sail' has no attribute {name!r}")
        return getattr(import_module(_MODULES[name]), name)

    def __dir__() -> list[str]:
        return __all__
