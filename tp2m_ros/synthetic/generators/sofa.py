"""Sofas of two to four seats."""

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.parts import lounges, palette
from tp2m_ros.synthetic.generators.parts.axes import left_and_right
from tp2m_ros.synthetic.generators.parts.belongings import on_seat
from tp2m_ros.synthetic.generators.parts.chance import weighted
from tp2m_ros.synthetic.generators.parts.joinery import centres, cushion
from tp2m_ros.synthetic.generators.parts.legs import short_feet
from tp2m_ros.synthetic.generators.parts.upholstery import Couch, add_couch, pillow
from tp2m_ros.synthetic.shape import Shape

_SEAT_FRONT, _FOOT_FRONT = 4, 6
"""The left one of each pair of keypoints."""


def _corner_back(builder: Builder, couch: Couch, sign: int, length: float) -> None:
    """Carries the back round the corner and along the chaise."""
    tall, reach = couch.height - 0.06 - couch.clearance, couch.depth + length
    wall = (length / 2, sign * (couch.width - couch.arm_width) / 2, couch.clearance + tall / 2)
    cushion(builder, wall, (reach, couch.arm_width + 0.02, tall), couch.cover, couch.softness)
    for x in centres(reach - 0.3, 2) + length / 2 + 0.14:
        with builder.placed(
            (x, sign * (couch.inner_width / 2 - 0.05), (couch.height + couch.seat_height) / 2), (sign * 1.35, 0, 0)
        ):
            cushion(
                builder,
                (0, 0, 0),
                (reach / 2 - 0.16, couch.height - couch.seat_height, 0.16),
                couch.cover,
                couch.softness,
                0.02,
            )


def _chaise(builder: Builder, rng: np.random.Generator, couch: Couch, keypoints: Array) -> None:
    """Lengthens one end seat into an L, and moves that side's front keypoints with it."""
    side = rng.integers(2)
    length, width = rng.uniform(0.45, 1.1), couch.inner_width / couch.seats
    deck = max(couch.seat_height - 0.14, couch.clearance + 0.05)
    with builder.placed((couch.depth / 2 + length / 2 - 0.1, (2 * side - 1) * (couch.inner_width - width) / 2, 0)):
        cushion(
            builder,
            (0, 0, (deck + couch.clearance) / 2),
            (length + 0.2, width, deck - couch.clearance),
            couch.cover,
            0.025,
        )
        cushion(
            builder, (0, 0, couch.seat_height - 0.07), (length + 0.2, width, 0.16), couch.cover, couch.softness, 0.01
        )
        short_feet(builder, rng, length + 0.2, width, couch.clearance, couch.frame)
    if couch.arm_width > 0.1 and rng.random() < 0.45:
        _corner_back(builder, couch, 2 * side - 1, length)
    keypoints[_SEAT_FRONT + side, 0] += length
    keypoints[_FOOT_FRONT + side, :2] = keypoints[_SEAT_FRONT + side, :2]


def _throw_pillows(builder: Builder, rng: np.random.Generator, seat_rear: Array) -> None:
    covers = [palette.cloth(rng), palette.cloth(rng)]
    places = [-1.0, 1.0, *rng.uniform(-0.7, 0.7, 3)]
    for index, place in enumerate(places[: weighted(rng, {1: 1, 2: 4, 3: 2, 4: 1.5, 5: 0.5})]):
        against = np.array([seat_rear[0] + 0.03, place * (seat_rear[1] - 0.17), seat_rear[2]])
        pillow(builder, rng, against, -(place**3) * rng.uniform(0.1, 0.8), covers[index // 2 % 2])


def generate(rng: np.random.Generator) -> Shape:
    builder = Builder()
    seats = weighted(rng, {2: 4.5, 3: 5, 4: 0.6})
    couch = None
    if rng.random() < 0.6:
        couch, marks = add_couch(builder, rng, seats)
    else:
        marks = weighted(rng, {lounges.blocks: 2, lounges.framed: 1})(builder, rng, seats)
    keypoints = left_and_right(marks.back_top, marks.seat_rear, marks.seat_front, marks.foot_front, marks.foot_rear)
    if couch and seats > 2 and rng.random() < 0.3:
        _chaise(builder, rng, couch, keypoints)
    if rng.random() < 0.4:
        _throw_pillows(builder, rng, marks.seat_rear)
    load = on_seat(rng, marks.back_top, marks.seat_rear, marks.seat_front) if rng.random() < 0.55 else None
    return Shape("sofa", builder.solid(), keypoints, load=load)
