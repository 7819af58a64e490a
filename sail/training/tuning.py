"""Fine-tuning a copy of the taught lexicon's network on the training labels.

Gradient descent moves each word's vector, the matrix that turns vectors into rows, the styles and
a new head. The matrix is shared, so a word that the labels never show moves with those like it.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import sparse

from sail._core.arrays import Floats, Ints
from sail.scorers.network import (
    CHANNELS,
    GATES,
    MAX_WEIGHT,
    OPEN_GATE,
    PLAIN_ROWS,
    WEIGHT_UNIT,
    Channels,
)
from sail.training.coding import Coding
from sail.training.design import MIN_TEXTS
from sail.training.recurrence import STEPS_PER_UNIT, ForwardPass, TextBatch

MAX_EPOCHS = 2
ENOUGH_LESSONS = 100_000  # A large set is read fewer times, down to once.
MIN_BATCH = 64
MAX_STEPS = 300  # Batches grow with the set, as a large batch takes less time for each text.
WARM_UP_STEPS = 10
DROPOUT = 0.3  # of the pools
# The first two learning rates are shares of their parameters' standard deviations.
VECTOR_RATE = 0.25
MATRIX_RATE = 0.04
STYLE_RATE = 0.02
HEAD_RATE = 0.005

_SAMPLE = 1000  # texts over which the pools are standardised
_IS_GATE = np.isin(range(PLAIN_ROWS), GATES).repeat(CHANNELS)
_LOWEST = np.where(_IS_GATE, 0, -127).astype(np.float32)
_UNITS = np.where(_IS_GATE, 1 / OPEN_GATE, 1 / STEPS_PER_UNIT).astype(np.float32)


class _Adam:
    """Moves an array in place (Kingma and Ba 2015)."""

    def __init__(self, values: Floats, rate: float) -> None:
        self._values, self._rate, self._steps = values, float(rate), 0
        self._mean, self._square = np.zeros_like(values), np.zeros_like(values)

    def step(self, gradient: Floats, pace: float) -> None:
        self._steps += 1
        self._mean += 0.1 * (gradient - self._mean)
        self._square += 0.01 * (gradient**2 - self._square)
        unbiased = (1 - 0.99**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        self._values -= self._rate * pace * unbiased * self._mean / (np.sqrt(self._square) + 1e-9)


class _RowAdagrad:
    """Moves only the rows that a batch has, each by less the more it has moved already."""

    def __init__(self, values: Floats, rates: Floats) -> None:
        self._values, self._rates = values, rates
        self._squares = np.full_like(rates, 1e-7)

    def step(self, rows: Ints, gradient: Floats, pace: float) -> None:
        self._squares[rows] += np.square(gradient).mean(axis=1)
        sizes = self._rates[rows] * pace / np.sqrt(self._squares[rows])
        self._values[rows] -= sizes[:, None] * gradient


class Tuned(NamedTuple):
    """A text's totals are its pools times ``head``, plus ``intercept``."""

    channels: Channels
    head: Floats
    intercept: Floats


class _Network:
    """The channels in floats, which gradient descent can move."""

    def __init__(self, channels: Channels) -> None:
        self._channels = channels
        self.vectors = channels.vectors.astype(np.float32)
        self.matrix = channels.weights / np.float32(WEIGHT_UNIT)
        self.styles = channels.styles / np.float32(STEPS_PER_UNIT)

    def forward(self, texts: TextBatch) -> tuple[Ints, ForwardPass]:
        """Return the distinct words of the texts, and a pass over the rows of those words."""
        words, places = np.unique(texts.words, return_inverse=True)
        rows = self.vectors[words] @ (self.matrix * _UNITS)
        rows.clip(_LOWEST * _UNITS, 127 * _UNITS, out=rows)
        batch = TextBatch(places, texts.styles.astype(np.int64), texts.first)
        return words, ForwardPass(rows.reshape(-1, PLAIN_ROWS, CHANNELS), self.styles, batch)

    def rounded(self) -> Channels:
        weights = np.rint(self.matrix * WEIGHT_UNIT).clip(-MAX_WEIGHT, MAX_WEIGHT)
        return replace(
            self._channels,
            vectors=np.rint(self.vectors).clip(-127, 127).astype(np.int8),
            weights=weights.astype(np.int16),
            styles=self.styles * STEPS_PER_UNIT,
        )


