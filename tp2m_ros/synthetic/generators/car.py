"""Cars: a body, a cabin on it, and the lamps, grille and glass that tell front from back."""

from dataclasses import dataclass, replace

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.coachwork import Decorator, Face, Shell, add_arch_trim, left_and_right
from tp2m_ros.synthetic.generators.palette import CHROME, one_of, weighted
from tp2m_ros.synthetic.generators.vehicle_materials import (
    ALLOY,
    AMBER,
    BRIGHT_COLOURS,
    HEADLAMP,
    IRON,
    PLASTIC,
    REFLECTOR,
    RUBBER,
    SHADOW,
    SOBER_COLOURS,
    TAIL_LAMP,
    WHITE_PLATE,
    YELLOW_PLATE,
    backlit,
    glass,
    paint,
)
from tp2m_ros.synthetic.generators.wheels import Wheel, add_car_wheel
from tp2m_ros.synthetic.shape import Material, Shape


@dataclass(frozen=True)
class _Style:
    share: int
    """How common it is."""
    size: tuple[float, float, float]
    wheel_radius: float
    heights: tuple[float, float, float, float]
    """Of the sill, the nose, the foot of the windscreen and the tail."""
    cabin: tuple[float, float, float, float]
    """Foot and top of the windscreen, then top and foot of the rear window, as shares of the length from the nose."""
    overhangs: tuple[float, float]
    roundness: tuple[float, float] = (0.55, 1.25)
    """The range from which to draw: 0.3 is a box of the 1980s, 1.3 a pebble."""
    windows: int = 2
    classic: float = 0.04
    """Chance of chrome bumpers and round lamps."""
    open_top: bool = False
    load_bed: bool = False
    panelled: float = 0.0
    """Chance of having no windows behind the doors."""


_STYLES = {
    "saloon": _Style(18, (4.6, 1.79, 1.44), 0.32, (0.19, 0.73, 0.94, 1.02), (0.26, 0.43, 0.73, 0.88), (0.88, 1.02)),
    "boxy saloon": _Style(
        7, (4.5, 1.7, 1.39), 0.3, (0.22, 0.72, 0.89, 0.88), (0.29, 0.42, 0.72, 0.83), (0.8, 1.05), (0.25, 0.55), 2, 0.3
    ),
    "hatchback": _Style(20, (4.1, 1.74, 1.47), 0.31, (0.18, 0.74, 0.94, 1.03), (0.23, 0.43, 0.88, 1), (0.83, 0.7)),
    "liftback": _Style(5, (4.45, 1.76, 1.43), 0.315, (0.18, 0.71, 0.92, 1.05), (0.24, 0.43, 0.74, 0.96), (0.9, 0.9)),
    "estate": _Style(
        11, (4.6, 1.77, 1.47), 0.315, (0.18, 0.73, 0.93, 0.99), (0.26, 0.42, 0.91, 1), (0.88, 1.02), (0.4, 1.1), 3
    ),
    "suv": _Style(
        10, (4.55, 1.85, 1.7), 0.365, (0.28, 0.96, 1.12, 1.18), (0.25, 0.41, 0.92, 1), (0.88, 0.95), (0.45, 1.1), 3
    ),
    "off-roader": _Style(
        3, (4.2, 1.76, 1.88), 0.39, (0.4, 1.08, 1.2, 1.2), (0.3, 0.37, 0.98, 1), (0.7, 0.9), (0.2, 0.45), 3, 0.4
    ),
    "people carrier": _Style(
        7,
        (4.5, 1.81, 1.68),
        0.32,
        (0.19, 0.81, 1.03, 1.1),
        (0.17, 0.38, 0.94, 1),
        (0.9, 0.85),
        windows=3,
        panelled=0.12,
    ),
    "van": _Style(
        6,
        (5.0, 1.92, 2.0),
        0.335,
        (0.24, 0.95, 1.2, 1.23),
        (0.14, 0.29, 0.99, 1),
        (0.9, 1.0),
        (0.4, 0.9),
        3,
        panelled=0.55,
    ),
    "high van": _Style(
        2,
        (5.6, 2.0, 2.45),
        0.35,
        (0.28, 1.05, 1.35, 1.38),
        (0.13, 0.3, 1, 1),
        (0.95, 1.2),
        (0.4, 0.8),
        3,
        panelled=0.85,
    ),
    "camper": _Style(
        1, (4.35, 1.75, 1.93), 0.32, (0.28, 1.2, 1.25, 1.25), (0.02, 0.1, 0.97, 1), (1.0, 0.95), (0.5, 0.9), 4, 0.7
    ),
    "pick-up": _Style(
        5,
        (5.3, 1.9, 1.79),
        0.385,
        (0.36, 1.04, 1.2, 1.24),
        (0.24, 0.37, 0.62, 0.65),
        (0.9, 1.2),
        (0.3, 0.8),
        2,
        0.25,
        load_bed=True,
    ),
    "coupe": _Style(
        6, (4.4, 1.8, 1.3), 0.325, (0.15, 0.65, 0.88, 0.96), (0.3, 0.48, 0.68, 0.9), (0.92, 0.9), (0.8, 1.35)
    ),
    "sports": _Style(
        2, (4.35, 1.88, 1.17), 0.325, (0.13, 0.55, 0.83, 0.93), (0.26, 0.46, 0.64, 0.86), (1.0, 0.85), (0.8, 1.35)
    ),
    "convertible": _Style(
        4,
        (4.25, 1.74, 1.29),
        0.31,
        (0.17, 0.67, 0.87, 0.92),
        (0.31, 0.45, 0.68, 0.79),
        (0.82, 0.9),
        classic=0.35,
        open_top=True,
    ),
    "classic": _Style(
        4, (5.1, 1.9, 1.42), 0.335, (0.24, 0.83, 0.94, 0.88), (0.3, 0.41, 0.68, 0.8), (0.85, 1.28), (0.35, 0.9), 2, 1
    ),
    "small classic": _Style(
        3, (3.6, 1.5, 1.43), 0.29, (0.22, 0.72, 0.92, 0.78), (0.27, 0.37, 0.74, 0.92), (0.6, 0.72), (0.7, 1.3), 2, 1
    ),
    "city": _Style(8, (3.5, 1.61, 1.49), 0.285, (0.17, 0.76, 0.95, 1.02), (0.19, 0.41, 0.91, 1), (0.68, 0.54)),
    "two-seater": _Style(1, (2.7, 1.56, 1.54), 0.285, (0.18, 0.8, 0.98, 1.05), (0.16, 0.42, 0.93, 1), (0.48, 0.44)),
}
_SHARES = {style: style.share for style in _STYLES.values()}

