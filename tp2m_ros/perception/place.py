"""Give a match its size in metres, and let gravity straighten it.

A match is measured in diagonals of the object's box, so placing it means finding one number: the diagonal.
"""

import math
from dataclasses import dataclass, field, replace

import numpy as np
from scipy.spatial.transform import Rotation

from tp2m_ros.arrays import Array, inverse
from tp2m_ros.categories import MAX_OVERSIZE, Category
from tp2m_ros.errors import InputError
from tp2m_ros.geometry.crop import cell_centres
from tp2m_ros.geometry.rotations import rigid, transformed
from tp2m_ros.perception.objects import Frame, Match, PerceivedObject, ScaleSource, Silhouette, Wireframe

_IDENTITY = np.eye(6)

# Spreads are standard deviations; those of lengths are relative.
_EXTENT_SPREAD = 0.08  # of one matched extent
_SURE = 0.7  # a mask's edge mixes object and background, so only cells this likely are read

_MIN_DEPTH_CELLS = 12
_MIN_DEPTH_SHARE = 0.2  # with less, what is left may be the background seen past a black or shiny object
_MIN_AGREEING_SHARE = 0.4
_SURFACE_SLACK = 0.15  # diagonals by which a predicted surface point may be off along the ray
_SURFACE_SPREAD = 0.03  # diagonals by which all of them may be off together
_DEPTH_SPREAD = 0.015

_BASE_HEIGHT = 0.15  # share of the object's height that counts as its base
_SOLID_BASE_CELLS = 30
_MIN_BASE_SHARE = 0.5
_HEIGHT_SPREAD_M = 0.01  # of the camera above the ground
_PITCH_SPREAD = math.radians(0.3)
_MAX_PRIOR_SIGMAS = 3.5

_FLOOR_TILT_SPREAD = math.radians(2)
_OTHER_TILT_SPREAD = math.radians(6)
_MAX_TILT = math.radians(30)
_MAX_TILT_SIGMAS = 3.5


@dataclass(frozen=True)
class _Scale:
    source: ScaleSource
    diagonal_m: float
    spread: float
    """The part of the diagonal's error that does not come from the match's position."""
    gradient: Array = field(default_factory=lambda: np.zeros(3))
    """(3,): how the diagonal's logarithm follows the match's position."""


def place(match: Match, category: Category, frame: Frame, ground_z: float | None) -> PerceivedObject:
    """The match in metres: from depth, else from the ground at `ground_z` in the world, else from the size prior."""
    prior = _from_prior(match, category)
    scale = _from_depth(match, frame, prior)
    placed = match
    if frame.world_from_camera is not None:
        up, camera_z = frame.world_from_camera[2, :3], frame.world_from_camera[2, 3]
        upright = _straightened(match, up, _FLOOR_TILT_SPREAD if category.on_floor else _OTHER_TILT_SPREAD)
        if upright and not scale and category.on_floor and ground_z is not None and _base_in_view(upright, frame):
            scale = _from_ground(upright, up, camera_z - ground_z, prior)
        placed = upright or match
    scale = scale or prior

    in_metres, covariance = _scaled(placed, scale)
    wireframe = match.wireframe
    return PerceivedObject(
        category=match.category,
        score=match.score,
        detection=match.detection,
        camera_from_object=in_metres,
        covariance=covariance,
        size=scale.diagonal_m * match.extents,
        scale_source=scale.source,
        wireframe=Wireframe(scale.diagonal_m * wireframe.points, wireframe.edges, wireframe.names, wireframe.visible),
        match=match,
    )


def _scaled(match: Match, scale: _Scale) -> tuple[Array, Array]:
    """A match's pose and covariance in metres."""
    pose, jacobian = match.camera_from_object.copy(), _IDENTITY.copy()
    pose[:3, 3] *= scale.diagonal_m
    position = pose[:3, 3:]
    # A measured distance cancels the match's own error in that direction, through the gradient.
    jacobian[:3, :3] = scale.diagonal_m * _IDENTITY[:3, :3] + position * scale.gradient
    covariance = jacobian.dot(match.covariance).dot(jacobian.T)
    covariance[:3, :3] += scale.spread**2 * position * position.T
    return pose, covariance


def _from_prior(match: Match, category: Category) -> _Scale:
    """Each extent suggests a diagonal. Those that vary least within the class count most."""
    weights = [1 / (spread**2 + _EXTENT_SPREAD**2) for spread in category.size_spread]
    sides = zip(weights, category.size_m, match.extents.tolist(), strict=True)
    suggested = sum([weight * math.log(size_m / extent) for weight, size_m, extent in sides]) / sum(weights)
    # A large chair is large in every direction, so three extents tell no more than the steadiest one.
    return _Scale("prior", math.exp(suggested), max(weights) ** -0.5)


