"""The shell of a car or bus, and the windows, lamps and signs that lie on it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.parts.vehicle_materials import SHADOW
from tp2m_ros.synthetic.shape import Material

Pair = tuple[float, float] | Array
BOTH_SIDES = (1, -1)
_LAYER_M = 0.005
"""How far each layer of decoration stands off the one beneath it."""
_END_WIDTHS = np.array([0, 0.28, 0.52, 0.72, 0.86, 0.95, 1])
_END_KNOTS = np.array([0, 0.22, 0.42, 0.6, 0.75, 0.87, 1])
_TOP_KNOTS = np.array([0, 0.5, 0.86, 0.88, 1])
_ARCH_KNOTS = np.array([-1.01, -0.999, -0.88, -0.64, -0.34, 0, 0.34, 0.64, 0.88, 0.999, 1.01])
_OVAL = np.sqrt(1 - np.linspace(-0.97, 0.97, 7) ** 2)
_STROKES = np.array([[0, 0.22, 0, 1], [0.5, 0.72, 0, 1], [0, 0.72, 0.8, 1], [0, 0.72, 0.4, 0.6], [0, 0.72, 0, 0.2]])


class Face(Enum):
    """A place on a face is (along, level).

    On an end, `along` runs from 0 in the middle to 1 where the side begins; elsewhere it is x.
    `level` runs from 0 at the sill to 1 at the top; on the top, from 0 in the middle to 1 at the edge.
    """

    FRONT = auto()
    BACK = auto()
    SIDE = auto()
    TOP = auto()


@dataclass(frozen=True)
class Shell:
    """A stack of rounded rectangles under a curved top, symmetric in y."""

    levels: Array
    """Where the next three are given, from 0 to 1."""
    front_x: Array
    back_x: Array
    half_width: Array
    sill_z: float
    top_xz: Array
    """(N, 2) side view of the top's edge, with x rising."""
    corner_depths: tuple[float, float]
    """How much of the length the front and the back take to round off."""
    squareness: float = 2.6
    crown: float = 0.04
    arches: tuple[tuple[float, float, float], ...] = ()
    """The x, z and radius of each wheel arch."""
    well: tuple[float, float, float] = (0.0, 0.0, 0.0)
    """The back x, front x and depth of an opening in the top: a load bed or a cockpit."""

    @cached_property
    def side_knots(self) -> Array:
        """The x of every bend in the side."""
        knots = [self.top_xz[:, 0], *(x + radius * _ARCH_KNOTS for x, _, radius in self.arches)]
        if self.well[2]:
            knots.append(np.add.outer(self.well[:2], (-0.01, 0.01)).ravel())
        return np.unique(np.concatenate(knots))

    @cached_property
    def _setbacks(self) -> Array:
        return np.asarray(1 - (1 - _END_WIDTHS**self.squareness) ** (1 / self.squareness))

    def top_z(self, x: float | Array) -> Array:
        return np.asarray(np.interp(x, self.top_xz[:, 0], self.top_xz[:, 1]))

    def locate(self, face: Face, along: ArrayLike, level: ArrayLike, lift: float = 0.0) -> Array:
        """(..., 3) points on the +y half, `lift` outside the surface. A negative `along` on an end gives -y."""
        along, level = np.broadcast_arrays(along, level)
        if face is Face.TOP:
            return self._inward(self.locate(Face.SIDE, along, 1.0), level) + np.array([0, 0, lift])
        y = np.interp(level, self.levels, self.half_width) + lift
        front = np.interp(level, self.levels, self.front_x)
        back = np.interp(level, self.levels, self.back_x)
        if face is Face.SIDE:
            x, ahead = np.clip(along, back + self.corner_depths[1], front - self.corner_depths[0]), 0.0
        else:
            setback = np.interp(np.abs(along), _END_KNOTS, self._setbacks)
            y = y * np.sign(along) * np.interp(np.abs(along), _END_KNOTS, _END_WIDTHS)
            if face is Face.FRONT:
                x, ahead = front - self.corner_depths[0] * setback, lift
            else:
                x, ahead = back + self.corner_depths[1] * setback, -lift
        z = self.sill_z + level * (self.top_z(x) - self.sill_z + lift)
        for arch_x, arch_z, radius in self.arches:
            rise_squared = radius**2 - (x - arch_x) ** 2
            z = np.maximum(z, (rise_squared > 0) * (arch_z + np.sqrt(np.abs(rise_squared))))
        return np.stack([x + ahead, y, z], axis=-1)

    def _inward(self, edge: Array, share: Array) -> Array:
        """Points of the top, at `share` of the way from its middle to points on its edge."""
        x, y, z = np.moveaxis(edge, -1, 0)
        back, front, depth = self.well
        sunk = (x > back) & (x < front) & (share < _TOP_KNOTS[2:4].mean())
        z = z + self.crown * (y / self.half_width[-1]) ** 2 * (1 - share**2) - depth * sunk
        return np.stack(np.broadcast_arrays(x, y * share, z), axis=-1)

    def add_to(self, builder: Builder, material: Material, top: Material | None = None) -> None:
        levels = self.levels[:, None]
        between = (self.side_knots > self.back_x.min() + self.corner_depths[1]) & (
            self.side_knots < self.front_x.max() - self.corner_depths[0]
        )
        wall = np.hstack(
            [
                self.locate(Face.BACK, _END_KNOTS, levels),
                self.locate(Face.SIDE, self.side_knots[between], levels),
                self.locate(Face.FRONT, _END_KNOTS[::-1], levels),
            ]
        )
        shares = _TOP_KNOTS if self.well[2] else _TOP_KNOTS[[0, 1, 2, 4]]
        lid = self._inward(wall[-1], shares[::-1, None])
        with builder.mirrored():
            if top in (None, material):
                builder.sheet(np.vstack([wall, lid[1:]]), material)
            else:
                builder.sheet(wall, material)
                builder.sheet(lid, top or material)
            if self.arches:
                # The floor follows the arches up, and so lines them.
                builder.sheet([wall[0], wall[0] * (1, 0, 1)], SHADOW)