_BODY_LEVELS = np.array([0, 0.14, 0.45, 0.53, 0.76, 0.91, 1])
_NOSE_SETBACKS = np.array([0.07, 0.01, 0, 0.02, 0.06, 0.13, 0.24])
_TAIL_SETBACKS = np.array([0.16, 0.04, 0, 0.04, 0.05, 0.07, 0.12])
_BODY_INSETS = np.array([0.05, 0.02, 0, 0, 0.012, 0.045, 0.085])
_CABIN_LEVELS = np.array([0, 0.35, 0.68, 0.9, 1])
_CABIN_LEAN = np.array([0, 0.27, 0.58, 0.83, 1])
_CABIN_SINK_M = 0.03
_GLASS_TOP = 0.93
_TALLEST_GLASS_M = 0.68
_PLATE_HALF_WIDTHS = (0.23, 0.23, 0.14)
"""Two of Europe's long plates to one of America's."""


@dataclass(frozen=True)
class _Car:
    """One car's dimensions and finish. The nose is at x = 0."""

    style: _Style
    body: Shell
    cabin: Shell
    is_classic: bool
    paint: Material
    trim: Material
    plate_half_width: float


def _vary(rng: np.random.Generator, style: _Style) -> _Style:
    long, wide, tall = np.exp(rng.normal(0, (0.04, 0.025, 0.025)))
    length, width, height = style.size
    sill, nose, cowl, tail = np.multiply(style.heights, tall) + rng.normal(0, (0.015, 0.03, 0.015, 0.025))
    foot, header, roof_end, deck = style.cabin + rng.normal(0, 0.011, 4) + rng.normal(0, 0.008)
    return replace(
        style,
        size=(length * long, width * wide, height * tall),
        wheel_radius=style.wheel_radius * tall * rng.uniform(0.95, 1.04),
        heights=(sill, min(nose, cowl - 0.03), cowl, tail),
        cabin=(foot, max(header, foot + 0.04), roof_end, 1 if style.cabin[3] == 1 else deck),
        overhangs=(
            style.overhangs[0] * long * rng.uniform(0.9, 1.08),
            style.overhangs[1] * long * rng.uniform(0.92, 1.08),
        ),
        open_top=style.open_top and rng.random() < 0.7,
    )


