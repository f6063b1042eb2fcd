"""A stage's triangles on the device, and what cameras see of them."""

from dataclasses import dataclass, replace

import torch
from numpy.typing import ArrayLike
from torch import Tensor

from tp2m_ros.synthetic.bank import ShapeBank, Triangles
from tp2m_ros.synthetic.raster import perspective, rasterize, turned
from tp2m_ros.synthetic.staging import SLOTS, SUBJECT, Stage


def tensor(values: ArrayLike, device: torch.device) -> Tensor:
    return torch.as_tensor(values, dtype=torch.float32, device=device)


def pixel_grid(size: int, device: torch.device) -> Tensor:
    """(size, size, 2) x and y of pixel centres, from -1 to 1."""
    steps = (torch.arange(size, device=device) + 0.5) * 2 / size - 1
    return torch.stack(torch.meshgrid(steps, steps, indexing="xy"), dim=-1)


@dataclass(frozen=True)
class View:
    """B square pinhole cameras, in crop coordinates."""

    camera_from_world: Tensor
    """(B, 3, 3)."""
    eye: Tensor
    """(B, 3)."""
    focal: Tensor
    """(B,)."""

    def seen(self, points: Tensor) -> Tensor:
        """(B, N, 3) world points in each camera's frame."""
        return turned(self.camera_from_world[:, None], points - self.eye[:, None])

    def project(self, points: Tensor) -> Tensor:
        seen = self.seen(points)
        return self.focal[:, None, None] * seen[..., :2] / seen[..., 2:].clamp(min=1e-3)

    def rays(self, size: int) -> Tensor:
        """(B, size, size, 3) world directions, each of depth 1."""
        xy = pixel_grid(size, self.eye.device) / self.focal[:, None, None, None]
        return turned(self.camera_from_world.mT[:, None, None], torch.nn.functional.pad(xy, (0, 1), value=1))


@dataclass(frozen=True)
class Scene:
    bank: ShapeBank
    stage: Stage
    solids: Tensor
    """(B * SLOTS,)."""
    world_from_solid: Tensor
    """(B * SLOTS, 3, 4)."""
    triangles: Triangles

    @classmethod
    def from_stage(cls, bank: ShapeBank, stage: Stage) -> "Scene":
        solids = torch.as_tensor(stage.solids, device=bank.device).flatten()
        transforms = tensor(stage.world_from_solid, bank.device).flatten(0, 1)
        return cls(bank, stage, solids, transforms, bank.triangles(solids, transforms))

    @property
    def images(self) -> Tensor:
        """(T,) the scene that each triangle is in."""
        return self.triangles.instance // SLOTS

    @property
    def is_subject(self) -> Tensor:
        """(T,) bool."""
        return self.triangles.instance % SLOTS == SUBJECT

    def where(self, keep: Tensor) -> "Scene":
        return replace(self, triangles=self.triangles.where(keep))

    def rasterize(self, view: View, size: int) -> tuple[Tensor, Tensor]:
        """(B, size, size) triangle indices and inverse depths, as `raster.rasterize` gives them."""
        images = self.images
        corners = turned(view.camera_from_world[images, None], self.triangles.corners - view.eye[images, None])
        return rasterize(perspective(corners, view.focal[images]), images, len(view.eye), size)
