"""Motorbikes, from sports machines and cruisers to scooters, each with a rider."""

from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.coachwork import left_and_right
from tp2m_ros.synthetic.generators.palette import BLACK, CHROME, WHITE, one_of, weighted
from tp2m_ros.synthetic.generators.person import rider
from tp2m_ros.synthetic.generators.pods import add_case, add_pod, pod_rings
from tp2m_ros.synthetic.generators.steering import Steering
from tp2m_ros.synthetic.generators.vehicle_materials import (
    ALLOY,
    AMBER,
    BRIGHT_COLOURS,
    HEADLAMP,
    IRON,
    PLASTIC,
    SOBER_COLOURS,
    TAIL_LAMP,
    WHITE_PLATE,
    YELLOW_PLATE,
    glass,
    paint,
)
from tp2m_ros.synthetic.generators.wheels import Wheel, add_cycle_wheel, add_disc, add_mudguard
from tp2m_ros.synthetic.shape import Material, Shape

_UPHOLSTERY = Material((0.08, 0.075, 0.075), gloss=0.3, recolour=0.1, texture=0.02)
_CLEAR_SCREEN = Material((0.5, 0.54, 0.56), gloss=1.0, recolour=0.15, texture=0.5)
_FORK_HALF_WIDTH_M = 0.1
_SWINGARM_HALF_WIDTH_M = 0.14
_AHEAD = np.array([1.0, 0, 0])


class _Build(Enum):
    MODERN = auto()
    """Cast wheels, a high pointed tail, one silencer."""
    CLASSIC = auto()
    """Wire wheels, chrome, deep mudguards, twin shock absorbers."""
    TRAIL = auto()
    """A flat narrow seat and a mudguard high over the front wheel."""
    STEP_THROUGH = auto()


@dataclass(frozen=True)
class _Style:
    share: int
    """How common it is."""
    build: _Build
    wheelbase: float
    wheel_radii: tuple[float, float]
    """Front, then back."""
    back_tyre: float
    rake_deg: float
    seat_z: float
    head_z: float
    grip: tuple[float, float, float]
    """From the top of the steering head."""
    tail_rise: float
    fairing: float = 0.0
    """This and the next are chances."""
    screen: float = 0.0
    luggage: float = 0.08
    is_racer: bool = False
    """Without mirrors, indicators, tail lamp or plate."""


_STYLES = {
    "racer": _Style(
        6, _Build.MODERN, 1.4, (0.3, 0.32), 0.19, 23, 0.83, 0.88, (0.02, 0.27, -0.04), 0.16, 1, is_racer=True
    ),
    "sport": _Style(20, _Build.MODERN, 1.41, (0.3, 0.315), 0.18, 24, 0.81, 0.89, (0, 0.29, -0.01), 0.17, 1, 0, 0.02),
    "naked": _Style(12, _Build.MODERN, 1.43, (0.3, 0.315), 0.17, 25, 0.79, 0.93, (-0.06, 0.33, 0.09), 0.13, 0.2),
    "tourer": _Style(8, _Build.MODERN, 1.56, (0.31, 0.32), 0.17, 27, 0.78, 0.97, (-0.14, 0.35, 0.1), 0.1, 1, 1, 0.9),
    "standard": _Style(
        14, _Build.CLASSIC, 1.39, (0.32, 0.315), 0.12, 27, 0.78, 0.92, (-0.12, 0.33, 0.11), 0.02, 0, 0.08
    ),
    "cruiser": _Style(
        14, _Build.CLASSIC, 1.63, (0.33, 0.32), 0.17, 32, 0.68, 0.96, (-0.2, 0.38, 0.13), 0.1, 0, 0.3, 0.4
    ),
    "chopper": _Style(2, _Build.CLASSIC, 1.85, (0.35, 0.32), 0.21, 40, 0.62, 1.0, (-0.15, 0.36, 0.25), 0.12),
    "dirt": _Style(9, _Build.TRAIL, 1.47, (0.35, 0.335), 0.12, 27, 0.93, 1.06, (-0.03, 0.36, 0.1), 0.03, is_racer=True),
    "adventure": _Style(
        4, _Build.TRAIL, 1.53, (0.34, 0.325), 0.15, 27, 0.86, 1.04, (-0.07, 0.38, 0.1), 0.08, 1, 0.7, 0.6
    ),
    "scooter": _Style(
        15, _Build.STEP_THROUGH, 1.3, (0.235, 0.235), 0.12, 26, 0.77, 0.97, (-0.04, 0.3, 0.04), 0.05, 0, 0.25, 0.35
    ),
    "moped": _Style(
        5, _Build.STEP_THROUGH, 1.2, (0.285, 0.285), 0.075, 26, 0.76, 0.92, (-0.07, 0.3, 0.07), 0.02, 0, 0.1, 0.25
    ),
}
_SHARES = {style: style.share for style in _STYLES.values()}


