"""What goes into the pipeline and what comes out. `docs/frames.md` fixes the coordinate systems."""

import math
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.geometry.camera import Camera
from tp2m_ros.geometry.crop import Crop
from tp2m_ros.geometry.mesh import Mesh

ScaleSource = Literal["depth", "ground", "motion", "prior"]
_TINY = 1e-9 * np.eye(3)


@dataclass(frozen=True)
class Frame:
    """One image and what is known about it."""

    rgb: Array
    """(H, W, 3) uint8."""
    camera: Camera
    depth: Array | None = None
    """(h, w) float32 metres along z, registered to `rgb` at any resolution; NaN or 0 where unknown."""
    world_from_camera: Array | None = None
    """(4, 4). The world's z axis points up."""


@dataclass(frozen=True)
class Detection:
    """A box around one object."""

    category: str | None
    """None leaves the class to the matcher."""
    box_xyxy: tuple[float, float, float, float]
    """Pixels."""
    score: float = 1.0


@dataclass(frozen=True)
class Wireframe:
    points: Array
    """(K, 3) in the object's frame."""
    edges: Array
    """(E, 2) indices into `points`."""
    names: tuple[str, ...]
    visible: Array
    """(K,) bool: a keypoint was found in the image for this point."""


@dataclass(frozen=True)
class Silhouette:
    """The keypoint network's view of an object. Each map is (64, 64) float32 and covers the whole crop."""

    crop: Crop
    visible: Array
    """Chance that the pixel shows the object."""
    whole: Array
    """Chance that it would, if nothing stood in front."""
    coordinates: Array
    """(3, 64, 64): the surface point seen at each pixel, in the object's frame over its box's diagonal."""


@dataclass(frozen=True)
class Match:
    """A wireframe fitted to one detection. Lengths are in diagonals of the object's box."""

    detection: Detection
    category: str
    score: float
    camera_from_object: Array
    """(4, 4)."""
    covariance: Array
    """(6, 6): position, then a rotation vector, both in the camera's axes."""
    extents: Array
    """(3,), of length 1."""
    wireframe: Wireframe
    symmetry: int
    """How many turns about z look alike: 1, 2 or 4, and 0 for a round object."""
    flip_chance: float
    """Chance that front and back are swapped."""
    silhouette: Silhouette = field(repr=False)

    @property
    def covariance_without_flip(self) -> Array:
        """`covariance` as it would be if the front were known."""
        return _without_flip(self.covariance, self.camera_from_object, self.flip_chance)


@dataclass(frozen=True)
class PerceivedObject:
    """One object, in metres. Its frame is x front, y left, z up, at the centre of its box."""

    category: str
    score: float
    """Chance that the rotation is right to within 30 degrees."""
    detection: Detection
    camera_from_object: Array
    """(4, 4)."""
    covariance: Array
    """(6, 6): position, then a rotation vector, both in the camera's axes."""
    size: Array
    """(3,) extents along the object's axes."""
    scale_source: ScaleSource
    wireframe: Wireframe
    match: Match = field(repr=False)
    """The evidence, before it was given a scale."""
    mesh: Mesh | None = None

    @property
    def covariance_without_flip(self) -> Array:
        """`covariance` as it would be if the front were known."""
        return _without_flip(self.covariance, self.camera_from_object, self.match.flip_chance)


def flip_variance(flip_chance: float) -> float:
    """What a doubt between front and back adds to the variance of a turn about the object's z axis."""
    return math.pi**2 * flip_chance


def _without_flip(covariance: Array, camera_from_object: Array, flip_chance: float) -> Array:
    z_axis, without = camera_from_object[:3, 2], covariance.copy()
    # No more than the covariance holds, so that no variance is left negative.
    available = 1 / z_axis.dot(np.linalg.solve(covariance[3:, 3:] + _TINY, z_axis))
    without[3:, 3:] -= min(flip_variance(flip_chance), available) * z_axis[:, None] * z_axis
    return without
