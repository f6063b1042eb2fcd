"""Boxes in the image: how they overlap, and those that tracks give in a detector's place."""

import numpy as np
from numpy.typing import ArrayLike

from tp2m_ros.arrays import Array
from tp2m_ros.geometry.camera import Camera
from tp2m_ros.geometry.crop import cell_centres
from tp2m_ros.geometry.rotations import transformed
from tp2m_ros.perception.objects import Silhouette

Box = tuple[float, float, float, float]

_FACE_CENTRES = np.vstack([np.eye(3), -np.eye(3)]) / 2
_MIN_SHARE_IN_IMAGE = 0.25
_MIN_SIDE_PX = 8
_OBSCURED_SHARE = 0.25
_STRAY_SHARE = 0.002  # of a mask's cells on each side, which may be specks


def overlap(a_xyxy: ArrayLike, b_xyxy: ArrayLike) -> Array:
    """(A, B) intersection over union of two lists of boxes."""
    a, b, common = _areas(a_xyxy, b_xyxy)
    return np.asarray(common / np.maximum(a + b - common, 1e-9))


def share_within(a_xyxy: ArrayLike, b_xyxy: ArrayLike) -> Array:
    """(A, B) share of each of the first boxes that lies within each of the second."""
    a, _, common = _areas(a_xyxy, b_xyxy)
    return np.asarray(common / np.maximum(a, 1e-9))


def is_obscured(box: Box, nearer: list[Box], camera: Camera) -> bool:
    """Whether the image's border cuts the box, or nearer objects may hide much of it."""
    cut = min(box[:2]) <= 0 or box[2] >= camera.width - 1 or box[3] >= camera.height - 1
    return bool(cut or share_within(box, nearer).sum() > _OBSCURED_SHARE)


def carried(box: Box, start: Box, end: Box, camera: Camera) -> Box | None:
    """`box`, moved and stretched as `start` must be to become `end`."""
    corners, old, new = np.reshape([box, start, end], (3, 2, 2))
    return _within_image(camera, new[0] + (corners - old[0]) * (new[1] - new[0]) / (old[1] - old[0]))


def _areas(a_xyxy: ArrayLike, b_xyxy: ArrayLike) -> tuple[Array, Array, Array]:
    a, b = np.reshape(a_xyxy, (-1, 1, 4)), np.reshape(b_xyxy, (1, -1, 4))
    common = np.maximum(np.minimum(a[..., 2:], b[..., 2:]) - np.maximum(a[..., :2], b[..., :2]), 0).prod(axis=-1)
    return (a[..., 2:] - a[..., :2]).prod(axis=-1), (b[..., 2:] - b[..., :2]).prod(axis=-1), common


def projected_box(camera: Camera, camera_from_object: Array, size: Array, keypoints: Array) -> Box | None:
    """The box of an object at this pose, or None if it is out of view."""
    if camera_from_object[2, 3] <= 0:
        return None
    # The 3D box's corners stand far outside most objects. Its faces' centres and the keypoints hug them.
    points = transformed(camera_from_object, np.vstack([keypoints, _FACE_CENTRES * size]))
    pixels = camera.project(points[points[:, 2] > 0])
    return _within_image(camera, np.array([pixels.min(axis=0), pixels.max(axis=0)]))


def outline_box(camera: Camera, silhouette: Silhouette) -> Box | None:
    """The box of what the network saw of an object, or None if that is next to nothing."""
    cells = cell_centres(len(silhouette.visible))[silhouette.visible > 0.5]
    if not len(cells):
        return None
    pixels = camera.project(silhouette.crop.rays(cells))
    return _within_image(camera, np.quantile(pixels, [_STRAY_SHARE, 1 - _STRAY_SHARE], axis=0))


def _within_image(camera: Camera, corners: Array) -> Box | None:
    cut = np.clip(corners, 0, [camera.width - 1, camera.height - 1])
    sides = cut[1] - cut[0]
    if sides.min() < _MIN_SIDE_PX or sides.prod() < _MIN_SHARE_IN_IMAGE * (corners[1] - corners[0]).prod():
        return None
    return tuple(cut.ravel().tolist())
