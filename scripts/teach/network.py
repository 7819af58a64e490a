"""The student: a network that turns each word's description into its rows of the taught lexicon.

Only the rows are kept. Common words add a vector of their own to what their description gives.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from sail._core.arrays import Floats
from sail.scorers.base import Rating
from sail.scorers.network import (
    CHANNELS,
    MAX_WEIGHT,
    OPEN_GATE,
    STYLES,
    TAUGHT,
    WEIGHT_UNIT,
    Channels,
    ContextLexicon,
    WordRow,
)
from sail.text.tokens import Kind
from scripts.teach.recurrence import STEPS_PER_UNIT, Pooled, TextBatch
from scripts.teach.words import Words

GATES = [WordRow.ONWARD_GATE, WordRow.BACKWARD_GATE]
RATINGS = {  # Each is a sum of the logits of negative, neutral, positive and sarcastic.
    "valence": (-1, 0, 1, 0),
    "subjectivity": (0.5, -1, 0.5, 0),
    "sarcasm": (0, 0, 0, 1),
}
N_LOGITS = 4
N_DROPOUT_MASKS = 4096  # Drawing a new mask for every word would take a third of a step.


class Shape(NamedTuple):
    dimensions: int  # of a word's vector
    hidden: int
    own_words: int
    dropout: float  # of a description's numbers


class Student(nn.Module):
    """Its outputs are the logits, and then ``n_states`` guesses at the teacher's states."""

    def __init__(self, words: Words, shape: Shape, n_states: int) -> None:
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
        self.rows = nn.Linear(shape.dimensions, len(WordRow) * CHANNELS)
        self.styles = nn.Parameter(torch.zeros(STYLES.bit_length() - 1, CHANNELS))
        self.head = nn.Linear(2 * CHANNELS, N_LOGITS + n_states)
        self.lowest = torch.full((len(WordRow), 1), -127 / STEPS_PER_UNIT)
        self.lowest[GATES] = 0
        self.units = torch.ones(len(WordRow), 1)
        self.units[GATES] = STEPS_PER_UNIT / OPEN_GATE
        with torch.no_grad():
            weights = self.rows.weight.view(len(WordRow), CHANNELS, -1)
            weights[WordRow.NEGATED] = weights[WordRow.OWN]
            weights[WordRow.ONWARD :] *= 0.4
            # The channels range from those that see only neighbours to those that see far.
            self.rows.bias.view(len(WordRow), -1)[GATES] = torch.linspace(0.4, 3.4, CHANNELS)

    def vectors(self, words: Tensor) -> Tensor:
        descriptions = self.descriptions[words]
        if self.training:
            descriptions *= self.masks[torch.randint(N_DROPOUT_MASKS, words.shape)]
        has_own = (words < self.shape.own_words)[:, None]
        own = functional.embedding(words.clamp(max=self.shape.own_words), self.own)
        vectors: Tensor = self.reader(descriptions) + has_own * own
        return 3 * (vectors / 3).tanh()  # A bound lets a byte hold each number well.

    def style_rows(self) -> Tensor:
        bits = torch.arange(STYLES)[:, None] >> torch.arange(len(self.styles)) & 1
        return bits.float() @ self.styles

    def forward(self, batch: TextBatch) -> Tensor:
        """Return texts x pools, which ``head`` turns into the outputs."""
        distinct, which = np.unique(batch.words, return_inverse=True)
        rows = self.rows(self.vectors(torch.tensor(distinct))).view(-1, len(WordRow), CHANNELS)
        rows = rows.clamp(self.lowest, torch.tensor(127 / STEPS_PER_UNIT)) * self.units
        pools: Tensor = Pooled.apply(rows, self.style_rows(), batch._replace(words=which))
        return pools

    @torch.no_grad()
    def lexicon(self) -> tuple[ContextLexicon, Floats]:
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
        sums = np.array(list(RATINGS.values()), np.float32).T
        ratings = tuple(Rating(TAUGHT, name) for name in RATINGS)
        head = self.head.weight[:N_LOGITS].numpy().T @ sums / STEPS_PER_UNIT
        return ContextLexicon(channels, ratings, head), self.head.bias[:N_LOGITS].numpy() @ sums
