"""Steam and hooded diesel locomotives, in the frame of `rolling_stock`."""

from functools import partial

import numpy as np

from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.palette import one_of
from tp2m_ros.synthetic.generators.rolling_stock import (
    GRIME,
    LAMP,
    Livery,
    Vehicle,
    bogies,
    buffer_beam,
    cylinder,
    wheel,
)
from tp2m_ros.synthetic.generators.skins import (
    BLACK,
    BLUE,
    GLASS,
    GREEN,
    MAROON,
    RED,
    SOOT,
    STEEL,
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

_BRASS = Material((0.75, 0.58, 0.22), gloss=0.8, recolour=0.0, texture=0.0)
_SMOKEBOX = Material((0.08, 0.08, 0.085), gloss=0.45, recolour=0.03, texture=0.05)


def _housing(rear: float, front: float, half_width: float, floor: float, top: float, rounding: float = 0.02) -> Cabin:
    """A box with a cambered roof."""
    levels = [
        [z, rear, front, half_width * share]
        for z, share in ((floor, 1), (top - 0.35, 1), (top - 0.1, 0.75), (top, 0.3))
    ]
    return Cabin(np.array(levels), (0.02, rounding))


def hood_unit(builder: Builder, rng: np.random.Generator, livery: Livery) -> Vehicle:
    """A diesel with walkways beside its engine: a road locomotive, or a shunter with the cab at the back."""
    shunter, half, top, deck = rng.random() < 0.3, livery.half_width, livery.height + 0.3, 1.5
    length = rng.uniform(9, 13) if shunter else rng.uniform(15, 20)
    cab_rear = 0.7 if shunter else length - rng.uniform(5, 6)
    bands = [(deck + 0.5, livery.lower), (deck + 0.8, livery.stripe), (top - 0.35, livery.body), (top, livery.roof)]
    bogies(builder, rng, length, 1.2, 2 if shunter else 3)
    builder.box((length / 2, 0, deck - 0.15), (length, 2 * half, 0.3), livery.lower)
    cab = _housing(cab_rear, cab_rear + 2.5, half, deck, top, rng.uniform(0.02, 0.4))
    cab.build(builder, bands)
    cab.on_sides(builder, row(cab_rear + 0.3, cab_rear + 2, top - 1.2, top - 0.5, 2, 0.85), GLASS)
    letters = paint(rng, [WHITE, YELLOW, BLACK] if sum(livery.body.rgb) < 1.5 else [BLACK, RED])
    cab.on_sides(builder, lettering(rng, cab_rear + 0.5, cab_rear + 2, top - 1.9, top - 1.5, 4), letters)
    for facing in (-1, 1):
        cab.on_end(builder, row(-0.92, 0.92, top - 1.05, top - 0.45, one_of(rng, [2, 4]), 0.85), GLASS, facing=facing)
    nose_top = top - rng.uniform(0.8, 1.1) if shunter else top - rng.uniform(1.1, 1.4)
    nose = _housing(
        cab_rear + 2,
        length - 0.9,
        half * (0.62 if shunter else rng.uniform(0.6, 1)),
        deck,
        nose_top,
        rng.uniform(0.1, 0.6),
    )
    nose.build(builder, [*bands[:2], (top, livery.body if shunter else livery.face)])
    nose.on_end(
        builder,
        [-0.6, 0.6, deck + 0.2, nose_top - 0.6] if shunter else lettering(rng, -0.5, 0.6, deck + 0.3, deck + 0.8, 2),
        GRIME if shunter else letters,
        lift=0.12,
    )
    disc(builder, partial(nose.end, lift=0.08), (0, nose_top - 0.35), (0.16, 0.14), LAMP)
    hood = nose if shunter else _housing(0.9, cab_rear, 0.66 * half, deck, top, 0.02)
    start, stop, _ = np.array(hood.level(deck))
    roof = hood.levels[-1, 0]
    if not shunter:
        hood.build(builder, bands)
        hood.on_sides(
            builder,
            lettering(rng, 0.25 * length, 0.55 * length, deck + 0.9, deck + 1.6, int(rng.integers(3, 8))),
            letters,
        )
    hood.on_sides(builder, row(start + 0.6, stop - 0.6, roof - 1, roof - 0.4, int(rng.integers(3, 7)), 0.6), GRIME)
    for x in np.linspace(start + 1.2, stop - 1.5, 3):
        builder.tube([[x, 0, roof - 0.1], [x, 0, roof + 0.15]], 0.5, GRIME)
    _walkways(builder, length, half, deck, paint(rng, [WHITE, YELLOW, livery.body.rgb]), rng.random() < 0.35)
    front = np.array([(nose if shunter else cab).end(1.0, (nose_top if shunter else top) - 0.35), [length, half, 0.9]])
    rear = np.array([(cab if shunter else hood).end(1.0, top - 0.35, facing=-1), [0, half, 0.9]])
    return Vehicle(length, front, rear, nose.end(0.0, nose_top) if shunter else cab.end(0.0, top))


def _walkways(builder: Builder, length: float, half: float, deck: float, rail: Material, buffers: bool) -> None:
    """Handrails, and the plates, steps and couplers at both ends."""
    with builder.placed((length / 2, 0, 0)), builder.mirrored(axis=0):
        end = length / 2
        builder.box((end - 0.1, 0, 0.75), (0.2, 1.9 * half, 1.1), GRIME)
        buffer_beam(builder, end + 0.05, half, GRIME, buffers)
        with builder.mirrored():
            for x in np.linspace(0.7, end - 0.9, 5):
                rod(builder, (x, half, deck), (x, half, deck + 1), 0.025, rail)
            path = [[0, half, deck + 1], [end - 0.9, half, deck + 1], [end - 0.7, half, 0.5]]
            builder.tube(path, 0.03, rail, sides=4)
            builder.tube(
                [[end, half, 0.5], [end, 0.9 * half, deck + 1], [end, 0.3, deck + 1], [end, 0.3, deck]],
                0.03,
                rail,
                sides=4,
            )
            cylinder(builder, end - 0.1, end + 0.05, deck + 0.15, 0.1, LAMP, 0.6 * half)


def steam_engine(builder: Builder, rng: np.random.Generator, half: float) -> Vehicle:
    """A tank engine, or an engine with its tender."""
    finish = paint(rng, [BLACK] * 5 + [GREEN] * 3 + [MAROON, BLUE, RED], recolour=0.08, gloss=0.6)
    tender = rng.uniform(5, 7.5) if rng.random() < 0.65 else 0.0
    length = rng.uniform(9.5, 13) if tender else rng.uniform(7, 10.5)
    radius, plate = 0.4 + 0.042 * length, 0.9 + 0.065 * length
    axis, door = plate + radius + 0.15, length - rng.uniform(0.7, 1.3)
    top = max(axis + radius + 0.4, 3.5)
    with builder.placed((tender, 0, 0)):
        cab = _housing(0.2 if tender else 0.9, 2.7, half, plate, top)
        cab.build(builder, [(top - 0.35, finish), (top, _SMOKEBOX)])
        cab.on_sides(builder, row(1, 2.5, top - 1.2, top - 0.5, int(rng.integers(1, 3)), 0.8), GLASS)
        cab.on_sides(builder, lettering(rng, 1.2, 2.4, plate + 0.4, plate + 0.7, 4), _BRASS)
        for facing in (-1, 1):
            cab.on_end(builder, row(-1.1, 1.1, top - 0.95, top - 0.45, 2, 0.4), GLASS, facing=facing)
        _boiler(builder, rng, door, axis, radius, top, finish)
        _motion(builder, rng, length, plate, one_of(rng, [finish, _SMOKEBOX, paint(rng, [RED], recolour=0.0)]))
        builder.box((door / 2, 0, plate), (door, 2 * half, 0.1), _SMOKEBOX)
        builder.sheet(
            [[[x, y, z] for y in (-half, half)] for x, z in ((door, plate), (door + 0.35, 1.24), (length, 1.24))],
            _SMOKEBOX,
        )
        _front_end(builder, rng, length, half)
        with builder.mirrored():
            if not tender:
                builder.box((0.35 * length + 1, half - 0.3, plate + 0.6), (0.4 * length, 0.6, 1.2), finish)
                builder.box((0.45, half / 2, plate + 0.4), (0.9, half, 1.7), finish)
            elif rng.random() < 0.35:
                builder.box((door - 0.9, half - 0.1, plate + 0.75), (2.2, 0.05, 1.5), _SMOKEBOX)
    rear_top = top - 0.7 if tender else plate + 1.25
    if tender:
        _tender(builder, rng, tender - 0.2, half, rear_top, finish)
    front = np.array([[tender + door, 0.71 * radius, axis + 0.71 * radius], [tender + length, half, 0.85]])
    return Vehicle(
        tender + length,
        front,
        np.array([[0, half, rear_top], [0, half, 1.0]]),
        np.array([tender + door, 0, axis + radius]),
    )


def _boiler(
    builder: Builder, rng: np.random.Generator, door: float, axis: float, radius: float, top: float, finish: Material
) -> None:
    cylinder(builder, 2.7, door - 1.5, axis, radius * 0.97, finish)
    builder.box((3.4, 0, axis - 0.15), (1.5, 2 * radius, 2 * radius), finish)
    builder.box((door - 0.8, 0, axis - radius), (1.3, 1.3 * radius, 0.9), _SMOKEBOX)
    front = _SMOKEBOX if rng.random() < 0.8 else paint(rng, [(0.45, 0.46, 0.48)], recolour=0.0)
    with builder.placed((door, 0, axis), (0, np.pi / 2, 0)):
        builder.lathe(
            [
                [radius, -1.5],
                [radius, 0],
                [0.8 * radius, 0.01],
                [0.78 * radius, 0.09],
                [0.45 * radius, 0.22],
                [0, 0.27],
            ],
            front,
        )
    for x in np.linspace(4.2, door - 1.55, 4):
        cylinder(builder, x, x + 0.06, axis, radius, one_of(rng, [_BRASS, _SMOKEBOX]))
    stack, flare = top - axis + rng.uniform(0.05, 0.5), rng.uniform(0.26, 0.42)
    with builder.placed((door - 0.75, 0, axis)):
        builder.lathe(
            [
                [0.4, radius - 0.1],
                [0.24, radius + 0.1],
                [0.25, stack - 0.2],
                [flare, stack - 0.08],
                [flare, stack],
                [0, stack],
            ],
            _SMOKEBOX,
            10,
        )
    for x in np.linspace(door - 2.7, 3.9, rng.integers(1, 4)):
        with builder.placed((x, 0, axis + radius)):
            builder.lathe(
                [[0.46, -0.2], [0.35, 0.05], [0.33, 0.28], [0.2, 0.42], [0, 0.46]],
                one_of(rng, [finish, finish, _BRASS]),
                10,
            )
    with builder.mirrored():
        rod(builder, (2.7, radius, axis + 0.35), (door, radius, axis + 0.35), 0.025, STEEL)
    for z in (-0.3, 0.3):
        builder.box((door + 0.22, 0.2 * radius, axis + z * radius), (0.06, radius, 0.05), STEEL)
    lamp = axis + radius * one_of(rng, [0.0, 0.75, 1.1])
    cylinder(builder, door, door + 0.45, lamp, 0.19, _SMOKEBOX)
    cylinder(builder, door, door + 0.47, lamp, 0.14, LAMP)


def _motion(builder: Builder, rng: np.random.Generator, length: float, plate: float, spokes: Material) -> None:
    """Frames, wheels, cylinders and rods."""
    radius = plate * rng.uniform(0.44, 0.54)
    drivers = np.arange(length - (3.9 if length > 9.5 else 2.9), 1.5, -2.2 * radius)[:4]
    crank = rng.uniform(0, 2 * np.pi)
    pins = np.array([[x + 0.4 * radius * np.cos(crank), 0.95, radius * (1 + 0.4 * np.sin(crank))] for x in drivers])
    builder.box((length / 2, 0, 0.85), (length - 0.3, 1.3, 0.7), SOOT)
    builder.box((length / 2 - 0.7, 0, plate - 0.3), (length - 1.6, 1.3, 0.6), SOOT)
    with builder.mirrored():
        for x in drivers:
            wheel(builder, x, radius, spokes, spokes=6)
        for x in (0.8, length - 0.9, length - 2.5) if length > 9.5 else ():
            wheel(builder, x, 0.45, spokes, spokes=3)
        cylinder(builder, length - 2.2, length - 1.2, 0.95, 0.38, _SMOKEBOX, 1.0)
        rod(builder, pins[0], pins[-1], 0.06, STEEL)
        rod(builder, pins[1], (length - 2.2, 1.05, 0.95), 0.06, STEEL)


def _front_end(builder: Builder, rng: np.random.Generator, length: float, half: float) -> None:
    """Buffers on a red beam, or a cowcatcher."""
    cowcatcher = rng.random() < 0.35
    buffer_beam(
        builder,
        length,
        half,
        _SMOKEBOX if cowcatcher else paint(rng, [RED, RED, RED, BLACK], recolour=0.0),
        not cowcatcher,
    )
    with builder.mirrored():
        cylinder(builder, length - 0.25, length - 0.05, 1.38, 0.12, one_of(rng, [LAMP, _SMOKEBOX]), 0.85)
        for y in np.linspace(0.08, 0.9 * half, 6) if cowcatcher else ():
            rod(builder, (length, 0.85 * y, 0.9), (length + 0.9 - 0.6 * y, y, 0.15), 0.045, _SMOKEBOX)


def _tender(
    builder: Builder, rng: np.random.Generator, length: float, half: float, top: float, finish: Material
) -> None:
    tank = Cabin(np.array([[1.0, 0, length, half], [top, 0, length, half]]))
    tank.build(builder, [(top, finish)])
    tank.on_sides(builder, lettering(rng, 0.3 * length, 0.7 * length, 1.8, 2.2, int(rng.integers(3, 7))), _BRASS)
    builder.blob((0.6 * length, 0, top), (0.7 * length, 1.7 * half, 0.9), SOOT)
    builder.box((length / 2, 0, 0.8), (length + 0.5, 2.0, 0.45), GRIME)
    with builder.mirrored():
        for x in np.linspace(1, length - 1, 3):
            wheel(builder, x, 0.55, GRIME)
