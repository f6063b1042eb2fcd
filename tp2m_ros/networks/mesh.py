"""T-Pixel2Mesh: deforms an ellipsoid into the object, in the object's canonical frame."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, cast

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize, pad

from tp2m_ros.geometry.ellipsoid import sphere
from tp2m_ros.networks.architectures import MeshSpec, StageSpec
from tp2m_ros.networks.backbone import Backbone, HeadedNetwork, normalised
from tp2m_ros.networks.layers import Encoding, FeedForward, Upsample, as_map, as_tokens, cell_grid, mlp
from tp2m_ros.networks.mesh_blocks import (
    GlobalBlock,
    GraphResidualBlock,
    LocalBlock,
    NeighbourMean,
    PixelAligned,
    Unpool,
    nearest_neighbours,
)

_DETAIL_WIDTH = 32


@dataclass(frozen=True)
class Sight:
    """What a stage can look at."""

    maps: list[Tensor]
    projection: Tensor
    """(B, 3, 4) from canonical points to homogeneous crop coordinates, scaled so that the origin's weight is 1."""

    @property
    def axis(self) -> Tensor:
        """(B, 1, 3) the direction in which the camera looks."""
        return normalize(torch.linalg.cross(self.projection[:, 0, :3], self.projection[:, 1, :3]), dim=1)[:, None]

    def project(self, points: Tensor) -> Tensor:
        """(B, V, 2) crop coordinates. Written without a matrix product so that it stays in float32."""
        image = (points[:, :, None] * self.projection[:, None, :, :3]).sum(dim=3) + self.projection[:, None, :, 3]
        return image[..., :2] / image[..., 2:].clamp(min=0.05)

    def unproject(self, uv: Tensor) -> Tensor:
        """(B, N, 3) points at the depth of the object's centre, for (N, 2) crop coordinates."""
        rows = self.projection[:, None, :2]
        return ((uv[..., None] - rows[..., 3:]) * rows[..., :3]).sum(dim=2) / rows[:, :, 0, :3].square().sum(
            dim=2, keepdim=True
        )


class Deformation(nn.Module):
    """One stage: read the image at each vertex and at its mirror image, run the blocks, and move the vertices."""

    mirror: Tensor

    def __init__(self, spec: StageSpec, incoming: int, mirror: bool) -> None:
        super().__init__()
        self.spec = spec
        self.register_buffer("mirror", torch.tensor([1.0, -1.0, 1.0]), persistent=False)
        self.carry = nn.Linear(incoming, spec.width) if incoming != spec.width else nn.Identity()
        self.mirrored = nn.Linear(spec.width, spec.width, bias=False) if mirror and spec.block != "mlp" else None
        self.mean = NeighbourMean(spec.level)
        self.place = Encoding(7, spec.width, spec.octaves)
        self.blocks = nn.ModuleList(_block(spec) for _ in range(spec.depth))
        self.norm = nn.LayerNorm(spec.width)
        self.offset = nn.Linear(spec.width, 3, bias=False)
        nn.init.zeros_(self.offset.weight)

    def forward(
        self, vertices: Tensor, features: Tensor, image_tokens: Tensor, sight: Sight
    ) -> tuple[Tensor, Tensor, Tensor]:
        fixed = vertices.detach()
        bulge = (fixed - self.mean(fixed)) * (4 * 2**self.spec.level)
        depth = (fixed * sight.axis).sum(dim=2, keepdim=True)
        features = self.carry(features) + self.place(torch.cat([2 * fixed, 2 * depth, bulge], dim=2))
        features = features + PixelAligned.sample(sight.maps, sight.project(fixed))
        if self.mirrored is not None:
            features = features + self.mirrored(PixelAligned.sample(sight.maps, sight.project(fixed * self.mirror)))

        neighbours = nearest_neighbours(fixed, self.spec.neighbours) if self.spec.neighbours else None
        for block in self.blocks:
            if isinstance(block, GlobalBlock):
                features, image_tokens = block(features, image_tokens)
            elif isinstance(block, LocalBlock):
                features = block(features, fixed, neighbours)
            else:
                features = block(features)
        step = 0.1 / 2.5**self.spec.level
        return vertices + step * self.offset(self.norm(features)).float(), features, image_tokens


