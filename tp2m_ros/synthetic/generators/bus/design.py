"""Draws one bus's dimensions and finish."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.generators.bus.styles import LIVERIES, SHARES, Style
from tp2m_ros.synthetic.generators.parts.chance import one_of, weighted
from tp2m_ros.synthetic.generators.parts.coachwork import Shell
from tp2m_ros.synthetic.generators.parts.vehicle_materials import CREAM, PLASTIC, glass, paint
from tp2m_ros.synthetic.shape import Material


@dataclass(frozen=True)
class Bus:
    """One bus's dimensions and finish. The nose is at x = 0."""

    style: Style
    length: float
    body: Shell
    nose: Shell
    """The bonnet, or else the body."""
    paint: Material
    accent: Material
    glass: Material
    kerb_side: int
    """The sign of y on the side with the doors."""

    def level(self, z: ArrayLike, shell: Shell | None = None) -> Array:
        """The level, on the body unless told, of heights above the road."""
        shell = shell or self.body
        return np.asarray(np.clip(np.subtract(z, shell.sill_z) / (shell.top_xz[-1, 1] - shell.sill_z), 0, 1))

    def band(self, heights: ArrayLike, shell: Shell | None = None) -> tuple[float, float]:
        """The levels of a pair of heights."""
        low, high = self.level(heights, shell)
        return float(low), float(high)

    @property
    def side_span(self) -> tuple[float, float]:
        """The back and front x of the flat part of the side."""
        return self.body.back_x[-2] + self.body.corner_depths[1], self.body.front_x[1] - self.body.corner_depths[0]


def _shape_body(rng: np.random.Generator, style: Style, length: float) -> Shell:
    dome = rng.uniform(0.25, 0.42) if style.is_old else rng.uniform(0.08, 0.22)
    eaves = style.height - (0.18 if style.is_old else 0.06)
    heights = np.array(
        [style.sill, style.windscreen[0], (style.windscreen[0] + eaves) / 2, eaves - dome, eaves - 0.35 * dome, eaves]
    )
    rounding = dome * np.array([0, 0, 0, 0, 0.25, 0.8])
    lean = np.array([0, 0, rng.uniform(0.25, 0.45), 0.88, 0.96, 1])
    arch = style.wheel_radius + rng.uniform(0.06, 0.11)
    axles = [-style.overhangs[0] * rng.uniform(0.92, 1.06), length * (style.overhangs[1] * rng.uniform(0.9, 1.08) - 1)]
    if length > 14:
        axles.insert(1, float(np.mean(axles)))
    elif length > 12.5 or (style.height > 4 and length > 11.2):
        axles.insert(1, axles[1] + 2.1 * arch)
    return Shell(
        levels=(heights - style.sill) / (eaves - style.sill),
        front_x=-(style.bonnet[0] if style.bonnet else 0) - rng.uniform(*style.rake) * lean - rounding,
        back_x=rng.uniform(0, 0.25) * lean + rounding - length,
        half_width=style.width / 2 - rng.uniform(0.01, 0.09) * lean - rounding,
        sill_z=style.sill,
        top_xz=np.array([(-length, eaves), (0, eaves)]),
        corner_depths=(rng.uniform(0.15, 0.45), rng.uniform(0.12, 0.4 if style.is_old else 0.25)),
        squareness=rng.uniform(2.8, 4),
        crown=style.height - eaves,
        arches=tuple((x, style.wheel_radius, arch) for x in axles),
    )


def _shape_bonnet(rng: np.random.Generator, body: Shell, length: float, height: float) -> Shell:
    narrowing = rng.uniform(0.2, 0.5) * body.half_width[0] * length / 1.45
    return Shell(
        levels=np.array([0, 0.55, 0.68, 0.9, 1]),
        front_x=np.array([0, -0.02, -0.04, -0.08, -0.16]),
        back_x=np.full(5, -length - 0.9),
        half_width=body.half_width[0] - 0.04 - narrowing * np.array([0, 0.05, 0.8, 1, 1.2]),
        sill_z=body.sill_z,
        top_xz=np.array([(-length, height), (0, height - rng.uniform(0.05, 0.22))]),
        corner_depths=(0.16, 0.05),
        squareness=3.0,
        arches=body.arches[:1],
    )


def random_design(rng: np.random.Generator) -> Bus:
    style = weighted(rng, SHARES)
    tall = rng.uniform(0.96, 1.05)
    style = replace(
        style,
        height=style.height * tall,
        width=style.width * rng.uniform(0.97, 1.02),
        decks=tuple((foot * tall + rng.normal(0, 0.06), top * tall) for foot, top in style.decks),
        windscreen=(style.windscreen[0] * tall + rng.uniform(0, 0.15), style.windscreen[1] * tall),
    )
    length = rng.uniform(*style.lengths)
    body = _shape_body(rng, style, length)
    return Bus(
        style=style,
        length=length,
        body=body,
        nose=_shape_bonnet(rng, body, *style.bonnet) if style.bonnet else body,
        paint=paint(rng, style.colours, texture=0.1),
        accent=PLASTIC if style.is_school else paint(rng, (*LIVERIES, CREAM), texture=0.1),
        glass=glass(rng, 0.3),
        kerb_side=one_of(rng, (1, -1)),
    )
