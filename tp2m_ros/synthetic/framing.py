"""Frames each scene's subject as a photographer and then a detector would."""

from dataclasses import dataclass
from itertools import product

import numpy as np
import torch
from torch import Tensor

from tp2m_ros.arrays import Array
from tp2m_ros.geometry.crop import Crop, box_landmarks
from tp2m_ros.synthetic.scene import Scene, View, pixel_grid, tensor

_PREVIEW = 96
_LEAST_VISIBLE = 0.15
_CUT_CHANCE_LEFT_TOP_RIGHT_BOTTOM = np.array([0.3, 0.08, 0.3, 0.36])
_OUTWARDS = np.array([-1, -1, 1, 1])
_UNIT_BOX = np.array(list(product((-0.5, 0.5), repeat=3)))


@dataclass(frozen=True)
class Framing:
    padding: tuple[float, float]
    """Range of the crop's padding."""
    cut: float = 0.45
    """Chance that the image's border may cut the subject."""
    loose: float = 0.15
    """Chance that the box is drawn around the projected 3D box."""
    jitter: float = 0.03
    """Standard deviation of each side, as a share of the box."""


@dataclass(frozen=True)
class Shot:
    scene: Scene
    """With whatever would have hidden a subject almost wholly taken away."""
    view: View
    half_box: Tensor
    """(B, 2) in crop coordinates."""
    image_xyxy: Tensor
    """(B, 4) the real image's border in crop coordinates."""


def frame(scene: Scene, framing: Framing, rng: np.random.Generator) -> Shot:
    stage, device = scene.stage, scene.bank.device
    count = len(stage.eye)
    focal = 2 * np.sqrt((stage.eye**2).sum(axis=1) - 0.25)
    preview = View(tensor(stage.camera_from_world, device), tensor(stage.eye, device), tensor(focal, device))
    whole = scene.where(scene.is_subject).rasterize(preview, _PREVIEW)[0] >= 0
    nearest = scene.rasterize(preview, _PREVIEW)[0]
    visible = (nearest >= 0) & scene.is_subject[nearest]

    whole_box = _bounds(whole)
    border = _image_border(whole_box, framing.cut, rng)
    inside = within(tensor(border, device), _PREVIEW)
    buried = (visible & inside).sum(dim=(1, 2)) < _LEAST_VISIBLE * whole.sum(dim=(1, 2))
    visible = torch.where(buried[:, None, None], whole, visible) & inside

    corners = preview.project(tensor(stage.extents[:, None] * _UNIT_BOX, device))
    loose_box = torch.cat([corners.amin(dim=1), corners.amax(dim=1)], dim=1).clamp(-1.3, 1.3).cpu().numpy()
    kind = rng.random((count, 1))
    box = np.where(kind < framing.loose, loose_box, np.where(kind < framing.loose + 0.1, whole_box, _bounds(visible)))
    box = box + rng.normal(0, framing.jitter, (count, 4)) * np.tile(box[:, 2:] - box[:, :2], 2)
    box = np.clip(box, np.tile(border[:, :2], 2), np.tile(border[:, 2:], 2))
    box[:, 2:] = np.maximum(box[:, 2:], box[:, :2] + 0.04)

    rays = np.dstack([np.stack([box_landmarks(b) for b in box]) / focal[:, None, None], np.ones((count, 5))])
    crops = [Crop.from_rays(r, rng.uniform(*framing.padding)) for r in rays]
    rotations = np.stack([crop.camera_from_crop.T for crop in crops]) @ stage.camera_from_world
    view = View(tensor(rotations, device), preview.eye, tensor([crop.focal for crop in crops], device))
    half_box = np.stack([crop.half_box for crop in crops])
    zoom = np.tile(2 * half_box / (box[:, 2:] - box[:, :2]), 2)
    image_xyxy = (border - np.tile((box[:, :2] + box[:, 2:]) / 2, 2)) * zoom
    cleared = scene.where(scene.is_subject | ~buried[scene.images])
    return Shot(cleared, view, tensor(half_box, device), tensor(image_xyxy, device))


def within(box_xyxy: Tensor, size: int) -> Tensor:
    """(B, size, size) masks of (B, 4) boxes."""
    grid, box = pixel_grid(size, box_xyxy.device), box_xyxy[:, None, None]
    return ((grid >= box[..., :2]) & (grid <= box[..., 2:])).all(dim=-1)


def _bounds(masks: Tensor) -> Array:
    """(B, 4) boxes around (B, S, S) masks, from -1 to 1; the whole image for an empty mask."""
    used = torch.stack([masks.any(dim=1), masks.any(dim=2)], dim=1).cpu().numpy()
    size = used.shape[-1]
    return np.hstack([used.argmax(axis=-1), size - used[..., ::-1].argmax(axis=-1)]) * 2 / size - 1


def _image_border(box: Array, cut: float, rng: np.random.Generator) -> Array:
    sides = np.tile(box[:, 2:] - box[:, :2], 2)
    cuts = (rng.random((len(box), 1)) < cut) & (rng.random(box.shape) < _CUT_CHANCE_LEFT_TOP_RIGHT_BOTTOM)
    depth = rng.uniform(0, 0.72, box.shape) * cuts
    depth /= np.maximum(1, (depth + np.roll(depth, 2, axis=1)) / 0.75)
    margin = rng.exponential(2.5, box.shape) * sides.max(axis=1, keepdims=True)
    return np.asarray(box + _OUTWARDS * np.where(cuts, -depth * sides, margin))
