"""Curved outer skins of aircraft, vessels and trains, and the paint and windows that lie on them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.palette import Rgb, one_of, tint
from tp2m_ros.synthetic.shape import Material

Surface = Callable[[Array, Array], Array]
"""Takes two coordinates of one shape to points (..., 3)."""

WHITE, GREY, BLACK = (0.92, 0.92, 0.9), (0.55, 0.57, 0.6), (0.06, 0.06, 0.07)
RED, ORANGE, YELLOW = (0.72, 0.09, 0.08), (0.9, 0.38, 0.08), (0.93, 0.74, 0.1)
NAVY, BLUE, GREEN = (0.07, 0.12, 0.32), (0.12, 0.35, 0.7), (0.08, 0.3, 0.17)
MAROON, CREAM, BROWN = (0.36, 0.08, 0.09), (0.88, 0.82, 0.64), (0.42, 0.26, 0.13)
BOLD = (RED, RED, ORANGE, YELLOW, NAVY, NAVY, BLUE, BLUE, GREEN, MAROON, BLACK)

GLASS = Material((0.06, 0.09, 0.12), gloss=0.95, recolour=0.0, texture=0.05)
SOOT = Material((0.045, 0.045, 0.045), gloss=0.1, recolour=0.0, texture=0.0)
STEEL = Material((0.62, 0.63, 0.65), gloss=0.7, recolour=0.02, texture=0.0)

# Strokes of a seven-segment figure, as (u0, u1, v0, v1) within a unit cell.
_STROKES = np.array(
    [[0, 0.2, 0, 1], [0.55, 0.75, 0, 1], [0, 0.75, 0.8, 1], [0, 0.75, 0.4, 0.6], [0, 0.75, 0, 0.2], [0.28, 0.48, 0, 1]]
)
_LETTERS = ((0, 1, 2, 3), (0, 2, 4), (0, 2, 3, 4), (0, 1, 3), (5,), (0, 4), (0, 1, 2, 4), (2, 5), (0, 1, 4))


def paint(
    rng: np.random.Generator, colours: Sequence[Rgb], recolour: float = 0.2, texture: float = 0.08, gloss: float = 0.5
) -> Material:
    """A shade of one of the colours."""
    return Material(tint(rng, colours), gloss, recolour, texture)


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
    quads = np.stack([index[:, :-1, :-1], index[:, :-1, 1:], index[:, 1:, 1:], index[:, 1:, :-1]], axis=-1)
    builder.add(grids.reshape(-1, 3), quads[..., [0, 1, 2, 0, 2, 3]].reshape(-1, 3), material)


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


@dataclass(frozen=True)
class Cabin:
    """A body with flat sides and rounded, raked ends: a railway car or a deckhouse. Surfaces give its +y half."""

    levels: Array
    """(N, 4) rows of z, rear x, front x and half width, from the bottom up."""
    rounding: tuple[float, float] = (0.05, 0.05)
    """How far the middle of the rear and of the front stands out from the corners."""

    def level(self, z: ArrayLike) -> list[Array]:
        """Rear x, front x and half width."""
        return [np.interp(np.asarray(z), self.levels[:, 0], column) for column in self.levels.T[1:]]

    def side(self, x: ArrayLike, z: ArrayLike, lift: float = 0.0) -> Array:
        rear, front, half_width = self.level(z)
        return points(np.clip(x, rear + self.rounding[0], front - self.rounding[1]), half_width + lift, z)

    def end(self, across: ArrayLike, z: ArrayLike, lift: float = 0.0, facing: int = 1) -> Array:
        """The front, or with `facing` -1 the rear; `across` is -1 to 1."""
        *tips, half_width = self.level(z)
        which = int(facing > 0)
        setback = self.rounding[which] * (1 - np.sqrt(1 - 0.9 * np.square(across))) / (1 - np.sqrt(0.1))
        return points(tips[which] + facing * (lift - setback), np.multiply(across, half_width + lift / 2), z)

    def heights(self, low: float, high: float) -> Array:
        """The levels between two heights, with those two."""
        return np.unique(np.clip(self.levels[:, 0], low, high))

    def build(self, builder: Builder, bands: Sequence[tuple[float, Material]]) -> None:
        """Walls in bands of (top z, material) from the bottom up; the last one also covers the roof."""
        across = np.array([-1, -0.85, -0.5, 0, 0.5, 0.85, 1] if max(self.rounding) > 0.06 else [-1, 1.0])
        low = self.levels[0, 0]
        for index, (high, material) in enumerate(bands):
            u, z = np.meshgrid(across, self.heights(low, high))
            rings = np.hstack([self.end(u, z), self.end(-u, z, facing=-1)])
            builder.sheet(rings, material, closed=True)
            if index == 0:
                builder.polygon(rings[0], material)
            low = high
        builder.polygon(rings[-1], material)

    def on_sides(self, builder: Builder, rectangles: ArrayLike, material: Material, lift: float = 0.03) -> None:
        """Rectangles (x0, x1, z0, z1) on both sides, cut at each level so that they follow the wall."""
        whole = np.reshape(rectangles, (-1, 4))
        pieces = np.vstack(
            [np.hstack([whole[:, :2], whole[:, 2:].clip(low, high)]) for low, high in pairwise(self.levels[:, 0])]
        )
        with builder.mirrored():
            patches(builder, partial(self.side, lift=lift), pieces[pieces[:, 3] > pieces[:, 2]], material)

    def on_end(
        self, builder: Builder, rectangles: ArrayLike, material: Material, lift: float = 0.04, facing: int = 1
    ) -> None:
        """Rectangles (across0, across1, z0, z1) on the front or the rear."""
        for u0, u1, low, high in np.reshape(rectangles, (-1, 4)):
            across = np.linspace(u0, u1, 2 + int(abs(u1 - u0) * 4 * (max(self.rounding) > 0.06)))
            cover(builder, partial(self.end, lift=lift, facing=facing), across, self.heights(low, high), material)
