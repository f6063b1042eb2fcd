"""Lamps whose shade is straight above their foot."""

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.lamp.fittings import (
    BULB,
    RIM,
    SQUARE,
    lamp_keypoints,
    shade_material,
    shade_profile,
    weighted_foot,
)
from tp2m_ros.synthetic.generators.parts import palette
from tp2m_ros.synthetic.generators.parts.axes import X, Z
from tp2m_ros.synthetic.generators.parts.chance import one_of, weighted
from tp2m_ros.synthetic.generators.parts.legs import turning
from tp2m_ros.synthetic.shape import Symmetry

_SOLIDS = ((0.8, 0.8), (0.45, 0.45), (1, 0.15), (1, 0.6), (0.5, 0.9), (1, 0.3, 0.8), (1, 0.4, 0.2, 0.15, 0.12))
"""Shares of the foot's radius, from the bottom up."""


def _body(builder: Builder, rng: np.random.Generator, radius: float, height: float, squareness: float) -> float:
    """A jar, a plain solid, a stack of balls, a turned candlestick or a rod. Returns the radius at the bottom."""
    short = height < 0.7
    kind = weighted(
        rng, {"jar": 3.5 * short, "solid": 2.5 if short else 0.6, "balls": short, "turned": 2.2, "rod": 3.5}
    )
    steel = palette.metal(rng)
    builder.tube([0 * Z, height * Z], rng.uniform(0.007, 0.014), steel)
    if kind == "jar":
        t = np.linspace(0, 1, 13)
        belly = np.exp(-(((t - rng.uniform(0.2, 0.7)) / rng.uniform(0.25, 0.8)) ** 2))
        girth = radius * (0.3 + 0.85 * belly)
        glaze = one_of(rng, [palette.CHINA, palette.plastic(rng), palette.printed(rng), steel])
        builder.lathe([(0, 0), *np.column_stack([girth, t * height * 0.82]), (0, height * 0.85)], glaze, 16, squareness)
        return float(girth[0])
    if kind == "solid":
        girths = radius * np.array(one_of(rng, _SOLIDS))
        profile = np.column_stack([girths, np.linspace(0, height * 0.88, len(girths))])
        finish = one_of(rng, [palette.wood(rng), palette.plastic(rng), steel])
        builder.lathe([(0, 0), *profile, (0, height * 0.88)], finish, 16, squareness)
        return float(girths[0])
    paint = steel if kind == "rod" or rng.random() < 0.5 else palette.wood(rng)
    weighted_foot(builder, rng, radius, paint, squareness)
    if kind == "balls":
        count, shrink = rng.integers(1, 5), rng.uniform(0.7, 1)
        sizes = shrink ** np.arange(count)
        sizes *= height * 0.8 / sizes.sum()
        for size, top in zip(sizes, np.cumsum(sizes), strict=True):
            builder.blob((top - size / 2 + 0.02) * Z, (*[min(size * 1.15, radius * 2.4)] * 2, size), paint)
    if kind == "turned":
        along, girth = turning(rng, 13).T
        builder.lathe(np.column_stack([girth**2 * rng.uniform(0.022, 0.04), along * height * 0.9]), paint, 10)
    return radius


def _tripod(builder: Builder, rng: np.random.Generator, radius: float, height: float) -> float:
    """Three legs from a hub. Like `_body`, returns the radius at the bottom."""
    material, thickness = one_of(rng, [(palette.wood(rng), 0.016), (palette.metal(rng), 0.008)])
    hub = height * one_of(rng, [0.92, 0.92, rng.uniform(0.25, 0.7)])
    reach = radius * rng.uniform(1.4, 2.2)
    builder.tube([hub * 0.95 * Z, height * Z], thickness * 1.3, material)
    for yaw in np.arange(3) * 2 * np.pi / 3:
        with builder.placed(rpy=(0, 0, yaw)):
            builder.tube([(thickness, 0, hub), reach * X], thickness, material, 6)
    return reach


