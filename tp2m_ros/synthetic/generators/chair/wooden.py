"""Chairs that are joined, turned or bent from wood, or look so."""

from dataclasses import replace

import numpy as np

from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.chair.seat import ON_FLOOR, Seat, add_arms, four_legs
from tp2m_ros.synthetic.generators.parts import backrests, legs, palette
from tp2m_ros.synthetic.generators.parts.axes import X, Z
from tp2m_ros.synthetic.generators.parts.backrests import Backrest
from tp2m_ros.synthetic.generators.parts.chance import one_of, weighted
from tp2m_ros.synthetic.generators.parts.joinery import bar, bent, level, slab, squircle
from tp2m_ros.synthetic.generators.parts.legs import Leg
from tp2m_ros.synthetic.generators.parts.upholstery import Landmarks
from tp2m_ros.synthetic.shape import Material


def _tie_on_pad(builder: Builder, rng: np.random.Generator, seat: Seat) -> None:
    pad = Seat(seat.depth * 0.85, seat.width * 0.88, seat.height + 0.035, seat.taper)
    pad.add(builder, 0.045, rng.uniform(2.5, 6), palette.cloth(rng))


def joined(
    builder: Builder, rng: np.random.Generator, seat: Seat, back: Backrest, frame: Material, arms: bool
) -> Landmarks:
    """A carpenter's chair: the rear legs go on up as the back's posts."""
    cover, post = palette.covering(rng), rng.triangular(0.024, 0.035, 0.062)
    soft = rng.random() < 0.55
    seat.add(builder, rng.uniform(0.045, 0.08) if soft else 0.025, rng.uniform(7, 20), cover if soft else frame)
    if not soft and rng.random() < 0.25:
        _tie_on_pad(builder, rng, seat)
    apron = np.array([seat.rear(0.012), seat.front(0.012)])[:, :2]
    slab(
        builder,
        np.vstack([apron, apron[::-1] * [1, -1]]),
        seat.height - rng.uniform(0.06, 0.11),
        seat.height - 0.025,
        frame,
    )
    knee, top = back.at(1, 0), seat.front(post / 2 + 0.005) - 0.025 * Z
    rear, front = np.array([knee, knee * ON_FLOOR - rng.uniform(0, 0.09) * X]), np.array([top, top * ON_FLOOR])
    finial = one_of(rng, [1.0, 1.0, 1.07])
    path = [rear[1], rear.mean(axis=0) + 0.01 * X, *back.at(1, np.linspace(0, finial, 4))]
    with builder.mirrored():
        Leg.wooden(rng, post * 1.1, frame).add(builder, *front)
        if rng.random() < 0.75:
            bar(builder, path, post * 0.85, post, frame)
        else:
            builder.tube(path, post / 2, frame)
    if rng.random() < 0.6:
        legs.stretchers(builder, rng, rear, front, 0.024, frame)
    weighted(rng, backrests.INFILLS)(builder, rng, back, frame, cover)
    if arms:
        add_arms(builder, rng, seat, back, frame, flat=True)
    return seat.landmarks(back, (rear[1], front[1]))


def dining(builder: Builder, rng: np.random.Generator) -> Landmarks:
    arms = rng.random() < 0.22
    seat = Seat.sample(rng, 1.12 if arms else 1.0)
    return joined(builder, rng, seat, seat.backrest(rng, 0.28, 0.7), palette.woodwork(rng), arms)


def rocking(builder: Builder, rng: np.random.Generator) -> Landmarks:
    seat, frame = replace(Seat.sample(rng, 1.12), height=rng.uniform(0.34, 0.38)), palette.woodwork(rng)
    lift = 0.055
    with builder.placed(lift * Z):
        marks = joined(builder, rng, seat, replace(seat.backrest(rng, 0.58, 0.75), lean=0.3), frame, arms=True)
    xs = np.linspace(marks.foot_rear[0] - 0.22, marks.foot_front[0] + 0.1, 8)
    slant = (marks.foot_front - marks.foot_rear)[1] / (marks.foot_front - marks.foot_rear)[0]
    rocker = np.column_stack(
        [xs, marks.foot_rear[1] + slant * (xs - marks.foot_rear[0]), 0.025 + 0.4 * (xs + 0.03) ** 2]
    )
    with builder.mirrored():
        bar(builder, rocker, 0.03, 0.045, frame)
    return Landmarks(*(point + lift * Z for point in vars(marks).values()))