@dataclass(frozen=True)
class _Motorbike:
    """One motorbike's joints and finish. The back axle is at x = 0."""

    style: _Style
    steering: Steering
    paint: Material
    accent: Material
    frame: Material
    metal: Material
    has_fairing: bool
    seat_x: float
    """The front of the seat."""
    tail_x: float

    @property
    def head(self) -> Array:
        return self.steering.at_height(self.style.head_z)

    @property
    def back_axle(self) -> Array:
        return np.array([0, 0, self.style.wheel_radii[1]])

    @property
    def tail_z(self) -> float:
        return self.style.seat_z + self.style.tail_rise

    @property
    def engine(self) -> Array:
        """The middle of the crankcase."""
        return np.array([0.5 * min(self.style.wheelbase, 1.6), 0, 0.46 if self.style.build is _Build.TRAIL else 0.32])


def _design(rng: np.random.Generator) -> _Motorbike:
    style = weighted(rng, _SHARES)
    wheels = rng.uniform(0.96, 1.05)
    style = replace(
        style,
        wheelbase=style.wheelbase * rng.uniform(0.96, 1.05),
        wheel_radii=(style.wheel_radii[0] * wheels, style.wheel_radii[1] * wheels),
        seat_z=style.seat_z + rng.normal(0, 0.018),
        head_z=style.head_z + rng.normal(0, 0.018),
        tail_rise=style.tail_rise * rng.uniform(0.6, 1.3),
    )
    steering = Steering.from_random_turn(
        rng, (style.wheelbase, 0, style.wheel_radii[0]), style.rake_deg + rng.normal(0, 1)
    )
    colour = paint(rng, SOBER_COLOURS + BRIGHT_COLOURS * 2, texture=0.5 if style.is_racer else 0.1)
    is_classic = style.build is _Build.CLASSIC
    return _Motorbike(
        style=style,
        steering=steering,
        paint=colour,
        accent=one_of(rng, (colour, PLASTIC, paint(rng, (WHITE, BLACK, *BRIGHT_COLOURS[:5]), texture=0.4))),
        frame=one_of(rng, (PLASTIC, PLASTIC, PLASTIC if is_classic else ALLOY, IRON)),
        metal=CHROME if is_classic else one_of(rng, (ALLOY, PLASTIC, IRON)),
        has_fairing=rng.random() < style.fairing,
        seat_x=steering.at_height(style.head_z)[0] - rng.uniform(0.48, 0.58),
        tail_x=-rng.uniform(0.15, 0.33),
    )


def _add_wheels(rng: np.random.Generator, builder: Builder, front_end: Builder, bike: _Motorbike) -> None:
    style = bike.style
    is_wire = style.build is not _Build.MODERN and style.wheel_radii[0] > 0.27 and rng.random() < 0.8
    spokes = 32 if is_wire else one_of(rng, (3, 5, 6, 10))
    rim = one_of(rng, (CHROME, ALLOY)) if is_wire else one_of(rng, (PLASTIC, PLASTIC, ALLOY, ALLOY, bike.paint))
    widths = (min(0.12, 0.8 * style.back_tyre), style.back_tyre)
    axles = (bike.steering.axle, bike.back_axle)
    for part, axle, width in zip((front_end, builder), axles, widths, strict=True):
        depth = 0.045 + 0.3 * width
        wheel = Wheel(axle[2], width, axle[2] - depth, rim, spokes, 0.005 if is_wire else 0.16 / spokes)
        add_cycle_wheel(part, wheel, axle, rim_depth=0.028, hub_radius=0.07)
        part.tube(axle + left_and_right((0, _FORK_HALF_WIDTH_M, 0)), 0.018, bike.metal, sides=5)
    disc = 0.47 * style.wheel_radii[0]
    for side in one_of(rng, ((1, -1), (1, -1), (1,), (-1,))):
        add_disc(front_end, axles[0] + (0, 0.06 * side, 0), (0.6 * disc, disc), ALLOY)
        front_end.box(axles[0] + (-0.85 * disc, 0.07 * side, 0.03), (0.06, 0.04, 0.1), IRON)
    add_disc(builder, bike.back_axle + np.array([0, 0.09, 0]), (0.03, 0.11), IRON)


