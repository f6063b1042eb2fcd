"""Low-rank changes to a head's layers, each acting only on samples of one added category.

On any other sample they add exactly zero, so adding a category cannot make a head forget the others.
"""

from dataclasses import dataclass, field
from inspect import signature

import torch
from torch import Tensor, nn
from torch.nn.functional import linear

RANK = 16
# A narrower layer would gain little, and is run on far more points.
_LEAST_WIDTH = 96


@dataclass(eq=False)
class _Switch:
    """Tells a head's layers each sample's category. It is a hook that runs before the head."""

    added: int
    argument: int
    on: Tensor = field(init=False)
    """(B, added) one-hot, or zeros."""

    def __call__(self, head: nn.Module, arguments: tuple[Tensor, ...]) -> None:
        self.on = arguments[self.argument][:, -self.added :]


class AdaptedLinear(nn.Linear):
    def __init__(self, layer: nn.Linear, switch: _Switch) -> None:
        super().__init__(layer.in_features, layer.out_features, bias=layer.bias is not None)
        self.weight, self.bias, self._switch = layer.weight, layer.bias, switch
        self.down = nn.Parameter(torch.randn(switch.added, RANK, self.in_features) * self.in_features**-0.5)
        self.up = nn.Parameter(torch.zeros(switch.added, self.out_features, RANK))
        self.shift = nn.Parameter(torch.zeros(switch.added, self.out_features))

    def forward(self, values: Tensor) -> Tensor:
        # In training, only the first few samples reach the mesh head's last stages.
        on = self._switch.on[(slice(values.shape[0]), *[None] * (values.dim() - 2))].to(self.down.dtype)
        narrow = linear(values, self.down.flatten(0, 1)).unflatten(-1, (-1, RANK)) * on[..., None]
        change = linear(narrow.flatten(-2), self.up.transpose(0, 1).flatten(1))
        return super().forward(values) + change + on @ self.shift


def add_adapters(head: nn.Module, added: int) -> None:
    """For the last `added` categories of the (B, C) one-hot that the head takes as its `hint` or `category`."""
    names = list(signature(head.forward).parameters)
    switch = _Switch(added, names.index("hint" if "hint" in names else "category"))
    head.register_forward_pre_hook(switch)
    for parent in list(head.modules()):
        for name, layer in list(parent.named_children()):
            if isinstance(layer, nn.Linear) and min(layer.weight.shape) >= _LEAST_WIDTH:
                setattr(parent, name, AdaptedLinear(layer, switch))
