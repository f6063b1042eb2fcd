"""The parts of an aircraft, in units of its length: the nose is at x = 0 and the tail at x = -1."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.skins import SOOT, STEEL, cover, patches, points, rod
from tp2m_ros.synthetic.shape import Material

_ALONG_X = (0.0, np.pi / 2, 0.0)
_AEROFOIL_CHORD = np.array([0, 0.06, 0.3, 0.65, 1, 0.65, 0.3, 0.06])
_AEROFOIL_SIDE = np.array([0, 1, 1, 1, 0, -1, -1, -1])


@dataclass(frozen=True)
class Fuselage:
    stations: Array
    """(N, 4) rows of distance from the nose, half width, bottom z and top z."""
    squareness: float = 2.0

    def at(self, aft: ArrayLike, degrees: ArrayLike, lift: float = 0.0) -> Array:
        """The +y side, from the belly at -90 degrees to the spine at 90. `lift` is a share of the radius."""
        width, bottom, top = (np.interp(np.asarray(aft), self.stations[:, 0], c) for c in self.stations.T[1:])
        cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        radius = (1 + lift) / (np.abs(cos) ** self.squareness + np.abs(sin) ** self.squareness) ** (1 / self.squareness)
        return points(np.negative(aft), width * radius * cos, (top + bottom + (top - bottom) * radius * sin) / 2)

    def build(self, builder: Builder, bands: Sequence[tuple[float, Material]]) -> None:
        """Lengthwise bands of (upper angle, material), from the belly up."""
        low = -90.0
        with builder.mirrored():
            for high, material in bands:
                angles = np.linspace(low, high, 2 + int((high - low) / 20))
                cover(builder, self.at, self.stations[:, 0], angles, material)
                low = high
            for aft in self.stations[[0, -1], 0]:
                builder.polygon(self.at(aft, np.linspace(-90, 90, 7)), SOOT)

    def mark(
        self, builder: Builder, rectangles: ArrayLike, material: Material, steps: tuple[int, int] = (1, 1)
    ) -> None:
        """Rectangles (aft0, aft1, angle0, angle1) on both sides."""
        with builder.mirrored():
            patches(builder, partial(self.at, lift=0.04), rectangles, material, steps)


@dataclass(frozen=True)
class Wing:
    """The +y half of a wing or tailplane, or at a dihedral of 90 degrees a fin."""

    root: ArrayLike
    """The leading edge at the root."""
    chord: float
    span: float
    taper: float
    sweep: float
    dihedral: float
    thickness: float = 0.11
    rounding: float = 0.2
    """0 is a square tip, near 1 an elliptical one."""
    kink: float = 0.0
    """Extra chord at the root, as a share of it."""

    def at(self, outward: ArrayLike, back: ArrayLike, side: ArrayLike = 0.0) -> Array:
        """Shares of the span and of the chord; `side` is 1 on top and -1 beneath."""
        out, back = np.asarray(outward), np.asarray(back)
        chord = self.chord * (1 + (self.taper - 1) * out)
        trim = self.rounding * chord * (1 - np.sqrt(1 - out**6))
        leading = -self.span * out * np.tan(np.radians(self.sweep)) - 0.45 * trim
        chord = chord - trim + self.kink * self.chord * np.maximum(0, 1 - out / 0.35)
        height = 1.3 * self.thickness * chord * np.sqrt(back) * (1 - back) * side
        cos, sin = np.cos(np.radians(self.dihedral)), np.sin(np.radians(self.dihedral))
        reach = self.span * out
        return np.asarray(
            points(leading - back * chord, reach * cos - height * sin, reach * sin + height * cos) + self.root
        )

    @property
    def tip(self) -> Array:
        return self.at(1.0, 0.5)

    def build(self, builder: Builder, material: Material) -> None:
        outward = np.array([0, 0.35, 0.7, 0.86, 0.96, 1])[:, None]
        builder.loft(self.at(outward, _AEROFOIL_CHORD, _AEROFOIL_SIDE), material)

    def mark(self, builder: Builder, rectangles: ArrayLike, material: Material) -> None:
        """Rectangles (outward0, outward1, back0, back1) on both faces."""
        for side in (-1.35, 1.35):
            patches(builder, partial(self.at, side=side), rectangles, material, (2, 4))


def pod(builder: Builder, front: ArrayLike, length: float, radius: float, material: Material) -> None:
    """A streamlined tank, fairing or engine housing."""
    with builder.placed(front, _ALONG_X):
        profile = np.array([[0, 0], [0.6, -0.07], [1, -0.27], [0.95, -0.55], [0.55, -0.82], [0, -1]])
        builder.lathe(profile * [radius, length], material, 8)


def jet_engine(builder: Builder, front: ArrayLike, length: float, radius: float, material: Material) -> None:
    with builder.placed(front, _ALONG_X):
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
    with builder.placed(tip, _ALONG_X):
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
