"""Boats that are rowed, paddled or driven for pleasure."""

from collections.abc import Sequence

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.boat.finish import WORKING_COLOURS, paint_hull, timber, white_paint
from tp2m_ros.synthetic.generators.boat.fittings import flag, funnel, mast
from tp2m_ros.synthetic.generators.boat.hull import Hull
from tp2m_ros.synthetic.generators.parts.axes import MIRROR_Y, Z
from tp2m_ros.synthetic.generators.parts.chance import one_of
from tp2m_ros.synthetic.generators.parts.outdoor_materials import (
    BLACK,
    BLUE,
    BOLD,
    BROWN,
    CREAM,
    GLASS,
    GREEN,
    GREY,
    MAROON,
    NAVY,
    ORANGE,
    RED,
    SOOT,
    STEEL,
    WHITE,
    YELLOW,
    paint,
)
from tp2m_ros.synthetic.generators.parts.skins import rod, row
from tp2m_ros.synthetic.shape import Material


def _outboard(builder: Builder, rng: np.random.Generator, hull: Hull) -> None:
    cowl = paint(rng, [BLACK, BLACK, GREY, WHITE], recolour=0.0)
    builder.blob(hull.centre(0, 1, 0.2) - np.array([0.15, 0, 0]), (0.55, 0.36, 0.45), cowl, 3.5)
    builder.box((-0.12, 0, 0.6 * hull.freeboard), (0.26, 0.1, 1.2 * hull.freeboard), cowl)


def _thwarts(builder: Builder, hull: Hull, places: Sequence[float], material: Material) -> None:
    for place in places:
        hull.span(builder, hull.at(place + np.array([-0.13, 0.13]) / hull.length, 0.78) * [1, 0.97, 1], material)


def rowing_boat(builder: Builder, rng: np.random.Generator) -> Hull:
    length = rng.uniform(3, 6.5)
    hull = Hull(
        length,
        beam=0.7 + length * rng.uniform(0.14, 0.22),
        freeboard=rng.uniform(0.36, 0.7),
        sheer=rng.uniform(0.15, 0.6),
        rake=rng.uniform(0.2, 0.9),
        transom=rng.uniform(0.45, 0.85),
        bilge=rng.uniform(0.2, 0.5),
    )
    wood = timber(rng)
    paint_hull(
        builder,
        rng,
        hull,
        (WHITE, BROWN, BROWN, YELLOW, *WORKING_COLOURS),
        one_of(rng, [wood, paint(rng, [WHITE, BLUE, GREY])]),
        0.15,
    )
    hull.gunwale(builder, 0.04, one_of(rng, [wood, paint(rng, BOLD)]))
    _thwarts(builder, hull, [0.07, rng.uniform(0.33, 0.45), rng.uniform(0.6, 0.72)], wood)
    hull.span(builder, hull.at(np.array([0.87, 0.93, 1]), 0.97), wood)
    if rng.random() < 0.4:
        for up in (0.3, 0.5, 0.7):
            hull.gunwale(builder, 0.012, wood, up)
    if rng.random() < 0.3:
        _outboard(builder, rng, hull)
    elif rng.random() < 0.4:
        with builder.mirrored():
            rod(builder, hull.centre(0.55, 1.1), hull.at(0.25, 0.7, 0.25), 0.025, wood)
    return hull


def canoe(builder: Builder, rng: np.random.Generator) -> Hull:
    hull = Hull(
        length=rng.uniform(3.8, 7),
        beam=rng.uniform(0.75, 1.1),
        freeboard=rng.uniform(0.24, 0.36),
        sheer=rng.uniform(0.3, 1.2),
        rake=rng.uniform(0.3, 1.6),
        transom=0.06,
        bilge=0.3,
        counter=0.8,
    )
    shell = paint(rng, [RED, YELLOW, GREEN, ORANGE, BLUE, BROWN], recolour=0.4)
    hull.build(builder, [(1.0, shell)], one_of(rng, [shell, timber(rng)]), 0.15)
    hull.gunwale(builder, 0.02, SOOT)
    _thwarts(builder, hull, [0.25, 0.7], timber(rng))
    if rng.random() < 0.5:
        for start, stop in ((0.0, 0.13), (0.5, 1.0)):
            hull.span(builder, hull.at(np.linspace(start, stop, 7), 1.0), shell)
    return hull


def speedboat(builder: Builder, rng: np.random.Generator) -> Hull:
    length = rng.uniform(4.5, 9)
    hull = Hull(
        length,
        beam=1.2 + 0.17 * length,
        freeboard=length * rng.uniform(0.09, 0.13),
        sheer=rng.uniform(0.1, 0.4),
        rake=rng.uniform(0.9, 1.6),
        transom=0.92,
        counter=-0.2,
    )
    white, dash = white_paint(rng), rng.uniform(0.52, 0.66)
    paint_hull(builder, rng, hull, (WHITE,) * 6 + WORKING_COLOURS, white, 0.4)
    if rng.random() < 0.25:
        with builder.mirrored():
            builder.tube(hull.at(np.linspace(0, 1, 12), 0.8), 0.26, paint(rng, [GREY, ORANGE, BLACK], gloss=0.2))
        builder.box(hull.centre(0.45), (0.7, 0.7, 1.1), white)
    else:
        edge = hull.at(np.linspace(dash, 1, 7), 1.0)
        builder.sheet([edge, edge * [1, 0, 1] + edge[:, 1:2] * 0.2 * Z, edge * MIRROR_Y], white)
        hull.gunwale(builder, 0.05, white)
        _windscreen(builder, hull.centre(dash - 0.1), 0.2 * length, 0.45 * hull.beam, rng.uniform(0.45, 0.65))
        if rng.random() < 0.5:
            hull.railing(builder, dash, 0.3, STEEL)
    seat = paint(rng, [CREAM, WHITE, NAVY, RED], gloss=0.2)
    with builder.mirrored():
        builder.box(hull.centre(dash - 0.22, 0.85) + np.array([0, 0.22 * hull.beam, 0]), (0.25, 0.5, 0.7), seat)
    if rng.random() < 0.35:
        _awning(builder, hull, (0.22, dash - 0.05), 1.3, paint(rng, [NAVY, BLUE, WHITE, BLACK], gloss=0.0))
    if rng.random() < 0.7:
        _outboard(builder, rng, hull)
    return hull