def _add_fork(rng: np.random.Generator, front_end: Builder, bike: _Motorbike) -> None:
    steering, radius = bike.steering, bike.style.wheel_radii[0]
    is_hidden = bike.style.build is _Build.STEP_THROUGH
    tip = steering.axle + np.array([0, _FORK_HALF_WIDTH_M, 0])
    top = steering.at_height(2 * radius + 0.08 if is_hidden else bike.style.head_z, 0.04, _FORK_HALF_WIDTH_M)
    with front_end.mirrored():
        front_end.tube([tip, top], 0.021, CHROME, sides=6)
        sleeve = one_of(rng, ((-0.04, 0.42), (-0.04, 0.42), (0.4, 1)))
        front_end.tube(tip + np.outer(sleeve, top - tip), 0.03, one_of(rng, (bike.metal, ALLOY, PLASTIC)), sides=6)
    for share in (0.75, 1):
        front_end.box((tip + share * (top - tip)) * (1, 0, 1), (0.08, 0.25, 0.03), bike.metal)
    if bike.style.build is _Build.TRAIL:
        beak = [
            (-0.25, -0.14, -0.11, 0.05),
            (-0.1, -0.03, 0.02, 0.07),
            (0.2, 0.01, 0.06, 0.075),
            (0.48, -0.01, 0.01, 0.04),
        ]
        add_pod(front_end, beak, bike.paint, steering.at_height(2 * radius + 0.12, 0.04))
    elif bike.style.build is _Build.MODERN:
        add_mudguard(front_end, steering.axle, radius + 0.03, 0.15, (rng.uniform(45, 65), 145), bike.paint)
    else:
        arc = (rng.uniform(35, 65), rng.uniform(150, 195))
        add_mudguard(
            front_end,
            steering.axle,
            radius + 0.04,
            rng.uniform(0.13, 0.2),
            arc,
            one_of(rng, (bike.paint, bike.paint, bike.metal)),
        )


def _add_handlebar(rng: np.random.Generator, front_end: Builder, bike: _Motorbike) -> Array:
    """Returns the middle of the grip at +y."""
    reach = np.multiply(bike.style.grip, rng.uniform((0.7, 0.93, 0.7), (1.3, 1.07, 1.4)))
    grip, outward = bike.head + reach, np.array([-0.02, 0.06, 0])
    bar = [bike.head, bike.head + reach * (0, 0.27, 0.15), bike.head + reach * (0.5, 0.55, 0.95), grip]
    with front_end.mirrored():
        front_end.tube(bar, 0.014, bike.metal, sides=6)
        front_end.tube([grip - outward, grip + outward], 0.02, PLASTIC, sides=6)
        front_end.box(grip - 1.5 * outward + (0.02, 0, 0.015), (0.07, 0.05, 0.055), PLASTIC)
        front_end.tube([grip - outward + 0.05 * _AHEAD, grip + outward + 0.08 * _AHEAD], 0.008, ALLOY, sides=4)
        is_bare = bike.style.is_racer or (bike.has_fairing and bike.style.build is _Build.MODERN)
        if not is_bare and rng.random() < 0.9:
            _add_mirror(front_end, grip - 1.5 * outward, (0, 0.1, rng.uniform(0.13, 0.22)), bike.metal)
    return np.asarray(grip)


def _add_mirror(builder: Builder, root: Array, reach: tuple[float, float, float], material: Material) -> None:
    builder.tube([root, root + reach], 0.007, material, sides=4)
    add_pod(builder, [(-0.015, -0.04, 0.04, 0.06), (0.025, -0.025, 0.025, 0.04)], material, root + reach)
    builder.box(root + reach - 0.017 * _AHEAD, (0.002, 0.09, 0.055), CHROME)


def _add_round_lamp(builder: Builder, lens: Array, radius: float, housing: Material) -> None:
    builder.tube(lens - np.outer((0.14, 0.08, 0.01), _AHEAD), radius * np.array([0.3, 0.9, 1]), housing, sides=10)
    builder.tube(lens - np.outer((0.01, -0.01), _AHEAD), radius * np.array([0.9, 0.6]), HEADLAMP, sides=10)


def _add_indicators(builder: Builder, at: Array) -> None:
    builder.tube(left_and_right(at), 0.007, PLASTIC, sides=4)
    with builder.mirrored():
        builder.tube(at + np.outer((-0.025, 0, 0.025), _AHEAD), (0.016, 0.027, 0.016), AMBER, sides=6)


def _add_screen(rng: np.random.Generator, builder: Builder, foot: Array, height: float, lean: float) -> None:
    across = np.linspace(-1, 1, 7)
    up = np.array([0, 0.5, 0.85, 1])[:, None]
    half_width = (0.13 + 0.25 * height) * np.array([0.9, 1, 0.88, 0.6])[:, None]
    grid = np.broadcast_arrays(
        -lean * height * up - 0.12 * across**2, half_width * across, height * up - 0.04 * across**2
    )
    # A tall screen is clear, and shows pale against most things.
    builder.sheet(np.dstack(grid) + foot, glass(rng) if height < 0.22 else _CLEAR_SCREEN)


