"""One kernel that computes every statistic of every text, from a table of the features."""

from collections.abc import Sequence
from typing import NamedTuple, cast

import numpy as np

from sail._core.arrays import Bools, Floats, Ints, Keys, Record, Records
from sail._core.kernel import kernel, step
from sail._core.recording import Run, at_once
from sail.features.feature import (
    CUT_SPANS,
    FLAG_SHIFT,
    KIND_SHIFT,
    SELECTORS,
    Feature,
    Form,
    Measure,
    Span,
    Statistic,
)
from sail.features.spans import around_target, cut_after, first_of_pair
from sail.scorers.tokens import RatingRows, ScoredTokens
from sail.text.batch import as_batch
from sail.text.tokenizer import scan
from sail.text.tokens import Kind

# A pass reads one rating of the selected tokens in one span. ``reach`` is 1 for bigrams, else 0.
# ``beyond_total`` says whether any statistic but the sum is wanted of it.
_PASS = np.dtype([(f, np.int64) for f in ("row", "reach", "marks", "span", "beyond_total")])
# A feature joins a statistic of pass ``a`` with a statistic of pass ``b``.
_FEATURE = np.dtype([(f, np.int32) for f in ("a", "a_statistic", "b", "b_statistic", "form")])
_SUMS = np.dtype([(field, np.float32) for field in ("count", "low", "high", "total", "squares")])
# The features, the passes, the first span of each pair, the valence's row, the key of "but", and
# whether any span lies around a target.
_Tables = tuple[Records, Records, Ints, int, Keys, bool]

# The constants are float32, because a Python float would widen the arithmetic.
_ZERO = cast(float, np.float32(0))
_ONE = cast(float, np.float32(1))
_INFINITY = cast(float, np.float32(np.inf))
_NAN = cast(float, np.float32(np.nan))
_N_SPANS = len(Span)
_NO_SEGMENTS = np.empty(0, np.int64)
_EVIDENCE = sum(
    1 << KIND_SHIFT + kind
    for kind in set(Kind) - {Kind.LINK, Kind.MENTION, Kind.PUNCTUATION, Kind.SYMBOL}
)


class FeatureValues(NamedTuple):
    values: Floats  # texts x features; NaN where a text has nothing to measure
    is_blank: Bools  # whether a text has nothing but links, mentions and punctuation
    bounds: Ints  # texts x spans x (first token, end); set for the spans that the features read

    @property
    def blank(self) -> Ints:
        """The texts with no evidence."""
        return np.flatnonzero(self.is_blank)


class StatisticsPlan:
    """Features as rows of numbers. Those that read the same tokens share one pass over them."""

    def __init__(self, features: Sequence[Feature], rows: RatingRows) -> None:
        row_of = {rating: row for row, rating in enumerate(rows.ratings)}
        passes: dict[tuple[int, int, int, int], int] = {}

        def operand(measure: Measure) -> tuple[int, int]:
            rating = measure.rating
            read = row_of[rating], rating.ngram - 1, SELECTORS[measure.selector], measure.span
            return passes.setdefault(read, len(passes)), measure.statistic

        table = [(*operand(feature.a), *operand(feature.b), feature.form) for feature in features]
        operands = [each for row in table for each in (row[:2], row[2:4])]
        beyond_total = {number for number, statistic in operands if statistic != Statistic.SUM}
        cuts = {first_of_pair(span) for *_, span in passes if span in CUT_SPANS}
        self._n_features = len(table)
        self._n_passes = len(passes)
        self._tables: _Tables = (
            np.array(table, _FEATURE),
            np.array([(*read, number in beyond_total) for read, number in passes.items()], _PASS),
            np.array(sorted(cuts), np.int64),
            row_of.get(rows.valence, 0),  # it is absent only when no feature reads a turn
            scan(as_batch(["but"])).items["key"].copy(),
            any(span >= Span.TARGET_CLAUSE for *_, span in passes),
        )

    def measure(self, scored: ScoredTokens, run: Run = at_once) -> FeatureValues:
        items, first, _, _ = scored.tokens
        n_texts = len(first) - 1
        segments = _NO_SEGMENTS if scored.segments is None else scored.segments
        values = np.empty((n_texts, self._n_features), np.float32)
        bounds = np.empty((n_texts, _N_SPANS, 2), np.int32)
        is_blank = np.empty(n_texts, bool)
        marks = np.empty(len(items), np.int64)
        sums = np.empty(self._n_passes, _SUMS)
        measured = FeatureValues(values, is_blank, bounds)
        run(_measure, items, first, segments, scored.values, self._tables, marks, sums, *measured)
        return measured


@step
def _add_up(ratings: Floats, marks: Ints, read: Record, start: int, end: int, sums: Record) -> None:
    """Fill ``sums`` from the rated n-grams whose first and last tokens have the wanted marks."""
    wanted, reach, beyond_total = read.marks, read.reach, read.beyond_total
    count, low, high, total, squares = _ZERO, _INFINITY, -_INFINITY, _ZERO, _ZERO
    for i in range(start, end - reach):
        rating = ratings[i]
        if wanted:
            selected = marks[i] & marks[i + reach] & wanted == wanted
            rating = rating if selected else _NAN  # NaN fails every comparison below
        known = _ZERO if np.isnan(rating) else rating
        total += known
        if beyond_total:
            low = rating if rating < low else low
            high = rating if rating > high else high
            count += _ZERO if np.isnan(rating) else _ONE
            squares += known * known
    sums.count, sums.low, sums.high, sums.total, sums.squares = count, low, high, total, squares


@step
def _statistic(sums: Record, statistic: int) -> float:
    count, low, high, total = sums.count, sums.low, sums.high, sums.total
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
        variance = np.abs(sums.squares - total * total / count) / count if high > low else _ZERO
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
    segments: Ints,
    ratings: Floats,
    tables: _Tables,
    marks: Ints,
    sums: Records,
    values: Floats,
    is_blank: Bools,
    bounds: Ints,
) -> None:
    """Fill ``values``, ``is_blank`` and ``bounds``."""
    features, passes, cuts, valence, but, reads_target = tables
    for text in range(len(bounds)):
        start, end = first[text], first[text + 1]
        bounds[text, 0, 0], bounds[text, 0, 1] = start, end
        for span in cuts:
            cut = cut_after(span, items, ratings[valence], start, end, but[0])
            bounds[text, span, 0], bounds[text, span, 1] = start, cut
            bounds[text, span + 1, 0], bounds[text, span + 1, 1] = cut, end
        for third in range(3):
            for side in range(2):
                edge = segments[3 * text + third + side] if len(segments) else start
                bounds[text, Span.BEFORE_TARGET + third, side] = edge
        if reads_target:
            around_target(items, start, end, but[0], bounds[text])
        present = 0
        for i in range(start, end):
            token = items[i]
            mark = 1 << token.tag | 1 << KIND_SHIFT + token.kind | token.flags << FLAG_SHIFT
            marks[i] = mark
            present |= mark
        is_blank[text] = not present & _EVIDENCE
        for p in range(len(passes)):
            read = passes[p]
            start, end = bounds[text, read.span, 0], bounds[text, read.span, 1]
            if present & read.marks != read.marks:  # most texts lack most tags
                end = start
            _add_up(ratings[read.row], marks, read, start, end, sums[p])
        for f in range(len(features)):
            feature = features[f]
            value = _statistic(sums[feature.a], feature.a_statistic)
            if feature.form != Form.PLAIN:
                other = _statistic(sums[feature.b], feature.b_statistic)
                value = _joined(value, other, feature.form)
            values[text, f] = value
