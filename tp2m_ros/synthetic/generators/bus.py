"""Buses and coaches, with one deck or two, a flat front or a bonnet."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.coachwork import Decorator, Face, Pair, Shell, add_arch_trim, left_and_right
from tp2m_ros.synthetic.generators.palette import CHROME, WHITE, Rgb, one_of, weighted
from tp2m_ros.synthetic.generators.vehicle_materials import (
    ALLOY,
    AMBER,
    BRIGHT_COLOURS,
    CREAM,
    HEADLAMP,
    IRON,
    PLASTIC,
    RED,
    REFLECTOR,
    SHADOW,
    TAIL_LAMP,
    WHITE_PLATE,
    YELLOW_PLATE,
    backlit,
    glass,
    paint,
)
from tp2m_ros.synthetic.generators.wheels import Wheel, add_car_wheel
from tp2m_ros.synthetic.shape import Material, Shape

_LIVERIES = (*BRIGHT_COLOURS, *[WHITE] * 6, (0.1, 0.3, 0.18), (0.7, 0.71, 0.73), (0.4, 0.08, 0.1))
_SCHOOL_YELLOW = ((0.95, 0.66, 0.08),)
_SIGN_LETTERS = Material((0.95, 0.78, 0.2), recolour=0.15, texture=0.0, glow=0.7)
_ADVERT = Material((0.75, 0.72, 0.68), gloss=0.4, recolour=0.9, texture=0.9)


@dataclass(frozen=True)
class _Style:
    share: int
    """How common it is."""
    lengths: tuple[float, float]
    height: float
    sill: float
    decks: tuple[tuple[float, float], ...]
    """Foot and top of each row of side windows."""
    windscreen: tuple[float, float]
    """Its foot and top."""
    overhangs: tuple[float, float]
    """In metres at the front, and as a share of the length at the back."""
    rake: tuple[float, float] = (0.05, 0.35)
    """The range of how far the roof's front edge lies behind the bumper."""
    width: float = 2.52
    wheel_radius: float = 0.49
    bonnet: tuple[float, float] | None = None
    """Its length and height."""
    doors: int = 1
    is_old: bool = False
    """Framed windows, a domed roof and round lamps."""
    has_sign: bool = True
    colours: tuple[Rgb, ...] = _LIVERIES


_DOUBLE_DECK = ((1.4, 2.3), (3.15, 3.95))
_SCHOOL = _Style(
    7, (7.5, 11.8), 3.05, 0.62, ((1.85, 2.5),), (1.75, 2.5), (0.95, 0.3), (0.1, 0.2), 2.4, 0.5, (1.45, 1.7), 1, True
)
_STYLES = {
    "city": _Style(24, (10, 12.6), 3.0, 0.3, ((1.3, 2.45),), (1.05, 2.5), (2.6, 0.28), doors=2),
    "midi": _Style(7, (7.8, 10), 2.85, 0.3, ((1.25, 2.3),), (1.05, 2.35), (2.1, 0.28), (0.15, 0.5), 2.4, 0.42),
    "long city": _Style(2, (14, 18), 3.05, 0.3, ((1.3, 2.45),), (1.05, 2.5), (2.65, 0.2), doors=3),
    "coach": _Style(18, (11, 13.5), 3.55, 0.35, ((2.1, 3.1),), (1.35, 3.15), (2.6, 0.27), (0.25, 0.7), has_sign=False),
    "double-decker": _Style(
        17, (9.7, 11.5), 4.35, 0.28, _DOUBLE_DECK, (1.1, 2.3), (2.35, 0.26), doors=2, colours=(*_LIVERIES, *[RED] * 10)
    ),
    "half-cab": _Style(
        8,
        (8, 9.2),
        4.38,
        0.35,
        _DOUBLE_DECK,
        (1.6, 2.3),
        (0.85, 0.28),
        (0.2, 0.4),
        2.44,
        0.5,
        (0.5, 1.45),
        0,
        True,
        colours=(*_LIVERIES, *[RED] * 20),
    ),
    "vintage": _Style(12, (8.5, 11.5), 3.0, 0.45, ((1.65, 2.4),), (1.5, 2.4), (1.95, 0.27), (0.15, 0.4), is_old=True),
    "vintage with bonnet": _Style(
        2, (7, 8.5), 2.8, 0.48, ((1.55, 2.2),), (1.55, 2.2), (0.75, 0.28), (0.2, 0.4), 2.3, 0.45, (1.25, 1.45), 1, True
    ),
    "school": replace(_SCHOOL, colours=_SCHOOL_YELLOW),
    "flat school": replace(
        _SCHOOL,
        share=3,
        lengths=(10, 12),
        windscreen=(1.55, 2.5),
        overhangs=(2.1, 0.28),
        bonnet=None,
        colours=_SCHOOL_YELLOW,
    ),
    "minibus": _Style(
        7, (6, 7.8), 2.65, 0.36, ((1.35, 2.1),), (1.3, 2.2), (0.95, 0.27), (0.5, 0.9), 2.1, 0.38, (0.7, 1.25)
    ),
}
_SHARES = {style: style.share for style in _STYLES.values()}


