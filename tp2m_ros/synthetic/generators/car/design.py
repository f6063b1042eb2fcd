"""Draws one car's dimensions and finish."""

from dataclasses import dataclass, replace

import numpy as np

from tp2m_ros.synthetic.generators.car.styles import SHARES, Style
from tp2m_ros.synthetic.generators.parts.chance import one_of, weighted
from tp2m_ros.synthetic.generators.parts.coachwork import Shell
from tp2m_ros.synthetic.generators.parts.vehicle_materials import BRIGHT_COLOURS, IRON, PLASTIC, SOBER_COLOURS, paint
from tp2m_ros.synthetic.shape import Material

BODY_LEVELS = np.array([0, 0.14, 0.45, 0.53, 0.76, 0.91, 1])
_NOSE_SETBACKS = np.array([0.07, 0.01, 0, 0.02, 0.06, 0.13, 0.24])
_TAIL_SETBACKS = np.array([0.16, 0.04, 0, 0.04, 0.05, 0.07, 0.12])
_BODY_INSETS = np.array([0.05, 0.02, 0, 0, 0.012, 0.045, 0.085])
_CABIN_LEVELS = np.array([0, 0.35, 0.68, 0.9, 1])
_CABIN_LEAN = np.array([0, 0.27, 0.58, 0.83, 1])
CABIN_SINK_M = 0.03
_PLATE_HALF_WIDTHS = (0.23, 0.23, 0.14)
"""Two of Europe's long plates to one of America's."""


@dataclass(frozen=True)
class Car:
    """One car's dimensions and finish. The nose is at x = 0."""

    style: Style
    body: Shell
    cabin: Shell
    is_classic: bool
    paint: Material
    trim: Material
    plate_half_width: float


def _vary(rng: np.random.Generator, style: Style) -> Style:
    long, wide, tall = np.exp(rng.normal(0, (0.04, 0.025, 0.025)))
    length, width, height = style.size
    sill, nose, cowl, tail = np.multiply(style.heights, tall) + rng.normal(0, (0.015, 0.03, 0.015, 0.025))
    foot, header, roof_end, deck = style.cabin + rng.normal(0, 0.011, 4) + rng.normal(0, 0.008)
    return replace(
        style,
        size=(length * long, width * wide, height * tall),
        wheel_radius=style.wheel_radius * tall * rng.uniform(0.95, 1.04),
        heights=(sill, min(nose, cowl - 0.03), cowl, tail),
        cabin=(foot, max(header, foot + 0.04), roof_end, 1 if style.has_tailgate else deck),
        overhangs=(
            style.overhangs[0] * long * rng.uniform(0.9, 1.08),
            style.overhangs[1] * long * rng.uniform(0.92, 1.08),
        ),
        open_top=style.open_top and rng.random() < 0.7,
    )


def _shape_body(rng: np.random.Generator, style: Style, roundness: float) -> Shell:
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
        levels=BODY_LEVELS,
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


def _shape_cabin(rng: np.random.Generator, style: Style, body: Shell, roundness: float) -> Shell:
    length, _, height = style.size
    foot, header, roof_end, deck = -length * np.array(style.cabin)
    foot, deck = min(foot, body.front_x[-1]), max(deck, body.back_x[-1])
    roof_end = max(roof_end, deck + 0.06)
    sill = min(style.heights[2], float(body.top_z(deck))) - CABIN_SINK_M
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


def random_design(rng: np.random.Generator) -> Car:
    style = _vary(rng, weighted(rng, SHARES))
    roundness = rng.uniform(*style.roundness)
    body = _shape_body(rng, style, roundness)
    colour = paint(rng, SOBER_COLOURS * 3 + BRIGHT_COLOURS)
    return Car(
        style=style,
        body=body,
        cabin=_shape_cabin(rng, style, body, roundness),
        is_classic=rng.random() < style.classic,
        paint=colour,
        trim=colour if rng.random() < roundness - 0.1 else one_of(rng, (PLASTIC, PLASTIC, IRON)),
        plate_half_width=one_of(rng, _PLATE_HALF_WIDTHS),
    )
