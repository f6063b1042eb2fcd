"""Buses and coaches, with one deck or two, a flat front or a bonnet."""

import numpy as np

from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.bus.design import random_design
from tp2m_ros.synthetic.generators.bus.ends import add_back, add_nose, add_windscreen
from tp2m_ros.synthetic.generators.bus.fittings import add_fittings, add_wheels
from tp2m_ros.synthetic.generators.bus.sides import add_doors, add_livery, add_side_windows
from tp2m_ros.synthetic.generators.parts.axes import left_and_right
from tp2m_ros.synthetic.generators.parts.chance import one_of
from tp2m_ros.synthetic.generators.parts.coachwork import Decorator, Face
from tp2m_ros.synthetic.generators.parts.palette import WHITE
from tp2m_ros.synthetic.generators.parts.vehicle_materials import paint
from tp2m_ros.synthetic.shape import Shape


def generate(rng: np.random.Generator) -> Shape:
    bus, builder = random_design(rng), Builder()
    bus.body.add_to(builder, bus.paint, top=one_of(rng, (bus.paint, paint(rng, (WHITE,)))))
    if bus.style.bonnet:
        bus.nose.add_to(builder, bus.paint)
    add_livery(rng, builder, bus)
    add_side_windows(rng, builder, bus)
    add_doors(rng, builder, bus)
    add_windscreen(rng, Decorator(builder, bus.body, Face.FRONT), bus)
    add_nose(rng, builder, bus)
    add_back(rng, builder, bus)
    add_fittings(rng, builder, bus)
    wheels = add_wheels(rng, builder, bus)

    corner, eaves = 0.87, bus.body.levels[-2]
    front_and_back = (
        (bus.body.locate(Face.FRONT, corner, eaves), bus.body.locate(Face.BACK, corner, eaves)),
        (bus.nose.locate(Face.FRONT, corner, 0), bus.body.locate(Face.BACK, corner, 0)),
        (wheels[0], wheels[-1]),
    )
    keypoints = [np.vstack([left_and_right(front), left_and_right(back)[::-1]]) for front, back in front_and_back]
    return Shape("bus", builder.solid(), np.vstack(keypoints))