@dataclass(frozen=True)
class _Bus:
    """One bus's dimensions and finish. The nose is at x = 0."""

    style: _Style
    length: float
    body: Shell
    nose: Shell
    """The bonnet, or else the body."""
    paint: Material
    accent: Material
    glass: Material
    kerb_side: int
    """The sign of y on the side with the doors."""

    def level(self, z: ArrayLike, shell: Shell | None = None) -> Array:
        """The level, on the body unless told, of heights above the road."""
        shell = shell or self.body
        return np.asarray(np.clip(np.subtract(z, shell.sill_z) / (shell.top_xz[-1, 1] - shell.sill_z), 0, 1))

    def band(self, heights: ArrayLike, shell: Shell | None = None) -> tuple[float, float]:
        """The levels of a pair of heights."""
        low, high = self.level(heights, shell)
        return float(low), float(high)

    @property
    def side_span(self) -> tuple[float, float]:
        """The back and front x of the flat part of the side."""
        return self.body.back_x[-2] + self.body.corner_depths[1], self.body.front_x[1] - self.body.corner_depths[0]


def _shape_body(rng: np.random.Generator, style: _Style, length: float) -> Shell:
    dome = rng.uniform(0.25, 0.42) if style.is_old else rng.uniform(0.08, 0.22)
    eaves = style.height - (0.18 if style.is_old else 0.06)
    heights = np.array(
        [style.sill, style.windscreen[0], (style.windscreen[0] + eaves) / 2, eaves - dome, eaves - 0.35 * dome, eaves]
    )
    rounding = dome * np.array([0, 0, 0, 0, 0.25, 0.8])
    lean = np.array([0, 0, rng.uniform(0.25, 0.45), 0.88, 0.96, 1])
    arch = style.wheel_radius + rng.uniform(0.06, 0.11)
    axles = [-style.overhangs[0] * rng.uniform(0.92, 1.06), length * (style.overhangs[1] * rng.uniform(0.9, 1.08) - 1)]
    if length > 14:
        axles.insert(1, float(np.mean(axles)))
    elif length > 12.5 or (style.height > 4 and length > 11.2):
        axles.insert(1, axles[1] + 2.1 * arch)
    return Shell(
        levels=(heights - style.sill) / (eaves - style.sill),
        front_x=-(style.bonnet[0] if style.bonnet else 0) - rng.uniform(*style.rake) * lean - rounding,
        back_x=rng.uniform(0, 0.25) * lean + rounding - length,
        half_width=style.width / 2 - rng.uniform(0.01, 0.09) * lean - rounding,
        sill_z=style.sill,
        top_xz=np.array([(-length, eaves), (0, eaves)]),
        corner_depths=(rng.uniform(0.15, 0.45), rng.uniform(0.12, 0.4 if style.is_old else 0.25)),
        squareness=rng.uniform(2.8, 4),
        crown=style.height - eaves,
        arches=tuple((x, style.wheel_radius, arch) for x in axles),
    )


