"""What a feature adds to the time that a tweet takes, so that selection can weigh it."""

from collections.abc import Callable, Hashable, Sequence

import numpy as np
from scipy import sparse

from sail._core.arrays import Floats
from sail.features.feature import TAG_SELECTORS, Feature, Measure, Span, TextFeature
from sail.scorers.tokens import Rater

# Rough nanoseconds a tweet, from the stage timings of scripts/benchmark. Each is paid once.
SOURCES = {"context": 0, "ngrams": 0, "table": 600, "characters": 120, "strength": 700}
TAGGER, SIMILARITY, BIGRAMS, RATING, CUT, PASS, FEATURE = 600, 350, 250, 80, 40, 35, 15


def feature_costs(
    features: Sequence[Feature | TextFeature], rater: Rater
) -> Callable[[list[int]], Floats]:
    """A function from the numbers of the features already chosen to what each other would add."""
    source_of = {
        rating: name for name, source in rater.sources.items() for rating in source.ratings
    }

    def needs(measure: Measure) -> dict[Hashable, float]:
        rating, _, selector, span = measure
        source = source_of[rating]
        return {
            source: SOURCES[source],
            rating: RATING * (source == "table"),
            "bigrams": BIGRAMS * (rating.ngram == 2),
            "tagger": TAGGER * (selector in TAG_SELECTORS),
            span - 1 | 1: CUT * (span != Span.WHOLE),
            (rating, selector, span): PASS,
        }

    numbers: dict[Hashable, int] = {}
    entries = []
    for row, feature in enumerate(features):
        pair = {feature.a, feature.b} if isinstance(feature, Feature) else ()
        needed = {work: cost for measure in pair for work, cost in needs(measure).items() if cost}
        for work, cost in (needed or {"similarity": SIMILARITY}).items():
            entries.append((cost, row, numbers.setdefault(work, len(numbers))))
    costs, rows, works = np.array(entries, np.int64).T
    table = sparse.csr_array((costs, (rows, works)))
    return lambda chosen: FEATURE + table @ (table[chosen].sum(axis=0) == 0)
