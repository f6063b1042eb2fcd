"""What several kinds of vessel carry."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.parts.outdoor_materials import BOLD, SOOT, paint
from tp2m_ros.synthetic.generators.parts.skins import points, rod
from tp2m_ros.synthetic.shape import Material


def mast(builder: Builder, foot: Array, height: float, material: Material) -> None:
    """A signal mast with yards and a radar."""
    rod(builder, foot, foot + np.array([-0.06, 0, 1]) * height, 0.025 * height, material)
    for level, reach in ((0.5, 0.28), (0.75, 0.16)):
        builder.box(
            foot + np.array([-0.06, 0, 1]) * level * height, np.array([0.03, 2 * reach, 0.025]) * height, material
        )
    builder.box(foot + np.array([0.08, 0, 0.3]) * height, np.array([0.2, 0.2, 0.06]) * height, material)


def funnel(
    builder: Builder, foot: Array, size: tuple[float, float, float], rake: float, bands: Sequence[Material]
) -> None:
    """Two painted bands under a black top."""
    with builder.placed(foot, (0, -rake, 0)):
        angles = np.linspace(0, 2 * np.pi, 10, endpoint=False)
        for levels, material in zip(pairwise([-0.3, 0.55, 0.82, 1]), [*bands, SOOT], strict=True):
            builder.loft(points(np.cos(angles) / 2, np.sin(angles) / 2, np.array(levels)[:, None]) * size, material)


def flag(builder: Builder, rng: np.random.Generator, foot: Array, size: float) -> None:
    top = foot + np.array([-0.4, 0, 2]) * size
    rod(builder, foot, top, 0.025 * size, SOOT)
    cloth = np.array([[0, 0, 0], [-1, 0.2, -0.3], [-0.9, 0.1, -0.95], [0.13, 0, -0.65]])
    builder.polygon(top + cloth * size, paint(rng, BOLD, texture=0.6, gloss=0.0))
