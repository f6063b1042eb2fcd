"""A virtual pinhole camera that looks along the ray through a box."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import ArrayLike

from tp2m_ros.arrays import Array
from tp2m_ros.geometry.camera import Camera
from tp2m_ros.geometry.rotations import looking_along

CROP_SIZE = 224
OUTSIDE_GREY = 128
_LENS_GRID = 56


def cell_centres(size: int) -> Array:
    """(size, size, 2) crop coordinates of the pixels of a map that covers the crop."""
    steps = (np.arange(size) + 0.5) * 2 / size - 1
    return np.stack(np.meshgrid(steps, steps), axis=-1)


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
        # Sampling twice as finely and averaging keeps thin parts of a large object from aliasing.
        fine = 2 if 2 * camera.matrix[0, 0] / self.focal > 1.4 * CROP_SIZE else 1
        size = CROP_SIZE * fine
        grey = (OUTSIDE_GREY,) * 3
        if camera.distorted:
            view = cv2.remap(rgb, self._lens_map(camera, size), None, cv2.INTER_LINEAR, borderValue=grey)  # type: ignore[call-overload]
        else:
            step, first = 2 / size / self.focal, (1 / size - 1) / self.focal
            homography = camera.matrix @ self.camera_from_crop @ [[step, 0, first], [0, step, first], [0, 0, 1]]
            flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
            view = cv2.warpPerspective(rgb, homography, (size, size), flags=flags, borderValue=grey)
        return np.asarray(cv2.resize(view, (CROP_SIZE, CROP_SIZE), interpolation=cv2.INTER_AREA))

    def _lens_map(self, camera: Camera, size: int) -> Array:
        """(size, size, 2) source pixels. A lens is smooth, so a coarse grid with a border is interpolated."""
        nodes, cell = _LENS_GRID + 2, size // _LENS_GRID
        coarse = camera.project(self.rays(cell_centres(nodes) * nodes / _LENS_GRID)).astype(np.float32)
        fine = cv2.resize(np.nan_to_num(coarse, nan=-1e6), (nodes * cell, nodes * cell))
        return np.asarray(fine[cell:-cell, cell:-cell])
