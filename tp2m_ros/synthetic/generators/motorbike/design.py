"""Draws one motorbike's joints and finish."""

from dataclasses import dataclass, replace

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.generators.motorbike.styles import SHARES, Build, Style
from tp2m_ros.synthetic.generators.parts.chance import one_of, weighted
from tp2m_ros.synthetic.generators.parts.palette import BLACK, CHROME, WHITE
from tp2m_ros.synthetic.generators.parts.steering import Steering
from tp2m_ros.synthetic.generators.parts.vehicle_materials import (
    ALLOY,
    BRIGHT_COLOURS,
    IRON,
    PLASTIC,
    SOBER_COLOURS,
    paint,
)
from tp2m_ros.synthetic.shape import Material

FORK_HALF_WIDTH_M = 0.1
SWINGARM_HALF_WIDTH_M = 0.14


@dataclass(frozen=True)
class Motorbike:
    """One motorbike's joints and finish. The back axle is at x = 0."""

    style: Style
    steering: Steering
    paint: Material
    accent: Material
    frame: Material
    metal: Material
    has_fairing: bool
    seat_x: float
    """The front of the seat."""
    tail_x: float

    @property
    def head(self) -> Array:
        return self.steering.at_height(self.style.head_z)

    @property
    def back_axle(self) -> Array:
        return np.array([0, 0, self.style.wheel_radii[1]])

    @property
    def tail_z(self) -> float:
        return self.style.seat_z + self.style.tail_rise

    @property
    def engine(self) -> Array:
        """The middle of the crankcase."""
        return np.array([0.5 * min(self.style.wheelbase, 1.6), 0, 0.46 if self.style.build is Build.TRAIL else 0.32])


def random_design(rng: np.random.Generator) -> Motorbike:
    style = weighted(rng, SHARES)
    wheels = rng.uniform(0.96, 1.05)
    style = replace(
        style,
        wheelbase=style.wheelbase * rng.uniform(0.96, 1.05),
        wheel_radii=(style.wheel_radii[0] * wheels, style.wheel_radii[1] * wheels),
        seat_z=style.seat_z + rng.normal(0, 0.018),
        head_z=style.head_z + rng.normal(0, 0.018),
        tail_rise=style.tail_rise * rng.uniform(0.6, 1.3),
    )
    steering = Steering.from_random_turn(
        rng, (style.wheelbase, 0, style.wheel_radii[0]), style.rake_deg + rng.normal(0, 1)
    )
    colour = paint(rng, SOBER_COLOURS + BRIGHT_COLOURS * 2, texture=0.5 if style.is_racer else 0.1)
    is_classic = style.build is Build.CLASSIC
    return Motorbike(
        style=style,
        steering=steering,
        paint=colour,
        accent=one_of(rng, (colour, PLASTIC, paint(rng, (WHITE, BLACK, *BRIGHT_COLOURS[:5]), texture=0.4))),
        frame=one_of(rng, (PLASTIC, PLASTIC, PLASTIC if is_classic else ALLOY, IRON)),
        metal=CHROME if is_classic else one_of(rng, (ALLOY, PLASTIC, IRON)),
        has_fairing=rng.random() < style.fairing,
        seat_x=steering.at_height(style.head_z)[0] - rng.uniform(0.48, 0.58),
        tail_x=-rng.uniform(0.15, 0.33),
    )
