"""The taught lexicon's network as a function that PyTorch can differentiate.

A loop over tokens is too slow in PyTorch, so kernels compute both the pools and their gradients.
"""

from typing import Any

import torch
from torch import Tensor

from sail.training.recurrence import STEPS_PER_UNIT, ForwardPass, TextBatch

__all__ = ["STEPS_PER_UNIT", "Pooled", "TextBatch"]


class Pooled(torch.autograd.Function):
    """From the words' rows and the styles' rows to texts x pools."""

    @staticmethod
    def forward(context: Any, rows: Tensor, styles: Tensor, batch: TextBatch) -> Tensor:
        context.saved = ForwardPass(rows.detach().numpy(), styles.detach().numpy(), batch)
        return torch.tensor(context.saved.pools)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, None]:
        of_rows, of_styles = context.saved.backward(gradients[0].numpy())
        return torch.from_numpy(of_rows), torch.from_numpy(of_styles), None
