"""What railway vehicles share. Each has its rear at x = 0, and stands on rails whose top is z = 0."""

from dataclasses import dataclass

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.parts.cabin import Cabin
from tp2m_ros.synthetic.generators.parts.chance import one_of
from tp2m_ros.synthetic.generators.parts.outdoor_materials import BOLD, CREAM, GREY, RED, SOOT, WHITE, YELLOW, paint
from tp2m_ros.synthetic.generators.parts.skins import rod, row
from tp2m_ros.synthetic.shape import Material

HALF_GAUGE = 0.75
LAMP = Material((1.0, 0.95, 0.8), gloss=0.9, recolour=0.0, texture=0.0, glow=0.6)
GRIME = Material((0.13, 0.115, 0.1), gloss=0.15, recolour=0.02, texture=0.1)


@dataclass(frozen=True)
class Livery:
    """What the vehicles of one train share."""

    half_width: float
    height: float
    body: Material
    lower: Material
    stripe: Material
    roof: Material
    face: Material

    @classmethod
    def from_random(cls, rng: np.random.Generator, half_width: float, height: float) -> "Livery":
        body = paint(rng, (WHITE,) * 4 + (GREY, GREY, CREAM, *BOLD), recolour=0.25, texture=0.12)
        accent = paint(rng, BOLD, recolour=0.4)
        stripe = one_of(rng, [body, accent, paint(rng, [WHITE, YELLOW, CREAM])])
        roof = one_of(rng, [body, paint(rng, [GREY, (0.25, 0.25, 0.26)], recolour=0.0, gloss=0.2)])
        face = one_of(rng, [body, body, accent, paint(rng, [YELLOW, YELLOW, RED], recolour=0.05)])
        return cls(half_width, height, body, one_of(rng, [body, accent]), stripe, roof, face)


@dataclass(frozen=True)
class Vehicle:
    """A built vehicle's length and the points that keypoints are read from."""

    length: float
    front: Array
    """(2, 3) upper and lower corner on the +y side."""
    rear: Array
    crown: Array
    """The top of its front."""

    @classmethod
    def from_box(cls, length: float, half_width: float, bottom: float, top: float) -> "Vehicle":
        rear = np.array([[0, half_width, top], [0, half_width, bottom]])
        return cls(length, rear + np.array([length, 0, 0]), rear, np.array([length, 0, top]))


def cylinder(
    builder: Builder, rear: float, front: float, z: float, radius: float, material: Material, y: float = 0.0
) -> None:
    """A boiler, tank or buffer along x."""
    builder.tube([[rear, y, z], [front, y, z]], radius, material, sides=14 if radius > 0.5 else 8)


def wheel(builder: Builder, x: float, radius: float, material: Material, spokes: int = 0) -> None:
    """The +y wheel of an axle."""
    with builder.placed((x, HALF_GAUGE, radius), (-np.pi / 2, 0, 0)):
        builder.lathe([[radius, -0.08], [radius, 0.08], [0.84 * radius, 0.08]], GRIME, 14 if spokes else 10)
        builder.lathe([[radius, 0.0], [0, 0.0]], SOOT, 10)
        for angle in np.linspace(0, np.pi, spokes, endpoint=False):
            reach = 0.88 * radius * np.array([np.cos(angle), np.sin(angle), 0])
            rod(builder, np.subtract((0, 0, 0.05), reach), np.add((0, 0, 0.05), reach), 0.035, material)


def bogies(builder: Builder, rng: np.random.Generator, length: float, floor: float, axles: int = 2) -> None:
    """The running gear, and the equipment that hangs between it."""
    inset, radius = min(0.2 * length, 1.3 + 0.7 * axles), min(0.48, 0.3 + 0.15 * floor)
    with builder.mirrored():
        for centre in (inset, length - inset):
            builder.box((centre, 1.0, radius + 0.15), (1.3 * axles, 0.16, 0.22), GRIME)
            for x in centre + np.linspace(-0.55, 0.55, axles) * axles:
                wheel(builder, x, radius, GRIME)
                builder.box((x, 1.05, radius + 0.1), (0.32, 0.25, 0.5), GRIME)
    builder.box((length / 2, 0, floor), (length - 2 * inset, 1.2, 0.3), SOOT)
    for x0, x1, _, _ in row(2 * inset, length - 2 * inset, 0, 0, int(rng.integers(1, 4)), 0.85):
        builder.box(((x0 + x1) / 2, 0, 0.15 + floor / 2), (x1 - x0, 2.2, floor - 0.25), GRIME)


def buffer_beam(builder: Builder, x: float, half_width: float, material: Material, buffers: bool = True) -> None:
    builder.box((x - 0.15, 0, 1.02), (0.3, 2 * half_width, 0.42), material)
    builder.box((x + 0.15, 0, 0.9), (0.5, 0.28, 0.3), GRIME)
    with builder.mirrored():
        for reach, radius in ((0.0, 0.1), (0.36, 0.23)) if buffers else ():
            cylinder(builder, x + reach, x + 0.42, 1.04, radius, GRIME, 0.87)


def pantograph(builder: Builder, x: float, z: float) -> None:
    knee, top = (x - 1.1, 0, z + 0.5), (x, 0, z + 1.05)
    with builder.mirrored():
        rod(builder, (x + 0.3, 0.3, z), knee, 0.04, GRIME)
        rod(builder, knee, np.add(top, (0, 0.3, 0)), 0.03, GRIME)
    builder.box(top, (0.25, 1.6, 0.06), GRIME)


def housing(rear: float, front: float, half_width: float, floor: float, top: float, rounding: float = 0.02) -> Cabin:
    """A box with a cambered roof."""
    levels = [
        [z, rear, front, half_width * share]
        for z, share in ((floor, 1), (top - 0.35, 1), (top - 0.1, 0.75), (top, 0.3))
    ]
    return Cabin(np.array(levels), (0.02, rounding))
