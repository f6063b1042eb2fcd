"""Vessels as they show above the water, from canoes to cruise ships."""

import numpy as np

from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.boat.hull import Hull
from tp2m_ros.synthetic.generators.boat.sailing import sailing_boat, tall_ship
from tp2m_ros.synthetic.generators.boat.ships import cargo_ship, passenger_ship, warship
from tp2m_ros.synthetic.generators.boat.small_craft import canoe, motor_yacht, narrowboat, rowing_boat, speedboat
from tp2m_ros.synthetic.generators.boat.workboats import ferry, fishing_boat, tug
from tp2m_ros.synthetic.generators.parts import person
from tp2m_ros.synthetic.generators.parts.chance import one_of
from tp2m_ros.synthetic.shape import Shape, Solid

_CREWED_LENGTH_M = 13.0


def generate(rng: np.random.Generator) -> Shape:
    small = [rowing_boat] * 3 + [canoe, narrowboat] + [speedboat] * 3 + [motor_yacht] * 2 + [sailing_boat] * 5
    large = [fishing_boat] * 3 + [tug, cargo_ship, tall_ship, warship] + [ferry] * 2 + [passenger_ship] * 3
    builder = Builder()
    hull = one_of(rng, small + large)(builder, rng)
    crew = _crew(rng, hull) if hull.length < _CREWED_LENGTH_M else None
    return Shape("boat", builder.solid(), hull.keypoints(), load=crew)


def _crew(rng: np.random.Generator, hull: Hull) -> Solid:
    builder = Builder()
    for place in range(rng.integers(1, 3)):
        seat = hull.centre(0.1 + (1.4 * place + rng.uniform(0.1, 0.6)) / hull.length, 0.7)
        builder.include(person.seated(rng, seat + np.array([0, rng.uniform(-0.15, 0.15) * hull.beam, 0]), 0.1))
    return builder.solid()
