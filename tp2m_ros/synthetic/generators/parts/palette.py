"""Indoor materials, in the colours that rooms really have."""

import numpy as np

from tp2m_ros.synthetic.generators.parts.chance import tint
from tp2m_ros.synthetic.shape import Material

BLACK, CHARCOAL, GREY, SILVER = (0.06, 0.06, 0.07), (0.17, 0.17, 0.18), (0.45, 0.45, 0.46), (0.7, 0.71, 0.72)
WHITE, CREAM, BEIGE, BROWN = (0.92, 0.92, 0.9), (0.87, 0.82, 0.7), (0.7, 0.62, 0.5), (0.32, 0.2, 0.13)
RED, BLUE, NAVY, GREEN = (0.58, 0.12, 0.12), (0.2, 0.35, 0.6), (0.12, 0.16, 0.3), (0.16, 0.33, 0.22)
OLIVE, MUSTARD, BRASS = (0.42, 0.42, 0.27), (0.8, 0.6, 0.18), (0.68, 0.54, 0.26)
_TIMBERS = [(0.8, 0.65, 0.44), (0.67, 0.46, 0.25), (0.55, 0.32, 0.16), (0.4, 0.19, 0.11), BROWN, (0.17, 0.11, 0.08)]

RUBBER = Material((0.05, 0.05, 0.05), gloss=0.1, recolour=0.0, texture=0.0)
SHADOW_GAP = Material((0.04, 0.035, 0.03), gloss=0.0, recolour=0.0, texture=0.0)
CHROME = Material((0.76, 0.77, 0.79), gloss=0.95, recolour=0.03, texture=0.0)
GLASS = Material((0.45, 0.53, 0.53), gloss=1.0, recolour=0.05, texture=0.35)
CHINA = Material((0.94, 0.94, 0.92), gloss=0.7, recolour=0.2, texture=0.1)
PAPER = Material((0.95, 0.95, 0.93), gloss=0.05, recolour=0.1, texture=0.4)


def wood(rng: np.random.Generator) -> Material:
    return Material(tint(rng, _TIMBERS), gloss=rng.uniform(0.15, 0.6), recolour=0.12, texture=0.4)


def paint(rng: np.random.Generator) -> Material:
    return Material(
        tint(rng, [WHITE, WHITE, CREAM, BLACK, GREY]), gloss=rng.uniform(0.2, 0.5), recolour=0.25, texture=0.1
    )


def woodwork(rng: np.random.Generator) -> Material:
    """Bare or painted."""
    return wood(rng) if rng.random() < 0.75 else paint(rng)


def metal(rng: np.random.Generator) -> Material:
    colour = tint(rng, [SILVER, SILVER, BLACK, BLACK, CHARCOAL, GREY, WHITE, BRASS])
    return Material(colour, gloss=rng.uniform(0.4, 0.95), recolour=0.08, texture=0.0)


def plastic(rng: np.random.Generator) -> Material:
    colour = tint(rng, [WHITE, WHITE, WHITE, BLACK, GREY, RED, BLUE, GREEN, MUSTARD])
    return Material(colour, gloss=rng.uniform(0.3, 0.7), recolour=0.35, texture=0.03)


def casing(rng: np.random.Generator) -> Material:
    """The plastic of appliances and office chairs."""
    colour = tint(rng, [BLACK, BLACK, BLACK, CHARCOAL, CHARCOAL, SILVER, SILVER, WHITE, CREAM])
    return Material(colour, gloss=rng.uniform(0.2, 0.7), recolour=0.06, texture=0.02)


def cloth(rng: np.random.Generator) -> Material:
    colour = tint(rng, [BEIGE, BEIGE, CREAM, WHITE, GREY, CHARCOAL, BROWN, RED, BLUE, NAVY, GREEN, OLIVE])
    return Material(colour, gloss=0.02, recolour=0.4, texture=0.45)


def covering(rng: np.random.Generator) -> Material:
    """Cloth or leather."""
    if rng.random() < 0.72:
        return cloth(rng)
    colour = tint(rng, [BLACK, BLACK, BROWN, BROWN, (0.55, 0.33, 0.18), CREAM, RED])
    return Material(colour, gloss=rng.uniform(0.35, 0.6), recolour=0.12, texture=0.08)


def printed(rng: np.random.Generator) -> Material:
    """A label, a book's cover or a carton."""
    return Material(tint(rng, [WHITE, CREAM, RED, BLUE, GREEN, MUSTARD, BLACK]), gloss=0.3, recolour=0.5, texture=0.8)


def screen(rng: np.random.Generator) -> Material:
    """Showing a picture, or switched off."""
    if rng.random() < 0.6:
        return Material(tint(rng, [BLUE, WHITE, GREY, NAVY]), gloss=0.7, recolour=0.4, texture=0.92, glow=0.85)
    return Material(tint(rng, [BLACK, BLACK, (0.18, 0.21, 0.2)]), gloss=0.9, recolour=0.0, texture=0.05)
