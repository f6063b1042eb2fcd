"""Chairs that fold, or stand in a garden."""

from dataclasses import replace

import numpy as np

from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.chair.seat import ON_FLOOR, Seat, add_arms, four_legs
from tp2m_ros.synthetic.generators.parts import backrests, palette
from tp2m_ros.synthetic.generators.parts.axes import MIRROR_Y, X, Y, Z
from tp2m_ros.synthetic.generators.parts.backrests import Backrest
from tp2m_ros.synthetic.generators.parts.chance import one_of
from tp2m_ros.synthetic.generators.parts.joinery import bar, bent, centres, rounded_rectangle
from tp2m_ros.synthetic.generators.parts.legs import Leg
from tp2m_ros.synthetic.generators.parts.upholstery import Landmarks


def folding(builder: Builder, rng: np.random.Generator) -> Landmarks:
    """The back's posts run on down to the front feet, and cross the rear legs."""
    seat, wooden = replace(Seat.sample(rng, 0.92), taper=1.0), rng.random() < 0.4
    frame = palette.woodwork(rng) if wooden else palette.metal(rng)
    back = Backrest(
        x=0.1 - seat.depth / 2,
        z=seat.height,
        height=rng.uniform(0.33, 0.42),
        width=seat.width + 0.04,
        lean=0.45,
        bow=0.025,
    )
    y = back.width / 2
    front, rear = np.array([seat.depth / 2 + 0.02, y, 0]), np.array([-seat.depth / 2 - 0.08, y - 0.02, 0])
    hinge = seat.front(0.03) - 0.03 * Z if wooden else back.at(0.95, 0.2)
    with builder.mirrored():
        for path in ([front, back.at(1, 0), back.at(1, 0.97)], [rear, hinge]):
            builder.tube(path, 0.022 if wooden else 0.012, frame, 4 if wooden else 6)
    for foot, top in ((front, back.at(1, 0)), (rear, hinge)):
        rung = foot + 0.22 * (top - foot)
        builder.tube([rung, rung * MIRROR_Y], 0.01, frame, 6)
    with builder.placed(0.04 * X):
        if wooden:
            for x in centres(seat.depth, 6):
                builder.box((x, 0, seat.height - 0.01), (seat.depth / 7, seat.width, 0.02), frame)
        else:
            seat.add(builder, 0.035, 5, one_of(rng, [frame, palette.plastic(rng)]))
    if wooden:
        backrests.ladder(builder, rng, back, frame, frame)
    else:
        back.panel(builder, rng.uniform(0.45, 0.6), 1.02, 0.02, 6, frame)
    return Landmarks(back.at(1, 0.97), seat.rear() + 0.04 * X, seat.front() + 0.04 * X, rear, front)


def garden(builder: Builder, rng: np.random.Generator) -> Landmarks:
    """Moulded in one piece of plastic."""
    seat, skin = replace(Seat.sample(rng, 1.05), height=rng.uniform(0.4, 0.44)), palette.plastic(rng)
    seat.add(builder, 0.038, 6, skin)
    leg = Leg(rounded_rectangle(0.06, 0.055, 0.02)[::2], np.array([[0.0, 1, 0], [1, 0.55, 0]]), skin)
    rear, front = four_legs(builder, leg, seat, 0.02, rng.uniform(0.03, 0.06))
    back = replace(seat.backrest(rng, 0.36, 0.5), bow=0.06, arch=rng.uniform(0.02, 0.07), flare=rng.uniform(0, 0.2))
    back.rail(builder, rng.uniform(0.72, 0.85), 1, skin)
    count = rng.integers(5, 9)
    back.slats(builder, np.linspace(-0.93, 0.93, count), -0.05, 0.88, back.width / count * rng.uniform(0.55, 0.8), skin)
    if rng.random() < 0.75:
        elbow = front[0] + (-0.02, 0.03, 0.24)
        with builder.mirrored():
            bar(builder, bent([back.at(1, 0.62), elbow, front[0]], 0.1), 0.055, 0.025, skin)
    return seat.landmarks(back, (rear[1], front[1]))


