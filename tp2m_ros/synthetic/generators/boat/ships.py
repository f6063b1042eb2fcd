"""Passenger ships, cargo ships and warships."""

from collections.abc import Sequence

import numpy as np

from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.boat.finish import RESCUE_ORANGE, paint_hull, white_paint
from tp2m_ros.synthetic.generators.boat.fittings import funnel, mast
from tp2m_ros.synthetic.generators.boat.hull import Hull
from tp2m_ros.synthetic.generators.parts.chance import one_of
from tp2m_ros.synthetic.generators.parts.outdoor_materials import (
    BLACK,
    BLUE,
    BOLD,
    BROWN,
    GLASS,
    GREEN,
    GREY,
    MAROON,
    NAVY,
    RED,
    WHITE,
    paint,
)
from tp2m_ros.synthetic.generators.parts.skins import rod, row
from tp2m_ros.synthetic.shape import Material


def _funnels(
    builder: Builder, rng: np.random.Generator, length: float, roof: float, liner: bool, line: Sequence[Material]
) -> None:
    """In the shipping line's colours: several tall ones on a liner, and otherwise one."""
    size = (0.04, 0.028, 0.08) if liner else (rng.uniform(0.05, 0.09), 0.04, rng.uniform(0.04, 0.06))
    for place in np.linspace(0.3, 0.62, rng.integers(2, 5)) if liner else [rng.uniform(0.22, 0.42)]:
        funnel(
            builder,
            np.array([place * length, 0, roof]),
            (size[0] * length, size[1] * length, size[2] * length),
            0.15,
            line,
        )


def _lifeboats(builder: Builder, hull: Hull, count: int, storey: float, material: Material) -> None:
    with builder.mirrored():
        for lifeboat in hull.at(np.linspace(0.28, 0.62, count), 1.3):
            keel = lifeboat + np.outer([-0.02, -0.012, 0.012, 0.02], [hull.length, 0, 0])
            builder.tube(keel, np.multiply([0.1, 0.42, 0.42, 0.1], storey), material, sides=5)


def passenger_ship(builder: Builder, rng: np.random.Generator) -> Hull:
    length, liner = rng.uniform(70, 220), rng.random() < 0.3
    hull = Hull(
        length,
        beam=length * rng.uniform(0.12, 0.17),
        freeboard=length * rng.uniform(0.045, 0.065),
        sheer=rng.uniform(0.1, 0.35),
        rake=rng.uniform(0.1, 0.6) if liner else rng.uniform(0.8, 1.5),
        transom=0.5 if liner else 0.9,
        entry=0.3,
        bilge=0.03,
    )
    white, line = white_paint(rng), [paint(rng, BOLD, recolour=0.4), paint(rng, (WHITE, *BOLD))]
    paint_hull(
        builder,
        rng,
        hull,
        [BLACK, NAVY] if liner else [WHITE] * 4 + [NAVY, RED],
        paint(rng, [GREY, BROWN, GREEN]),
        0.97,
    )
    for up in (0.45, 0.72):
        hull.mark(builder, row(0.08, 0.78, up, up + 0.07, 36, 0.35), GLASS)
    storey, step = length * rng.uniform(0.015, 0.02), rng.uniform(0.008, 0.022)
    roof, rear, front = hull.freeboard, 0.16 if liner else 0.04, rng.uniform(0.76, 0.85)
    for _ in range(rng.integers(2, 4) if liner else rng.integers(3, 8)):
        rear, front = rear + step * rng.uniform(0.3, 1.5), front - step
        roof = hull.deckhouse(
            builder,
            (rear, front),
            roof,
            storey,
            width=0.97,
            rake=0.5,
            finish=(white, white),
            pane=length / 42,
            fill=one_of(rng, [0.45, 0.7, 0.95]),
        )
    builder.box(
        ((front - 0.012) * length, 0, roof - 0.5 * storey), (0.02 * length, 1.08 * hull.beam, 0.4 * storey), GLASS
    )
    mast(builder, np.array([(front - 0.08) * length, 0, roof]), 0.08 * length, white)
    _roof_gear(builder, rng, hull, (rear + 0.05, front - 0.06), roof, white)
    _funnels(builder, rng, length, roof, liner, line)
    _lifeboats(builder, hull, int(rng.integers(3, 8)), storey, white if liner else RESCUE_ORANGE)
    rod(builder, hull.centre(0.92), hull.centre(0.91, 1, length * (0.18 if liner else 0.04)), 0.002 * length, white)
    return hull


