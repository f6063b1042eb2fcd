"""Muon (Jordan and others, 2024): momentum, with each matrix's step made nearly orthogonal.

torch's own cannot be part of a CUDA graph while its rate changes, and steps one matrix at a time.
"""

from collections import defaultdict
from collections.abc import Sequence

import torch
from torch import Tensor

_MOMENTUM = 0.95
# The Newton-Schulz iteration's polynomial, and how often it is applied.
_POLYNOMIAL, _ITERATIONS = (3.4445, -4.775, 2.0315), 5
# The size of AdamW's steps, so that both can share a learning rate.
_STEP_RMS = 0.2


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: Sequence[Tensor], lr: Tensor, weight_decay: float) -> None:
        super().__init__(matrices, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        alike: dict[torch.Size, list[Tensor]] = defaultdict(list)
        for matrix in (each for each in group["params"] if each.grad is not None):
            alike[matrix.shape].append(matrix)
        for shape, matrices in alike.items():
            steps = _orthogonal(torch.stack([self._ahead(matrix) for matrix in matrices])).float()
            steps = group["lr"] * (
                _STEP_RMS * max(shape) ** 0.5 * steps + group["weight_decay"] * torch.stack(matrices)
            )
            torch._foreach_sub_(matrices, steps.unbind())

    def _ahead(self, matrix: Tensor) -> Tensor:
        """Updates the momentum, and gives Nesterov's direction."""
        state = self.state[matrix]
        assert matrix.grad is not None
        if not state:
            state["momentum"] = torch.zeros_like(matrix)
        return matrix.grad.lerp(state["momentum"].lerp_(matrix.grad, 1 - _MOMENTUM), _MOMENTUM)


def _orthogonal(matrices: Tensor) -> Tensor:
    """(B, M, N) with every singular value brought to about 1."""
    if matrices.shape[1] > matrices.shape[2]:
        return _orthogonal(matrices.mT).mT
    a, b, c = _POLYNOMIAL
    result = (matrices / matrices.norm(dim=(1, 2), keepdim=True).clamp(min=1e-7)).bfloat16()
    for _ in range(_ITERATIONS):
        gram = result @ result.mT
        result = torch.baddbmm(result, torch.baddbmm(gram, gram, gram, beta=b, alpha=c), result, beta=a)
    return result