def _shape_body(rng: np.random.Generator, style: _Style, roundness: float) -> Shell:
    length, width, _ = style.size
    sill, nose, cowl, tail = style.heights
    foot, _, _, deck = -length * np.array(style.cabin)
    arch = style.wheel_radius + rng.uniform(0.03, 0.065)
    front_room, back_room = np.subtract(style.overhangs, arch + 0.03)
    bonnet = np.array([0, 0.3, 0.6, 0.82, 1])
    bonnet_x = min(foot - 0.2, -0.5) * (1 - bonnet)
    bonnet_z = cowl - (cowl - nose) * bonnet ** rng.uniform(1.8, 2.8)
    boot = [(-length, tail - 0.05 * roundness), (0.35 - length, tail), (-0.65 * length, (cowl + max(tail, cowl)) / 2)]
    front_depth = min(0.14 + 0.26 * roundness, 0.8 * front_room)
    back_depth = max(min(0.1 + 0.2 * roundness, 0.7 * back_room), 0.04)
    well = (0.0, 0.0, 0.0)
    if style.load_bed:
        well = (0.38 - length, deck - 0.08, 0.3)
    elif style.open_top:
        well = (deck + 0.25, foot - 0.42, 0.22)
    nose_slope = min(roundness * rng.uniform(0.6, 1.2), -foot)
    return Shell(
        levels=_BODY_LEVELS,
        front_x=-_NOSE_SETBACKS * nose_slope,
        back_x=_TAIL_SETBACKS * roundness * rng.uniform(0.6, 1.2) - length,
        half_width=width / 2 - _BODY_INSETS * (0.4 + 0.6 * roundness),
        sill_z=sill,
        top_xz=np.vstack([boot, np.stack([bonnet_x, bonnet_z], axis=1)]),
        corner_depths=(front_depth, back_depth),
        squareness=rng.uniform(2.3, 3.2),
        crown=0.02 + 0.04 * roundness,
        arches=tuple((x, style.wheel_radius, arch) for x in (-style.overhangs[0], style.overhangs[1] - length)),
        well=well,
    )


def _shape_cabin(rng: np.random.Generator, style: _Style, body: Shell, roundness: float) -> Shell:
    length, _, height = style.size
    foot, header, roof_end, deck = -length * np.array(style.cabin)
    foot, deck = min(foot, body.front_x[-1]), max(deck, body.back_x[-1])
    roof_end = max(roof_end, deck + 0.06)
    sill = min(style.heights[2], float(body.top_z(deck))) - _CABIN_SINK_M
    crown = 0.022 + 0.016 * roundness
    roof = np.linspace(-1, 1, 9)
    droop = roundness * np.where(roof < 0, rng.uniform(0.04, 0.1), rng.uniform(0.06, 0.1)) * np.abs(roof) ** 2.5
    tumblehome = rng.uniform(0.08, 0.13) + 0.1 * roundness
    return Shell(
        levels=_CABIN_LEVELS,
        front_x=foot + (header - foot) * _CABIN_LEAN,
        back_x=deck + (roof_end - deck) * _CABIN_LEAN,
        half_width=body.half_width[-1] + 0.005 - tumblehome * np.array([0, 0.22, 0.5, 0.75, 1]),
        sill_z=sill,
        top_xz=np.stack([np.linspace(roof_end, header, len(roof)), height - crown - droop], axis=1),
        corner_depths=(0.1 + 0.14 * roundness, body.corner_depths[1] * (0.5 if style.load_bed else 1)),
        squareness=body.squareness,
        crown=crown,
    )


def _add_plate(rng: np.random.Generator, end: Decorator, car: _Car, level: float, material: Material) -> None:
    half = car.plate_half_width
    height = (0.11 if half > 0.2 else 0.15) / (
        float(car.body.top_z(0 if end.face is Face.FRONT else -9)) - car.body.sill_z
    )
    end.patch((0, half), level, level + height, material, layer=4)
    text = (level + 0.2 * height, level + 0.8 * height)
    replace(end, sides=(1,)).lettering(rng, (-0.85 * half, 0.9 * half), text, 7, PLASTIC)


def _add_bumper(end: Decorator, car: _Car, level: float) -> None:
    if car.is_classic:
        path = car.body.locate(end.face, np.linspace(-1, 1, 11), level, lift=0.03)
        end.builder.tube(path, 0.055, CHROME, sides=6)
    elif car.trim != car.paint:
        end.patch((0, 1), level - 0.16, level + 0.14, car.trim)