def deck(builder: Builder, rng: np.random.Generator) -> Landmarks:
    """Low and reclined: canvas on a frame, or planks."""
    seat = Seat(rng.uniform(0.44, 0.52), rng.uniform(0.48, 0.56), rng.uniform(0.28, 0.4), 1.0)
    planks = rng.random() < 0.35
    frame = palette.woodwork(rng) if planks or rng.random() < 0.4 else palette.metal(rng)
    back = Backrest(
        x=-seat.depth / 2,
        z=seat.height - 0.06,
        height=rng.uniform(0.5, 0.7),
        width=seat.width,
        lean=rng.uniform(0.25, 0.6),
        bow=0.03,
    )
    hip, knee = back.at(1, 0), seat.front()
    rear, front = hip * ON_FLOOR - rng.uniform(0.05, 0.22) * X, knee * ON_FLOOR
    if planks:
        back = replace(back, arch=rng.uniform(0, 0.12))
        back.slats(builder, centres(2, 6), 0, 1, seat.width / 6.8, frame)
        for share in centres(1, 6) + 0.5:
            builder.box((hip + share * (knee - hip)) * (1, 0, 1), (seat.depth / 6.8, seat.width, 0.02), frame)
        with builder.mirrored():
            bar(builder, [knee - 0.05 * Z, hip - 0.05 * Z, rear], 0.025, 0.09, frame)
            bar(builder, [front, knee + 0.19 * Z], 0.03, 0.08, frame)
            bar(builder, [knee + np.array([0.06, 0.03, 0.19]), back.at(1.1, 0.25 / back.height)], 0.11, 0.022, frame)
    else:
        across = np.linspace(-1, 1, 5)
        sling = np.vstack(
            [back.at(across, np.array([[1], [0.5], [0.05]])), [knee * (X + Z) + np.outer(across, knee * Y)]]
        )
        builder.sheet(sling, palette.cloth(rng))
        with builder.mirrored():
            for path in ([back.at(1, 1), hip, knee], [knee, rear], [hip, front]):
                builder.tube(path, 0.014, frame, 6)
        for end in (rear, front, back.at(1, 1)):
            builder.tube([end, end * MIRROR_Y], 0.013, frame, 6)
        if rng.random() < 0.75:
            add_arms(builder, rng, seat, back, frame, flat=True)
    return Landmarks(back.at(1, 1), hip, knee, rear, front)


def director(builder: Builder, rng: np.random.Generator) -> Landmarks:
    """Canvas between two side frames, on legs that cross from side to side."""
    seat = replace(Seat.sample(rng, 1.1), taper=1.0)
    frame, size = one_of(rng, [(palette.woodwork(rng), 0.034), (palette.metal(rng), 0.02)])
    canvas, back = palette.cloth(rng), replace(seat.backrest(rng, 0.36, 0.5), flare=0.0, arch=0.0)
    seat.add(builder, 0.012, 20, canvas)
    back.rail(builder, rng.uniform(0.1, 0.6), 1, canvas, 0.008)
    feet = seat.rear(0.02) * ON_FLOOR, seat.front(0.02) * ON_FLOOR
    with builder.mirrored():
        bar(builder, back.at(1, [0, 0.5, 1]), size, size, frame)
        for foot in feet:
            bar(builder, [foot, foot * MIRROR_Y + (seat.height - 0.02) * Z], size * 0.7, size, frame, across=X)
        for height in (seat.height - 0.01, *([size / 2] if rng.random() < 0.6 else [])):
            builder.box((0, feet[0][1], height), (seat.depth + 0.03, size, size), frame)
    add_arms(builder, rng, seat, back, frame, flat=True)
    return seat.landmarks(back, feet)
