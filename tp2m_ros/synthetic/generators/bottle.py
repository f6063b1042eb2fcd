"""Bottles of wine, beer, water, soda, spirits and sauce. The `body` keypoints are where the shoulder begins."""

from contextlib import nullcontext
from dataclasses import dataclass

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.parts import palette
from tp2m_ros.synthetic.generators.parts.axes import X, Y, Z
from tp2m_ros.synthetic.generators.parts.chance import Rgb, tint, weighted
from tp2m_ros.synthetic.shape import Material, Shape, Symmetry

_SIDES = 20
_CLEAR, _COLA, _AMBER = (0.72, 0.79, 0.82), (0.12, 0.06, 0.04), (0.6, 0.33, 0.08)
_BROWN_GLASS, _GREEN_GLASS, _DARK_GLASS = (0.25, 0.12, 0.04), (0.12, 0.35, 0.13), (0.05, 0.09, 0.05)


@dataclass(frozen=True)
class _Kind:
    """A typical bottle, in metres. The shoulder, the neck and the cap are shares of the height."""

    share: int
    """How common it is."""
    height: float
    radius: float
    neck_radius: float
    shoulder: float
    neck: float
    cap: float
    colours: tuple[Rgb, ...]
    plastic: bool = False


_KINDS = {
    "claret": _Kind(
        share=16,
        height=0.3,
        radius=0.038,
        neck_radius=0.0145,
        shoulder=0.61,
        neck=0.74,
        cap=0.17,
        colours=(_DARK_GLASS, _DARK_GLASS, _GREEN_GLASS, _CLEAR),
    ),
    "burgundy": _Kind(
        share=10,
        height=0.3,
        radius=0.041,
        neck_radius=0.015,
        shoulder=0.42,
        neck=0.8,
        cap=0.22,
        colours=(_DARK_GLASS, _GREEN_GLASS, palette.OLIVE),
    ),
    "beer": _Kind(
        share=18,
        height=0.23,
        radius=0.03,
        neck_radius=0.013,
        shoulder=0.54,
        neck=0.7,
        cap=0.03,
        colours=(_BROWN_GLASS, _BROWN_GLASS, _GREEN_GLASS, _AMBER),
    ),
    "beer with no shoulder": _Kind(
        share=8,
        height=0.22,
        radius=0.032,
        neck_radius=0.013,
        shoulder=0.48,
        neck=0.92,
        cap=0.03,
        colours=(_BROWN_GLASS, _GREEN_GLASS, _COLA),
    ),
    "water": _Kind(
        share=18,
        height=0.215,
        radius=0.032,
        neck_radius=0.014,
        shoulder=0.7,
        neck=0.91,
        cap=0.07,
        colours=(_CLEAR, _CLEAR, (0.5, 0.68, 0.85), _COLA),
        plastic=True,
    ),
    "soda": _Kind(
        share=11,
        height=0.32,
        radius=0.05,
        neck_radius=0.015,
        shoulder=0.64,
        neck=0.93,
        cap=0.05,
        colours=(_COLA, _CLEAR, _GREEN_GLASS, palette.MUSTARD),
        plastic=True,
    ),
    "spirits": _Kind(
        share=10,
        height=0.28,
        radius=0.043,
        neck_radius=0.015,
        shoulder=0.66,
        neck=0.77,
        cap=0.1,
        colours=(_CLEAR, _AMBER, _AMBER, _GREEN_GLASS),
    ),
    "sauce": _Kind(
        share=5,
        height=0.19,
        radius=0.03,
        neck_radius=0.016,
        shoulder=0.6,
        neck=0.86,
        cap=0.12,
        colours=(palette.RED, palette.WHITE, palette.MUSTARD),
        plastic=True,
    ),
    "flask": _Kind(
        share=4,
        height=0.21,
        radius=0.037,
        neck_radius=0.023,
        shoulder=0.78,
        neck=0.87,
        cap=0.13,
        colours=(palette.SILVER, palette.BLUE, palette.WHITE),
    ),
    "milk": _Kind(
        share=5,
        height=0.23,
        radius=0.046,
        neck_radius=0.022,
        shoulder=0.55,
        neck=0.88,
        cap=0.06,
        colours=(palette.WHITE, _CLEAR),
        plastic=True,
    ),
    "medicine": _Kind(
        share=5,
        height=0.13,
        radius=0.033,
        neck_radius=0.019,
        shoulder=0.68,
        neck=0.8,
        cap=0.17,
        colours=(_BROWN_GLASS, palette.WHITE, _CLEAR),
    ),
    "liqueur": _Kind(
        share=5,
        height=0.23,
        radius=0.053,
        neck_radius=0.015,
        shoulder=0.42,
        neck=0.66,
        cap=0.12,
        colours=(_AMBER, _DARK_GLASS, _CLEAR),
    ),
    "oil": _Kind(
        share=5,
        height=0.3,
        radius=0.029,
        neck_radius=0.013,
        shoulder=0.64,
        neck=0.76,
        cap=0.08,
        colours=(palette.OLIVE, _GREEN_GLASS, _CLEAR),
    ),
}
_SHARES = {kind: kind.share for kind in _KINDS.values()}