def _add_headlamps(rng: np.random.Generator, front: Decorator, car: _Car, inner: float, levels: Array) -> Array:
    """Returns the middle of the one at +y."""
    low, high = levels
    middle = (low + high) / 2
    if rng.random() < (0.8 if car.is_classic else 0.08):
        centres = one_of(rng, ((0.66,), (0.66,), (0.52, 0.7)))
        for along in centres:
            at = car.body.locate(Face.FRONT, along, middle)
            with front.builder.mirrored(), front.builder.placed(at, (0, np.pi / 2, 0)):
                radius = 0.105 if len(centres) == 1 else 0.08
                front.builder.lathe([(radius, -0.2), (radius, 0.04), (0.8 * radius, 0.045)], CHROME, sides=10)
                front.builder.lathe([(0.85 * radius, 0.045), (0, 0.07)], HEADLAMP, sides=10)
        front.oval((0.72, 0.47), (0.05, 0.04), AMBER, layer=3)
        return car.body.locate(Face.FRONT, np.mean(centres), middle, lift=0.05)
    outer = rng.uniform(0.82, 1)
    sweep = rng.uniform(0, 0.35) * car.body.corner_depths[0]
    lows = low + sweep * np.array([0, -0.1, 0.2, 1.2])
    highs = np.minimum(high + sweep * np.array([-0.8, 0.3, 0.8, 1]), 0.99)
    front.patch((inner - 0.015, min(outer + 0.015, 1)), lows - 0.015, np.minimum(highs + 0.015, 1), PLASTIC)
    front.patch((inner, outer), lows, highs, one_of(rng, (HEADLAMP, REFLECTOR, REFLECTOR)), layer=2)
    along = (inner + outer) / 2
    front.oval((along, middle + 0.02), (0.07, 0.36 * (high - low)), one_of(rng, (HEADLAMP, HEADLAMP, IRON)), layer=3)
    if rng.random() < 0.4:
        front.patch((outer - 0.1, outer), lows[2:], highs[2:], AMBER, layer=4)
    return car.body.locate(Face.FRONT, along, middle)


def _add_front(rng: np.random.Generator, builder: Builder, car: _Car) -> Array:
    """Returns the middle of the headlamp at +y."""
    front = Decorator(builder, car.body, Face.FRONT)
    levels = np.array([rng.uniform(0.6, 0.7), rng.uniform(0.86, 0.95)])
    half = rng.uniform(0.26, 0.44)
    low, high = one_of(rng, (levels[0], levels[0], levels[0] + 0.1, 0.52, 0.25)), levels[1] - 0.02
    lows = [low, low, low + rng.uniform(0, 0.4) * (high - low)]
    gap = 0.025 if rng.random() < 0.15 else 0
    if car.is_classic or rng.random() < 0.4:
        front.patch((0, half + 0.02), np.subtract(lows, 0.025), high + 0.025, CHROME, layer=1)
    front.patch((gap, half), lows, high, SHADOW, layer=2)
    for level in np.linspace(lows[-1], high, rng.integers(2, 7))[1:-1]:
        slat = CHROME if car.is_classic or half > 0.36 else IRON
        front.tiles((gap, 0.21), (0.21, half), level - 0.01, level + 0.01, slat, layer=3)
    front.tiles(0, 0.035, high - 0.14, high - 0.04, CHROME, layer=4)
    _add_bumper(front, car, 0.34)
    if not car.is_classic:
        top = rng.uniform(0.2, 0.36)
        front.patch((0, rng.uniform(0.35, 0.55)), (0.08, 0.08, 0.11), (top, top, 0.8 * top), SHADOW, layer=2)
        if rng.random() < 0.65:
            front.patch((0.58, 0.8), 0.12, (0.25, top + 0.03), PLASTIC, layer=2)
            front.oval((0.68, 0.2), (0.04, 0.055), one_of(rng, (HEADLAMP, REFLECTOR, SHADOW)), layer=3)
    if rng.random() < 0.85:
        _add_plate(rng, front, car, 0.05 if car.is_classic else rng.uniform(0.22, 0.35), WHITE_PLATE)
    return _add_headlamps(rng, front, car, half + 0.04, levels)


def _add_tail_lamps(rng: np.random.Generator, back: Decorator, car: _Car) -> None:
    is_upright = car.style.load_bed or (car.style.cabin[3] == 1 and rng.random() < 0.55)
    lamp = replace(TAIL_LAMP, rgb=(rng.uniform(0.4, 0.8), 0.04, 0.05))
    if rng.random() < (0.5 if car.is_classic else 0.06):
        for along in one_of(rng, ((0.7,), (0.52, 0.7))):
            back.oval((along, 0.7), (0.065, 0.1), lamp, layer=2)
        return
    inner = rng.uniform(0.62, 0.72) if is_upright else one_of(rng, (0.01, *rng.uniform(0.28, 0.6, 9)))
    low = rng.uniform(0.5, 0.68) if is_upright else rng.uniform(0.62, 0.76)
    high = min(low + (0.42 if is_upright else rng.uniform(0.17, 0.3)), 0.99)
    taper = rng.uniform(0, 0.5) * (high - low)
    back.patch((inner - 0.015, 1), np.subtract((low + taper, low, low), 0.015), min(high + 0.015, 1), PLASTIC)
    back.patch((inner, 1), (low + taper, low, low), high, lamp, layer=2)
    stripe = low + (high - low) * rng.uniform(0.35, 0.7)
    back.patch((inner + 0.04, rng.uniform(0.8, 1)), stripe, stripe + 0.05, one_of(rng, (AMBER, REFLECTOR, HEADLAMP)), 3)
    if not is_upright:
        corner = car.body.back_x[-2] + car.body.corner_depths[1]
        wrap = (corner - 0.1, corner + rng.uniform(0.02, 0.25))
        replace(back, face=Face.SIDE).patch(wrap, (low, low, high - 0.06), high, lamp, layer=2)
    elif not car.style.load_bed and rng.random() < 0.35:
        replace(back, shell=car.cabin).patch((0.8, 0.98), 0, rng.uniform(0.3, 0.8), lamp, layer=3)