def _add_bare_front(rng: np.random.Generator, front_end: Builder, bike: _Motorbike) -> Array:
    """A lamp and clocks on the fork. Returns the middle of the lamp."""
    lens = bike.steering.at_height(bike.style.head_z - 0.09, ahead=0.2)
    if bike.style.build is _Build.TRAIL or (bike.style.build is _Build.MODERN and rng.random() < 0.5):
        mask = [(-0.15, -0.12, 0.17, 0.12), (-0.06, -0.12, 0.1, 0.115), (-0.01, -0.1, 0.03, 0.08)]
        add_pod(front_end, mask, one_of(rng, (bike.paint, bike.accent)), lens, squareness=4)
        add_case(front_end, lens - (0.015, 0, 0.03), (0.04, 0.13, 0.09), HEADLAMP)
    else:
        _add_round_lamp(front_end, lens, rng.uniform(0.08, 0.105), bike.metal)
        with front_end.mirrored():
            front_end.tube(bike.head + np.array([(0.11, 0.055, 0), (0.08, 0.055, 0.07)]), 0.045, bike.metal)
            if bike.style.wheelbase > 1.55 and rng.random() < 0.35:
                _add_round_lamp(front_end, lens + np.array([-0.02, 0.17, -0.06]), 0.055, CHROME)
    if not bike.style.is_racer:
        _add_indicators(front_end, lens + np.array([-0.1, 0.19, -0.04]))
    if rng.random() < bike.style.screen:
        _add_screen(rng, front_end, lens + np.array([-0.04, 0, 0.09]), rng.uniform(0.35, 0.5), lean=0.45)
    return lens


def _add_fairing(rng: np.random.Generator, builder: Builder, bike: _Motorbike) -> Array:
    """Returns the middle of the lamps."""
    is_tall = rng.random() < bike.style.screen
    half = rng.uniform(0.24, 0.3) if is_tall else rng.uniform(0.19, 0.23)
    nose = bike.head + np.array([rng.uniform(0.38, 0.48), 0, -0.1])
    cowl = [
        (-0.42, -0.17, 0.03, half),
        (-0.27, -0.15, 0.15, half),
        (-0.14, -0.11, 0.11, 0.85 * half),
        (-0.04, -0.08, 0.03, 0.55 * half),
        (0.01, -0.055, -0.02, 0.2 * half),
    ]
    rings = pod_rings(cowl) + nose
    builder.loft(rings, bike.paint)
    lamp = (rings[2:, :4] + np.array([0.008, 0.004, 0.004]))[:, : one_of(rng, (2, 2, 4))]
    with builder.mirrored():
        builder.sheet([0.8 * lamp[0] + 0.2 * lamp[1], lamp[1], lamp[2]], PLASTIC)
        lens = np.array([0.55 * lamp[0] + 0.45 * lamp[1], lamp[1], (lamp[1] + lamp[2]) / 2])
        builder.sheet(lens + 0.004, HEADLAMP)
        if bike.style.build is _Build.MODERN and not bike.style.is_racer:
            _add_mirror(builder, rings[1, 1], (-0.03, 0.1, 0.09), one_of(rng, (PLASTIC, bike.paint)))
        _add_flank(rng, builder, bike, half)
    height, lean = (rng.uniform(0.3, 0.45), 0.65) if is_tall else (rng.uniform(0.14, 0.2), 1.4)
    _add_screen(rng, builder, nose + np.array([-0.13, 0, 0.1]), height, lean)
    return np.asarray(nose - (0.02, 0, 0.01))