def _windscreen(builder: Builder, foot: Array, reach: float, half_width: float, height: float) -> None:
    angles = np.linspace(-np.pi / 2, np.pi / 2, 9)
    arc = np.column_stack([reach * np.cos(angles).clip(0) ** 0.6, half_width * np.sin(angles), np.zeros(9)])
    top = foot + arc * [0.6, 0.88, 1] + height * Z
    builder.sheet([foot + arc, top], GLASS)
    builder.tube(top, 0.025, STEEL, sides=4)


def _awning(builder: Builder, hull: Hull, extent: tuple[float, float], height: float, cloth: Material) -> None:
    feet = hull.at(np.linspace(*extent, 4), 1.0)
    edge = feet * [1, 0.92, 1] + height * Z
    with builder.mirrored():
        builder.sheet([edge - 0.1 * Z, edge, edge * [1, 0, 1] + 0.18 * Z], cloth)
        for foot, top in zip(feet, edge, strict=True):
            rod(builder, foot, top, 0.022, STEEL)


def _yacht_decks(builder: Builder, rng: np.random.Generator, hull: Hull, rake: float, white: Material) -> float:
    """A low trunk, a saloon and perhaps a flying bridge. Returns the height of the top roof."""
    length = hull.length
    hull.deckhouse(
        builder,
        (0.5, 0.86),
        hull.freeboard,
        height=0.35 + 0.03 * length,
        width=0.8,
        rake=2.0,
        finish=(white, white),
        pane=1.2,
        fill=0.5,
    )
    roof = hull.deckhouse(
        builder,
        (rng.uniform(0.15, 0.28), rng.uniform(0.62, 0.74)),
        hull.freeboard,
        height=1.1 + 0.045 * length,
        width=0.82,
        rake=rake,
        finish=(white, white),
        pane=1.4,
        fill=0.9,
    )
    if length > 11 and rng.random() < 0.8:
        roof = hull.deckhouse(
            builder,
            (0.26, 0.52),
            roof,
            height=rng.uniform(0.9, 1.8),
            width=0.66,
            rake=rake,
            finish=(white, one_of(rng, [white, paint(rng, [NAVY])])),
            pane=1.5,
            fill=0.92,
        )
    return roof


def motor_yacht(builder: Builder, rng: np.random.Generator) -> Hull:
    length = rng.uniform(7.5, 24)
    hull = Hull(
        length,
        beam=1.3 + 0.2 * length,
        freeboard=0.4 + 0.075 * length,
        sheer=rng.uniform(0.25, 0.6),
        rake=rng.uniform(0.6, 1.3),
        transom=0.9,
        counter=-0.3,
    )
    white, rake = white_paint(rng), rng.uniform(0.4, 1.6)
    paint_hull(builder, rng, hull, [WHITE] * 5 + [NAVY], one_of(rng, [white, timber(rng)]), 0.95)
    hull.mark(builder, row(0.4, 0.75, 0.5, 0.62, 4, 0.4), GLASS)
    roof = _yacht_decks(builder, rng, hull, rake, white)
    mast(builder, np.array([0.35 * length, 0, roof]), 0.12 * length, white)
    hull.railing(builder, 0.35, 0.65, STEEL)
    if rng.random() < 0.4:
        hull.fenders(builder, 3, 0.6, paint(rng, [WHITE, NAVY]))
    flag(builder, rng, hull.centre(0.02), 0.6)
    return hull


def narrowboat(builder: Builder, rng: np.random.Generator) -> Hull:
    hull = Hull(
        length=rng.uniform(9, 19),
        beam=rng.uniform(2.1, 3.2),
        freeboard=rng.uniform(0.55, 0.75),
        sheer=0.45,
        rake=0.6,
        transom=0.55,
        entry=0.2,
        bilge=0.03,
    )
    paint_hull(builder, rng, hull, [BLACK], timber(rng), 0.9)
    walls = paint(rng, [GREEN, NAVY, MAROON, RED, BLUE], texture=0.2)
    roof = hull.deckhouse(
        builder,
        (0.12, 0.82),
        hull.freeboard,
        height=1.1,
        width=0.9,
        rake=0.1,
        finish=(walls, paint(rng, [CREAM, GREY, MAROON])),
        pane=2.0,
        fill=0.45,
    )
    funnel(builder, np.array([rng.uniform(0.3, 0.7) * hull.length, 0.4, roof]), (0.16, 0.16, 0.5), 0.0, [SOOT, STEEL])
    builder.tube(hull.centre(0.01) + np.array([[0, 0, 0], [0, 0, 0.7], [0.9, 0, 0.95]]), 0.03, STEEL, sides=4)
    return hull
