"""Draws one bicycle's joints and finish."""

from dataclasses import dataclass

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.generators.bicycle.styles import SHARES, Style
from tp2m_ros.synthetic.generators.parts.chance import one_of, weighted
from tp2m_ros.synthetic.generators.parts.palette import CHROME
from tp2m_ros.synthetic.generators.parts.steering import Steering
from tp2m_ros.synthetic.generators.parts.vehicle_materials import ALLOY, PLASTIC, RUBBER, paint
from tp2m_ros.synthetic.generators.parts.wheels import Wheel
from tp2m_ros.synthetic.shape import Material

_TAN_WALL = Material((0.75, 0.65, 0.48), gloss=0.1, recolour=0.05, texture=0.0)
LEATHER = Material((0.36, 0.2, 0.1), gloss=0.4, recolour=0.3, texture=0.05)
HUB_HALF_WIDTH_M = 0.06


@dataclass(frozen=True)
class Bicycle:
    """One bicycle's joints and finish. The back axle is at x = 0."""

    style: Style
    wheel: Wheel
    rim_depth: float
    steering: Steering
    bracket: Array
    """The middle of the crank axle."""
    saddle: Array
    head_z: float
    paint: Material
    metal: Material
    mudguards: Material | None

    @property
    def back_axle(self) -> Array:
        return np.array([0, 0, self.wheel.radius])

    @property
    def crown_z(self) -> float:
        """Where the fork meets the head tube."""
        return 2 * self.wheel.radius + 0.02 + 0.08 * self.style.suspension

    def seat_tube_at(self, z: float) -> Array:
        return np.asarray(
            self.bracket + (self.saddle - self.bracket) * (z - self.bracket[2]) / (self.saddle[2] - self.bracket[2])
        )


def random_design(rng: np.random.Generator) -> Bicycle:
    style = weighted(rng, SHARES)
    radius, tyre = style.wheel_radius * rng.uniform(0.97, 1.05), style.tyre * rng.uniform(0.9, 1.2)
    wheelbase = style.wheelbase * rng.uniform(0.97, 1.04)
    bracket = np.array([0.405 * wheelbase, 0, min(0.285, radius + 0.03)])
    frame_size = rng.normal(0, 0.02)
    saddle_z = style.saddle_z + frame_size + rng.normal(0, 0.035)
    colour = paint(rng)
    rim, sidewall = one_of(rng, (ALLOY, ALLOY, PLASTIC)), _TAN_WALL if rng.random() < 0.14 else RUBBER
    return Bicycle(
        style=style,
        wheel=Wheel(
            radius,
            tyre,
            rim_radius=radius - tyre,
            rim=rim,
            spokes=one_of(rng, (20, 28, 32)),
            spoke_width=rng.uniform(0.002, 0.0035),
            sidewall=sidewall,
        ),
        rim_depth=rng.uniform(0.03, 0.07) if tyre < 0.033 and rng.random() < 0.3 else 0.02,
        steering=Steering.from_random_turn(rng, (wheelbase, 0, radius), rng.uniform(16, 21)),
        bracket=bracket,
        saddle=np.array([bracket[0] - (saddle_z - bracket[2]) * rng.uniform(0.28, 0.35), 0, saddle_z]),
        head_z=max(style.head_z + frame_size, 2 * radius + 0.12 + 0.08 * style.suspension),
        paint=colour,
        metal=one_of(rng, (ALLOY, CHROME, PLASTIC, PLASTIC)),
        mudguards=one_of(rng, (colour, CHROME, PLASTIC)) if rng.random() < style.equipped else None,
    )
