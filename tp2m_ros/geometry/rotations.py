"""Rotations and rigid transforms."""

import math

import numpy as np
from numpy.typing import ArrayLike

from tp2m_ros.arrays import Array

# A camera on the object's +x axis that looks at it, upright.
_CAMERA_FROM_FRONT = np.array([[0.0, 1.0, 0.0], [0.0, 0.0, -1.0], [-1.0, 0.0, 0.0]])
_IDENTITY = np.eye(4)


def about_axis(axis: int, angle: float) -> Array:
    """(3, 3) turn about x (0), y (1) or z (2)."""
    i, j = (axis + 1) % 3, (axis + 2) % 3
    rotation = np.eye(3)
    rotation[i, i] = rotation[j, j] = np.cos(angle)
    rotation[j, i] = np.sin(angle)
    rotation[i, j] = -rotation[j, i]
    return rotation


def from_viewpoint(azimuth: float, elevation: float, roll: float) -> Array:
    """Camera-from-object rotation of a camera at `azimuth` from the front towards the left, `elevation` above."""
    return np.asarray(about_axis(2, roll) @ about_axis(0, elevation) @ _CAMERA_FROM_FRONT @ about_axis(2, -azimuth))


def to_viewpoint(camera_from_object: Array) -> Array:
    """(..., 3) azimuth, elevation and roll of (..., 3, 3) rotations."""
    r = camera_from_object
    azimuth = np.arctan2(-r[..., 2, 1], -r[..., 2, 0])
    elevation = np.arcsin(np.clip(-r[..., 2, 2], -1, 1))
    roll = np.arctan2(r[..., 0, 2], -r[..., 1, 2])
    return np.stack([azimuth, elevation, roll], axis=-1)


def looking_along(ray: Array) -> Array:
    """The smallest rotation that takes +z to `ray`."""
    x, y, z = ray.tolist()
    length = math.hypot(x, y, z)
    x, y, z = x / length, y / length, z / length
    k = 1 / (1 + z)
    return np.array([[1 - k * x * x, -k * x * y, x], [-k * x * y, 1 - k * y * y, y], [-x, -y, z]])


def angle_between(a: Array, b: Array) -> Array:
    """Geodesic angle in radians between (..., 3, 3) rotations."""
    return np.asarray(np.arccos(np.clip(((a * b).sum(axis=(-2, -1)) - 1) / 2, -1, 1)))


def angle_allowing_symmetry(a: Array, b: Array, symmetry: int) -> float:
    """The least angle between two poses of an object that looks alike `symmetry` times about z; 0 is round."""
    if symmetry == 0:
        return float(np.arccos(np.clip(a[:, 2] @ b[:, 2], -1, 1)))
    return float(angle_between(a, nearest_alike(a, b, symmetry)))


def nearest_alike(a: Array, b: Array, symmetry: int) -> Array:
    """Of the `symmetry` turns of `b` about its z axis, the one nearest to `a`."""
    turned = np.array([b @ about_axis(2, 2 * np.pi * turn / symmetry) for turn in range(symmetry)])
    return np.asarray(turned[angle_between(a, turned).argmin()])


def rigid(rotation: ArrayLike, translation: ArrayLike) -> Array:
    """(4, 4) transform."""
    transform = _IDENTITY.copy()
    transform[:3, :3] = rotation
    transform[:3, 3] = translation
    return transform


def transformed(a_from_b: Array, points: Array) -> Array:
    """(..., 3) points of frame b, in frame a."""
    return np.asarray(points @ a_from_b[:3, :3].T + a_from_b[:3, 3])