@dataclass(frozen=True)
class Decorator:
    """Lays flat things on one face of a shell. A higher `layer` covers a lower one."""

    builder: Builder
    shell: Shell
    face: Face
    sides: Sequence[int] = BOTH_SIDES

    def patch(self, span: Pair, low: ArrayLike, high: ArrayLike, material: Material, layer: int = 1) -> None:
        """The area between two levels. Either may be several, spread evenly over `span`, to give it an outline."""
        low, high = np.atleast_1d(low), np.atleast_1d(high)
        start, stop = span
        # Bending wherever the shell bends keeps the patch from sinking into it.
        knots = _END_KNOTS if self.face in (Face.FRONT, Face.BACK) else self.shell.side_knots
        shares = (knots - start) / (stop - start)
        count = max(len(low), len(high), 2)
        shares = np.union1d(shares[(shares > 0) & (shares < 1)], np.arange(count) / (count - 1))
        bends = _TOP_KNOTS if self.face is Face.TOP else self.shell.levels
        rows = np.concatenate([[0], bends[(bends > low.min()) & (bends < high.max())], [1]])
        low, high = (np.interp(shares * (len(edge) - 1), np.arange(len(edge)), edge) for edge in (low, high))
        levels = np.clip(rows[:, None], low, high)
        grid = self.shell.locate(self.face, start + shares * (stop - start), levels, layer * _LAYER_M)
        for side in self.sides:
            self.builder.sheet(grid * (1, side, 1), material)

    def oval(self, centre: Pair, radii: Pair, material: Material, layer: int = 1) -> None:
        span = (centre[0] - radii[0], centre[0] + radii[0])
        self.patch(span, centre[1] - radii[1] * _OVAL, centre[1] + radii[1] * _OVAL, material, layer)

    def tiles(
        self, start: ArrayLike, stop: ArrayLike, low: ArrayLike, high: ArrayLike, material: Material, layer: int = 2
    ) -> None:
        """Many rectangles at once. They do not bend, so they must be small or lie where the shell is flat."""
        start, stop, low, high = np.broadcast_arrays(start, stop, low, high)
        along, level = np.stack([start, stop, stop, start], axis=-1), np.stack([low, low, high, high], axis=-1)
        corners = self.shell.locate(self.face, along, level, layer * _LAYER_M)
        self.builder.quads([corners * (1, side, 1) for side in self.sides], material)

    def lettering(self, rng: np.random.Generator, span: Pair, levels: Pair, count: int, material: Material) -> None:
        """Strokes that pass for `count` letters from afar, above all other layers."""
        drawn = rng.random((count, len(_STROKES))) < (0.85, 0.55, 0.6, 0.5, 0.5)
        drawn[1:] &= rng.random((count - 1, 1)) > 0.12
        drawn[0, 0] = True
        letter, stroke = np.nonzero(drawn)
        start, stop = span[0] + (letter + _STROKES[stroke, :2].T) * (span[1] - span[0]) / count
        low, high = levels[0] + _STROKES[stroke, 2:].T * (levels[1] - levels[0])
        self.tiles(start, stop, low, high, material, layer=6)


def add_arch_trim(builder: Builder, shell: Shell, width: float, material: Material) -> None:
    """A lip around each wheel arch."""
    angles = np.linspace(-0.25, np.pi + 0.25, 11)
    y = shell.half_width.max()
    for x, z, radius in shell.arches:
        rings = [
            np.stack([x + r * np.cos(angles), np.full_like(angles, y + out), z + r * np.sin(angles)], axis=1)
            for r, out in ((radius - 0.015, 0.012), (radius + 0.6 * width, 0.016), (radius + width, -0.03))
        ]
        with builder.mirrored():
            builder.sheet(rings, material)
