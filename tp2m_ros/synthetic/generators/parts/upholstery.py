"""Upholstered seating of any width: sofas and armchairs."""

from dataclasses import dataclass

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder, circle
from tp2m_ros.synthetic.generators.parts import palette
from tp2m_ros.synthetic.generators.parts.axes import FACING_FRONT
from tp2m_ros.synthetic.generators.parts.backrests import Backrest
from tp2m_ros.synthetic.generators.parts.chance import one_of, weighted
from tp2m_ros.synthetic.generators.parts.joinery import (
    PILLOW,
    bar,
    bent,
    centres,
    cushion,
    disc_grid,
    level,
    rounded_rectangle,
    squircle,
    upright,
)
from tp2m_ros.synthetic.generators.parts.legs import short_feet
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


def pillow(builder: Builder, rng: np.random.Generator, against: Array, yaw: float, material: Material) -> None:
    """A throw pillow that leans back from a point on the seat."""
    size = rng.uniform(0.32, 0.48)
    squareness = weighted(rng, {2.2: 1, 7.0: 3, 14.0: 6})
    grid = disc_grid(PILLOW, squareness, 16) * [size / 2, size * rng.uniform(0.48, 0.62), 0.075]
    spin = rng.normal(0, 0.15) if rng.random() < 0.85 else np.pi / 4
    centre = against + np.array([0.08, 0, size * 0.44])
    with builder.placed(centre, (0, np.pi / 2 - rng.uniform(0.25, 0.7), yaw)), builder.placed(rpy=(0, 0, spin)):
        builder.sheet(grid, material, closed=True)


def _square_arm(builder: Builder, rng: np.random.Generator, couch: Couch) -> None:
    setback = one_of(rng, [0.0, 0.0, 0.02, 0.1])
    centre = (-setback / 2, (couch.width - couch.arm_width) / 2, (couch.arm_height + couch.clearance) / 2)
    cushion(
        builder,
        centre,
        (couch.depth - setback, couch.arm_width, couch.arm_height - couch.clearance),
        couch.cover,
        couch.softness,
    )


def _pillow_arm(builder: Builder, rng: np.random.Generator, couch: Couch) -> None:
    _square_arm(builder, rng, couch)
    with builder.placed(
        (0.06, (couch.width - couch.arm_width) / 2, couch.arm_height - 0.03), (rng.uniform(0, 0.3), 0.06, 0)
    ):
        builder.blob((0, 0, 0), (couch.depth * 0.85, couch.arm_width + 0.1, 0.17), couch.cover, 3.2)


def _rolled_arm(builder: Builder, rng: np.random.Generator, couch: Couch) -> None:
    radius = couch.arm_width * rng.uniform(0.5, 0.62)
    inner, front = couch.inner_width / 2, couch.depth / 2 - one_of(rng, [0.0, 0.03, 0.1])
    rise = rng.uniform(-0.02, 0.1)
    cushion(
        builder,
        (
            (front - couch.depth / 2) / 2,
            inner + couch.arm_width * 0.4,
            (couch.arm_height - radius + couch.clearance) / 2,
        ),
        (front + couch.depth / 2, couch.arm_width * 0.8, couch.arm_height - radius - couch.clearance),
        couch.cover,
        0.025,
    )
    stations = [(-couch.depth / 2, 0.85, rise), (0, 0.95, rise * 0.3), (front - 0.02, 1, 0), (front + 0.008, 0.8, 0)]
    middle = np.array([inner + radius, couch.arm_height - radius])
    builder.loft([upright(middle + circle(14) * radius * scale, x, z) for x, scale, z in stations], couch.cover)


def _sloped_arm(builder: Builder, rng: np.random.Generator, couch: Couch) -> None:
    """Falls from near the top of the back to the front, and may lean outwards."""
    rear, flare = couch.arm_height + (couch.height - couch.arm_height) * rng.uniform(0.3, 0.9), rng.uniform(0, 0.18)
    curve = rng.uniform(0.6, 2.5)
    rings = []
    for along, scale in [(0, 0.8), (0.03, 1), (0.25, 1), (0.5, 1), (0.75, 1), (0.96, 1), (1, 0.7)]:
        tall = (
            couch.arm_height
            - 0.03
            + (rear - couch.arm_height) * (1 - along) ** curve
            - couch.clearance
            - 0.08 * (1 - scale)
        )
        outline = rounded_rectangle(couch.arm_width * scale, tall, couch.softness)
        outline[:, 0] += (couch.width - couch.arm_width) / 2 + flare * (outline[:, 1] + tall / 2) - 0.02
        rings.append(upright(outline, (along - 0.5) * couch.depth, couch.clearance + tall / 2))
    builder.loft(rings, couch.cover)


