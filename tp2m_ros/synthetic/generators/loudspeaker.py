"""Bookshelf, tower, computer and stage loudspeakers, and subwoofers."""

import numpy as np

from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.parts import palette
from tp2m_ros.synthetic.generators.parts.axes import FACING_FRONT, Z, box_corners
from tp2m_ros.synthetic.generators.parts.chance import one_of, tint, weighted
from tp2m_ros.synthetic.generators.parts.joinery import cushion, rounded_rectangle, slab
from tp2m_ros.synthetic.shape import Material, Shape

# The smallest and largest depth, width and height.
_SIZES = {
    "bookshelf": ((0.17, 0.15, 0.26), (0.32, 0.25, 0.45)),
    "tower": ((0.22, 0.16, 0.75), (0.38, 0.28, 1.15)),
    "computer": ((0.08, 0.07, 0.14), (0.14, 0.11, 0.25)),
    "stage": ((0.28, 0.3, 0.5), (0.4, 0.45, 0.75)),
    "subwoofer": ((0.26, 0.26, 0.3), (0.45, 0.4, 0.44)),
}
_KINDS = {"bookshelf": 4, "tower": 2, "computer": 1.8, "stage": 1.4, "subwoofer": 1}


def _driver(builder: Builder, x: float, z: float, radius: float, cone: Material, rim: Material) -> None:
    """The rim stands proud of the baffle, so that the cone can sink into it."""
    with builder.placed((x, 0, z), FACING_FRONT):
        builder.lathe(np.array([(1, 0), (0.98, 0.16), (0.88, 0.17)]) * radius, rim, 20)
        builder.lathe(np.array([(0.88, 0.17), (0.81, 0.22), (0.74, 0.16)]) * radius, palette.RUBBER, 20)
        builder.lathe(np.array([(0.74, 0.16), (0.28, 0.03)]) * radius, cone, 20)
        builder.lathe(np.array([(0.28, 0.03), (0.18, 0.11), (0, 0.14)]) * radius, rim, 20)


def _drivers(builder: Builder, rng: np.random.Generator, x: float, width: float, height: float, tweeter: bool) -> None:
    """A column of them from the top down, as many as fit."""
    cone = Material(
        tint(rng, [palette.CHARCOAL, palette.GREY, palette.SILVER, palette.MUSTARD]), gloss=0.4, recolour=0.1, texture=0
    )
    rim, woofer = palette.casing(rng), width * rng.uniform(0.33, 0.44)
    if not tweeter:
        _driver(builder, x, height / 2, min(woofer, height * 0.44), cone, rim)
        return
    woofer = min(woofer, height * 0.27)
    radii = [woofer * rng.uniform(0.35, 0.55), woofer * (rng.uniform(0.65, 1) if height > 3 * width else 1)]
    z = height * 0.95
    for radius in radii + [woofer] * rng.integers(height > 3 * width, 4):
        if z < 2.1 * radius:
            break
        _driver(builder, x, z - radius, radius, cone, rim)
        z -= 2.15 * radius
    if z > woofer:
        with builder.placed((x + 0.002, 0, z / 2), FACING_FRONT):
            builder.lathe([(0, 0), (woofer * 0.33, 0)], palette.SHADOW_GAP, 12)


def generate(rng: np.random.Generator) -> Shape:
    builder = Builder()
    kind = weighted(rng, _KINDS)
    depth, width, height = rng.uniform(*_SIZES[kind])
    shell = palette.wood(rng) if kind not in ("computer", "stage") and rng.random() < 0.5 else palette.casing(rng)
    radius = width * one_of(rng, [0.01, 0.02, 0.05, 0.12])
    cushion(builder, height / 2 * Z, (depth, width, height), shell, radius)
    baffle = (0.006, width - 2 * radius - 0.006, height - 2 * radius - 0.006)
    if rng.random() < 0.28:
        cloth = Material(
            tint(rng, [palette.BLACK, palette.CHARCOAL, palette.GREY]), gloss=0.0, recolour=0.08, texture=0.1
        )
        covered = one_of(rng, [1.0, 1.0, 0.72])
        builder.box(
            (depth / 2, 0, height / 2 + baffle[2] * (1 - covered) / 2), (0.02, baffle[1], baffle[2] * covered), cloth
        )
        builder.box((depth / 2, 0, height * 0.12), (0.024, width * 0.18, width * 0.05), palette.CHROME)
    else:
        builder.box((depth / 2, 0, height / 2), baffle, shell if rng.random() < 0.45 else palette.casing(rng))
        _drivers(builder, rng, depth / 2 + 0.003, width, height, tweeter=kind != "subwoofer")
    builder.box((-depth / 2, 0, height * 0.25), (0.006, width * 0.4, width * 0.3), palette.RUBBER)
    if kind in ("tower", "computer") and rng.random() < 0.5:
        slab(builder, rounded_rectangle(depth * 1.12, width * 1.2, 0.02), -0.012, 0.004, palette.casing(rng))
    return Shape("loudspeaker", builder.solid(), box_corners(depth, width, 0, height))