def _profile(rng: np.random.Generator, kind: _Kind, radius: float, height: float, shoulder: float) -> Array:
    """(radius, z) from the bottom up."""
    zs = np.linspace(0.012, shoulder, 12)
    girth = np.ones_like(zs)
    if kind.plastic:
        girth -= rng.uniform(0, 0.15) * np.exp(-(((zs / shoulder - rng.uniform(0.25, 0.6)) / 0.16) ** 2))
        girth[1:-1:2] -= 0.05 * (rng.random() < 0.5)
    t = np.linspace(0, 1, 8)[1:]
    neck, throat = kind.neck * height, kind.neck_radius * rng.uniform(1, 1.3)
    ease = (1 + np.cos(np.pi * t ** rng.uniform(0.9, 1.7))) / 2
    curve = np.column_stack([throat + (radius - throat) * ease, shoulder + (neck - shoulder) * t])
    body = np.column_stack([girth * radius, zs])
    return np.vstack([(0, 0), (radius * 0.85, 0), body, curve, (kind.neck_radius, height - 0.002)])


def _band(builder: Builder, profile: Array, low: float, high: float, material: Material, wrap: float = 1.0) -> None:
    """A label or a foil that follows the glass, round `wrap` of it from the front."""
    radii, zs = profile[2:].T
    heights = np.concatenate([[low], zs[(zs > low) & (zs < high)], [high]])
    girth = np.interp(heights, zs, radii)[:, None, None] + 0.0009
    angles = np.linspace(-np.pi, np.pi, _SIDES + 1) * wrap
    builder.sheet(
        girth * (np.outer(np.cos(angles), X) + np.outer(np.sin(angles), Y)) + heights[:, None, None] * Z, material
    )


def _lettering(
    builder: Builder, rng: np.random.Generator, profile: Array, low: float, high: float, wrapped: bool
) -> None:
    """Stripes on a label, which pass for its emblem and its lines of text."""
    ink, proud = palette.printed(rng), profile + np.array([0.0006, 0])
    edges = np.sort(rng.uniform(low, high, 2 * rng.integers(0, 4)))
    for start, end in edges.reshape(-1, 2):
        with builder.mirrored(0) if wrapped else nullcontext():
            _band(builder, proud, start, end, ink, rng.uniform(0.12, 0.33))


def generate(rng: np.random.Generator) -> Shape:
    builder = Builder()
    kind = weighted(rng, _SHARES)
    height, radius = np.array([kind.height, kind.radius]) * rng.uniform(0.85, 1.15, 2)
    shoulder = height * kind.shoulder * rng.uniform(0.85, 1.06)
    profile = _profile(rng, kind, radius, height, shoulder)
    colour = tint(rng, kind.colours)
    # Renders have no transparency: a picture stands for what shows through clear glass.
    contents = Material(colour, gloss=0.9, recolour=0.12, texture=0.35 if min(colour) > 0.5 else 0.08)
    clear = kind.plastic or _CLEAR in kind.colours
    surface = rng.integers(6, len(profile) - 2) if clear and rng.random() < 0.35 else len(profile) - 2
    builder.lathe(profile[: surface + 1], contents, _SIDES)
    empty = (
        Material(tint(rng, [_CLEAR]), gloss=0.9, recolour=0.1, texture=0.35) if surface < len(profile) - 2 else contents
    )
    builder.lathe(profile[surface:], empty, _SIDES)
    label = palette.printed(rng)
    if rng.random() < 0.9:
        lowest, highest = ((0.35, 0.8), (0.6, 0.98)) if kind.plastic else ((0.12, 0.65), (0.3, 0.95))
        low, high = shoulder * rng.uniform(lowest, highest)
        wrap = 1.0 if kind.plastic or rng.random() < 0.5 else rng.uniform(0.35, 0.6)
        with builder.placed(rpy=(0, 0, rng.normal(0, 0.7))):
            _band(builder, profile, low, high, label, wrap)
            _lettering(builder, rng, profile, low, high, wrapped=wrap == 1)
    if kind.cap < 0.05 and rng.random() < 0.65:
        _band(builder, profile, height * 0.72, height * 0.86, label)
    cap, start = kind.neck_radius + 0.0015, height * (1 - kind.cap * rng.uniform(0.8, 1.2))
    top = palette.plastic(rng) if kind.plastic or rng.random() < 0.5 else palette.metal(rng)
    skirt = float(np.interp(start, profile[2:, 1], profile[2:, 0])) + 0.0015
    builder.lathe([(skirt, start), (cap, height), (0, height)], top, _SIDES)
    rim = np.array([X, -Y, Y]) * radius
    return Shape("bottle", builder.solid(), np.vstack([height * Z, rim + shoulder * Z, rim]), Symmetry.ROUND)
