"""T-Pixel2Mesh: deforms an ellipsoid into the object, in the object's canonical frame."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import layer_norm, pad

from tp2m_ros.geometry.ellipsoid import sphere, topology
from tp2m_ros.networks.architectures import MeshSpec, StageSpec
from tp2m_ros.networks.backbone import Backbone, HeadedNetwork, normalised
from tp2m_ros.networks.layers import Encoding, FeedForward, Upsample, as_map, as_tokens, cell_grid, mlp
from tp2m_ros.networks.mesh_blocks import (
    GlobalBlock,
    GraphResidualBlock,
    LocalBlock,
    NeighbourMean,
    Unpool,
    closeness,
    nearest_neighbours,
)
from tp2m_ros.networks.mesh_sight import Aim, Aiming, PixelAligned, Sight, projected, sampled

_DETAIL_WIDTH = 32
_TEMPLATE_GAIN = 8.0
# About the gap between neighbouring vertices, in crop coordinates.
_COVERED = 0.03


class Deformation(nn.Module):
    """One stage: read the image at each vertex and at its mirror image, run the blocks, and move the vertices."""

    mirror: Tensor

    def __init__(self, spec: StageSpec, before: StageSpec, mesh: MeshSpec, categories: int) -> None:
        super().__init__()
        self.spec, width = spec, spec.width
        self.register_buffer("mirror", torch.tensor([1.0, -1.0, 1.0]), persistent=False)
        self.unpool = Unpool(before.level) if spec.level > before.level else nn.Identity()
        self.carry = nn.Linear(before.width, width) if before.width != width else nn.Identity()
        self.mirrored = nn.Linear(width, width, bias=False) if mesh.mirror and spec.block != "mlp" else None
        looks = 2 if self.mirrored else 1
        self.detail = nn.Linear(looks * _DETAIL_WIDTH, width, bias=False) if mesh.detail and spec.level else None
        self.mean = NeighbourMean(spec.level)
        self.place = Encoding(7, width, spec.octaves)
        self.blocks = nn.ModuleList(_block(spec) for _ in range(spec.depth))
        self.norm = nn.LayerNorm(width)
        self.offset = nn.Linear(width, 3 + 3 * looks * mesh.aim, bias=False)
        nn.init.zeros_(self.offset.weight)
        # Small parts that a whole category shares, such as wheels, are learnt far sooner here than through the blocks.
        self.template = (
            nn.Parameter(torch.zeros(categories, topology(spec.level).vertex_count * 3)) if spec.template else None
        )

    def forward(
        self, vertices: Tensor, features: Tensor, image_tokens: Tensor | None, sight: Sight
    ) -> tuple[Tensor, Tensor, Tensor | None]:
        vertices, features = self.unpool(vertices), self.unpool(self.carry(features))
        fixed, axes = vertices.detach(), sight.axes[:, None]
        bulge = (fixed - self.mean(fixed)) * (4 * 2**self.spec.level)
        depth = (fixed * axes[:, :, 2]).sum(dim=2, keepdim=True)
        features = features + self.place(torch.cat([2 * fixed, 2 * depth, bulge], dim=2)) + self._seen(fixed, sight)

        neighbours = nearest_neighbours(fixed, self.spec.neighbours) if self.spec.neighbours else None
        for block in self.blocks:
            if isinstance(block, GlobalBlock):
                features, image_tokens = block(features, image_tokens)
            elif isinstance(block, LocalBlock):
                features = block(features, fixed, neighbours)
            else:
                features = block(features)
        # What the image shows is a move along the camera's axes, or along their mirror images.
        move, *seen_moves = self.offset(self.norm(features)).float().split(3, dim=2)
        for seen_move, along in zip(seen_moves, (axes, axes * self.mirror), strict=False):
            move = move + (seen_move[..., None] * along).sum(dim=2)
        if self.template is not None:
            usual = sight.category.to(self.template.dtype) @ self.template
            move = move + _TEMPLATE_GAIN * usual.float().unflatten(1, (-1, 3))
        return vertices + 0.1 / 2.5**self.spec.level * move, features, image_tokens

    def _seen(self, vertices: Tensor, sight: Sight) -> Tensor:
        places = [projected(vertices, sight.projection)]
        seen = sight.read(places[0])
        if self.mirrored is not None:
            places.append(projected(vertices * self.mirror, sight.projection))
            seen = seen + self.mirrored(sight.read(places[1]))
        if self.detail is not None and sight.detail is not None:
            seen = seen + self.detail(torch.cat([sampled(sight.detail, uv) for uv in places], dim=2))
        return seen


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
    """(B, V, 3) vertices after each stage. They fill the given box."""
    aims: list[Aim]
    """After each coarse stage, if the head corrects its aim."""
    surface: Tensor | None
    """(B, 4, 64, 64): logits of the unoccluded outline, and coordinates. Training shapes the detail map by it."""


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
        self.aiming = Aiming(width) if spec.aim else None
        self.detail = Upsample(width, _DETAIL_WIDTH) if spec.detail else None
        self.surface = nn.Conv2d(_DETAIL_WIDTH, 4, 1) if spec.detail else None
        stages = [
            Deformation(stage, before, spec, categories) for before, stage in pairwise((spec.stages[0], *spec.stages))
        ]
        self.coarse = nn.ModuleList(stage for stage in stages if stage.spec.level == 0)
        self.fine = nn.ModuleList(stage for stage in stages if stage.spec.level > 0)
        self._fine_levels = [stage.level for stage in spec.stages if stage.level > 0]
        # With a detail map, the fine stages read the coarse ones' tokens, which know the object from the rest.
        fine_channels = (width, width) if spec.detail else channels
        self.fine_features = nn.ModuleList(PixelAligned(fine_channels, s.width) for s in spec.stages if s.level > 0)

    def forward(
        self,
        maps: list[Tensor],
        images: Tensor,
        projection: Tensor,
        extents: Tensor,
        category: Tensor,
        counts: Sequence[int] | None = None,
        choose: Callable[[Tensor], Tensor] | None = None,
    ) -> MeshOutput:
        """`extents` is (B, 3) and `category` (B, C) one-hot.

        `counts` lets only so many samples go through each level after the first, since the fine ones cost the most.
        With `choose`, the batch is crops of one object. It takes their coarse meshes, and gives the (1,) crop that
        the fine stages read. Those start from the mean of all the coarse meshes.
        """
        sight = Sight(self.coarse_features(maps), projection, category)
        known = torch.cat([category, 3 * extents, projection.flatten(1) / 2, sight.axes[:, 2]], dim=1)
        condition = self.condition(known.to(self.identity.dtype))[:, None]
        cells = sight.maps[-1]
        placed = as_map(as_tokens(cells) + self.cell_place(2 * sight.unproject(cell_grid(cells))) + condition)
        inner = slice(self._margin, cells.shape[-1] - self._margin)
        image_tokens = as_tokens(placed[..., inner, inner])
        vertices, features = self.sphere * extents[:, None] / 2, self.identity + condition

        stages, aims = [], []
        for stage in self.coarse:
            vertices, features, image_tokens = stage(vertices, features, image_tokens, sight)
            stages.append(vertices)
            if self.aiming:
                aims.append(self.aiming(torch.cat([features, image_tokens], dim=1), projection))
                sight = Sight(sight.maps, aims[-1].projection.detach(), category)
        if self.detail:
            maps = [cells, placed + pad(as_map(image_tokens) - placed[..., inner, inner], [self._margin] * 4)]
        seen = [normalised(images), sight.projection, category, *maps]
        if choose:
            best = choose(vertices)
            seen = [each.index_select(0, best) for each in seen]
            vertices, features = vertices.mean(dim=0, keepdim=True), features.mean(dim=0, keepdim=True)
        fine_stages, surface = self._refine(vertices, features, seen, counts)
        return MeshOutput(stages + fine_stages, aims, surface)

    def _refine(
        self, vertices: Tensor, features: Tensor, seen: list[Tensor], counts: Sequence[int] | None
    ) -> tuple[list[Tensor], Tensor | None]:
        image, projection, category, *maps = seen
        stages, detail, surface = [], None, None
        if self.detail and self.surface:
            attended = as_tokens(maps.pop())
            detail = self.detail(attended, image)
            surface = self.surface(detail).float()
            maps.append(as_map(layer_norm(attended, attended.shape[2:])))
        for level, aligned, stage in zip(self._fine_levels, self.fine_features, self.fine, strict=True):
            rows = slice(counts[level] if counts else None)
            if rows.stop == 0:
                break
            narrowed = aligned([each[rows] for each in maps])
            sight = Sight(narrowed, projection[rows], category[rows], None if detail is None else detail[rows])
            vertices, features, _ = stage(vertices[rows], features[rows], None, sight)
            stages.append(vertices)
        return stages, surface


class MaskDisagreement(nn.Module):
    """How far each of several coarse meshes lies from one mask: a Chamfer distance in the image."""

    def __init__(self) -> None:
        super().__init__()
        self.unpool = Unpool(0)

    def forward(self, meshes: Tensor, projection: Tensor, seen: Tensor, distance: Tensor) -> Tensor:
        """(S,) for (S, 156, 3) meshes, in the coordinates of the mask's crop.

        `projection` is (1, 3, 4), `seen` (1, N, 2) points that show the object, and `distance` (1, 1, n, n) from its
        unoccluded outline. So a mesh need not cover what is hidden or cut off, and may.
        """
        uv = projected(self.unpool(meshes), projection)
        beyond = sampled(distance, uv.flatten(0, 1)[None]).reshape(uv.shape[:2])
        uncovered = (seen.square().sum(dim=2) - 2 * closeness(seen, uv).amax(dim=2)).clamp(min=_COVERED**2).sqrt()
        return beyond.mean(dim=1) + uncovered.mean(dim=1)


class MeshNetwork(HeadedNetwork):
    head: MeshHead

    def __init__(self, spec: MeshSpec, categories: int) -> None:
        super().__init__()
        self.backbone = Backbone(spec.backbone)
        self.head = MeshHead(spec, self.backbone.channels, categories)
        self.disagreement = MaskDisagreement()

    def forward(
        self,
        images: Tensor,
        projection: Tensor,
        extents: Tensor,
        category: Tensor,
        mask_projection: Tensor,
        mask_points: Tensor,
        mask_distance: Tensor,
    ) -> tuple[Tensor]:
        """The (1, V, 3) mesh of one object, by Linear Scale Search over (1, S, ...) crops and their projections."""

        def choose(coarse: Tensor) -> Tensor:
            misses: Tensor = self.disagreement(coarse, mask_projection, mask_points, mask_distance)
            return misses[None].argmin(dim=1)  # TensorRT searches nothing of fewer than two dimensions.

        # TensorRT does nothing with uint8 but cast it.
        crops, steps = images.float()[0], images.shape[1]
        given = projection[0], extents.expand(steps, -1), category.expand(steps, -1)
        stages, aims, _ = self.head(self.backbone(crops), crops, *given, choose=choose)
        return (stages[-1] / aims[-1].log_stretch.mean(dim=0).exp() if aims else stages[-1],)