def _open_arm(builder: Builder, rng: np.random.Generator, couch: Couch) -> None:
    """A wooden frame, which is also the legs."""
    x, y = couch.depth / 2 - 0.04, (couch.width - couch.arm_width) / 2
    path = [(x, y, 0), (x, y, couch.arm_height), (0.08 - x, y, couch.arm_height - rng.uniform(0, 0.07)), (-x, y, 0)]
    bar(builder, bent(path, rng.uniform(0.02, 0.18)), couch.arm_width, 0.032, couch.frame)
    if rng.random() < 0.4:
        for slat in centres(couch.depth * 0.55, rng.integers(3, 6)):
            builder.box(
                (slat, y, (couch.arm_height + couch.clearance) / 2),
                (0.04, 0.015, couch.arm_height - couch.clearance - 0.06),
                couch.frame,
            )


def _no_arm(builder: Builder, rng: np.random.Generator, couch: Couch) -> None:
    """A futon or a slipper chair."""


_ARM_WIDTHS = {
    _square_arm: (0.06, 0.3),
    _pillow_arm: (0.17, 0.26),
    _rolled_arm: (0.15, 0.26),
    _sloped_arm: (0.09, 0.19),
    _open_arm: (0.04, 0.07),
    _no_arm: (0.0, 0.0),
}
_ARMS = {_square_arm: 3, _pillow_arm: 1.4, _rolled_arm: 3.5, _sloped_arm: 1.6, _open_arm: 1.1, _no_arm: 0.7}


def _seat(builder: Builder, rng: np.random.Generator, couch: Couch, cover: Material) -> None:
    thickness = min(rng.uniform(0.11, 0.19), couch.seat_height - couch.clearance - 0.05)
    deck = couch.seat_height - thickness + 0.015
    base = (couch.depth - 0.04, couch.inner_width + couch.arm_width, deck - couch.clearance)
    cushion(builder, (0, 0, (deck + couch.clearance) / 2), base, couch.cover, couch.softness * 0.5)
    count = couch.seats if rng.random() < 0.82 else 1
    size, crown = (couch.depth - 0.15, couch.inner_width / count - _SEAM, thickness), rng.uniform(0.004, 0.025)
    for y in centres(couch.inner_width, count):
        with builder.placed(
            (0.085 + rng.normal(0, 0.004), y, couch.seat_height - thickness / 2 - crown / 2), (0, -0.025, 0)
        ):
            cushion(builder, (0, 0, 0), size, cover, couch.softness, crown)


def _trim(builder: Builder, rng: np.random.Generator, couch: Couch, back: Backrest, thickness: float) -> None:
    """A tight back may have buttons, and a wooden crest."""
    if rng.random() < 0.5:
        columns = round(couch.inner_width / 0.2)
        button = Material(
            (couch.cover.rgb[0] / 2, couch.cover.rgb[1] / 2, couch.cover.rgb[2] / 2),
            gloss=0.1,
            recolour=0.0,
            texture=0.0,
        )
        for row, v in enumerate((0.4, 0.58, 0.76)):
            for point in back.at(centres(1.4 * (1 - row % 2 / columns), columns - row % 2), v):
                builder.polygon(upright(circle(6) * 0.016, thickness / 2 + 0.004) + point, button)
    if rng.random() < 0.3:
        rim = squircle(24, 7)[:13]
        builder.tube(back.at(rim[:, 0], 0.51 + 0.51 * rim[:, 1]), 0.028, couch.frame, 6)


def _back(
    builder: Builder, rng: np.random.Generator, couch: Couch, cover: Material, wings: bool
) -> tuple[Array, float]:
    """Returns the top corner, and the x at which the back meets the seat."""
    loose = not wings and rng.random() < 0.68
    lean, thickness = rng.uniform(0.03, 0.22), couch.depth * rng.uniform(0.12, 0.19)
    width = couch.inner_width + couch.arm_width * rng.uniform(0.9, 1.9)
    tall = couch.height - couch.clearance - (rng.uniform(0.02, 0.12) if loose else 0)
    x = thickness / 2 - couch.depth / 2 + 0.02
    with builder.placed((x, 0, couch.clearance), (0, -lean * 0.6, 0)):
        cushion(builder, (0, 0, tall / 2), (thickness, width, tall), couch.cover, couch.softness)
    top = np.array([x - tall * lean * 0.6, width / 2 - 0.02, couch.clearance + tall - 0.01])
    face, rise = (
        x + thickness / 2 - (couch.seat_height - couch.clearance) * lean * 0.6,
        couch.height - couch.seat_height,
    )
    if wings:
        wing = (top[0] + 0.15, width / 2 - 0.02, (couch.height + couch.arm_height) / 2 - 0.05)
        with builder.mirrored(), builder.placed(wing, (0, -lean * 0.5, 0.2)):
            builder.blob((0, 0, 0), (0.33, 0.09, couch.height - couch.arm_height + 0.1), couch.cover, 3.2)
    if not loose and rng.random() < 0.6:
        arch = rng.uniform(0.05, 0.16)
        camel = Backrest(
            x=face - 0.03, z=couch.seat_height - 0.1, height=rise + 0.1, width=width, lean=lean * 0.7, arch=arch
        )
        camel.panel(builder, 0, 1.02, thickness, 7, couch.cover)
        _trim(builder, rng, couch, camel, thickness)
        return top, face + 0.04
    return _back_cushions(builder, rng, couch, cover, _Frame(top, face, lean), loose)


