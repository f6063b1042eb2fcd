"""The mesh network's lesson: true shapes, from poses and boxes that are as wrong as the matcher's."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, normalize, one_hot

from tp2m_ros.networks.layers import Upsample
from tp2m_ros.networks.layouts import COORDINATE_UNIT
from tp2m_ros.networks.mesh import Deformation, MeshNetwork, MeshOutput
from tp2m_ros.networks.mesh_sight import projected
from tp2m_ros.networks.precision import mixed_precision
from tp2m_ros.synthetic.scene import View
from tp2m_ros.training.lessons import Exercise
from tp2m_ros.training.mesh_loss import MeshWeights, StageLoss
from tp2m_ros.training.sources import Source

# By level: the share of a batch that goes that far, and its stages' weight. The coarse ones are only a means.
_GPU_SHARES, _CPU_SHARES = (1.0, 1.0, 0.75, 0.125), (1.0, 1.0, 0.5, 0.1)
_EMPHASIS = (0.15, 0.35, 1.0, 0.3)
_AIMED_POINTS = 128


class MeshLesson:
    def __init__(self, network: MeshNetwork, source: Source, categories: int, shares: Sequence[float] = ()) -> None:
        device = network.head.sphere.device
        self.network, self._source, self._categories = network, source, categories
        self._shares = shares or (_GPU_SHARES if device.type == "cuda" else _CPU_SHARES)
        self._levels = [stage.spec.level for stage in network.modules() if isinstance(stage, Deformation)]
        self._stage_losses = {level: StageLoss(level, MeshWeights()).to(device) for level in self._levels}

    @property
    def trained(self) -> nn.Module:
        return self.network.trained

    def compile(self) -> None:
        """Stage by stage, so that those that are alike are compiled once."""
        parts = [module for module in self.network.head.modules() if isinstance(module, Deformation | Upsample)]
        for module in (*parts, *self._stage_losses.values()):
            module.compile(dynamic=False)

    def exercise(self, batch: int) -> Exercise:
        truth, *surface = self._source.for_meshes(batch)
        return Exercise.of(truth, self.network.backbone, *surface)

    def losses(self, exercise: Exercise) -> dict[str, Tensor]:
        truth, count = exercise.truth, len(exercise.truth.images)
        # Only the first samples reach the fine stages, so each use has another order.
        order = torch.rand(count, device=truth.images.device).argsort()
        projection, extents = _misjudged(truth.view, truth.extents)
        inputs = [
            each[order] for each in (truth.images, projection, extents, one_hot(truth.category, self._categories))
        ]
        counts = [round(count * share) for share in self._shares]
        with mixed_precision(order.device):
            maps = [each[order] for each in exercise.maps] or self.network.backbone(inputs[0])
            output = self.network.head(maps, *inputs[:3], inputs[3].float(), counts)

        # The mesh is to fill the box that it is given. Hedging against a wrong box would blur every corner.
        stretch = (extents / truth.extents)[order]
        points, normals = (each[order] for each in exercise.labels)
        true_projection = _projection(truth.view.camera_from_world, _centre(truth.view), truth.view.focal)
        seen_at = projected(points[:, :_AIMED_POINTS], true_projection[order])
        points, normals = points * stretch[:, None], normalize(normals / stretch[:, None], dim=2)
        losses = _aim_losses(output, points[:, :_AIMED_POINTS], seen_at, stretch)
        if output.surface is not None:
            coordinates = truth.coordinates[order] * stretch[..., None, None]
            losses |= _surface_losses(output.surface, truth.whole[order], coordinates)
        for index, (vertices, level) in enumerate(zip(output.stages, self._levels, strict=False)):
            terms = self._stage_losses[level](vertices, points[: len(vertices)], normals[: len(vertices)])
            # A stage that sees few samples gives noisy gradients.
            emphasis = min(_EMPHASIS[level], 2.5 * len(vertices) / count)
            losses[f"chamfer{index}"] = emphasis * terms.pop("chamfer")
            for name, term in terms.items():
                losses[name] = losses.get(name, 0) + emphasis * term
        return losses


def _aim_losses(output: MeshOutput, points: Tensor, seen_at: Tensor, stretch: Tensor) -> dict[str, Tensor]:
    """Each corrected projection is to put the stretched shape's points where the image shows them."""
    if not output.aims:
        return {}
    misses = torch.stack([projected(points, aim.projection) - seen_at for aim in output.aims])
    excesses = torch.stack([aim.log_stretch - stretch.log() for aim in output.aims])
    return {"aim": 0.8 * misses.abs().mean(), "stretch": 0.3 * excesses.abs().mean()}


def _surface_losses(surface: Tensor, whole: Tensor, coordinates: Tensor) -> dict[str, Tensor]:
    errors = (COORDINATE_UNIT * surface[:, 1:] - coordinates).abs().mean(dim=1)
    return {
        "silhouette": 0.4 * binary_cross_entropy_with_logits(surface[:, 0], whole),
        "coordinates": 0.6 * ((errors * whole).sum(dim=(1, 2)) / whole.sum(dim=(1, 2)).clamp(min=1)).mean(),
    }


def _centre(view: View) -> Tensor:
    """(B, 3) the subject's, in the camera's frame."""
    return view.seen(torch.zeros_like(view.eye[:, None]))[:, 0]


def _projection(rotation: Tensor, centre: Tensor, focal: Tensor) -> Tensor:
    """(B, 3, 4) from canonical points to homogeneous crop coordinates, with a weight of 1 at the origin."""
    rows = torch.cat([rotation, centre[..., None]], dim=2) / centre[:, 2, None, None]
    return torch.cat([rows[:, :2] * focal[:, None, None], rows[:, 2:]], dim=1)


def _misjudged(view: View, extents: Tensor) -> tuple[Tensor, Tensor]:
    """The (B, 3, 4) projection and (B, 3) extents, with errors like the matcher's."""
    doubt = (0.5 * torch.randn_like(view.focal) - 0.3).exp()

    def noise(*deviations: float) -> Tensor:
        return torch.stack([deviation * doubt * torch.randn_like(doubt) for deviation in deviations], dim=1)

    # A small turn, to second order.
    turn, axes = noise(0.05, 0.06, 0.025)[:, :, None], view.camera_from_world
    change = torch.linalg.cross(turn, axes, dim=1)
    rotation = axes + change + torch.linalg.cross(turn, change, dim=1) / 2
    centre = _centre(view) + noise(0.012, 0.012, 0)
    rows = _projection(rotation, centre, view.focal)
    rows[:, :2, :3] *= noise(0.03).exp()[..., None]
    rows[:, 2, :3] *= noise(0.2).exp()
    return rows, normalize(extents * noise(0.11, 0.07, 0.07).exp(), dim=1)
