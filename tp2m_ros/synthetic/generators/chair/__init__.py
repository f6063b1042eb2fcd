"""Chairs for dining rooms, offices, gardens and living rooms.

Each style adds its parts to a builder and returns its landmarks.
"""

import numpy as np

from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.chair.moulded import bucket, contoured
from tp2m_ros.synthetic.generators.chair.outdoor import deck, director, folding, garden
from tp2m_ros.synthetic.generators.chair.swivel import office
from tp2m_ros.synthetic.generators.chair.tubular import cantilever, shell, stacking, stool
from tp2m_ros.synthetic.generators.chair.upholstered import armchair, club, easy, parsons, recliner, tub
from tp2m_ros.synthetic.generators.chair.wooden import bistro, dining, horseshoe, rocking, windsor
from tp2m_ros.synthetic.generators.parts.axes import left_and_right
from tp2m_ros.synthetic.generators.parts.belongings import on_seat
from tp2m_ros.synthetic.generators.parts.chance import weighted
from tp2m_ros.synthetic.shape import Shape

_STYLES = {
    dining: 24,
    armchair: 14,
    office: 13,
    contoured: 13,
    bucket: 10,
    club: 5,
    easy: 5,
    horseshoe: 3,
    director: 1.5,
    windsor: 6,
    stacking: 7,
    parsons: 6,
    shell: 6,
    garden: 4,
    folding: 4,
    tub: 4,
    deck: 3,
    bistro: 3,
    cantilever: 2.5,
    stool: 2.5,
    rocking: 2,
    recliner: 2.5,
}


def generate(rng: np.random.Generator) -> Shape:
    builder = Builder()
    marks = weighted(rng, _STYLES)(builder, rng)
    load = on_seat(rng, marks.back_top, marks.seat_rear, marks.seat_front) if rng.random() < 0.5 else None
    keypoints = left_and_right(marks.back_top, marks.seat_rear, marks.seat_front, marks.foot_rear, marks.foot_front)
    return Shape("chair", builder.solid(), keypoints, load=load)
