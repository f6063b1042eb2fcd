"""Coaches, railcars, trams and locomotives with a full-width body."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.parts.cabin import Cabin
from tp2m_ros.synthetic.generators.parts.chance import one_of
from tp2m_ros.synthetic.generators.parts.outdoor_materials import GLASS, RED, SOOT, WHITE, YELLOW, paint
from tp2m_ros.synthetic.generators.parts.skins import disc, lettering, row
from tp2m_ros.synthetic.generators.train.rolling_stock import GRIME, LAMP, Livery, Vehicle, bogies, buffer_beam
from tp2m_ros.synthetic.shape import Material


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


def _carriage_body(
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
    roof_boxes = row(ends[0].setbacks[-1] + 1, length - ends[1].setbacks[-1] - 1, 0, 0, 3, 0.5)
    for x0, x1, _, _ in roof_boxes[: rng.integers(4)]:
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


def carriage(
    builder: Builder,
    rng: np.random.Generator,
    livery: Livery,
    length: float,
    floor: float,
    ends: tuple[Nose, Nose],
    seats: bool = True,
) -> Vehicle:
    """A coach, railcar or tram, or without `seats` a locomotive with a full-width body."""
    cabin, vehicle = _carriage_body(builder, rng, livery, length, floor, ends)
    bogies(builder, rng, length, floor)
    lintel = livery.height - 0.8
    rear, front = (end.setbacks[3] + end.rounding + 0.2 for end in ends)
    front = length - front
    if seats:
        _passenger_side(builder, rng, cabin, livery, (rear, front))
    else:
        _engine_room_side(builder, rng, cabin, livery, (rear, front), length)
    for facing, end in zip((-1, 1), ends, strict=True):
        if end != Nose():
            _driving_end(builder, rng, cabin, livery, facing)
        else:
            builder.box((length * (facing > 0), 0, (floor + lintel) / 2 + 0.1), (0.62, 1.3, lintel - floor + 0.2), SOOT)
    return vehicle


def _engine_room_side(
    builder: Builder, rng: np.random.Generator, cabin: Cabin, livery: Livery, run: tuple[float, float], length: float
) -> None:
    """The cabs' windows, grilles between them, and a number."""
    rear, front = run
    sill, lintel = _waist(livery) + 0.1, livery.height - 0.8
    cabin.on_sides(builder, [[rear, rear + 0.9, sill + 0.2, lintel], [front - 0.9, front, sill + 0.2, lintel]], GLASS)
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