def _add_flank(rng: np.random.Generator, builder: Builder, bike: _Motorbike, half: float) -> None:
    """The fairing's side, which curves behind the front wheel and may close under the engine."""
    axle_x, top = bike.style.wheelbase, bike.style.head_z - 0.1
    # Each row is a height, the x of the back and front edges, and a share of the full width.
    rows = np.array(
        [
            (top, bike.head[0] - 0.12, bike.head[0] + 0.2, 0.95),
            (top - 0.14, bike.head[0] - rng.uniform(0.25, 0.45), axle_x - 0.1, 1.1),
            (0.5, bike.engine[0] + rng.uniform(-0.1, 0.15), axle_x - 0.29, 1.1),
            (0.32, bike.engine[0] - rng.uniform(0, 0.25), axle_x - 0.36, 1),
            (0.17, bike.engine[0] - 0.33, axle_x - 0.32, 0.75),
            (0.14, bike.engine[0] - 0.33, axle_x - 0.33, 0),
        ]
    )
    if bike.style.build is _Build.TRAIL or rng.random() < 0.22:
        rows = rows[:3]
    z, back, front, width = rows.T[..., None]
    shares, bulge = np.array([0, 0.35, 0.75, 1]), np.array([0.88, 1, 1, 0.85])
    grid = np.dstack(np.broadcast_arrays(back + shares * (front - back), half * width * bulge, z))
    split = rng.integers(1, len(rows) - 1)
    builder.sheet(grid[: split + 1], bike.paint)
    builder.sheet(grid[split:], bike.accent)
    flash = np.array([grid[1, 3], grid[1, 1], (grid[1, 1] + grid[2, 1]) / 2, 0.7 * grid[1, 2] + 0.3 * grid[2, 2]])
    flash[:, 1] = 1.1 * half + 0.004
    builder.polygon(flash, one_of(rng, (PLASTIC, WHITE_PLATE, bike.accent)))
    if len(rows) > 3:
        vent = np.array([grid[2, 2], (grid[2, 1] + grid[2, 2]) / 2, (grid[2, 1] + grid[3, 1]) / 2])
        vent[:, 1] = flash[0, 1]
        builder.polygon(vent, one_of(rng, (PLASTIC, paint(rng, texture=0.5))))


def _add_tank(rng: np.random.Generator, builder: Builder, bike: _Motorbike) -> None:
    is_trail = bike.style.build is _Build.TRAIL and not bike.has_fairing
    half = 0.12 if is_trail else rng.uniform(0.15, 0.2)
    hump = rng.uniform(0.06, 0.12) if bike.style.build is _Build.MODERN else rng.uniform(0.02, 0.07)
    shares = np.array([0, 0.15, 0.4, 0.68, 0.9, 1])
    spine = bike.style.seat_z + shares * (bike.style.head_z - 0.05 - bike.style.seat_z)
    fullness = np.array([0.25, 0.7, 1, 1, 0.8, 0.35])
    sections = [
        bike.seat_x - 0.04 + shares * (bike.head[0] - bike.seat_x - 0.02),
        spine - 0.06 - 0.09 * fullness,
        spine + (hump + 0.03) * fullness * (0.4 if is_trail else 1),
        half * np.array([0.5, 0.72, 0.92, 1, 0.85, 0.45]),
    ]
    rings = pod_rings(np.transpose(sections), rng.uniform(2.2, 3.2))
    builder.loft(rings, bike.paint)
    builder.tube([rings[3, 3] - (0, 0, 0.01), rings[3, 3] + (0, 0, 0.012)], 0.04, CHROME)
    with builder.mirrored():
        builder.sheet(rings[1:5, :2] * (1, 1.02, 1), bike.accent)
        if is_trail:
            shroud = np.array([(-0.02, 0.17, -0.14), (-0.45, 0.13, -0.17), (-0.32, 0.15, -0.3), (-0.12, 0.18, -0.42)])
            builder.polygon(bike.head + shroud, bike.paint)


def _add_engine(rng: np.random.Generator, builder: Builder, bike: _Motorbike) -> None:
    centre = bike.engine
    half = 0.11 if bike.style.build is _Build.TRAIL else rng.uniform(0.14, 0.18)
    block = one_of(rng, (IRON, PLASTIC, ALLOY))
    add_case(builder, centre, (0.52, 2 * half, 0.27), block)
    for x, radius in ((0.1, 0.075), (-0.08, 0.1)):
        builder.tube(
            left_and_right(centre + np.array([x, half + 0.025, 0])), radius, one_of(rng, (bike.metal, ALLOY)), 10
        )
    is_vee = bike.style.build is _Build.CLASSIC and bike.style.wheelbase > 1.5
    for tilt in (0.45, -0.4) if is_vee else (rng.uniform(0.1, 0.45),):
        with builder.placed(centre + np.array([0.08, 0, 0.05]), (0, tilt, 0)):
            width = 0.18 if is_vee else 1.8 * half
            builder.box((0, 0, 0.17), (0.14, width - 0.04, 0.26), PLASTIC)
            for z in np.linspace(0.11, 0.26, 5):
                builder.box((0, 0, z), (0.18, width, 0.014), block)
            builder.box((0, 0, 0.3), (0.17, width, 0.05), bike.metal)
    # The air box and battery fill the frame beneath the seat.
    under_seat = (bike.seat_x - 0.08, 0, bike.style.seat_z - 0.2)
    add_case(builder, under_seat, (0.36, 0.25, 0.22), one_of(rng, (PLASTIC, PLASTIC, bike.paint)))
    if bike.style.build is not _Build.CLASSIC:
        builder.box(centre + np.array([0.3, 0, 0.24]), (0.05, 2 * half, 0.26), PLASTIC)


