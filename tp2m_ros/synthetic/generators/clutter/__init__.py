"""Things of no known category, which serve as occluders, backgrounds and negatives."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from tp2m_ros.synthetic.builder import Builder, circle
from tp2m_ros.synthetic.generators.clutter import animals, buildings, plants
from tp2m_ros.synthetic.generators.parts import person
from tp2m_ros.synthetic.generators.parts.chance import one_of, weighted
from tp2m_ros.synthetic.generators.parts.outdoor_materials import BLACK, BOLD, BROWN, GREY, paint
from tp2m_ros.synthetic.shape import Material, Shape


def generate(rng: np.random.Generator) -> Shape:
    percents: dict[Callable[[Builder, np.random.Generator], None], float] = {
        _person: 35,
        animals.quadruped: 15,
        animals.bird: 4,
        plants.tree: 9,
        plants.bush: 5,
        plants.potted_plant: 7,
        buildings.building: 7,
        buildings.pole: 5,
        buildings.fence: 4,
        _rocks: 3,
        _bag: 3,
        _heap: 3,
    }
    builder = Builder()
    weighted(rng, percents)(builder, rng)
    return Shape(None, builder.solid(), np.zeros((0, 3)))


def _person(builder: Builder, rng: np.random.Generator) -> None:
    sitting = rng.random() < 0.25
    builder.include(person.seated(rng, (0, 0, rng.uniform(0.05, 0.5))) if sitting else person.standing(rng))


def _lump(builder: Builder, rng: np.random.Generator, foot: ArrayLike, size: ArrayLike, material: Material) -> None:
    """An uneven mound."""
    radii, heights = np.array([[0.75, 1, 0.9, 0.6, 0.2], [0, 0.25, 0.6, 0.88, 1]])
    rings = np.dstack([radii[:, None, None] * circle(9) / 2, np.repeat(heights[:, None], 9, axis=1)])
    builder.loft(rings * rng.uniform(0.82, 1.18, rings.shape) * size + foot, material)


def _rocks(builder: Builder, rng: np.random.Generator) -> None:
    stone, size = paint(rng, [GREY, (0.5, 0.44, 0.36)], recolour=0.05, texture=0.7, gloss=0.05), rng.uniform(0.3, 1.6)
    for _ in range(rng.integers(1, 6)):
        _lump(builder, rng, rng.normal(0, 0.4, 3) * [size, size, 0], rng.uniform(0.4, 1, 3) * size, stone)


def _heap(builder: Builder, rng: np.random.Generator) -> None:
    """Sacks, laundry or rubbish."""
    size = rng.uniform(0.2, 0.6)
    for _ in range(rng.integers(5, 14)):
        x, y = rng.normal(0, 0.6, 2)
        foot = np.array([x, y, max(0.0, 0.8 - np.hypot(x, y))]) * size
        cloth = paint(rng, (GREY, *BOLD), recolour=0.7, texture=0.5, gloss=0.1)
        _lump(builder, rng, foot, rng.uniform([0.7, 0.7, 0.4], [1.4, 1.4, 0.9]) * size, cloth)


def _bag(builder: Builder, rng: np.random.Generator) -> None:
    size = rng.uniform([0.14, 0.28, 0.25], [0.3, 0.6, 0.5])
    cloth = paint(rng, [BLACK, BROWN, GREY], recolour=0.6, texture=0.4, gloss=0.15)
    builder.blob((0, 0, size[2] / 2), size, cloth, rng.uniform(2.5, 4))
    builder.blob(size * [0.4, 0, 0.38], size * [0.5, 0.7, 0.5], cloth, 3.0)
    angles = np.linspace(0, np.pi, 8)
    handle = np.column_stack([np.full(8, 0.2), 0.25 * np.cos(angles), 0.85 + rng.uniform(0.3, 0.7) * np.sin(angles)])
    with builder.mirrored(axis=0):
        builder.tube(handle * size, 0.012, one_of(rng, [cloth, paint(rng, [BLACK])]), sides=4)
