"""Running a plan: every feature of every text, through one kernel."""

from collections.abc import Sequence
from typing import NamedTuple, cast

import numpy as np

from sail._core.arrays import Floats, Ints, Keys, Records
from sail._core.kernel import as_index, kernel, step
from sail.features.feature import (
    FLAG_SHIFT,
    KIND_SHIFT,
    SELECTORS,
    Feature,
    Form,
    Measure,
    Span,
    Statistic,
)
from sail.features.spans import cut_after
from sail.scorers.tokens import Rated, Rater
from sail.text.preprocess import term_keys
from sail.text.tokens import Kind

Summary = tuple[float, float, float, float, float]  # count, minimum, maximum, sum, sum of squares
_Tables = tuple[Ints, Ints, Ints, int, Keys]  # features, passes, cuts, the valence's row, "but"

_ZERO, _ONE, _INFINITY, _NAN = cast(list[float], list(np.array([0, 1, np.inf, np.nan], np.float32)))
_N_SPANS, _NO_SEGMENTS = len(Span), np.empty(0, np.int64)
_EVIDENCE = sum(
    1 << KIND_SHIFT + kind
    for kind in set(Kind) - {Kind.LINK, Kind.MENTION, Kind.PUNCTUATION, Kind.SYMBOL}
)


class Measured(NamedTuple):
    values: Floats  # texts x features; NaN where a text has nothing to measure
    blank: Ints  # the texts with no evidence: nothing but links, mentions and punctuation
    bounds: Ints  # texts x spans x (first token, end); set for the spans that the features read


class Plan:
    """Features as rows of numbers. Those that read the same tokens share one pass over them."""

    def __init__(self, features: Sequence[Feature], rater: Rater) -> None:
        passes: dict[tuple[int, ...], int] = {}

        def operand(measure: Measure) -> tuple[int, int]:
            rating = measure.rating
            read = rater.row[rating], rating.ngram - 1, SELECTORS[measure.selector], measure.span
            return passes.setdefault(read, len(passes)), measure.statistic

        rows = [(*operand(feature.a), *operand(feature.b), feature.form) for feature in features]
        reads = np.array(list(passes), np.int64).reshape(-1, 4)
        spans = reads[:, 3][(reads[:, 3] > Span.WHOLE) & (reads[:, 3] < Span.BEFORE_TARGET)]
        self._n_features, self._n_passes = len(rows), len(reads)
        self._tables: _Tables = (
            np.array(rows, np.int32).reshape(-1, 5),
            reads,
            np.unique(spans - 1 | 1),  # the first span of each pair
            rater.row.get(rater.valence, 0),  # only a turn reads it
            term_keys(["but"], rater.language),
        )

    def measure(self, rated: Rated) -> Measured:
        _, (items, first, _, _), ratings, segments = rated
        n_texts, thirds = len(first) - 1, _NO_SEGMENTS if segments is None else segments
        values = np.empty((n_texts, self._n_features), np.float32)
        bounds = np.empty((n_texts, _N_SPANS, 2), np.int32)
        blank, marks = np.empty(n_texts, np.int64), np.empty(len(items), np.int64)
        summaries = np.empty((self._n_passes, 5), np.float32)
        n_blank = _measure(
            items, first, thirds, ratings, self._tables, marks, summaries, values, bounds, blank
        )
        return Measured(values, blank[:n_blank], bounds)


@step
def _summarise(
    ratings: Floats, marks: Ints, wanted: int, start: int, end: int, reach: int
) -> Summary:
    """Over the rated n-grams whose first token and last, ``reach`` on, have the wanted marks."""
    count, low, high, total, squares = _ZERO, _INFINITY, -_INFINITY, _ZERO, _ZERO
    for i in range(start, end - reach):
        rating = ratings[as_index(i)]
        selected = marks[as_index(i)] & marks[as_index(i + reach)] & wanted == wanted
        rating = rating if selected else _NAN  # which fails every comparison below
        low = rating if rating < low else low
        high = rating if rating > high else high
        count += _ONE if rating == rating else _ZERO
        rating = rating if rating == rating else _ZERO
        total += rating
        squares += rating * rating
    return count, low, high, total, squares


@step
def _statistic(summary: Floats, statistic: int) -> float:
    count, low, high, total, squares = summary[0], summary[1], summary[2], summary[3], summary[4]
    if statistic == Statistic.SUM:
        value = total
    elif statistic == Statistic.COUNT:
        value = count
    elif count == 0:
        value = _NAN
    elif statistic == Statistic.MINIMUM:
        value = low
    elif statistic == Statistic.MAXIMUM:
        value = high
    elif statistic == Statistic.AMPLITUDE:
        value = high if high >= -low else low
    elif statistic == Statistic.MEAN:
        value = total / count
    elif statistic == Statistic.RANGE:
        value = high - low
    else:
        variance = np.abs(squares - total * total / count) / count if high > low else _ZERO
        value = variance if statistic == Statistic.VARIANCE else np.sqrt(variance)
    return value


@step
def _joined(a: float, b: float, form: int) -> float:
    if form == Form.NORMALISED:
        return a / b if b != 0 else _NAN
    if form == Form.SHIFT:
        return a - b
    if form == Form.TOTAL:
        return a + b
    return a if a < -b else -b


@kernel
def _measure(
    items: Records,
    first: Ints,
    thirds: Ints,
    ratings: Floats,
    tables: _Tables,
    marks: Ints,
    summaries: Floats,
    values: Floats,
    bounds: Ints,
    blank: Ints,
) -> int:
    features, passes, cuts, valence, but = tables
    n_blank = 0
    for text in range(len(bounds)):
        start, end = first[text], first[text + 1]
        bounds[text, 0, 0], bounds[text, 0, 1] = start, end
        for span in cuts:
            cut = cut_after(span, items, ratings[valence], start, end, but[0])
            bounds[text, span, 0], bounds[text, span, 1] = start, cut
            bounds[text, span + 1, 0], bounds[text, span + 1, 1] = cut, end
        for third in range(3):
            for side in range(2):
                edge = thirds[3 * text + third + side] if len(thirds) else start
                bounds[text, Span.BEFORE_TARGET + third, side] = edge
        present = 0
        for i in range(start, end):
            token = items[as_index(i)]
            mark = 1 << token.tag | 1 << KIND_SHIFT + token.kind | token.flags << FLAG_SHIFT
            marks[as_index(i)] = mark
            present |= mark
        blank[n_blank] = text
        n_blank += present & _EVIDENCE == 0
        for p in range(len(passes)):
            row, reach, wanted, span = passes[p, 0], passes[p, 1], passes[p, 2], passes[p, 3]
            start, end = bounds[text, span, 0], bounds[text, span, 1]
            end = end if present & wanted == wanted else start  # most texts lack most tags
            summary = _summarise(ratings[row], marks, wanted, start, end, reach)
            for column in range(5):
                summaries[p, column] = summary[column]
        for f in range(len(features)):
            value = _statistic(summaries[features[f, 0]], features[f, 1])
            if features[f, 4] != Form.PLAIN:
                other = _statistic(summaries[features[f, 2]], features[f, 3])
                value = _joined(value, other, features[f, 4])
            values[text, f] = value
    return n_blank
