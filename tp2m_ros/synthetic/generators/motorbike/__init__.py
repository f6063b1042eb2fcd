"""Motorbikes, from sports machines and cruisers to scooters, each with a rider."""

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.motorbike.bodywork import add_fairing, add_seat, add_step_through, add_tank
from tp2m_ros.synthetic.generators.motorbike.design import (
    FORK_HALF_WIDTH_M,
    SWINGARM_HALF_WIDTH_M,
    Motorbike,
    random_design,
)
from tp2m_ros.synthetic.generators.motorbike.fittings import add_tail_fittings
from tp2m_ros.synthetic.generators.motorbike.front_end import add_bare_front, add_fork, add_handlebar, add_headset
from tp2m_ros.synthetic.generators.motorbike.mechanics import add_chassis, add_engine, add_exhausts, add_wheels
from tp2m_ros.synthetic.generators.motorbike.styles import Build
from tp2m_ros.synthetic.generators.parts.axes import left_and_right
from tp2m_ros.synthetic.generators.parts.person import rider
from tp2m_ros.synthetic.shape import Shape


def _footrest(bike: Motorbike) -> Array:
    if bike.style.build is Build.STEP_THROUGH:
        return np.array([bike.seat_x + 0.22, 0.14, 0.3])
    feet_forward = bike.style.seat_z < 0.73
    return np.asarray(bike.engine + np.array([0.3 if feet_forward else -0.2, 0.26, 0]))


def generate(rng: np.random.Generator) -> Shape:
    bike, builder, front_end = random_design(rng), Builder(), Builder()
    add_wheels(rng, builder, front_end, bike)
    add_fork(rng, front_end, bike)
    grip = add_handlebar(rng, front_end, bike)
    seat_ends = add_seat(rng, builder, bike)
    if not bike.style.is_racer:
        add_tail_fittings(rng, builder, bike)
    if bike.style.build is Build.STEP_THROUGH:
        add_step_through(rng, builder, bike)
        lamp = bike.steering.turned(add_headset(rng, front_end, bike))
    else:
        for add in (add_tank, add_engine, add_chassis, add_exhausts):
            add(rng, builder, bike)
        if bike.has_fairing:
            lamp = add_fairing(rng, builder, bike)
        else:
            lamp = bike.steering.turned(add_bare_front(rng, front_end, bike))
    bike.steering.mount(front_end, builder)

    grips = bike.steering.turned(left_and_right(grip))
    keypoints = [
        bike.head,
        lamp,
        grips,
        seat_ends,
        bike.steering.turned(bike.steering.axle + left_and_right((0, FORK_HALF_WIDTH_M, 0))),
        bike.back_axle + left_and_right((0, SWINGARM_HALF_WIDTH_M, 0)),
    ]
    hips = (bike.seat_x - 0.17, 0, bike.style.seat_z)
    load = rider(rng, hips, grips, left_and_right(_footrest(bike)), helmet=rng.random() < 0.85)
    return Shape("motorbike", builder.solid(), np.vstack(keypoints), load=load)
