"""Aircraft with one propeller in the nose."""

from dataclasses import replace

import numpy as np

from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.airplane.airframe import Airframe, Fuselage, Wing, empennage, tail_fin
from tp2m_ros.synthetic.generators.airplane.fittings import canopy, pod, propeller, undercarriage
from tp2m_ros.synthetic.generators.airplane.markings import ALLOY, OLIVE, SAND, SLATE, insignia
from tp2m_ros.synthetic.generators.parts.chance import one_of
from tp2m_ros.synthetic.generators.parts.outdoor_materials import (
    BLUE,
    BOLD,
    CREAM,
    GLASS,
    NAVY,
    RED,
    SOOT,
    STEEL,
    WHITE,
    YELLOW,
    paint,
)
from tp2m_ros.synthetic.generators.parts.skins import lettering, rod, row
from tp2m_ros.synthetic.shape import Material


def _single_engine(
    builder: Builder, rng: np.random.Generator, cabin: float, radial: bool, skin: Material, trim: Material
) -> Fuselage:
    """A fuselage behind a propeller; the roof stands `cabin` above the cowling."""
    width, depth = rng.uniform(0.052, 0.07), rng.uniform(0.06, 0.075)
    front = 0.92 if radial else 0.45
    stations = np.array(
        [[0.035, front, -front, front * 0.9], [0.07, 0.5 + front / 2, -0.5 - front / 2, 0.45 + front / 2],
         [0.15, 0.97, -1.1, 0.85], [0.23, 1, -1.2, 0.9], [0.31, 1, -1.2, 0.92], [0.45, 0.95, -1.15, 0.92],
         [0.6, 0.66, -0.85, 0.8], [0.8, 0.36, -0.45, 0.62], [1, 0.06, 0.0, 0.45]]
    ) * [1, width, depth, depth]  # fmt: skip
    stations[4:7, 3] += np.multiply([1, 0.95, 0.25], cabin)
    body = Fuselage(stations, 3.0 if cabin else 2.2)
    body.build(
        builder,
        [(rng.uniform(-45, -25), one_of(rng, [skin, trim])), (-18, skin), (rng.uniform(-10, 3), trim), (90, skin)],
    )
    propeller(
        builder,
        (0, 0, 0),
        rng.uniform(0.11, 0.16),
        one_of(rng, [0, 2, 2, 3, 4]),
        rng.uniform(0, np.pi),
        one_of(rng, [trim, STEEL]),
    )
    if cabin:
        body.mark(builder, [0.24, 0.305, 32, 90], GLASS, (2, 4))
        body.mark(builder, row(0.31, rng.uniform(0.48, 0.56), 14, 46, int(rng.integers(2, 4)), 0.86), GLASS, (2, 3))
    elif rng.random() < 0.4:
        body.mark(builder, [0.035, 0.15, -90, 90], paint(rng, BOLD), (3, 9))
    return body


def _fixed_gear(builder: Builder, rng: np.random.Generator, body: Fuselage, nose_wheel: bool, skin: Material) -> None:
    ground, radius = -rng.uniform(0.16, 0.19), rng.uniform(0.027, 0.038)
    top = body.at(0.42 if nose_wheel else 0.25, -50)
    hubs = [np.array([top[0], rng.uniform(0.12, 0.16), ground + radius])]
    spats = rng.random() < 0.35
    with builder.mirrored():
        undercarriage(builder, top, hubs[0], radius)
    if nose_wheel:
        hubs.append(np.array([-0.12, 0, ground + radius]))
        undercarriage(builder, body.at(0.14, -90), hubs[1], radius)
    else:
        undercarriage(builder, body.at(0.92, -90), body.at(0.95, -90) - np.array([0, 0, 0.03]), 0.014)
    with builder.mirrored():
        for hub in hubs if spats else []:
            pod(builder, hub + np.array([1.8, 0, 0.3]) * radius, 4.6 * radius, 0.8 * radius, skin)


def _floats(builder: Builder, body: Fuselage, skin: Material) -> None:
    with builder.mirrored():
        pod(builder, (0.02, 0.15, -0.21), 0.72, 0.042, skin)
        for aft in (0.18, 0.42):
            rod(builder, body.at(aft, -50), (-aft, 0.15, -0.2), 0.006, STEEL)