def _add_chassis(rng: np.random.Generator, builder: Builder, bike: _Motorbike) -> None:
    is_modern = bike.style.build is _Build.MODERN
    pivot = bike.engine + np.array([-0.26, 0.13, 0.08])
    dropout = bike.back_axle + np.array([0, _SWINGARM_HALF_WIDTH_M, 0])
    neck, rail = bike.head - (0, 0, 0.1), np.array([0.08, 0.11, bike.style.seat_z - 0.08])
    with builder.mirrored():
        spar = [neck, (bike.seat_x + 0.1, 0.15, bike.style.seat_z - 0.17), pivot, pivot - (0, 0, 0.16)]
        builder.tube(np.array(spar), 0.048 if is_modern else 0.018, bike.frame, sides=4)
        builder.tube([pivot, dropout], (0.055, 0.032) if is_modern else 0.025, bike.frame, sides=4)
        builder.tube([pivot, rail], 0.016, bike.frame, sides=4)
        builder.tube([pivot - (0, 0, 0.12), pivot + np.array([0, 0.14, -0.12])], 0.015, bike.metal, sides=4)
        if not is_modern:
            cradle = bike.engine + np.array([(0.33, 0.08, 0), (0.24, 0.1, -0.15), (-0.25, 0.11, -0.15)])
            builder.tube([neck, neck - (0.02, 0, 0.08), *cradle], 0.017, bike.frame, sides=5)
        if bike.style.build is _Build.CLASSIC:
            spring = np.linspace(dropout, rail + np.array([0.08, 0.03, 0]), 10)
            builder.tube(spring, np.resize([0.018, 0.033], 10), CHROME, sides=5)
    for z in (0.1, -0.1):
        builder.tube([bike.back_axle + np.array([0, 0.1, z]), pivot + np.array([0.08, -0.03, 0.4 * z])], 0.009, IRON, 4)
    if rng.random() < 0.4:
        builder.tube([pivot - (0, 0, 0.2), (pivot[0] + 0.05, 0.28, 0.01)], 0.011, PLASTIC, sides=4)


def _add_exhausts(rng: np.random.Generator, builder: Builder, bike: _Motorbike) -> None:
    is_classic = bike.style.build is _Build.CLASSIC
    end_z = rng.uniform(0.26, 0.4) if is_classic else rng.uniform(0.45, 0.65)
    start_z, radius = (0.24, 0.043) if is_classic else (end_z - 0.2, rng.uniform(0.05, 0.07))
    if bike.style.build is _Build.TRAIL:
        start_z, end_z = 0.62, 0.74
    start, end = np.array([0.35, 0.2, start_z]), np.array([rng.uniform(-0.28, -0.08), 0.21, end_z])
    header = bike.engine + np.array([(0.2, 0.07, 0.27), (0.32, 0.11, 0.17), (0.32, 0.14, -0.05), (0.15, 0.17, -0.13)])
    can = CHROME if is_classic else one_of(rng, (ALLOY, CHROME, PLASTIC))
    for side in one_of(rng, ((-1,), (-1,), (1, -1))):
        flip = np.array([1, side, 1])
        builder.tube(np.vstack([header, start]) * flip, 0.023, CHROME if is_classic else IRON, sides=6)
        silencer = start + np.outer((0, 0.2, 0.95, 1), end - start)
        builder.tube(silencer * flip, radius * np.array([0.5, 1, 1, 0.6]), can)
        builder.tube((end + np.outer((0, 0.02), end - start)) * flip, 0.45 * radius, PLASTIC, sides=6)


