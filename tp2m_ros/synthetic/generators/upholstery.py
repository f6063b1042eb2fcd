"""Upholstered seating of any width: sofas and armchairs."""

from dataclasses import dataclass

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder, circle
from tp2m_ros.synthetic.generators import palette
from tp2m_ros.synthetic.generators.backrests import Backrest
from tp2m_ros.synthetic.generators.joinery import (
    FACING_FRONT,
    PILLOW,
    bar,
    bent,
    centres,
    cushion,
    disc,
    level,
    rounded_rectangle,
    squircle,
    upright,
)
from tp2m_ros.synthetic.generators.legs import short_feet
from tp2m_ros.synthetic.shape import Material

_SEAM = 0.004
_MOST_FLUTES = 8


@dataclass(frozen=True)
class Couch:
    """The measurements that its parts share. It is centred on the z axis."""

    seats: int
    inner_width: float
    arm_width: float
    depth: float
    clearance: float
    seat_height: float
    arm_height: float
    height: float
    softness: float
    """The radius of its edges."""
    cover: Material
    frame: Material

    @property
    def width(self) -> float:
        return self.inner_width + 2 * self.arm_width


@dataclass(frozen=True)
class Landmarks:
    """Points on the +y side."""

    back_top: Array
    seat_rear: Array
    seat_front: Array
    foot_rear: Array
    foot_front: Array


@dataclass(frozen=True)
class _Frame:
    """The back, without its cushions."""

    top: Array
    face: float
    """The x of its front, at the seat."""
    lean: float


def pillow(b: Builder, rng: np.random.Generator, against: Array, yaw: float, material: Material) -> None:
    """A throw pillow that leans back from a point on the seat."""
    size = rng.uniform(0.32, 0.48)
    grid = disc(PILLOW, palette.weighted(rng, {2.2: 1, 7.0: 3, 14.0: 6}), 16) * [
        size / 2,
        size * rng.uniform(0.48, 0.62),
        0.075,
    ]
    spin = rng.normal(0, 0.15) if rng.random() < 0.85 else np.pi / 4
    centre = against + np.array([0.08, 0, size * 0.44])
    with b.placed(centre, (0, np.pi / 2 - rng.uniform(0.25, 0.7), yaw)), b.placed(rpy=(0, 0, spin)):
        b.sheet(grid, material, closed=True)


def _square_arm(b: Builder, rng: np.random.Generator, c: Couch) -> None:
    setback = palette.one_of(rng, [0.0, 0.0, 0.02, 0.1])
    centre = (-setback / 2, (c.width - c.arm_width) / 2, (c.arm_height + c.clearance) / 2)
    cushion(b, centre, (c.depth - setback, c.arm_width, c.arm_height - c.clearance), c.cover, c.softness)


def _pillow_arm(b: Builder, rng: np.random.Generator, c: Couch) -> None:
    _square_arm(b, rng, c)
    with b.placed((0.06, (c.width - c.arm_width) / 2, c.arm_height - 0.03), (rng.uniform(0, 0.3), 0.06, 0)):
        b.blob((0, 0, 0), (c.depth * 0.85, c.arm_width + 0.1, 0.17), c.cover, 3.2)


def _rolled_arm(b: Builder, rng: np.random.Generator, c: Couch) -> None:
    radius = c.arm_width * rng.uniform(0.5, 0.62)
    inner, front = c.inner_width / 2, c.depth / 2 - palette.one_of(rng, [0.0, 0.03, 0.1])
    rise = rng.uniform(-0.02, 0.1)
    cushion(
        b,
        ((front - c.depth / 2) / 2, inner + c.arm_width * 0.4, (c.arm_height - radius + c.clearance) / 2),
        (front + c.depth / 2, c.arm_width * 0.8, c.arm_height - radius - c.clearance),
        c.cover,
        0.025,
    )
    stations = [(-c.depth / 2, 0.85, rise), (0, 0.95, rise * 0.3), (front - 0.02, 1, 0), (front + 0.008, 0.8, 0)]
    middle = np.array([inner + radius, c.arm_height - radius])
    b.loft([upright(middle + circle(14) * radius * scale, x, z) for x, scale, z in stations], c.cover)


def _sloped_arm(b: Builder, rng: np.random.Generator, c: Couch) -> None:
    """Falls from near the top of the back to the front, and may lean outwards."""
    rear, flare = c.arm_height + (c.height - c.arm_height) * rng.uniform(0.3, 0.9), rng.uniform(0, 0.18)
    curve = rng.uniform(0.6, 2.5)
    rings = []
    for along, scale in [(0, 0.8), (0.03, 1), (0.25, 1), (0.5, 1), (0.75, 1), (0.96, 1), (1, 0.7)]:
        tall = c.arm_height - 0.03 + (rear - c.arm_height) * (1 - along) ** curve - c.clearance - 0.08 * (1 - scale)
        outline = rounded_rectangle(c.arm_width * scale, tall, c.softness)
        outline[:, 0] += (c.width - c.arm_width) / 2 + flare * (outline[:, 1] + tall / 2) - 0.02
        rings.append(upright(outline, (along - 0.5) * c.depth, c.clearance + tall / 2))
    b.loft(rings, c.cover)