def _from_depth(match: Match, frame: Frame, prior: _Scale) -> _Scale | None:
    """Depth sees the surface, not the centre, so it is compared with the surface point predicted for each pixel."""
    if frame.depth is None:
        return None
    if frame.depth.ndim != 2 or frame.depth.dtype.kind != "f" or not frame.depth.size:
        raise InputError(f"Depth must be (h, w) floats, in metres, not {frame.depth.shape} {frame.depth.dtype}.")
    silhouette = match.silhouette
    cells = silhouette.visible > _SURE
    pixels, inside = _pixels(silhouette, cells, frame)
    height, width = frame.depth.shape
    columns, rows = ((pixels[inside] + 0.5) * [width / frame.camera.width, height / frame.camera.height]).astype(int).T
    measured = frame.depth[rows, columns]
    predicted = transformed(match.camera_from_object, silhouette.coordinates[:, cells].T[inside])[:, 2]
    known = np.isfinite(measured) & (measured > 0) & (predicted > 0)
    if known.sum() < max(_MIN_DEPTH_CELLS, _MIN_DEPTH_SHARE * len(known)):
        return None

    distance = _middle(np.sort(predicted[known]))
    agreeing = _densest(np.log(measured[known] / predicted[known]), 2 * (_SURFACE_SLACK / distance + _DEPTH_SPREAD))
    diagonal_m = math.exp(_middle(agreeing))
    if len(agreeing) < _MIN_AGREEING_SHARE * known.sum() or diagonal_m > MAX_OVERSIZE * prior.diagonal_m:
        return None
    spread = math.hypot(_DEPTH_SPREAD, _SURFACE_SPREAD / distance)
    position = match.camera_from_object[:3, 3]
    return _Scale("depth", diagonal_m, spread, -position / (position @ position))


def _middle(ordered: Array) -> float:
    """The median of sorted values, without the checks that take most of `np.median`'s time on so few."""
    return float(ordered[(len(ordered) - 1) // 2] + ordered[len(ordered) // 2]) / 2


def _densest(values: Array, width: float) -> Array:
    """The most values that fit in a window, sorted. Unlike a median, it is not pulled by background on one side."""
    ordered = np.sort(values)
    ends = np.searchsorted(ordered, ordered + width)
    start = np.argmax(ends - np.arange(len(ordered)))
    return ordered[start : ends[start]]


def _from_ground(match: Match, up: Array, camera_height_m: float, prior: _Scale) -> _Scale | None:
    """The scale that puts the base on the ground, if that is both believable and surer than the prior."""
    base = transformed(match.camera_from_object, np.array([0, 0, -match.extents[2] / 2]))
    drop = float(-up @ base)
    if camera_height_m <= 0 or drop <= 0:
        return None
    drop_spread = math.hypot(_PITCH_SPREAD * np.linalg.norm(base), _EXTENT_SPREAD * match.extents[2] / 4)
    spread = math.hypot(_HEIGHT_SPREAD_M / camera_height_m, drop_spread / drop)
    diagonal_m = camera_height_m / drop
    if spread > prior.spread or abs(math.log(diagonal_m / prior.diagonal_m)) > _MAX_PRIOR_SIGMAS * prior.spread:
        return None
    return _Scale("ground", diagonal_m, spread, up / drop)


def _base_in_view(match: Match, frame: Frame) -> bool:
    """Whether the object's lowest part is neither hidden nor cut off by the image's border."""
    silhouette, points = match.silhouette, match.wireframe.points
    base = (silhouette.whole > 0.5) & (silhouette.coordinates[2] < (_BASE_HEIGHT - 0.5) * match.extents[2])
    _, inside = _pixels(silhouette, base & (silhouette.visible > 0.5), frame)
    # Thin legs hardly show in the mask, and a solid body hides most of its own corners: either can vouch for the base.
    in_image = _inside(frame.camera.project(transformed(match.camera_from_object, points)), frame)
    feet = (match.wireframe.visible & in_image)[points[:, 2] < points[:, 2].min() + _BASE_HEIGHT * match.extents[2]]
    found = feet.mean() >= _MIN_BASE_SHARE or (feet.any() and inside.sum() >= _SOLID_BASE_CELLS)
    return bool(found and inside.sum() >= _MIN_BASE_SHARE * base.sum())


def _pixels(silhouette: Silhouette, cells: Array, frame: Frame) -> tuple[Array, Array]:
    """(N, 2) image pixels of the chosen cells, and (N,) whether each is inside the image."""
    pixels = frame.camera.project(silhouette.crop.rays(cell_centres(len(cells))[cells]))
    return pixels, _inside(pixels, frame)


def _inside(pixels: Array, frame: Frame) -> Array:
    return np.asarray(((pixels > -0.5) & (pixels < [frame.camera.width - 0.5, frame.camera.height - 0.5])).all(axis=1))


def _straightened(match: Match, up: Array, tilt_spread: float) -> Match | None:
    """A Kalman update with "its z axis points up". None for an object that leans too far for that to be true."""
    rotation, position = match.camera_from_object[:3, :3], match.camera_from_object[:3, 3]
    if up @ rotation[:, 2] < math.cos(_MAX_TILT):
        return None
    level_axes = rotation[:, :2].T
    x, y = (level_axes @ up).tolist()
    sine = max(math.hypot(x, y), 1e-12)
    tilt = np.array([-y, x]) * (math.asin(sine) / sine)
    observation = np.hstack([np.zeros((2, 3)), level_axes])
    information = inverse(observation @ match.covariance @ observation.T + tilt_spread**2 * np.eye(2))
    if tilt @ information @ tilt > _MAX_TILT_SIGMAS**2:
        return None
    gain = match.covariance @ observation.T @ information
    step = gain @ tilt
    turn = Rotation.from_rotvec(step[3:]).as_matrix()
    covariance = match.covariance - gain @ observation @ match.covariance
    # The doubt about yaw belongs to the object's z axis, so it turns with it.
    carried = np.eye(6)
    carried[3:, 3:] = turn
    return replace(
        match,
        camera_from_object=rigid(turn @ rotation, position + step[:3]),
        covariance=carried @ covariance @ carried.T,
    )
