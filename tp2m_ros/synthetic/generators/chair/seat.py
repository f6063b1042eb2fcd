"""A seat, and the arms and legs that several kinds of chair share."""

from dataclasses import dataclass

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.parts.axes import X, Z
from tp2m_ros.synthetic.generators.parts.backrests import Backrest
from tp2m_ros.synthetic.generators.parts.joinery import BOARD, PADDED, bar, bent, disc_grid
from tp2m_ros.synthetic.generators.parts.legs import Leg
from tp2m_ros.synthetic.generators.parts.upholstery import Landmarks
from tp2m_ros.synthetic.shape import Material

ON_FLOOR = np.array([1.0, 1.0, 0.0])


@dataclass(frozen=True)
class Seat:
    """Centred on the z axis."""

    depth: float
    width: float
    height: float
    taper: float
    """The rear's width as a share of the front's."""

    @classmethod
    def sample(cls, rng: np.random.Generator, scale: float = 1.0) -> "Seat":
        depth, width = rng.uniform(0.37, 0.48) * scale, rng.uniform(0.37, 0.5) * scale
        return cls(depth, width, rng.uniform(0.4, 0.5), min(rng.uniform(0.8, 1.08), 1.0))

    def rear(self, inset: float = 0.0) -> Array:
        return np.array([inset - self.depth / 2, self.width * self.taper / 2 - inset, self.height])

    def front(self, inset: float = 0.0) -> Array:
        return np.array([self.depth / 2 - inset, self.width / 2 - inset, self.height])

    def add(self, builder: Builder, thickness: float, squareness: float, material: Material) -> None:
        """A board, or a pad if it is thick."""
        grid = disc_grid(PADDED if thickness > 0.04 else BOARD, squareness)
        grid[..., 1] *= 1 - (1 - self.taper) * (1 - grid[..., 0]) / 2
        half = np.array([self.depth + 0.02, self.width + 0.02, thickness]) / 2
        builder.sheet(grid * half + (self.height - thickness / 2) * Z, material, closed=True)

    def backrest(self, rng: np.random.Generator, low: float, high: float) -> Backrest:
        x, y, z = self.rear(0.015)
        arch = rng.uniform(0, 0.05) * (rng.random() < 0.6)
        lean, bow, flare = rng.uniform(0.0, 0.28), rng.uniform(0.0, 0.055), rng.uniform(-0.08, 0.14)
        return Backrest(x, z, height=rng.uniform(low, high), width=2 * y, lean=lean, bow=bow, flare=flare, arch=arch)

    def landmarks(self, back: Backrest, feet: tuple[Array, Array]) -> Landmarks:
        return Landmarks(back.at(0.97, 0.98), self.rear(0.01), self.front(0.01), *feet)


def add_arms(
    builder: Builder, rng: np.random.Generator, seat: Seat, back: Backrest, paint: Material, flat: bool
) -> None:
    """From the back, forwards and down to the seat."""
    rise = min(rng.uniform(0.19, 0.25), back.height * 0.9)
    root = seat.front() - (rng.uniform(0.02, 0.1), 0.01, 0.04)
    elbow = root + np.array([rng.uniform(0, 0.04), 0.03, rise + 0.03])
    start = back.at(1, rise / back.height)
    with builder.mirrored():
        if not flat:
            builder.tube(bent([start, elbow, root], 0.07), 0.012, paint, 6)
        elif rng.random() < 0.5:
            bar(builder, bent([start, elbow, root], rng.uniform(0.04, 0.15)), 0.042, 0.024, paint)
        else:
            bar(builder, [start, elbow + 0.04 * X], 0.052, 0.024, paint)
            builder.tube([root, elbow], 0.018, paint, 6)


def four_legs(builder: Builder, leg: Leg, seat: Seat, inset: float, splay: float) -> tuple[Array, Array]:
    """Returns the rear and front legs, each as its (top, foot)."""
    tops = seat.rear(inset) - 0.025 * Z, seat.front(inset) - 0.025 * Z
    rear, front = (np.array([top, (top + np.sign(top) * (splay, splay * 0.75, 0)) * ON_FLOOR]) for top in tops)
    with builder.mirrored():
        leg.add(builder, *rear)
        leg.add(builder, *front)
    return rear, front


def feet_on_circle(reach: float) -> tuple[Array, Array]:
    """A base that swivels has no corners, so its keypoints lie at 45 degrees."""
    corner = ON_FLOOR * reach / np.sqrt(2)
    return corner * (-1, 1, 1), corner
