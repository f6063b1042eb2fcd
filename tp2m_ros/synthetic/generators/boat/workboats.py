"""Fishing boats, tugs and ferries."""

import numpy as np

from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.boat.finish import RESCUE_ORANGE, WORKING_COLOURS, paint_hull, timber, white_paint
from tp2m_ros.synthetic.generators.boat.fittings import flag, funnel, mast
from tp2m_ros.synthetic.generators.boat.hull import Hull
from tp2m_ros.synthetic.generators.parts.axes import Z
from tp2m_ros.synthetic.generators.parts.chance import one_of
from tp2m_ros.synthetic.generators.parts.outdoor_materials import (
    BLACK,
    BLUE,
    BOLD,
    BROWN,
    CREAM,
    GREEN,
    GREY,
    MAROON,
    NAVY,
    ORANGE,
    RED,
    SOOT,
    WHITE,
    paint,
)
from tp2m_ros.synthetic.generators.parts.skins import rod
from tp2m_ros.synthetic.shape import Material


def _derrick(
    builder: Builder, rng: np.random.Generator, hull: Hull, working: float, trim: Material, walls: Material
) -> None:
    """A mast and booms over the working deck, which is at that share of the length."""
    length = hull.length
    head = hull.centre(working, 1, length * rng.uniform(0.3, 0.55))
    with builder.mirrored():
        rod(builder, hull.at(working, 1.0) * [1, rng.choice([0, 1]), 1], head, 0.006 * length, trim)
        rod(
            builder,
            hull.centre(working),
            hull.at(working - 0.18, 1.0) + rng.uniform(0.2, 0.45) * length * Z,
            0.004 * length,
            walls,
        )
    for end in (0, 1):
        rod(builder, head, hull.centre(end), 0.0015 * length, SOOT)


def fishing_boat(builder: Builder, rng: np.random.Generator) -> Hull:
    length = rng.uniform(6, 22)
    hull = Hull(
        length,
        beam=1 + 0.24 * length,
        freeboard=0.4 + 0.055 * length,
        sheer=rng.uniform(0.6, 1.2),
        rake=rng.uniform(0.1, 0.7),
        transom=rng.uniform(0.55, 0.9),
        entry=0.45,
    )
    walls, trim = paint(rng, [WHITE] * 5 + [BROWN, CREAM, BLUE]), paint(rng, (WHITE, *BOLD))
    paint_hull(builder, rng, hull, WORKING_COLOURS, timber(rng), 0.65)
    hull.gunwale(builder, 0.03 + 0.003 * length, trim)
    start, working = one_of(rng, [(0.46, 0.25), (0.46, 0.25), (0.14, 0.65)])
    roof = hull.deckhouse(
        builder,
        (start, start + 0.28),
        hull.freeboard,
        height=rng.uniform(1.5, 2.1),
        width=0.7,
        rake=rng.uniform(-0.12, 0.2),
        finish=(walls, trim),
        pane=0.7,
    )
    if length > 15:
        roof = hull.deckhouse(
            builder,
            (start + 0.08, start + 0.25),
            roof,
            height=1.9,
            width=0.55,
            rake=0.0,
            finish=(walls, walls),
            pane=0.7,
        )
    mast(builder, np.array([(start + 0.15) * length, 0, roof]), 0.2 * length, walls)
    if rng.random() < 0.75:
        _derrick(builder, rng, hull, working, trim, walls)
    for _ in range(rng.integers(2, 7)):
        place = hull.centre(working + rng.uniform(-0.17, 0.15)) + np.array([0, rng.uniform(-0.25, 0.25) * hull.beam, 0])
        builder.box(place, rng.uniform(0.4, 0.5 + 0.05 * length, 3), paint(rng, BOLD, texture=0.4))
    if rng.random() < 0.6:
        hull.fenders(builder, int(rng.integers(2, 6)), 0.65, one_of(rng, [SOOT, RESCUE_ORANGE]))
    return hull


def tug(builder: Builder, rng: np.random.Generator) -> Hull:
    length = rng.uniform(15, 32)
    hull = Hull(
        length,
        beam=0.31 * length,
        freeboard=0.065 * length,
        sheer=rng.uniform(0.7, 1.2),
        rake=0.3,
        transom=0.6,
        entry=0.35,
        counter=0.6,
    )
    walls = paint(rng, [WHITE, WHITE, CREAM, RED, ORANGE])
    paint_hull(builder, rng, hull, [BLACK, BLACK, RED, NAVY], paint(rng, [GREEN, MAROON, GREY]), 0.7)
    hull.gunwale(builder, 0.01 * length, SOOT, 0.9)
    hull.fenders(builder, 6, 1.1, SOOT)
    deck = hull.deckhouse(
        builder,
        (0.35, 0.78),
        hull.freeboard,
        height=2.3,
        width=0.7,
        rake=0.1,
        finish=(walls, walls),
        pane=2.0,
        fill=0.25,
    )
    roof = hull.deckhouse(
        builder, (0.54, 0.72), deck, height=2.4, width=0.5, rake=-0.1, finish=(walls, walls), pane=0.9, fill=0.8
    )
    mast(builder, np.array([0.6 * length, 0, roof]), 0.22 * length, walls)
    funnel(
        builder, np.array([0.44 * length, 0, deck]), (1.8, 1.4, rng.uniform(2, 3.5)), 0.08, [paint(rng, BOLD), walls]
    )
    return hull


def ferry(builder: Builder, rng: np.random.Generator) -> Hull:
    length = rng.uniform(14, 45)
    hull = Hull(
        length,
        beam=2 + length * rng.uniform(0.13, 0.2),
        freeboard=0.6 + 0.035 * length,
        sheer=rng.uniform(0.2, 0.7),
        rake=rng.uniform(0.4, 1.2),
        transom=0.85,
        entry=0.35,
    )
    white, trim = white_paint(rng), paint(rng, (WHITE, WHITE, *BOLD))
    paint_hull(builder, rng, hull, (WHITE, *WORKING_COLOURS), paint(rng, [GREY, GREEN]), 0.9)
    roof, rake, front = hull.freeboard, rng.uniform(0, 0.8), rng.uniform(0.76, 0.84)
    for storey in range(rng.integers(1, 2 + int(length / 18))):
        front -= 0.05 * (storey > 0)
        roof = hull.deckhouse(
            builder,
            (0.06 + 0.08 * storey, front),
            roof,
            height=2.2,
            width=0.92,
            rake=rake,
            finish=(white, trim),
            pane=1.4,
            fill=rng.uniform(0.6, 0.88),
        )
    funnel(
        builder, np.array([0.38 * length, 0, roof]), (0.07 * length, 0.04 * length, 0.07 * length), 0.15, [trim, white]
    )
    roof = hull.deckhouse(
        builder,
        (front - 0.22, front - 0.06),
        roof,
        height=1.9,
        width=0.6,
        rake=rake / 2,
        finish=(white, white),
        pane=0.9,
        fill=0.8,
    )
    mast(builder, np.array([(front - 0.16) * length, 0, roof]), 0.13 * length, white)
    hull.railing(builder, 0.6, 0.9, white)
    flag(builder, rng, hull.centre(0.01), 1.2)
    return hull
