"""Bicycles: road, mountain, city, BMX and folding, each with a rider."""

from dataclasses import dataclass

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.coachwork import left_and_right
from tp2m_ros.synthetic.generators.palette import CHROME, one_of, weighted
from tp2m_ros.synthetic.generators.person import rider
from tp2m_ros.synthetic.generators.pods import add_case, add_pod
from tp2m_ros.synthetic.generators.steering import Steering
from tp2m_ros.synthetic.generators.vehicle_materials import (
    ALLOY,
    AMBER,
    HEADLAMP,
    IRON,
    PLASTIC,
    RUBBER,
    TAIL_LAMP,
    paint,
)
from tp2m_ros.synthetic.generators.wheels import Wheel, add_cycle_wheel, add_disc, add_mudguard
from tp2m_ros.synthetic.shape import Material, Shape

_TAN_WALL = Material((0.75, 0.65, 0.48), gloss=0.1, recolour=0.05, texture=0.0)
_LEATHER = Material((0.36, 0.2, 0.1), gloss=0.4, recolour=0.3, texture=0.05)
_WICKER = Material((0.6, 0.44, 0.25), gloss=0.1, recolour=0.2, texture=0.5)
_CANVAS = Material((0.15, 0.16, 0.2), gloss=0.05, recolour=0.6, texture=0.2)
_HUB_HALF_WIDTH_M = 0.06
_CRANK_M = 0.17

# The +y half of each handlebar, from the stem to the end of the grip.
_DROP_BAR = (
    (0, 0, 0), (0, 0.16, 0), (0.04, 0.2, 0), (0.1, 0.205, -0.025), (0.115, 0.21, -0.08), (0.07, 0.21, -0.135),
    (-0.04, 0.21, -0.15),
)  # fmt: skip
_FLAT_BAR = ((0, 0, 0), (0, 0.07, 0), (-0.005, 0.13, 0.02), (-0.02, 0.2, 0.025), (-0.04, 0.31, 0.03))
_SWEPT_BAR = ((0, 0, 0), (0.02, 0.09, 0.01), (0.01, 0.18, 0.055), (-0.06, 0.25, 0.07), (-0.18, 0.29, 0.055))
_HIGH_BAR = ((0, 0, 0), (0, 0.07, 0.01), (0, 0.12, 0.18), (-0.01, 0.19, 0.2), (-0.03, 0.31, 0.21))


@dataclass(frozen=True)
class _Style:
    share: int
    """How common it is."""
    wheel_radius: float
    tyre: float
    wheelbase: float
    saddle_z: float
    head_z: float
    """The top of the head tube."""
    stem: tuple[float, float]
    """Its reach and its rise."""
    bars: tuple[tuple[tuple[float, float, float], ...], ...]
    tube_radius: float
    top_tube_slopes: tuple[float, float]
    """The range of how much lower it is at the seat than at the head."""
    step_through: float = 0.0
    """This and the next are chances."""
    equipped: float = 0.05
    """Of each of mudguards, a rack and lamps."""
    suspension: float = 0.0


_STYLES = {
    "road": _Style(24, 0.338, 0.027, 1.0, 0.98, 0.85, (0.1, 0.05), (_DROP_BAR,), 0.018, (0.02, 0.12)),
    "touring": _Style(
        8, 0.345, 0.035, 1.05, 0.97, 0.86, (0.09, 0.1), (_DROP_BAR, _FLAT_BAR), 0.015, (0.02, 0.06), 0, 0.6
    ),
    "mountain": _Style(26, 0.34, 0.056, 1.09, 0.96, 0.9, (0.08, 0.08), (_FLAT_BAR,), 0.023, (0.14, 0.28), 0, 0.05, 0.8),
    "hybrid": _Style(12, 0.348, 0.04, 1.08, 0.96, 0.9, (0.08, 0.13), (_FLAT_BAR,), 0.02, (0.06, 0.2), 0.3, 0.5, 0.3),
    "city": _Style(20, 0.345, 0.04, 1.12, 0.93, 0.91, (0.05, 0.13), (_SWEPT_BAR,), 0.016, (0.03, 0.1), 0.6, 0.85),
    "bmx": _Style(5, 0.255, 0.055, 0.93, 0.62, 0.67, (0.05, 0.04), (_HIGH_BAR,), 0.019, (0.13, 0.2)),
    "child's": _Style(
        3, 0.225, 0.05, 0.8, 0.62, 0.6, (0.03, 0.06), (_HIGH_BAR, _SWEPT_BAR), 0.02, (0.1, 0.16), 0.4, 0.3
    ),
    "folding": _Style(4, 0.235, 0.042, 1.03, 0.92, 0.63, (0.03, 0.38), (_FLAT_BAR,), 0.026, (0.08, 0.14), 0, 0.6),
}
_SHARES = {style: style.share for style in _STYLES.values()}


