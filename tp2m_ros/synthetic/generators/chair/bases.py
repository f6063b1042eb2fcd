"""What a seat of any kind may stand on. Each base reaches the seat's underside, and returns its feet at +y."""

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.chair.seat import ON_FLOOR, Seat, feet_on_circle, four_legs
from tp2m_ros.synthetic.generators.parts import legs, palette
from tp2m_ros.synthetic.generators.parts.axes import MIRROR_Y, X, Y, Z
from tp2m_ros.synthetic.generators.parts.chance import one_of, weighted
from tp2m_ros.synthetic.generators.parts.joinery import bar, bent
from tp2m_ros.synthetic.generators.parts.legs import Leg
from tp2m_ros.synthetic.shape import Material

Feet = tuple[Array, Array]
"""The rear one, then the front one."""
_NEEDS_FOOTREST_M = 0.56


def _cross_rails(builder: Builder, points: list[Array], material: Material) -> None:
    for point in points:
        builder.tube([point, point * MIRROR_Y], 0.01, material, 6)


def bent_tubes(builder: Builder, rng: np.random.Generator, seat: Seat, steel: Material) -> Feet:
    """One at each side: an arch or a sled."""
    splay = np.array([rng.uniform(0.01, 0.09), rng.uniform(0.01, 0.06), 0])
    rear, front = seat.rear(0.035) - 0.035 * Z, seat.front(0.035) - 0.035 * Z
    feet = (rear + splay * (-1.3, 1, 0)) * ON_FLOOR, (front + splay * (0.6, 1, 0)) * ON_FLOOR
    path = [feet[0], rear, front, feet[1]] if rng.random() < 0.6 else [rear, *feet, front]
    with builder.mirrored():
        builder.tube(bent(path, rng.uniform(0.03, 0.1)), rng.uniform(0.007, 0.014), steel, 6)
    _cross_rails(builder, [rear + 0.04 * X, front - 0.04 * X], steel)
    if seat.height > _NEEDS_FOOTREST_M:
        _cross_rails(builder, [feet[1] + 0.35 * (front - feet[1])], steel)
    return feet


def _posts(builder: Builder, rng: np.random.Generator, seat: Seat, steel: Material) -> Feet:
    """Upright at the corners, or splayed from further in."""
    wooden = rng.random() < 0.65
    width = rng.uniform(0.028, 0.055) if wooden else rng.uniform(0.016, 0.03)
    leg = Leg.wooden(rng, width, palette.woodwork(rng)) if wooden else Leg.tubular(rng, width, steel)
    inset = rng.uniform(0.03, 0.12)
    rear, front = four_legs(builder, leg, seat, inset, (inset - 0.02) * rng.uniform(0.6, 1.5))
    if seat.height > _NEEDS_FOOTREST_M or rng.random() < 0.2:
        legs.stretchers(builder, rng, rear, front, width * 0.6, leg.material)
    return rear[1], front[1]


def _braced(builder: Builder, rng: np.random.Generator, seat: Seat, steel: Material) -> Feet:
    """Splayed dowels or rods, tied by crossed wires."""
    leg = Leg.tubular(rng, 0.026, palette.wood(rng)) if rng.random() < 0.6 else Leg.tubular(rng, 0.012, steel)
    rear, front = four_legs(builder, leg, seat, 0.11, rng.uniform(0.09, 0.13))
    with builder.mirrored():
        for one, other in ((rear, front), (front, rear), (front, front * MIRROR_Y), (rear, rear * MIRROR_Y)):
            builder.tube([one[0], other.mean(axis=0)], 0.005, steel, 4)
    return rear[1], front[1]


def _sides(builder: Builder, rng: np.random.Generator, seat: Seat, steel: Material) -> Feet:
    """A flat frame at each side: an X, a loop, a cantilever or a solid board."""
    rear, front = seat.rear(0.04) - 0.03 * Z, seat.front(0.04) - 0.03 * Z
    rear[1] = front[1] = min(rear[1], front[1])
    heel, toe = rear * ON_FLOOR - rng.uniform(0.02, 0.1) * X, front * ON_FLOOR + rng.uniform(0, 0.04) * X
    material, thickness = one_of(rng, [(steel, 0.014), (palette.wood(rng), 0.028)])
    paths = {
        "cross": [np.array([rear, toe]), np.array([front, heel])],
        "loop": [bent([rear, heel, toe, front], rng.uniform(0.02, 0.1))],
        "cantilever": [bent([rear, front, toe, heel], rng.uniform(0.05, 0.14))],
        "board": [],
    }[weighted(rng, {"cross": 3, "loop": 2, "cantilever": 3, "board": 1})]
    with builder.mirrored():
        for path in paths:
            bar(builder, path, rng.uniform(0.022, 0.05), thickness, material)
        if not paths:
            outline = np.array([rear, front, toe, heel])
            builder.loft([outline - 0.012 * Y, outline + 0.012 * Y], material)
    _cross_rails(builder, [rear, front, *([heel] if paths and rng.random() < 0.6 else [])], material)
    return heel, toe


def _swivel(builder: Builder, rng: np.random.Generator, seat: Seat, steel: Material) -> Feet:
    reach = seat.width * rng.uniform(0.45, 0.62)
    column = weighted(rng, {legs.round_pedestal: 4, legs.spoked_pedestal: 3, legs.star_base: 2})
    column(builder, rng, reach, seat.height - 0.025, steel)
    if seat.height > _NEEDS_FOOTREST_M:
        hoop = np.array([(0, 0, 0), (0.06, 0.15, 0), (0.21, 0.13, 0), (0.21, 0, 0)]) + seat.height * 0.38 * Z
        with builder.mirrored():
            builder.tube(bent(hoop, 0.07), 0.011, steel, 6)
    return feet_on_circle(reach)


def any_base(builder: Builder, rng: np.random.Generator, seat: Seat) -> Feet:
    base = weighted(rng, {_posts: 6, bent_tubes: 3, _swivel: 3, _sides: 2, _braced: 1.2})
    return base(builder, rng, seat, palette.metal(rng))
