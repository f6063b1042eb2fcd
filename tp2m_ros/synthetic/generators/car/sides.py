"""A car's doors, mirrors and wheels."""

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.car.design import BODY_LEVELS, Car
from tp2m_ros.synthetic.generators.parts.axes import FACING_FRONT
from tp2m_ros.synthetic.generators.parts.chance import one_of
from tp2m_ros.synthetic.generators.parts.coachwork import Decorator, Face, add_arch_trim
from tp2m_ros.synthetic.generators.parts.palette import CHROME
from tp2m_ros.synthetic.generators.parts.vehicle_materials import (
    ALLOY,
    IRON,
    PLASTIC,
    REFLECTOR,
    RUBBER,
    SHADOW,
    WHITE_PLATE,
    paint,
)
from tp2m_ros.synthetic.generators.parts.wheels import Wheel, add_car_wheel


def add_sides(rng: np.random.Generator, builder: Builder, car: Car, door_edges: Array) -> None:
    side = Decorator(builder, car.body, Face.SIDE)
    (front_axle, _, arch), (back_axle, _, _) = car.body.arches
    between_wheels = (back_axle + arch + 0.02, front_axle - arch - 0.02)
    edges = door_edges[:, None]
    side.tiles(edges, edges + 0.012, BODY_LEVELS[1:-1], BODY_LEVELS[2:], SHADOW, layer=1)
    side.tiles(edges[1:] + 0.08, edges[1:] + 0.26, 0.8, 0.845, one_of(rng, (PLASTIC, CHROME, car.trim)), layer=3)
    if rng.random() < 0.4:
        level = rng.uniform(0.33, 0.52)
        side.patch(between_wheels, level, level + rng.uniform(0.03, 0.08), CHROME if car.is_classic else PLASTIC, 2)
    if rng.random() < 0.45:
        side.patch(between_wheels, 0, rng.uniform(0.08, 0.22), PLASTIC, layer=2)
    if rng.random() < 0.03 + 0.3 * car.style.panelled:
        side.lettering(rng, between_wheels, (0.55, 0.75), int(rng.integers(5, 12)), paint(rng))
    if rng.random() < 0.7:
        add_arch_trim(builder, car.body, rng.uniform(0.03, 0.07), one_of(rng, (car.paint, car.trim)))
    _add_mirrors(rng, builder, car)


def _add_mirrors(rng: np.random.Generator, builder: Builder, car: Car) -> None:
    x, y, _ = car.cabin.locate(Face.SIDE, 0, 0.1)
    size = (0.07, 0.12, 0.09) if car.is_classic else (0.11, 0.2, 0.12 * (car.style.size[2] / 1.45) ** 1.5)
    with (
        builder.mirrored(),
        builder.placed((x - 0.2, y + 0.11, car.style.heights[2] + 0.03 + size[2] / 2), FACING_FRONT),
    ):
        housing = np.array([(0, 0.5), (0.7, 0.3), (1, -0.2), (1, -0.5)])
        ring = np.array([(-1, -0.8), (-1, 0.7), (0, 1), (0.9, 0.7), (1, -0.9), (0, -1.1)]) * (size[2] / 2, size[1] / 2)
        rings = [np.column_stack([ring * scale, np.full(len(ring), depth * size[0])]) for scale, depth in housing]
        builder.loft(rings, CHROME if car.is_classic else one_of(rng, (car.paint, PLASTIC)))
        builder.polygon(rings[-1] * (0.85, 0.85, 1.1), REFLECTOR)


def add_wheels(rng: np.random.Generator, builder: Builder, car: Car) -> Array:
    """Returns the outer centres of the front and the back one at +y."""
    radius = car.style.wheel_radius
    spokes = one_of(rng, (5, 5, 5, 6, 7, 8, 10, 14))
    wheel = Wheel(
        radius=radius,
        width=rng.uniform(0.18, 0.25),
        rim_radius=radius * (rng.uniform(0.55, 0.64) if car.is_classic else rng.uniform(0.6, 0.76)),
        rim=CHROME if car.is_classic else one_of(rng, (*[ALLOY] * 6, CHROME, IRON)),
        spokes=spokes,
        spoke_width=rng.uniform(0.2, 0.42) / spokes,
        sidewall=WHITE_PLATE if car.is_classic and rng.random() < 0.3 else RUBBER,
    )
    hub = 0.8 if car.is_classic else one_of(rng, (0.3, 0.35, 0.4, 0.68))
    y = car.body.half_width.max() - rng.uniform(0, 0.03)
    centres = np.array([(x, y, z) for x, z, _ in car.body.arches])
    steering = rng.normal(0, 0.25) * (rng.random() < 0.3)
    for centre, turn in zip(centres, (steering, 0), strict=True):
        for side in (1, -1):
            with builder.placed(centre * (1, side, 1), (0, 0, turn + np.pi * (side < 0))):
                add_car_wheel(builder, wheel, (0, 0, 0), hub)
    for x, z, arch in car.body.arches:
        builder.box((x, 0, z + 0.1), (2 * arch, 2 * (y - 0.3), 2 * (z + 0.1 - car.body.sill_z)), SHADOW)
    return centres