@dataclass(frozen=True)
class _Bicycle:
    """One bicycle's joints and finish. The back axle is at x = 0."""

    style: _Style
    wheel: Wheel
    rim_depth: float
    steering: Steering
    bracket: Array
    """The middle of the crank axle."""
    saddle: Array
    head_z: float
    paint: Material
    metal: Material
    mudguards: Material | None

    @property
    def back_axle(self) -> Array:
        return np.array([0, 0, self.wheel.radius])

    @property
    def crown_z(self) -> float:
        """Where the fork meets the head tube."""
        return 2 * self.wheel.radius + 0.02 + 0.08 * self.style.suspension

    def seat_tube_at(self, z: float) -> Array:
        return np.asarray(
            self.bracket + (self.saddle - self.bracket) * (z - self.bracket[2]) / (self.saddle[2] - self.bracket[2])
        )


def _design(rng: np.random.Generator) -> _Bicycle:
    style = weighted(rng, _SHARES)
    radius, tyre = style.wheel_radius * rng.uniform(0.97, 1.05), style.tyre * rng.uniform(0.9, 1.2)
    wheelbase = style.wheelbase * rng.uniform(0.97, 1.04)
    bracket = np.array([0.405 * wheelbase, 0, min(0.285, radius + 0.03)])
    frame_size = rng.normal(0, 0.02)
    saddle_z = style.saddle_z + frame_size + rng.normal(0, 0.035)
    colour = paint(rng)
    rim, sidewall = one_of(rng, (ALLOY, ALLOY, PLASTIC)), _TAN_WALL if rng.random() < 0.14 else RUBBER
    return _Bicycle(
        style=style,
        wheel=Wheel(radius, tyre, radius - tyre, rim, one_of(rng, (20, 28, 32)), rng.uniform(0.002, 0.0035), sidewall),
        rim_depth=rng.uniform(0.03, 0.07) if tyre < 0.033 and rng.random() < 0.3 else 0.02,
        steering=Steering.from_random_turn(rng, (wheelbase, 0, radius), rng.uniform(16, 21)),
        bracket=bracket,
        saddle=np.array([bracket[0] - (saddle_z - bracket[2]) * rng.uniform(0.28, 0.35), 0, saddle_z]),
        head_z=max(style.head_z + frame_size, 2 * radius + 0.12 + 0.08 * style.suspension),
        paint=colour,
        metal=one_of(rng, (ALLOY, CHROME, PLASTIC, PLASTIC)),
        mudguards=one_of(rng, (colour, CHROME, PLASTIC)) if rng.random() < style.equipped else None,
    )


def _add_frame(rng: np.random.Generator, builder: Builder, bike: _Bicycle) -> None:
    radius = bike.style.tube_radius * rng.uniform(0.85, 1.15)
    head_top, head_foot = bike.steering.at_height(bike.head_z - 0.025), bike.steering.at_height(bike.crown_z + 0.04)
    cluster = bike.seat_tube_at(min(bike.head_z - rng.uniform(*bike.style.top_tube_slopes), bike.saddle[2] - 0.12))
    builder.tube([bike.steering.at_height(z) for z in (bike.crown_z, bike.head_z)], 0.022, bike.paint)
    builder.tube([bike.bracket, bike.seat_tube_at(cluster[2] + 0.04)], 0.85 * radius, bike.paint)
    builder.tube([cluster, bike.saddle - (0, 0, 0.03)], 0.013, bike.metal, sides=6)
    if rng.random() < bike.style.step_through:
        sag, share = rng.uniform(0, 0.13), np.linspace(0, 1, 6)[:, None]
        for start, end in ((head_top, bike.seat_tube_at(rng.uniform(0.4, 0.58))), (head_foot, bike.bracket)):
            builder.tube(start + share * (end - start) - 4 * share * (1 - share) * (0, 0, sag), radius, bike.paint, 6)
            sag /= 2
    else:
        builder.tube([head_top, cluster], 0.9 * radius, bike.paint)
        builder.tube([head_foot, bike.bracket], 1.15 * radius, bike.paint)
        _add_down_tube_extras(rng, builder, bike, head_foot, radius)
        if rng.random() < 0.4 * bike.style.suspension:
            builder.tube([bike.seat_tube_at(0.5), (cluster + head_top) / 2], 0.025, bike.metal, sides=6)
    dropout = bike.back_axle + np.array([0, _HUB_HALF_WIDTH_M, 0])
    with builder.mirrored():
        builder.tube([dropout, cluster + np.array([0, 0.015, -0.02])], 0.55 * radius, bike.paint, sides=5)
        builder.tube([dropout, bike.bracket + np.array([0, 0.03, 0])], 0.65 * radius, bike.paint, sides=5)


