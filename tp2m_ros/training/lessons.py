"""One training step's worth of renders and losses, for each network."""

from dataclasses import dataclass
from typing import Protocol

import torch
from scipy.spatial.transform import Rotation
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, one_hot

from tp2m_ros.networks.keypoints import KeypointNetwork
from tp2m_ros.networks.mesh import Deformation, MeshNetwork
from tp2m_ros.synthetic.framing import Framing
from tp2m_ros.synthetic.renderer import Renderer, Renders
from tp2m_ros.synthetic.scene import tensor
from tp2m_ros.training.keypoint_loss import keypoint_losses
from tp2m_ros.training.mesh_loss import TRUTH_POINTS, MeshWeights, StageLoss, distances

_KEYPOINT_FRAMING = Framing(padding=(0.03, 0.22))
_MESH_FRAMING = Framing(padding=(0.18, 0.42), cut=0.25, loose=0.03)
_HINTED, _WRONGLY_HINTED = 0.55, 0.04
_FINE_SHARE = 0.25


class Lesson(Protocol):
    @property
    def head(self) -> nn.Module:
        """What is trained."""

    def compile(self) -> None:
        """Trades a slow first step for faster ones."""

    def losses(self, renderer: Renderer, batch: int) -> dict[str, Tensor]:
        """Weighted terms on a fresh batch, to be summed."""


def _mixed_precision(device: torch.device) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, enabled=device.type == "cuda")


@dataclass(frozen=True)
class KeypointLesson:
    network: KeypointNetwork

    def compile(self) -> None:
        for module in (self.network.backbone, self.network.head):
            module.compile(dynamic=False)

    @property
    def head(self) -> nn.Module:
        return self.network.head

    def losses(self, renderer: Renderer, batch: int) -> dict[str, Tensor]:
        stagehand, categories = renderer.stagehand, len(renderer.bank.categories)
        truth = renderer.render(stagehand.stage(stagehand.subjects(batch, clutter=True)), _KEYPOINT_FRAMING)
        # A detector is sometimes wrong, and sometimes names a thing of no known category.
        hinted, wrong = torch.rand(2, batch, device=truth.category.device)
        wrong = (wrong < _WRONGLY_HINTED) | (truth.category == categories)
        named = torch.where(wrong, torch.randint_like(truth.category, categories), truth.category)
        hint = one_hot(named, categories).float() * (hinted < _HINTED)[:, None]
        with _mixed_precision(hint.device):
            output = self.network.head(self.network.backbone(truth.images), truth.images, truth.half_box, hint)
        return keypoint_losses(output, truth)


class MeshLesson:
    def __init__(self, network: MeshNetwork, weights: MeshWeights) -> None:
        self.network = network
        self._levels = [stage.spec.level for stage in network.modules() if isinstance(stage, Deformation)]
        self._stage_losses = {level: StageLoss(level, weights).to(network.head.sphere.device) for level in self._levels}
        self._distances = distances

    def compile(self) -> None:
        for module in (self.network.backbone, self.network.head, *self._stage_losses.values()):
            module.compile(dynamic=False)
        self._distances = torch.compile(distances, dynamic=False)

    @property
    def head(self) -> nn.Module:
        return self.network.head

    def losses(self, renderer: Renderer, batch: int) -> dict[str, Tensor]:
        stagehand, head = renderer.stagehand, self.network.head
        stage = stagehand.stage(stagehand.subjects(batch, clutter=False), crowded=0.5)
        truth = renderer.render(stage, _MESH_FRAMING)
        points, normals = truth.surface(TRUTH_POINTS)
        projection, extents = _misjudged(truth, renderer)
        category = one_hot(truth.category, len(renderer.bank.categories)).float()
        with _mixed_precision(category.device):
            maps = self.network.backbone(truth.images)
            output = head(maps, truth.images, projection, extents, category, max(1, round(batch * _FINE_SHARE)))

        finest = output.stages[-1].detach()
        losses = {
            "silhouette": 0.1 * binary_cross_entropy_with_logits(output.silhouette, truth.whole),
            "gaps": 0.1 * (output.gaps - self._distances(finest, points[: len(finest)])).abs().mean(),
        }
        for index, (vertices, level) in enumerate(zip(output.stages, self._levels, strict=True)):
            terms = self._stage_losses[level](vertices, points, normals)
            # Stages that see few samples give noisy gradients, and the coarse ones are only a means.
            emphasis = 1.0 if level == 1 else 0.3
            losses[f"chamfer{index}"] = emphasis * terms.pop("chamfer")
            for name, term in terms.items():
                losses[name] = losses.get(name, 0) + emphasis * term
        return losses


def _misjudged(truth: Renders, renderer: Renderer) -> tuple[Tensor, Tensor]:
    """The (B, 3, 4) projection and (B, 3) extents, with errors like the matcher's."""
    rng, view, count = renderer.rng, truth.view, len(truth.images)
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
    extents = truth.extents * noise(0.08, 0.07, 0.05).exp()
    return rows, nn.functional.normalize(extents, dim=1)
