"""Railway vehicles with their rear at x = 0, standing on rails whose top is z = 0."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.palette import one_of
from tp2m_ros.synthetic.generators.skins import (
    BLACK,
    BLUE,
    BOLD,
    BROWN,
    CREAM,
    GLASS,
    GREY,
    MAROON,
    RED,
    SOOT,
    WHITE,
    YELLOW,
    Cabin,
    disc,
    lettering,
    paint,
    rod,
    row,
)
from tp2m_ros.synthetic.shape import Material

HALF_GAUGE = 0.75
LAMP = Material((1.0, 0.95, 0.8), gloss=0.9, recolour=0.0, texture=0.0, glow=0.6)
GRIME = Material((0.13, 0.115, 0.1), gloss=0.15, recolour=0.02, texture=0.1)


@dataclass(frozen=True)
class Livery:
    """What the vehicles of one train share."""

    half_width: float
    height: float
    body: Material
    lower: Material
    stripe: Material
    roof: Material
    face: Material

    @classmethod
    def from_random(cls, rng: np.random.Generator, half_width: float, height: float) -> "Livery":
        body = paint(rng, (WHITE,) * 4 + (GREY, GREY, CREAM, *BOLD), recolour=0.25, texture=0.12)
        accent = paint(rng, BOLD, recolour=0.4)
        stripe = one_of(rng, [body, accent, paint(rng, [WHITE, YELLOW, CREAM])])
        roof = one_of(rng, [body, paint(rng, [GREY, (0.25, 0.25, 0.26)], recolour=0.0, gloss=0.2)])
        face = one_of(rng, [body, body, accent, paint(rng, [YELLOW, YELLOW, RED], recolour=0.05)])
        return cls(half_width, height, body, one_of(rng, [body, accent]), stripe, roof, face)


@dataclass(frozen=True)
class Vehicle:
    """A built vehicle's length and the points that keypoints are read from."""

    length: float
    front: Array
    """(2, 3) upper and lower corner on the +y side."""
    rear: Array
    crown: Array
    """The top of its front."""

    @classmethod
    def from_box(cls, length: float, half_width: float, bottom: float, top: float) -> "Vehicle":
        rear = np.array([[0, half_width, top], [0, half_width, bottom]])
        return cls(length, rear + np.array([length, 0, 0]), rear, np.array([length, 0, top]))


def cylinder(
    builder: Builder, rear: float, front: float, z: float, radius: float, material: Material, y: float = 0.0
) -> None:
    """A boiler, tank or buffer along x."""
    builder.tube([[rear, y, z], [front, y, z]], radius, material, sides=14 if radius > 0.5 else 8)


def wheel(builder: Builder, x: float, radius: float, material: Material, spokes: int = 0) -> None:
    """The +y wheel of an axle."""
    with builder.placed((x, HALF_GAUGE, radius), (-np.pi / 2, 0, 0)):
        builder.lathe(
            [[radius, -0.08], [radius, 0.08], [0.84 * radius, 0.08]],
            GRIME,
            14 if spokes else 10,
        )
        builder.lathe([[radius, 0.0], [0, 0.0]], SOOT, 10)
        for angle in np.linspace(0, np.pi, spokes, endpoint=False):
            reach = 0.88 * radius * np.array([np.cos(angle), np.sin(angle), 0])
            rod(builder, np.subtract((0, 0, 0.05), reach), np.add((0, 0, 0.05), reach), 0.035, material)


def bogies(builder: Builder, rng: np.random.Generator, length: float, floor: float, axles: int = 2) -> None:
    """The running gear, and the equipment that hangs between it."""
    inset, radius = min(0.2 * length, 1.3 + 0.7 * axles), min(0.48, 0.3 + 0.15 * floor)
    with builder.mirrored():
        for centre in (inset, length - inset):
            builder.box((centre, 1.0, radius + 0.15), (1.3 * axles, 0.16, 0.22), GRIME)
            for x in centre + np.linspace(-0.55, 0.55, axles) * axles:
                wheel(builder, x, radius, GRIME)
                builder.box((x, 1.05, radius + 0.1), (0.32, 0.25, 0.5), GRIME)
    builder.box((length / 2, 0, floor), (length - 2 * inset, 1.2, 0.3), SOOT)
    for x0, x1, _, _ in row(2 * inset, length - 2 * inset, 0, 0, int(rng.integers(1, 4)), 0.85):
        builder.box(((x0 + x1) / 2, 0, 0.15 + floor / 2), (x1 - x0, 2.2, floor - 0.25), GRIME)


def buffer_beam(builder: Builder, x: float, half_width: float, material: Material, buffers: bool = True) -> None:
    builder.box((x - 0.15, 0, 1.02), (0.3, 2 * half_width, 0.42), material)
    builder.box((x + 0.15, 0, 0.9), (0.5, 0.28, 0.3), GRIME)
    with builder.mirrored():
        for reach, radius in ((0.0, 0.1), (0.36, 0.23)) if buffers else ():
            cylinder(builder, x + reach, x + 0.42, 1.04, radius, GRIME, 0.87)


