"""The paper's similarity: a regressor's rating of the pair of a text and an anchor."""

from dataclasses import dataclass

import numpy as np

from sail._core.archive import Packed, checked
from sail._core.arrays import Floats, Ints
from sail.features.similarity.pairs import pair_features
from sail.features.similarity.profiles import Profiles
from sail.features.similarity.regressor import REGRESSORS, Regressor
from sail.features.similarity.words import WordTable
from sail.text.tokens import Tokens

_BLOCK_PAIRS = 1 << 14


@dataclass(frozen=True, eq=False)
class Regressed:
    """Feature ``i`` is the rating by regressor ``raters[i]`` against anchor ``targets[i]``."""

    words: WordTable
    regressors: list[Regressor]
    anchors: Profiles
    targets: Ints
    raters: Ints

    @property
    def methods(self) -> list[str]:
        return [REGRESSORS[rater] for rater in self.raters]

    def values(self, tokens: Tokens) -> Floats:
        return self.rate(Profiles.of(tokens, self.words))

    def rate(self, profiles: Profiles) -> Floats:
        n_texts, n_anchors = len(profiles.lengths), len(self.anchors.lengths)
        values = np.zeros((n_texts, len(self.targets)), np.float32)
        size = 1 + _BLOCK_PAIRS // max(n_anchors, 1)
        for texts in np.split(np.arange(n_texts), range(size, n_texts, size)):
            left, right = np.repeat(texts, n_anchors), np.tile(np.arange(n_anchors), len(texts))
            features = pair_features(profiles, left, self.anchors, right)
            for rater, regressor in enumerate(self.regressors):
                columns = np.flatnonzero(self.raters == rater)
                pairs = n_anchors * np.arange(len(texts))[:, None] + self.targets[columns]
                ratings = regressor.rate(features[pairs.ravel()])
                values[np.ix_(texts, columns)] = ratings.reshape(pairs.shape)
        return values

    def take(self, features: Ints) -> "Regressed":
        used, targets = np.unique(self.targets[features], return_inverse=True)
        anchors = self.anchors.take(used)
        return Regressed(self.words, self.regressors, anchors, targets, self.raters[features])

    def pack(self) -> Packed:
        return {
            "words": self.words.pack(),
            "regressors": [regressor.pack() for regressor in self.regressors],
            "anchors": self.anchors.pack(),
            "targets": self.targets,
            "raters": self.raters,
        }

    @classmethod
    def unpack(cls, packed: Packed) -> "Regressed":
        words = WordTable.unpack(packed["words"])
        anchors = Profiles.unpack(packed["anchors"], words)
        regressors = [Regressor.unpack(packed["regressors"][i]) for i in range(len(REGRESSORS))]
        targets = checked(packed["targets"], np.int64, (None,), (0, len(anchors.lengths) - 1))
        raters = checked(packed["raters"], np.int64, targets.shape, (0, len(REGRESSORS) - 1))
        return cls(words, regressors, anchors, targets, raters)
