"""What furniture stands on."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder, circle
from tp2m_ros.synthetic.generators.parts import palette
from tp2m_ros.synthetic.generators.parts.axes import MIRROR_Y, Z
from tp2m_ros.synthetic.generators.parts.chance import one_of, weighted
from tp2m_ros.synthetic.generators.parts.joinery import bar, bent, level, rounded_rectangle
from tp2m_ros.synthetic.shape import Material

_SQUARE = np.array([[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]])
_CABRIOLE = np.array([[0, 1, 0], [0.14, 1.3, 0.8], [0.35, 0.9, 0.6], [0.7, 0.55, -0.4], [0.92, 0.5, -0.3], [1, 0.8, 0]])


def turning(rng: np.random.Generator, steps: int = 11) -> Array:
    """(steps, 2) share of the length and of the radius: the beads and coves of a turned post."""
    along = np.linspace(0, 1, steps)
    along[1:-1] += rng.uniform(-0.4, 0.4, steps - 2) / steps
    girth = np.where(np.arange(steps) % 2, rng.uniform(0.9, 1.25, steps), rng.uniform(0.55, 0.95, steps))
    girth[:2] = 1
    return np.column_stack([along, girth * (1 - 0.35 * along**2)])


@dataclass(frozen=True)
class Leg:
    """A pattern of leg, so that all of one piece's legs match."""

    section: Array
    """(N, 2) outline at the top."""
    profile: Array
    """Rows of share of the length from the top, share of the section, and outward bow in metres."""
    material: Material

    @classmethod
    def wooden(cls, rng: np.random.Generator, width: float, material: Material) -> "Leg":
        kind = weighted(rng, {"square": 4, "tapered": 3, "round": 1.5, "turned": 2, "cabriole": 1})
        section = (_SQUARE if kind in ("square", "tapered") else circle(8) * 1.15) * width / 2
        if kind == "cabriole":
            return cls(section, _CABRIOLE * [1, 1, width * 0.6], material)
        if kind == "turned":
            return cls(section, level(turning(rng), 0), material)
        return cls(section, np.array([[0, 1, 0], [1, 1 if kind == "square" else rng.uniform(0.5, 0.8), 0]]), material)

    @classmethod
    def tubular(cls, rng: np.random.Generator, width: float, material: Material) -> "Leg":
        section = _SQUARE if rng.random() < 0.35 else circle(8)
        return cls(section * width / 2, np.array([[0.0, 1, 0], [1, 1, 0]]), material)

    def add(self, builder: Builder, top: ArrayLike, foot: ArrayLike) -> None:
        start, end = np.asarray(top, float), np.asarray(foot, float)
        outward = np.sign(start) * [0.7, 0.7, 0]
        spine = start + self.profile[:, :1] * (end - start) + self.profile[:, 2:] * outward
        builder.loft(spine[:, None] + self.profile[:, 1, None, None] * level(self.section, 0), self.material)

    def add_four(self, builder: Builder, top: ArrayLike, foot: ArrayLike) -> None:
        with builder.mirrored(0), builder.mirrored(1):
            self.add(builder, top, foot)


def stretchers(
    builder: Builder, rng: np.random.Generator, rear: Array, front: Array, width: float, paint: Material
) -> None:
    """Rails between four legs, each given as its (top, foot) at +y: all round, as an H, or at the sides alone."""
    share = rng.uniform(0.5, 0.8)
    ends = np.array([top + share * (foot - top) for top, foot in (rear, front)])
    sides = one_of(rng, [4, 6])
    with builder.mirrored():
        builder.tube(ends, width / 2, paint, sides)
    middle = ends.mean(axis=0, keepdims=True)
    for point in one_of(rng, [ends, ends, middle, middle, ends[:0]]):
        builder.tube([point, point * MIRROR_Y], width / 2, paint, sides)


