"""What turns with a bicycle's front wheel."""

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.bicycle.design import HUB_HALF_WIDTH_M, LEATHER, Bicycle
from tp2m_ros.synthetic.generators.bicycle.styles import DROP_BAR, HIGH_BAR
from tp2m_ros.synthetic.generators.parts.axes import left_and_right
from tp2m_ros.synthetic.generators.parts.chance import one_of
from tp2m_ros.synthetic.generators.parts.palette import CHROME
from tp2m_ros.synthetic.generators.parts.vehicle_materials import ALLOY, HEADLAMP, IRON, PLASTIC
from tp2m_ros.synthetic.shape import Material

_WICKER = Material((0.6, 0.44, 0.25), gloss=0.1, recolour=0.2, texture=0.5)


def add_fork(rng: np.random.Generator, builder: Builder, bike: Bicycle) -> None:
    steering = bike.steering
    tip = steering.axle + np.array([0, HUB_HALF_WIDTH_M, 0])
    knee = steering.at_height(0.55 * tip[2] + 0.45 * bike.crown_z, ahead=0.01, y=0.055)
    shoulder = steering.at_height(bike.crown_z - 0.015, y=0.05)
    with builder.mirrored():
        if rng.random() < bike.style.suspension:
            slider = tip + 0.68 * (shoulder - tip)
            builder.tube([tip, slider], 0.021, one_of(rng, (bike.paint, PLASTIC, ALLOY)), sides=6)
            builder.tube([slider, shoulder], 0.016, CHROME, sides=6)
        else:
            builder.tube(
                [tip, knee, shoulder], (0.009, 0.013, 0.016), one_of(rng, (bike.paint, bike.paint, bike.metal)), 6
            )
    builder.tube(left_and_right(shoulder), 0.02, bike.paint, sides=6)


def add_handlebar(rng: np.random.Generator, builder: Builder, bike: Bicycle) -> tuple[Array, Array, Array]:
    """Returns its middle, its end at +y and where that hand holds it."""
    reach, rise = np.multiply(bike.style.stem, rng.uniform(0.75, 1.25, 2))
    neck = bike.steering.at_height(bike.head_z + rise)
    middle = neck + np.array([reach, 0, 0.015])
    builder.tube([bike.steering.at_height(bike.head_z), neck], 0.016, bike.metal, sides=6)
    builder.tube([neck, middle], 0.016, bike.metal, sides=6)
    outline = one_of(rng, bike.style.bars)
    bar = middle + np.multiply(outline, rng.uniform(0.9, 1.12, 3))
    with builder.mirrored():
        if outline == DROP_BAR:
            hand = bar[3] + (0.02, 0, 0.02)
            builder.tube(bar, 0.014, one_of(rng, (PLASTIC, PLASTIC, LEATHER, bike.paint)), sides=6)
            lever = bar[3] + np.array([(0, 0, 0), (0.055, 0, 0.025), (0.06, 0, -0.05), (0.04, 0, -0.11)])
            builder.tube(lever, (0.018, 0.016, 0.008, 0.006), PLASTIC, sides=4)
        else:
            hand = bar[-2:].mean(axis=0)
            builder.tube(bar, 0.012, bike.metal, sides=6)
            builder.tube(bar[-2:], 0.018, PLASTIC, sides=6)
            builder.tube([bar[-2], bar[-2] + (0.05, 0.01, -0.02), bar[-1] + (0.06, 0, -0.035)], 0.008, bike.metal, 4)
        if outline == HIGH_BAR:
            builder.tube([bar[2] - (0, 0, 0.03), bar[2] * (1, 0, 1) - (0, 0, 0.03)], 0.009, bike.metal, sides=4)
        cable = middle + np.array([(0.02, 0.16, 0), (0.12, 0.07, -0.03), (0.12, 0, -0.13)])
        builder.tube([*cable, bike.steering.at_height(bike.crown_z + 0.03, ahead=0.03)], 0.003, PLASTIC, sides=3)
    return middle, bar[-1], hand


def add_front_fittings(rng: np.random.Generator, builder: Builder, bike: Bicycle, bar_middle: Array) -> None:
    if rng.random() < 0.35 * bike.style.equipped:
        floor = max(bar_middle[2] - 0.3, 2 * bike.wheel.radius + 0.05)
        with builder.placed((bar_middle[0] + 0.2, 0, floor)):
            basket = [(0, 0), (0.12, 0), (0.16, 0.22)]
            builder.lathe(basket, one_of(rng, (_WICKER, PLASTIC, IRON)), sides=12, squareness=4)
    elif rng.random() < bike.style.equipped:
        lamp = bike.steering.at_height(bike.crown_z + 0.06, ahead=0.05)
        builder.tube(lamp + np.outer((0, 0.04, 0.08), (1, 0, 0)), (0.012, 0.032, 0.036), bike.metal)
        builder.tube(lamp + np.outer((0.08, 0.085), (1, 0, 0)), 0.032, HEADLAMP)