def pantograph(builder: Builder, x: float, z: float) -> None:
    knee, top = (x - 1.1, 0, z + 0.5), (x, 0, z + 1.05)
    with builder.mirrored():
        rod(builder, (x + 0.3, 0.3, z), knee, 0.04, GRIME)
        rod(builder, knee, np.add(top, (0, 0.3, 0)), 0.03, GRIME)
    builder.box(top, (0.25, 1.6, 0.06), GRIME)


@dataclass(frozen=True)
class Nose:
    """The shape of a driving end."""

    setbacks: tuple[float, ...] = (0, 0, 0, 0, 0, 0)
    """How far behind the tip it is at the floor, buffers, waist, eaves, roof curve and roof."""
    rounding: float = 0.02

    @classmethod
    def from_random(cls, rng: np.random.Generator, streamlined: bool) -> "Nose":
        if streamlined:
            reach = rng.uniform(2.2, 5)
            return cls(
                (0.5, 0, reach * rng.uniform(0.15, 0.35), reach * 0.78, reach, reach * 1.25), rng.uniform(1.2, 2.2)
            )
        rake = rng.uniform(0, 1.1) * rng.random()
        return cls(
            (rng.uniform(0, 0.25), 0, 0.15 * rake, rake, rake + 0.15, rake + 0.6), rng.uniform(0.1, 0.4) + 0.4 * rake
        )


def _car_body(
    builder: Builder, rng: np.random.Generator, livery: Livery, length: float, floor: float, ends: tuple[Nose, Nose]
) -> tuple[Cabin, Vehicle]:
    top, waist = livery.height, _waist(livery)
    heights = [floor, floor + 0.35, waist, top - 0.6, top - 0.2, top]
    widths = np.array([0.95, 0.99, 1, 0.95, 0.74, 0.32]) * livery.half_width
    levels = np.column_stack([heights, ends[0].setbacks, length - np.array(ends[1].setbacks), widths])
    cabin = Cabin(levels, (ends[0].rounding, ends[1].rounding))
    cabin.build(
        builder,
        [(waist - 0.35, livery.lower), (waist - 0.1, livery.stripe), (top - 0.5, livery.body), (top, livery.roof)],
    )
    for x0, x1, _, _ in row(ends[0].setbacks[-1] + 1, length - ends[1].setbacks[-1] - 1, 0, 0, 3, 0.5)[
        : rng.integers(4)
    ]:
        builder.box(((x0 + x1) / 2, 0, top - 0.05), (x1 - x0, 1.3, 0.32), livery.roof)
    corners = np.array([top - 0.45, floor])
    return cabin, Vehicle(length, cabin.end(1.0, corners), cabin.end(1.0, corners, facing=-1), cabin.end(0.0, top))


def _waist(livery: Livery) -> float:
    return livery.height - 1.75


def _driving_end(builder: Builder, rng: np.random.Generator, cabin: Cabin, livery: Livery, facing: int) -> None:
    on_end = partial(cabin.on_end, builder, facing=facing)
    floor, sill, lintel = cabin.levels[0, 0], _waist(livery) + rng.uniform(0.05, 0.35), livery.height - 0.65
    on_end([-1, 1, floor + rng.choice([0, 0.35]), one_of(rng, [sill - 0.1, livery.height - 0.3])], livery.face, 0.03)
    panes, reach = one_of(rng, [1, 1, 2, 2, 3]), rng.uniform(0.78, 0.92)
    if rng.random() < 0.45:
        on_end([-reach, reach, sill - rng.uniform(0.1, 0.5), lintel + 0.25], SOOT, 0.06)
    on_end(row(-reach, reach, sill, lintel, panes, 0.88), GLASS, 0.09)
    if panes == 3:
        on_end([-0.26, 0.26, floor + 0.2, sill], one_of(rng, [livery.lower, GRIME]), 0.1)
    if rng.random() < 0.6:
        on_end([-0.35, 0.35, lintel + 0.08, lintel + 0.3], SOOT, 0.1)
        on_end(lettering(rng, -0.28, 0.3, lintel + 0.12, lintel + 0.26, 4), LAMP, 0.12)
    lamps, size = (floor + sill) / 2 + rng.uniform(-0.2, 0.1), rng.uniform(0.07, 0.12)
    red = Material(RED, gloss=0.9, recolour=0.0, texture=0.0)
    with builder.mirrored():
        on_end([0.42, 0.86, lamps - size - 0.04, lamps + size + 0.04], one_of(rng, [SOOT, livery.face]), 0.07)
        for across, glass in ((0.54, LAMP), (0.74, one_of(rng, [LAMP, red]))):
            disc(
                builder,
                partial(cabin.end, lift=0.11, facing=facing),
                (across, lamps),
                (size / livery.half_width, size),
                glass,
            )
    tip = cabin.end(0.0, floor, facing=facing)
    with builder.placed((tip[0], 0, 0), (0, 0, np.pi * (facing < 0))):
        rounding = cabin.rounding[facing > 0]
        builder.box((-0.5 - 0.7 * rounding, 0, floor / 2 + 0.12), (0.5, 1.6 * livery.half_width, floor - 0.15), GRIME)
        if rounding < 0.7 and floor > 0.7:
            buffer_beam(builder, -0.05, 0.8 * livery.half_width, one_of(rng, [GRIME, GRIME, red]), rng.random() < 0.6)


