"""The body of a railway vehicle, or one storey of a ship."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.parts.skins import cover, patches, points
from tp2m_ros.synthetic.shape import Material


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