def star_base(builder: Builder, rng: np.random.Generator, reach: float, height: float, material: Material) -> None:
    """An office chair's column, five spokes and castors."""
    hub = rng.uniform(0.09, 0.16)
    builder.lathe([(0.032, 0.06), (0.032, height * 0.6), (0.018, height * 0.6), (0.018, height)], material, 8)
    for yaw in rng.uniform(0, 2 * np.pi) + np.arange(5) * 2 * np.pi / 5:
        with builder.placed(rpy=(0, 0, yaw)):
            bar(builder, [(0, 0, hub), (reach * 0.6, 0, hub * 0.6 + 0.035), (reach, 0, 0.07)], 0.04, 0.03, material)
            builder.tube([(reach, -0.024, 0.028), (reach, 0.024, 0.028)], 0.03, palette.RUBBER)


def round_pedestal(builder: Builder, rng: np.random.Generator, reach: float, height: float, material: Material) -> None:
    """One column on a disc or a trumpet."""
    stem = reach * rng.uniform(0.07, 0.25)
    if rng.random() < 0.65:
        builder.lathe([(reach, 0), (reach, 0.015), (stem, 0.035), (stem, height)], material, 20)
    else:
        flare = [(reach, 0), (reach * 0.55, 0.03), (stem * 1.7, 0.1), (stem, height * 0.5), (stem * 1.3, height * 0.85)]
        builder.lathe([*flare, (stem * 3, height)], material, 20)


def footed_pedestal(
    builder: Builder, rng: np.random.Generator, reach: float, height: float, material: Material
) -> None:
    """A turned column on four feet, which reach the floor at 45 degrees."""
    stem, hub = reach * rng.uniform(0.08, 0.2), height * rng.uniform(0.08, 0.35)
    along, girth = turning(rng).T
    builder.lathe(np.column_stack([girth * stem * 1.6, height - along * (height - hub * 0.7)]), material, 10)
    path = [(0, 0, hub), (reach * 0.4, 0, hub * 0.9), (reach * 0.75, 0, hub * 0.35 + 0.01), (reach, 0, 0.018)]
    for yaw in (np.arange(4) + 0.5) * np.pi / 2:
        with builder.placed(rpy=(0, 0, yaw)):
            bar(builder, path, 0.04, 0.045, material)


def spoked_pedestal(
    builder: Builder, rng: np.random.Generator, reach: float, height: float, material: Material
) -> None:
    """A plain column on four straight spokes, which reach the floor at 45 degrees."""
    hub = one_of(rng, [0.015, height * rng.uniform(0.08, 0.35)])
    builder.tube([hub * Z, height * Z], rng.uniform(0.018, 0.04), material)
    width = rng.uniform(0.025, 0.06)
    for yaw in (np.arange(4) + 0.5) * np.pi / 2:
        with builder.placed(rpy=(0, 0, yaw)):
            bar(builder, [(0, 0, hub), (reach, 0, 0.012)], width, 0.024, material)


def short_feet(
    builder: Builder, rng: np.random.Generator, depth: float, width: float, height: float, paint: Material
) -> None:
    """Blocks, buns or pegs under the corners of something heavy."""
    size = rng.uniform(0.035, 0.08)
    top = np.array([depth / 2 - size * 0.8, width / 2 - size * 0.8, height + 0.01])
    if height > 0.04 and rng.random() < 0.15:
        with builder.mirrored():
            runner = top * (1, 1, 0) + 0.008 * Z
            bar(builder, bent([top, runner, runner * (-1, 1, 1), top * (-1, 1, 1)], 0.01), size * 0.7, 0.016, paint)
        return
    splay = height * rng.uniform(0.1, 0.3) * (height > 0.1 and rng.random() < 0.35) * np.array([1, 1, 0])
    if height < 0.08 and rng.random() < 0.3:
        leg = Leg(rounded_rectangle(size, size, size)[::2], np.array([[0, 0.8, 0], [0.5, 1.3, 0], [1, 0.8, 0]]), paint)
    else:
        leg = Leg.wooden(rng, size, paint)
    leg.add_four(builder, top - splay, top - top[2] * Z)
