"""Chairs that are padded all over."""

from dataclasses import replace

import numpy as np

from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.chair.seat import ON_FLOOR, Seat, add_arms, feet_on_circle, four_legs
from tp2m_ros.synthetic.generators.parts import legs, lounges, palette
from tp2m_ros.synthetic.generators.parts.axes import MIRROR_Y, X, Z
from tp2m_ros.synthetic.generators.parts.backrests import Backrest
from tp2m_ros.synthetic.generators.parts.chance import one_of
from tp2m_ros.synthetic.generators.parts.joinery import bar, bent, cushion, drape, rounded_rectangle, slab, squircle
from tp2m_ros.synthetic.generators.parts.legs import Leg
from tp2m_ros.synthetic.generators.parts.upholstery import Landmarks, add_couch, pillow


def parsons(builder: Builder, rng: np.random.Generator) -> Landmarks:
    """An upholstered dining chair, sometimes under a loose cover."""
    seat, cover = replace(Seat.sample(rng, 1.08), taper=1.0), palette.covering(rng)
    thickness = rng.uniform(0.07, 0.15)
    cushion(builder, (seat.height - thickness / 2) * Z, (seat.depth, seat.width, thickness), cover, 0.025, 0.008)
    back = replace(seat.backrest(rng, 0.4, 0.6), width=seat.width, flare=rng.uniform(-0.08, 0.04))
    back.panel(builder, -thickness / back.height, 1, rng.uniform(0.06, 0.1), rng.uniform(7, 25), cover)
    rear, front = four_legs(builder, Leg.wooden(rng, 0.044, palette.wood(rng)), seat, 0.035, rng.uniform(0, 0.025))
    if rng.random() < 0.15:
        outline = squircle(32, 14) * (seat.depth / 2 + 0.01, seat.width / 2 + 0.01)
        drape(builder, rng, outline, seat.height - 0.03, rng.uniform(0.15, 0.4), cover)
    return seat.landmarks(back, (rear[1], front[1]))


def tub(builder: Builder, rng: np.random.Generator) -> Landmarks:
    """One wall curls round from arm to arm: upholstered, or wicker."""
    seat = replace(Seat.sample(rng, 1.2), taper=0.9)
    cover, wall = palette.covering(rng), rng.uniform(0.03, 0.11)
    skin = cover if wall > 0.05 else replace(palette.wood(rng), texture=0.8)
    bottom, arm, rise = one_of(rng, [0.04, 0.15, 0.3]), rng.uniform(0.58, 0.68), rng.uniform(0.05, 0.28)
    half = np.array([seat.depth, seat.width]) / 2 + wall / 2
    plan = np.vstack([[0.85, 1], squircle(24, 2.8)[6:19], [0.85, -1]])
    tops = arm + rise * np.clip(0.25 - plan[:, 0], 0, 1) ** 1.5
    flare, rings = rng.uniform(0.02, 0.16), []
    for point, top in zip(plan, tops, strict=True):
        out, up = (rounded_rectangle(wall, top - bottom, wall) + np.array([0, (top - bottom) / 2])).T
        normal = np.array([min(point[0], 0), point[1]])
        rings.append(np.column_stack([point * half + np.outer(out + flare * up, normal), bottom + up]))
    builder.loft(rings, skin)
    slab(builder, squircle(24, 3.5) * (half - 0.01), bottom, seat.height - 0.08, skin)
    seat.add(builder, 0.12, 4, cover)
    rear, front = four_legs(
        builder, Leg.wooden(rng, 0.04, palette.wood(rng)), replace(seat, height=bottom + 0.04), 0.04, 0.02
    )
    return Landmarks(rings[4][3], seat.rear(0.03), seat.front(0.01), rear[1], front[1])


def recliner(builder: Builder, rng: np.random.Generator) -> Landmarks:
    """Thick pads that lean well back, on a bent wooden frame or a swivel."""
    seat = Seat(rng.uniform(0.48, 0.55), rng.uniform(0.5, 0.58), rng.uniform(0.38, 0.45), 1.0)
    cover, frame = palette.covering(rng), palette.wood(rng)
    back = Backrest(
        x=-seat.depth / 2,
        z=seat.height - 0.05,
        height=rng.uniform(0.55, 0.7),
        width=seat.width,
        lean=rng.uniform(0.3, 0.5),
        bow=0.03,
    )
    seat.add(builder, 0.11, 7, cover)
    back.panel(builder, -0.05, 1, 0.1, 8, cover)
    replace(back, x=back.x + 0.05).panel(builder, rng.uniform(0.6, 0.75), 1, 0.1, 5, cover)
    if rng.random() < 0.4:
        one_of(rng, [legs.round_pedestal, legs.footed_pedestal])(builder, rng, 0.32, seat.height - 0.08, frame)
        add_arms(builder, rng, seat, back, frame, flat=True)
        return seat.landmarks(back, feet_on_circle(0.32))
    front = seat.front() * ON_FLOOR + (0.02, 0.035, 0.012)
    rear = front - (seat.depth + 0.2) * X
    with builder.mirrored():
        path = [back.at(1.12, 0.27), front + (seat.height + 0.17) * Z, front, rear]
        bar(builder, bent(path, 0.12), 0.06, 0.024, frame)
    builder.tube([rear + 0.1 * X, (rear + 0.1 * X) * MIRROR_Y], 0.018, frame, 4)
    return seat.landmarks(back, (rear, front))


def armchair(builder: Builder, rng: np.random.Generator) -> Landmarks:
    _, marks = add_couch(builder, rng, seats=1, wings=rng.random() < 0.2)
    if rng.random() < 0.25:
        pillow(builder, rng, marks.seat_rear * (1, 0, 1), rng.normal(0, 0.2), palette.cloth(rng))
    return marks


def club(builder: Builder, rng: np.random.Generator) -> Landmarks:
    return lounges.blocks(builder, rng, seats=1)


def easy(builder: Builder, rng: np.random.Generator) -> Landmarks:
    return lounges.framed(builder, rng, seats=1)
