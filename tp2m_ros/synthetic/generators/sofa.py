"""Sofas of two to four seats."""

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators import palette
from tp2m_ros.synthetic.generators.belongings import on_seat
from tp2m_ros.synthetic.generators.joinery import centres, cushion, pairs
from tp2m_ros.synthetic.generators.legs import short_feet
from tp2m_ros.synthetic.generators.upholstery import Couch, add_couch, pillow
from tp2m_ros.synthetic.shape import Shape

_SEAT_FRONT, _FOOT_FRONT = 4, 6
"""The left one of each pair of keypoints."""


def _corner_back(b: Builder, c: Couch, sign: int, length: float) -> None:
    """Carries the back round the corner and along the chaise."""
    tall, reach = c.height - 0.06 - c.clearance, c.depth + length
    wall = (length / 2, sign * (c.width - c.arm_width) / 2, c.clearance + tall / 2)
    cushion(b, wall, (reach, c.arm_width + 0.02, tall), c.cover, c.softness)
    for x in centres(reach - 0.3, 2) + length / 2 + 0.14:
        with b.placed((x, sign * (c.inner_width / 2 - 0.05), (c.height + c.seat_height) / 2), (sign * 1.35, 0, 0)):
            cushion(b, (0, 0, 0), (reach / 2 - 0.16, c.height - c.seat_height, 0.16), c.cover, c.softness, 0.02)


def _chaise(b: Builder, rng: np.random.Generator, c: Couch, keypoints: Array) -> None:
    """Lengthens one end seat into an L, and moves that side's front keypoints with it."""
    side = rng.integers(2)
    length, width = rng.uniform(0.5, 0.8), c.inner_width / c.seats
    deck = max(c.seat_height - 0.14, c.clearance + 0.05)
    with b.placed((c.depth / 2 + length / 2 - 0.1, (2 * side - 1) * (c.inner_width - width) / 2, 0)):
        cushion(b, (0, 0, (deck + c.clearance) / 2), (length + 0.2, width, deck - c.clearance), c.cover, 0.025)
        cushion(b, (0, 0, c.seat_height - 0.07), (length + 0.2, width, 0.16), c.cover, c.softness, 0.01)
        short_feet(b, rng, length + 0.2, width, c.clearance, c.frame)
    if c.arm_width > 0.1 and rng.random() < 0.45:
        _corner_back(b, c, 2 * side - 1, length)
    keypoints[_SEAT_FRONT + side, 0] += length
    keypoints[_FOOT_FRONT + side, :2] = keypoints[_SEAT_FRONT + side, :2]


def _throw_pillows(b: Builder, rng: np.random.Generator, seat_rear: Array) -> None:
    covers = [palette.cloth(rng), palette.cloth(rng)]
    places = [-1.0, 1.0, *rng.uniform(-0.7, 0.7, 3)]
    for index, place in enumerate(places[: palette.weighted(rng, {1: 1, 2: 4, 3: 2, 4: 1.5, 5: 0.5})]):
        against = np.array([seat_rear[0] + 0.03, place * (seat_rear[1] - 0.17), seat_rear[2]])
        pillow(b, rng, against, -(place**3) * rng.uniform(0.1, 0.8), covers[index // 2 % 2])


def generate(rng: np.random.Generator) -> Shape:
    b = Builder()
    couch, at = add_couch(b, rng, palette.weighted(rng, {2: 4.5, 3: 5, 4: 0.4}))
    keypoints = pairs(at.back_top, at.seat_rear, at.seat_front, at.foot_front, at.foot_rear)
    if couch.seats == 3 and rng.random() < 0.14:
        _chaise(b, rng, couch, keypoints)
    if rng.random() < 0.5:
        _throw_pillows(b, rng, at.seat_rear)
    load = on_seat(rng, at.back_top, at.seat_rear, at.seat_front) if rng.random() < 0.55 else None
    return Shape("sofa", b.solid(), keypoints, load=load)
