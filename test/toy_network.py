"""A small graph with the operations that the real ones depend on."""

from dataclasses import replace

import numpy as np
import torch
from torch.nn.functional import grid_sample

from tp2m_ros.networks.graph import Graph


class Toy(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.convolution = torch.nn.Conv2d(3, 8, 4, stride=4)
        self.register_buffer("huge", torch.tensor(1e6))
        for parameter in self.parameters():
            parameter.data = torch.randn(parameter.shape, generator=torch.Generator().manual_seed(0))

    def forward(self, images, points):
        maps = self.convolution(images.to(self.convolution.weight.dtype).permute(0, 3, 1, 2) / 255).float()
        sampled = grid_sample(maps, points[:, None], align_corners=False)[:, :, 0].mT
        leftmost = points[..., :1].topk(3, dim=1, largest=False).indices
        return maps * self.huge, sampled.gather(1, leftmost.expand(-1, -1, 8))


def toy_inputs(batch_size, seed=0):
    rng = np.random.default_rng(seed)
    images = rng.integers(0, 256, (batch_size, 16, 16, 3), dtype=np.uint8)
    return images, rng.uniform(-1, 1, (batch_size, 20, 2)).astype(np.float32)


def toy_graph(**changes):
    return replace(Graph("toy", "1", Toy, toy_inputs, ("images", "points"), ("maps", "features"), (1, 4)), **changes)
