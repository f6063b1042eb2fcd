"""Vessels as they show above the water, from canoes to cruise ships."""

from collections.abc import Sequence

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators import person
from tp2m_ros.synthetic.generators.hull import PORT_TO_STARBOARD, Hull, flag, funnel, mast
from tp2m_ros.synthetic.generators.palette import Rgb, one_of
from tp2m_ros.synthetic.generators.skins import (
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
    lettering,
    paint,
    rod,
    row,
)
from tp2m_ros.synthetic.shape import Material, Shape, Solid

_CREWED_LENGTH_M = 13.0
_WORKING_COLOURS = (WHITE, BLUE, NAVY, RED, BLACK, GREEN)
_RESCUE_ORANGE = Material(ORANGE, recolour=0.0, texture=0.0)
_UP = np.array([0.0, 0.0, 1.0])


def generate(rng: np.random.Generator) -> Shape:
    small = [_rowing_boat] * 3 + [_canoe, _narrowboat] + [_speedboat] * 3 + [_motor_yacht] * 2 + [_sailing_boat] * 5
    large = [_fishing_boat] * 3 + [_tug, _cargo_ship, _tall_ship, _warship] + [_ferry] * 2 + [_passenger_ship] * 3
    builder = Builder()
    hull = one_of(rng, small + large)(builder, rng)
    crew = _crew(rng, hull) if hull.length < _CREWED_LENGTH_M else None
    return Shape("boat", builder.solid(), hull.keypoints(), load=crew)


def _crew(rng: np.random.Generator, hull: Hull) -> Solid:
    builder = Builder()
    for place in range(rng.integers(1, 3)):
        seat = hull.centre(0.1 + (1.4 * place + rng.uniform(0.1, 0.6)) / hull.length, 0.7)
        builder.include(person.seated(rng, seat + np.array([0, rng.uniform(-0.15, 0.15) * hull.beam, 0]), 0.1))
    return builder.solid()


def _white(rng: np.random.Generator) -> Material:
    return paint(rng, [WHITE], recolour=0.04, texture=0.03)


def _timber(rng: np.random.Generator) -> Material:
    return paint(rng, [BROWN, (0.62, 0.46, 0.28), (0.5, 0.46, 0.4)], recolour=0.05, texture=0.4, gloss=0.2)


def _paint_hull(
    builder: Builder, rng: np.random.Generator, hull: Hull, colours: Sequence[Rgb], deck: Material, floor: float
) -> None:
    side, trim = paint(rng, colours), paint(rng, (WHITE, WHITE, *BOLD), recolour=0.3)
    stripe = rng.uniform(0.6, 0.82)
    bands = [(rng.uniform(0.06, 0.22), paint(rng, [MAROON, RED, BLACK, NAVY, BLUE], recolour=0.05)), (stripe, side)]
    bands += [
        (stripe + rng.uniform(0.05, 0.13), one_of(rng, [side, trim])),
        (1.0, one_of(rng, [side, side, trim, _white(rng)])),
    ]
    hull.build(builder, bands, deck, floor)
    if rng.random() < 0.6:
        letters = int(rng.integers(3, 8))
        start = 0.88 - min(0.3, 0.16 * letters * hull.freeboard / hull.length)
        hull.mark(
            builder,
            lettering(rng, start, 0.88, stripe - 0.2, stripe - 0.04, letters),
            SOOT if sum(side.rgb) > 1.5 else _white(rng),
        )


def _outboard(builder: Builder, rng: np.random.Generator, hull: Hull) -> None:
    cowl = paint(rng, [BLACK, BLACK, GREY, WHITE], recolour=0.0)
    builder.blob(hull.centre(0, 1, 0.2) - np.array([0.15, 0, 0]), (0.55, 0.36, 0.45), cowl, 3.5)
    builder.box((-0.12, 0, 0.6 * hull.freeboard), (0.26, 0.1, 1.2 * hull.freeboard), cowl)


