"""Trees, bushes and potted plants, standing on z = 0."""

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.parts.chance import one_of
from tp2m_ros.synthetic.generators.parts.outdoor_materials import BLACK, BROWN, ORANGE, RED, WHITE, YELLOW, paint
from tp2m_ros.synthetic.shape import Material

_GREENS = [(0.2, 0.34, 0.12), (0.12, 0.25, 0.1), (0.35, 0.46, 0.16), (0.25, 0.33, 0.18)]
_TERRACOTTA = (0.66, 0.33, 0.2)


def _leaf(rng: np.random.Generator) -> Material:
    return paint(rng, _GREENS * 5 + [(0.6, 0.4, 0.12)], recolour=0.01, texture=0.3, gloss=0.15)


def _bark(rng: np.random.Generator) -> Material:
    return paint(rng, [(0.25, 0.19, 0.14), (0.38, 0.34, 0.29)], recolour=0.0, texture=0.4, gloss=0.0)


def _scatter(builder: Builder, rng: np.random.Generator, centres: Array, size: float, material: Material) -> None:
    """One randomly turned triangle at each centre."""
    corners = centres[:, None] + rng.normal(0, size, (len(centres), 3, 3))
    corners[..., 2] = np.abs(corners[..., 2])
    builder.add(corners.reshape(-1, 3), np.arange(3 * len(centres)).reshape(-1, 3), material)


def _foliage(builder: Builder, rng: np.random.Generator, clumps: Array, radius: float, leaves: int) -> None:
    """Leaves of three shades in shells round the clumps' centres."""
    for _ in range(3):
        directions = rng.normal(size=(leaves // 3, 3))
        directions *= rng.uniform(0.5, 1, (leaves // 3, 1)) / np.linalg.norm(directions, axis=1, keepdims=True)
        centres = rng.choice(clumps, leaves // 3) + directions * radius
        _scatter(builder, rng, centres, 0.16 * radius, _leaf(rng))


def _fronds(builder: Builder, rng: np.random.Generator, foot: Array, length: float, count: int) -> None:
    along, leaf = np.linspace(0, 1, 6), _leaf(rng)
    half_width = rng.uniform(0.03, 0.13) * np.sin(np.pi * along**1.4)
    for _ in range(count):
        sag = rng.uniform(0.1, 0.6) * along**2
        blade = [np.column_stack([along, side * half_width, 0.04 * abs(side) - sag]) for side in (-1, 0, 1)]
        with builder.placed(foot, (0, -rng.uniform(0.5, 1.5), rng.uniform(0, 2 * np.pi))):
            builder.sheet(np.array(blade) * length * rng.uniform(0.6, 1), leaf)


def tree(builder: Builder, rng: np.random.Generator) -> None:
    height, kind = rng.uniform(3, 12), one_of(rng, ["leafy"] * 5 + ["conifer", "conifer", "bare", "palm"])
    bark = _bark(rng)
    top = np.array([*rng.normal(0, 0.03, 2), 0.8]) * height
    builder.tube(np.outer([0, 0.1, 0.5, 1], top), np.multiply([0.04, 0.028, 0.022, 0.01], height), bark)
    if kind == "palm":
        _fronds(builder, rng, top, 0.35 * height, 26)
    elif kind == "conifer":
        share, angle = 1 - np.sqrt(rng.random(1500)), rng.uniform(0, 2 * np.pi, 1500)
        reach = (1 - share) * rng.uniform(0.1, 0.25, 1500)
        needles = np.column_stack([reach * np.cos(angle), reach * np.sin(angle), 0.15 + 0.85 * share]) * height
        for half in np.split(needles, 2):
            _scatter(builder, rng, half, 0.025 * height, _leaf(rng))
    else:
        tips = rng.uniform([-0.27, -0.27, 0.45], [0.27, 0.27, 0.92], (10, 3)) * height
        for tip in tips:
            fork = top * rng.uniform(0.3, 0.6)
            elbow = (fork + tip) / 2 + rng.normal(0, 0.03 * height, 3)
            builder.tube([fork, elbow, tip], np.multiply([0.013, 0.008, 0.003], height), bark, sides=4)
            for twig in rng.normal([0, 0, 0.12], 0.08, (5 * (kind == "bare"), 3)):
                builder.tube([elbow, elbow + twig * height], [0.005 * height, 0.001 * height], bark, sides=3)
        if kind == "leafy":
            _foliage(builder, rng, tips, 0.17 * height, 1900)


def bush(builder: Builder, rng: np.random.Generator) -> None:
    radius = rng.uniform(0.25, 0.9)
    clumps = rng.uniform([-0.5, -1, 0.5], [0.5, 1, 1.4], (5, 3)) * [radius, radius * rng.uniform(0.5, 2.5), radius]
    _foliage(builder, rng, clumps, radius, 1800)


def potted_plant(builder: Builder, rng: np.random.Generator) -> None:
    radius = rng.uniform(0.07, 0.25)
    height = radius * rng.uniform(1.2, 2.2)
    pot = paint(rng, [_TERRACOTTA, _TERRACOTTA, WHITE, BLACK, BROWN], recolour=0.3, texture=0.2)
    profile = [[0.0, 0], [rng.uniform(0.55, 0.9), 0], [0.95, 0.85], [1.05, 0.86], [1.05, 1], [0.9, 1], [0.9, 0.9]]
    builder.lathe(np.multiply(profile, [radius, height]), pot, 12, one_of(rng, [2, 2, 8]))
    builder.lathe([[0.92 * radius, 0.9 * height], [0, 0.9 * height]], _bark(rng), 12)
    soil = np.array([0, 0, 0.9 * height])
    if rng.random() < 0.45:
        _fronds(builder, rng, soil, radius * rng.uniform(3, 6), int(rng.integers(12, 35)))
        return
    clumps = soil + rng.uniform([-1, -1, 1], [1, 1, rng.uniform(2, 6)], (6, 3)) * radius
    for clump in clumps:
        builder.tube([soil, clump], 0.04 * radius, _bark(rng), sides=3)
    _foliage(builder, rng, clumps, 1.1 * radius, 750)
    if rng.random() < 0.4:
        blooms = rng.choice(clumps, 120) + rng.normal(0, 0.6 * radius, (120, 3))
        _scatter(builder, rng, blooms, 0.14 * radius, paint(rng, [RED, YELLOW, WHITE, ORANGE], recolour=0.4))