def shaded(builder: Builder, rng: np.random.Generator) -> tuple[Array, Symmetry]:
    """A shade straight above its foot, on a table or the floor."""
    if rng.random() < 0.68:
        height = rng.uniform(0.26, 0.82)
        radius, tall = height * rng.uniform(0.16, 0.42), height * rng.uniform(0.24, 0.56)
        foot = radius * rng.uniform(0.38, 0.72)
    else:
        height, radius, tall, foot = rng.uniform((1.2, 0.11, 0.17, 0.11), (1.85, 0.3, 0.45, 0.18))
    kind = weighted(rng, {"cone": 5, "drum": 3.5, "bell": 2, "dome": 1.6, "globe": 1, "barrel": 0.6, "tulip": 0.3})
    squareness = SQUARE if kind in ("cone", "drum", "bell") and rng.random() < 0.16 else 2
    tall = min({"globe": radius * 1.8, "dome": radius * rng.uniform(0.5, 1.1)}.get(kind, tall), height * 0.8)
    rim = height - tall
    profile = shade_profile(rng, kind) * (radius, tall) + (0, rim)
    builder.lathe(profile, shade_material(rng), 24, squareness)
    builder.blob((rim + tall * 0.4) * Z, (0.055, 0.055, min(0.09, tall * 0.6)), BULB)
    if squareness == 2 and rng.random() < 0.12:
        foot = _tripod(builder, rng, foot, rim + tall * 0.15)
    else:
        foot = _body(builder, rng, foot, rim + tall * 0.15, squareness)
    shade = np.vstack([height * Z, RIM * profile[0, 0] + rim * Z])
    return lamp_keypoints(shade, rim * Z, foot), Symmetry.ROUND if squareness == 2 else Symmetry.QUARTER_TURN


def uplighter(builder: Builder, rng: np.random.Generator) -> tuple[Array, Symmetry]:
    height, radius, tall, foot = rng.uniform((1.65, 0.12, 0.06, 0.12), (1.85, 0.2, 0.14, 0.15))
    bowl = shade_profile(rng, one_of(rng, ["dome", "bell"])) * (radius, -tall) + (0, height)
    builder.lathe(
        [*bowl, (0, height - tall - 0.02)], shade_material(rng) if rng.random() < 0.6 else palette.metal(rng), 20
    )
    _body(builder, rng, foot, height - tall, 2)
    shade = np.vstack([height * Z, RIM * radius + height * Z])
    return lamp_keypoints(shade, (height - tall) * Z, foot), Symmetry.ROUND


def lantern(builder: Builder, rng: np.random.Generator) -> tuple[Array, Symmetry]:
    """Nearly all shade: a column of paper or glass on a low foot."""
    height, slimness = one_of(rng, [rng.uniform((0.2, 0.16), (0.5, 0.4)), rng.uniform((1.0, 0.06), (1.7, 0.14))])
    radius, rim = height * slimness, height * rng.uniform(0.04, 0.25)
    kind = one_of(rng, ["drum", "drum", "barrel", "globe"])
    squareness = SQUARE if kind == "drum" and rng.random() < 0.45 else 2
    profile = shade_profile(rng, kind) * (radius, height - rim) + (0, rim)
    builder.lathe([*profile, (0, height)], shade_material(rng), 24, squareness)
    foot, paint = radius * rng.uniform(0.7, 1.1), palette.metal(rng)
    weighted_foot(builder, rng, foot, paint, squareness)
    builder.tube([0 * Z, (rim + 0.03) * Z], one_of(rng, [0.012, profile[0, 0] * 0.7]), paint)
    shade = np.vstack([height * Z, RIM * profile[0, 0] + rim * Z])
    return lamp_keypoints(shade, rim * Z, foot), Symmetry.ROUND if squareness == 2 else Symmetry.QUARTER_TURN