def _add_down_tube_extras(
    rng: np.random.Generator, builder: Builder, bike: _Bicycle, top: Array, radius: float
) -> None:
    """The maker's name and a bottle."""
    along = top - bike.bracket
    if rng.random() < 0.6:
        builder.tube(bike.bracket + np.outer((0.4, 0.75), along), 1.15 * radius + 0.002, paint(rng, texture=0.5))
    if rng.random() < 0.3:
        bottle = bike.bracket + np.outer((0.22, 0.48, 0.54), along) + (-0.04, 0, 0.045)
        builder.tube(bottle, (0.035, 0.035, 0.012), paint(rng))


def _add_saddle(rng: np.random.Generator, builder: Builder, bike: _Bicycle) -> Array:
    """Returns its nose and its tail."""
    is_padded = _SWEPT_BAR in bike.style.bars
    half, depth = (0.1, 0.065) if is_padded else (0.07, 0.04)
    sections = [
        (-0.13, -0.02, 0.01, 0.6 * half),
        (-0.09, -depth, 0.012, half),
        (-0.03, -depth, 0.003, 0.8 * half),
        (0.04, -0.8 * depth, 0, 0.03),
        (0.14, -0.025, -0.003, 0.016),
    ]
    add_pod(builder, sections, one_of(rng, (PLASTIC, PLASTIC, PLASTIC, _LEATHER)), bike.saddle)
    if rng.random() < 0.2:
        add_case(builder, bike.saddle - (0.09, 0, 0.1), (0.16, 0.08, 0.09), _CANVAS)
    return np.asarray(bike.saddle + np.array([(0.14, 0, -0.005), (-0.13, 0, 0.005)]))


def _add_drive(rng: np.random.Generator, builder: Builder, bike: _Bicycle) -> Array:
    """Cranks, and the chain, which runs on the rider's right. Returns the pedals."""
    ring, cog = rng.uniform(0.075, 0.105), rng.uniform(0.035, 0.065)
    front, back = bike.bracket - (0, 0.055, 0), bike.back_axle - (0, 0.048, 0)
    add_disc(builder, front, (ring * one_of(rng, (0, 0.5, 0.7)), ring), bike.metal)
    add_disc(builder, back, (0, cog), one_of(rng, (IRON, ALLOY)))
    lower = back - (0, 0, cog)
    if _SWEPT_BAR in bike.style.bars:
        guard = [
            (0.05, 0.02, cog + 0.025, 0.012),
            (front[0], front[2] - back[2], front[2] - back[2] + ring + 0.02, 0.012),
        ]
        add_pod(builder, guard, one_of(rng, (bike.paint, PLASTIC)), back - (0, 0.015, 0), squareness=6)
    elif bike.wheel.radius > 0.3:
        lower = back + np.array([0.02, 0, -0.15])
        builder.tube([back, back - (0.035, 0.02, 0.07), lower], 0.014, bike.metal, sides=4)
    for run in ((back + np.array([0, 0, cog]), front + np.array([0, 0, ring])), (lower, front - (0, 0, ring))):
        builder.tube(run, 0.006, IRON, sides=4)
    angle = rng.uniform(0, 2 * np.pi)
    arm = min(_CRANK_M, 0.6 * bike.bracket[2]) * np.array([np.cos(angle), 0, np.sin(angle)])
    hubs = left_and_right(bike.bracket + np.array([0, 0.075, 0]))
    builder.tube(hubs, 0.02, bike.metal, sides=6)
    pedals = left_and_right(bike.bracket + np.array([0, 0.135, 0])) + np.array([arm, -arm])
    for hub, pedal, reach in zip(hubs, pedals, (arm, -arm), strict=True):
        builder.tube([hub, hub + reach], 0.014, bike.metal, sides=4)
        builder.box(pedal, (0.075, 0.095, 0.022), PLASTIC)
    return np.asarray(pedals)