def tune(
    channels: Channels, texts: TextBatch, y: Ints, coding: Coding, weights: Floats, seed: int
) -> Tuned:
    """Lower the weighted log-loss. A row whose weight is 0 is never read."""
    network, random, rows = _Network(channels), np.random.default_rng(seed), np.flatnonzero(weights)
    # The head reads standardised pools, so that one learning rate suits them all.
    sample = network.forward(texts.take(random.permutation(rows)[:_SAMPLE]))[1].pools
    centre, spread = sample.mean(axis=0), np.maximum(sample.std(axis=0), sample.std() / 4 + 1e-6)
    head = np.zeros((len(centre), len(coding.names)), np.float32)
    bias = np.zeros(len(coding.names), np.float32)
    # The last number of every vector is a constant, which gives the rows their bias.
    vectors, matrix = network.vectors[:, :-1], network.matrix[:-1]
    may_move = _texts_with_each_word(texts.take(rows), len(vectors)) >= MIN_TEXTS
    of_vectors = _RowAdagrad(vectors, may_move * np.float32(VECTOR_RATE * vectors.std()))
    of_matrix = _Adam(network.matrix, MATRIX_RATE * matrix.std())
    of_styles = _Adam(network.styles, STYLE_RATE)
    of_head, of_bias = _Adam(head, HEAD_RATE), _Adam(bias, HEAD_RATE)
    for batch, pace in _schedule(rows, random):
        words, forward = network.forward(texts.take(batch))
        kept = (random.random(forward.pools.shape) >= DROPOUT) / np.float32(1 - DROPOUT)
        inputs = (forward.pools - centre) / spread * kept
        by_totals = coding.losses(inputs @ head + bias, y[batch])[1]
        by_totals = (by_totals * weights[batch, None]).astype(np.float32)
        by_rows, by_styles = forward.backward(by_totals @ head.T * kept / spread)
        by_rows = by_rows.reshape(len(words), len(_UNITS))
        by_vectors = by_rows @ (matrix * _UNITS).T
        by_matrix = network.vectors[words].T @ by_rows * _UNITS
        of_vectors.step(words, by_vectors, pace)
        of_matrix.step(by_matrix, pace)
        of_styles.step(by_styles, pace)
        of_head.step(inputs.T @ by_totals, pace)
        of_bias.step(by_totals.sum(axis=0), pace)
    head /= spread[:, None]
    return Tuned(network.rounded(), head / STEPS_PER_UNIT, bias - centre @ head)


def averaged(networks: list[Tuned]) -> Tuned:
    """Average the weights of networks that were tuned from one start, which lowers their noise."""
    channels, heads, intercepts = zip(*networks, strict=True)
    vectors = np.mean([each.vectors for each in channels], axis=0)
    weights = np.mean([each.weights for each in channels], axis=0)
    mean = replace(
        channels[0],
        vectors=np.rint(vectors).astype(np.int8),
        weights=np.rint(weights).astype(np.int16),
        styles=np.mean([each.styles for each in channels], axis=0),
    )
    return Tuned(mean, np.mean(heads, axis=0), np.mean(intercepts, axis=0))


def _schedule(rows: Ints, random: np.random.Generator) -> Iterator[tuple[Ints, float]]:
    """Yield each batch with its share of the learning rates, which rises and then falls to 0."""
    epochs = np.clip(ENOUGH_LESSONS // len(rows), 1, MAX_EPOCHS)
    lessons = np.concatenate([random.permutation(rows) for _ in range(epochs)])
    n_steps = int(np.clip(len(lessons) // MIN_BATCH, 1, MAX_STEPS))
    for step, batch in enumerate(np.array_split(lessons, n_steps)):
        yield batch, min((step + 1) / WARM_UP_STEPS, 1) * (1 - step / n_steps)


def _texts_with_each_word(texts: TextBatch, n_words: int) -> Ints:
    shape = len(texts.first) - 1, n_words
    has = sparse.csr_array((np.ones(len(texts.words), bool), texts.words, texts.first), shape)
    has.sum_duplicates()
    return np.bincount(has.indices, minlength=n_words)
