"""The axes of an object's frame, and the patterns in which keypoints lie about them."""

import numpy as np
from numpy.typing import ArrayLike

from tp2m_ros.arrays import Array

X, Y, Z = np.eye(3)
MIRROR_Y = np.array([1.0, -1.0, 1.0])
FACING_FRONT = (0.0, np.pi / 2, 0.0)
"""The turn that takes z to x."""


def left_and_right(*points: ArrayLike) -> Array:
    """Each point at +y, after its mirror image: keypoints go left (-y), then right, as PASCAL3D+ has them."""
    right = np.array(points, float)
    return np.stack([right * MIRROR_Y, right], axis=1).reshape(-1, 3)


def upright_corners(x: float, width: float, bottom: float, top: float) -> Array:
    """Top left, top right, bottom right and bottom left of a rectangle that faces along x."""
    y = width / 2
    return np.array([[x, -y, top], [x, y, top], [x, y, bottom], [x, -y, bottom]])


def box_corners(depth: float, width: float, bottom: float, top: float) -> Array:
    """The keypoints of a box that is centred on the z axis: the front's corners, then the back's."""
    return np.vstack([upright_corners(x, width, bottom, top) for x in (depth / 2, -depth / 2)])
