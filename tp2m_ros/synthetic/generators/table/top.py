"""A table's top, which sets its size."""

from dataclasses import dataclass

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.parts import palette
from tp2m_ros.synthetic.generators.parts.chance import one_of, weighted
from tp2m_ros.synthetic.generators.parts.joinery import drape, level, rounded_rectangle, slab, squircle
from tp2m_ros.synthetic.shape import Material

# The lowest and highest depth, width and height.
_SIZES = {
    "dining": ((0.7, 1.0, 0.7), (1.15, 2.5, 0.79)),
    "desk": ((0.5, 0.9, 0.7), (0.9, 2.0, 0.78)),
    "coffee": ((0.45, 0.75, 0.25), (0.85, 1.4, 0.52)),
    "side": ((0.32, 0.45, 0.4), (0.55, 0.75, 0.72)),
    "bar": ((0.52, 0.7, 0.72), (0.72, 1.3, 1.12)),
    "console": ((0.32, 0.9, 0.72), (0.45, 1.5, 0.85)),
}


@dataclass(frozen=True)
class Top:
    depth: float
    width: float
    height: float
    thickness: float
    squareness: float
    """2 if round or oval, a little more for a fuller oval, and infinite if it has corners."""
    frame: Material

    @property
    def curved(self) -> bool:
        return bool(np.isfinite(self.squareness))

    @property
    def oblong(self) -> bool:
        return self.depth != self.width

    @property
    def half(self) -> Array:
        return np.array([self.depth, self.width]) / 2

    @property
    def underside(self) -> float:
        return self.height - self.thickness

    def corner(self, inset: float) -> Array:
        """Under the top, at +x and +y."""
        return np.append(self.half * 0.5 ** (1 / self.squareness) - inset, self.underside)


def sample_top(rng: np.random.Generator, use: str) -> Top:
    depth, width, height = rng.uniform(*_SIZES[use])
    width = max(width, depth * 1.25)
    plan = "oblong"
    if use not in ("desk", "console"):
        compact = 4 if use in ("side", "bar") else 1
        plan = weighted(rng, {"oblong": 6, "oval": 0.9, "square": 1.3 * compact, "round": 2.2 * compact})
    if plan in ("square", "round"):
        depth = width = depth * rng.uniform(0.9, 1.35)
    squareness = {"round": 2.0, "oval": rng.uniform(2, 3.2)}.get(plan, np.inf)
    thickness = rng.uniform(0.012, 0.05) if rng.random() < 0.85 else rng.uniform(0.05, 0.1)
    return Top(depth, width, height, thickness, squareness, palette.woodwork(rng))


def add_top(builder: Builder, rng: np.random.Generator, top: Top, covered: bool) -> None:
    if covered:
        outline = squircle(64, min(top.squareness, 30)) * (top.half + 0.012)
        linen = (
            palette.cloth(rng)
            if rng.random() < 0.55
            else Material(palette.WHITE, gloss=0.02, recolour=0.15, texture=0.2)
        )
        drape(
            builder, rng, outline, top.height + 0.003, rng.uniform(0.12, 0.35) if rng.random() < 0.85 else 0.65, linen
        )
    radius = one_of(rng, [0.004, 0.004, 0.004, 0.012, 0.03, 0.06])
    outline = squircle(32, top.squareness) * top.half if top.curved else rounded_rectangle(top.depth, top.width, radius)
    surface = weighted(rng, {top.frame: 7, palette.wood(rng): 1.5, palette.paint(rng): 1.2, palette.GLASS: 0.5})
    bevel = rng.uniform(0.97, 1.0)
    builder.loft(
        [level(outline * bevel, top.underside), level(outline, top.height - 0.008), level(outline, top.height)], surface
    )
    if not covered and not top.curved and top.height < 0.7 and rng.random() < 0.2:
        slab(
            builder,
            rounded_rectangle(top.depth - 0.14, top.width - 0.14, 0.002),
            top.underside,
            top.height + 0.002,
            palette.GLASS,
        )