def _thwarts(builder: Builder, hull: Hull, places: Sequence[float], material: Material) -> None:
    for place in places:
        hull.span(builder, hull.at(place + np.array([-0.13, 0.13]) / hull.length, 0.78) * [1, 0.97, 1], material)


def _rowing_boat(builder: Builder, rng: np.random.Generator) -> Hull:
    length = rng.uniform(3, 6.5)
    hull = Hull(
        length,
        0.7 + length * rng.uniform(0.14, 0.22),
        rng.uniform(0.36, 0.7),
        rng.uniform(0.15, 0.6),
        rng.uniform(0.2, 0.9),
        rng.uniform(0.45, 0.85),
        bilge=rng.uniform(0.2, 0.5),
    )
    wood = _timber(rng)
    _paint_hull(
        builder,
        rng,
        hull,
        (WHITE, BROWN, BROWN, YELLOW, *_WORKING_COLOURS),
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


def _canoe(builder: Builder, rng: np.random.Generator) -> Hull:
    hull = Hull(
        rng.uniform(3.8, 7),
        rng.uniform(0.75, 1.1),
        rng.uniform(0.24, 0.36),
        rng.uniform(0.3, 1.2),
        rng.uniform(0.3, 1.6),
        0.06,
        bilge=0.3,
        counter=0.8,
    )
    shell = paint(rng, [RED, YELLOW, GREEN, ORANGE, BLUE, BROWN], recolour=0.4)
    hull.build(builder, [(1.0, shell)], one_of(rng, [shell, _timber(rng)]), 0.15)
    hull.gunwale(builder, 0.02, SOOT)
    _thwarts(builder, hull, [0.25, 0.7], _timber(rng))
    if rng.random() < 0.5:
        for start, stop in ((0.0, 0.13), (0.5, 1.0)):
            hull.span(builder, hull.at(np.linspace(start, stop, 7), 1.0), shell)
    return hull


def _speedboat(builder: Builder, rng: np.random.Generator) -> Hull:
    length = rng.uniform(4.5, 9)
    hull = Hull(
        length,
        1.2 + 0.17 * length,
        length * rng.uniform(0.09, 0.13),
        rng.uniform(0.1, 0.4),
        rng.uniform(0.9, 1.6),
        0.92,
        counter=-0.2,
    )
    white, dash = _white(rng), rng.uniform(0.52, 0.66)
    _paint_hull(builder, rng, hull, (WHITE,) * 6 + _WORKING_COLOURS, white, 0.4)
    if rng.random() < 0.25:
        with builder.mirrored():
            builder.tube(hull.at(np.linspace(0, 1, 12), 0.8), 0.26, paint(rng, [GREY, ORANGE, BLACK], gloss=0.2))
        builder.box(hull.centre(0.45), (0.7, 0.7, 1.1), white)
    else:
        edge = hull.at(np.linspace(dash, 1, 7), 1.0)
        builder.sheet([edge, edge * [1, 0, 1] + edge[:, 1:2] * 0.2 * _UP, edge * PORT_TO_STARBOARD], white)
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
    top = foot + arc * [0.6, 0.88, 1] + height * _UP
    builder.sheet([foot + arc, top], GLASS)
    builder.tube(top, 0.025, STEEL, sides=4)


def _awning(builder: Builder, hull: Hull, extent: tuple[float, float], height: float, cloth: Material) -> None:
    feet = hull.at(np.linspace(*extent, 4), 1.0)
    edge = feet * [1, 0.92, 1] + height * _UP
    with builder.mirrored():
        builder.sheet([edge - 0.1 * _UP, edge, edge * [1, 0, 1] + 0.18 * _UP], cloth)
        for foot, top in zip(feet, edge, strict=True):
            rod(builder, foot, top, 0.022, STEEL)


def _motor_yacht(builder: Builder, rng: np.random.Generator) -> Hull:
    length = rng.uniform(7.5, 24)
    hull = Hull(
        length,
        1.3 + 0.2 * length,
        0.4 + 0.075 * length,
        rng.uniform(0.25, 0.6),
        rng.uniform(0.6, 1.3),
        0.9,
        counter=-0.3,
    )
    white, rake = _white(rng), rng.uniform(0.4, 1.6)
    _paint_hull(builder, rng, hull, [WHITE] * 5 + [NAVY], one_of(rng, [white, _timber(rng)]), 0.95)
    hull.mark(builder, row(0.4, 0.75, 0.5, 0.62, 4, 0.4), GLASS)
    hull.deckhouse(builder, (0.5, 0.86), hull.freeboard, 0.35 + 0.03 * length, 0.8, 2.0, (white, white), 1.2, 0.5)
    roof = hull.deckhouse(
        builder,
        (rng.uniform(0.15, 0.28), rng.uniform(0.62, 0.74)),
        hull.freeboard,
        1.1 + 0.045 * length,
        0.82,
        rake,
        (white, white),
        1.4,
        0.9,
    )
    if length > 11 and rng.random() < 0.8:
        roof = hull.deckhouse(
            builder,
            (0.26, 0.52),
            roof,
            rng.uniform(0.9, 1.8),
            0.66,
            rake,
            (white, one_of(rng, [white, paint(rng, [NAVY])])),
            1.5,
            0.92,
        )
    mast(builder, np.array([0.35 * length, 0, roof]), 0.12 * length, white)
    hull.railing(builder, 0.35, 0.65, STEEL)
    if rng.random() < 0.4:
        hull.fenders(builder, 3, 0.6, paint(rng, [WHITE, NAVY]))
    flag(builder, rng, hull.centre(0.02), 0.6)
    return hull


def _narrowboat(builder: Builder, rng: np.random.Generator) -> Hull:
    hull = Hull(
        rng.uniform(9, 19), rng.uniform(2.1, 3.2), rng.uniform(0.55, 0.75), 0.45, 0.6, 0.55, entry=0.2, bilge=0.03
    )
    _paint_hull(builder, rng, hull, [BLACK], _timber(rng), 0.9)
    walls = paint(rng, [GREEN, NAVY, MAROON, RED, BLUE], texture=0.2)
    roof = hull.deckhouse(
        builder, (0.12, 0.82), hull.freeboard, 1.1, 0.9, 0.1, (walls, paint(rng, [CREAM, GREY, MAROON])), 2.0, 0.45
    )
    funnel(builder, np.array([rng.uniform(0.3, 0.7) * hull.length, 0.4, roof]), (0.16, 0.16, 0.5), 0.0, [SOOT, STEEL])
    builder.tube(hull.centre(0.01) + np.array([[0, 0, 0], [0, 0, 0.7], [0.9, 0, 0.95]]), 0.03, STEEL, sides=4)
    return hull


def _sail(builder: Builder, corners: Sequence[Array], belly: float, cloth: Material, band: Material) -> None:
    """A sail through its tack, clew, peak and throat, blown out along y by `belly`."""
    tack, clew, peak, throat = corners
    up, aft = np.meshgrid(np.linspace(0, 1, 8), np.linspace(0, 1, 6), indexing="ij")
    u, a = up[..., None], aft[..., None]
    grid = (1 - u) * (tack + a * (clew - tack)) + u * (throat + a * (peak - throat))
    grid += a * np.sin(np.pi * u) * 0.1 * (clew - tack)
    grid[..., 1] += belly * (np.sin(np.pi * aft) * np.sin(0.6 + 2.5 * up) + 0.6 * aft * np.sin(np.pi * up))
    for rows, material in ((slice(0, 4), cloth), (slice(3, 5), band), (slice(4, 8), cloth)):
        builder.sheet(grid[rows], material)


def _rig(
    builder: Builder,
    rng: np.random.Generator,
    hull: Hull,
    place: float,
    height: float,
    boom: float,
    wind: float,
    cloth: Material | None,
    spar: Material,
) -> Array:
    """A mast with its shrouds, boom and sail, furled without `cloth`. Returns the masthead."""
    foot = hull.centre(place)
    head, tack = foot + height * _UP, foot + (0.5 + 0.06 * hull.length) * _UP
    clew = tack + boom * np.array([-np.cos(wind), np.sin(wind), 0.04])
    thickness = 0.007 * hull.length + 0.01
    builder.tube([foot, head], [thickness, 0.7 * thickness], spar, sides=6)
    rod(builder, tack, clew, 0.8 * thickness, spar)
    with builder.mirrored():
        spreader = foot + np.array([0, 0.3 * hull.beam, 0.58 * height])
        for end in (head, hull.at(place - 0.02, 1.0), spreader * [1, 0, 1]):
            rod(builder, spreader, end, 0.2 * thickness, STEEL)
    if cloth is None:
        builder.tube(
            np.linspace(tack, clew, 3) + 0.15 * _UP,
            np.multiply([3, 2.2, 1.2], thickness),
            paint(rng, [NAVY, BLUE, WHITE, MAROON], gloss=0.0),
            6,
        )
        return head
    gaff = spar is not STEEL and rng.random() < 0.6
    peak, throat = (
        (head + 0.6 * (clew - tack), head - 0.25 * height * _UP) if gaff else (head + 0.04 * (clew - tack), head)
    )
    _sail(
        builder,
        [tack, clew, peak, throat],
        0.12 * boom * np.sign(wind),
        cloth,
        cloth if rng.random() < 0.8 else paint(rng, BOLD),
    )
    return head


def _sailing_boat(builder: Builder, rng: np.random.Generator) -> Hull:
    length = rng.uniform(4, 16)
    hull = Hull(
        length,
        0.7 + 0.23 * length,
        0.15 + 0.075 * length,
        rng.uniform(0.1, 0.4),
        rng.uniform(0.3, 1.3),
        rng.uniform(0.5, 0.85),
        0.6,
        0.2,
        rng.uniform(-0.4, 0.9),
    )
    white, spar = _white(rng), one_of(rng, [STEEL, STEEL, _timber(rng)])
    _paint_hull(
        builder,
        rng,
        hull,
        (WHITE,) * 6 + _WORKING_COLOURS,
        one_of(rng, [white, _timber(rng)]),
        0.97 if length > 6 else 0.4,
    )
    if length > 6:
        hull.deckhouse(builder, (0.3, 0.72), hull.freeboard, 0.3 + 0.025 * length, 0.7, 1.5, (white, white), 1.0, 0.6)
        hull.railing(builder, 0.0, 0.55, STEEL)
    cloth = (
        paint(rng, [WHITE] * 7 + [CREAM, CREAM, MAROON, GREY], recolour=0.1, gloss=0.05)
        if rng.random() < 0.62
        else None
    )
    wind = rng.uniform(0.1, 0.7) * rng.choice([-1, 1]) if cloth else 0.0
    head = _rig(
        builder,
        rng,
        hull,
        rng.uniform(0.55, 0.64),
        length * rng.uniform(1.0, 1.35),
        length * rng.uniform(0.36, 0.48),
        wind,
        cloth,
        spar,
    )
    if length > 10 and rng.random() < 0.35:
        _rig(builder, rng, hull, 0.18, 0.75 * length, 0.22 * length, wind, cloth, spar)
    bow = hull.centre(0.99)
    rod(builder, head, bow, 0.003 * length, white)
    rod(builder, head, hull.centre(0), 0.0015 * length, STEEL)
    if cloth and rng.random() < 0.88:
        clew = bow + length * rng.uniform(0.35, 0.5) * np.array([-np.cos(wind), np.sin(wind), 0.15])
        top = bow + (head - bow) * rng.uniform(0.8, 0.98)
        if rng.random() < 0.2:
            spinnaker = paint(rng, BOLD, recolour=0.6, texture=0.3)
            _sail(
                builder,
                [bow + np.array([0.2, 0, 0.1]) * length, clew, top, top],
                0.25 * length * np.sign(wind),
                spinnaker,
                white,
            )
        else:
            _sail(builder, [bow, clew, top, top], 0.06 * length * np.sign(wind), cloth, cloth)
    return hull


def _tall_ship(builder: Builder, rng: np.random.Generator) -> Hull:
    length = rng.uniform(20, 55)
    hull = Hull(
        length, length * rng.uniform(0.18, 0.25), length * rng.uniform(0.06, 0.09), 0.5, 0.9, 0.65, 0.35, counter=0.6
    )
    wood, cloth = _timber(rng), paint(rng, [WHITE, CREAM], recolour=0.03, gloss=0.0) if rng.random() < 0.55 else None
    _paint_hull(builder, rng, hull, [BLACK, BLACK, WHITE, BROWN], wood, 0.8)
    hull.deckhouse(builder, (0.05, 0.2), hull.freeboard, 1.6, 0.8, 0.0, (wood, wood), 1.5, 0.4)
    sprit, square = hull.centre(1) + np.array([0.17, 0, 0.05]) * length, rng.random() < 0.6
    rod(builder, hull.centre(0.95), sprit, 0.007 * length, wood)
    head = hull.centre(0)
    for place in one_of(rng, [(0.36, 0.7), (0.25, 0.5, 0.75)]):
        height, behind = length * rng.uniform(0.62, 0.78), head
        head = _rig(builder, rng, hull, place, height, 0.23 * length, 0.2, None if square else cloth, wood)
        rod(builder, head, behind, 0.0015 * length, SOOT)
        for drop, reach in ((0.08, 0.09), (0.3, 0.13), (0.53, 0.17)) if square else ():
            middle, yard = head - drop * height * _UP, np.array([0.5, 0.87, 0]) * reach * length
            rod(builder, middle - yard, middle + yard, 0.005 * length, wood)
            if cloth:
                foot = middle + np.array([0.03 * length, 0, -0.2 * height])
                _sail(
                    builder,
                    [foot - 1.2 * yard, foot + 1.2 * yard, middle + yard, middle - yard],
                    -0.03 * length,
                    cloth,
                    cloth,
                )
    rod(builder, head, sprit, 0.0015 * length, SOOT)
    if cloth:
        top = sprit + 0.8 * (head - sprit)
        _sail(builder, [sprit, hull.centre(0.88, 1.6), top, top], 0.03 * length, cloth, cloth)
    return hull


def _fishing_boat(builder: Builder, rng: np.random.Generator) -> Hull:
    length = rng.uniform(6, 22)
    hull = Hull(
        length,
        1 + 0.24 * length,
        0.4 + 0.055 * length,
        rng.uniform(0.6, 1.2),
        rng.uniform(0.1, 0.7),
        rng.uniform(0.55, 0.9),
        0.45,
    )
    walls, trim = paint(rng, [WHITE] * 5 + [BROWN, CREAM, BLUE]), paint(rng, (WHITE, *BOLD))
    _paint_hull(builder, rng, hull, _WORKING_COLOURS, _timber(rng), 0.65)
    hull.gunwale(builder, 0.03 + 0.003 * length, trim)
    start, working = one_of(rng, [(0.46, 0.25), (0.46, 0.25), (0.14, 0.65)])
    roof = hull.deckhouse(
        builder,
        (start, start + 0.28),
        hull.freeboard,
        rng.uniform(1.5, 2.1),
        0.7,
        rng.uniform(-0.12, 0.2),
        (walls, trim),
        0.7,
    )
    if length > 15:
        roof = hull.deckhouse(builder, (start + 0.08, start + 0.25), roof, 1.9, 0.55, 0.0, (walls, walls), 0.7)
    mast(builder, np.array([(start + 0.15) * length, 0, roof]), 0.2 * length, walls)
    if rng.random() < 0.75:
        head = hull.centre(working, 1, length * rng.uniform(0.3, 0.55))
        with builder.mirrored():
            rod(builder, hull.at(working, 1.0) * [1, rng.choice([0, 1]), 1], head, 0.006 * length, trim)
            rod(
                builder,
                hull.centre(working),
                hull.at(working - 0.18, 1.0) + rng.uniform(0.2, 0.45) * length * _UP,
                0.004 * length,
                walls,
            )
        for end in (0, 1):
            rod(builder, head, hull.centre(end), 0.0015 * length, SOOT)
    for _ in range(rng.integers(2, 7)):
        place = hull.centre(working + rng.uniform(-0.17, 0.15)) + np.array([0, rng.uniform(-0.25, 0.25) * hull.beam, 0])
        builder.box(place, rng.uniform(0.4, 0.5 + 0.05 * length, 3), paint(rng, BOLD, texture=0.4))
    if rng.random() < 0.6:
        hull.fenders(builder, int(rng.integers(2, 6)), 0.65, one_of(rng, [SOOT, _RESCUE_ORANGE]))
    return hull


def _tug(builder: Builder, rng: np.random.Generator) -> Hull:
    length = rng.uniform(15, 32)
    hull = Hull(length, 0.31 * length, 0.065 * length, rng.uniform(0.7, 1.2), 0.3, 0.6, 0.35, counter=0.6)
    walls = paint(rng, [WHITE, WHITE, CREAM, RED, ORANGE])
    _paint_hull(builder, rng, hull, [BLACK, BLACK, RED, NAVY], paint(rng, [GREEN, MAROON, GREY]), 0.7)
    hull.gunwale(builder, 0.01 * length, SOOT, 0.9)
    hull.fenders(builder, 6, 1.1, SOOT)
    deck = hull.deckhouse(builder, (0.35, 0.78), hull.freeboard, 2.3, 0.7, 0.1, (walls, walls), 2.0, 0.25)
    roof = hull.deckhouse(builder, (0.54, 0.72), deck, 2.4, 0.5, -0.1, (walls, walls), 0.9, 0.8)
    mast(builder, np.array([0.6 * length, 0, roof]), 0.22 * length, walls)
    funnel(
        builder, np.array([0.44 * length, 0, deck]), (1.8, 1.4, rng.uniform(2, 3.5)), 0.08, [paint(rng, BOLD), walls]
    )
    return hull


def _ferry(builder: Builder, rng: np.random.Generator) -> Hull:
    length = rng.uniform(14, 45)
    hull = Hull(
        length,
        2 + length * rng.uniform(0.13, 0.2),
        0.6 + 0.035 * length,
        rng.uniform(0.2, 0.7),
        rng.uniform(0.4, 1.2),
        0.85,
        0.35,
    )
    white, trim = _white(rng), paint(rng, (WHITE, WHITE, *BOLD))
    _paint_hull(builder, rng, hull, (WHITE, *_WORKING_COLOURS), paint(rng, [GREY, GREEN]), 0.9)
    roof, rake, front = hull.freeboard, rng.uniform(0, 0.8), rng.uniform(0.76, 0.84)
    for storey in range(rng.integers(1, 2 + int(length / 18))):
        front -= 0.05 * (storey > 0)
        roof = hull.deckhouse(
            builder, (0.06 + 0.08 * storey, front), roof, 2.2, 0.92, rake, (white, trim), 1.4, rng.uniform(0.6, 0.88)
        )
    funnel(
        builder, np.array([0.38 * length, 0, roof]), (0.07 * length, 0.04 * length, 0.07 * length), 0.15, [trim, white]
    )
    roof = hull.deckhouse(builder, (front - 0.22, front - 0.06), roof, 1.9, 0.6, rake / 2, (white, white), 0.9, 0.8)
    mast(builder, np.array([(front - 0.16) * length, 0, roof]), 0.13 * length, white)
    hull.railing(builder, 0.6, 0.9, white)
    flag(builder, rng, hull.centre(0.01), 1.2)
    return hull


def _passenger_ship(builder: Builder, rng: np.random.Generator) -> Hull:
    length, liner = rng.uniform(70, 220), rng.random() < 0.3
    hull = Hull(
        length,
        length * rng.uniform(0.12, 0.17),
        length * rng.uniform(0.045, 0.065),
        rng.uniform(0.1, 0.35),
        rng.uniform(0.1, 0.6) if liner else rng.uniform(0.8, 1.5),
        0.5 if liner else 0.9,
        0.3,
        0.03,
    )
    white, line = _white(rng), [paint(rng, BOLD, recolour=0.4), paint(rng, (WHITE, *BOLD))]
    _paint_hull(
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
            builder, (rear, front), roof, storey, 0.97, 0.5, (white, white), length / 42, one_of(rng, [0.45, 0.7, 0.95])
        )
    builder.box(
        ((front - 0.012) * length, 0, roof - 0.5 * storey), (0.02 * length, 1.08 * hull.beam, 0.4 * storey), GLASS
    )
    mast(builder, np.array([(front - 0.08) * length, 0, roof]), 0.08 * length, white)
    _roof_gear(builder, rng, hull, (rear + 0.05, front - 0.06), roof, white)
    size = (0.04, 0.028, 0.08) if liner else (rng.uniform(0.05, 0.09), 0.04, rng.uniform(0.04, 0.06))
    for place in np.linspace(0.3, 0.62, rng.integers(2, 5)) if liner else [rng.uniform(0.22, 0.42)]:
        funnel(
            builder,
            np.array([place * length, 0, roof]),
            (size[0] * length, size[1] * length, size[2] * length),
            0.15,
            line,
        )
    with builder.mirrored():
        for lifeboat in hull.at(np.linspace(0.28, 0.62, rng.integers(3, 8)), 1.3):
            keel = lifeboat + np.outer([-0.02, -0.012, 0.012, 0.02], [length, 0, 0])
            builder.tube(keel, np.multiply([0.1, 0.42, 0.42, 0.1], storey), white if liner else _RESCUE_ORANGE, sides=5)
    rod(builder, hull.centre(0.92), hull.centre(0.91, 1, length * (0.18 if liner else 0.04)), 0.002 * length, white)
    return hull


def _cargo_ship(builder: Builder, rng: np.random.Generator) -> Hull:
    length = rng.uniform(55, 180)
    hull = Hull(
        length, length * rng.uniform(0.14, 0.17), length * rng.uniform(0.04, 0.065), 0.45, 0.8, 0.8, 0.22, 0.03, 0.5
    )
    white, deck = _white(rng), paint(rng, [MAROON, GREEN, GREY])
    _paint_hull(builder, rng, hull, [BLACK, NAVY, RED, BLUE, GREEN, GREY], deck, 0.95)
    roof = hull.freeboard
    for width in [0.85] + [0.7] * int(rng.integers(2, 4)) + [1.0]:
        roof = hull.deckhouse(
            builder,
            (0.1, 0.19),
            roof,
            0.021 * length,
            width,
            0.0,
            (white, white),
            0.018 * length,
            0.9 if width == 1 else 0.3,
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


def _warship(builder: Builder, rng: np.random.Generator) -> Hull:
    length = rng.uniform(40, 140)
    hull = Hull(length, length * rng.uniform(0.11, 0.16), 0.04 * length, rng.uniform(0.5, 0.9), 1.0, 0.75, 0.45)
    grey, storey = paint(rng, [GREY], recolour=0.03, gloss=0.2), 0.026 * length
    _paint_hull(builder, rng, hull, [GREY], grey, 0.98)
    deck = hull.deckhouse(builder, (0.22, 0.7), hull.freeboard, storey, 0.8, 0.1, (grey, grey), 0.04 * length, 0.12)
    roof = hull.deckhouse(builder, (0.54, 0.68), deck, storey, 0.7, 0.2, (grey, grey), 0.015 * length)
    _roof_gear(builder, rng, hull, (0.25, 0.55), deck, grey)
    mast(builder, np.array([0.58 * length, 0, roof]), 0.16 * length, grey)
    mast(builder, np.array([0.32 * length, 0, deck]), 0.13 * length, grey)
    funnel(builder, np.array([0.43 * length, 0, deck]), (0.06 * length, 0.04 * length, 0.06 * length), 0.1, [grey] * 2)
    turret = hull.centre(0.8, 1, 0.01 * length)
    builder.box(turret, np.multiply([0.04, 0.03, 0.022], length), grey)
    rod(builder, turret, turret + np.multiply([0.07, 0, 0.018], length), 0.002 * length, grey)
    return hull
