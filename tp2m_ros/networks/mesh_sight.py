"""How the mesh network's vertices read the image."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import grid_sample, normalize

from tp2m_ros.networks.layers import as_map, as_tokens, mlp

# Up to this side, weighing every cell is one matrix product, and faster than looking four of them up.
_SMALL_MAP = 16
_CORRECTION_STEP = 0.05


def projected(points: Tensor, projection: Tensor) -> Tensor:
    """(B, V, 2) crop coordinates. Written without a matrix product so that it stays in float32."""
    image = (points[:, :, None] * projection[:, None, :, :3]).sum(dim=3) + projection[:, None, :, 3]
    return image[..., :2] / image[..., 2:].clamp(min=0.05)


def sampled(maps: Tensor, uv: Tensor) -> Tensor:
    """(B, V, C) bilinear samples of (B, C, n, n) maps at (B, V, 2) crop coordinates; zero beyond the crop."""
    side = maps.shape[-1]
    if side > _SMALL_MAP:
        return grid_sample(maps.float(), uv[:, None], align_corners=False)[:, :, 0].mT.to(maps.dtype)
    apart = (uv[..., None] + 1) * (side / 2) - 0.5 - torch.arange(side, device=uv.device).float()
    across, down = (1 - apart.abs()).clamp(min=0).to(maps.dtype).unbind(2)
    return (down[..., None] * across[:, :, None]).flatten(2) @ as_tokens(maps)


@dataclass(frozen=True)
class Sight:
    """What a stage can look at."""

    maps: list[Tensor]
    """As wide as the stage."""
    projection: Tensor
    """(B, 3, 4) from canonical points to homogeneous crop coordinates, scaled so that the origin's weight is 1."""
    category: Tensor
    """(B, C) one-hot."""
    detail: Tensor | None = None

    @property
    def axes(self) -> Tensor:
        """(B, 3, 3) the directions of the camera's right, down and forward."""
        right, down = self.projection[:, 0, :3], self.projection[:, 1, :3]
        return normalize(torch.stack([right, down, torch.linalg.cross(right, down)], dim=1), dim=2)

    def read(self, uv: Tensor) -> Tensor:
        first, *others = (sampled(maps, uv) for maps in self.maps)
        return sum(others, first)

    def unproject(self, uv: Tensor) -> Tensor:
        """(B, N, 3) points at the depth of the object's centre, for (N, 2) crop coordinates."""
        rows = self.projection[:, None, :2]
        return ((uv[..., None] - rows[..., 3:]) * rows[..., :3]).sum(dim=2) / rows[:, :, 0, :3].square().sum(
            dim=2, keepdim=True
        )


class PixelAligned(nn.Module):
    """A linear layer over the features that several maps hold at each vertex's projection.

    Bilinear sampling commutes with a linear layer, so each map is narrowed first and sampled after.
    The paper's concatenated vertex features are never built.
    """

    def __init__(self, channels: Sequence[int], width: int) -> None:
        super().__init__()
        self.narrow = nn.ModuleList(nn.Linear(count, width, bias=False) for count in channels)

    def forward(self, maps: Sequence[Tensor]) -> list[Tensor]:
        """The narrowed maps, with those of one size summed."""
        folded: dict[int, Tensor] = {}
        for layer, values in zip(self.narrow, maps, strict=True):
            size, narrowed = int(values.shape[-1]), layer(as_tokens(values))
            folded[size] = folded[size] + narrowed if size in folded else narrowed
        return [as_map(tokens) for tokens in folded.values()]


class Aim(NamedTuple):
    projection: Tensor
    """(B, 3, 4): puts the mesh, which fills the given box, where the image shows the object."""
    log_stretch: Tensor
    """(B, 3): how much longer the given box is than the object."""


class Aiming(nn.Module):
    """Corrects the given pose and box from the image. A thin leg is narrower than their errors."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.summary = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, width // 2), nn.SiLU())
        self.correction = mlp(width // 2, width // 2, 3 + 11)
        for parameter in self.correction[-1].parameters():
            nn.init.zeros_(parameter)

    def forward(self, tokens: Tensor, given: Tensor) -> Aim:
        log_stretch, change = (_CORRECTION_STEP * self.correction(self.summary(tokens).mean(dim=1)).float()).split(
            [3, 11], dim=1
        )
        rows = given + nn.functional.pad(change, (0, 1)).unflatten(1, (3, 4))
        return Aim(rows * nn.functional.pad(-log_stretch, (0, 1)).exp()[:, None], log_stretch)