def car(
    builder: Builder,
    rng: np.random.Generator,
    livery: Livery,
    length: float,
    floor: float,
    ends: tuple[Nose, Nose],
    seats: bool = True,
) -> Vehicle:
    """A coach, railcar or tram, or without `seats` a locomotive with a full-width body."""
    cabin, vehicle = _car_body(builder, rng, livery, length, floor, ends)
    bogies(builder, rng, length, floor)
    sill, lintel = _waist(livery) + 0.1, livery.height - 0.8
    rear, front = (end.setbacks[3] + end.rounding + 0.2 for end in ends)
    front = length - front
    if seats:
        _passenger_side(builder, rng, cabin, livery, (rear, front))
    else:
        cabin.on_sides(
            builder, [[rear, rear + 0.9, sill + 0.2, lintel], [front - 0.9, front, sill + 0.2, lintel]], GLASS
        )
        cabin.on_sides(
            builder,
            row(
                rear + 2,
                front - 2,
                sill + rng.uniform(0.1, 0.5),
                lintel + 0.1,
                int(rng.integers(3, 9)),
                rng.uniform(0.5, 0.9),
            ),
            GRIME,
        )
        cabin.on_sides(
            builder, lettering(rng, 0.4 * length, 0.6 * length, sill - 0.6, sill - 0.15, 6), paint(rng, [WHITE, YELLOW])
        )
    for facing, end in zip((-1, 1), ends, strict=True):
        if end != Nose():
            _driving_end(builder, rng, cabin, livery, facing)
        else:
            builder.box((length * (facing > 0), 0, (floor + lintel) / 2 + 0.1), (0.62, 1.3, lintel - floor + 0.2), SOOT)
    return vehicle


def _passenger_side(
    builder: Builder, rng: np.random.Generator, cabin: Cabin, livery: Livery, run: tuple[float, float]
) -> None:
    rear, front = run
    sill, lintel = _waist(livery) + rng.uniform(-0.05, 0.15), livery.height - 0.8
    if rng.random() < 0.4:
        cabin.on_sides(builder, [rear, front, sill - 0.08, lintel + 0.1], SOOT, 0.015)
    cabin.on_sides(
        builder,
        row(rear, front, sill, lintel, int((front - rear) / rng.uniform(1.2, 2)), rng.uniform(0.65, 0.88)),
        GLASS,
    )
    door = one_of(rng, [livery.face, livery.lower, livery.stripe])
    for centre in rear + (front - rear) * np.array(one_of(rng, [(0.06, 0.94), (0.28, 0.72), (0.15, 0.5, 0.85)])):
        cabin.on_sides(builder, [centre - 0.65, centre + 0.65, cabin.levels[0, 0] + 0.1, lintel + 0.1], SOOT, 0.045)
        cabin.on_sides(
            builder, row(centre - 0.62, centre + 0.62, cabin.levels[0, 0] + 0.13, lintel + 0.07, 2, 0.95), door, 0.06
        )
        cabin.on_sides(builder, row(centre - 0.62, centre + 0.62, sill, lintel, 2, 0.6), GLASS, 0.075)


def wagon(builder: Builder, rng: np.random.Generator, half_width: float, length: float, kind: str) -> Vehicle:
    """A goods wagon: `tank`, `open` or `van`."""
    finish = paint(rng, [BROWN, MAROON, GREY, BLACK, BLUE, WHITE], recolour=0.3, texture=0.3, gloss=0.2)
    bogies(builder, rng, length, 0.95)
    builder.box((length / 2, 0, 1.1), (length, 2 * half_width, 0.22), GRIME)
    builder.box((length / 2, 0, 0.95), (length + 0.7, 0.3, 0.25), GRIME)
    if kind == "tank":
        builder.tube(
            [[x, 0, 2.5] for x in (0, 0.5, length - 0.5, length)], np.multiply([0.5, 1, 1, 0.5], half_width), finish, 14
        )
        builder.box((length / 2, 0, 2.5 + half_width), (1, 0.8, 0.4), finish)
        return Vehicle.from_box(length, 0.75 * half_width, 1.0, 3.3)
    top = rng.uniform(2.4, 3.2) if kind == "open" else rng.uniform(3.5, 4.1)
    builder.box((length / 2, 0, (top + 1.2) / 2), (length, 2 * half_width - 0.12, top - 1.2), finish)
    builder.box((length / 2, 0, top), (length - 0.3, 2 * half_width - 0.4, 0.1), SOOT if kind == "open" else finish)
    for x in np.linspace(0.1, length - 0.1, rng.integers(4, 11)):
        builder.box((x, 0, (top + 1.2) / 2), (0.12, 2 * half_width, top - 1.22), finish)
    return Vehicle.from_box(length, half_width, 1.0, top)
