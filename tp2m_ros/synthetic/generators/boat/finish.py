"""The paint and timber of vessels."""

from collections.abc import Sequence

import numpy as np

from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.boat.hull import Hull
from tp2m_ros.synthetic.generators.parts.chance import Rgb, one_of
from tp2m_ros.synthetic.generators.parts.outdoor_materials import (
    BLACK,
    BLUE,
    BOLD,
    BROWN,
    GREEN,
    MAROON,
    NAVY,
    ORANGE,
    RED,
    SOOT,
    WHITE,
    paint,
)
from tp2m_ros.synthetic.generators.parts.skins import lettering
from tp2m_ros.synthetic.shape import Material

WORKING_COLOURS = (WHITE, BLUE, NAVY, RED, BLACK, GREEN)
RESCUE_ORANGE = Material(ORANGE, recolour=0.0, texture=0.0)


def white_paint(rng: np.random.Generator) -> Material:
    return paint(rng, [WHITE], recolour=0.04, texture=0.03)


def timber(rng: np.random.Generator) -> Material:
    return paint(rng, [BROWN, (0.62, 0.46, 0.28), (0.5, 0.46, 0.4)], recolour=0.05, texture=0.4, gloss=0.2)


def paint_hull(
    builder: Builder, rng: np.random.Generator, hull: Hull, colours: Sequence[Rgb], deck: Material, floor: float
) -> None:
    side, trim = paint(rng, colours), paint(rng, (WHITE, WHITE, *BOLD), recolour=0.3)
    stripe = rng.uniform(0.6, 0.82)
    bands = [(rng.uniform(0.06, 0.22), paint(rng, [MAROON, RED, BLACK, NAVY, BLUE], recolour=0.05)), (stripe, side)]
    bands += [
        (stripe + rng.uniform(0.05, 0.13), one_of(rng, [side, trim])),
        (1.0, one_of(rng, [side, side, trim, white_paint(rng)])),
    ]
    hull.build(builder, bands, deck, floor)
    if rng.random() < 0.6:
        letters = int(rng.integers(3, 8))
        start = 0.88 - min(0.3, 0.16 * letters * hull.freeboard / hull.length)
        hull.mark(
            builder,
            lettering(rng, start, 0.88, stripe - 0.2, stripe - 0.04, letters),
            SOOT if sum(side.rgb) > 1.5 else white_paint(rng),
        )
