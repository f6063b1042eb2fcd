"""What a table's top stands on."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.parts import legs, palette
from tp2m_ros.synthetic.generators.parts.axes import X, Y, Z
from tp2m_ros.synthetic.generators.parts.casework import Fronts, Opening
from tp2m_ros.synthetic.generators.parts.chance import one_of, weighted
from tp2m_ros.synthetic.generators.parts.joinery import bar, bent
from tp2m_ros.synthetic.generators.parts.legs import Leg
from tp2m_ros.synthetic.generators.table.frames import cage, flush_legs
from tp2m_ros.synthetic.generators.table.top import Top


def _apron(builder: Builder, top: Top, corner: Array, drop: float) -> None:
    builder.box((top.underside - drop / 2) * Z, (2 * corner[0] + 0.02, 2 * corner[1] + 0.02, drop), top.frame)


def _low_shelf(builder: Builder, rng: np.random.Generator, top: Top, corner: Array) -> None:
    builder.box(top.height * rng.uniform(0.2, 0.45) * Z, (2 * corner[0], 2 * corner[1], 0.02), top.frame)


def wooden_legs(builder: Builder, rng: np.random.Generator, top: Top) -> Array:
    """Like every base, returns its foot at +x and +y."""
    width = rng.uniform(0.04, 0.09) * min(1, 0.35 + top.depth)
    corner = top.corner(width / 2 + one_of(rng, [0.002, 0.02, 0.04, 0.08]) * min(1, top.depth))
    splay = rng.uniform(0.03, 0.08) * (rng.random() < 0.15)
    foot, corner = corner * (X + Y), corner - splay * (X + Y)
    Leg.wooden(rng, width, top.frame).add_four(builder, corner, foot)
    if rng.random() < 0.85:
        _apron(builder, top, corner, rng.uniform(0.04, 0.1))
    if (top.height < 0.7 or top.depth < 0.46) and rng.random() < 0.45:
        _low_shelf(builder, rng, top, foot)
    elif top.oblong and rng.random() < 0.15:
        with builder.mirrored():
            builder.box((0, foot[1], 0.16), (2 * foot[0], 0.025, 0.04), top.frame)
        builder.box(0.16 * Z, (0.025, 2 * foot[1], 0.04), top.frame)
    return foot


def steel_legs(builder: Builder, rng: np.random.Generator, top: Top) -> Array:
    top = replace(top, frame=palette.metal(rng))
    corner = top.corner(0.03 + rng.uniform(0, 0.07) * min(1, top.depth))
    foot = corner * (X + Y)
    Leg.tubular(rng, rng.uniform(0.022, 0.055), top.frame).add_four(builder, corner, foot)
    if rng.random() < 0.6:
        _apron(builder, top, corner, 0.035)
    if top.height < 0.7 and rng.random() < 0.3:
        _low_shelf(builder, rng, top, corner)
    return foot


def trestles(builder: Builder, rng: np.random.Generator, top: Top) -> Array:
    """A frame near each end: a post on a foot, an X, an A, a loop or a folding table's fork."""
    x, y, z = top.corner(0.04) - top.width * rng.uniform(0.02, 0.14) * Y
    kind = weighted(rng, {"post": 3, "cross": 1.5, "splayed": 1, "loop": 1.5, "fork": 1.5})
    steel = kind == "fork" or rng.random() < 0.45
    material, size = (palette.metal(rng), 0.035) if steel else (top.frame, rng.uniform(0.05, 0.08))
    frames: dict[str, list[ArrayLike]] = {
        "post": [
            [(0, y, z), (0, y, 0.03)],
            [(0, y, size), (x, y, size / 2)],
            [(0, y, z - size / 2), (x, y, z - size / 2)],
        ],
        "cross": [[(-x, y, z - size / 2), (x, y, 0.01)]],
        "splayed": [[(x * 0.45, y, z - 0.01), (x, y, 0)], [(0, y, z * 0.4), (x * 0.78, y, z * 0.4)]],
        "loop": [bent([(x, y, z), (x, y, size / 2), (0, y, size / 2)], 0.02)],
        "fork": [bent([(x * 0.4, y, z), (x * 0.4, y, z * 0.45), (x, y, z * 0.3), (x, y, 0)], 0.06)],
    }
    with builder.mirrored(0), builder.mirrored(1):
        for path in frames[kind]:
            bar(builder, path, size * 0.8, size, material)
        if kind == "post":
            builder.box((0, y, z / 2), (size * rng.uniform(1.5, 3.5), size * 0.7, z), material)
    if kind in ("post", "cross", "splayed"):
        builder.box(z * 0.45 * Z, (0.03, 2 * y, size), material)
    return np.array([x, y, 0])