def _add_back(rng: np.random.Generator, builder: Builder, car: _Car) -> None:
    back = Decorator(builder, car.body, Face.BACK)
    _add_bumper(back, car, 0.28)
    _add_tail_lamps(rng, back, car)
    back.patch((0, rng.uniform(0.6, 1)), 0, rng.uniform(0.06, 0.2), PLASTIC, layer=2)
    back.patch((0, 0.62), 0.48, 0.495, SHADOW)
    back.tiles(0.61, 0.618, (0.48, 0.76), (0.76, 0.91), SHADOW, layer=1)
    back.tiles(0, 0.035, 0.85, 0.91, CHROME)
    level = one_of(rng, (0.58, 0.62, 0.58 if car.is_classic else 0.24))
    _add_plate(rng, back, car, level, one_of(rng, (WHITE_PLATE, WHITE_PLATE, YELLOW_PLATE)))
    for side in one_of(rng, ((), (1,), (-1,), (1, -1))):
        at = car.body.locate(Face.BACK, 0.5 * side, 0.04)
        builder.tube(at + np.array([(0.2, 0, 0), (-0.06, 0, 0)]), 0.035, one_of(rng, (CHROME, IRON)), sides=6)
    if car.style.cabin[3] == 1 and car.style.wheel_radius > 0.35 and rng.random() < 0.35:
        with builder.placed(car.body.locate(Face.BACK, rng.uniform(-0.25, 0.25), 0.8), (0, -np.pi / 2, 0)):
            builder.lathe([(0.34, 0), (0.34, 0.17), (0.28, 0.21), (0, 0.22)], one_of(rng, (RUBBER, car.paint)))
    elif car.style.cabin[3] < 0.95 and not car.style.load_bed and rng.random() < 0.15:
        x, y, z = car.body.locate(Face.BACK, 0.8, 1)
        builder.box((x + 0.05, 0, z + 0.14), (0.2, 2 * y, 0.025), car.paint)
        with builder.mirrored():
            builder.box((x + 0.08, 0.75 * y, z + 0.06), (0.12, 0.03, 0.15), car.paint)


def _add_sides(rng: np.random.Generator, builder: Builder, car: _Car, door_edges: Array) -> None:
    side = Decorator(builder, car.body, Face.SIDE)
    (front_axle, _, arch), (back_axle, _, _) = car.body.arches
    between_wheels = (back_axle + arch + 0.02, front_axle - arch - 0.02)
    edges = door_edges[:, None]
    side.tiles(edges, edges + 0.012, _BODY_LEVELS[1:-1], _BODY_LEVELS[2:], SHADOW, layer=1)
    side.tiles(edges[1:] + 0.08, edges[1:] + 0.26, 0.8, 0.845, one_of(rng, (PLASTIC, CHROME, car.trim)), layer=3)
    if rng.random() < 0.4:
        level = rng.uniform(0.33, 0.52)
        side.patch(between_wheels, level, level + rng.uniform(0.03, 0.08), CHROME if car.is_classic else PLASTIC, 2)
    if rng.random() < 0.45:
        side.patch(between_wheels, 0, rng.uniform(0.08, 0.22), PLASTIC, layer=2)
    if rng.random() < 0.03 + 0.3 * car.style.panelled:
        side.lettering(rng, between_wheels, (0.55, 0.75), int(rng.integers(5, 12)), paint(rng))
    if rng.random() < 0.7:
        add_arch_trim(builder, car.body, rng.uniform(0.03, 0.07), one_of(rng, (car.paint, car.trim)))
    x, y, _ = car.cabin.locate(Face.SIDE, 0, 0.1)
    size = (0.07, 0.12, 0.09) if car.is_classic else (0.11, 0.2, 0.12 * (car.style.size[2] / 1.45) ** 1.5)
    with (
        builder.mirrored(),
        builder.placed((x - 0.2, y + 0.11, car.style.heights[2] + 0.03 + size[2] / 2), (0, np.pi / 2, 0)),
    ):
        housing = np.array([(0, 0.5), (0.7, 0.3), (1, -0.2), (1, -0.5)])
        ring = np.array([(-1, -0.8), (-1, 0.7), (0, 1), (0.9, 0.7), (1, -0.9), (0, -1.1)]) * (size[2] / 2, size[1] / 2)
        rings = [np.column_stack([ring * scale, np.full(len(ring), depth * size[0])]) for scale, depth in housing]
        builder.loft(rings, CHROME if car.is_classic else one_of(rng, (car.paint, PLASTIC)))
        builder.polygon(rings[-1] * (0.85, 0.85, 1.1), REFLECTOR)