def light_aircraft(builder: Builder, rng: np.random.Generator) -> Airframe:
    skin = paint(rng, [WHITE] * 6 + [YELLOW, RED, CREAM, BLUE], recolour=0.12)
    trim, high = paint(rng, BOLD, recolour=0.5), rng.random() < 0.55
    body = _single_engine(builder, rng, rng.uniform(0.04, 0.06), False, skin, trim)
    root = body.at(0.31, 90 if high else -55) * [1, 0, 1] + [0.02, 0, 0]
    wing = Wing(
        root,
        chord=rng.uniform(0.18, 0.22),
        span=rng.uniform(0.6, 0.74),
        taper=rng.uniform(0.62, 1),
        sweep=rng.uniform(0, 3),
        dihedral=1.5 if high else 6,
        thickness=0.13,
        rounding=rng.uniform(0.1, 0.7),
    )
    with builder.mirrored():
        wing.build(builder, skin)
        wing.mark(builder, [0.88, 0.96, 0.02, 0.98], one_of(rng, [skin, trim]))
        if high:
            rod(builder, body.at(0.32, -40), wing.at(0.48, 0.3), 0.005, skin)
    body.mark(builder, lettering(rng, 0.6, 0.8, 5, 40, 5), trim)
    fin = tail_fin(
        body,
        chord=rng.uniform(0.16, 0.21),
        height=rng.uniform(0.16, 0.2),
        taper=rng.uniform(0.45, 0.6),
        sweep=rng.uniform(15, 42),
        rounding=wing.rounding,
    )
    tailplane = empennage(builder, rng, body, fin, rng.uniform(0.19, 0.24), (one_of(rng, [skin, trim]), skin))
    if high and rng.random() < 0.15:
        _floats(builder, body, skin)
    elif high or rng.random() < 0.8:
        _fixed_gear(builder, rng, body, rng.random() < 0.7, skin)
    return Airframe(rng.uniform(6.8, 10), np.zeros(3), body, wing.tip, tailplane, fin)


def warbird(builder: Builder, rng: np.random.Generator) -> Airframe:
    skin = paint(rng, [OLIVE, OLIVE, ALLOY, ALLOY, NAVY, SLATE, SAND, YELLOW, RED], recolour=0.15, texture=0.25)
    body = _single_engine(builder, rng, 0.0, rng.random() < 0.5, skin, skin)
    canopy(builder, body, rng.uniform(0.39, 0.46), (rng.uniform(0.2, 0.32), 0.075, 0.1), skin)
    wing = Wing(
        (-0.22, 0, -0.055),
        chord=rng.uniform(0.23, 0.28),
        span=rng.uniform(0.54, 0.64),
        taper=rng.uniform(0.5, 0.75),
        sweep=rng.uniform(2, 8),
        dihedral=6,
        thickness=0.12,
        rounding=rng.uniform(0.3, 0.9),
    )
    insignia(builder, rng, body, wing, 0.62)
    parked = rng.random() < 0.55
    with builder.mirrored():
        wing.build(builder, skin)
        if parked:
            undercarriage(builder, wing.at(0.25, 0.2), wing.at(0.25, 0.0) - np.array([0, 0, 0.11]), 0.034)
    fin = tail_fin(
        body, chord=0.16, height=rng.uniform(0.13, 0.17), taper=0.6, sweep=rng.uniform(12, 24), rounding=wing.rounding
    )
    tailplane = empennage(builder, rng, body, fin, rng.uniform(0.18, 0.22), (skin, skin))
    return Airframe(rng.uniform(8.5, 12), np.zeros(3), body, wing.tip, tailplane, fin)


def biplane(builder: Builder, rng: np.random.Generator) -> Airframe:
    skin, cloth = (paint(rng, [YELLOW, RED, BLUE, WHITE, CREAM, OLIVE, ALLOY], recolour=0.3) for _ in range(2))
    body = _single_engine(builder, rng, 0.0, rng.random() < 0.6, skin, cloth)
    builder.blob(body.at(0.47, 90), (0.1, 0.07, 0.04), SOOT)
    upper = Wing(
        (-0.18, 0, rng.uniform(0.13, 0.16)),
        chord=0.19,
        span=rng.uniform(0.55, 0.66),
        taper=1.0,
        sweep=rng.uniform(0, 6),
        dihedral=2,
        thickness=0.09,
        rounding=rng.uniform(0.3, 0.8),
    )
    lower = replace(upper, root=(-0.24, 0, -0.065), span=upper.span * rng.uniform(0.88, 1))
    with builder.mirrored():
        for wing in (upper, lower):
            wing.build(builder, cloth)
        for back in (0.2, 0.7):
            rod(builder, upper.at(0.68, back), lower.at(0.7, back), 0.005, skin)
            rod(builder, upper.at(0.12, back), lower.at(0.05, back), 0.004, skin)
            rod(builder, upper.at(0.68, back), lower.at(0.1, back), 0.0015, STEEL)
    fin = tail_fin(body, chord=0.17, height=rng.uniform(0.13, 0.17), taper=0.8, sweep=15, rounding=0.8)
    tailplane = empennage(builder, rng, body, fin, 0.22, (cloth, cloth))
    _fixed_gear(builder, rng, body, False, skin)
    return Airframe(rng.uniform(6.2, 8.5), np.zeros(3), body, upper.tip, tailplane, fin)
