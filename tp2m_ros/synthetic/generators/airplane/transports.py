"""Airliners, business jets and turboprops."""

import numpy as np

from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.airplane.airframe import Airframe, Fuselage, Wing, empennage, tail_fin
from tp2m_ros.synthetic.generators.airplane.fittings import jet_engine, pod, propeller, tricycle
from tp2m_ros.synthetic.generators.airplane.markings import ALLOY, OLIVE, SLATE
from tp2m_ros.synthetic.generators.parts.chance import one_of
from tp2m_ros.synthetic.generators.parts.outdoor_materials import BLUE, BOLD, GLASS, GREY, SOOT, WHITE, paint
from tp2m_ros.synthetic.generators.parts.skins import lettering, rod, row
from tp2m_ros.synthetic.shape import Material

_FEW_WINDOWS = 12
"""With no more than these it is a business jet, with a longer nose and taller windows."""
# A transport's nose and tail cone: share of its length, then half width, bottom and top in radii.
_NOSE = np.array(
    [[0, 0.01, -0.31, -0.29], [0.04, 0.22, -0.5, -0.1], [0.15, 0.46, -0.7, 0.1], [0.3, 0.66, -0.83, 0.3],
     [0.48, 0.83, -0.93, 0.7], [0.72, 0.95, -0.98, 0.92], [1, 1, -1, 1]]
)  # fmt: skip
_TAIL_CONE = np.array(
    [[0, 1, -1, 1], [0.25, 0.92, -0.82, 1], [0.55, 0.66, -0.35, 0.96], [0.85, 0.3, 0.2, 0.84], [1, 0.1, 0.48, 0.7]]
)


def _transport_body(rng: np.random.Generator, radius: float, nose: float) -> Fuselage:
    cone = min(radius * rng.uniform(5.5, 7), 0.45)
    front = _NOSE * [nose, radius, radius, radius]
    rear = _TAIL_CONE * [cone, radius, radius, radius] + [1 - cone, 0, 0, 0]
    return Fuselage(np.vstack([front, rear]))


def _transport_livery(
    builder: Builder, rng: np.random.Generator, body: Fuselage, skin: Material, accent: Material, windows: int
) -> None:
    radius, nose = body.stations[:, 1].max(), body.stations[len(_NOSE) - 1, 0]
    belly = one_of(rng, [skin, skin, accent, paint(rng, [GREY, ALLOY], recolour=0.05)])
    stripe = one_of(rng, [skin, skin, accent, paint(rng, BOLD)])
    top = accent if rng.random() < 0.12 else skin
    body.build(builder, [(rng.uniform(-40, -15), belly), (-5, skin), (one_of(rng, [3, 22]), stripe), (90, top)])
    body.mark(builder, row(0.31 * nose, 0.46 * nose, 42, 88, 1, 1.0), GLASS, (1, 3))
    body.mark(builder, [0.4 * nose, 0.58 * nose, 26, 46], GLASS, (2, 1))
    if windows:
        body.mark(
            builder,
            row(
                1.25 * nose,
                0.8 if windows > _FEW_WINDOWS else 0.62,
                8,
                18 if windows > _FEW_WINDOWS else 27,
                windows,
                0.5,
            ),
            GLASS,
        )
    for door in (nose, 0.82):
        edges = row(door - 0.22 * radius, door + 0.55 * radius, -15, 35, 2, 0.08)
        body.mark(builder, edges, Material(GREY, recolour=0.0, texture=0.0), (1, 3))
    if rng.random() < 0.8:
        letters = int(rng.integers(4, 10))
        title = lettering(
            rng, 1.3 * nose, 1.3 * nose + min(0.33, letters * radius * 0.6), 25, rng.uniform(42, 58), letters
        )
        body.mark(builder, title, skin if top is accent else accent, (1, 2))
    if rng.random() < 0.25:
        body.mark(builder, [rng.uniform(0.76, 0.86), 0.96, -90, 90], accent, (5, 9))


