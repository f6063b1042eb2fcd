"""A virtual pinhole camera that looks along the ray through a box."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import ArrayLike

from tp2m_ros.arrays import Array
from tp2m_ros.geometry.camera import Camera
from tp2m_ros.geometry.rotations import looking_along
from tp2m_ros.geometry.warp import MARGIN, NODE_SPACING, packed, warp

CROP_SIZE = 224
OUTSIDE_GREY = 128
# In image pixels from one crop pixel to the next. With longer steps, thin parts would alias.
_LONGEST_STEP = 1.6
# A fisheye sees as far as the image plane and beyond. There, a box's sides no longer say which way it lies.
_LEAST_FORWARD = math.cos(math.radians(80))
# Lens and perspective are smooth, so only a grid of nodes is projected. These are its homogeneous crop coordinates.
_NODE_STEPS = (np.arange(0, CROP_SIZE + 1, NODE_SPACING) + 0.5) * 2 / CROP_SIZE - 1
_NODES = np.array([*np.meshgrid(_NODE_STEPS, _NODE_STEPS), np.ones((len(_NODE_STEPS),) * 2)], np.float32)


@cache
def cell_centres(size: int) -> Array:
    """(size, size, 2) crop coordinates of the pixels of a map that covers the crop."""
    steps = (np.arange(size) + 0.5) * 2 / size - 1
    centres = np.stack(np.meshgrid(steps, steps), axis=-1)
    centres.flags.writeable = False
    return centres


def box_landmarks(box_xyxy: ArrayLike) -> Array:
    """(5, 2): a box's centre, and the middles of its left, right, top and bottom sides."""
    x0, y0, x1, y1 = np.asarray(box_xyxy, float).tolist()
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
        rotation = looking_along(_axis(rays))
        sides = zip(rays[1:].dot(rotation).tolist(), (0, 0, 1, 1), strict=True)
        tangents = [abs(side[axis]) / max(side[2], 0.1) for side, axis in sides]
        return cls(rotation, np.array([max(tangents[:2]), max(tangents[2:])]), padding)

    @classmethod
    def from_box(cls, camera: Camera, box_xyxy: ArrayLike, padding: float) -> "Crop":
        return cls.from_boxes(camera, [box_xyxy], padding)[0]

    @classmethod
    def from_boxes(cls, camera: Camera, boxes_xyxy: Sequence[ArrayLike], padding: float) -> list["Crop"]:
        return [cls.from_rays(rays, padding) for rays in camera.rays([box_landmarks(box) for box in boxes_xyxy])]

    def padded(self, padding: float) -> "Crop":
        return Crop(self.camera_from_crop, self.tangents, padding)

    @property
    def focal(self) -> float:
        return float(1 / (max(self.tangents.tolist()) * (1 + 2 * self.padding)))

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
        return np.asarray(crop_images([self], rgb, camera)[0])


def _axis(rays: Array) -> Array:
    """Midway in angle between a box's sides: the ray through its middle pixel would depend on the lens."""
    _, left, right, top, bottom = rays.tolist()
    x, z_across, y, z_down = left[0] + right[0], left[2] + right[2], top[1] + bottom[1], top[2] + bottom[2]
    if min(z_across, z_down) < 2 * _LEAST_FORWARD:
        return np.asarray(rays[0])
    return np.array([x / z_across, y / z_down, 1.0])


def crop_images(crops: Sequence[Crop], rgb: Array, camera: Camera) -> Array:
    """(N, 224, 224, 3): the `image` of each of one or more crops, for much less than one at a time."""
    rgb, camera = _with_square_pixels(rgb, camera)
    focals = [crop.focal for crop in crops]
    turns = np.array([crop.camera_from_crop for crop in crops]) * np.array([[[1, 1, focal]] for focal in focals])
    rays = turns.astype(np.float32) @ _NODES.reshape(3, -1)
    nodes = camera.project(rays.swapaxes(1, 2)).swapaxes(1, 2).astype(np.float32, order="C")
    spans = zip(focals, nodes.min(axis=2).tolist(), nodes.max(axis=2).tolist(), strict=True)
    windows = [_Window.around(least, most, _block(focal, camera), camera) for focal, least, most in spans]

    images = np.empty((len(crops), CROP_SIZE, CROP_SIZE, 3), np.uint8)
    for window, users in _shared(windows):
        words = window.words(rgb)
        for index, within in zip(users, window.positions(nodes[users]), strict=True):
            warp(words, within.reshape(2, *_NODES.shape[1:]), images[index])
    return images


def _with_square_pixels(rgb: Array, camera: Camera) -> tuple[Array, Camera]:
    """Bins the other axis of an image that is binned along one, which square blocks would blur or leave aliased."""
    across, down = (max(round(ratio), 1) for ratio in (camera.fx / camera.fy, camera.fy / camera.fx))
    if across == down:
        return rgb, camera
    size = math.ceil(camera.width / across), math.ceil(camera.height / down)
    return cv2.resize(rgb, size, interpolation=cv2.INTER_AREA), camera.resized(*size)


def _block(focal: float, camera: Camera) -> int:
    """The side of the squares of pixels to average first: a power of two, as only those halve into true averages."""
    step = 2 * camera.fx / (focal * CROP_SIZE)
    halvings = math.ceil(math.log2(max(step / _LONGEST_STEP, 1)))
    return 1 << min(halvings, int(math.log2(min(camera.width, camera.height))))


class _Window(NamedTuple):
    """A part of the image, in blocks counted from the image's corner, so that sharing one changes only rounding."""

    left: int
    top: int
    right: int
    bottom: int
    block: int

    @classmethod
    def around(cls, least: list[float], most: list[float], block: int, camera: Camera) -> "_Window":
        """The whole blocks that pixels within these bounds are interpolated from, and at least one."""
        columns, rows = camera.width // block, camera.height // block
        left = min(max(int(least[0] / block) - 1, 0), columns - 1)
        top = min(max(int(least[1] / block) - 1, 0), rows - 1)
        right = min(max(int(most[0] / block) + 3, left + 1), columns)
        bottom = min(max(int(most[1] / block) + 3, top + 1), rows)
        return cls(left, top, right, bottom, block)

    @property
    def area(self) -> int:
        return (self.right - self.left) * (self.bottom - self.top)

    def words(self, rgb: Array) -> Array:
        left, top, right, bottom, block = self
        return packed(rgb[top * block : bottom * block], slice(left * block, right * block), block, OUTSIDE_GREY)

    def positions(self, pixels: Array) -> Array:
        """Where (..., 2, N) float32 pixels of the image are among the window's `words`."""
        corner = np.array([[self.left], [self.top]], np.float32) + (0.5 - 0.5 / self.block - MARGIN)
        return np.asarray(pixels / np.float32(self.block) - corner)


def _shared(windows: Sequence[_Window]) -> Iterator[tuple[_Window, list[int]]]:
    """Windows to prepare, each with the indices of those that it serves. One serves many where that is less work."""
    for block in {window.block for window in windows}:
        users = [index for index, window in enumerate(windows) if window.block == block]
        lefts, tops, rights, bottoms, _ = zip(*(windows[index] for index in users), strict=True)
        union = _Window(min(lefts), min(tops), max(rights), max(bottoms), block)
        if union.area <= sum(windows[index].area for index in users):
            yield union, users
        else:
            yield from ((windows[index], [index]) for index in users)
