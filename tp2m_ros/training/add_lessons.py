"""How the networks are taught a model's last category."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from tp2m_ros.arrays import Array
from tp2m_ros.networks.precision import mixed_precision
from tp2m_ros.synthetic.bank import ShapeBank
from tp2m_ros.synthetic.renderer import Renderer
from tp2m_ros.synthetic.shape import Shape
from tp2m_ros.synthetic.staging import Stagehand
from tp2m_ros.training.keypoint_loss import keypoint_losses
from tp2m_ros.training.lessons import Exercise, KeypointLesson

# A detector sometimes gives the category's name to something else, which must then score low.
_IMPOSTORS = 0.12


class _NewcomerStagehand(Stagehand):
    def subjects(self, count: int, clutter: bool) -> Array:
        own, others = (self._rng.choice(members, count) for members in self._members[-2:])
        return np.where(clutter & (self._rng.random(count) < _IMPOSTORS), others, own)


def as_clutter(shapes: Sequence[Shape]) -> list[Shape]:
    return [replace(shape, category=None, keypoints=np.empty((0, 3))) for shape in shapes]


def newcomer_renderer(bank: ShapeBank, textures: Array, seed: int) -> Renderer:
    """Its subjects are of the bank's last category, but for a few that are clutter."""
    renderer = Renderer(bank, textures, seed)
    renderer.stagehand = _NewcomerStagehand(bank, renderer.rng)
    return renderer


class NewcomerLesson(KeypointLesson):
    """Every box is named as the last category, since its adapters act on no other."""

    def losses(self, exercise: Exercise) -> dict[str, Tensor]:
        truth, head = exercise.truth, self.network.head
        hint = torch.eye(head.hint.in_features, device=truth.images.device)[-1].expand(len(truth.images), -1)
        with mixed_precision(hint.device):
            output = head(exercise.maps, truth.images, truth.half_box, hint)
        return keypoint_losses(output, truth, *exercise.labels)