def windsor(builder: Builder, rng: np.random.Generator) -> Landmarks:
    """Spindles under a hoop or a comb, and splayed legs."""
    seat, frame = Seat.sample(rng), palette.woodwork(rng)
    seat.add(builder, 0.035, rng.uniform(2.4, 4.5), frame if rng.random() < 0.75 else palette.wood(rng))
    along, girth = legs.turning(rng, one_of(rng, [3, 9])).T
    leg = Leg(squircle(8, 2) * 0.02, np.column_stack([along, girth, 0 * along]), frame)
    rear, front = four_legs(builder, leg, seat, 0.075, rng.uniform(0.05, 0.09))
    legs.stretchers(builder, rng, rear, front, 0.02, frame)
    back = replace(seat.backrest(rng, 0.36, 0.56), bow=0.05, flare=rng.uniform(0.15, 0.4), width=seat.width * 0.72)
    back = replace(back, x=back.x + 0.055, z=back.z - 0.01)
    count, hoop = rng.integers(4, 9), rng.random() < 0.5
    if hoop:
        rim = squircle(24, 3)[:13]
        builder.tube(back.at(rim[:, 0] * 1.08, np.where(rim[:, 1] > 1e-6, 0.35 + 0.65 * rim[:, 1], 0)), 0.013, frame, 6)
    else:
        back.rail(builder, rng.uniform(0.76, 0.88), 1, frame)
    for u in np.linspace(-1, 1, count) * (0.72 if hoop else 0.92):
        top = 0.35 + 0.65 * (1 - abs(u / 1.08) ** 3) ** (1 / 3) if hoop else 0.9
        radius = 0.014 if abs(u) > 0.9 else 0.008
        builder.tube(back.at(u, np.array([0, 0.3, 1]) * top), radius * np.array([1, 1.3, 0.8]), frame, 5)
    if rng.random() < 0.2:
        add_arms(builder, rng, seat, back, frame, flat=True)
    if rng.random() < 0.25:
        _tie_on_pad(builder, rng, seat)
    corner = back.at(0.85, 0.88) if hoop else back.at(1, 1)
    return Landmarks(corner, seat.rear(0.035), seat.front(0.035), rear[1], front[1])


def bistro(builder: Builder, rng: np.random.Generator) -> Landmarks:
    """Bent wood or wrought iron, with a round seat."""
    frame, radius = (palette.wood(rng), 0.014) if rng.random() < 0.55 else (palette.metal(rng), 0.009)
    seat = replace(Seat.sample(rng, 0.95), taper=1.0)
    seat.add(builder, rng.uniform(0.025, 0.06), rng.uniform(2, 3), one_of(rng, [frame, palette.covering(rng)]))
    rear, front = four_legs(
        builder, Leg(squircle(6, 2) * radius, np.array([[0.0, 1, 0], [1, 1, 0]]), frame), seat, 0.07, 0.05
    )
    legs.stretchers(builder, rng, rear, front, radius * 1.3, frame)
    back = replace(
        seat.backrest(rng, 0.38, 0.48), x=rear[0, 0], z=rear[0, 2], width=2 * rear[0, 1], flare=0.4, bow=0.06
    )
    for u, v in [(1.0, 1.0), (rng.uniform(0.35, 0.6), rng.uniform(0.7, 0.95))]:
        builder.tube(bent(back.at([-u, -u, 0, u, u], [0, v * 0.95, v, v * 0.95, 0]), 0.12), radius, frame, 6)
    if rng.random() < 0.4:
        back.rail(builder, 0.68, 0.88, frame, 0.012)
    return Landmarks(back.at(0.88, 0.92), seat.rear(0.05), seat.front(0.05), rear[1], front[1])


def horseshoe(builder: Builder, rng: np.random.Generator) -> Landmarks:
    """One rail curls round from arm to arm, on spindles or on the legs."""
    seat, frame = replace(Seat.sample(rng, 1.08), taper=1.0), palette.woodwork(rng)
    seat.add(builder, rng.uniform(0.03, 0.06), rng.uniform(2.6, 5), one_of(rng, [frame, palette.covering(rng)]))
    rear, front = four_legs(builder, Leg.wooden(rng, 0.036, frame), seat, 0.06, rng.uniform(0.01, 0.07))
    if rng.random() < 0.6:
        legs.stretchers(builder, rng, rear, front, 0.02, frame)
    plan = np.vstack([[0.6, 1], squircle(16, 2.6)[4:13], [0.6, -1]])
    rise = rng.uniform(0.19, 0.24) + rng.uniform(0.02, 0.16) * np.clip(-plan[:, 0], 0, 1)
    roots = level(plan * (seat.depth / 2 - 0.03, seat.width / 2 - 0.03), seat.height - 0.02)
    rail = roots * (1.2, 1.2, 1) + np.outer(rise, Z)
    band = np.outer(0.025 + rng.uniform(0, 0.13) * np.clip(-plan[:, 0], 0, 1), Z)
    out = level(plan, 0) * rng.uniform(0.018, 0.035)
    builder.loft(np.stack([rail, rail + out, rail + out - band, rail - band], axis=1), frame)
    for index in one_of(rng, [range(len(plan)), (0, 3, 7, 10), (0, 3, 5, 7, 10)]):
        builder.tube([roots[index], rail[index] + out[index] / 2], 0.012, frame, 5)
    return Landmarks(rail[3], seat.rear(0.035), seat.front(0.035), rear[1], front[1])