def _shape_bonnet(rng: np.random.Generator, body: Shell, length: float, height: float) -> Shell:
    narrowing = rng.uniform(0.2, 0.5) * body.half_width[0] * length / 1.45
    return Shell(
        levels=np.array([0, 0.55, 0.68, 0.9, 1]),
        front_x=np.array([0, -0.02, -0.04, -0.08, -0.16]),
        back_x=np.full(5, -length - 0.9),
        half_width=body.half_width[0] - 0.04 - narrowing * np.array([0, 0.05, 0.8, 1, 1.2]),
        sill_z=body.sill_z,
        top_xz=np.array([(-length, height), (0, height - rng.uniform(0.05, 0.22))]),
        corner_depths=(0.16, 0.05),
        squareness=3.0,
        arches=body.arches[:1],
    )


def _design(rng: np.random.Generator) -> _Bus:
    style = weighted(rng, _SHARES)
    tall = rng.uniform(0.96, 1.05)
    style = replace(
        style,
        height=style.height * tall,
        width=style.width * rng.uniform(0.97, 1.02),
        decks=tuple((foot * tall + rng.normal(0, 0.06), top * tall) for foot, top in style.decks),
        windscreen=(style.windscreen[0] * tall + rng.uniform(0, 0.15), style.windscreen[1] * tall),
    )
    length = rng.uniform(*style.lengths)
    body = _shape_body(rng, style, length)
    return _Bus(
        style=style,
        length=length,
        body=body,
        nose=_shape_bonnet(rng, body, *style.bonnet) if style.bonnet else body,
        paint=paint(rng, style.colours, texture=0.1),
        accent=PLASTIC if style.colours == _SCHOOL_YELLOW else paint(rng, (*_LIVERIES, CREAM), texture=0.1),
        glass=glass(rng, 0.3),
        kerb_side=one_of(rng, (1, -1)),
    )


def _add_band(builder: Builder, bus: _Bus, heights: ArrayLike, material: Material) -> None:
    """A colour all the way round."""
    low, high = bus.level(heights)
    for face, span in ((Face.FRONT, (0, 1)), (Face.SIDE, (-bus.length, 0)), (Face.BACK, (0, 1))):
        Decorator(builder, bus.body, face).patch(span, low, high, material)


def _add_livery(rng: np.random.Generator, builder: Builder, bus: _Bus) -> None:
    side = Decorator(builder, bus.body, Face.SIDE)
    waist, head = bus.style.decks[0]
    back, front = bus.side_span
    if bus.accent == PLASTIC:
        ribs = waist - np.array([0.12, 0.45, 0.72])
        side.tiles(back, front, bus.level(ribs), bus.level(ribs + 0.06), PLASTIC, layer=1)
    elif rng.random() < 0.8:
        stripe = rng.uniform(0.1, 0.4)
        bands = ((0, rng.uniform(0.65, waist)), (waist - 0.1 - stripe, waist - 0.1), (waist - 0.05, head + stripe))
        _add_band(builder, bus, one_of(rng, bands), bus.accent)
    if not bus.style.is_old and rng.random() < 0.5:
        swoosh = np.interp(np.linspace(0, 3, 9), range(4), rng.uniform(0.5, waist + 0.3, 4))
        thickness = rng.uniform(0.15, 0.9) * np.linspace(0.1, 1, 9)[:: one_of(rng, (1, -1))]
        side.patch((back, front), bus.level(swoosh), bus.level(swoosh + thickness), paint(rng, _LIVERIES), layer=2)
    (front_axle, _, arch), (back_axle, _, _) = bus.body.arches[:2]
    free = np.array([back_axle + arch + 0.1, front_axle - arch - 0.1])
    seams = np.arange(free[0], free[1], rng.uniform(1, 1.5))
    side.tiles(seams, seams + 0.015, 0, bus.level(waist - 0.5), SHADOW, layer=3)
    side.tiles(seams + 0.3, seams + 0.4, *bus.band(bus.style.sill + np.array([0.2, 0.25])), AMBER, layer=3)
    if len(bus.style.decks) == 2 and rng.random() < 0.75:
        poster = (back + rng.uniform(0.5, 2), front - rng.uniform(1, 2.5))
        levels = bus.band([head + 0.14, bus.style.decks[1][0] - 0.12])
        side.patch(poster, *levels, _ADVERT, layer=3)
        side.lettering(rng, np.add(poster, (0.5, -0.5)), np.add(levels, (0.03, -0.03)), 14, paint(rng))
    elif rng.random() < 0.3:
        side.patch(free, *bus.band([bus.style.sill + 0.25, waist - 0.12]), _ADVERT, layer=3)
    if rng.random() < 0.7:
        span = free + rng.uniform(0, 0.3, 2) * np.diff(free) * (1, -1)
        letters = bus.level([waist - 0.18 - rng.uniform(0.15, 0.4), waist - 0.18])
        side.lettering(rng, span, letters, int(rng.integers(6, 15)), one_of(rng, (PLASTIC, paint(rng))))
    if not bus.style.bonnet:
        _add_louvres(replace(side, sides=(-bus.kerb_side,)), (back + 0.2, back + 1.1), bus.level([0.7, 1.2]))


