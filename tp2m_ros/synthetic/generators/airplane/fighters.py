"""Jet fighters, with one engine or two."""

from dataclasses import replace

import numpy as np

from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.airplane.airframe import Airframe, Fuselage, Wing, empennage, tail_fin
from tp2m_ros.synthetic.generators.airplane.fittings import canopy, pod, tricycle
from tp2m_ros.synthetic.generators.airplane.markings import ALLOY, OLIVE, SAND, SLATE, insignia
from tp2m_ros.synthetic.generators.parts.chance import one_of
from tp2m_ros.synthetic.generators.parts.outdoor_materials import BOLD, GREY, NAVY, RED, SOOT, WHITE, paint
from tp2m_ros.synthetic.shape import Material

_NOZZLE = Material((0.2, 0.18, 0.17), gloss=0.6, recolour=0.0, texture=0.0)


def _fighter_body(radius: float, twin: bool, blunt: bool) -> Fuselage:
    hips, point = 1.55 if twin else 1.05, 0.5 if blunt else 0.02
    stations = np.array(
        [[0, point, -0.3 - point, -0.3 + point], [0.05, 0.35 + 0.7 * point, -0.62 - 0.5 * point, 0.1 + 0.7 * point],
         [0.13, 0.7 + 0.4 * point, -0.85, 0.55 + 0.4 * point], [0.24, 0.85, -0.95, 0.9], [0.4, 1, -1, 1.2],
         [0.6, hips, -1, 1.05], [0.82, hips * 0.95, -0.85, 0.85], [0.95, hips * 0.75, -0.6, 0.66],
         [1, hips * 0.6, -0.5, 0.55]]
    )  # fmt: skip
    return Fuselage(stations * [1, radius, radius, radius], squareness=2.3)


def _stores(builder: Builder, rng: np.random.Generator, wing: Wing) -> None:
    """Tanks and missiles."""
    for outward in rng.choice([0.45, 0.7, 1.0], rng.integers(3), replace=False):
        store = wing.at(outward, 0.5) + np.array([0.14, 0, -0.025 * (outward < 1)])
        pod(builder, store, 0.25, 0.02 if outward < 0.5 else 0.008, paint(rng, [GREY, WHITE], recolour=0.0))


def fighter(builder: Builder, rng: np.random.Generator) -> Airframe:
    radius, twin = rng.uniform(0.042, 0.06), rng.random() < 0.45
    blunt = not twin and rng.random() < 0.3
    body = _fighter_body(radius, twin, blunt)
    skin = paint(
        rng, [GREY] * 5 + [SLATE, SLATE, ALLOY, OLIVE, SAND, NAVY, RED, WHITE], recolour=0.1, texture=0.2, gloss=0.35
    )
    accent = one_of(rng, [skin, skin, paint(rng, BOLD)])
    body.build(builder, [(-25, one_of(rng, [skin, paint(rng, [GREY, WHITE])])), (90, skin)])
    body.mark(builder, [0, 0.1, -90, 90], one_of(rng, [skin, SOOT, paint(rng, [SLATE])]), (2, 8))
    canopy(builder, body, rng.uniform(0.23, 0.28), (rng.uniform(0.2, 0.28), 1.25 * radius, 1.7 * radius), skin)
    sweep = rng.uniform(15, 58)
    span, taper = 0.46 - 0.003 * sweep + rng.uniform(-0.03, 0.04), 0.48 - 0.0065 * sweep
    chord = 0.14 + 0.0055 * sweep
    wing = Wing(
        (chord * 0.7 - 0.7, 0, radius * rng.uniform(-0.6, 0.6)),
        chord,
        span,
        taper,
        sweep,
        dihedral=rng.uniform(-5, 3),
        thickness=0.05,
    )
    insignia(builder, rng, body, wing, 0.2)
    fin = tail_fin(
        body,
        chord=rng.uniform(0.2, 0.27),
        height=rng.uniform(0.15, 0.21),
        taper=rng.uniform(0.25, 0.42),
        sweep=rng.uniform(38, 50),
    )
    with builder.mirrored():
        wing.build(builder, skin)
        if not blunt:
            _intake(builder, radius, skin, chin=not twin and rng.random() < 0.35)
        _stores(builder, rng, wing)
        nozzle = np.array([[-0.9, 0.65 * radius * twin, 0], [-1.0, 0.6 * radius * twin, 0]])
        builder.tube(nozzle, [0.8 * radius, 0.6 * radius], _NOZZLE, sides=10)
        if twin and rng.random() < 0.75:
            fin = replace(fin, root=np.add(fin.root, [0.02, radius, -0.01]), dihedral=rng.uniform(68, 90))
            fin.build(builder, accent)
    tailplane = empennage(builder, rng, body, fin, rng.uniform(0.17, 0.23), (accent, skin))
    if rng.random() < 0.6:
        tricycle(builder, body.at(0.22, -90), wing.at(0.27, 0.6), -radius - rng.uniform(0.06, 0.08), 0.023)
    return Airframe(rng.uniform(10, 20), np.array([0, 0, -0.3 * radius]), body, wing.tip, tailplane, fin)


def _intake(builder: Builder, radius: float, skin: Material, chin: bool) -> None:
    y, z = (0, -1.15 * radius) if chin else (1.25 * radius, -0.25 * radius)
    duct = np.array([[-0.33, y, z], [-0.5, y, z], [-0.8, 0.5 * y, 0.5 * z]])
    builder.tube(duct, np.array([0.58, 0.7, 0.45]) * radius, skin)
    builder.tube([[-0.328, y, z], duct[0]], 0.5 * radius, SOOT)