def _block(spec: StageSpec) -> nn.Module:
    if spec.block == "mlp":
        return FeedForward(spec.width, 1)
    if spec.block == "graph":
        return GraphResidualBlock(spec.width, spec.level)
    graph = GraphResidualBlock(spec.width, spec.level) if spec.graph_residual else nn.Identity()
    return (
        GlobalBlock(spec.width, graph)
        if spec.block == "global"
        else LocalBlock(spec.width, spec.attention_width, graph)
    )


class MeshOutput(NamedTuple):
    stages: list[Tensor]
    """(B, V, 3) vertices after each stage."""
    silhouette: Tensor | None
    """(B, 64, 64) logits of the unoccluded outline. Only training reads it: it shapes the detail map."""


class MeshHead(nn.Module):
    sphere: Tensor

    def __init__(self, spec: MeshSpec, channels: tuple[int, ...], categories: int) -> None:
        super().__init__()
        width, self._margin = spec.stages[0].width, spec.margin
        self.register_buffer("sphere", torch.tensor(sphere()), persistent=False)
        self.identity = nn.Parameter(0.5 * torch.randn(len(self.sphere), width))
        self.condition = mlp(categories + 3 + 12 + 3, width, width)
        self.coarse_features = PixelAligned(channels, width)
        self.cell_place = Encoding(3, width, octaves=3)
        self.detail = Upsample(width, _DETAIL_WIDTH) if spec.detail else None
        self.silhouette = nn.Conv2d(_DETAIL_WIDTH, 1, 1) if spec.detail else None
        stages = [Deformation(b, a.width, spec.mirror) for a, b in pairwise((spec.stages[0], *spec.stages))]
        self.coarse = nn.ModuleList(stage for stage in stages if stage.spec.level == 0)
        self.fine = nn.ModuleList(stage for stage in stages if stage.spec.level > 0)
        fine_specs = spec.stages[len(self.coarse) :]
        fine_channels = (*channels, _DETAIL_WIDTH) if spec.detail else channels
        self.fine_features = nn.ModuleList(PixelAligned(fine_channels, s.width) for s in fine_specs)
        self.unpool = nn.ModuleList(Unpool(s.level - 1) for s in fine_specs)

    def forward(
        self,
        maps: list[Tensor],
        images: Tensor,
        projection: Tensor,
        extents: Tensor,
        category: Tensor,
        fine_counts: Sequence[int] | None = None,
    ) -> MeshOutput:
        """`extents` is (B, 3) and `category` (B, C) one-hot.

        `fine_counts` lets only so many samples go through each stage after the coarse ones, which cost the most.
        """
        sight = Sight(self.coarse_features.fold(maps), projection)
        known = torch.cat([category, 3 * extents, projection.flatten(1) / 2, sight.axis[:, 0]], dim=1)
        condition = self.condition(known.to(self.identity.dtype))[:, None]
        cells = sight.maps[-1]
        placed = as_map(as_tokens(cells) + self.cell_place(2 * sight.unproject(cell_grid(cells))) + condition)
        inner = slice(self._margin, cells.shape[-1] - self._margin)
        image_tokens = as_tokens(placed[..., inner, inner])
        vertices, features = self.sphere * extents[:, None] / 2, self.identity + condition

        stages = []
        for stage in self.coarse:
            vertices, features, image_tokens = stage(vertices, features, image_tokens, sight)
            stages.append(vertices)
        silhouette = None
        if self.detail and self.silhouette:
            attended = placed + pad(as_map(image_tokens) - placed[..., inner, inner], [self._margin] * 4)
            maps = [*maps, self.detail(as_tokens(attended), normalised(images))]
            silhouette = self.silhouette(maps[-1])[:, 0].float()
        for index, (unpool, aligned, stage) in enumerate(zip(self.unpool, self.fine_features, self.fine, strict=True)):
            rows = slice(fine_counts[index] if fine_counts else None)
            if rows.stop == 0:
                break
            sight = Sight(cast(PixelAligned, aligned).fold([m[rows] for m in maps]), projection[rows])
            vertices, features, _ = stage(unpool(vertices[rows]), unpool(features[rows]), image_tokens, sight)
            stages.append(vertices)
        return MeshOutput(stages, silhouette)


class MeshNetwork(HeadedNetwork):
    head: MeshHead

    def __init__(self, spec: MeshSpec, categories: int) -> None:
        super().__init__()
        self.backbone = Backbone(spec.backbone)
        self.head = MeshHead(spec, self.backbone.channels, categories)

    def forward(self, images: Tensor, projection: Tensor, extents: Tensor, category: Tensor) -> tuple[Tensor]:
        return (self.head(self.backbone(images), images, projection, extents, category).stages[-1],)