def _open_arm(b: Builder, rng: np.random.Generator, c: Couch) -> None:
    """A wooden frame, which is also the legs."""
    x, y = c.depth / 2 - 0.04, (c.width - c.arm_width) / 2
    path = [(x, y, 0), (x, y, c.arm_height), (0.08 - x, y, c.arm_height - rng.uniform(0, 0.07)), (-x, y, 0)]
    bar(b, bent(path, rng.uniform(0.02, 0.18)), c.arm_width, 0.032, c.frame)
    if rng.random() < 0.4:
        for slat in centres(c.depth * 0.55, rng.integers(3, 6)):
            b.box(
                (slat, y, (c.arm_height + c.clearance) / 2), (0.04, 0.015, c.arm_height - c.clearance - 0.06), c.frame
            )


def _no_arm(b: Builder, rng: np.random.Generator, c: Couch) -> None:
    """A futon or a slipper chair."""


_ARM_WIDTHS = {
    _square_arm: (0.08, 0.26),
    _pillow_arm: (0.17, 0.26),
    _rolled_arm: (0.15, 0.26),
    _sloped_arm: (0.09, 0.19),
    _open_arm: (0.04, 0.07),
    _no_arm: (0.0, 0.0),
}
_ARMS = {_square_arm: 3, _pillow_arm: 1.4, _rolled_arm: 3.5, _sloped_arm: 1.6, _open_arm: 1.1, _no_arm: 0.7}


def _seat(b: Builder, rng: np.random.Generator, c: Couch, cover: Material) -> None:
    thickness = min(rng.uniform(0.11, 0.19), c.seat_height - c.clearance - 0.05)
    deck = c.seat_height - thickness + 0.015
    base = (c.depth - 0.04, c.inner_width + c.arm_width, deck - c.clearance)
    cushion(b, (0, 0, (deck + c.clearance) / 2), base, c.cover, c.softness * 0.5)
    count = c.seats if rng.random() < 0.82 else 1
    size, crown = (c.depth - 0.15, c.inner_width / count - _SEAM, thickness), rng.uniform(0.004, 0.025)
    for y in centres(c.inner_width, count):
        with b.placed((0.085 + rng.normal(0, 0.004), y, c.seat_height - thickness / 2 - crown / 2), (0, -0.025, 0)):
            cushion(b, (0, 0, 0), size, cover, c.softness, crown)


def _trim(b: Builder, rng: np.random.Generator, c: Couch, back: Backrest, thickness: float) -> None:
    """A tight back may have buttons, and a wooden crest."""
    if rng.random() < 0.5:
        columns = round(c.inner_width / 0.2)
        button = Material((c.cover.rgb[0] / 2, c.cover.rgb[1] / 2, c.cover.rgb[2] / 2), 0.1, 0.0, 0.0)
        for row, v in enumerate((0.4, 0.58, 0.76)):
            for point in back.at(centres(1.4 * (1 - row % 2 / columns), columns - row % 2), v):
                b.polygon(upright(circle(6) * 0.016, thickness / 2 + 0.004) + point, button)
    if rng.random() < 0.3:
        rim = squircle(24, 7)[:13]
        b.tube(back.at(rim[:, 0], 0.51 + 0.51 * rim[:, 1]), 0.028, c.frame, 6)


def _back(b: Builder, rng: np.random.Generator, c: Couch, cover: Material, wings: bool) -> tuple[Array, float]:
    """Returns the top corner, and the x at which the back meets the seat."""
    loose = not wings and rng.random() < 0.68
    lean, thickness = rng.uniform(0.03, 0.22), c.depth * rng.uniform(0.12, 0.19)
    width = c.inner_width + c.arm_width * rng.uniform(0.9, 1.9)
    tall = c.height - c.clearance - (rng.uniform(0.02, 0.12) if loose else 0)
    x = thickness / 2 - c.depth / 2 + 0.02
    with b.placed((x, 0, c.clearance), (0, -lean * 0.6, 0)):
        cushion(b, (0, 0, tall / 2), (thickness, width, tall), c.cover, c.softness)
    top = np.array([x - tall * lean * 0.6, width / 2 - 0.02, c.clearance + tall - 0.01])
    face, rise = x + thickness / 2 - (c.seat_height - c.clearance) * lean * 0.6, c.height - c.seat_height
    if wings:
        wing = (top[0] + 0.15, width / 2 - 0.02, (c.height + c.arm_height) / 2 - 0.05)
        with b.mirrored(), b.placed(wing, (0, -lean * 0.5, 0.2)):
            b.blob((0, 0, 0), (0.33, 0.09, c.height - c.arm_height + 0.1), c.cover, 3.2)
    if not loose and rng.random() < 0.6:
        arch = rng.uniform(0.05, 0.16)
        camel = Backrest(face - 0.03, c.seat_height - 0.1, rise + 0.1, width, lean * 0.7, arch=arch)
        camel.panel(b, 0, 1.02, thickness, 7, c.cover)
        _trim(b, rng, c, camel, thickness)
        return top, face + 0.04
    return _back_cushions(b, rng, c, cover, _Frame(top, face, lean), loose)


