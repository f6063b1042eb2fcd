"""Houses, blocks, fences, poles and signs, standing on z = 0."""

from functools import partial

import numpy as np

from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.parts.chance import one_of
from tp2m_ros.synthetic.generators.parts.outdoor_materials import (
    BLACK,
    BOLD,
    BROWN,
    CREAM,
    GLASS,
    GREEN,
    GREY,
    RED,
    SOOT,
    WHITE,
    YELLOW,
    paint,
)
from tp2m_ros.synthetic.generators.parts.skins import disc, lettering, patches, points, rod, row

_BRICK, _STONE, _SLATE = (0.55, 0.28, 0.2), (0.66, 0.62, 0.54), (0.24, 0.25, 0.28)
_STOREY_M = 2.9


def building(builder: Builder, rng: np.random.Generator) -> None:
    """A house under a pitched roof, or a flat-roofed block."""
    house = rng.random() < 0.6
    storeys = int(rng.integers(1, 4) if house else rng.integers(3, 8))
    depth, width, height = rng.uniform(6, 11), rng.uniform(7, 14 if house else 22), storeys * _STOREY_M
    wall = paint(rng, [_BRICK, _BRICK, _STONE, WHITE, CREAM, GREY], recolour=0.2, texture=0.6, gloss=0.05)
    roof, frame = paint(rng, [_SLATE, _BRICK, GREY], texture=0.5, gloss=0.1), paint(rng, [WHITE, WHITE, BROWN, GREY])
    builder.box((0, 0, height / 2), (depth, width, height), wall)
    pitch, fill = rng.uniform(2.2, 3.2), rng.uniform(0.35, 0.55 if house else 0.85)
    for quarter in range(4):
        across, out = (depth, width / 2) if quarter % 2 else (width, depth / 2)
        sills = np.arange(storeys) * _STOREY_M + 0.9
        panes = np.vstack([row(-across / 2, across / 2, z, z + 1.4, int(across / pitch), fill) for z in sills])
        with builder.placed(rpy=(0, 0, quarter * np.pi / 2)):
            patches(builder, partial(points, out + 0.03), panes + np.array([-0.1, 0.1, -0.12, 0.1]), frame)
            patches(builder, partial(points, out + 0.06), panes, GLASS)
    builder.box((depth / 2, rng.uniform(-0.3, 0.3) * width, 1.15), (0.2, 1.3, 2.3), paint(rng, (BROWN, *BOLD)))
    if not house:
        builder.box((0, 0, height), (depth + 0.5, width + 0.5, 0.4), roof)
        return
    ridge = height + depth * rng.uniform(0.22, 0.5)
    gable = np.array([[-depth / 2, 0, height], [0, 0, ridge], [depth / 2, 0, height]])
    ends = np.array([[[0, -width / 2, 0]], [[0, width / 2, 0]]])
    builder.loft(gable + ends, wall)
    builder.sheet((gable + ends) * [1.08, 1.06, 1] + [0, 0, 0.06], roof)
    builder.box((0.5, rng.uniform(-0.4, 0.4) * width, ridge), (0.6, 0.9, 1.6), wall)


def fence(builder: Builder, rng: np.random.Generator) -> None:
    length, height = rng.uniform(2.5, 7), rng.uniform(0.8, 1.8)
    finish = paint(rng, [BROWN, WHITE, BLACK, GREY, GREEN], texture=0.3, gloss=0.2)
    for y in np.linspace(0, length, int(length / 1.5) + 2):
        builder.box((0, y, 0.53 * height), (0.09, 0.09, 1.06 * height), finish)
    for z in np.linspace(0.25, 0.88, rng.integers(2, 5)) * height:
        builder.box((0, length / 2, z), (0.04, length, 0.06), finish)
    pitch = rng.uniform(0.11, 0.2)
    picket = pitch * rng.uniform(0.15, 0.9)
    for y in np.arange(0, length, pitch) if rng.random() < 0.7 else ():
        builder.box((0.03, y, 0.52 * height), (0.02, picket, 0.96 * height), finish)


def pole(builder: Builder, rng: np.random.Generator) -> None:
    """A road sign, a traffic light or a telegraph pole. Street lamps are left out, since lamps are a category."""
    kind = one_of(rng, ["sign", "sign", "signal", "telegraph"])
    metal = paint(rng, [GREY, GREY, BLACK, BROWN], recolour=0.05)
    height = rng.uniform(5, 9) if kind == "telegraph" else rng.uniform(1.8, 3.2)
    builder.tube([[0.0, 0, 0], [0, 0, height]], 0.014 * height, metal)
    face = partial(points, 0.06)
    if kind == "telegraph":
        for z in height - 0.3 - 0.5 * np.arange(rng.integers(1, 4)):
            builder.box((0, 0, z), (0.09, 1.8, 0.09), metal)
            for y in (-0.8, -0.4, 0.4, 0.8):
                rod(builder, (0, y, z), (0, y, z + 0.2), 0.03, SOOT)
    elif kind == "signal":
        builder.box((-0.07, 0, height), (0.24, 0.32, 0.95), SOOT)
        for z, colour in zip((0.3, 0, -0.3), (RED, YELLOW, GREEN), strict=True):
            disc(builder, face, (0, height + z), (0.11, 0.11), paint(rng, [colour], recolour=0.0))
    else:
        size, board = rng.uniform(0.25, 0.45), paint(rng, BOLD, texture=0.3)
        if rng.random() < 0.5:
            disc(builder, face, (0, height), (size, size), board)
        else:
            patches(builder, face, [-size, size, height - size * rng.uniform(0.5, 1.5), height + size], board)
        legend = lettering(rng, -0.7 * size, 0.75 * size, height - 0.3 * size, height + 0.3 * size, 3)
        patches(builder, partial(points, 0.07), legend, paint(rng, [WHITE], recolour=0.0))
