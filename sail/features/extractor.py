"""A list of features, with all that it takes to measure them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from sail._core.archive import Packed
from sail.features.feature import TAG_SELECTORS, Feature, Span, TextFeature
from sail.features.statistics import Measured, Plan
from sail.scorers.tokens import Rated, Rater

if TYPE_CHECKING:
    from sail.features.similarity.anchors import Similarity


@dataclass(frozen=True, eq=False)
class Extractor:
    """Its columns are ``statistics``, then the features of ``similarity``."""

    rater: Rater
    statistics: list[Feature]
    similarity: "Similarity | None" = None

    @cached_property
    def features(self) -> list[Feature | TextFeature]:
        return [
            *self.statistics,
            *map(TextFeature, self.similarity.names if self.similarity else ()),
        ]

    @cached_property
    def names(self) -> list[str]:
        return [feature.name for feature in self.features]

    @cached_property
    def plan(self) -> Plan:
        return Plan(self.statistics, self.rater)

    def measure(self, rated: Rated) -> Measured:
        measured = self.plan.measure(rated)
        if self.similarity is None:
            return measured
        values = np.hstack([measured.values, self.similarity.values(rated.tokens)])
        return measured._replace(values=values)

    def narrowed(self, also: Sequence[Feature] = (), explaining: bool = True) -> Self:
        """With a rater that does no more work than these features, and ``also``, need."""
        measures = [m for feature in (*self.statistics, *also) for m in (feature.a, feature.b)]
        tags = any(measure.selector in TAG_SELECTORS for measure in measures)
        wanted = {measure.rating for measure in measures}
        if explaining or any(m.span in (Span.BEFORE_TURN, Span.AFTER_TURN) for m in measures):
            wanted.add(self.rater.valence)
        return replace(self, rater=self.rater.take(wanted, tags))

    def pack(self) -> Packed:
        """Without the rater, which extractors share."""
        return {
            "statistics": [feature.pack() for feature in self.statistics],
            "similarity": self.similarity and self.similarity.pack(),
        }

    @classmethod
    def unpack(cls, packed: Packed, rater: Rater) -> Self:
        similarity = None
        if packed["similarity"]:
            from sail.features.similarity.anchors import Similarity

            similarity = Similarity.unpack(packed["similarity"])
        statistics = [Feature.unpack(feature) for feature in packed["statistics"]]
        if not all(m.rating in rater.row for f in statistics for m in (f.a, f.b)):
            raise ValueError("a feature reads a rating that is not there")
        return cls(rater, statistics, similarity)
