"""A motorbike's mirrors, lamps, screens and luggage."""

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.motorbike.design import Motorbike
from tp2m_ros.synthetic.generators.motorbike.styles import Build
from tp2m_ros.synthetic.generators.parts.axes import X, left_and_right
from tp2m_ros.synthetic.generators.parts.chance import one_of
from tp2m_ros.synthetic.generators.parts.palette import CHROME
from tp2m_ros.synthetic.generators.parts.pods import add_case, add_pod
from tp2m_ros.synthetic.generators.parts.vehicle_materials import (
    ALLOY,
    AMBER,
    HEADLAMP,
    PLASTIC,
    TAIL_LAMP,
    WHITE_PLATE,
    YELLOW_PLATE,
    glass,
)
from tp2m_ros.synthetic.shape import Material

UPHOLSTERY = Material((0.08, 0.075, 0.075), gloss=0.3, recolour=0.1, texture=0.02)
_CLEAR_SCREEN = Material((0.5, 0.54, 0.56), gloss=1.0, recolour=0.15, texture=0.5)


def add_mirror(builder: Builder, root: Array, reach: tuple[float, float, float], material: Material) -> None:
    builder.tube([root, root + reach], 0.007, material, sides=4)
    add_pod(builder, [(-0.015, -0.04, 0.04, 0.06), (0.025, -0.025, 0.025, 0.04)], material, root + reach)
    builder.box(root + reach - 0.017 * X, (0.002, 0.09, 0.055), CHROME)


def add_round_lamp(builder: Builder, lens: Array, radius: float, housing: Material) -> None:
    builder.tube(lens - np.outer((0.14, 0.08, 0.01), X), radius * np.array([0.3, 0.9, 1]), housing, sides=10)
    builder.tube(lens - np.outer((0.01, -0.01), X), radius * np.array([0.9, 0.6]), HEADLAMP, sides=10)


def add_indicators(builder: Builder, at: Array) -> None:
    builder.tube(left_and_right(at), 0.007, PLASTIC, sides=4)
    with builder.mirrored():
        builder.tube(at + np.outer((-0.025, 0, 0.025), X), (0.016, 0.027, 0.016), AMBER, sides=6)


def add_screen(rng: np.random.Generator, builder: Builder, foot: Array, height: float, lean: float) -> None:
    across = np.linspace(-1, 1, 7)
    up = np.array([0, 0.5, 0.85, 1])[:, None]
    half_width = (0.13 + 0.25 * height) * np.array([0.9, 1, 0.88, 0.6])[:, None]
    grid = np.broadcast_arrays(
        -lean * height * up - 0.12 * across**2, half_width * across, height * up - 0.04 * across**2
    )
    # A tall screen is clear, and shows pale against most things.
    builder.sheet(np.dstack(grid) + foot, glass(rng) if height < 0.22 else _CLEAR_SCREEN)


def add_tail_fittings(rng: np.random.Generator, builder: Builder, bike: Motorbike) -> None:
    lamp = np.array([bike.tail_x - 0.02, 0, bike.tail_z - 0.07])
    if bike.style.build is Build.CLASSIC:
        lamp = bike.back_axle + (bike.style.wheel_radii[1] + 0.1) * np.array([-0.64, 0, 0.77])
    elif bike.style.build is Build.STEP_THROUGH:
        lamp = np.array([bike.tail_x - 0.05, 0, bike.style.seat_z - 0.18])
    add_case(builder, lamp, (0.07, rng.uniform(0.1, 0.18), 0.065), TAIL_LAMP)
    plate = lamp - (0.1, 0, 0.16)
    builder.tube([lamp + np.array([0.1, 0, -0.04]), plate + 0.03 * X], 0.03, PLASTIC, sides=4)
    with builder.placed(plate, (0, 0.35, 0)):
        builder.box((0, 0, 0), (0.006, 0.2, rng.uniform(0.11, 0.18)), one_of(rng, (WHITE_PLATE, YELLOW_PLATE)))
        builder.box((0.008, 0, 0), (0.006, 0.21, 0.19), PLASTIC)
    add_indicators(builder, lamp + np.array([0, 0.15, -0.06]))
    case = one_of(rng, (UPHOLSTERY, UPHOLSTERY, bike.paint, ALLOY))
    if bike.style.build is not Build.STEP_THROUGH and rng.random() < bike.style.luggage:
        with builder.mirrored():
            add_case(builder, (-0.03, 0.28, bike.style.seat_z - 0.18), (0.5, 0.22, 0.34), case)
    if rng.random() < 0.8 * bike.style.luggage:
        if bike.style.build is Build.CLASSIC:
            builder.tube([(-0.15, 0, bike.tail_z - 0.1), (-0.25, 0, bike.tail_z + 0.25)], 0.02, CHROME, sides=4)
            add_case(builder, (-0.2, 0, bike.tail_z + 0.2), (0.07, 0.22, 0.2), UPHOLSTERY)
        else:
            builder.box((bike.tail_x + 0.03, 0, bike.tail_z - 0.04), (0.3, 0.16, 0.09), PLASTIC)
            add_case(builder, (bike.tail_x - 0.03, 0, bike.tail_z + 0.14), (0.38, 0.44, 0.28), case, squareness=3.2)
