"""The parts of an aircraft, in units of its length: the nose is at x = 0 and the tail at x = -1."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.parts.outdoor_materials import BOLD, SOOT, WHITE, paint
from tp2m_ros.synthetic.generators.parts.skins import cover, disc, patches, points, row
from tp2m_ros.synthetic.shape import Material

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


@dataclass(frozen=True)
class Airframe:
    """What the keypoints are read from."""

    length_m: float
    nose: Array
    body: Fuselage
    wing_tip: Array
    tailplane: Wing
    fin: Wing


def empennage(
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
    tailplane = Wing(
        root, chord, span, fin.taper, sweep=fin.sweep * 0.8, dihedral=dihedral, thickness=0.08, rounding=fin.rounding
    )
    with builder.mirrored():
        tailplane.build(builder, finish[1])
    return tailplane


def tail_fin(body: Fuselage, chord: float, height: float, taper: float, sweep: float, rounding: float = 0.1) -> Wing:
    root = body.at(0.975, 90) * [0, 0, 1] + [chord - 0.975, 0, -0.008]
    return Wing(root, chord, height, taper, sweep, dihedral=90, thickness=0.08, rounding=rounding)
