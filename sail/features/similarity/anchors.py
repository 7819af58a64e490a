"""Features that compare a text with *anchors*: training texts, kept as hashes and vectors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sail._core.archive import Packed, checked
from sail._core.arrays import Floats, Ints
from sail.features.similarity.overlap import Overlap
from sail.features.similarity.regressed import Regressed
from sail.text.tokens import Tokens


@dataclass(frozen=True, eq=False)
class Similarity:
    """A list of features, each the likeness of a text to one anchor by one method."""

    examples: Ints  # for each feature, its anchor's place among the training texts
    measure: Overlap | Regressed

    @property
    def names(self) -> list[str]:
        return [
            f"similarity to training text {example + 1} ({method})"
            for example, method in zip(self.examples.tolist(), self.measure.methods, strict=True)
        ]

    def values(self, tokens: Tokens) -> Floats:
        """Return texts x features, as float32, for one preprocessed chunk."""
        return self.measure.values(tokens)

    def take(self, features: Sequence[int] | Ints) -> "Similarity":
        """Keep only these features, and only their anchors."""
        chosen = np.array(features, np.int64)
        return Similarity(self.examples[chosen], self.measure.take(chosen))

    def pack(self) -> Packed:
        full = isinstance(self.measure, Regressed)
        return {"examples": self.examples, "full": full, "measure": self.measure.pack()}

    @classmethod
    def unpack(cls, packed: Packed) -> "Similarity":
        saved = packed["measure"]
        measure = Regressed.unpack(saved) if packed["full"] else Overlap.unpack(saved)
        return cls(checked(packed["examples"], np.int64, (len(measure.methods),)), measure)