def _jet_engines(
    builder: Builder, wing: Wing, engines: int, radius: float, fan: float, finish: tuple[Material, Material, Material]
) -> None:
    """Those on the +y side. `radius` is the fuselage's; `finish` is the cowling's, the pylon's and the fuselage's."""
    cowl, metal, skin = finish
    for outward in ([], [0.34], [0.36, 0.64])[engines]:
        front = wing.at(outward, 0.0) + np.array([3.2, 0, -1.15]) * fan
        jet_engine(builder, front, 4 * fan, fan, cowl)
        rod(builder, front + np.array([-1.2, 0, 0.8]) * fan, wing.at(outward, 0.4, -1.0), 0.25 * fan, metal)
    if engines == 0:
        jet_engine(builder, (-0.69, radius + 0.85 * fan, 0.45 * radius), 4.8 * fan, fan, cowl)
        builder.box((-0.69 - 2.4 * fan, radius * 0.8, 0.45 * radius), (2.5 * fan, radius, 0.3 * fan), skin)


def _wing_fittings(
    builder: Builder, rng: np.random.Generator, wing: Wing, metal: Material, paints: list[Material]
) -> None:
    """The fairings of the flaps' tracks, and perhaps a winglet."""
    if rng.random() < 0.5:
        winglet = Wing(
            wing.at(1.0, 0.0),
            chord=wing.chord * wing.taper * 0.8,
            span=rng.uniform(0.02, 0.06),
            taper=0.35,
            sweep=42,
            dihedral=75,
        )
        winglet.build(builder, one_of(rng, paints))
    for outward in (0.28, 0.46, 0.64):
        pod(builder, wing.at(outward, 0.5, -1.6), 0.07, 0.005, metal)


def _jet_transport(
    builder: Builder, rng: np.random.Generator, length_m: float, radius: float, engines: int, windows: int
) -> Airframe:
    """`engines` is the number under each wing; with none they sit by a T-tail."""
    nose = radius * (rng.uniform(2.8, 3.6) if windows > _FEW_WINDOWS else rng.uniform(3.6, 4.4))
    body = _transport_body(rng, radius, nose)
    skin = paint(rng, [WHITE] * 9 + [ALLOY, GREY, BLUE], recolour=0.06, texture=0.03)
    accent = paint(rng, BOLD, recolour=0.5, texture=0.15)
    metal = paint(rng, [ALLOY, GREY, WHITE], recolour=0.0, texture=0.0)
    _transport_livery(builder, rng, body, skin, accent, windows if rng.random() < 0.9 else 0)
    if engines == 2 and rng.random() < 0.5:
        pod(builder, (-0.035, 0, 0.68 * radius), 0.42, 0.72 * radius, skin)
    root = (-rng.uniform(0.32, 0.37) - 0.08 * (engines == 0), 0, -0.6 * radius)
    span = rng.uniform(0.44, 0.54) - 0.05 * (engines == 0)
    wing = Wing(
        root,
        chord=rng.uniform(0.14, 0.17),
        span=span,
        taper=rng.uniform(0.2, 0.3),
        sweep=rng.uniform(25, 37),
        dihedral=rng.uniform(4, 8),
        kink=0.35,
    )
    builder.blob(wing.at(0.0, 0.55), (0.32, 2.1 * radius, 1.1 * radius), metal)
    cowl, fan = one_of(rng, [skin, accent, metal]), radius * rng.uniform(0.46, 0.6) * (0.85 if engines == 2 else 1)
    with builder.mirrored():
        wing.build(builder, metal)
        _wing_fittings(builder, rng, wing, metal, [accent, skin])
        _jet_engines(builder, wing, engines, radius, fan, (cowl, metal, skin))
    taper = rng.uniform(0.3, 0.4) if engines else rng.uniform(0.6, 0.75)
    fin = tail_fin(
        body,
        chord=rng.uniform(0.14, 0.18),
        height=radius * rng.uniform(2.8, 3.6) * (1 if engines else 0.85),
        taper=taper,
        sweep=rng.uniform(38, 46),
    )
    fin_paint = accent if rng.random() < 0.7 else skin
    tailplane = empennage(builder, rng, body, fin, rng.uniform(0.16, 0.2), (fin_paint, metal), high=engines == 0)
    if rng.random() < 0.72:
        ground, axles = -radius * rng.uniform(1.9, 2.15), 2 if length_m > 48 else 1
        tricycle(builder, body.at(0.7 * nose, -90), wing.at(0.19, 0.75), ground, 0.27 * radius, axles, wide=True)
    return Airframe(length_m, body.at(0.0, 0) * [1, 0, 1], body, wing.tip, tailplane, fin)