def _add_louvres(face: Decorator, span: tuple[float, float], levels: Pair, material: Material = SHADOW) -> None:
    slats, pitch = np.linspace(levels[0], levels[1], 6, endpoint=False, retstep=True)
    ends = np.linspace(*span, 3)[:, None]
    face.tiles(ends[:-1], ends[1:], slats, slats + 0.55 * pitch, material, layer=4)


def _add_side_windows(rng: np.random.Generator, builder: Builder, bus: _Bus) -> None:
    side = Decorator(builder, bus.body, Face.SIDE)
    back, front = bus.side_span
    is_framed = bus.style.is_old or rng.random() < 0.3
    pitch = rng.uniform(0.7, 1.2) if bus.style.is_old else rng.uniform(1.2, 1.8)
    inside = backlit(rng, bus.glass)
    has_vents, is_see_through = rng.random() < 0.6, rng.random() < 0.65
    for deck, (foot, top) in enumerate(bus.style.decks):
        start = back + (0.15 if deck or bus.style.is_old else rng.uniform(0.15, 1.2))
        low, high = bus.level([foot, top])
        side.patch((start, front), low, high, bus.glass, layer=3)
        posts = np.linspace(start, front, round((front - start) / pitch) + 1)[:-1]
        if is_see_through:
            # Daylight through the far windows, with the seats dark against it.
            side.tiles(posts[:-1] + 0.25, posts[1:] - 0.1, *bus.band([foot + 0.15, top - 0.2]), inside, layer=4)
            seats = np.arange(start + 0.3, front - 1.5, 0.78)
            side.tiles(seats, seats + 0.2, low, bus.level(foot + rng.uniform(0.2, 0.45, len(seats))), PLASTIC, layer=5)
        post = bus.paint if is_framed else PLASTIC
        side.tiles(posts - 0.05, posts + 0.05, low, high, post, layer=6)
        if has_vents:
            side.tiles(start, posts[-1], *bus.band([top - 0.28, top - 0.25]), ALLOY if is_framed else post, layer=6)
    if not bus.style.is_old and not bus.style.bonnet:
        # The driver's window reaches down to the windscreen's foot.
        foot, cab_foot = bus.level([bus.style.decks[0][0] + 0.02, min(bus.style.windscreen[0], bus.style.decks[0][0])])
        side.patch((front - 1.6, front), (foot, cab_foot, cab_foot), foot, bus.glass, layer=3)


def _add_doors(rng: np.random.Generator, builder: Builder, bus: _Bus) -> None:
    side = Decorator(builder, bus.body, Face.SIDE, sides=(bus.kerb_side,))
    back, front = bus.side_span
    (front_axle, _, arch), (back_axle, _, _) = bus.body.arches[:2]
    width = min(rng.uniform(0.8, 1.25), 0.8 if bus.style.bonnet else front - front_axle - arch - 0.15)
    first = min(front_axle - arch, front - 0.4) - width if bus.style.bonnet else front - width - 0.1
    starts = [first, back_axle + arch + rng.uniform(0.2, 1.2), back + 0.5][: bus.style.doors]
    top = min(bus.style.decks[0][1], 2.5)
    glazed_from = bus.style.sill + one_of(rng, (0.15, 0.15, 0.7))
    frame = one_of(rng, (PLASTIC, PLASTIC, bus.paint))
    for start in starts:
        side.patch((start, start + width), 0, bus.level(top + 0.04), frame, layer=7)
        for leaf in (start, start + width / 2):
            side.patch((leaf + 0.06, leaf + width / 2 - 0.06), *bus.band([glazed_from, top - 0.05]), bus.glass, 8)
    if not starts:
        side.patch((back, back + 1.1), 0.01, bus.level(top), SHADOW, layer=7)


