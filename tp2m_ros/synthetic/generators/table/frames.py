"""Bases that are welded, bent or built as a block. Each returns its foot at +x and +y."""

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.parts import palette
from tp2m_ros.synthetic.generators.parts.axes import MIRROR_Y, X, Y, Z
from tp2m_ros.synthetic.generators.parts.chance import one_of, weighted
from tp2m_ros.synthetic.generators.parts.joinery import bar, bent, level, rounded_rectangle, slab, squircle
from tp2m_ros.synthetic.generators.parts.legs import Leg
from tp2m_ros.synthetic.generators.table.top import Top
from tp2m_ros.synthetic.shape import Material

_MIRROR_X = np.array([-1.0, 1.0, 1.0])


def _shelves(builder: Builder, rng: np.random.Generator, top: Top, corner: Array, chance: float) -> None:
    """Only where no one's knees go."""
    if (top.height < 0.7 or top.depth < 0.5) and rng.random() < chance:
        material = one_of(rng, [top.frame, top.frame, palette.GLASS])
        for share in one_of(rng, [[rng.uniform(0.1, 0.7)], [rng.uniform(0.1, 0.7)], [0.15, 0.55]]):
            builder.box(top.underside * share * Z, (2 * corner[0], 2 * corner[1], 0.018), material)


def _rails(builder: Builder, corner: Array, size: float, material: Material, axes: tuple[int, ...] = (0, 1)) -> None:
    """Between the four mirror images of a corner, along these axes."""
    for axis in axes:
        along = np.eye(3)[axis]
        with builder.mirrored(1 - axis):
            builder.box(corner * (1 - along), size + 2 * corner * along, material)


def flush_legs(builder: Builder, rng: np.random.Generator, top: Top) -> Array:
    """Stout, square and level with the top's edge."""
    width = rng.uniform(0.045, 0.13) * min(1, 0.3 + top.depth)
    corner = top.corner(width / 2)
    with builder.mirrored(0), builder.mirrored(1):
        builder.box(corner * (1, 1, 0.5), (width, width, corner[2]), top.frame)
    if rng.random() < 0.5:
        _rails(builder, corner - width * 0.4 * Z, width * 0.8, top.frame)
    _shelves(builder, rng, top, corner, 0.45)
    return corner * (X + Y)


def cage(builder: Builder, rng: np.random.Generator, top: Top) -> Array:
    """The edges of a box, with some or all of the lower ones."""
    size = rng.uniform(0.015, 0.05)
    material = palette.metal(rng) if rng.random() < 0.75 else top.frame
    corner = top.corner(size / 2 + one_of(rng, [0, 0, 0.03]))
    with builder.mirrored(0), builder.mirrored(1):
        builder.box(corner * (1, 1, 0.5), (size, size, corner[2]), material)
    _rails(builder, corner - size / 2 * Z, size, material)
    low = corner * (X + Y) + one_of(rng, [size / 2, size / 2, top.height * rng.uniform(0.12, 0.35)]) * Z
    if rng.random() < 0.25:
        with builder.mirrored():
            builder.tube([low, low * (-1, -1, 1)], size * 0.6, material, 4)
    else:
        _rails(builder, low, size, material, (0,) if top.oblong and rng.random() < 0.6 else (0, 1))
    _shelves(builder, rng, top, corner, 0.4)
    return corner * (X + Y)


def splayed_legs(builder: Builder, rng: np.random.Generator, top: Top) -> Array:
    """Tapered pegs, hairpins, or rods that bow in towards a ring."""
    foot = top.corner(rng.uniform(0, 0.07) * min(1, top.depth)) * (X + Y)
    splay = min(top.height * rng.uniform(0.08, 0.26), foot[0] * 0.6)
    corner, steel = foot - splay * (X + Y) + top.underside * Z, palette.metal(rng)
    kind = weighted(rng, {"pegs": 5, "hairpins": 1.5, "bowed": 2})
    waist = foot * rng.uniform(0.3, 0.7) + top.underside * rng.uniform(0.35, 0.65) * Z
    with builder.mirrored(0), builder.mirrored(1):
        if kind == "pegs":
            section = squircle(8, one_of(rng, [2, 20])) * rng.uniform(0.018, 0.036)
            Leg(section, np.array([[0, 1, 0], [1, rng.uniform(0.45, 0.9), 0]]), top.frame).add(builder, corner, foot)
        elif kind == "hairpins":
            for axis in (X, Y):
                builder.tube([corner + 0.03 * (X + Y) - 0.09 * axis, foot], 0.006, steel, 5)
        else:
            builder.tube(bent([corner, waist, foot], 1.0), rng.uniform(0.009, 0.02), steel, 6)
    if kind == "bowed":
        _rails(builder, bent([corner, waist, foot], 1.0)[2:4].mean(axis=0), 0.016, steel)
    elif kind == "pegs" and rng.random() < 0.55:
        _rails(builder, corner - 0.025 * Z, 0.045, top.frame)
    return foot


