"""One keypoint network for all classes."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from tp2m_ros.networks import layouts
from tp2m_ros.networks.architectures import KeypointSpec
from tp2m_ros.networks.backbone import Backbone, HeadedNetwork, normalised
from tp2m_ros.networks.layers import Encoding, FeedForward, SelfAttention, Upsample, as_tokens, cell_grid, mlp

_MAP_WIDTH = 48
# The heatmap starts near the truth: nearly empty.
_RARE = -5.0


class KeypointOutput(NamedTuple):
    """All float32. Scores are logits."""

    maps: Tensor
    """(B, 7, 64, 64), with the channels of `layouts`."""
    viewpoint: Tensor
    """(B, 155) scores of the azimuth, elevation and roll bins in turn."""
    category: Tensor
    """(B, C + 1) scores; the last is for no known category."""
    symmetry: Tensor
    """(B, 4) scores of `layouts.SYMMETRIES`."""
    box: Tensor
    """(B, 6): log extents, the centre's crop coordinates, and the log of the diagonal's apparent length."""


class KeypointHead(nn.Module):
    def __init__(self, spec: KeypointSpec, channels: tuple[int, ...], categories: int) -> None:
        super().__init__()
        width = spec.width
        self.dropout = nn.Dropout2d(0.1)
        self.project = nn.Sequential(nn.Linear(sum(channels), width), nn.LayerNorm(width))
        self.place = Encoding(4, width)
        self.hint = nn.Linear(categories, width)
        self.summary = nn.Parameter(torch.randn(1, 1, width))
        self.blocks = nn.Sequential(
            *(layer for _ in range(spec.depth) for layer in (SelfAttention(width), FeedForward(width, 3)))
        )
        self.upsample = Upsample(width, _MAP_WIDTH)
        self.maps = nn.Conv2d(_MAP_WIDTH, layouts.CHANNELS, 1)
        with torch.no_grad():
            self.maps.get_parameter("bias")[layouts.HEAT] = _RARE
        self._sizes = [sum(bins.count for bins in layouts.VIEWPOINT_BINS), categories + 1, len(layouts.SYMMETRIES), 6]
        self.overall = nn.Sequential(nn.LayerNorm(width), *mlp(width, 2 * width, sum(self._sizes)))

    def forward(self, features: list[Tensor], images: Tensor, half_box: Tensor, hint: Tensor) -> KeypointOutput:
        """`half_box` is (B, 2) in crop coordinates; `hint` is a (B, C) one-hot category, or zeros."""
        grid = cell_grid(features[-1]).expand(images.shape[0], -1, -1)
        place = self.place(torch.cat([grid, grid.abs() - half_box[:, None]], dim=2))
        cells = self.project(torch.cat([as_tokens(self.dropout(maps)) for maps in features], dim=2)) + place
        tokens = torch.cat([self.summary.expand(images.shape[0], -1, -1), cells], dim=1)
        tokens = self.blocks(tokens + self.hint(hint.to(tokens.dtype))[:, None])
        maps = self.maps(self.upsample(tokens[:, 1:], normalised(images)))
        return KeypointOutput(maps.float(), *self.overall(tokens[:, 0]).float().split(self._sizes, dim=1))


class KeypointNetwork(HeadedNetwork):
    head: KeypointHead

    def __init__(self, spec: KeypointSpec, categories: int) -> None:
        super().__init__()
        self.backbone = Backbone(spec.backbone)
        self.head = KeypointHead(spec, self.backbone.channels, categories)

    def forward(self, images: Tensor, half_box: Tensor, hint: Tensor) -> tuple[Tensor, ...]:
        return tuple(self.head(self.backbone(images), images, half_box, hint))
