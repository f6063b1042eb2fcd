"""Diesel locomotives with a hood."""

from functools import partial

import numpy as np

from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.parts.cabin import Cabin
from tp2m_ros.synthetic.generators.parts.chance import one_of
from tp2m_ros.synthetic.generators.parts.outdoor_materials import BLACK, GLASS, RED, WHITE, YELLOW, paint
from tp2m_ros.synthetic.generators.parts.skins import disc, lettering, rod, row
from tp2m_ros.synthetic.generators.train.rolling_stock import (
    GRIME,
    LAMP,
    Livery,
    Vehicle,
    bogies,
    buffer_beam,
    cylinder,
    housing,
)
from tp2m_ros.synthetic.shape import Material


def _diesel_cab(builder: Builder, rng: np.random.Generator, cab: Cabin, livery: Livery) -> Material:
    """Its windows and its number. Returns the paint of the number."""
    top, cab_rear = cab.levels[-1, :2]
    cab.on_sides(builder, row(cab_rear + 0.3, cab_rear + 2, top - 1.2, top - 0.5, 2, 0.85), GLASS)
    letters = paint(rng, [WHITE, YELLOW, BLACK] if sum(livery.body.rgb) < 1.5 else [BLACK, RED])
    cab.on_sides(builder, lettering(rng, cab_rear + 0.5, cab_rear + 2, top - 1.9, top - 1.5, 4), letters)
    for facing in (-1, 1):
        cab.on_end(builder, row(-0.92, 0.92, top - 1.05, top - 0.45, one_of(rng, [2, 4]), 0.85), GLASS, facing=facing)
    return letters


def _grilles_and_fans(builder: Builder, rng: np.random.Generator, hood: Cabin) -> None:
    roof, start, stop, _ = hood.levels[-1]
    hood.on_sides(builder, row(start + 0.6, stop - 0.6, roof - 1, roof - 0.4, int(rng.integers(3, 7)), 0.6), GRIME)
    for x in np.linspace(start + 1.2, stop - 1.5, 3):
        builder.tube([[x, 0, roof - 0.1], [x, 0, roof + 0.15]], 0.5, GRIME)


def hood_unit(builder: Builder, rng: np.random.Generator, livery: Livery) -> Vehicle:
    """A diesel with walkways beside its engine: a road locomotive, or a shunter with the cab at the back."""
    shunter, half, top, deck = rng.random() < 0.3, livery.half_width, livery.height + 0.3, 1.5
    length = rng.uniform(9, 13) if shunter else rng.uniform(15, 20)
    cab_rear = 0.7 if shunter else length - rng.uniform(5, 6)
    bands = [(deck + 0.5, livery.lower), (deck + 0.8, livery.stripe), (top - 0.35, livery.body), (top, livery.roof)]
    bogies(builder, rng, length, 1.2, 2 if shunter else 3)
    builder.box((length / 2, 0, deck - 0.15), (length, 2 * half, 0.3), livery.lower)
    cab = housing(cab_rear, cab_rear + 2.5, half, deck, top, rng.uniform(0.02, 0.4))
    cab.build(builder, bands)
    letters = _diesel_cab(builder, rng, cab, livery)
    nose_top = top - rng.uniform(0.8, 1.1) if shunter else top - rng.uniform(1.1, 1.4)
    nose = housing(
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
    hood = nose if shunter else housing(0.9, cab_rear, 0.66 * half, deck, top, 0.02)
    if not shunter:
        hood.build(builder, bands)
        name = lettering(rng, 0.25 * length, 0.55 * length, deck + 0.9, deck + 1.6, int(rng.integers(3, 8)))
        hood.on_sides(builder, name, letters)
    _grilles_and_fans(builder, rng, hood)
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
