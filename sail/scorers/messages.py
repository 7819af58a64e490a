"""Handing back to each word what its messages earned for its neighbours.

The taught lexicon rates a token by its activations, which are its own embedding plus the messages
that reach it. With the gates and the active channels held as they are, a rating is linear in those
parts, so it divides exactly among them: layer-wise relevance propagation (Arras et al. 2017).
"""

import numpy as np

from sail._core.arrays import Floats, Ints, Records
from sail._core.kernel import kernel, step
from sail._core.lanes import Lanes, aligned, load, spread, store, total
from sail.scorers.base import Rating
from sail.scorers.network import (
    CHANNELS,
    OPEN_GATE,
    TARGET_ROWS,
    ContextLexicon,
    WordRow,
    activate,
    look_up,
)
from sail.text.tokens import Tokens, longest


def handed_back(lexicon: ContextLexicon, tokens: Tokens, rating: Rating, slopes: Floats) -> Floats:
    """Return what each token's messages earn, less what it earns by the messages of others.

    What is earned is the sum of ``slopes`` times the ratings. A text's results add up to zero.
    """
    index, table, styles, heads = lexicon.tables
    items, first, _, _ = tokens
    tables = table, styles, heads[lexicon.ratings.index(rating)]
    hidden, reach = aligned((2, longest(first, len(items)), CHANNELS), np.float32)
    net = np.zeros(len(items), np.float32)
    _hand_back(items, first, look_up(tokens, index), tables, slopes, hidden, reach, net)
    return net


@step
def _active(activation: Lanes) -> Lanes:
    """Return 1 in each channel that is above zero, and 0 in the others."""
    return activation / (activation + spread(1e-30))


@step
def _credit_senders(
    found: Ints, table: Ints, worth: Floats, order: range, message: int, net: Floats
) -> None:
    """Credit each word with the worth of its message to the words that precede it in ``order``."""
    reached = spread(0)
    for i in order:
        word = table[found[i, 0]]
        net[i] += total(load(word[message]) * reached)
        reached = reached * load(word[message + 1]) * spread(1 / OPEN_GATE) + load(worth[i])


@kernel
def _hand_back(
    items: Records,
    first: Ints,
    found: Ints,
    tables: tuple[Ints, Floats, Floats],
    slopes: Floats,
    hidden: Floats,
    reach: Floats,
    net: Floats,
) -> None:
    """Each text's activations in ``hidden`` give way to the worth of one unit of their input."""
    table, styles, head = tables
    for text in range(len(first) - 1):
        start, size = first[text], first[text + 1] - first[text]
        sums, _, per_token = activate(items, found, start, size, table, styles, hidden, reach)
        plain, weighted = load(head[0]) * per_token, load(head[1]) / (sums + spread(1))
        words, own_net = found[start : start + size], net[start : start + size]
        for i in range(size):
            activation, style = load(hidden[i]), words[i, 1]
            worth = spread(slopes[start + i]) * (plain + activation * weighted)
            earned = total(worth * activation)
            worth = worth * _active(activation)
            if table.shape[1] == TARGET_ROWS:
                worth = worth * load(reach[i])
            embedding = load(table[words[i, 0], style & 1]) + load(styles[style])
            own_net[i] = total(worth * embedding) - earned
            store(hidden[i], worth)
        backwards, onwards = range(size - 1, -1, -1), range(size)
        _credit_senders(words, table, hidden, backwards, WordRow.ONWARD.value, own_net)
        _credit_senders(words, table, hidden, onwards, WordRow.BACKWARD.value, own_net)
