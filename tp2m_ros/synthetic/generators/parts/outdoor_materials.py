"""What aircraft, vessels, trains and scenery are made of."""

from collections.abc import Sequence

import numpy as np

from tp2m_ros.synthetic.generators.parts.chance import Rgb, tint
from tp2m_ros.synthetic.shape import Material

WHITE, GREY, BLACK = (0.92, 0.92, 0.9), (0.55, 0.57, 0.6), (0.06, 0.06, 0.07)
RED, ORANGE, YELLOW = (0.72, 0.09, 0.08), (0.9, 0.38, 0.08), (0.93, 0.74, 0.1)
NAVY, BLUE, GREEN = (0.07, 0.12, 0.32), (0.12, 0.35, 0.7), (0.08, 0.3, 0.17)
MAROON, CREAM, BROWN = (0.36, 0.08, 0.09), (0.88, 0.82, 0.64), (0.42, 0.26, 0.13)
BOLD = (RED, RED, ORANGE, YELLOW, NAVY, NAVY, BLUE, BLUE, GREEN, MAROON, BLACK)

GLASS = Material((0.06, 0.09, 0.12), gloss=0.95, recolour=0.0, texture=0.05)
SOOT = Material((0.045, 0.045, 0.045), gloss=0.1, recolour=0.0, texture=0.0)
STEEL = Material((0.62, 0.63, 0.65), gloss=0.7, recolour=0.02, texture=0.0)


def paint(
    rng: np.random.Generator, colours: Sequence[Rgb], recolour: float = 0.2, texture: float = 0.08, gloss: float = 0.5
) -> Material:
    """A shade of one of the colours."""
    return Material(tint(rng, colours), gloss, recolour, texture)