def end_panels(builder: Builder, rng: np.random.Generator, top: Top) -> Array:
    x, y, z = top.corner(rng.uniform(0.015, 0.04))
    with builder.mirrored():
        builder.box((0, y, z / 2), (2 * x, max(top.thickness, 0.02), z), top.frame)
    if top.height < 0.7 and rng.random() < 0.6:
        _low_shelf(builder, rng, top, np.array([x, y]))
    return np.array([x, y, 0])


def pedestals(builder: Builder, rng: np.random.Generator, top: Top, footed: bool = False) -> Array:
    """One column, or two under a long top."""
    reach = top.depth * rng.uniform(0.3, 0.4)
    material = top.frame if rng.random() < 0.55 else palette.metal(rng)
    offset = top.width * 0.25 if top.width > max(1.5 * top.depth, 1.0) else 0.0
    column = Builder()
    style = one_of(rng, [legs.footed_pedestal, legs.spoked_pedestal]) if footed else legs.round_pedestal
    style(column, rng, reach, top.underside, material)
    for y in sorted({-offset, offset}):
        with builder.placed(y * Y):
            builder.include(column.solid())
    return np.asarray((X + Y) * reach * np.sqrt(0.5) + offset * Y)


def footed_pedestals(builder: Builder, rng: np.random.Generator, top: Top) -> Array:
    return pedestals(builder, rng, top, footed=True)


def desk_base(builder: Builder, rng: np.random.Generator, top: Top) -> Array:
    """Drawers to the front and a modesty panel behind, so that it has a front."""
    fronts = Fronts.sample(rng, top.frame, plain=rng.random() < 0.6)
    base = weighted(rng, {end_panels: 5, wooden_legs: 2, steel_legs: 2, cage: 1, flush_legs: 0.7})
    foot = base(builder, rng, top)
    x, y, z = foot[0] + 0.012, foot[1], top.underside
    stacks = weighted(rng, {(): 2, (-1,): 2, (1,): 2, (-1, 1): 2.5 * (top.width > 1.25)})
    width, tall = rng.uniform(0.33, 0.43), z - 0.03 if base is end_panels else rng.uniform(0.28, 0.5)
    shares = one_of(rng, [(1, 1, 1), (1, 1, 2), (1, 1, 1, 1), (1, 3)]) if tall > 0.5 else (1, 1.5)
    for side in stacks:
        middle = side * (y - width / 2)
        builder.box((0, middle, z - tall / 2), (2 * x, width, tall), top.frame)
        for opening in Opening(x, middle, z - tall / 2, width - 0.03, tall - 0.03).rows(*shares):
            fronts.drawer(builder, opening)
    if not stacks or rng.random() < 0.4:
        knee = Opening(x, -sum(stacks) * width / 2, z - 0.055, 2 * y - len(stacks) * width - 0.06, 0.09)
        builder.box((0, knee.y, z - 0.055), (2 * x, knee.width + 0.06, 0.11), top.frame)
        for opening in knee.columns(max(1, round(knee.width / 0.55))):
            fronts.drawer(builder, opening)
    if base is end_panels or rng.random() < 0.3:
        drop = z * rng.uniform(0.4, 0.97)
        builder.box((0.02 - x, 0, z - drop / 2), (0.018, 2 * y, drop), top.frame)
    return foot
