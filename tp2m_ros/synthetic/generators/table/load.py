"""What lies on a table, and the chairs and people round it."""

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.chair.swivel import office
from tp2m_ros.synthetic.generators.chair.tubular import stacking
from tp2m_ros.synthetic.generators.chair.upholstered import parsons
from tp2m_ros.synthetic.generators.chair.wooden import dining, windsor
from tp2m_ros.synthetic.generators.parts import belongings
from tp2m_ros.synthetic.generators.parts.axes import X, Y, Z
from tp2m_ros.synthetic.generators.parts.chance import weighted
from tp2m_ros.synthetic.generators.parts.joinery import centres
from tp2m_ros.synthetic.generators.parts.person import seated
from tp2m_ros.synthetic.generators.table.top import Top
from tp2m_ros.synthetic.shape import Solid

_CHAIR_FACES = 4200
"""For all the chairs round one table."""


def _places(rng: np.random.Generator, top: Top, use: str) -> list[tuple[Array, float]]:
    """Points on the floor under the top's edge where a chair may stand, and the way it faces."""
    if use == "desk":
        return [(top.depth / 2 * X + rng.normal(0, 0.1) * Y, np.pi)]
    ys = centres(top.width * (0.8 if top.curved else 0.95), max(1, int(top.width / (0.75 if top.curved else 0.58))))
    sides = [(side * top.depth / 2 * X + y * Y, np.pi * (side > 0)) for side in (-1, 1) for y in ys]
    ends = [(side * top.width / 2 * Y, -side * np.pi / 2) for side in (-1, 1)]
    places = [place for place in sides + ends if rng.random() < 0.8]
    return [places[index] for index in rng.permutation(len(places))]


def _seat_guests(builder: Builder, rng: np.random.Generator, top: Top, use: str) -> None:
    model = Builder()
    styles = {dining: 6, parsons: 1.5, stacking: 2, windsor: 1.5, office: 20 * (use == "desk")}
    seat = weighted(rng, styles)(model, rng).seat_rear
    matching = model.solid()
    sitters = weighted(rng, {0: 5, 1: 1.5, 2: 1.5, 3: 1.5})
    for index, (edge, yaw) in enumerate(_places(rng, top, use)[: _CHAIR_FACES // len(matching.faces)]):
        taken = index < sitters
        pulled_out = rng.uniform(0.1, 0.25) if taken else rng.uniform(-0.12, 0.15)
        with builder.placed(edge, (0, 0, yaw + rng.normal(0, 0.14))), builder.placed(-pulled_out * X):
            builder.include(matching)
            if taken:
                builder.include(seated(rng, seat * (X + Z) + 0.14 * X))


def table_load(rng: np.random.Generator, top: Top, use: str) -> Solid:
    builder = Builder()
    things = {"dining": belongings.MEAL, "desk": belongings.WORK}.get(use, belongings.ORNAMENTS)
    if use == "dining" and rng.random() < 0.3:
        things = belongings.WORK
    x, y, _ = top.corner(0)
    belongings.scatter(builder, rng, things, (2 * x, 2 * y, top.height), rng.integers(1, 14 if use == "dining" else 7))
    if use == "desk" and rng.random() < 0.6:
        with builder.placed((-x * 0.5, y * rng.uniform(-0.5, 0.5), top.height), (0, 0, rng.normal(0, 0.25))):
            belongings.monitor(builder, rng)
    if use in ("dining", "desk") and rng.random() < 0.72:
        _seat_guests(builder, rng, top, use)
    return builder.solid()
