"""A network of one layer. A GPU library can be installed and still refuse the GPU, and only running it tells."""

from typing import TYPE_CHECKING

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.networks.graph import Graph

if TYPE_CHECKING:
    from torch import nn

WIDTH = 16


def _load() -> "nn.Module":
    import torch

    class Probe(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.weight = torch.nn.Parameter(torch.ones(WIDTH, WIDTH).tril())

        def forward(self, values: torch.Tensor) -> tuple[torch.Tensor]:
            return ((values.to(self.weight.dtype) @ self.weight).float(),)

    return Probe()


def _example(batch_size: int) -> tuple[Array]:
    return (np.ones((batch_size, WIDTH), np.float32),)


PROBE = Graph("probe", "1", _load, _example, inputs=("values",), outputs=("sums",), batch_sizes=(1,))