def _add_seat(rng: np.random.Generator, builder: Builder, bike: _Motorbike) -> Array:
    """The seat and the tail beneath it. Returns the seat's front and back."""
    style = bike.style
    half = 0.1 if style.build is _Build.TRAIL else rng.uniform(0.14, 0.17)
    x = np.linspace(bike.tail_x, bike.seat_x + 0.02, 7)
    top = style.seat_z + style.tail_rise * np.array([1, 1, 0.9, 0.65, 0.05, -0.05, 0.15])
    widths = half * np.array([0.35, 0.7, 0.88, 1, 1.05, 1, 0.6])
    depths = np.array([0.04, 0.1, 0.14, 0.18, 0.14, 0.14, 0.12])
    if style.build is _Build.CLASSIC:
        arc = (35, rng.uniform(140, 175))
        guard = one_of(rng, (bike.paint, bike.paint, CHROME))
        add_mudguard(builder, bike.back_axle, style.wheel_radii[1] + 0.07, style.back_tyre + 0.07, arc, guard)
    else:
        add_pod(builder, np.transpose([x, top - 0.04 - depths, top - 0.03, widths]), bike.paint)
    first = one_of(rng, (1, 1, 3 if style.tail_rise > 0.09 else 1))
    thickness = 0.11 if style.build is _Build.CLASSIC else 0.07
    add_pod(builder, np.transpose([x, top - thickness, top, widths * 0.97])[first:], _UPHOLSTERY, squareness=3.2)
    if first > 1 and style.build is _Build.MODERN:
        add_pod(builder, np.transpose([x, top - 0.08, top + 0.01, 0.9 * widths])[: first + 1], bike.accent)
    return np.array([(x[-1], 0, top[-1]), (x[first], 0, top[first])])


def _add_step_through(rng: np.random.Generator, builder: Builder, bike: _Motorbike) -> None:
    """A scooter's or moped's rear body, floor, leg shield and engine."""
    style, steering = bike.style, bike.steering
    radius, z = style.wheel_radii[1], style.seat_z - 0.06
    is_scooter = radius < 0.27
    half = rng.uniform(0.18, 0.25) if is_scooter else 0.11
    skirt = rng.uniform(1.1, 1.9) * radius if is_scooter else 1.9 * radius
    rear = [
        (bike.tail_x - 0.05, z - 0.2, z - 0.08, 0.4 * half),
        (bike.tail_x + 0.1, skirt + 0.04, z + 0.02, 0.8 * half),
        (0.1, skirt, z, half),
        (0.38, 0.27, z, 0.9 * half),
        (bike.seat_x + 0.03, 0.24, z, 0.6 * half),
    ]
    add_pod(builder, rear, bike.paint)
    shield_foot = style.wheelbase - style.wheel_radii[0] - 0.1
    floor = ((bike.seat_x + shield_foot) / 2 - 0.05, 0, 0.24 if is_scooter else 0.33)
    add_case(
        builder,
        floor,
        (shield_foot - bike.seat_x + 0.25, 2 * half, 0.1 if is_scooter else 0.2),
        one_of(rng, (PLASTIC, IRON)),
    )
    heights = np.array([0.2, 2 * radius - 0.05, 2 * radius + 0.12, style.head_z - 0.17, style.head_z - 0.07])
    back = np.array([shield_foot - 0.06, shield_foot, *(steering.at_height(h)[0] - 0.1 for h in heights[2:])])
    snout = rng.uniform(0.15, 0.38) if is_scooter else 0.16
    front = back + np.array([0.08, 0.1, snout + 0.03, 0.8 * snout, 0.15])
    widths = rng.uniform(0.19, 0.24) * np.array([0.9, 1, 1, 0.92, 0.55])
    across = np.linspace(-1, 1, 7)
    rings = np.dstack(
        np.broadcast_arrays(
            front[:, None] - np.outer(front - back, np.abs(across) ** 1.6), np.outer(widths, across), heights[:, None]
        )
    )
    builder.loft(rings, one_of(rng, (bike.paint, bike.paint, bike.accent)))
    builder.tube(
        np.array([(shield_foot - 0.1, 0, 0.3), bike.head - (0.05, 0, 0.15), bike.head]), 0.05, PLASTIC, sides=6
    )
    lamps = 0.6 * rings[2] + 0.4 * rings[3] + 0.008 * _AHEAD, rings[2] + 0.008 * _AHEAD
    if snout > 0.25:
        builder.sheet([row[2:5] for row in lamps], HEADLAMP)
    with builder.mirrored():
        builder.sheet([row[5:] for row in lamps], one_of(rng, (AMBER, HEADLAMP)))
    add_case(builder, (0.2, 0.12, radius), (0.56, 0.09, 0.16), one_of(rng, (IRON, ALLOY, PLASTIC)))
    builder.tube([(0.35, -0.15, 0.22), (0.2, -0.16, 0.25), (-0.2, -0.17, 0.33)], (0.02, 0.055, 0.055), bike.metal)


def _add_headset(rng: np.random.Generator, front_end: Builder, bike: _Motorbike) -> Array:
    """The cover of a scooter's handlebar. Returns the middle of its lamp."""
    centre = bike.head + np.array([0.01, 0, 0.03])
    add_case(front_end, centre, (0.18, rng.uniform(0.28, 0.42), 0.12), bike.paint, squareness=2)
    lens = centre + 0.12 * _AHEAD
    _add_round_lamp(front_end, lens, 0.07, bike.paint)
    if rng.random() < bike.style.screen:
        _add_screen(rng, front_end, centre + np.array([0.1, 0, 0.06]), rng.uniform(0.25, 0.5), lean=0.3)
    return lens