def _add_wheel(
    rng: np.random.Generator, builder: Builder, bike: _Bicycle, axle: Array, guard: tuple[float, float]
) -> None:
    add_cycle_wheel(builder, bike.wheel, axle, bike.rim_depth, hub_radius=0.025)
    if bike.mudguards:
        radius = bike.wheel.radius + 0.022
        add_mudguard(builder, axle, radius, bike.wheel.width + 0.025, guard, bike.mudguards)
        with builder.mirrored():
            builder.tube(axle + np.array([(0, 0.06, 0), (-radius, 0.025, 0.03)]), 0.003, ALLOY, sides=3)
    if rng.random() < 0.5 * bike.style.suspension:
        add_disc(builder, axle + np.array([0, 0.04, 0]), (0.05, 0.085), ALLOY)
    if rng.random() < 0.25:
        with builder.placed(axle, (0, rng.uniform(0, 2 * np.pi), 0)):
            builder.box((0.62 * bike.wheel.radius, 0, 0), (0.025, 0.012, 0.08), AMBER)


def _add_rack(rng: np.random.Generator, builder: Builder, bike: _Bicycle) -> None:
    z = 2 * bike.wheel.radius + 0.06
    with builder.mirrored():
        rail = [bike.seat_tube_at(z - 0.03), (0.12, 0.065, z), (-0.26, 0.065, z), (-0.28, 0, z)]
        builder.tube(np.array(rail), 0.007, bike.metal, sides=4)
        for x in (0.03, -0.2):
            builder.tube([(0, 0.07, bike.wheel.radius), (x, 0.065, z)], 0.006, bike.metal, sides=4)
    builder.box((-0.07, 0, z), (0.36, 0.06, 0.008), bike.metal)
    builder.box((-0.29, 0, z - 0.035), (0.02, 0.08, 0.045), TAIL_LAMP)
    luggage = rng.random()
    if luggage < 0.22:
        with builder.mirrored():
            add_case(builder, (-0.09, 0.14, z - 0.17), (0.34, 0.14, 0.34), _CANVAS)
    elif luggage < 0.35:
        add_case(builder, (-0.12, 0, z + 0.09), (0.34, 0.26, 0.18), _CANVAS)


def _add_fork(rng: np.random.Generator, builder: Builder, bike: _Bicycle) -> None:
    steering = bike.steering
    tip = steering.axle + np.array([0, _HUB_HALF_WIDTH_M, 0])
    knee = steering.at_height(0.55 * tip[2] + 0.45 * bike.crown_z, ahead=0.01, y=0.055)
    shoulder = steering.at_height(bike.crown_z - 0.015, y=0.05)
    with builder.mirrored():
        if rng.random() < bike.style.suspension:
            slider = tip + 0.68 * (shoulder - tip)
            builder.tube([tip, slider], 0.021, one_of(rng, (bike.paint, PLASTIC, ALLOY)), sides=6)
            builder.tube([slider, shoulder], 0.016, CHROME, sides=6)
        else:
            builder.tube(
                [tip, knee, shoulder], (0.009, 0.013, 0.016), one_of(rng, (bike.paint, bike.paint, bike.metal)), 6
            )
    builder.tube(left_and_right(shoulder), 0.02, bike.paint, sides=6)


