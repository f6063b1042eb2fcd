"""Dining, coffee and side tables, and desks. x runs along the short side."""

import numpy as np

from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.parts.chance import weighted
from tp2m_ros.synthetic.generators.parts.joinery import level
from tp2m_ros.synthetic.generators.table.bases import (
    desk_base,
    end_panels,
    footed_pedestals,
    pedestals,
    steel_legs,
    trestles,
    wooden_legs,
)
from tp2m_ros.synthetic.generators.table.load import table_load
from tp2m_ros.synthetic.generators.table.top import add_top, sample_top
from tp2m_ros.synthetic.shape import Shape, Symmetry

_RIM = np.array([[1, -1], [1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1]], float)
"""The top's keypoints, on a square. The legs' are its corners, in the same order."""
_USES = {"dining": 46, "desk": 25, "coffee": 16, "side": 10, "console": 3}


def generate(rng: np.random.Generator) -> Shape:
    builder = Builder()
    use = weighted(rng, _USES)
    top = sample_top(rng, use)
    oblong, covered = top.depth != top.width, use == "dining" and rng.random() < 0.25
    columns = 3.5 if top.curved else 0.15 if oblong else 0.8
    bases = {
        wooden_legs: 6,
        steel_legs: 2,
        trestles: 2 * oblong,
        end_panels: 0.6 * (oblong and not top.curved),
        pedestals: columns,
        footed_pedestals: columns,
    }
    base = desk_base if use == "desk" and rng.random() < 0.72 else weighted(rng, bases)
    foot = base(builder, rng, top)
    add_top(builder, rng, top, covered)
    rim = _RIM / np.linalg.norm(_RIM, top.squareness, axis=1, keepdims=True)
    keypoints = np.vstack([level(rim * top.half, top.height), level(_RIM[::2] * foot[:2], 0)])
    if oblong:
        symmetry = Symmetry.NONE if base is desk_base else Symmetry.HALF_TURN
    else:
        # Four legs or feet under a round top do show its yaw.
        symmetry = Symmetry.ROUND if top.curved and base is pedestals else Symmetry.QUARTER_TURN
    return Shape(
        "table", builder.solid(), keypoints, symmetry, table_load(rng, top, use) if rng.random() < 0.85 else None
    )