def _add_windscreen(rng: np.random.Generator, front: Decorator, bus: _Bus) -> None:
    foot, top = bus.style.windscreen
    half = rng.uniform(0.78, 0.88) if bus.style.is_old else rng.uniform(0.88, 0.97)
    smile = 0 if bus.style.is_old else rng.uniform(0, 0.2)
    lows = foot - smile * np.array([1, 0.85, 0.5, 0])
    has_mask = not bus.style.is_old and rng.random() < 0.6
    border = (rng.uniform(0.05, 0.3), 0.4) if has_mask else (0.04, 0.04)
    front.patch((0, half + 0.03), bus.level(lows - border[0]), np.minimum(bus.level(top + border[1]), 0.98), PLASTIC, 2)
    front.patch((0, half), bus.level(lows), bus.level(top), one_of(rng, (bus.glass, glass(rng, 0.45))), layer=3)
    if bus.style.is_old or rng.random() < 0.3:
        front.patch((0, 0.018), bus.level(lows[0]), bus.level(top), bus.paint if bus.style.is_old else PLASTIC, 5)
    for side in (1, -1):
        wiper = front.shell.locate(
            Face.FRONT, side * np.array([0.5, rng.uniform(0.05, 0.4)]), bus.level([foot - 0.1, foot + 0.55]), 0.04
        )
        front.builder.tube(wiper, 0.015, SHADOW, sides=3)
    driver = replace(front, sides=(-bus.kerb_side,))
    figure = Material((0.3, 0.3, 0.33), gloss=1.0, recolour=0.3, texture=0.0)
    driver.patch((0.26, 0.52), bus.level(foot + 0.05), bus.level(foot + np.array([0.3, 0.45, 0.45, 0.3])), figure, 4)
    driver.tiles(0.35, 0.43, *bus.band([foot + 0.47, foot + 0.66]), figure, layer=5)
    for upper_foot, upper_top in bus.style.decks[1:]:
        front.patch((0.025 * bus.style.is_old, half), *bus.band([upper_foot, upper_top]), bus.glass, layer=3)
    if bus.style.has_sign:
        height = 0.5 if len(bus.style.decks) == 2 else 0.26
        half = rng.uniform(0.35, 0.5) if bus.style.is_old else rng.uniform(0.5, 0.7)
        front.patch((0, half), *bus.band([top + 0.07, top + 0.07 + height]), SHADOW, layer=3)
        letters = WHITE_PLATE if bus.style.is_old else _SIGN_LETTERS
        levels = bus.level(top + 0.07 + height * np.array([0.22, 0.78]))
        driver.lettering(rng, (-0.9 * half, 0.9 * half), levels, int(rng.integers(7, 13)), letters)


def _add_bumper(rng: np.random.Generator, end: Decorator, bus: _Bus) -> None:
    if bus.style.is_old and rng.random() < 0.75:
        path = end.shell.locate(end.face, np.linspace(-1, 1, 11), bus.level(bus.style.sill + 0.08, end.shell), 0.04)
        end.builder.tube(path, 0.12, one_of(rng, (PLASTIC, PLASTIC, CHROME)), sides=4)
    else:
        top = bus.level(bus.style.sill + rng.uniform(0.18, 0.35), end.shell)
        end.patch((0, 1), 0, top, one_of(rng, (PLASTIC, PLASTIC, IRON, bus.accent, bus.paint)), layer=2)
    plate = bus.band(bus.style.sill + rng.uniform(0.08, 0.3) + np.array([0, 0.12]), end.shell)
    end.patch((0, 0.16), *plate, WHITE_PLATE if end.face is Face.FRONT else one_of(rng, (WHITE_PLATE, YELLOW_PLATE)), 5)
    replace(end, sides=(1,)).lettering(rng, (-0.14, 0.14), plate + np.diff(plate) * (0.2, -0.2), 6, PLASTIC)


