"""A frozen linear layer that multiplies in 8 bits, with a low-rank adapter that can be tuned.

On a CPU this doubles the teacher's speed, both when it labels and when it is tuned. Each token is
scaled by itself (Wortsman et al. 2023), and a few outlying channels are first evened out (Xiao et
al. 2023). Without those two steps, 8 bits change one label in seven.
"""

from typing import Any

import torch
from torch import Tensor, nn

RANK = 8
# A processor without VNNI adds pairs of products in 16 bits, which 7-bit weights cannot overflow.
MAX_WEIGHT = 63
ZERO_POINT = 128


class Int8Matrix:
    """Multiplies rows by the transpose of ``weight``, as a linear layer does."""

    def __init__(self, weight: Tensor) -> None:
        self.steps = weight.abs().amax(1) / MAX_WEIGHT
        rounded = (weight / self.steps[:, None]).round().to(torch.int8).contiguous()
        self.packed = torch.ops.onednn.qlinear_prepack(rounded, None)
        self.zeros = torch.zeros(len(weight), dtype=torch.int64)

    def __call__(self, inputs: Tensor) -> Tensor:
        rows = inputs.reshape(-1, inputs.shape[-1])
        steps = torch.maximum(rows.amax(1), -rows.amin(1)).clamp_(min=1e-20)[:, None] / 127
        # The cast rounds down, so a half is added first.
        rounded = torch.addcmul(torch.tensor(ZERO_POINT + 0.5), rows, 1 / steps).to(torch.uint8)
        products: Tensor = torch.ops.onednn.qlinear_pointwise(
            *(rounded, 1.0, ZERO_POINT),
            *(self.packed, self.steps, self.zeros, None),
            *(1.0, 0, torch.float32, "none", [], ""),
        )
        return products.mul_(steps).view(*inputs.shape[:-1], -1)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, layer: "Int8Linear") -> Tensor:
        context.layer = layer
        return layer.matrix(torch.addcmul(layer.shift, inputs, layer.scale)).add_(layer.bias)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return context.layer.transposed(gradients[0]), None


class Int8Linear(nn.Module):
    """Stands in for ``linear``. ``sample`` holds typical inputs, one to a row."""

    def __init__(self, linear: nn.Linear, sample: Tensor, adapted: bool) -> None:
        super().__init__()
        weight, centre = linear.weight.detach(), sample.mean(0)
        reach = (sample - centre).abs().amax(0).clamp(min=0.05)
        self.scale = (weight.abs().amax(0) / reach).sqrt()
        self.shift = -centre * self.scale
        self.bias = linear.bias.detach() + weight @ centre
        self.matrix = Int8Matrix(weight / self.scale)
        self.adapted = adapted
        if adapted:
            self.transposed = Int8Matrix(weight.T)
            self.down = nn.Linear(linear.in_features, RANK, bias=False)
            self.up = nn.Linear(RANK, linear.out_features, bias=False)
            nn.init.zeros_(self.up.weight)

    def forward(self, inputs: Tensor) -> Tensor:
        outputs: Tensor = _Product.apply(inputs, self)
        if not self.adapted:
            return outputs
        low_rank = self.down(inputs).flatten(0, -2)
        return torch.addmm(outputs.flatten(0, -2), low_rank, self.up.weight.T).view_as(outputs)


@torch.no_grad()
def convert(layers: nn.ModuleList, n_adapted: int, run_sample: Any) -> None:
    """Replace every linear layer in ``layers``, and give adapters to the last ``n_adapted``.

    ``run_sample`` passes typical texts through the layers.
    """
    samples: dict[nn.Module, Tensor] = {}
    hooks = [
        module.register_forward_pre_hook(
            lambda module, inputs: samples.update({module: inputs[0].flatten(0, -2)})
        )
        for module in layers.modules()
        if isinstance(module, nn.Linear)
    ]
    run_sample()
    for hook in hooks:
        hook.remove()
    for depth, layer in enumerate(layers):
        adapted = depth >= len(layers) - n_adapted
        for name, module in list(layer.named_modules()):
            if isinstance(module, nn.Linear):
                layer.set_submodule(name, Int8Linear(module, samples[module], adapted))