def _cargo(builder: Builder, rng: np.random.Generator, hull: Hull, deck: Material) -> None:
    """Hatches, with containers or cranes."""
    length = hull.length
    boxes, laden = [paint(rng, (GREY, WHITE, *BOLD), gloss=0.2) for _ in range(6)], rng.random() < 0.5
    for bay in np.arange(0.26, 0.84, 0.08):
        builder.box(hull.centre(bay), (0.07 * length, 0.75 * hull.beam, 0.02 * length), deck)
        for tier, lane in np.ndindex(int(rng.integers(1, 5)) * laden, 4):
            offset = np.array([0, (lane - 1.5) * 0.21 * hull.beam, (tier + 1) * 0.018 * length])
            builder.box(
                hull.centre(bay) + offset, (0.074 * length, 0.2 * hull.beam, 0.0175 * length), one_of(rng, boxes)
            )
        if not laden and rng.random() < 0.35:
            rod(builder, hull.centre(bay), hull.centre(bay, 1, 0.09 * length), 0.008 * length, boxes[0])
            rod(
                builder,
                hull.centre(bay, 1, 0.07 * length),
                hull.centre(bay + 0.12, 1, 0.11 * length),
                0.004 * length,
                boxes[0],
            )


def cargo_ship(builder: Builder, rng: np.random.Generator) -> Hull:
    length = rng.uniform(55, 180)
    hull = Hull(
        length,
        beam=length * rng.uniform(0.14, 0.17),
        freeboard=length * rng.uniform(0.04, 0.065),
        sheer=0.45,
        rake=0.8,
        transom=0.8,
        entry=0.22,
        bilge=0.03,
        counter=0.5,
    )
    white, deck = white_paint(rng), paint(rng, [MAROON, GREEN, GREY])
    paint_hull(builder, rng, hull, [BLACK, NAVY, RED, BLUE, GREEN, GREY], deck, 0.95)
    roof = hull.freeboard
    for width in [0.85] + [0.7] * int(rng.integers(2, 4)) + [1.0]:
        roof = hull.deckhouse(
            builder,
            (0.1, 0.19),
            roof,
            height=0.021 * length,
            width=width,
            rake=0.0,
            finish=(white, white),
            pane=0.018 * length,
            fill=0.9 if width == 1 else 0.3,
        )
    mast(builder, np.array([0.15 * length, 0, roof]), 0.07 * length, white)
    mast(builder, hull.centre(0.94), 0.07 * length, white)
    funnel(
        builder,
        hull.centre(0.07),
        (0.04 * length, 0.035 * length, roof - hull.freeboard),
        0.0,
        [white, paint(rng, BOLD)],
    )
    _cargo(builder, rng, hull, deck)
    return hull


def _roof_gear(
    builder: Builder, rng: np.random.Generator, hull: Hull, extent: tuple[float, float], z: float, material: Material
) -> None:
    """Vents, lockers and radomes that break up a flat top."""
    for _ in range(rng.integers(4, 10)):
        place = (rng.uniform(*extent) * hull.length, rng.uniform(-0.15, 0.15) * hull.beam, z)
        builder.box(place, rng.uniform([0.1, 0.1, 0.1], [0.6, 0.4, 0.3]) * hull.beam, material)
    for _ in range(rng.integers(3)):
        place = (rng.uniform(*extent) * hull.length, 0, z + 0.13 * hull.beam)
        builder.blob(place, np.multiply([0.15, 0.15, 0.28], hull.beam), material)


def warship(builder: Builder, rng: np.random.Generator) -> Hull:
    length = rng.uniform(40, 140)
    hull = Hull(
        length,
        beam=length * rng.uniform(0.11, 0.16),
        freeboard=0.04 * length,
        sheer=rng.uniform(0.5, 0.9),
        rake=1.0,
        transom=0.75,
        entry=0.45,
    )
    grey, storey = paint(rng, [GREY], recolour=0.03, gloss=0.2), 0.026 * length
    paint_hull(builder, rng, hull, [GREY], grey, 0.98)
    deck = hull.deckhouse(
        builder,
        (0.22, 0.7),
        hull.freeboard,
        storey,
        width=0.8,
        rake=0.1,
        finish=(grey, grey),
        pane=0.04 * length,
        fill=0.12,
    )
    roof = hull.deckhouse(
        builder, (0.54, 0.68), deck, storey, width=0.7, rake=0.2, finish=(grey, grey), pane=0.015 * length
    )
    _roof_gear(builder, rng, hull, (0.25, 0.55), deck, grey)
    mast(builder, np.array([0.58 * length, 0, roof]), 0.16 * length, grey)
    mast(builder, np.array([0.32 * length, 0, deck]), 0.13 * length, grey)
    funnel(builder, np.array([0.43 * length, 0, deck]), (0.06 * length, 0.04 * length, 0.06 * length), 0.1, [grey] * 2)
    turret = hull.centre(0.8, 1, 0.01 * length)
    builder.box(turret, np.multiply([0.04, 0.03, 0.022], length), grey)
    rod(builder, turret, turret + np.multiply([0.07, 0, 0.018], length), 0.002 * length, grey)
    return hull
