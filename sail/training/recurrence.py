"""The network of ``sail.scorers.network`` in floats, with its gradients.

A word's reach is a recurrence too, in which only the target sends a message. So here each of the
target lexicon's two last gates follows a row of messages, as the other gates do.
"""

from typing import NamedTuple, Self

import numpy as np

from sail._core.arrays import Floats, Ints
from sail._core.kernel import kernel, step
from sail._core.lanes import Lanes, at_least_zero, load, spread, store
from sail.scorers.network import CHANNELS, TARGET_TOKENS, WordRow

STEPS_PER_UNIT = 32  # The lexicon's bytes count this many steps to one unit of the network.
_FIRST_MESSAGE = WordRow.ONWARD.value
_DIRECTIONS = 2


class TextBatch(NamedTuple):
    """The tokens of text ``i`` are those from ``first[i]`` up to ``first[i + 1]``."""

    words: Ints
    styles: Ints
    first: Ints

    def take(self, texts: Ints) -> Self:
        starts = self.first[texts]
        sizes = self.first[texts + 1] - starts
        first = np.append(0, sizes.cumsum())
        tokens = np.arange(first[-1]) + np.repeat(starts - first[:-1], sizes)
        return type(self)(self.words[tokens], self.styles[tokens], first)


class ForwardPass:
    """From the words' rows and the styles' rows to ``pools``, which are texts x pools."""

    def __init__(self, rows: Floats, styles: Floats, batch: TextBatch) -> None:
        self._rows, self._styles, self._batch = rows, styles, batch
        n_recurrences = (rows.shape[1] - _FIRST_MESSAGE) // 2
        self._arriving = np.empty((n_recurrences, len(batch.words), CHANNELS), np.float32)
        self._hidden = np.empty_like(self._arriving[: n_recurrences // _DIRECTIONS])
        self._pools = np.empty((len(batch.first) - 1, 3, CHANNELS), np.float32)
        _pass_on(rows, batch, self._arriving)
        _pool(rows, styles, batch, self._arriving, self._hidden, self._pools)
        self.pools = self._pools[:, :2].reshape(-1, 2 * CHANNELS)

    def backward(self, of_pools: Floats) -> tuple[Floats, Floats]:
        """Turn the pools' gradients into those of the rows and the styles. It works only once."""
        of_pools = np.ascontiguousarray(of_pools, np.float32).reshape(-1, 2, CHANNELS)
        of_rows, of_styles = np.zeros_like(self._rows), np.zeros_like(self._styles)
        saved = self._batch, self._arriving, self._hidden
        _pool_gradients(*saved, self._pools, of_pools, of_rows, of_styles)
        _state_gradients(self._rows, *saved, of_rows)
        return of_rows, of_styles


@step
def _token_at(first: Ints, text: int, place: int, direction: int) -> int:
    """Return the token at this place in a text, counted from its start or, if 1, from its end."""
    return first[text + 1] - 1 - place if direction else first[text] + place


@kernel
def _pass_on(rows: Floats, batch: TextBatch, arriving: Floats) -> None:
    """Find the state that arrives at each token in each recurrence."""
    for text in range(len(batch.first) - 1):
        for recurrence in range(len(arriving)):
            message, state = _FIRST_MESSAGE + 2 * recurrence, spread(0)
            for place in range(batch.first[text + 1] - batch.first[text]):
                i = _token_at(batch.first, text, place, recurrence % _DIRECTIONS)
                word = rows[batch.words[i]]
                store(arriving[recurrence, i], state)
                state = state * load(word[message + 1]) + load(word[message])


@step
def _has_target(arriving: Floats) -> bool:
    return len(arriving) > _DIRECTIONS


@step
def _reach(arriving: Floats, i: int) -> Lanes:
    return load(arriving[2, i]) + load(arriving[3, i]) if _has_target(arriving) else spread(1)


@step
def _divisor_of_sums(arriving: Floats, first: Ints, text: int) -> Lanes:
    return spread(TARGET_TOKENS if _has_target(arriving) else max(first[text + 1] - first[text], 1))


@kernel
def _pool(
    rows: Floats, styles: Floats, batch: TextBatch, arriving: Floats, hidden: Floats, pools: Floats
) -> None:
    """Fill ``hidden[0]``. Each text's ``pools`` are its two means, and the second one's divisor."""
    for text in range(len(pools)):
        sums, squares = spread(0), spread(0)
        for i in range(batch.first[text], batch.first[text + 1]):
            style = batch.styles[i]
            own = load(rows[batch.words[i], style & 1]) + load(styles[style])
            rectified = at_least_zero(own + load(arriving[0, i]) + load(arriving[1, i]))
            store(hidden[0, i], rectified)
            activation = rectified * _reach(arriving, i)
            sums, squares = sums + activation, squares + activation * activation
        divisor = sums + spread(1 / STEPS_PER_UNIT)
        store(pools[text, 0], sums / _divisor_of_sums(arriving, batch.first, text))
        store(pools[text, 1], squares / divisor)
        store(pools[text, 2], divisor)


@step
def _add(row: Floats, lanes: Lanes) -> None:
    store(row, load(row) + lanes)


@kernel
def _pool_gradients(
    batch: TextBatch,
    arriving: Floats,
    hidden: Floats,
    pools: Floats,
    of_pools: Floats,
    of_rows: Floats,
    of_styles: Floats,
) -> None:
    """Overwrite ``hidden`` with the gradients of each token's input and of its reach."""
    for text in range(len(pools)):
        slope = load(of_pools[text, 1]) / load(pools[text, 2])
        base = load(of_pools[text, 0]) / _divisor_of_sums(arriving, batch.first, text)
        base = base + spread(-1) * slope * load(pools[text, 1])
        for i in range(batch.first[text], batch.first[text + 1]):
            rectified, reach, style = load(hidden[0, i]), _reach(arriving, i), batch.styles[i]
            of_activation = base + spread(2) * slope * rectified * reach
            is_active = rectified / (rectified + spread(1e-30))
            gradient = is_active * of_activation * reach
            store(hidden[0, i], gradient)
            if _has_target(arriving):
                store(hidden[1, i], of_activation * rectified)
            _add(of_rows[batch.words[i], style & 1], gradient)
            _add(of_styles[style], gradient)


@kernel
def _state_gradients(
    rows: Floats, batch: TextBatch, arriving: Floats, of_hidden: Floats, of_rows: Floats
) -> None:
    """Go back through each recurrence, adding to the gradients of its messages and gates."""
    for text in range(len(batch.first) - 1):
        for recurrence in range(len(arriving)):
            pair, direction = divmod(recurrence, _DIRECTIONS)
            message, of_state = _FIRST_MESSAGE + 2 * recurrence, spread(0)
            for place in range(batch.first[text + 1] - batch.first[text]):
                i = _token_at(batch.first, text, place, 1 - direction)
                word = batch.words[i]
                _add(of_rows[word, message], of_state)
                _add(of_rows[word, message + 1], of_state * load(arriving[recurrence, i]))
                of_state = of_state * load(rows[word, message + 1]) + load(of_hidden[pair, i])
