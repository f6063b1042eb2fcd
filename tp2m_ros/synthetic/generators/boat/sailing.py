"""Sailing boats and tall ships, with their sails set or furled."""

from collections.abc import Sequence

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.boat.finish import WORKING_COLOURS, paint_hull, timber, white_paint
from tp2m_ros.synthetic.generators.boat.hull import Hull
from tp2m_ros.synthetic.generators.parts.axes import Z
from tp2m_ros.synthetic.generators.parts.chance import one_of
from tp2m_ros.synthetic.generators.parts.outdoor_materials import (
    BLACK,
    BLUE,
    BOLD,
    BROWN,
    CREAM,
    GREY,
    MAROON,
    NAVY,
    SOOT,
    STEEL,
    WHITE,
    paint,
)
from tp2m_ros.synthetic.generators.parts.skins import rod
from tp2m_ros.synthetic.shape import Material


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
    head, tack = foot + height * Z, foot + (0.5 + 0.06 * hull.length) * Z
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
            np.linspace(tack, clew, 3) + 0.15 * Z,
            np.multiply([3, 2.2, 1.2], thickness),
            paint(rng, [NAVY, BLUE, WHITE, MAROON], gloss=0.0),
            6,
        )
        return head
    gaff = spar is not STEEL and rng.random() < 0.6
    peak, throat = (
        (head + 0.6 * (clew - tack), head - 0.25 * height * Z) if gaff else (head + 0.04 * (clew - tack), head)
    )
    _sail(
        builder,
        [tack, clew, peak, throat],
        0.12 * boom * np.sign(wind),
        cloth,
        cloth if rng.random() < 0.8 else paint(rng, BOLD),
    )
    return head


def _headsail(
    builder: Builder, rng: np.random.Generator, hull: Hull, head: Array, wind: float, cloth: Material, white: Material
) -> None:
    """A jib or a spinnaker, from the bow to near the masthead."""
    bow, length = hull.centre(0.99), hull.length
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


def _yacht_rigging(builder: Builder, rng: np.random.Generator, hull: Hull, spar: Material, white: Material) -> None:
    """A mast or two, their stays, and mostly sails."""
    length = hull.length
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
        place=rng.uniform(0.55, 0.64),
        height=length * rng.uniform(1.0, 1.35),
        boom=length * rng.uniform(0.36, 0.48),
        wind=wind,
        cloth=cloth,
        spar=spar,
    )
    if length > 10 and rng.random() < 0.35:
        _rig(
            builder, rng, hull, place=0.18, height=0.75 * length, boom=0.22 * length, wind=wind, cloth=cloth, spar=spar
        )
    rod(builder, head, hull.centre(0.99), 0.003 * length, white)
    rod(builder, head, hull.centre(0), 0.0015 * length, STEEL)
    if cloth and rng.random() < 0.88:
        _headsail(builder, rng, hull, head, wind, cloth, white)


def sailing_boat(builder: Builder, rng: np.random.Generator) -> Hull:
    length = rng.uniform(4, 16)
    hull = Hull(
        length,
        beam=0.7 + 0.23 * length,
        freeboard=0.15 + 0.075 * length,
        sheer=rng.uniform(0.1, 0.4),
        rake=rng.uniform(0.3, 1.3),
        transom=rng.uniform(0.5, 0.85),
        entry=0.6,
        bilge=0.2,
        counter=rng.uniform(-0.4, 0.9),
    )
    white, spar = white_paint(rng), one_of(rng, [STEEL, STEEL, timber(rng)])
    paint_hull(
        builder,
        rng,
        hull,
        (WHITE,) * 6 + WORKING_COLOURS,
        one_of(rng, [white, timber(rng)]),
        0.97 if length > 6 else 0.4,
    )
    if length > 6:
        hull.deckhouse(
            builder,
            (0.3, 0.72),
            hull.freeboard,
            height=0.3 + 0.025 * length,
            width=0.7,
            rake=1.5,
            finish=(white, white),
            pane=1.0,
            fill=0.6,
        )
        hull.railing(builder, 0.0, 0.55, STEEL)
    _yacht_rigging(builder, rng, hull, spar, white)
    return hull


def tall_ship(builder: Builder, rng: np.random.Generator) -> Hull:
    length = rng.uniform(20, 55)
    hull = Hull(
        length,
        beam=length * rng.uniform(0.18, 0.25),
        freeboard=length * rng.uniform(0.06, 0.09),
        sheer=0.5,
        rake=0.9,
        transom=0.65,
        entry=0.35,
        counter=0.6,
    )
    wood, cloth = timber(rng), paint(rng, [WHITE, CREAM], recolour=0.03, gloss=0.0) if rng.random() < 0.55 else None
    paint_hull(builder, rng, hull, [BLACK, BLACK, WHITE, BROWN], wood, 0.8)
    hull.deckhouse(
        builder, (0.05, 0.2), hull.freeboard, height=1.6, width=0.8, rake=0.0, finish=(wood, wood), pane=1.5, fill=0.4
    )
    sprit, square = hull.centre(1) + np.array([0.17, 0, 0.05]) * length, rng.random() < 0.6
    rod(builder, hull.centre(0.95), sprit, 0.007 * length, wood)
    head = hull.centre(0)
    for place in one_of(rng, [(0.36, 0.7), (0.25, 0.5, 0.75)]):
        height, behind = length * rng.uniform(0.62, 0.78), head
        head = _rig(
            builder, rng, hull, place, height, boom=0.23 * length, wind=0.2, cloth=None if square else cloth, spar=wood
        )
        rod(builder, head, behind, 0.0015 * length, SOOT)
        for drop, reach in ((0.08, 0.09), (0.3, 0.13), (0.53, 0.17)) if square else ():
            middle, yard = head - drop * height * Z, np.array([0.5, 0.87, 0]) * reach * length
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