def _back_cushions(
    builder: Builder, rng: np.random.Generator, couch: Couch, cover: Material, frame: _Frame, loose: bool
) -> tuple[Array, float]:
    """Loose and plump, or sewn on as flutes. Returns the same as `_back`."""
    face, lean, rise = frame.face, frame.lean, couch.height - couch.seat_height
    plump = couch.depth * rng.uniform(0.14, 0.23) if loose else 0.09
    count = couch.seats if loose else min(round(couch.inner_width / one_of(rng, [0.22, 0.5, 0.6])), _MOST_FLUTES)
    tiers = 2 if count <= 3 and rng.random() < 0.25 else 1
    span, slump = couch.inner_width + rng.uniform(0, couch.arm_width), rng.uniform(0, 0.04) * loose
    size = (rise / tiers + 0.04 * loose, span / count - _SEAM, plump)
    radius, crown = couch.softness * rng.uniform(1, 1.8), rng.uniform(0.005, 0.035)
    for y in centres(span, count):
        roll, pitch, yaw = rng.normal(0, slump, 3)
        with builder.placed((face + plump * 0.45, y, couch.seat_height - 0.02), (roll, pitch - lean - 0.1, yaw)):
            for z in centres(rise, tiers) + rise / 2:
                with builder.placed((0, 0, z), FACING_FRONT):
                    cushion(builder, (0, 0, 0), size, cover, radius, crown)
    corner = np.array([face + plump * 0.3 - rise * (lean + 0.1), span / 2 - 0.02, couch.height - 0.03])
    return corner if corner[2] > frame.top[2] + 0.03 else frame.top, face + plump * 0.95


def _skirt(builder: Builder, couch: Couch) -> None:
    outline = rounded_rectangle(couch.depth, couch.width - couch.arm_width * 0.2 + 0.01, 0.03)
    builder.sheet([level(outline, couch.clearance + 0.1), level(outline * 1.025, 0.008)], couch.cover, closed=True)


def add_couch(builder: Builder, rng: np.random.Generator, seats: int, wings: bool = False) -> tuple[Couch, Landmarks]:
    """One seat makes an armchair."""
    arm = one_of(rng, [_rolled_arm, _sloped_arm]) if wings else weighted(rng, _ARMS)
    single, leggy = seats == 1, wings or arm is _open_arm or rng.random() < 0.25
    seat_height = rng.uniform(0.37, 0.5)
    height = rng.uniform(1.0, 1.15) if wings else rng.triangular(0.68, 0.86, 1.08 if single else 1.0)
    couch = Couch(
        seats=seats,
        inner_width=seats * (rng.uniform(0.48, 0.62) if single else rng.uniform(0.52, 0.8 if seats == 2 else 0.66)),
        arm_width=rng.uniform(*_ARM_WIDTHS[arm]) * (0.7 if single and leggy else 1),
        depth=rng.uniform(0.72, 0.92) if single else rng.uniform(0.74, 1.06),
        clearance=rng.uniform(0.12, 0.23) if leggy else rng.uniform(0.02, 0.08),
        seat_height=seat_height,
        arm_height=min(seat_height + rng.uniform(0.11, 0.26), height - 0.03),
        height=height,
        softness=rng.uniform(0.015, 0.09),
        cover=palette.covering(rng),
        frame=palette.wood(rng) if rng.random() < 0.8 else palette.metal(rng),
    )
    cushions = couch.cover if rng.random() < 0.9 else palette.cloth(rng)
    _seat(builder, rng, couch, cushions)
    back_top, seat_rear = _back(builder, rng, couch, cushions, wings)
    with builder.mirrored():
        arm(builder, rng, couch)
    if not leggy and rng.random() < 0.3:
        _skirt(builder, couch)
    elif arm is not _open_arm:
        short_feet(builder, rng, couch.depth - 0.04, couch.width - couch.arm_width * 0.3, couch.clearance, couch.frame)
    foot = np.array([couch.depth / 2 - 0.04, couch.width / 2 - 0.03, 0])
    seat = [np.array([x, couch.inner_width / 2, seat_height]) for x in (seat_rear, couch.depth / 2)]
    return couch, Landmarks(back_top, seat[0], seat[1], foot * [-1, 1, 1], foot)
