"""Airliners, business jets, turboprops, fighters, light aircraft, warbirds and biplanes."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.airframe import Fuselage, Wing, jet_engine, pod, propeller, undercarriage
from tp2m_ros.synthetic.generators.palette import one_of
from tp2m_ros.synthetic.generators.skins import (
    BLUE,
    BOLD,
    CREAM,
    GLASS,
    GREY,
    NAVY,
    RED,
    SOOT,
    STEEL,
    WHITE,
    YELLOW,
    disc,
    lettering,
    paint,
    rod,
    row,
)
from tp2m_ros.synthetic.shape import Material, Shape

_OLIVE, _SAND, _SLATE, _ALLOY = (0.27, 0.3, 0.18), (0.6, 0.52, 0.36), (0.3, 0.33, 0.37), (0.74, 0.75, 0.77)
_CANOPY = Material((0.2, 0.28, 0.33), gloss=1.0, recolour=0.0, texture=0.1)
_MIRROR = np.array([1, -1, 1])
# A transport's nose and tail cone: share of its length, then half width, bottom and top in radii.
_NOSE = np.array(
    [[0, 0.01, -0.31, -0.29], [0.04, 0.22, -0.5, -0.1], [0.15, 0.46, -0.7, 0.1], [0.3, 0.66, -0.83, 0.3],
     [0.48, 0.83, -0.93, 0.7], [0.72, 0.95, -0.98, 0.92], [1, 1, -1, 1]]
)  # fmt: skip
_TAIL_CONE = np.array(
    [[0, 1, -1, 1], [0.25, 0.92, -0.82, 1], [0.55, 0.66, -0.35, 0.96], [0.85, 0.3, 0.2, 0.84], [1, 0.1, 0.48, 0.7]]
)


@dataclass(frozen=True)
class _Airframe:
    """What the keypoints are read from."""

    length_m: float
    nose: Array
    body: Fuselage
    wing_tip: Array
    tailplane: Wing
    fin: Wing


def generate(rng: np.random.Generator) -> Shape:
    builder = Builder()
    kinds = [_airliner] * 7 + [_business_jet] * 2 + [_propeller_transport] * 2 + [_fighter] * 4
    frame = one_of(rng, kinds + [_light_aircraft] * 3 + [_warbird] * 2 + [_biplane])(builder, rng)
    centred = np.array([1, 0, 1])
    keypoints = [
        frame.nose,
        frame.wing_tip * _MIRROR,
        frame.wing_tip,
        frame.tailplane.tip * _MIRROR,
        frame.tailplane.tip,
        frame.body.at(-frame.fin.at(0.1, 0.0)[0], 90) * centred,
        frame.fin.tip * centred,  # between twin fins
        frame.body.at(1.0, 0) * centred,
    ]
    solid = builder.solid()
    solid = replace(solid, vertices=solid.vertices * np.float32(frame.length_m))
    return Shape("airplane", solid, np.array(keypoints) * frame.length_m)


def _transport_body(rng: np.random.Generator, radius: float, nose: float) -> Fuselage:
    cone = min(radius * rng.uniform(5.5, 7), 0.45)
    front = _NOSE * [nose, radius, radius, radius]
    rear = _TAIL_CONE * [cone, radius, radius, radius] + [1 - cone, 0, 0, 0]
    return Fuselage(np.vstack([front, rear]))


def _transport_livery(
    builder: Builder, rng: np.random.Generator, body: Fuselage, skin: Material, accent: Material, windows: int
) -> None:
    radius, nose = body.stations[:, 1].max(), body.stations[len(_NOSE) - 1, 0]
    belly = one_of(rng, [skin, skin, accent, paint(rng, [GREY, _ALLOY], recolour=0.05)])
    stripe = one_of(rng, [skin, skin, accent, paint(rng, BOLD)])
    top = accent if rng.random() < 0.12 else skin
    body.build(builder, [(rng.uniform(-40, -15), belly), (-5, skin), (one_of(rng, [3, 22]), stripe), (90, top)])
    body.mark(builder, row(0.31 * nose, 0.46 * nose, 42, 88, 1, 1.0), GLASS, (1, 3))
    body.mark(builder, [0.4 * nose, 0.58 * nose, 26, 46], GLASS, (2, 1))
    if windows:
        body.mark(
            builder, row(1.25 * nose, 0.8 if windows > 12 else 0.62, 8, 18 if windows > 12 else 27, windows, 0.5), GLASS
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


def _empennage(
    builder: Builder,
    rng: np.random.Generator,
    body: Fuselage,
    fin: Wing,
    span: float,
    finish: tuple[Material, Material],
    high: bool = False,
) -> Wing:
    """Builds the fin and a tailplane to match, which is returned. `finish` is their two materials."""
    fin.build(builder, finish[0])
    emblem = paint(rng, (WHITE, WHITE, *BOLD), recolour=0.4, texture=0.4)
    if rng.random() < 0.45:
        fin.mark(builder, row(rng.uniform(0.2, 0.5), 0.9, 0.03, 0.95, int(rng.integers(1, 4)), 0.55), emblem)
    elif rng.random() < 0.7:
        for side in (-1.4, 1.4):
            disc(builder, partial(fin.at, side=side), (0.52, 0.5), (0.2, 0.28), emblem)
    chord = fin.chord * (max(fin.taper, 0.55) if high else rng.uniform(0.6, 0.75))
    root = fin.at(0.97, 0.0) if high else body.at(0.97 - chord, 15) * [1, 0, 1]
    dihedral = rng.uniform(-3, 1) if high else rng.uniform(0, fin.sweep / 5)
    tailplane = Wing(root, chord, span, fin.taper, fin.sweep * 0.8, dihedral, 0.08, fin.rounding)
    with builder.mirrored():
        tailplane.build(builder, finish[1])
    return tailplane


def _fin(body: Fuselage, chord: float, height: float, taper: float, sweep: float, rounding: float = 0.1) -> Wing:
    root = body.at(0.975, 90) * [0, 0, 1] + [chord - 0.975, 0, -0.008]
    return Wing(root, chord, height, taper, sweep, 90, 0.08, rounding)


def _tricycle(
    builder: Builder, nose: Array, main: Array, ground: float, radius: float, axles: int = 1, wide: bool = False
) -> None:
    undercarriage(builder, nose, [nose[0], 0, ground + 0.8 * radius], 0.8 * radius, wide=wide)
    with builder.mirrored():
        undercarriage(builder, main, [main[0], main[1], ground + radius], radius, axles, wide)


def _jet_transport(
    builder: Builder, rng: np.random.Generator, length_m: float, radius: float, engines: int, windows: int
) -> _Airframe:
    """`engines` is the number under each wing; with none they sit by a T-tail."""
    nose = radius * (rng.uniform(2.8, 3.6) if windows > 12 else rng.uniform(3.6, 4.4))
    body = _transport_body(rng, radius, nose)
    skin = paint(rng, [WHITE] * 9 + [_ALLOY, GREY, BLUE], recolour=0.06, texture=0.03)
    accent, metal = (
        paint(rng, BOLD, recolour=0.5, texture=0.15),
        paint(rng, [_ALLOY, GREY, WHITE], recolour=0.0, texture=0.0),
    )
    _transport_livery(builder, rng, body, skin, accent, windows if rng.random() < 0.9 else 0)
    if engines == 2 and rng.random() < 0.5:
        pod(builder, (-0.035, 0, 0.68 * radius), 0.42, 0.72 * radius, skin)
    root = (-rng.uniform(0.32, 0.37) - 0.08 * (engines == 0), 0, -0.6 * radius)
    span = rng.uniform(0.44, 0.54) - 0.05 * (engines == 0)
    wing = Wing(
        root, rng.uniform(0.14, 0.17), span, rng.uniform(0.2, 0.3), rng.uniform(25, 37), rng.uniform(4, 8), kink=0.35
    )
    builder.blob(wing.at(0.0, 0.55), (0.32, 2.1 * radius, 1.1 * radius), metal)
    cowl, fan = one_of(rng, [skin, accent, metal]), radius * rng.uniform(0.46, 0.6) * (0.85 if engines == 2 else 1)
    with builder.mirrored():
        wing.build(builder, metal)
        if rng.random() < 0.5:
            winglet = Wing(wing.at(1.0, 0.0), wing.chord * wing.taper * 0.8, rng.uniform(0.02, 0.06), 0.35, 42, 75)
            winglet.build(builder, one_of(rng, [accent, skin]))
        for outward in (0.28, 0.46, 0.64):
            pod(builder, wing.at(outward, 0.5, -1.6), 0.07, 0.005, metal)
        for outward in ([], [0.34], [0.36, 0.64])[engines]:
            front = wing.at(outward, 0.0) + np.array([3.2, 0, -1.15]) * fan
            jet_engine(builder, front, 4 * fan, fan, cowl)
            rod(builder, front + np.array([-1.2, 0, 0.8]) * fan, wing.at(outward, 0.4, -1.0), 0.25 * fan, metal)
        if engines == 0:
            jet_engine(builder, (-0.69, radius + 0.85 * fan, 0.45 * radius), 4.8 * fan, fan, cowl)
            builder.box((-0.69 - 2.4 * fan, radius * 0.8, 0.45 * radius), (2.5 * fan, radius, 0.3 * fan), skin)
    taper = rng.uniform(0.3, 0.4) if engines else rng.uniform(0.6, 0.75)
    fin = _fin(
        body,
        rng.uniform(0.14, 0.18),
        radius * rng.uniform(2.8, 3.6) * (1 if engines else 0.85),
        taper,
        rng.uniform(38, 46),
    )
    fin_paint = accent if rng.random() < 0.7 else skin
    tailplane = _empennage(builder, rng, body, fin, rng.uniform(0.16, 0.2), (fin_paint, metal), high=engines == 0)
    if rng.random() < 0.72:
        ground, axles = -radius * rng.uniform(1.9, 2.15), 2 if length_m > 48 else 1
        _tricycle(builder, body.at(0.7 * nose, -90), wing.at(0.19, 0.75), ground, 0.27 * radius, axles, wide=True)
    return _Airframe(length_m, body.at(0.0, 0) * [1, 0, 1], body, wing.tip, tailplane, fin)


def _airliner(builder: Builder, rng: np.random.Generator) -> _Airframe:
    engines = one_of(rng, [0, 1, 1, 1, 1, 2])
    length_m = rng.uniform(*[(27, 45), (31, 64), (50, 73)][engines])
    return _jet_transport(builder, rng, length_m, rng.uniform(0.042, 0.058), engines, int(rng.integers(34, 55)))


def _business_jet(builder: Builder, rng: np.random.Generator) -> _Airframe:
    return _jet_transport(builder, rng, rng.uniform(13, 29), rng.uniform(0.046, 0.062), 0, int(rng.integers(4, 9)))


def _propeller_transport(builder: Builder, rng: np.random.Generator) -> _Airframe:
    radius, high, military = rng.uniform(0.05, 0.072), rng.random() < 0.55, rng.random() < 0.4
    nose = radius * rng.uniform(2.4, 3.5)
    body = _transport_body(rng, radius, nose)
    skin = paint(rng, [_OLIVE, _SLATE, GREY, _ALLOY] if military else [WHITE], recolour=0.08)
    accent = skin if military else paint(rng, BOLD, recolour=0.5)
    _transport_livery(builder, rng, body, skin, accent, 0 if military else int(rng.integers(6, 22)))
    root = (-rng.uniform(0.29, 0.39), 0, radius * (0.9 if high else -0.55))
    wing = Wing(
        root,
        rng.uniform(0.13, 0.19),
        rng.uniform(0.52, 0.7),
        rng.uniform(0.4, 0.6),
        rng.uniform(2, 9),
        1.5 if high else 6,
        0.14,
        rng.uniform(0.1, 0.8),
    )
    blades, mounts = one_of(rng, [0, 3, 4, 4, 6]), [0.25, 0.5] if rng.random() < 0.2 + 0.4 * military else [0.28]
    with builder.mirrored():
        wing.build(builder, skin)
        for outward in mounts:
            front = wing.at(outward, 0.0) + np.array([0.1, 0, -0.012 if high else 0.005])
            pod(builder, front, 0.25, 0.028, one_of(rng, [skin, accent]))
            propeller(builder, front + np.array([0.018, 0, 0]), 0.075, blades, rng.uniform(0, np.pi), SOOT)
    fin = _fin(
        body,
        rng.uniform(0.15, 0.21),
        rng.uniform(0.16, 0.21),
        rng.uniform(0.45, 0.65),
        rng.uniform(15, 33),
        wing.rounding,
    )
    tailplane = _empennage(builder, rng, body, fin, rng.uniform(0.17, 0.24), (accent, skin), high and not military)
    if rng.random() < 0.7:
        _tricycle(builder, body.at(0.5 * nose, -90), wing.at(mounts[0], 0.6), -radius - 0.06 + 0.025 * high, 0.02)
    return _Airframe(rng.uniform(12, 32), body.at(0.0, 0) * [1, 0, 1], body, wing.tip, tailplane, fin)


def _insignia(builder: Builder, rng: np.random.Generator, body: Fuselage, wing: Wing, aft: float) -> None:
    outer, inner = paint(rng, [NAVY, NAVY, RED, _SLATE]), paint(rng, [WHITE, RED, YELLOW])
    radius = 0.4 * float(body.at(aft, 90)[2] - body.at(aft, -90)[2]) / 2
    with builder.mirrored():
        for share, lift, material in ((1.0, 0.12, outer), (0.5, 0.16, inner)):
            disc(builder, partial(body.at, lift=lift), (aft, 5), (radius * share, 24 * share), material)
            for side in (-1, 1):
                on_wing = partial(wing.at, side=side * (1.1 + 3 * lift))
                disc(builder, on_wing, (0.72, 0.45), (0.04 * share / wing.span, 0.25 * share), material)
    body.mark(builder, lettering(rng, aft + 0.05, aft + 0.15, -14, 20, 3), paint(rng, [WHITE, SOOT.rgb], recolour=0.0))


def _canopy(builder: Builder, body: Fuselage, aft: float, size: tuple[float, float, float], frame: Material) -> None:
    centre = body.at(aft, 90) - np.array([0, 0, 0.08 * size[2]])
    builder.blob(centre, size, _CANOPY)
    angles = np.linspace(0, np.pi, 7)
    for along in (0.45, -0.3):
        arch = np.column_stack(
            [np.full(7, along), np.sqrt(1 - along**2) * np.array([np.cos(angles), np.sin(angles)]).T]
        )
        builder.tube(centre + arch * size / 2, 0.003, frame, sides=4)


def _fighter(builder: Builder, rng: np.random.Generator) -> _Airframe:
    radius, twin = rng.uniform(0.042, 0.06), rng.random() < 0.45
    blunt = not twin and rng.random() < 0.3
    hips, point = 1.55 if twin else 1.05, 0.5 if blunt else 0.02
    stations = np.array(
        [[0, point, -0.3 - point, -0.3 + point], [0.05, 0.35 + 0.7 * point, -0.62 - 0.5 * point, 0.1 + 0.7 * point],
         [0.13, 0.7 + 0.4 * point, -0.85, 0.55 + 0.4 * point], [0.24, 0.85, -0.95, 0.9], [0.4, 1, -1, 1.2],
         [0.6, hips, -1, 1.05], [0.82, hips * 0.95, -0.85, 0.85], [0.95, hips * 0.75, -0.6, 0.66],
         [1, hips * 0.6, -0.5, 0.55]]
    )  # fmt: skip
    body = Fuselage(stations * [1, radius, radius, radius], 2.3)
    skin = paint(
        rng,
        [GREY] * 5 + [_SLATE, _SLATE, _ALLOY, _OLIVE, _SAND, NAVY, RED, WHITE],
        recolour=0.1,
        texture=0.2,
        gloss=0.35,
    )
    accent = one_of(rng, [skin, skin, paint(rng, BOLD)])
    body.build(builder, [(-25, one_of(rng, [skin, paint(rng, [GREY, WHITE])])), (90, skin)])
    body.mark(builder, [0, 0.1, -90, 90], one_of(rng, [skin, SOOT, paint(rng, [_SLATE])]), (2, 8))
    _canopy(builder, body, rng.uniform(0.23, 0.28), (rng.uniform(0.2, 0.28), 1.25 * radius, 1.7 * radius), skin)
    sweep = rng.uniform(15, 58)
    span, taper = 0.46 - 0.003 * sweep + rng.uniform(-0.03, 0.04), 0.48 - 0.0065 * sweep
    chord = 0.14 + 0.0055 * sweep
    wing = Wing(
        (chord * 0.7 - 0.7, 0, radius * rng.uniform(-0.6, 0.6)), chord, span, taper, sweep, rng.uniform(-5, 3), 0.05
    )
    _insignia(builder, rng, body, wing, 0.2)
    fin = _fin(body, rng.uniform(0.2, 0.27), rng.uniform(0.15, 0.21), rng.uniform(0.25, 0.42), rng.uniform(38, 50))
    with builder.mirrored():
        wing.build(builder, skin)
        if not blunt:
            _intake(builder, radius, skin, chin=not twin and rng.random() < 0.35)
        for outward in rng.choice([0.45, 0.7, 1.0], rng.integers(3), replace=False):
            store = wing.at(outward, 0.5) + np.array([0.14, 0, -0.025 * (outward < 1)])
            pod(builder, store, 0.25, 0.02 if outward < 0.5 else 0.008, paint(rng, [GREY, WHITE], recolour=0.0))
        nozzle = np.array([[-0.9, 0.65 * radius * twin, 0], [-1.0, 0.6 * radius * twin, 0]])
        builder.tube(nozzle, [0.8 * radius, 0.6 * radius], Material((0.2, 0.18, 0.17), 0.6, 0.0, 0.0), sides=10)
        if twin and rng.random() < 0.75:
            fin = replace(fin, root=np.add(fin.root, [0.02, radius, -0.01]), dihedral=rng.uniform(68, 90))
            fin.build(builder, accent)
    tailplane = _empennage(builder, rng, body, fin, rng.uniform(0.17, 0.23), (accent, skin))
    if rng.random() < 0.6:
        _tricycle(builder, body.at(0.22, -90), wing.at(0.27, 0.6), -radius - rng.uniform(0.06, 0.08), 0.023)
    return _Airframe(rng.uniform(10, 20), np.array([0, 0, -0.3 * radius]), body, wing.tip, tailplane, fin)


def _intake(builder: Builder, radius: float, skin: Material, chin: bool) -> None:
    y, z = (0, -1.15 * radius) if chin else (1.25 * radius, -0.25 * radius)
    duct = np.array([[-0.33, y, z], [-0.5, y, z], [-0.8, 0.5 * y, 0.5 * z]])
    builder.tube(duct, np.array([0.58, 0.7, 0.45]) * radius, skin)
    builder.tube([[-0.328, y, z], duct[0]], 0.5 * radius, SOOT)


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


def _light_aircraft(builder: Builder, rng: np.random.Generator) -> _Airframe:
    skin = paint(rng, [WHITE] * 6 + [YELLOW, RED, CREAM, BLUE], recolour=0.12)
    trim, high = paint(rng, BOLD, recolour=0.5), rng.random() < 0.55
    body = _single_engine(builder, rng, rng.uniform(0.04, 0.06), False, skin, trim)
    root = body.at(0.31, 90 if high else -55) * [1, 0, 1] + [0.02, 0, 0]
    wing = Wing(
        root,
        rng.uniform(0.18, 0.22),
        rng.uniform(0.6, 0.74),
        rng.uniform(0.62, 1),
        rng.uniform(0, 3),
        1.5 if high else 6,
        0.13,
        rng.uniform(0.1, 0.7),
    )
    with builder.mirrored():
        wing.build(builder, skin)
        wing.mark(builder, [0.88, 0.96, 0.02, 0.98], one_of(rng, [skin, trim]))
        if high:
            rod(builder, body.at(0.32, -40), wing.at(0.48, 0.3), 0.005, skin)
    body.mark(builder, lettering(rng, 0.6, 0.8, 5, 40, 5), trim)
    fin = _fin(
        body,
        rng.uniform(0.16, 0.21),
        rng.uniform(0.16, 0.2),
        rng.uniform(0.45, 0.6),
        rng.uniform(15, 42),
        wing.rounding,
    )
    tailplane = _empennage(builder, rng, body, fin, rng.uniform(0.19, 0.24), (one_of(rng, [skin, trim]), skin))
    if high and rng.random() < 0.15:
        _floats(builder, body, skin)
    elif high or rng.random() < 0.8:
        _fixed_gear(builder, rng, body, rng.random() < 0.7, skin)
    return _Airframe(rng.uniform(6.8, 10), np.zeros(3), body, wing.tip, tailplane, fin)


def _warbird(builder: Builder, rng: np.random.Generator) -> _Airframe:
    skin = paint(rng, [_OLIVE, _OLIVE, _ALLOY, _ALLOY, NAVY, _SLATE, _SAND, YELLOW, RED], recolour=0.15, texture=0.25)
    body = _single_engine(builder, rng, 0.0, rng.random() < 0.5, skin, skin)
    _canopy(builder, body, rng.uniform(0.39, 0.46), (rng.uniform(0.2, 0.32), 0.075, 0.1), skin)
    wing = Wing(
        (-0.22, 0, -0.055),
        rng.uniform(0.23, 0.28),
        rng.uniform(0.54, 0.64),
        rng.uniform(0.5, 0.75),
        rng.uniform(2, 8),
        6,
        0.12,
        rng.uniform(0.3, 0.9),
    )
    _insignia(builder, rng, body, wing, 0.62)
    parked = rng.random() < 0.55
    with builder.mirrored():
        wing.build(builder, skin)
        if parked:
            undercarriage(builder, wing.at(0.25, 0.2), wing.at(0.25, 0.0) - np.array([0, 0, 0.11]), 0.034)
    fin = _fin(body, 0.16, rng.uniform(0.13, 0.17), 0.6, rng.uniform(12, 24), wing.rounding)
    tailplane = _empennage(builder, rng, body, fin, rng.uniform(0.18, 0.22), (skin, skin))
    return _Airframe(rng.uniform(8.5, 12), np.zeros(3), body, wing.tip, tailplane, fin)


def _biplane(builder: Builder, rng: np.random.Generator) -> _Airframe:
    skin, cloth = (paint(rng, [YELLOW, RED, BLUE, WHITE, CREAM, _OLIVE, _ALLOY], recolour=0.3) for _ in range(2))
    body = _single_engine(builder, rng, 0.0, rng.random() < 0.6, skin, cloth)
    builder.blob(body.at(0.47, 90), (0.1, 0.07, 0.04), SOOT)
    upper = Wing(
        (-0.18, 0, rng.uniform(0.13, 0.16)),
        0.19,
        rng.uniform(0.55, 0.66),
        1.0,
        rng.uniform(0, 6),
        2,
        0.09,
        rng.uniform(0.3, 0.8),
    )
    lower = replace(upper, root=(-0.24, 0, -0.065), span=upper.span * rng.uniform(0.88, 1))
    with builder.mirrored():
        for wing in (upper, lower):
            wing.build(builder, cloth)
        for back in (0.2, 0.7):
            rod(builder, upper.at(0.68, back), lower.at(0.7, back), 0.005, skin)
            rod(builder, upper.at(0.12, back), lower.at(0.05, back), 0.004, skin)
            rod(builder, upper.at(0.68, back), lower.at(0.1, back), 0.0015, STEEL)
    fin = _fin(body, 0.17, rng.uniform(0.13, 0.17), 0.8, 15, 0.8)
    tailplane = _empennage(builder, rng, body, fin, 0.22, (cloth, cloth))
    _fixed_gear(builder, rng, body, False, skin)
    return _Airframe(rng.uniform(6.2, 8.5), np.zeros(3), body, upper.tip, tailplane, fin)
