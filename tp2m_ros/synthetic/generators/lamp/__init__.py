"""Table, floor and desk lamps.

The shade's keypoints are its top and four points on its open rim; `neck` is where the stem meets the shade.
"""

import numpy as np

from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.lamp.armed import overhanging, reaching
from tp2m_ros.synthetic.generators.lamp.upright import lantern, shaded, uplighter
from tp2m_ros.synthetic.generators.parts.chance import weighted
from tp2m_ros.synthetic.shape import Shape


def generate(rng: np.random.Generator) -> Shape:
    builder = Builder()
    keypoints, symmetry = weighted(rng, {shaded: 7, reaching: 2.6, overhanging: 1.1, lantern: 0.9, uplighter: 0.7})(
        builder, rng
    )
    return Shape("lamp", builder.solid(), keypoints, symmetry)
