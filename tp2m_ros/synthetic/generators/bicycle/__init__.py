"""Bicycles: road, mountain, city, BMX and folding, each with a rider."""

import numpy as np

from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.bicycle.design import HUB_HALF_WIDTH_M, random_design
from tp2m_ros.synthetic.generators.bicycle.frame import add_drive, add_frame, add_rack, add_saddle, add_wheel
from tp2m_ros.synthetic.generators.bicycle.front_end import add_fork, add_front_fittings, add_handlebar
from tp2m_ros.synthetic.generators.parts.axes import left_and_right
from tp2m_ros.synthetic.generators.parts.person import rider
from tp2m_ros.synthetic.shape import Shape


def generate(rng: np.random.Generator) -> Shape:
    bike, builder, front_end = random_design(rng), Builder(), Builder()
    add_frame(rng, builder, bike)
    saddle_ends = add_saddle(rng, builder, bike)
    pedals = add_drive(rng, builder, bike)
    add_wheel(rng, builder, bike, bike.back_axle, guard=(5, 185))
    if rng.random() < bike.style.equipped:
        add_rack(rng, builder, bike)

    add_wheel(rng, front_end, bike, bike.steering.axle, guard=(60, 200))
    add_fork(rng, front_end, bike)
    bar_middle, bar_end, hand = add_handlebar(rng, front_end, bike)
    add_front_fittings(rng, front_end, bike, bar_middle)
    bike.steering.mount(front_end, builder)

    hub_ends = left_and_right((0, HUB_HALF_WIDTH_M, 0))
    keypoints = [
        bike.steering.turned(np.vstack([bar_middle, left_and_right(bar_end)])),
        saddle_ends,
        bike.bracket + left_and_right((0, 0.075, 0)),
        bike.steering.turned(bike.steering.axle + hub_ends),
        bike.back_axle + hub_ends,
    ]
    hands = bike.steering.turned(left_and_right(hand))
    load = rider(rng, bike.saddle - (0.04, 0, 0), hands, pedals, helmet=rng.random() < 0.5)
    return Shape("bicycle", builder.solid(), np.vstack(keypoints), load=load)