def _add_nose(rng: np.random.Generator, builder: Builder, bus: _Bus) -> None:
    nose = Decorator(builder, bus.nose, Face.FRONT)
    _add_bumper(rng, nose, bus)
    z = bus.style.sill + rng.uniform(0.36, 0.52)
    middle, half_height = bus.band((z, bus.style.sill + 0.095), bus.nose)
    if bus.style.is_old or rng.random() < 0.35:
        for along in one_of(rng, ((0.62,), (0.5, 0.66))):
            nose.oval((along, middle), (0.08, 1.25 * half_height), one_of(rng, (PLASTIC, IRON)), layer=3)
            nose.oval((along, middle), (0.062, half_height), HEADLAMP, layer=4)
    else:
        slant = rng.uniform(0, 1.5) * half_height * np.array([0, 0.3, 1])
        nose.patch((0.42, 0.86), middle - 1.2 * half_height + slant, middle + half_height + 1.5 * slant, PLASTIC, 3)
        lamp = one_of(rng, (HEADLAMP, HEADLAMP, REFLECTOR))
        nose.patch((0.45, 0.75), middle - 0.8 * half_height + 0.7 * slant, middle + 0.7 * half_height + slant, lamp, 4)
    nose.patch((0.77, 0.85), middle, middle + half_height, AMBER, layer=5)
    if bus.style.bonnet or rng.random() < (0.8 if bus.style.is_old else 0.35):
        top = 0.9 if bus.style.bonnet else float(bus.level(bus.style.windscreen[0] - 0.25))
        levels, half = (middle - half_height, max(top, middle + half_height)), rng.uniform(0.22, 0.4)
        nose.patch((0, half + 0.02), *levels, SHADOW, layer=3)
        _add_louvres(nose, (0, half), levels, one_of(rng, (CHROME, IRON, bus.paint)))
    else:
        nose.oval((0, middle + 1.5 * half_height), (0.05, 0.8 * half_height), CHROME, layer=4)


def _add_back(rng: np.random.Generator, builder: Builder, bus: _Bus) -> None:
    back = Decorator(builder, bus.body, Face.BACK)
    _add_bumper(rng, back, bus)
    waist, head = bus.style.decks[0]
    has_rear_engine = not bus.style.bonnet and rng.random() < 0.85
    foot = min(max(waist, 1.9), head - 0.45) if has_rear_engine else waist
    half = rng.uniform(0.55, 0.78)
    if not has_rear_engine or rng.random() < 0.75:
        back.patch((0, half), *bus.band([foot, head]), bus.glass, layer=3)
    else:
        _add_louvres(back, (0, half), bus.level([foot, head]))
    for upper in bus.style.decks[1:]:
        back.patch((0, half), *bus.band(upper), bus.glass, layer=3)
    if has_rear_engine:
        hatch = bus.band([bus.style.sill + 0.42, foot - 0.35])
        back.patch((0, 0.6), *hatch, SHADOW, layer=2)
        back.patch((0, 0.588), hatch[0] + 0.006, hatch[1] - 0.006, one_of(rng, (bus.paint, bus.paint, _ADVERT)), 3)
        if rng.random() < 0.6:
            _add_louvres(back, (0, 0.45), (sum(hatch) / 2, hatch[1] - 0.01))
    else:
        back.tiles(0.26, 0.275, 0.1, bus.level(head + 0.05), bus.accent, layer=4)
    letters = bus.level([foot - 0.28, foot - 0.12])
    replace(back, sides=(1,)).lettering(rng, (-0.45, 0.45), letters, 10, one_of(rng, (PLASTIC, bus.accent)))
    z, step = bus.style.sill + rng.uniform(0.45, 0.7), rng.uniform(0.14, 0.24)
    for lamp in (TAIL_LAMP, one_of(rng, (TAIL_LAMP, REFLECTOR)), one_of(rng, (TAIL_LAMP, AMBER))):
        low, high = bus.level([z, z + step])
        if bus.style.is_old:
            back.oval((0.7, (low + high) / 2), (0.06, 0.45 * (high - low)), lamp, layer=4)
        else:
            back.patch((0.66, 0.84), low, high, lamp, layer=4)
        z += step
    back.patch((0.6, 0.72), 0.92, 0.945, TAIL_LAMP, layer=4)


