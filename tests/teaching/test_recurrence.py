"""The student's kernels against the same network in plain PyTorch."""

import numpy as np
import pytest

torch = pytest.importorskip("torch")


def plain_pools(rows, styles, words, style):
    def arriving(order, message):
        states, state = {}, torch.zeros(rows.shape[2])
        for i in order:
            states[i] = state
            state = state * rows[words[i], message + 1] + rows[words[i], message]
        return torch.stack([states[i] for i in range(len(words))])

    places = range(len(words))
    own = rows[words, style & 1] + styles[style]
    hidden = (own + arriving(places, 2) + arriving(reversed(places), 4)).relu()
    size = len(words)
    if rows.shape[1] > 6:
        hidden, size = hidden * (arriving(places, 6) + arriving(reversed(places), 8)), 4
    return torch.cat([hidden.sum(0) / size, hidden.square().sum(0) / (hidden.sum(0) + 1 / 32)])


@pytest.mark.parametrize("n_rows", [6, 10])
def test_the_kernels_give_the_values_and_gradients_of_the_plain_network(n_rows):
    from scripts.teach.recurrence import Pooled, TextBatch

    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    rows = torch.rand(7, n_rows, 64)
    rows[:, :6] -= 0.3
    rows.requires_grad_()
    styles = torch.randn(32, 64, requires_grad=True)
    batch = TextBatch(rng.integers(7, size=15), rng.integers(32, size=15), np.array([0, 1, 6, 15]))
    texts = [slice(0, 1), slice(1, 6), slice(6, 15)]
    plain = [plain_pools(rows, styles, batch.words[t], batch.styles[t]) for t in texts]
    weights = torch.randn(3, 128)
    results = [
        (pools, *torch.autograd.grad((pools * weights).sum(), (rows, styles)))
        for pools in (torch.stack(plain), Pooled.apply(rows, styles, batch))
    ]
    torch.testing.assert_close(*results, atol=1e-4, rtol=1e-4)
