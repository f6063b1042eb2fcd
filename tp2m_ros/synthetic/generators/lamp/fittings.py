"""Shades, bulbs and feet, which all kinds of lamp share."""

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.parts import palette
from tp2m_ros.synthetic.generators.parts.axes import X, Y
from tp2m_ros.synthetic.generators.parts.chance import tint
from tp2m_ros.synthetic.shape import Material

RIM = np.array([X, -Y, -X, Y])
SQUARE = 14.0
BULB = Material((1.0, 0.96, 0.85), gloss=0.6, recolour=0.0, texture=0.0, glow=0.8)


def shade_material(rng: np.random.Generator) -> Material:
    colour = tint(rng, [palette.WHITE, palette.WHITE, palette.CREAM, palette.CREAM, palette.BEIGE, palette.GREY])
    return Material(colour, gloss=0.05, recolour=0.2, texture=0.15, glow=rng.uniform(0.4, 0.9) * (rng.random() < 0.45))


def shade_profile(rng: np.random.Generator, kind: str) -> Array:
    """(radius, z) as shares, from the bottom up."""
    t = np.linspace(0, 1, 9)
    if kind == "dome":
        return np.column_stack([np.cos(t * np.pi / 2), np.sin(t * np.pi / 2)])
    if kind == "globe":
        return np.column_stack([np.sin(0.4 + t * (np.pi - 0.4)), (1 - np.cos(t * np.pi)) / 2])
    if kind == "barrel":
        return np.column_stack([1 - rng.uniform(0.15, 0.5) * (2 * t - 1) ** 2, t])
    top, curve = {
        "drum": (min(rng.uniform(0.85, 1.1), 1), 1),
        "cone": (rng.uniform(0.15, 0.8), 1),
        "bell": (rng.uniform(0.3, 0.6), 2),
        "tulip": (rng.uniform(1.2, 1.7), 1),
    }[kind]
    return np.column_stack([top + (1 - top) * (1 - t) ** curve, t])


def lamp_keypoints(shade: Array, neck: Array, base_radius: float) -> Array:
    return np.vstack([shade, neck, np.zeros(3), -base_radius * Y, base_radius * Y])


def weighted_foot(
    builder: Builder, rng: np.random.Generator, radius: float, paint: Material, squareness: float = 2
) -> None:
    edge, crown = rng.uniform(0.01, 0.03), rng.uniform(0, 0.04)
    builder.lathe(
        [(0, 0), (radius, 0), (radius, edge), (radius * 0.5, edge + crown / 3), (0, edge + crown)],
        paint,
        16,
        squareness,
    )
