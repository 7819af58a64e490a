"""Scoring labels, with bootstrap intervals and a paired test.

Texts with the same true and predicted labels are interchangeable, so a resample draws a count for
each kind of text, not the texts. It is the same distribution, at a cost that does not grow with
the file.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sail._core.arrays import Floats, Ints
from sail._core.errors import SailError
from sail.evaluation.measures import (
    ABSOLUTE_ERROR,
    ACTUAL,
    ERRORS,
    HITS,
    N_TALLIES,
    PREDICTED,
    SQUARED_ERROR,
    f1,
    in_order,
    label_names,
    measures,
    precision,
    recall,
    scale_of,
)

RESAMPLES = 2000
ROUNDS = 20  # resamples are drawn in rounds, to bound the memory when groups are many


@dataclass(frozen=True, repr=False)
class Scores:
    """The measures of one system on one set of texts. All but the errors are fractions."""

    classes: list[str]
    confusion: Ints  # true class by predicted class
    measures: dict[str, float]  # those that these classes define
    intervals: dict[str, tuple[float, float]]  # 95%
    per_class: dict[str, dict[str, Any]]  # n, precision, recall, f1

    def __repr__(self) -> str:
        figures = (
            figure(name, value, self.intervals[name]) for name, value in self.measures.items()
        )
        return f"{', '.join(figures)}, on {self.n:,} texts"

    @property
    def n(self) -> int:
        return int(self.confusion.sum())

    @property
    def headline(self) -> str:
        """The measure to quote when there is room for one."""
        return next(iter(self.measures))

    def to_dict(self) -> dict[str, Any]:
        return {
            "n": self.n,
            "f1_pn": None,
            **self.measures,
            "intervals": {name: list(ends) for name, ends in self.intervals.items()},
            "classes": self.classes,
            "per_class": self.per_class,
            "confusion": self.confusion.tolist(),
        }


def figure(measure: str, value: float, interval: tuple[float, float] | None) -> str:
    """Write out a measure, as in "accuracy 71.0% (68.2% to 73.9%)"."""
    shown = ("{:.3f}" if measure in ERRORS else "{:.1%}").format
    ends = f" ({shown(interval[0])} to {shown(interval[1])})" if interval else ""
    return f"{measure} {shown(value)}{ends}"


class Difference(NamedTuple):
    """One system's score less another's, its 95% interval, and the two-sided p-value."""

    difference: float
    low: float
    high: float
    p: float


def score(labels: ArrayLike, predicted: ArrayLike, groups: ArrayLike | None = None) -> Scores:
    """Score any system's labels, with 95% bootstrap intervals.

    Parameters
    ----------
    labels, predicted : array-like of shape (n_texts,)
        The true labels and the system's.
    groups : array-like of shape (n_texts,), optional
        The rows of a group are resampled together.

    Returns
    -------
    Scores
        Its ``measures``, ``intervals``, ``per_class`` and ``confusion`` hold the figures.

    Examples
    --------
    >>> score(["good", "bad", "bad"], ["good", "bad", "good"]).measures["macro_recall"]
    0.75
    """
    classes, codes = _encode(labels, predicted)
    kinds, counts = _kinds(codes, classes, groups)
    tallies = np.tensordot(counts, kinds, 1)[0]
    found = _defined(measures(tallies, classes))
    resampled = measures(_bootstrap(kinds, counts)[:, 0], classes)
    confusion = np.zeros((len(classes), len(classes)), np.int64)
    np.add.at(confusion, tuple(codes), 1)
    per_class = {
        name: {
            "n": int(n),
            "precision": float(precision(tallies)[c]),
            "recall": float(recall(tallies)[c]) if n else None,
            "f1": float(f1(tallies)[c]) if n else None,
        }
        for c, (name, n) in enumerate(zip(classes, tallies[ACTUAL], strict=True))
    }
    intervals = {name: _interval(resampled[name]) for name in found}
    return Scores(classes, confusion, found, intervals, per_class)


def compare(
    labels: ArrayLike, first: ArrayLike, second: ArrayLike, groups: ArrayLike | None = None
) -> dict[str, Difference]:
    """Measure how far ``first`` is ahead of ``second`` in each measure, on the same texts.

    The interval is a paired bootstrap's. The p-value is from approximate randomisation: how often
    a gap as large arises when the two systems' answers are swapped at random. A mean absolute error
    is better when lower, so there a lead is negative.

    Parameters
    ----------
    labels, first, second : array-like of shape (n_texts,)
        The true labels, and those of the two systems.
    groups : array-like of shape (n_texts,), optional
        The rows of a group are resampled and swapped together.

    Returns
    -------
    dict of Difference
        For each measure, the ``difference``, its interval from ``low`` to ``high``, and ``p``.

    Examples
    --------
    >>> compare(["a", "b"], ["a", "b"], ["a", "a"])["accuracy"].difference
    0.5
    """
    classes, codes = _encode(labels, first, second)
    kinds, counts = _kinds(codes, classes, groups)

    def gaps(tallies: Floats) -> dict[str, Floats]:
        return {name: of[..., 0] - of[..., 1] for name, of in measures(tallies, classes).items()}

    resampled, swapped = gaps(_bootstrap(kinds, counts)), gaps(_swap(kinds, counts))
    differences = {}
    for name, gap in _defined(gaps(np.tensordot(counts, kinds, 1))).items():
        as_large = int((np.abs(swapped[name]) >= abs(gap) - 1e-12).sum())
        p = (as_large + 1) / (RESAMPLES + 1)
        differences[name] = Difference(gap, *_interval(resampled[name]), p)
    return differences


def mean_interval(values: Floats) -> tuple[float, float]:
    """Return the 95% bootstrap interval of the mean."""
    rng, n = np.random.default_rng(0), len(values)
    return _interval(np.array([values[rng.integers(n, size=n)].mean() for _ in range(RESAMPLES)]))


def _encode(*columns: ArrayLike) -> tuple[list[str], Ints]:
    """Return the classes, and a row of class numbers for each column of labels."""
    names = [label_names(column) for column in columns]
    sizes = [column.size for column in names]
    if len(set(sizes)) > 1:
        raise SailError(f"Labels and predictions differ in number: {sizes}.")
    if not sizes[0]:
        raise SailError("There are no labels to score.")
    found, codes = np.unique(np.concatenate(names), return_inverse=True)
    classes = in_order(found.tolist())
    places = {name: place for place, name in enumerate(classes)}
    return classes, np.array([places[name] for name in found])[codes].reshape(len(columns), -1)


def _kinds(codes: Ints, classes: list[str], groups: ArrayLike | None) -> tuple[Floats, Ints]:
    """Return the tallies (kinds, systems, 5, classes) of each kind of row, and its count."""
    n_classes, scale = len(classes), scale_of(classes)
    if groups is None:
        shape = (n_classes,) * len(codes)
        cells, counts = np.unique(np.ravel_multi_index(tuple(codes), shape), return_counts=True)
        codes, unit = np.array(np.unravel_index(cells, shape)), np.arange(len(cells))
    else:
        unit = np.unique(np.asarray(groups).astype(str), return_inverse=True)[1]
    truth = codes[0]
    tallies = np.zeros((unit.max() + 1, len(codes) - 1, N_TALLIES, n_classes))
    for system, predicted in enumerate(codes[1:]):
        np.add.at(tallies[:, system, HITS], (unit, truth), truth == predicted)
        np.add.at(tallies[:, system, ACTUAL], (unit, truth), 1)
        np.add.at(tallies[:, system, PREDICTED], (unit, predicted), 1)
        if scale is not None:
            errors = np.abs(scale[predicted] - scale[truth])
            np.add.at(tallies[:, system, ABSOLUTE_ERROR], (unit, truth), errors)
            np.add.at(tallies[:, system, SQUARED_ERROR], (unit, truth), np.square(errors))
    return (tallies, counts) if groups is None else np.unique(tallies, axis=0, return_counts=True)


def _bootstrap(kinds: Floats, counts: Ints) -> Floats:
    rng, n = np.random.default_rng(0), counts.sum()
    draws = (rng.multinomial(n, counts / n, RESAMPLES // ROUNDS) for _ in range(ROUNDS))
    return np.concatenate([np.tensordot(drawn, kinds, 1) for drawn in draws])


def _swap(kinds: Floats, counts: Ints) -> Floats:
    rng, shape = np.random.default_rng(0), (RESAMPLES // ROUNDS, len(counts))
    change = kinds[:, ::-1] - kinds
    moved = [np.tensordot(rng.binomial(counts, 0.5, shape), change, 1) for _ in range(ROUNDS)]
    return np.tensordot(counts, kinds, 1) + np.concatenate(moved)


def _defined(values: dict[str, Floats]) -> dict[str, float]:
    return {name: float(value) for name, value in values.items() if not np.isnan(value)}


def _interval(resampled: Floats) -> tuple[float, float]:
    low, high = np.quantile(resampled[~np.isnan(resampled)], [0.025, 0.975])
    return float(low), float(high)