def _add_handlebar(rng: np.random.Generator, builder: Builder, bike: _Bicycle) -> tuple[Array, Array, Array]:
    """Returns its middle, its end at +y and where that hand holds it."""
    reach, rise = np.multiply(bike.style.stem, rng.uniform(0.75, 1.25, 2))
    neck = bike.steering.at_height(bike.head_z + rise)
    middle = neck + np.array([reach, 0, 0.015])
    builder.tube([bike.steering.at_height(bike.head_z), neck], 0.016, bike.metal, sides=6)
    builder.tube([neck, middle], 0.016, bike.metal, sides=6)
    outline = one_of(rng, bike.style.bars)
    bar = middle + np.multiply(outline, rng.uniform(0.9, 1.12, 3))
    with builder.mirrored():
        if outline == _DROP_BAR:
            hand = bar[3] + (0.02, 0, 0.02)
            builder.tube(bar, 0.014, one_of(rng, (PLASTIC, PLASTIC, _LEATHER, bike.paint)), sides=6)
            lever = bar[3] + np.array([(0, 0, 0), (0.055, 0, 0.025), (0.06, 0, -0.05), (0.04, 0, -0.11)])
            builder.tube(lever, (0.018, 0.016, 0.008, 0.006), PLASTIC, sides=4)
        else:
            hand = bar[-2:].mean(axis=0)
            builder.tube(bar, 0.012, bike.metal, sides=6)
            builder.tube(bar[-2:], 0.018, PLASTIC, sides=6)
            builder.tube([bar[-2], bar[-2] + (0.05, 0.01, -0.02), bar[-1] + (0.06, 0, -0.035)], 0.008, bike.metal, 4)
        if outline == _HIGH_BAR:
            builder.tube([bar[2] - (0, 0, 0.03), bar[2] * (1, 0, 1) - (0, 0, 0.03)], 0.009, bike.metal, sides=4)
        cable = middle + np.array([(0.02, 0.16, 0), (0.12, 0.07, -0.03), (0.12, 0, -0.13)])
        builder.tube([*cable, bike.steering.at_height(bike.crown_z + 0.03, ahead=0.03)], 0.003, PLASTIC, sides=3)
    return middle, bar[-1], hand


def _add_front_fittings(rng: np.random.Generator, builder: Builder, bike: _Bicycle, bar_middle: Array) -> None:
    if rng.random() < 0.35 * bike.style.equipped:
        floor = max(bar_middle[2] - 0.3, 2 * bike.wheel.radius + 0.05)
        with builder.placed((bar_middle[0] + 0.2, 0, floor)):
            basket = [(0, 0), (0.12, 0), (0.16, 0.22)]
            builder.lathe(basket, one_of(rng, (_WICKER, PLASTIC, IRON)), sides=12, squareness=4)
    elif rng.random() < bike.style.equipped:
        lamp = bike.steering.at_height(bike.crown_z + 0.06, ahead=0.05)
        builder.tube(lamp + np.outer((0, 0.04, 0.08), (1, 0, 0)), (0.012, 0.032, 0.036), bike.metal)
        builder.tube(lamp + np.outer((0.08, 0.085), (1, 0, 0)), 0.032, HEADLAMP)


def generate(rng: np.random.Generator) -> Shape:
    bike, builder, front_end = _design(rng), Builder(), Builder()
    _add_frame(rng, builder, bike)
    saddle_ends = _add_saddle(rng, builder, bike)
    pedals = _add_drive(rng, builder, bike)
    _add_wheel(rng, builder, bike, bike.back_axle, guard=(5, 185))
    if rng.random() < bike.style.equipped:
        _add_rack(rng, builder, bike)

    _add_wheel(rng, front_end, bike, bike.steering.axle, guard=(60, 200))
    _add_fork(rng, front_end, bike)
    bar_middle, bar_end, hand = _add_handlebar(rng, front_end, bike)
    _add_front_fittings(rng, front_end, bike, bar_middle)
    bike.steering.mount(front_end, builder)

    hub_ends = left_and_right((0, _HUB_HALF_WIDTH_M, 0))
    keypoints = [
        bike.steering.turned(np.vstack([bar_middle, left_and_right(bar_end)])),
        saddle_ends,
        bike.bracket + left_and_right((0, 0.075, 0)),
        bike.steering.turned(bike.steering.axle + hub_ends),
        bike.back_axle + hub_ends,
    ]
    hands = bike.steering.turned(left_and_right(hand))
    load = rider(rng, bike.saddle - (0.04, 0, 0), hands, pedals, helmet=rng.random() < 0.5)
    return Shape("bicycle", builder.solid(), np.vstack(keypoints), load=load)
