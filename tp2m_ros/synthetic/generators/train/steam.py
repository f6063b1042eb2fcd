"""Steam locomotives."""

import numpy as np

from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.parts.axes import FACING_FRONT
from tp2m_ros.synthetic.generators.parts.cabin import Cabin
from tp2m_ros.synthetic.generators.parts.chance import one_of
from tp2m_ros.synthetic.generators.parts.outdoor_materials import (
    BLACK,
    BLUE,
    GLASS,
    GREEN,
    MAROON,
    RED,
    SOOT,
    STEEL,
    paint,
)
from tp2m_ros.synthetic.generators.parts.skins import lettering, rod, row
from tp2m_ros.synthetic.generators.train.rolling_stock import (
    GRIME,
    LAMP,
    Vehicle,
    buffer_beam,
    cylinder,
    housing,
    wheel,
)
from tp2m_ros.synthetic.shape import Material

_BRASS = Material((0.75, 0.58, 0.22), gloss=0.8, recolour=0.0, texture=0.0)
_SMOKEBOX = Material((0.08, 0.08, 0.085), gloss=0.45, recolour=0.03, texture=0.05)


def _steam_cab(builder: Builder, rng: np.random.Generator, cab: Cabin, finish: Material) -> None:
    plate, top = cab.levels[[0, -1], 0]
    cab.build(builder, [(top - 0.35, finish), (top, _SMOKEBOX)])
    cab.on_sides(builder, row(1, 2.5, top - 1.2, top - 0.5, int(rng.integers(1, 3)), 0.8), GLASS)
    cab.on_sides(builder, lettering(rng, 1.2, 2.4, plate + 0.4, plate + 0.7, 4), _BRASS)
    for facing in (-1, 1):
        cab.on_end(builder, row(-1.1, 1.1, top - 0.95, top - 0.45, 2, 0.4), GLASS, facing=facing)


def steam_engine(builder: Builder, rng: np.random.Generator, half: float) -> Vehicle:
    """A tank engine, or an engine with its tender."""
    finish = paint(rng, [BLACK] * 5 + [GREEN] * 3 + [MAROON, BLUE, RED], recolour=0.08, gloss=0.6)
    tender = rng.uniform(5, 7.5) if rng.random() < 0.65 else 0.0
    length = rng.uniform(9.5, 13) if tender else rng.uniform(7, 10.5)
    radius, plate = 0.4 + 0.042 * length, 0.9 + 0.065 * length
    axis, door = plate + radius + 0.15, length - rng.uniform(0.7, 1.3)
    top = max(axis + radius + 0.4, 3.5)
    with builder.placed((tender, 0, 0)):
        _steam_cab(builder, rng, housing(0.2 if tender else 0.9, 2.7, half, plate, top), finish)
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
    """`door` is the x of the smokebox's door, `axis` the height of the boiler's middle and `top` that of the cab."""
    cylinder(builder, 2.7, door - 1.5, axis, radius * 0.97, finish)
    builder.box((3.4, 0, axis - 0.15), (1.5, 2 * radius, 2 * radius), finish)
    builder.box((door - 0.8, 0, axis - radius), (1.3, 1.3 * radius, 0.9), _SMOKEBOX)
    front = _SMOKEBOX if rng.random() < 0.8 else paint(rng, [(0.45, 0.46, 0.48)], recolour=0.0)
    with builder.placed((door, 0, axis), FACING_FRONT):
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
    _chimney_and_domes(builder, rng, door, axis, radius, top, finish)
    with builder.mirrored():
        rod(builder, (2.7, radius, axis + 0.35), (door, radius, axis + 0.35), 0.025, STEEL)
    for z in (-0.3, 0.3):
        builder.box((door + 0.22, 0.2 * radius, axis + z * radius), (0.06, radius, 0.05), STEEL)
    lamp = axis + radius * one_of(rng, [0.0, 0.75, 1.1])
    cylinder(builder, door, door + 0.45, lamp, 0.19, _SMOKEBOX)
    cylinder(builder, door, door + 0.47, lamp, 0.14, LAMP)


def _chimney_and_domes(
    builder: Builder, rng: np.random.Generator, door: float, axis: float, radius: float, top: float, finish: Material
) -> None:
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
