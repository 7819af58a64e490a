"""A list of features, which turns scored tokens into a matrix."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from sail._core.archive import Packed
from sail._core.recording import Run, at_once
from sail.features.feature import TAG_SELECTORS, Feature, Measure, Span, TextFeature
from sail.features.statistics import FeatureValues, StatisticsPlan
from sail.scorers.tokens import RatingRows, ScoredTokens, TokenScorer

if TYPE_CHECKING:
    from sail.features.similarity.anchors import Similarity


@dataclass(frozen=True, eq=False)
class FeatureSet:
    """The matrix has a column for each of ``statistics``, then those of ``similarity``."""

    statistics: list[Feature]
    similarity: "Similarity | None" = None

    @cached_property
    def features(self) -> list[Feature | TextFeature]:
        similarities = self.similarity.names if self.similarity else []
        return [*self.statistics, *map(TextFeature, similarities)]

    @cached_property
    def names(self) -> list[str]:
        return [feature.name for feature in self.features]

    @property
    def measures(self) -> list[Measure]:
        return [measure for feature in self.statistics for measure in (feature.a, feature.b)]

    @cached_property
    def _plans(self) -> dict[RatingRows, StatisticsPlan]:
        """Token scorers differ in the rows that they give the ratings, so each gets a plan."""
        return {}

    def measure(self, scored: ScoredTokens, run: Run = at_once) -> FeatureValues:
        """Only features without ``similarity`` can be recorded."""
        plan = self._plans.get(scored.rows)
        if plan is None:
            plan = self._plans[scored.rows] = StatisticsPlan(self.statistics, scored.rows)
        measured = plan.measure(scored, run)
        if self.similarity is None:
            return measured
        values = np.hstack([measured.values, self.similarity.values(scored.tokens)])
        return measured._replace(values=values)

    def pack(self) -> Packed:
        return {
            "statistics": [feature.pack() for feature in self.statistics],
            "similarity": self.similarity and self.similarity.pack(),
        }

    @classmethod
    def unpack(cls, packed: Packed, scorer: TokenScorer) -> Self:
        """Rebuild the features, and check that ``scorer`` gives every rating that they read."""
        similarity = None
        if packed["similarity"]:
            from sail.features.similarity.anchors import Similarity

            similarity = Similarity.unpack(packed["similarity"])
        unpacked = cls([Feature.unpack(feature) for feature in packed["statistics"]], similarity)
        if {measure.rating for measure in unpacked.measures} - set(scorer.ratings):
            raise ValueError("a feature reads a rating that is not there")
        return unpacked


def trimmed_scorer(
    scorer: TokenScorer, feature_sets: Sequence[FeatureSet], keep_valence: bool = False
) -> TokenScorer:
    """Return a token scorer that does only the work that these features need.

    Explanations read the valence even where no feature does, so a model keeps it.
    """
    measures = [measure for feature_set in feature_sets for measure in feature_set.measures]
    wanted = {measure.rating for measure in measures}
    reads_turn = any(measure.span in (Span.BEFORE_TURN, Span.AFTER_TURN) for measure in measures)
    if keep_valence or reads_turn:
        wanted.add(scorer.valence)
    return scorer.take(wanted, tags=any(measure.selector in TAG_SELECTORS for measure in measures))
