"""Bars, slabs and cushions that furniture is made of."""

import numpy as np
from numpy.typing import ArrayLike

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.parts.axes import Y, Z
from tp2m_ros.synthetic.shape import Material

# (radius, height) of the upper half of a unit disc's cross-section.
BOARD = ((0.0, 1.0), (0.55, 1.0), (0.98, 1.0), (1.0, 0.6))
PADDED = ((0.0, 1.0), (0.6, 0.97), (0.9, 0.75), (1.0, 0.25))
PILLOW = ((0.0, 1.0), (0.45, 0.88), (0.8, 0.5), (1.0, 0.04))

_QUADRANTS = np.repeat([[1, 1], [-1, 1], [-1, -1], [1, -1]], 4, axis=0)
_CORNER_ANGLES = (np.arange(4)[:, None] + np.linspace(0, 1, 4)).ravel() * np.pi / 2
_CORNER_ARCS = np.stack([np.cos(_CORNER_ANGLES), np.sin(_CORNER_ANGLES)], axis=1)


def centres(span: float, count: int) -> Array:
    """The middles of `count` equal parts of a span that is centred on 0."""
    return np.asarray((np.arange(count) + 0.5) * span / count - span / 2)


def bent(path: ArrayLike, radius: float) -> Array:
    """A path with its corners rounded, starting up to `radius` before each."""
    points = np.asarray(path, float)
    corners = points[1:-1]
    ends = []
    for neighbours in (points[:-2], points[2:]):
        step = neighbours - corners
        ends.append(corners + step * np.minimum(0.45, radius / np.linalg.norm(step, axis=1, keepdims=True)))
    t = np.linspace(0, 1, 4)[:, None]
    arcs = (1 - t) ** 2 * ends[0][:, None] + 2 * t * (1 - t) * corners[:, None] + t**2 * ends[1][:, None]
    return np.vstack([points[0], arcs.reshape(-1, 3), points[-1]])


def bar(
    builder: Builder, path: ArrayLike, width: float, thickness: float, material: Material, across: Array = Y
) -> None:
    """A rectangular section swept along a path, with its width along `across`."""
    points = np.asarray(path, float)
    normals = np.cross(np.gradient(points, axis=0), across)
    normals *= thickness / 2 / np.linalg.norm(normals, axis=1, keepdims=True)
    side = across * width / 2
    builder.loft(
        points[:, None] + np.stack([side + normals, side - normals, -side - normals, normals - side], 1), material
    )


def rounded_rectangle(size_x: float, size_y: float, radius: float) -> Array:
    """(16, 2) outline."""
    radius = min(radius, size_x * 0.49, size_y * 0.49)
    return np.asarray(_QUADRANTS * (np.array([size_x, size_y]) / 2 - radius) + radius * _CORNER_ARCS)


def level(outline: Array, z: float) -> Array:
    """An (x, y) outline at height z."""
    return np.column_stack([outline, np.full(len(outline), z)])


def upright(outline: Array, x: float, z: float = 0.0) -> Array:
    """A (y, z) outline that faces along x, raised by z."""
    return np.column_stack([np.full(len(outline), x), outline[:, 0], outline[:, 1] + z])


def slab(builder: Builder, outline: Array, bottom: float, top: float, material: Material) -> None:
    builder.loft([level(outline, bottom), level(outline, top)], material)


def cushion(
    builder: Builder, centre: ArrayLike, size: ArrayLike, material: Material, radius: float, crown: float = 0.0
) -> None:
    """A box with edges rounded to `radius`, whose top and bottom swell by `crown`."""
    half = np.asarray(size, float) / 2
    radius = min(radius, half.min() * 0.98)
    core = _QUADRANTS * (half[:2] - radius)
    upper = [
        level(core + radius * np.cos(angle) * _CORNER_ARCS, half[2] - radius + radius * np.sin(angle))
        for angle in (0.0, 0.5, 1.0, 1.45)
    ]
    if crown:
        upper.append(upper[-1] * [0.6, 0.6, 1] + crown * Z)
    rings = np.array(upper)
    builder.loft(np.concatenate([rings[::-1] * [1, 1, -1], rings]) + centre, material)


def squircle(sides: int, squareness: float) -> Array:
    """(sides, 2) points of the unit superellipse at equal angles, so that its straight edges can be bent."""
    angles = np.linspace(0, 2 * np.pi, sides, endpoint=False)
    rays = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    return np.asarray(rays / np.linalg.norm(rays, squareness, axis=1, keepdims=True))


def disc_grid(section: tuple[tuple[float, float], ...], squareness: float, sides: int = 24) -> Array:
    """A grid for a closed `Builder.sheet` that fills -1 to 1, flat in z, to be mapped onto any surface."""
    profile = np.vstack([section, np.array(section[::-1]) * [1, -1]])
    outline = squircle(sides, squareness)
    return np.array([level(outline * radius, z) for radius, z in profile])


def drape(
    builder: Builder, rng: np.random.Generator, outline: Array, top: float, drop: float, material: Material
) -> None:
    """Cloth that hangs in folds from an (x, y) outline. Corners hang lower."""
    reach = np.linalg.norm(outline, axis=1, keepdims=True)
    folds = rng.uniform(0, 0.13 * drop, reach.shape) * outline / reach
    corner = np.linalg.norm(outline / np.abs(outline).max(axis=0), axis=1) - 1
    hem = level(outline + folds, 0)
    hem[:, 2] = np.maximum(top - drop * (1 + 3 * corner**2), 0.01)
    builder.sheet([level(outline, top), level(outline + folds * 0.25, top - drop * 0.15), hem], material, closed=True)
    builder.polygon(level(outline, top), material)
