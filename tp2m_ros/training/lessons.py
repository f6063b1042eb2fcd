"""One training step's worth of renders and losses, for each network."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import torch
from scipy.spatial.transform import Rotation
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, one_hot

from tp2m_ros.networks.backbone import Backbone
from tp2m_ros.networks.hourglass import HourglassNetwork
from tp2m_ros.networks.keypoints import KeypointNetwork
from tp2m_ros.networks.mesh import Deformation, MeshNetwork
from tp2m_ros.networks.precision import mixed_precision
from tp2m_ros.synthetic.renderer import Renders
from tp2m_ros.synthetic.scene import tensor
from tp2m_ros.training.keypoint_loss import hourglass_losses, keypoint_losses
from tp2m_ros.training.mesh_loss import MeshWeights, StageLoss
from tp2m_ros.training.sources import Source

_HINTED, _WRONGLY_HINTED = 0.55, 0.04
# By level: the share of a batch that goes that far, and its loss's weight. The coarse stages are only a means.
_SHARES = (1.0, 1.0, 0.5, 0.1)
_EMPHASIS = (0.25, 0.6, 1.0, 0.25)


@dataclass(frozen=True)
class Exercise:
    """A batch of labelled crops. Making one costs more than learning from it."""

    truth: Renders
    maps: list[Tensor]
    """A frozen backbone's; none for one that learns."""
    surface: tuple[Tensor, ...] = ()
    """For the mesh network: true points and their normals."""


class Lesson(Protocol):
    @property
    def trained(self) -> nn.Module: ...

    def compile(self) -> None:
        """Trades a slow first step for faster ones."""

    def exercise(self, batch: int) -> Exercise: ...

    def losses(self, exercise: Exercise, rng: np.random.Generator) -> dict[str, Tensor]:
        """Weighted terms, to be summed. Hints and noise are drawn afresh at each use of an exercise."""


def frozen_maps(backbone: Backbone, images: Tensor) -> list[Tensor]:
    if backbone.trainable:
        return []
    with mixed_precision(images.device):
        kept = torch.bfloat16 if torch.is_autocast_enabled(images.device.type) else torch.float32
        return [each.to(kept) for each in backbone(images)]


@dataclass(frozen=True)
class KeypointLesson:
    network: KeypointNetwork
    source: Source

    @property
    def trained(self) -> nn.Module:
        return self.network.trained

    def compile(self) -> None:
        for module in (self.network.backbone, self.network.head):
            module.compile(dynamic=False)

    def exercise(self, batch: int) -> Exercise:
        truth = self.source.for_keypoints(batch)
        return Exercise(truth, frozen_maps(self.network.backbone, truth.images))

    def losses(self, exercise: Exercise, rng: np.random.Generator) -> dict[str, Tensor]:
        truth, categories = exercise.truth, self.network.head.hint.in_features
        # A detector is sometimes wrong, and sometimes names a thing of no known category.
        hinted, wrong = torch.rand(2, len(truth.images), device=truth.images.device)
        wrong = (wrong < _WRONGLY_HINTED) | (truth.category == categories)
        named = torch.where(wrong, torch.randint_like(truth.category, categories), truth.category)
        hint = one_hot(named, categories).float() * (hinted < _HINTED)[:, None]
        with mixed_precision(hint.device):
            maps = exercise.maps or self.network.backbone(truth.images)
            output = self.network.head(maps, truth.images, truth.half_box, hint)
        return keypoint_losses(output, truth)


@dataclass(frozen=True)
class HourglassLesson:
    trained: HourglassNetwork
    source: Source

    def compile(self) -> None:
        for stack in self.trained.stacks:
            stack.compile(dynamic=False)

    def exercise(self, batch: int) -> Exercise:
        return Exercise(self.source.for_keypoints(batch), [])

    def losses(self, exercise: Exercise, rng: np.random.Generator) -> dict[str, Tensor]:
        with mixed_precision(exercise.truth.images.device):
            stacks = self.trained.stacked_maps(exercise.truth.images)
        return hourglass_losses(stacks, exercise.truth)


