"""Modern lounge seating of any width, for armchairs and sofas: blocks, cushions in a frame, and futons."""

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.parts import palette
from tp2m_ros.synthetic.generators.parts.axes import MIRROR_Y, X, Y, Z
from tp2m_ros.synthetic.generators.parts.chance import one_of
from tp2m_ros.synthetic.generators.parts.joinery import bar, bent, centres, cushion
from tp2m_ros.synthetic.generators.parts.legs import short_feet
from tp2m_ros.synthetic.generators.parts.upholstery import Landmarks
from tp2m_ros.synthetic.shape import Material


def _pads(
    builder: Builder, rng: np.random.Generator, hip: Array, size: Array, lean: float, count: int, cover: Material
) -> Array:
    """Seat and back cushions that meet at `hip`, at +y. Returns the back's top corner.

    `size` is the seat's depth, the back's height and the thickness of both.
    """
    depth, rise, thickness = size
    width, radius, crown = 2 * hip[1] / count - 0.006, rng.uniform(0.015, 0.07), rng.uniform(0.002, 0.02)
    for y in centres(2 * hip[1], count):
        with builder.placed((hip[0], y, hip[2])):
            cushion(
                builder,
                ((depth - thickness) / 2, 0, -thickness / 2),
                (depth + thickness, width, thickness),
                cover,
                radius,
                crown,
            )
            with builder.placed(rpy=(0, -lean, 0)):
                cushion(builder, (-thickness / 2, 0, rise / 2 - 0.02), (thickness, width, rise + 0.04), cover, radius)
    return np.asarray(hip + rise * np.array([-np.sin(lean), 0, np.cos(lean)]) - thickness / 2 * X)


def _count(rng: np.random.Generator, seats: int) -> int:
    return one_of(rng, [seats, seats, min(seats, 2), 1])


def blocks(builder: Builder, rng: np.random.Generator, seats: int) -> Landmarks:
    """Upright walls, often of one height, round a thick seat."""
    depth, half, height = rng.uniform(
        (0.62, 0.24 * seats, 0.35), (0.85 if seats == 1 else 1.08, 0.34 * seats + 0.03, 0.46)
    )
    wall, clearance = rng.uniform(0.05, 0.2 if seats == 1 else 0.3), one_of(rng, [0.01, 0.03, 0.06, 0.12, 0.19])
    top, radius, cover = height + rng.uniform(0.17, 0.42), rng.uniform(0.01, 0.1), palette.covering(rng)
    arm = top if top < height + 0.33 and rng.random() < 0.6 else height + rng.uniform(0.03, 0.2)
    side = wall * (rng.random() < 0.82)
    x, y, thickness = depth / 2, half + side, rng.uniform(0.08, 0.15)
    cushion(builder, (wall / 2 - x, 0, (top + clearance) / 2), (wall, 2 * y, top - clearance), cover, radius)
    deck = height - thickness + 0.02
    cushion(builder, (deck + clearance) / 2 * Z, (depth - 0.01, 2 * half + side, deck - clearance), cover, radius / 2)
    if side:
        with builder.mirrored():
            cushion(builder, (0, y - side / 2, (arm + clearance) / 2), (depth, side, arm - clearance), cover, radius)
    loose = rng.random() < 0.65
    hip = np.array([wall - x + (thickness + 0.03 if loose else -0.01), half, height])
    rise = top - height + rng.uniform(-0.03, 0.16) if loose else 0.05
    size, pads = np.array([x - hip[0], rise, thickness]), cover if rng.random() < 0.8 else palette.cloth(rng)
    corner = np.array([wall / 2 - x, y - 0.03, top])
    if loose:
        corner = max(
            corner, _pads(builder, rng, hip, size, rng.uniform(0.08, 0.25), _count(rng, seats), pads), key=Z.dot
        )
    else:
        cushion(builder, (wall / 2, 0, height - thickness / 2), (depth - wall, 2 * half, thickness), pads, radius, 0.01)
    foot = np.array([x - 0.04, y - 0.04, 0])
    short_feet(builder, rng, depth, 2 * y, clearance, one_of(rng, [palette.metal, palette.wood])(rng))
    return Landmarks(corner, hip, np.array([x, half, height]), foot * (-1, 1, 1), foot)


def framed(builder: Builder, rng: np.random.Generator, seats: int) -> Landmarks:
    """Cushions on an open frame of wood or steel, with or without arms. A wide one is a futon."""
    size = rng.uniform((0.48, 0.32, 0.07), (0.68, 0.62, 0.19))
    depth, rise, thickness = size
    hip = np.array([-depth / 2, seats * rng.uniform(0.25, 0.35), rng.uniform(0.36, 0.46)])
    lean, wooden = rng.uniform(0.12, 0.45), rng.random() < 0.6
    frame, section = (palette.woodwork(rng), rng.uniform(0.03, 0.07)) if wooden else (palette.metal(rng), 0.025)
    corner = _pads(builder, rng, hip, size, lean, _count(rng, seats), palette.covering(rng))
    arm = rng.uniform(0.12, 0.23) * (rng.random() < 0.65)
    y, under = hip[1] + (section / 2 if arm else -rng.uniform(0.04, 0.1)), hip[2] - thickness - 0.015
    rear, front = np.array([hip[0] - thickness, y, under]), np.array([depth / 2 - 0.05, y, under])
    splay = rng.uniform(0, 0.08) * (rng.random() < 0.6)
    heel, toe = rear * (X + Y) - 1.5 * splay * X, front * (X + Y) + splay * X
    post = rear + (rise * 0.85 + thickness) * np.array([-np.sin(lean) * 0.85, 0, np.cos(lean)])
    runner = rng.random() < 0.25
    with builder.mirrored():
        for path in ([heel, rear], [toe, front], [rear, front], [rear, post], *([[heel, toe]] if runner else [])):
            bar(builder, path, section, min(section, 0.045), frame)
        if arm:
            elbow = rear + (post - rear) * (arm + thickness) / (post[2] - under)
            rest = bent([elbow, front + (arm + thickness) * Z, front], rng.uniform(0.01, 0.14))
            bar(builder, rest, section * rng.uniform(1, 1.6), 0.028, frame)
    for point in (rear, front, post, (rear + post) / 2):
        builder.tube([point, point * MIRROR_Y], section * 0.55, frame, 4)
    return Landmarks(corner, hip, hip + depth * X, heel, toe)
