"""The backs of chairs and benches."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.parts.axes import X
from tp2m_ros.synthetic.generators.parts.joinery import BOARD, PADDED, bar, centres, disc_grid
from tp2m_ros.synthetic.shape import Material


@dataclass(frozen=True)
class Backrest:
    """A curved surface to build on: u runs from -1 to 1 across it, and v from 0 at the seat to 1 at the top."""

    x: float
    z: float
    height: float
    width: float
    lean: float
    """Metres back for each metre up."""
    bow: float = 0.0
    """How far the middle lies behind the sides."""
    flare: float = 0.0
    """How much wider the top is, as a share."""
    arch: float = 0.0
    """How far the top's middle rises above its corners."""

    def at(self, u: ArrayLike, v: ArrayLike) -> Array:
        across, up = np.broadcast_arrays(np.asarray(u, float), np.asarray(v, float))
        middle = 1 - across**2
        x = self.x - self.lean * self.height * up * (0.7 + 0.3 * up) - self.bow * middle
        y = across * self.width / 2 * (1 + self.flare * up)
        return np.stack([x, y, self.z + up * self.height + self.arch * middle * up**2], axis=-1)

    def rail(self, builder: Builder, low: float, high: float, material: Material, thickness: float = 0.02) -> None:
        """A board from side to side."""
        edges = self.at(np.linspace(-1, 1, 7)[:, None], [low, high, high, low])
        builder.loft(edges + np.outer([1, 1, -1, -1], X) * thickness / 2, material)

    def slats(self, builder: Builder, us: Array, low: float, high: float, width: float, material: Material) -> None:
        for u in us:
            bar(builder, self.at(u, np.linspace(low, high, 3)), width, 0.012, material)

    def panel(
        self, builder: Builder, low: float, high: float, thickness: float, squareness: float, material: Material
    ) -> None:
        """A board with round corners, or a pad if it is thick."""
        u, v, depth = np.moveaxis(disc_grid(PADDED if thickness > 0.03 else BOARD, squareness), -1, 0)
        points = self.at(u, (low + high) / 2 + v * (high - low) / 2)
        builder.sheet(points + depth[..., None] * X * thickness / 2, material, closed=True)


def ladder(builder: Builder, rng: np.random.Generator, back: Backrest, frame: Material, _: Material) -> None:
    count = rng.integers(1, 5)
    board = min(rng.uniform(0.035, 0.085) / back.height * (2 if count == 1 else 1), 0.6 / count)
    for top in np.linspace(0.98, rng.uniform(0.3, 0.45) + (0.15 if count == 2 else 0), count):
        back.rail(builder, top - board, top, frame)


def _between_rails(builder: Builder, rng: np.random.Generator, back: Backrest, frame: Material) -> tuple[float, float]:
    """Adds a top rail and mostly a lower one, and returns the span between them."""
    low, high = rng.uniform(0.1, 0.3) * (rng.random() < 0.75), rng.uniform(0.76, 0.9)
    back.rail(builder, high, 1, frame)
    back.rail(builder, low - 0.07, low, frame)
    return low - 0.02, high + 0.02


def slatted(builder: Builder, rng: np.random.Generator, back: Backrest, frame: Material, _: Material) -> None:
    count = round(back.width / rng.uniform(0.055, 0.14))
    span = rng.uniform(1.3, 1.8) if back.width < 0.7 else 1.95
    width = back.width * span / 2 / count * rng.uniform(0.25, 0.65)
    back.slats(builder, centres(span, count), *_between_rails(builder, rng, back, frame), width, frame)


def splat(builder: Builder, rng: np.random.Generator, back: Backrest, frame: Material, _: Material) -> None:
    """One board up the middle, often shaped like a vase."""
    vs = np.linspace(*_between_rails(builder, rng, back, frame), 7)
    halves = rng.uniform(0.25, 0.45) * (1 + rng.uniform(0, 0.55) * np.cos(vs * rng.uniform(5, 10) + 1))
    builder.loft(back.at(np.outer(halves, [-1, 1, 1, -1]), vs[:, None]) + np.outer([1, 1, -1, -1], X) * 0.006, frame)


def crossed(builder: Builder, rng: np.random.Generator, back: Backrest, frame: Material, _: Material) -> None:
    vs = np.linspace(*_between_rails(builder, rng, back, frame), 5)
    with builder.mirrored():
        bar(builder, back.at(np.linspace(-0.95, 0.95, 5), vs), 0.014, 0.028, frame, across=X)


def padded(builder: Builder, rng: np.random.Generator, back: Backrest, frame: Material, cover: Material) -> None:
    low, high = _between_rails(builder, rng, back, frame) if rng.random() < 0.5 else (rng.uniform(0.15, 0.55), 1.02)
    back.panel(builder, low, high, rng.uniform(0.02, 0.06), 12, cover)


def medallion(builder: Builder, rng: np.random.Generator, back: Backrest, frame: Material, cover: Material) -> None:
    squareness = rng.uniform(2.3, 5)
    back.panel(builder, 0.15, 1.06, 0.028, squareness, frame)
    replace(back, width=back.width * 0.85).panel(builder, 0.22, 0.99, 0.06, squareness, cover)


INFILLS = {ladder: 4, slatted: 5, splat: 1.5, crossed: 1, padded: 3, medallion: 0.6}
"""What fills the space between two posts, and how often."""