def end_frames(builder: Builder, rng: np.random.Generator, top: Top) -> Array:
    """At each end a trapezium, a saw horse, or posts on an office desk's runner."""
    x, y, z = top.corner(0.04) - top.width * rng.uniform(0, 0.12) * Y
    kind = weighted(rng, {"trapezium": 3, "horse": 1.2, "runner": 3})
    material = top.frame if rng.random() < (0.7 if kind == "horse" else 0.25) else palette.metal(rng)
    size, narrow = rng.uniform(0.025, 0.06), rng.uniform(0.5, 1)
    upper, lower = rng.permutation([x, x * narrow]) if kind == "trapezium" else (x, x)
    foot = np.array([lower, y, 0])
    with builder.mirrored(0), builder.mirrored(1):
        if kind == "trapezium":
            bar(builder, [(upper, y, z), foot + 0.01 * Z], size * 1.4, 0.025, material)
            builder.box((lower / 2, y, 0.012), (lower, size * 1.4, 0.024), material)
        elif kind == "horse":
            spread = min(z * 0.22, y * 0.3)
            for end in (foot, foot - 2 * spread * Y):
                knee = np.array([x, y - spread, z])
                bar(builder, [knee, end], 0.04, 0.035, material, across=X)
                rung = end + 0.3 * (knee - end)
                builder.tube([rung, rung * (Y + Z)], 0.018, material, 4)
        else:
            builder.box((x * one_of(rng, [0, 0, 0.25, 0.5]), y, z / 2), (size * 1.3, size, z), material)
            for height in (0.018, z - 0.018):
                builder.box((x / 2, y, height), (x, size * 1.2, 0.036), material)
    if kind == "runner" and rng.random() < 0.7:
        builder.box((z - 0.04) * Z, (0.06, 2 * y, 0.05), material)
    return foot


def folding_legs(builder: Builder, rng: np.random.Generator, top: Top) -> Array:
    """Two frames that cross like scissors."""
    corner = top.corner(rng.uniform(0.03, 0.08))
    material, radius = one_of(rng, [(top.frame, 0.022), (palette.metal(rng), 0.011)])
    foot, lengthwise = corner * (X + Y), rng.random() < 0.5 and top.width < 1.2
    across, along = (_MIRROR_X, MIRROR_Y) if lengthwise else (MIRROR_Y, _MIRROR_X)
    rung = foot + 0.15 * (corner * along - foot)
    with builder.mirrored(0), builder.mirrored(1):
        builder.tube([corner * along, foot], radius, material, 4)
        builder.tube([rung, (rung + rung * across) / 2], radius * 0.8, material, 4)
    return foot


def plinth(builder: Builder, rng: np.random.Generator, top: Top) -> Array:
    """A block or a drum, straight, tapered or waisted, sometimes on a plate."""
    low = top.height < 0.62
    share = rng.uniform(0.55, 1.0) if low else rng.uniform(0.22, 0.5)
    outline = squircle(24, top.squareness) * top.half if top.curved else rounded_rectangle(top.depth, top.width, 0.01)
    shares = share * np.array(one_of(rng, [(1, 1, 1), (1, 1, 1), (1, 0.8, 0.6), (0.65, 0.82, 1), (1, 0.5, 1)]))
    builder.loft(
        [level(outline * s, z) for s, z in zip(shares, np.linspace(0, top.underside, 3), strict=True)], top.frame
    )
    reach = shares[0]
    if not low and rng.random() < 0.6:
        reach = rng.uniform(0.55, 0.7)
        slab(builder, outline * reach, 0, rng.uniform(0.015, 0.05), top.frame)
    return np.asarray(top.corner(0) * (X + Y) * reach)


def open_box(builder: Builder, rng: np.random.Generator, top: Top) -> Array:
    """Ends and a floor as thick as the top, perhaps with a divider, on a low stand."""
    thickness = max(top.thickness, 0.02)
    x, y, z = top.corner(0)
    floor = z * rng.uniform(0.04, 0.6)
    builder.box((floor + thickness / 2) * Z, (2 * x, 2 * y, thickness), top.frame)
    for middle in np.linspace(-1, 1, rng.integers(2, 4)) * (y - thickness / 2):
        builder.box((0, middle, (z + floor) / 2), (2 * x - 0.002, thickness - 0.002, z - floor), top.frame)
    foot = np.array([x - 0.05, y - 0.05, 0])
    Leg.wooden(rng, 0.045, top.frame).add_four(builder, foot + floor * Z, foot)
    return foot
