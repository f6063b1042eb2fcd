"""A virtual pinhole camera that looks along the ray through a box."""

import math
from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np
from numpy.typing import ArrayLike

from tp2m_ros.arrays import Array
from tp2m_ros.geometry.camera import Camera
from tp2m_ros.geometry.resize import stretched
from tp2m_ros.geometry.rotations import looking_along

CROP_SIZE = 224
OUTSIDE_GREY = 128
# In image pixels from one crop pixel to the next. With longer steps, thin parts would alias.
_LONGEST_STEP = 1.6
# In crop pixels. Lens and perspective are smooth, so only a grid of nodes is projected, and the rest is interpolated.
_NODE_SPACING = 8


@cache
def cell_centres(size: int) -> Array:
    """(size, size, 2) crop coordinates of the pixels of a map that covers the crop."""
    steps = (np.arange(size) + 0.5) * 2 / size - 1
    centres = np.stack(np.meshgrid(steps, steps), axis=-1)
    centres.flags.writeable = False
    return centres


# One more node on each side, so that the crop's border is interpolated too.
_NODES = cell_centres(CROP_SIZE // _NODE_SPACING + 2) * (1 + 2 * _NODE_SPACING / CROP_SIZE)


def box_landmarks(box_xyxy: ArrayLike) -> Array:
    """(5, 2): a box's centre, and the middles of its left, right, top and bottom sides."""
    x0, y0, x1, y1 = np.asarray(box_xyxy, float)
    x, y = (x0 + x1) / 2, (y0 + y1) / 2
    return np.array([[x, y], [x0, y], [x1, y], [x, y0], [x, y1]])


@dataclass(frozen=True)
class Crop:
    """Crop coordinates run from -1 to 1: a point at (x, y, z) in the crop's frame appears at `focal * (x, y) / z`."""

    camera_from_crop: Array
    """(3, 3)."""
    tangents: Array
    """(2,) tangents of half the box's angular width and height."""
    padding: float
    """The border on each side, as a share of the side of the square around the box: the paper's s."""

    @classmethod
    def from_rays(cls, rays: Array, padding: float) -> "Crop":
        """From the (5, 3) rays through a box's `box_landmarks`."""
        # Midway in angle between the sides: the ray through the box's middle pixel would depend on the lens.
        across, down = rays[1] + rays[2], rays[3] + rays[4]
        rotation = looking_along(np.array([across[0] * down[2], down[1] * across[2], across[2] * down[2]]))
        sides = rays[1:] @ rotation
        tangents = np.abs(sides[:, :2]) / np.maximum(sides[:, 2:], 0.1)
        return cls(rotation, np.array([tangents[:2, 0].max(), tangents[2:, 1].max()]), padding)

    @classmethod
    def from_box(cls, camera: Camera, box_xyxy: ArrayLike, padding: float) -> "Crop":
        return cls.from_rays(camera.rays(box_landmarks(box_xyxy)), padding)

    def padded(self, padding: float) -> "Crop":
        return replace(self, padding=padding)

    @property
    def focal(self) -> float:
        return float(1 / (self.tangents.max() * (1 + 2 * self.padding)))

    @property
    def half_box(self) -> Array:
        """(2,) half the box's width and height in crop coordinates."""
        return self.tangents * self.focal

    def rays(self, uv: Array) -> Array:
        """(..., 3) rays in the real camera's frame through (..., 2) crop coordinates."""
        return np.asarray(uv / self.focal @ self.camera_from_crop[:, :2].T + self.camera_from_crop[:, 2])

    def project(self, points: Array) -> Array:
        """(..., 2) crop coordinates of (..., 3) points in the real camera's frame."""
        seen = points @ self.camera_from_crop
        return np.asarray(self.focal * seen[..., :2] / np.maximum(seen[..., 2:], 1e-6))

    def image(self, rgb: Array, camera: Camera) -> Array:
        """What the virtual camera sees: (224, 224, 3) uint8, grey beyond the real image."""
        pixels = camera.project(self.rays(_NODES)).astype(np.float32)
        step = 2 * camera.fx / (self.focal * CROP_SIZE)
        if step > _LONGEST_STEP:
            rgb, pixels = _shrunk_around(rgb, pixels, 2 ** math.ceil(math.log2(step / _LONGEST_STEP)))
        side = len(_NODES) * _NODE_SPACING
        inside = slice(_NODE_SPACING, -_NODE_SPACING)
        sources = cv2.resize(pixels, (side, side))[inside, inside]
        return np.asarray(cv2.remap(rgb, sources, None, cv2.INTER_LINEAR, borderValue=(OUTSIDE_GREY,) * 3))  # type: ignore[call-overload]


def _shrunk_around(rgb: Array, pixels: Array, block: int) -> tuple[Array, Array]:
    """The part of the image that (N, N, 2) pixels span, averaged over square blocks, and those pixels in it."""
    height, width = rgb.shape[:2]
    corner = np.array([width - 1, height - 1], np.float32)
    left, top, across, down = cv2.boundingRect(pixels.clip(0, corner).reshape(-1, 2))
    # Only whole blocks halve into true averages. The rest is in the nodes' margin, or at the image's border.
    columns, rows = across // block, down // block
    if not (columns and rows):
        return rgb, pixels
    window = stretched(rgb[top : top + rows * block, left : left + columns * block], (columns, rows))
    return window, np.asarray((pixels - np.array([left - 0.5, top - 0.5], np.float32)) / block - 0.5)
