"""Curved outer skins of aircraft, vessels and trains, and the windows and letters that lie on them."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from tp2m_ros.arrays import Array
from tp2m_ros.geometry.mesh import grid_quads
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.parts.chance import one_of
from tp2m_ros.synthetic.shape import Material

Surface = Callable[[Array, Array], Array]
"""Takes two coordinates of one shape to points (..., 3)."""

# Strokes of a seven-segment figure, as (u0, u1, v0, v1) within a unit cell.
_STROKES = np.array(
    [[0, 0.2, 0, 1], [0.55, 0.75, 0, 1], [0, 0.75, 0.8, 1], [0, 0.75, 0.4, 0.6], [0, 0.75, 0, 0.2], [0.28, 0.48, 0, 1]]
)
_LETTERS = ((0, 1, 2, 3), (0, 2, 4), (0, 2, 3, 4), (0, 1, 3), (5,), (0, 4), (0, 1, 2, 4), (2, 5), (0, 1, 4))


def points(x: ArrayLike, y: ArrayLike, z: ArrayLike) -> Array:
    return np.stack(np.broadcast_arrays(x, y, z), axis=-1)


def cover(builder: Builder, surface: Surface, us: ArrayLike, vs: ArrayLike, material: Material) -> None:
    """The surface through a grid of its coordinates."""
    builder.sheet(surface(*np.meshgrid(us, vs, indexing="ij")), material)


def patches(
    builder: Builder, surface: Surface, rectangles: ArrayLike, material: Material, steps: tuple[int, int] = (1, 1)
) -> None:
    """Rectangles (u0, u1, v0, v1) of a surface, each cut into `steps` cells so that it follows the curve."""
    u0, u1, v0, v1 = np.reshape(rectangles, (-1, 4)).T[..., None, None]
    along, across = np.mgrid[: steps[0] + 1, : steps[1] + 1]
    grids = surface(u0 + (u1 - u0) * along / steps[0], v0 + (v1 - v0) * across / steps[1])
    index = np.arange(grids[..., 0].size).reshape(grids.shape[:-1])
    builder.quads(grids, material, grid_quads(index))


def row(u0: float, u1: float, v0: float, v1: float, count: int, fill: float = 0.7) -> Array:
    """(count, 4) evenly spaced rectangles, such as windows, that take `fill` of the length."""
    pitch = (u1 - u0) / max(count, 1)
    centres = u0 + pitch * (np.arange(max(count, 1)) + 0.5)
    return np.stack(np.broadcast_arrays(centres - pitch * fill / 2, centres + pitch * fill / 2, v0, v1), axis=1)


def lettering(rng: np.random.Generator, u0: float, u1: float, v0: float, v1: float, count: int) -> Array:
    """Rectangles that read as a name or number from a distance."""
    strokes = np.concatenate([_STROKES[list(one_of(rng, _LETTERS))] + [place, place, 0, 0] for place in range(count)])
    return np.asarray(strokes * np.repeat([(u1 - u0) / count, v1 - v0], 2) + np.repeat([u0, v0], 2))


def disc(
    builder: Builder, surface: Surface, centre: tuple[float, float], radii: tuple[float, float], material: Material
) -> None:
    """An ellipse on a surface: a lamp or a badge."""
    angles = np.linspace(0, 2 * np.pi, 10, endpoint=False)
    builder.polygon(surface(centre[0] + radii[0] * np.cos(angles), centre[1] + radii[1] * np.sin(angles)), material)


def rod(builder: Builder, start: ArrayLike, end: ArrayLike, radius: float, material: Material) -> None:
    """A thin strut, rail or rope in six faces; far cheaper than a tube."""
    ends = np.array([start, end], float)
    offsets = np.delete(np.eye(3), np.abs(ends[1] - ends[0]).argmax(), axis=0)
    corners = ends[:, None] + radius * np.array([[1.2, 0], [-0.6, 1], [-0.6, -1]]) @ offsets
    builder.add(corners.reshape(6, 3), [[0, 1, 4], [0, 4, 3], [1, 2, 5], [1, 5, 4], [2, 0, 3], [2, 3, 5]], material)