def _glass_top(car: _Car) -> float:
    return min(_GLASS_TOP, _TALLEST_GLASS_M / (car.style.size[2] - car.cabin.sill_z))


def _add_seats_against_daylight(
    rng: np.random.Generator, end: Decorator, pane: Material, levels: tuple[float, float]
) -> None:
    """What shows through the windscreen or the rear window."""
    low, high = levels
    end.patch((0, rng.uniform(0.45, 0.62)), low + 0.3 * (high - low), high, backlit(rng, pane), layer=3)
    seat = replace(pane, rgb=one_of(rng, (PLASTIC.rgb, SHADOW.rgb, IRON.rgb)))
    end.patch((0.14, 0.6), low, low + (high - low) * np.array([0.35, 0.5, 0.5, 0.35]), seat, layer=4)
    end.patch((0.27, 0.46), low, low + (high - low) * np.array([0.75, 0.88, 0.88, 0.75]), seat, layer=4)


def _add_far_windows(rng: np.random.Generator, side: Decorator, car: _Car, pillar: float, pane: Material) -> None:
    """What shows through the front door's window: daylight, and a head restraint against it."""
    top, daylight = 0.82 * _glass_top(car), backlit(rng, pane)
    (back, _, _), (front, _, _) = car.cabin.locate(Face.SIDE, (-np.inf, np.inf), top)
    side.patch((pillar + 0.1, max(front - 0.1, pillar + 0.2)), 0.25, top, daylight, layer=3)
    side.patch((pillar + 0.08, pillar + 0.3), 0.2, top * np.array([0.8, 0.85, 0.45, 0.3]), pane, layer=4)
    if pillar - back > 0.75:
        side.patch((max(back + 0.45, pillar - 0.7), pillar - 0.12), 0.35, top, daylight, layer=3)


def _add_cabin(rng: np.random.Generator, builder: Builder, car: _Car, pillars: Array) -> None:
    cabin, top = car.cabin, _glass_top(car)
    front, back, side, roof = (Decorator(builder, cabin, face) for face in Face)
    hood = PLASTIC if car.style.cabin[3] < 0.9 and rng.random() < 0.06 else car.paint
    cabin.add_to(builder, hood, top=one_of(rng, (*[hood] * 14, paint(rng))))
    pane, frame = glass(rng), CHROME if car.is_classic else PLASTIC
    is_panelled = rng.random() < car.style.panelled
    front.patch((0, 0.9), 0.02, top + 0.05, frame)
    windscreen = one_of(rng, (pane, glass(rng, 0.5)))
    front.patch((0, 0.87), 0.14, top + 0.02, windscreen, layer=2)
    for blade in ((-0.6, -0.05), (0.05, 0.6)):
        builder.tube(cabin.locate(Face.FRONT, np.linspace(*blade, 3), (0.12, 0.17, 0.2), 0.02), 0.012, SHADOW, 3)
    is_see_through = rng.random() < 0.6
    if is_see_through:
        _add_seats_against_daylight(rng, front, windscreen, (0.3, 0.8 * top))
        front.tiles(0, 0.11, 0.76 * top, 0.87 * top, PLASTIC, layer=5)
    rear_foot = (float(car.body.top_z(cabin.back_x[0])) + 0.07 - cabin.sill_z) / (car.style.size[2] - cabin.sill_z)
    if is_panelled:
        back.patch((0, 0.008), 0, 0.95, SHADOW, layer=3)
    if not is_panelled or rng.random() < 0.5:
        half = rng.uniform(0.66, 0.8)
        back.patch((0, half + 0.025), rear_foot - 0.03, top, frame)
        back.patch((0, half), rear_foot, top - 0.03, pane, layer=2)
        if is_see_through:
            _add_seats_against_daylight(rng, back, pane, (rear_foot + 0.05, 0.8 * top))
        back.tiles(0, 0.12, top - 0.02, top + 0.02, TAIL_LAMP, layer=3)
    if car.style.cabin[3] == 1 and rng.random() < 0.6:
        back.patch((0, 0.3), (rear_foot + 0.03, rear_foot + 0.06), rear_foot + 0.09, SHADOW, layer=3)
    _add_side_windows(rng, side, car, pillars[:1] if is_panelled else pillars, pane, is_panelled)
    if is_see_through and not is_panelled:
        _add_far_windows(rng, side, car, pillars[0], pane)
    _add_roof_fittings(rng, roof, car, pane)