def _add_fittings(rng: np.random.Generator, builder: Builder, bus: _Bus) -> None:
    """Mirrors, and what stands on the roof."""
    is_hanging = not bus.style.is_old and rng.random() < 0.55
    z = min(bus.style.windscreen[1], 2.8) - (0.1 if is_hanging else 0.55)
    root = bus.body.locate(Face.FRONT, 0.95, bus.level(z))
    tip = root + ((rng.uniform(0.3, 0.65), 0.22, -0.15) if is_hanging else (0.15, 0.28, 0.1))
    housing = one_of(rng, (PLASTIC, PLASTIC, bus.paint))
    with builder.mirrored():
        builder.tube([root, (root + tip) / 2 + (0.05, 0.03, 0.08), tip], 0.04 if is_hanging else 0.018, housing, 4)
        builder.box(tip - (0, 0, 0.17), (0.09, 0.2, 0.38), housing)
    if len(bus.style.decks) == 1 and not bus.style.is_old and rng.random() < 0.7:
        size = (bus.length * rng.uniform(0.15, 0.3), 0.7 * bus.style.width, rng.uniform(0.3, 0.55))
        builder.blob((-bus.length * rng.uniform(0.3, 0.75), 0, bus.style.height), size, bus.paint, squareness=7)
    for share in rng.uniform(0.3, 0.85, rng.integers(3)):
        builder.box((-bus.length * share, 0, bus.style.height), (0.7, 0.6, 0.08), ALLOY)
    if bus.accent == PLASTIC:
        for face in (Face.FRONT, Face.BACK):
            for along, lamp in ((0.56, AMBER), (0.72, TAIL_LAMP)):
                Decorator(builder, bus.body, face).oval((along, 0.91), (0.06, 0.04), lamp, layer=5)


def _add_wheels(rng: np.random.Generator, builder: Builder, bus: _Bus) -> Array:
    """Returns their outer centres at +y, from the front."""
    radius = bus.style.wheel_radius
    wheel = Wheel(radius, 0.3, 0.6 * radius, one_of(rng, (ALLOY, ALLOY, IRON, bus.paint, CHROME)), 10, 0.1)
    y = bus.style.width / 2 - 0.04
    centres = np.array([(x, y, z) for x, z, _ in bus.body.arches])
    with builder.mirrored():
        add_car_wheel(builder, wheel, centres[0], hub=0.65, dish=-0.06)
        for centre in centres[1:]:
            add_car_wheel(builder, replace(wheel, width=0.55), centre, hub=0.65, dish=0.12)
    for x, z, arch in bus.body.arches:
        builder.box((x, 0, z + 0.2), (1.8 * arch, 2 * (y - 0.55), 2 * z - 0.15), SHADOW)
    if not bus.style.bonnet and rng.random() < 0.5:
        add_arch_trim(builder, bus.body, 0.06, PLASTIC)
    return centres


def generate(rng: np.random.Generator) -> Shape:
    bus, builder = _design(rng), Builder()
    bus.body.add_to(builder, bus.paint, top=one_of(rng, (bus.paint, paint(rng, (WHITE,)))))
    if bus.style.bonnet:
        bus.nose.add_to(builder, bus.paint)
    _add_livery(rng, builder, bus)
    _add_side_windows(rng, builder, bus)
    _add_doors(rng, builder, bus)
    _add_windscreen(rng, Decorator(builder, bus.body, Face.FRONT), bus)
    _add_nose(rng, builder, bus)
    _add_back(rng, builder, bus)
    _add_fittings(rng, builder, bus)
    wheels = _add_wheels(rng, builder, bus)

    corner, eaves = 0.87, bus.body.levels[-2]
    front_and_back = (
        (bus.body.locate(Face.FRONT, corner, eaves), bus.body.locate(Face.BACK, corner, eaves)),
        (bus.nose.locate(Face.FRONT, corner, 0), bus.body.locate(Face.BACK, corner, 0)),
        (wheels[0], wheels[-1]),
    )
    keypoints = [np.vstack([left_and_right(front), left_and_right(back)[::-1]]) for front, back in front_and_back]
    return Shape("bus", builder.solid(), np.vstack(keypoints))
