"""What road vehicles are made of."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tp2m_ros.synthetic.generators.parts.chance import Rgb, one_of
from tp2m_ros.synthetic.generators.parts.palette import BLACK, SILVER, WHITE
from tp2m_ros.synthetic.shape import Material

RUBBER = Material((0.08, 0.08, 0.085), gloss=0.1, recolour=0.0, texture=0.0)
SHADOW = Material((0.025, 0.025, 0.025), gloss=0.0, recolour=0.0, texture=0.0)
PLASTIC = Material((0.1, 0.1, 0.11), gloss=0.35, recolour=0.02, texture=0.02)
ALLOY = Material((0.66, 0.67, 0.69), gloss=0.6, recolour=0.03, texture=0.02)
IRON = Material((0.27, 0.26, 0.26), gloss=0.4, recolour=0.02, texture=0.1)
HEADLAMP = Material((0.88, 0.9, 0.9), gloss=0.95, recolour=0.0, texture=0.0, glow=0.25)
REFLECTOR = Material((0.5, 0.53, 0.57), gloss=1.0, recolour=0.0, texture=0.1, glow=0.05)
TAIL_LAMP = Material((0.66, 0.04, 0.04), gloss=0.8, recolour=0.0, texture=0.0, glow=0.25)
AMBER = Material((0.95, 0.5, 0.06), gloss=0.8, recolour=0.0, texture=0.0, glow=0.2)
WHITE_PLATE = Material((0.9, 0.9, 0.87), gloss=0.3, recolour=0.05, texture=0.05, glow=0.1)
YELLOW_PLATE = Material((0.92, 0.76, 0.1), gloss=0.3, recolour=0.05, texture=0.05, glow=0.1)

RED: Rgb = (0.72, 0.07, 0.06)
CREAM: Rgb = (0.88, 0.83, 0.66)
SOBER_COLOURS: tuple[Rgb, ...] = (
    *(WHITE, BLACK, SILVER) * 2,
    (0.35, 0.36, 0.39),
    (0.09, 0.13, 0.3),
    (0.36, 0.07, 0.1),
    (0.1, 0.23, 0.17),
    (0.63, 0.58, 0.47),
    (0.42, 0.52, 0.63),
)
BRIGHT_COLOURS: tuple[Rgb, ...] = (
    *(RED, (0.1, 0.25, 0.68)) * 2,
    (0.93, 0.76, 0.1),
    (0.9, 0.38, 0.07),
    (0.14, 0.5, 0.22),
    (0.3, 0.62, 0.76),
    CREAM,
)


def paint(
    rng: np.random.Generator, colours: Sequence[Rgb] = SOBER_COLOURS + BRIGHT_COLOURS, texture: float = 0.05
) -> Material:
    """Seldom recoloured, since the palette is nearer to the street's than a random colour is."""
    red, green, blue = np.clip(one_of(rng, colours) + rng.normal(0, 0.012, 3), 0.02, 0.98)
    return Material((red, green, blue), gloss=rng.uniform(0.5, 0.9), recolour=0.25, texture=texture)


def glass(rng: np.random.Generator, lightest: float = 0.35) -> Material:
    """Opaque, so its tint and an occasional picture stand in for what it shows and mirrors."""
    grey = 0.04 + lightest * rng.random() ** 2
    tint = (grey * rng.uniform(0.75, 1.0), grey, grey * rng.uniform(0.95, 1.25))
    return Material(tint, gloss=1.0, recolour=0.0, texture=0.12)


def backlit(rng: np.random.Generator, pane: Material) -> Material:
    """The same glass where another window lies behind it."""
    red, green, blue = np.clip(np.add(pane.rgb, rng.uniform(0.04, 0.25)), 0, 1)
    return replace(pane, rgb=(red, green, blue), texture=0.3)
