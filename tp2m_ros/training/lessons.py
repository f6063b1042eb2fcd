"""One training step's worth of renders and losses: what every lesson offers, and the keypoint networks' own."""

from dataclasses import dataclass, replace
from typing import Protocol

import torch
from torch import Tensor, nn
from torch.nn.functional import one_hot

from tp2m_ros.geometry.rotations import to_viewpoint
from tp2m_ros.networks.backbone import Backbone
from tp2m_ros.networks.hourglass import HourglassNetwork
from tp2m_ros.networks.keypoints import KeypointNetwork
from tp2m_ros.networks.precision import mixed_precision
from tp2m_ros.synthetic.renderer import Renders
from tp2m_ros.synthetic.scene import tensor
from tp2m_ros.training.keypoint_loss import hourglass_losses, keypoint_losses
from tp2m_ros.training.sources import Source

_HINTED, _WRONGLY_HINTED = 0.55, 0.04


@dataclass(frozen=True)
class Exercise:
    """A batch of labelled crops. Making one costs more than learning from it."""

    truth: Renders
    maps: list[Tensor]
    """A frozen backbone's; none for one that learns."""
    labels: tuple[Tensor, ...] = ()
    """Whatever else the lesson works out once."""

    @classmethod
    def of(cls, truth: Renders, backbone: Backbone | None, *labels: Tensor) -> "Exercise":
        return cls(replace(truth, subjects=None), frozen_maps(backbone, truth.images) if backbone else [], labels)


class Lesson(Protocol):
    @property
    def trained(self) -> nn.Module: ...

    def compile(self) -> None:
        """Trades a slow first step for faster ones."""

    def exercise(self, batch: int) -> Exercise: ...

    def losses(self, exercise: Exercise) -> dict[str, Tensor]:
        """Weighted terms, to be summed. Hints and noise are drawn afresh at each use of an exercise.

        It must not wait for the device or send anything to it, so that it can be part of a CUDA graph.
        """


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
        viewpoints = to_viewpoint(truth.view.camera_from_world.cpu().numpy())
        return Exercise.of(truth, self.network.backbone, tensor(viewpoints, truth.images.device))

    def losses(self, exercise: Exercise) -> dict[str, Tensor]:
        truth, categories = exercise.truth, self.network.head.hint.in_features
        # A detector is sometimes wrong, and sometimes names a thing of no known category.
        hinted, wrong = torch.rand(2, len(truth.images), device=truth.images.device)
        wrong = (wrong < _WRONGLY_HINTED) | (truth.category == categories)
        named = torch.where(wrong, torch.randint_like(truth.category, categories), truth.category)
        hint = one_hot(named, categories).float() * (hinted < _HINTED)[:, None]
        with mixed_precision(hint.device):
            maps = exercise.maps or self.network.backbone(truth.images)
            output = self.network.head(maps, truth.images, truth.half_box, hint)
        return keypoint_losses(output, truth, *exercise.labels)


@dataclass(frozen=True)
class HourglassLesson:
    trained: HourglassNetwork
    source: Source

    def compile(self) -> None:
        for stack in self.trained.stacks:
            stack.compile(dynamic=False)

    def exercise(self, batch: int) -> Exercise:
        return Exercise.of(self.source.for_keypoints(batch), None)

    def losses(self, exercise: Exercise) -> dict[str, Tensor]:
        with mixed_precision(exercise.truth.images.device):
            stacks = self.trained.stacked_maps(exercise.truth.images)
        return hourglass_losses(stacks, exercise.truth)
