"""Goods wagons."""

import numpy as np

from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.parts.outdoor_materials import BLACK, BLUE, BROWN, GREY, MAROON, SOOT, WHITE, paint
from tp2m_ros.synthetic.generators.train.rolling_stock import GRIME, Vehicle, bogies


def wagon(builder: Builder, rng: np.random.Generator, half_width: float, length: float, kind: str) -> Vehicle:
    """A goods wagon: `tank`, `open` or `van`."""
    finish = paint(rng, [BROWN, MAROON, GREY, BLACK, BLUE, WHITE], recolour=0.3, texture=0.3, gloss=0.2)
    bogies(builder, rng, length, 0.95)
    builder.box((length / 2, 0, 1.1), (length, 2 * half_width, 0.22), GRIME)
    builder.box((length / 2, 0, 0.95), (length + 0.7, 0.3, 0.25), GRIME)
    if kind == "tank":
        builder.tube(
            [[x, 0, 2.5] for x in (0, 0.5, length - 0.5, length)], np.multiply([0.5, 1, 1, 0.5], half_width), finish, 14
        )
        builder.box((length / 2, 0, 2.5 + half_width), (1, 0.8, 0.4), finish)
        return Vehicle.from_box(length, 0.75 * half_width, 1.0, 3.3)
    top = rng.uniform(2.4, 3.2) if kind == "open" else rng.uniform(3.5, 4.1)
    builder.box((length / 2, 0, (top + 1.2) / 2), (length, 2 * half_width - 0.12, top - 1.2), finish)
    builder.box((length / 2, 0, top), (length - 0.3, 2 * half_width - 0.4, 0.1), SOOT if kind == "open" else finish)
    for x in np.linspace(0.1, length - 0.1, rng.integers(4, 11)):
        builder.box((x, 0, (top + 1.2) / 2), (0.12, 2 * half_width, top - 1.22), finish)
    return Vehicle.from_box(length, half_width, 1.0, top)
