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
from tp2m_ros.synthetic.generators.table.frames import (
    cage,
    end_frames,
    flush_legs,
    folding_legs,
    open_box,
    plinth,
    splayed_legs,
)
from tp2m_ros.synthetic.generators.table.load import table_load
from tp2m_ros.synthetic.generators.table.top import add_top, sample_top
from tp2m_ros.synthetic.shape import Shape, Symmetry

_RIM = np.array([[1, -1], [1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1]], float)
"""The top's keypoints, on a square. The legs' are its corners, in the same order."""
_USES = {"dining": 40, "desk": 23, "coffee": 19, "side": 9, "bar": 5, "console": 4}


def generate(rng: np.random.Generator) -> Shape:
    builder = Builder()
    use = weighted(rng, _USES)
    top = sample_top(rng, use)
    oblong, covered = top.oblong, use == "dining" and rng.random() < 0.2
    columns = 3.5 if top.curved else 0.15 if oblong else 0.8
    bases = {
        wooden_legs: 6,
        steel_legs: 2,
        trestles: 2 * oblong,
        end_panels: 0.6 * (oblong and not top.curved),
        pedestals: columns,
        footed_pedestals: columns,
        splayed_legs: 2.2,
        flush_legs: 1.8 * (not top.curved),
        cage: 1.6,
        end_frames: 2.2 * oblong,
        folding_legs: 0.5 * oblong,
        plinth: 1.0 if use == "coffee" or top.curved else 0.4,
        open_box: 2.0 * (oblong and not top.curved and top.height < 0.62),
    }
    base = desk_base if use == "desk" and rng.random() < 0.6 else weighted(rng, bases)
    foot = base(builder, rng, top)
    add_top(builder, rng, top, covered)
    rim = _RIM / np.linalg.norm(_RIM, top.squareness, axis=1, keepdims=True)
    keypoints = np.vstack([level(rim * top.half, top.height), level(_RIM[::2] * foot[:2], 0)])
    if oblong:
        symmetry = Symmetry.NONE if base is desk_base else Symmetry.HALF_TURN
    else:
        # Four legs or feet under a round top do show its yaw.
        symmetry = Symmetry.ROUND if top.curved and base in (pedestals, plinth) else Symmetry.QUARTER_TURN
    return Shape(
        "table", builder.solid(), keypoints, symmetry, table_load(rng, top, use) if rng.random() < 0.85 else None
    )
