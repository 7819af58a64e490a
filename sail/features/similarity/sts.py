"""The four regressors, trained on SemEval-2012's semantic textual similarity (STS) sets."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from gensim.models import KeyedVectors
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from sklearn.svm import SVR

from sail._core.arrays import Floats
from sail._core.errors import SailError
from sail.features.similarity.pairs import pair_features
from sail.features.similarity.profiles import Profiles
from sail.features.similarity.regressor import REGRESSORS, Regressor
from sail.features.similarity.wordnet import read_ancestors
from sail.features.similarity.words import WordTable
from sail.lexicon.build.paper import PaperLexiconBuilder
from sail.lexicon.build.resources import Resource, locate
from sail.text.batch import as_batch
from sail.text.language import english
from sail.text.preprocess import preprocess

# Chosen by cross-validation on the training sets.
C = 3.0
GAMMA = 0.02
EPSILON = 0.25


class SentencePairs(NamedTuple):
    """Pairs of sentences, and how alike people found them, from 0 to 5."""

    first: list[str]
    second: list[str]
    scores: Floats

    def features(self, words: WordTable) -> Floats:
        a, b = (
            Profiles.of(preprocess(as_batch(texts), english(), tags=False), words)
            for texts in (self.first, self.second)
        )
        pairs = np.arange(len(self.scores))
        return pair_features(a, pairs, b, pairs)


def read_sts(folder: Path, name: str) -> SentencePairs:
    inputs, gold = (folder / f"STS.{kind}.{name}.txt" for kind in ("input", "gs"))
    for path in (inputs, gold):
        if not path.is_file():
            raise SailError(f"{path} is missing: get it from SemEval-2012 Task 6 (STS).")
    lines = inputs.read_text("utf-8-sig", "replace").split("\n")
    pairs = [line.split("\t") for line in lines if line.strip()]
    try:
        scores = np.array(gold.read_text("utf-8-sig").split(), float)
        if len(scores) == len(pairs) > 0 and np.isfinite(scores).all():
            return SentencePairs([pair[0] for pair in pairs], [pair[1] for pair in pairs], scores)
    except (ValueError, IndexError):
        pass
    raise SailError(f"{inputs} needs two sentences a line, and {gold.name} a score for each line.")


def training_sets(resources: Path) -> list[SentencePairs]:
    return [read_sts(resources / "sts/train", name) for name in REGRESSORS[:-1]]


def read_words(resources: Path, vectors: KeyedVectors | None = None) -> WordTable:
    """Build the table of words. Missing ``vectors`` are trained on the unlabelled tweets."""
    if vectors is None:
        builder = PaperLexiconBuilder(resources)
        vectors = builder.vectors(builder.tweets)
    ancestors = read_ancestors(locate(resources)[Resource.WORDNET][0])
    return WordTable.of(
        vectors.index_to_key, vectors.vectors, ancestors, sorted(ENGLISH_STOP_WORDS)
    )


def train_regressors(sets: list[SentencePairs], words: WordTable) -> list[Regressor]:
    """Train a regressor for each set, and one for all together."""
    features, scores = [rated.features(words) for rated in sets], [rated.scores for rated in sets]
    return [
        *map(fit_regressor, features, scores),
        fit_regressor(np.vstack(features), np.concatenate(scores)),
    ]


def fit_regressor(features: Floats, scores: Floats) -> Regressor:
    # A feature that hardly varies in STS may vary in tweets, and must not then drown the rest.
    scale = np.sqrt(GAMMA) / np.maximum(features.std(axis=0), 0.1)
    svr = SVR(C=C, gamma=1.0, epsilon=EPSILON).fit(features * scale, scores)
    return Regressor(scale, svr.support_vectors_, svr.dual_coef_[0], float(svr.intercept_[0]))
