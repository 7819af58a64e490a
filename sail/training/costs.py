"""What a feature adds to the time that a tweet takes, so that selection can weigh it."""

from collections.abc import Callable, Hashable, Sequence

import numpy as np
from scipy import sparse

from sail._core.arrays import Floats
from sail.features.feature import TAG_SELECTORS, Feature, Measure, Span
from sail.features.spans import first_of_pair
from sail.scorers.tokens import TokenScorer

# Rough nanoseconds a tweet, from the stage timings of scripts/benchmark. Features that need the
# same piece of work pay for it once.
SCORER_NS = {"context": 0, "ngrams": 0, "table": 600, "characters": 120, "strength": 700}
SCORER_NS |= {"whole text": 700, "tuned": 0}
NGRAMS_NS = 600  # The learned lexicon weighs this before any feature is selected.
TAGGER_NS = 600
BIGRAMS_NS = 250
TABLE_RATING_NS = 80
CUT_NS = 40
PASS_NS = 35
FEATURE_NS = 15


def feature_costs(
    features: Sequence[Feature], scorer: TokenScorer
) -> Callable[[list[int]], Floats]:
    """Return a function from the features chosen so far to the time that each other would add."""
    scorer_of = {rating: name for name, each in scorer.scorers.items() for rating in each.ratings}

    def work_for(measure: Measure) -> dict[Hashable, int]:
        rating, _, selector, span = measure
        name = scorer_of[rating]
        work: dict[Hashable, int] = {name: SCORER_NS[name], (rating, selector, span): PASS_NS}
        if name == "table":
            work[rating] = TABLE_RATING_NS
        if rating.ngram == 2:
            work["bigrams"] = BIGRAMS_NS
        if selector in TAG_SELECTORS:
            work["tagger"] = TAGGER_NS
        if span != Span.WHOLE:
            work[first_of_pair(span)] = CUT_NS
        return work

    column_of: dict[Hashable, int] = {}
    entries = []
    for row, feature in enumerate(features):
        for work, cost in (work_for(feature.a) | work_for(feature.b)).items():
            entries.append((cost, row, column_of.setdefault(work, len(column_of))))
    costs, rows, columns = np.array(entries, np.int64).T
    table = sparse.csr_array((costs, (rows, columns)))  # features x pieces of work

    def added_costs(chosen: list[int]) -> Floats:
        unpaid = table[chosen].sum(axis=0) == 0
        return FEATURE_NS + table @ unpaid

    return added_costs