def airliner(builder: Builder, rng: np.random.Generator) -> Airframe:
    engines = one_of(rng, [0, 1, 1, 1, 1, 2])
    length_m = rng.uniform(*[(27, 45), (31, 64), (50, 73)][engines])
    return _jet_transport(builder, rng, length_m, rng.uniform(0.042, 0.058), engines, int(rng.integers(34, 55)))


def business_jet(builder: Builder, rng: np.random.Generator) -> Airframe:
    return _jet_transport(builder, rng, rng.uniform(13, 29), rng.uniform(0.046, 0.062), 0, int(rng.integers(4, 9)))


def propeller_transport(builder: Builder, rng: np.random.Generator) -> Airframe:
    radius, high, military = rng.uniform(0.05, 0.072), rng.random() < 0.55, rng.random() < 0.4
    nose = radius * rng.uniform(2.4, 3.5)
    body = _transport_body(rng, radius, nose)
    skin = paint(rng, [OLIVE, SLATE, GREY, ALLOY] if military else [WHITE], recolour=0.08)
    accent = skin if military else paint(rng, BOLD, recolour=0.5)
    _transport_livery(builder, rng, body, skin, accent, 0 if military else int(rng.integers(6, 22)))
    root = (-rng.uniform(0.29, 0.39), 0, radius * (0.9 if high else -0.55))
    wing = Wing(
        root,
        chord=rng.uniform(0.13, 0.19),
        span=rng.uniform(0.52, 0.7),
        taper=rng.uniform(0.4, 0.6),
        sweep=rng.uniform(2, 9),
        dihedral=1.5 if high else 6,
        thickness=0.14,
        rounding=rng.uniform(0.1, 0.8),
    )
    blades, mounts = one_of(rng, [0, 3, 4, 4, 6]), [0.25, 0.5] if rng.random() < 0.2 + 0.4 * military else [0.28]
    with builder.mirrored():
        wing.build(builder, skin)
        for outward in mounts:
            front = wing.at(outward, 0.0) + np.array([0.1, 0, -0.012 if high else 0.005])
            pod(builder, front, 0.25, 0.028, one_of(rng, [skin, accent]))
            propeller(builder, front + np.array([0.018, 0, 0]), 0.075, blades, rng.uniform(0, np.pi), SOOT)
    fin = tail_fin(
        body,
        chord=rng.uniform(0.15, 0.21),
        height=rng.uniform(0.16, 0.21),
        taper=rng.uniform(0.45, 0.65),
        sweep=rng.uniform(15, 33),
        rounding=wing.rounding,
    )
    tailplane = empennage(builder, rng, body, fin, rng.uniform(0.17, 0.24), (accent, skin), high and not military)
    if rng.random() < 0.7:
        tricycle(builder, body.at(0.5 * nose, -90), wing.at(mounts[0], 0.6), -radius - 0.06 + 0.025 * high, 0.02)
    return Airframe(rng.uniform(12, 32), body.at(0.0, 0) * [1, 0, 1], body, wing.tip, tailplane, fin)