def _add_tail_fittings(rng: np.random.Generator, builder: Builder, bike: _Motorbike) -> None:
    lamp = np.array([bike.tail_x - 0.02, 0, bike.tail_z - 0.07])
    if bike.style.build is _Build.CLASSIC:
        lamp = bike.back_axle + (bike.style.wheel_radii[1] + 0.1) * np.array([-0.64, 0, 0.77])
    elif bike.style.build is _Build.STEP_THROUGH:
        lamp = np.array([bike.tail_x - 0.05, 0, bike.style.seat_z - 0.18])
    add_case(builder, lamp, (0.07, rng.uniform(0.1, 0.18), 0.065), TAIL_LAMP)
    plate = lamp - (0.1, 0, 0.16)
    builder.tube([lamp + np.array([0.1, 0, -0.04]), plate + 0.03 * _AHEAD], 0.03, PLASTIC, sides=4)
    with builder.placed(plate, (0, 0.35, 0)):
        builder.box((0, 0, 0), (0.006, 0.2, rng.uniform(0.11, 0.18)), one_of(rng, (WHITE_PLATE, YELLOW_PLATE)))
        builder.box((0.008, 0, 0), (0.006, 0.21, 0.19), PLASTIC)
    _add_indicators(builder, lamp + np.array([0, 0.15, -0.06]))
    case = one_of(rng, (_UPHOLSTERY, _UPHOLSTERY, bike.paint, ALLOY))
    if bike.style.build is not _Build.STEP_THROUGH and rng.random() < bike.style.luggage:
        with builder.mirrored():
            add_case(builder, (-0.03, 0.28, bike.style.seat_z - 0.18), (0.5, 0.22, 0.34), case)
    if rng.random() < 0.8 * bike.style.luggage:
        if bike.style.build is _Build.CLASSIC:
            builder.tube([(-0.15, 0, bike.tail_z - 0.1), (-0.25, 0, bike.tail_z + 0.25)], 0.02, CHROME, sides=4)
            add_case(builder, (-0.2, 0, bike.tail_z + 0.2), (0.07, 0.22, 0.2), _UPHOLSTERY)
        else:
            builder.box((bike.tail_x + 0.03, 0, bike.tail_z - 0.04), (0.3, 0.16, 0.09), PLASTIC)
            add_case(builder, (bike.tail_x - 0.03, 0, bike.tail_z + 0.14), (0.38, 0.44, 0.28), case, squareness=3.2)


def _footrest(bike: _Motorbike) -> Array:
    if bike.style.build is _Build.STEP_THROUGH:
        return np.array([bike.seat_x + 0.22, 0.14, 0.3])
    feet_forward = bike.style.seat_z < 0.73
    return np.asarray(bike.engine + np.array([0.3 if feet_forward else -0.2, 0.26, 0]))


def generate(rng: np.random.Generator) -> Shape:
    bike, builder, front_end = _design(rng), Builder(), Builder()
    _add_wheels(rng, builder, front_end, bike)
    _add_fork(rng, front_end, bike)
    grip = _add_handlebar(rng, front_end, bike)
    seat_ends = _add_seat(rng, builder, bike)
    if not bike.style.is_racer:
        _add_tail_fittings(rng, builder, bike)
    if bike.style.build is _Build.STEP_THROUGH:
        _add_step_through(rng, builder, bike)
        lamp = bike.steering.turned(_add_headset(rng, front_end, bike))
    else:
        for add in (_add_tank, _add_engine, _add_chassis, _add_exhausts):
            add(rng, builder, bike)
        if bike.has_fairing:
            lamp = _add_fairing(rng, builder, bike)
        else:
            lamp = bike.steering.turned(_add_bare_front(rng, front_end, bike))
    bike.steering.mount(front_end, builder)

    grips = bike.steering.turned(left_and_right(grip))
    keypoints = [
        bike.head,
        lamp,
        grips,
        seat_ends,
        bike.steering.turned(bike.steering.axle + left_and_right((0, _FORK_HALF_WIDTH_M, 0))),
        bike.back_axle + left_and_right((0, _SWINGARM_HALF_WIDTH_M, 0)),
    ]
    hips = (bike.seat_x - 0.17, 0, bike.style.seat_z)
    load = rider(rng, hips, grips, left_and_right(_footrest(bike)), helmet=rng.random() < 0.85)
    return Shape("motorbike", builder.solid(), np.vstack(keypoints), load=load)