def _add_side_windows(
    rng: np.random.Generator, side: Decorator, car: _Car, pillars: Array, pane: Material, is_panelled: bool
) -> None:
    cabin, top = car.cabin, _glass_top(car) - 0.02
    height = car.style.size[2] - cabin.sill_z
    foot, kick = (_CABIN_SINK_M + 0.03) / height, rng.uniform(0, 0.15)
    rear_foot = (float(car.body.top_z(cabin.back_x[0] + 0.4)) + 0.03 - cabin.sill_z) / height
    frame = one_of(rng, (PLASTIC, PLASTIC, CHROME))
    rear_pillar = rng.uniform(0.02, 0.12) if car.style.windows > 2 or car.style.load_bed else rng.uniform(0.08, 0.35)
    for margin, material, layer in ((0.0, frame, 1), (0.025, pane, 2)):
        # A shell with deeper corners has a shorter side, which leaves the pillars standing around the glass.
        depths = (cabin.corner_depths[0] + 0.03 + 2 * margin, cabin.corner_depths[1] + rear_pillar + 2 * margin)
        inner = replace(side, shell=replace(cabin, corner_depths=depths))
        span = (pillars[0] + margin if is_panelled else cabin.back_x[0], cabin.front_x[0])
        lows = np.array([rear_foot + kick, (foot + rear_foot) / 2, (2 * foot + rear_foot) / 3, foot]) + margin
        inner.patch(span, foot + margin if is_panelled else lows, top - margin, material, layer)
    post = one_of(rng, (PLASTIC, PLASTIC, car.paint))
    for x in pillars:
        side.patch((x - 0.05, x + 0.04), foot, top, post, layer=4)


def _add_roof_fittings(rng: np.random.Generator, roof: Decorator, car: _Car, pane: Material) -> None:
    back_x, front_x = car.cabin.back_x[-1] + 0.25, car.cabin.front_x[-1] - 0.3
    if rng.random() < 0.18:
        roof.patch((front_x - 0.42, front_x - 0.02), 0, 0.62, pane)
    if car.style.windows > 2 and rng.random() < 0.55:
        rail = car.cabin.locate(Face.TOP, np.linspace(back_x, front_x, 6), 0.92)
        rail[1:-1, 2] += 0.05
        with roof.builder.mirrored():
            roof.builder.tube(rail, 0.02, one_of(rng, (PLASTIC, ALLOY)), sides=4)
    if rng.random() < 0.05:
        sign = car.cabin.locate(Face.TOP, (back_x + front_x) / 2, 0, lift=0.05)
        roof.builder.box(sign, (0.14, rng.uniform(0.35, 1), 0.12), paint(rng))
    if rng.random() < 0.3:
        foot = car.cabin.locate(Face.TOP, back_x, 0)
        roof.builder.tube([foot, foot + np.array([-0.12, 0, 0.12])], 0.007, PLASTIC, sides=3)


def _add_cockpit(rng: np.random.Generator, builder: Builder, car: _Car) -> None:
    """An open car's windscreen, seats and folded hood."""
    back_x, front_x, _ = car.body.well
    Decorator(builder, car.cabin, Face.FRONT).patch((0, 0.9), 0, _GLASS_TOP, glass(rng, 0.6))
    post = car.cabin.locate(Face.FRONT, 0.9, np.array([0, 0.4, 0.8, _GLASS_TOP]))
    header = car.cabin.locate(Face.FRONT, np.array([0.75, 0.4, 0]), _GLASS_TOP)
    Decorator(builder, car.body, Face.TOP).patch((back_x - 0.25, front_x + 0.2), 0, 0.9, PLASTIC)
    leather = Material(one_of(rng, ((0.1, 0.1, 0.1), (0.6, 0.45, 0.3), (0.45, 0.1, 0.08))), recolour=0.1, texture=0.05)
    belt = car.style.heights[2]
    with builder.mirrored():
        builder.tube(np.vstack([post, header]), 0.028, CHROME if car.is_classic else car.paint, sides=5)
        with builder.placed((front_x - 0.85, 0.36, belt - 0.08), (0, -0.3, 0)):
            builder.blob((0, 0, 0), (0.16, 0.48, 0.5), leather, squareness=4)
            builder.box((0, 0, 0.28), (0.09, 0.22, 0.15), leather)
    with builder.placed((front_x - 0.2, one_of(rng, (-0.36, 0.36)), belt - 0.02), (0, -1.2, 0)):
        builder.lathe([(0.15, 0), (0.17, 0.02), (0.19, 0)], PLASTIC, sides=10)