class MeshLesson:
    def __init__(
        self,
        network: MeshNetwork,
        source: Source,
        categories: int,
        weights: MeshWeights,
        shares: Sequence[float] = _SHARES,
    ) -> None:
        self.network, self._source, self._categories, self._shares = network, source, categories, shares
        self._levels = [stage.spec.level for stage in network.modules() if isinstance(stage, Deformation)]
        self._stage_losses = {level: StageLoss(level, weights).to(network.head.sphere.device) for level in self._levels}

    @property
    def trained(self) -> nn.Module:
        return self.network.trained

    def compile(self) -> None:
        for module in (self.network.backbone, self.network.head, *self._stage_losses.values()):
            module.compile(dynamic=False)

    def exercise(self, batch: int) -> Exercise:
        truth, *surface = self._source.for_meshes(batch)
        return Exercise(truth, frozen_maps(self.network.backbone, truth.images), tuple(surface))

    def losses(self, exercise: Exercise, rng: np.random.Generator) -> dict[str, Tensor]:
        truth, count = exercise.truth, len(exercise.truth.images)
        category = one_hot(truth.category, self._categories).float()
        # Only the first few samples reach the fine stages, so each use starts at another one.
        shift = int(rng.integers(count))
        projection, extents = _misjudged(truth, rng)
        surface = _stretched(exercise.surface[0], exercise.surface[1], extents / truth.extents)
        everything = (truth.images, projection, extents, category, truth.whole, *surface, *exercise.maps)
        images, projection, extents, category, whole, points, normals, *maps = (t.roll(shift, 0) for t in everything)
        fine_counts = [round(count * self._shares[level]) for level in self._levels if level]
        with mixed_precision(images.device):
            maps = maps or self.network.backbone(images)
            output = self.network.head(maps, images, projection, extents, category, fine_counts)

        losses = {}
        if output.silhouette is not None:
            losses["silhouette"] = 0.1 * binary_cross_entropy_with_logits(output.silhouette, whole)
        for index, (vertices, level) in enumerate(zip(output.stages, self._levels, strict=False)):
            terms = self._stage_losses[level](vertices, points, normals)
            # A stage that sees few samples gives noisy gradients.
            emphasis = min(_EMPHASIS[level], 2.5 * len(vertices) / count)
            losses[f"chamfer{index}"] = emphasis * terms.pop("chamfer")
            for name, term in terms.items():
                losses[name] = losses.get(name, 0) + emphasis * term
        return losses


def _stretched(points: Tensor, normals: Tensor, by: Tensor) -> tuple[Tensor, Tensor]:
    """The mesh is to fill the box that it is given. Hedging against a wrong box would blur every corner."""
    return points * by[:, None], nn.functional.normalize(normals / by[:, None], dim=2)


def _misjudged(truth: Renders, rng: np.random.Generator) -> tuple[Tensor, Tensor]:
    """The (B, 3, 4) projection and (B, 3) extents, with errors like the matcher's."""
    view, count = truth.view, len(truth.images)
    doubt = rng.lognormal(-0.2, 0.5, (count, 1))

    def noise(*deviations: float) -> Tensor:
        return tensor(doubt * rng.normal(0, deviations, (count, len(deviations))), view.eye.device)

    turn = Rotation.from_rotvec(doubt * rng.normal(0, (0.05, 0.06, 0.025), (count, 3))).as_matrix()
    centre = view.seen(torch.zeros_like(view.eye[:, None]))[:, 0]
    rows = torch.cat(
        [tensor(turn, centre.device) @ view.camera_from_world, (centre + noise(0.012, 0.012, 0))[..., None]], dim=2
    )
    rows = rows / centre[:, 2, None, None]
    rows[:, :2] *= view.focal[:, None, None]
    rows[:, :2, :3] *= noise(0.03).exp()[..., None]
    rows[:, 2, :3] *= noise(0.2).exp()
    extents = truth.extents * noise(0.11, 0.07, 0.07).exp()
    return rows, nn.functional.normalize(extents, dim=1)
