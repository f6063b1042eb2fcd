"""Airliners, business jets, turboprops, fighters, light aircraft, warbirds and biplanes."""

from dataclasses import replace

import numpy as np

from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.airplane.fighters import fighter
from tp2m_ros.synthetic.generators.airplane.single_engined import biplane, light_aircraft, warbird
from tp2m_ros.synthetic.generators.airplane.transports import airliner, business_jet, propeller_transport
from tp2m_ros.synthetic.generators.parts.axes import left_and_right
from tp2m_ros.synthetic.generators.parts.chance import one_of
from tp2m_ros.synthetic.shape import Shape


def generate(rng: np.random.Generator) -> Shape:
    builder = Builder()
    kinds = [airliner] * 7 + [business_jet] * 2 + [propeller_transport] * 2 + [fighter] * 4
    frame = one_of(rng, kinds + [light_aircraft] * 3 + [warbird] * 2 + [biplane])(builder, rng)
    centred = np.array([1, 0, 1])
    keypoints = [
        frame.nose,
        *left_and_right(frame.wing_tip, frame.tailplane.tip),
        frame.body.at(-frame.fin.at(0.1, 0.0)[0], 90) * centred,
        frame.fin.tip * centred,  # between twin fins
        frame.body.at(1.0, 0) * centred,
    ]
    solid = builder.solid()
    solid = replace(solid, vertices=solid.vertices * np.float32(frame.length_m))
    return Shape("airplane", solid, np.array(keypoints) * frame.length_m)
