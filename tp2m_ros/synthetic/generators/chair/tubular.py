"""Chairs and stools that mostly stand on steel tubes."""

from dataclasses import replace

import numpy as np

from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.chair.bases import any_base, bent_tubes
from tp2m_ros.synthetic.generators.chair.seat import ON_FLOOR, Seat, add_arms
from tp2m_ros.synthetic.generators.chair.wooden import joined
from tp2m_ros.synthetic.generators.parts import palette
from tp2m_ros.synthetic.generators.parts.axes import MIRROR_Y, X, Y, Z
from tp2m_ros.synthetic.generators.parts.backrests import Backrest
from tp2m_ros.synthetic.generators.parts.chance import one_of
from tp2m_ros.synthetic.generators.parts.joinery import bent
from tp2m_ros.synthetic.generators.parts.upholstery import Landmarks
from tp2m_ros.synthetic.shape import Material


def shell(builder: Builder, rng: np.random.Generator) -> Landmarks:
    """Seat and back in one moulding."""
    seat = Seat.sample(rng, 1.04)
    skin = one_of(rng, [palette.plastic, palette.plastic, palette.wood, palette.covering])(rng)
    tall, lean, x = rng.uniform(0.33, 0.44), rng.uniform(0.05, 0.12), seat.depth / 2
    cup = one_of(rng, [0.015, 0.04, 0.06, 0.15])
    waist, crest = rng.uniform(0.6 if cup < 0.03 else 0.9, 1), rng.uniform(0.8, 1)
    # Along the middle: x, z, share of the width, and how far the edge curls forwards and up.
    spine = np.array([
        [x, -0.025, 0.8, 0, 0], [x - 0.04, 0, 0.97, 0, 0.1], [0.05, -0.01, 1, 0, 0.6], [0.1 - x, -0.015, 0.97, 0.1, 1],
        [0.03 - x, 0.005, waist, 0.5, 1], [-x - 0.01, 0.08, waist, 0.9, 0.7],
        [-x - lean * 0.5, tall * 0.55, crest, 0.9, 0.2],
        [-x - lean * 0.88, tall * 0.88, crest, 0.5, 0], [-x - lean, tall * 0.97, crest * 0.85, 0.3, 0],
        [-x - lean, tall, crest * 0.55, 0.1, 0],
    ])  # fmt: skip
    u = np.linspace(-1, 1, 9)[:, None]
    centre, curl = spine[:, None, :1] * X + spine[:, None, 1:2] * Z, spine[:, None, 3:4] * X + spine[:, None, 4:] * Z
    grid = centre + seat.height * Z + spine[:, None, 2:3] * u * Y * seat.width / 2 + curl * cup * np.abs(u) ** 2.5
    builder.loft(np.concatenate([grid, grid[:, ::-1] - (0.012, 0, 0.012)], axis=1), skin)
    feet = any_base(builder, rng, seat)
    return Landmarks(grid[-2, -1], seat.rear(0.01), grid[1, -1], *feet)


def _pads(builder: Builder, rng: np.random.Generator, seat: Seat, back: Backrest, hard: Material) -> None:
    """The separate seat and back of a chair with a tubular frame."""
    soft = rng.random() < 0.55
    material = palette.covering(rng) if soft else hard
    seat.add(builder, rng.uniform(0.045, 0.07) if soft else 0.018, rng.uniform(4, 9), material)
    wide = replace(back, x=back.x + 0.012, width=back.width + 0.03)
    wide.panel(
        builder, rng.uniform(0.15 if soft else 0.4, 0.6), 1.02, 0.045 if soft else 0.014, rng.uniform(4, 10), material
    )


def stacking(builder: Builder, rng: np.random.Generator) -> Landmarks:
    seat, steel = Seat.sample(rng), palette.metal(rng)
    back = seat.backrest(rng, 0.33, 0.48)
    _pads(builder, rng, seat, back, one_of(rng, [palette.plastic, palette.wood])(rng))
    feet = bent_tubes(builder, rng, seat, steel) if rng.random() < 0.65 else any_base(builder, rng, seat)
    frame = back.at([-1, -1, 0, 1, 1], [-0.08, 0.98, 0.98, 0.98, -0.08]) - 0.012 * X
    builder.tube(bent(frame, 0.06), 0.011, steel, 6)
    if rng.random() < 0.25:
        add_arms(builder, rng, seat, back, steel, flat=rng.random() < 0.5)
    return seat.landmarks(back, feet)


def cantilever(builder: Builder, rng: np.random.Generator) -> Landmarks:
    seat = replace(Seat.sample(rng, 1.06), taper=1.0)
    back = replace(seat.backrest(rng, 0.35, 0.55), flare=0.0)
    _pads(builder, rng, seat, back, palette.wood(rng))
    rear, front = seat.rear(0.005) - 0.035 * Z, seat.front(0.005) - 0.035 * Z
    feet = rear * ON_FLOOR - 0.04 * X, front * ON_FLOOR
    steel = palette.CHROME if rng.random() < 0.7 else palette.metal(rng)
    with builder.mirrored():
        builder.tube(bent([back.at(1, 0.9), rear, front, feet[1], feet[0]], 0.06), 0.0125, steel, 6)
    builder.tube([feet[0], feet[0] * MIRROR_Y], 0.0125, steel, 6)
    if rng.random() < 0.4:
        add_arms(builder, rng, seat, back, steel, flat=False)
    return seat.landmarks(back, feet)


def stool(builder: Builder, rng: np.random.Generator) -> Landmarks:
    """At a bar, with a low back."""
    seat = replace(Seat.sample(rng, 0.88), height=rng.uniform(0.6, 0.78))
    back = seat.backrest(rng, 0.18, 0.38)
    if rng.random() < 0.5:
        return joined(builder, rng, seat, back, palette.woodwork(rng), arms=False)
    steel = palette.metal(rng)
    _pads(builder, rng, seat, back, palette.plastic(rng))
    back.slats(builder, np.array([-0.7, 0.7]), -0.1, 0.8, 0.02, steel)
    return seat.landmarks(back, any_base(builder, rng, seat))
