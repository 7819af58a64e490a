"""The student: a network that turns each word's description into its rows of the taught lexicon.

Only the rows are kept. Common words add a vector of their own to what their description gives.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from sail._core.arrays import Floats
from sail.scorers.base import Rating
from sail.scorers.network import (
    CHANNELS,
    GATES,
    MAX_WEIGHT,
    OPEN_GATE,
    STYLES,
    TARGET_ROWS,
    WEIGHT_UNIT,
    Channels,
    ContextLexicon,
    WordRow,
)
from sail.text.tokens import Kind
from scripts.teach.recurrence import STEPS_PER_UNIT, Pooled, TextBatch
from scripts.teach.teacher import Output
from scripts.teach.words import Words

# Each is a sum of the outputs: the logits of negative, neutral, positive and sarcastic, and the
# intensity.
RATINGS = {
    "valence": (-1, 0, 1, 0, 0),
    "subjectivity": (0.5, -1, 0.5, 0, 0),
    "sarcasm": (0, 0, 0, 1, 0),
    "intensity": (0, 0, 0, 0, 1),
}
TARGET_WORD = len(Kind)  # In the target lexicon, the placeholder is the first word.
INHERITED_RANGE = 1.8  # The vectors that a student starts from are within this of zero.
N_DROPOUT_MASKS = 4096  # Drawing a new mask for every word would take a third of a step.


class Shape(NamedTuple):
    dimensions: int  # of a word's vector
    hidden: int
    own_words: int
    dropout: float  # of a description's numbers
    n_rows: int  # of each word


class Student(nn.Module):
    """It has the same outputs as the teacher."""

    def __init__(self, words: Words, shape: Shape) -> None:
        super().__init__()
        self.shape, self.keys = shape, words.keys
        # The unknown tokens of each kind come first, and have no description.
        self.descriptions = torch.tensor(np.pad(words.descriptions, ((len(Kind), 0), (0, 0))))
        width = self.descriptions.shape[1]
        self.masks = functional.dropout(torch.ones(N_DROPOUT_MASKS, width), shape.dropout)
        self.reader = nn.Sequential(
            nn.Linear(width, shape.hidden), nn.GELU(), nn.Linear(shape.hidden, shape.dimensions)
        )
        self.own = nn.Parameter(torch.zeros(shape.own_words + 1, shape.dimensions))
        self.inherited = torch.zeros(len(self.descriptions), shape.dimensions)
        self.rows = nn.Linear(shape.dimensions, shape.n_rows * CHANNELS)
        self.styles = nn.Parameter(torch.zeros(STYLES.bit_length() - 1, CHANNELS))
        self.head = nn.Linear(2 * CHANNELS, len(Output))
        is_gate = torch.tensor([[row in GATES] for row in range(shape.n_rows)])
        self.lowest = torch.where(is_gate, 0, -127 / STEPS_PER_UNIT)
        self.units = torch.where(is_gate, STEPS_PER_UNIT / OPEN_GATE, 1)
        with torch.no_grad():
            weights = self.rows.weight.view(shape.n_rows, CHANNELS, -1)
            weights[WordRow.NEGATED] = weights[WordRow.OWN]
            weights[WordRow.ONWARD :] *= 0.4
            # The channels range from those that see only neighbours to those that see far.
            biases = self.rows.bias.view(shape.n_rows, -1)
            biases[is_gate[:, 0]] = torch.linspace(0.4, 3.4, CHANNELS)
            for reach in biases[WordRow.ONWARD_REACH :]:
                reach[:] = torch.linspace(2.0, 3.9, CHANNELS)[torch.randperm(CHANNELS)]

    @torch.no_grad()
    def start_from(self, lexicon: ContextLexicon) -> None:
        """Take over a lexicon's rows and head, so that lessons only have to adjust them."""
        channels = lexicon.channels
        places = {key: place for place, key in enumerate(channels.keys.tolist(), len(Kind))}
        rows = [*range(len(Kind)), *(places.get(key, Kind.WORD) for key in self.keys.tolist())]
        self.inherited[:] = torch.tensor(channels.vectors[rows, :-1] * (INHERITED_RANGE / 127))
        for parameter in self.reader[-1].parameters():
            parameter.zero_()
        weights = torch.tensor(channels.weights * (127 / WEIGHT_UNIT / STEPS_PER_UNIT))
        self.rows.weight[: weights.shape[1]] = weights[:-1].T / INHERITED_RANGE
        self.rows.bias[: weights.shape[1]] = weights[-1]
        single_styles = channels.styles[1 << np.arange(len(self.styles))]
        self.styles[:] = torch.tensor(single_styles / STEPS_PER_UNIT)
        sums = np.array([RATINGS[rating.name] for rating in lexicon.ratings]).T
        self.head.weight[:] = torch.tensor(STEPS_PER_UNIT * lexicon.head @ np.linalg.pinv(sums)).T

    def vectors(self, words: Tensor) -> Tensor:
        descriptions = self.descriptions[words]
        if self.training:
            descriptions *= self.masks[torch.randint(N_DROPOUT_MASKS, words.shape)]
        has_own = (words < self.shape.own_words)[:, None]
        own = functional.embedding(words.clamp(max=self.shape.own_words), self.own)
        vectors: Tensor = self.reader(descriptions) + has_own * own + self.inherited[words]
        return 3 * (vectors / 3).tanh()  # A bound lets a byte hold each number well.

    def style_rows(self) -> Tensor:
        bits = torch.arange(STYLES)[:, None] >> torch.arange(len(self.styles)) & 1
        return bits.float() @ self.styles

    def forward(self, batch: TextBatch) -> Tensor:
        """Return texts x pools, which ``head`` turns into the outputs."""
        distinct, which = np.unique(batch.words, return_inverse=True)
        rows = self.rows(self.vectors(torch.tensor(distinct))).view(-1, self.shape.n_rows, CHANNELS)
        rows = rows.clamp(self.lowest, torch.tensor(127 / STEPS_PER_UNIT)) * self.units
        if self.shape.n_rows == TARGET_ROWS:
            rows = _with_reach_as_messages(rows, torch.tensor(distinct == TARGET_WORD))
        pools: Tensor = Pooled.apply(rows, self.style_rows(), batch._replace(words=which))
        return pools

    @torch.no_grad()
    def lexicon(self, name: str, rating_names: Sequence[str]) -> tuple[ContextLexicon, Floats]:
        """Return the lexicon in whole numbers, and the bias that each of its ratings lacks."""
        vectors = self.eval().vectors(torch.arange(len(self.descriptions))).numpy()
        centre = vectors.mean(0)
        unit = np.abs(vectors - centre).max(0) / 127
        weights, bias = self.rows.weight.numpy().T, self.rows.bias.numpy()
        weights = np.vstack([weights * unit[:, None], (bias + centre @ weights) / 127])
        weights = np.rint(weights * STEPS_PER_UNIT * WEIGHT_UNIT)
        if np.abs(weights).max() > MAX_WEIGHT:
            raise SystemExit("A weight is too large for the lexicon's file: raise the decay.")
        steps = np.pad(np.rint((vectors - centre) / unit), ((0, 0), (0, 1)), constant_values=127)
        styles = STEPS_PER_UNIT * self.style_rows().numpy()
        channels = Channels(self.keys, steps.astype(np.int8), weights.astype(np.int16), styles)
        sums = np.array([RATINGS[rating] for rating in rating_names], np.float32).T
        ratings = tuple(Rating(name, rating) for rating in rating_names)
        head = self.head.weight.numpy().T @ sums / STEPS_PER_UNIT
        return ContextLexicon(channels, ratings, head), self.head.bias.numpy() @ sums


def _with_reach_as_messages(rows: Tensor, is_target: Tensor) -> Tensor:
    """Lay the rows out as ``recurrence.py`` wants them. The target itself is never active."""
    own, messages, gates = rows.tensor_split([WordRow.ONWARD, WordRow.ONWARD_REACH], 1)
    target = is_target.float()[:, None, None]
    reach = torch.stack([gates * target, gates * (1 - target)], 2).flatten(1, 2)
    return torch.cat([own - 1e4 * target, messages, reach], 1)