def _add_wheels(rng: np.random.Generator, builder: Builder, car: _Car) -> Array:
    """Returns the outer centres of the front and the back one at +y."""
    radius = car.style.wheel_radius
    spokes = one_of(rng, (5, 5, 5, 6, 7, 8, 10, 14))
    wheel = Wheel(
        radius=radius,
        width=rng.uniform(0.18, 0.25),
        rim_radius=radius * (rng.uniform(0.55, 0.64) if car.is_classic else rng.uniform(0.6, 0.76)),
        rim=CHROME if car.is_classic else one_of(rng, (*[ALLOY] * 6, CHROME, IRON)),
        spokes=spokes,
        spoke_width=rng.uniform(0.2, 0.42) / spokes,
        sidewall=WHITE_PLATE if car.is_classic and rng.random() < 0.3 else RUBBER,
    )
    hub = 0.8 if car.is_classic else one_of(rng, (0.3, 0.35, 0.4, 0.68))
    y = car.body.half_width.max() - rng.uniform(0, 0.03)
    centres = np.array([(x, y, z) for x, z, _ in car.body.arches])
    steering = rng.normal(0, 0.25) * (rng.random() < 0.3)
    for centre, turn in zip(centres, (steering, 0), strict=True):
        for side in (1, -1):
            with builder.placed(centre * (1, side, 1), (0, 0, turn + np.pi * (side < 0))):
                add_car_wheel(builder, wheel, (0, 0, 0), hub)
    for x, z, arch in car.body.arches:
        builder.box((x, 0, z + 0.1), (2 * arch, 2 * (y - 0.3), 2 * (z + 0.1 - car.body.sill_z)), SHADOW)
    return centres


def _design(rng: np.random.Generator) -> _Car:
    style = _vary(rng, weighted(rng, _SHARES))
    roundness = rng.uniform(*style.roundness)
    body = _shape_body(rng, style, roundness)
    colour = paint(rng, SOBER_COLOURS * 3 + BRIGHT_COLOURS)
    return _Car(
        style=style,
        body=body,
        cabin=_shape_cabin(rng, style, body, roundness),
        is_classic=rng.random() < style.classic,
        paint=colour,
        trim=colour if rng.random() < roundness - 0.1 else one_of(rng, (PLASTIC, PLASTIC, IRON)),
        plate_half_width=one_of(rng, _PLATE_HALF_WIDTHS),
    )


def _pillars(rng: np.random.Generator, car: _Car) -> Array:
    """The x of each pillar between two side windows, from the front."""
    first = car.cabin.front_x[0] - car.cabin.corner_depths[0] - rng.uniform(1.1, 1.3)
    last = car.cabin.back_x[-2] + car.cabin.corner_depths[1]
    pillars = np.linspace(first, last, car.style.windows)[:-1]
    return np.asarray(pillars if first > last + 0.3 else [last + 0.1])


def generate(rng: np.random.Generator) -> Shape:
    car, builder = _design(rng), Builder()
    pillars = _pillars(rng, car)
    car.body.add_to(builder, car.paint)
    if car.style.open_top:
        _add_cockpit(rng, builder, car)
    else:
        _add_cabin(rng, builder, car, pillars)
    if car.style.load_bed and rng.random() < 0.6:
        Decorator(builder, car.body, Face.TOP).patch(car.body.well[:2], 0, 0.88, PLASTIC)
    lamp = _add_front(rng, builder, car)
    _add_back(rng, builder, car)
    (front_axle, _, arch), (back_axle, _, _) = car.body.arches
    door_edges = [front_axle - arch - 0.1, pillars[0]]
    if pillars[0] - back_axle > 0.8 and not car.style.open_top and not car.style.load_bed:
        door_edges.append(max(pillars[0] - 1, back_axle))
    _add_sides(rng, builder, car, np.array(door_edges))
    front_wheel, back_wheel = _add_wheels(rng, builder, car)

    top = _glass_top(car)
    # With the hood down, the rear window's corners lie where it is folded.
    rear_window = car.cabin.locate(Face.BACK, 0.72, 0.15 if car.style.open_top else top)
    keypoints = [
        left_and_right(car.cabin.locate(Face.FRONT, 0.85, top)),
        left_and_right(rear_window)[::-1],
        left_and_right(lamp),
        left_and_right(car.body.locate(Face.BACK, 0.72, 0.97))[::-1],
        left_and_right(front_wheel),
        left_and_right(back_wheel)[::-1],
    ]
    return Shape("car", builder.solid(), np.vstack(keypoints))