def _back_cushions(
    b: Builder, rng: np.random.Generator, c: Couch, cover: Material, frame: _Frame, loose: bool
) -> tuple[Array, float]:
    """Loose and plump, or sewn on as flutes. Returns the same as `_back`."""
    face, lean, rise = frame.face, frame.lean, c.height - c.seat_height
    plump = c.depth * rng.uniform(0.14, 0.23) if loose else 0.09
    count = c.seats if loose else min(round(c.inner_width / palette.one_of(rng, [0.22, 0.5, 0.6])), _MOST_FLUTES)
    tiers = 2 if count <= 3 and rng.random() < 0.25 else 1
    span, slump = c.inner_width + rng.uniform(0, c.arm_width), rng.uniform(0, 0.04) * loose
    size = (rise / tiers + 0.04 * loose, span / count - _SEAM, plump)
    radius, crown = c.softness * rng.uniform(1, 1.8), rng.uniform(0.005, 0.035)
    for y in centres(span, count):
        roll, pitch, yaw = rng.normal(0, slump, 3)
        with b.placed((face + plump * 0.45, y, c.seat_height - 0.02), (roll, pitch - lean - 0.1, yaw)):
            for z in centres(rise, tiers) + rise / 2:
                with b.placed((0, 0, z), FACING_FRONT):
                    cushion(b, (0, 0, 0), size, cover, radius, crown)
    corner = np.array([face + plump * 0.3 - rise * (lean + 0.1), span / 2 - 0.02, c.height - 0.03])
    return corner if corner[2] > frame.top[2] + 0.03 else frame.top, face + plump * 0.95


def _skirt(b: Builder, c: Couch) -> None:
    outline = rounded_rectangle(c.depth, c.width - c.arm_width * 0.2 + 0.01, 0.03)
    b.sheet([level(outline, c.clearance + 0.1), level(outline * 1.025, 0.008)], c.cover, closed=True)


def add_couch(b: Builder, rng: np.random.Generator, seats: int, wings: bool = False) -> tuple[Couch, Landmarks]:
    """One seat makes an armchair."""
    arm = palette.one_of(rng, [_rolled_arm, _sloped_arm]) if wings else palette.weighted(rng, _ARMS)
    single, leggy = seats == 1, wings or arm is _open_arm or rng.random() < 0.25
    seat_height = rng.uniform(0.4, 0.49)
    height = rng.uniform(1.0, 1.15) if wings else rng.triangular(0.68, 0.86, 1.08 if single else 1.0)
    c = Couch(
        seats=seats,
        inner_width=seats * (rng.uniform(0.48, 0.62) if single else rng.uniform(0.52, 0.8 if seats == 2 else 0.66)),
        arm_width=rng.uniform(*_ARM_WIDTHS[arm]) * (0.7 if single and leggy else 1),
        depth=rng.uniform(0.72, 0.92) if single else rng.uniform(0.78, 0.98),
        clearance=rng.uniform(0.12, 0.23) if leggy else rng.uniform(0.02, 0.08),
        seat_height=seat_height,
        arm_height=min(seat_height + rng.uniform(0.11, 0.26), height - 0.03),
        height=height,
        softness=rng.uniform(0.022, 0.075),
        cover=palette.covering(rng),
        frame=palette.wood(rng) if rng.random() < 0.8 else palette.metal(rng),
    )
    cushions = c.cover if rng.random() < 0.9 else palette.cloth(rng)
    _seat(b, rng, c, cushions)
    back_top, seat_rear = _back(b, rng, c, cushions, wings)
    with b.mirrored():
        arm(b, rng, c)
    if not leggy and rng.random() < 0.3:
        _skirt(b, c)
    elif arm is not _open_arm:
        short_feet(b, rng, c.depth - 0.04, c.width - c.arm_width * 0.3, c.clearance, c.frame)
    foot = np.array([c.depth / 2 - 0.04, c.width / 2 - 0.03, 0])
    seat = [np.array([x, c.inner_width / 2, seat_height]) for x in (seat_rear, c.depth / 2)]
    return c, Landmarks(back_top, seat[0], seat[1], foot * [-1, 1, 1], foot)
