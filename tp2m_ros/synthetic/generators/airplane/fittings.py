"""Engines, wheels and canopies, in the units of `airframe`."""

import numpy as np
from numpy.typing import ArrayLike

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.airplane.airframe import Fuselage
from tp2m_ros.synthetic.generators.parts.axes import FACING_FRONT
from tp2m_ros.synthetic.generators.parts.outdoor_materials import SOOT, STEEL
from tp2m_ros.synthetic.generators.parts.skins import rod
from tp2m_ros.synthetic.shape import Material

_CANOPY = Material((0.2, 0.28, 0.33), gloss=1.0, recolour=0.0, texture=0.1)


def pod(builder: Builder, front: ArrayLike, length: float, radius: float, material: Material) -> None:
    """A streamlined tank, fairing or engine housing."""
    with builder.placed(front, FACING_FRONT):
        profile = np.array([[0, 0], [0.6, -0.07], [1, -0.27], [0.95, -0.55], [0.55, -0.82], [0, -1]])
        builder.lathe(profile * [radius, length], material, 8)


def jet_engine(builder: Builder, front: ArrayLike, length: float, radius: float, material: Material) -> None:
    with builder.placed(front, FACING_FRONT):
        for profile, finish in (
            ([[0, -0.1], [0.8, -0.12], [0.78, -0.01]], SOOT),
            ([[0.78, -0.01], [0.85, 0], [0.94, -0.06]], STEEL),
            ([[0.94, -0.06], [1, -0.25], [0.97, -0.5], [0.8, -0.74]], material),
            ([[0.8, -0.74], [0.58, -0.72]], SOOT),
            ([[0.58, -0.72], [0.38, -0.98]], STEEL),
            ([[0.38, -0.98], [0.22, -0.96], [0, -1.12]], SOOT),
        ):
            builder.lathe(np.array(profile) * [radius, length], finish, 12)


def propeller(builder: Builder, tip: ArrayLike, radius: float, blades: int, phase: float, spinner: Material) -> None:
    """`tip` is the point of the spinner. A running propeller is all but invisible, so `blades` may be 0."""
    with builder.placed(tip, FACING_FRONT):
        builder.lathe(np.array([[0, 0], [0.1, -0.1], [0.17, -0.26], [0.18, -0.42]]) * radius, spinner, 8)
    blade = np.array([[-0.25, -0.03, 0], [-0.21, -0.07, 0.5], [-0.25, -0.03, 1], [-0.26, 0.03, 1], [-0.3, 0.07, 0.5]])
    for index in range(blades):
        with builder.placed(tip, (phase + 2 * np.pi * index / blades, 0, 0)):
            builder.polygon(blade * radius, SOOT)


def undercarriage(
    builder: Builder, top: ArrayLike, hub: ArrayLike, radius: float, axles: int = 1, wide: bool = False
) -> None:
    """One leg with its wheels."""
    rod(builder, top, hub, radius * 0.22, STEEL)
    half = radius * (0.95 if wide else 0.33)
    for axle in range(axles):
        with builder.placed(np.add(hub, [(axle - (axles - 1) / 2) * 2.3 * radius, 0, 0]), (np.pi / 2, 0, 0)):
            tyre = [[0.45 * radius, -half], [radius, -0.7 * half], [radius, 0.7 * half], [0.45 * radius, half]]
            builder.lathe(tyre, SOOT, 10)
            builder.lathe([[0, -half], [0.45 * radius, -half], [0.45 * radius, half], [0, half]], STEEL, 6)


def tricycle(
    builder: Builder, nose: Array, main: Array, ground: float, radius: float, axles: int = 1, wide: bool = False
) -> None:
    undercarriage(builder, nose, [nose[0], 0, ground + 0.8 * radius], 0.8 * radius, wide=wide)
    with builder.mirrored():
        undercarriage(builder, main, [main[0], main[1], ground + radius], radius, axles, wide)


def canopy(builder: Builder, body: Fuselage, aft: float, size: tuple[float, float, float], frame: Material) -> None:
    centre = body.at(aft, 90) - np.array([0, 0, 0.08 * size[2]])
    builder.blob(centre, size, _CANOPY)
    angles = np.linspace(0, np.pi, 7)
    for along in (0.45, -0.3):
        arch = np.column_stack(
            [np.full(7, along), np.sqrt(1 - along**2) * np.array([np.cos(angles), np.sin(angles)]).T]
        )
        builder.tube(centre + arch * size / 2, 0.003, frame, sides=4)
