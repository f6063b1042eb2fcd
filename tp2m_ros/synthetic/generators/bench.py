"""Benches for parks, halls and dining rooms."""

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.parts import backrests, palette
from tp2m_ros.synthetic.generators.parts.axes import X, Y, Z, left_and_right
from tp2m_ros.synthetic.generators.parts.backrests import Backrest
from tp2m_ros.synthetic.generators.parts.belongings import on_seat
from tp2m_ros.synthetic.generators.parts.chance import one_of, tint, weighted
from tp2m_ros.synthetic.generators.parts.joinery import bar, bent, centres, cushion
from tp2m_ros.synthetic.generators.parts.legs import Leg
from tp2m_ros.synthetic.shape import Material, Shape, Symmetry

_PLANK = 0.032


def _planks(builder: Builder, rng: np.random.Generator, corner: Array, count: int, material: Material) -> None:
    x, y, z = corner
    fill = rng.uniform(0.72, 0.93) if count > 1 else 1
    for middle in centres(2 * x, count):
        builder.box((middle, 0, z - _PLANK / 2), (2 * x / count * fill, 2 * y, _PLANK), material)


def _concrete(rng: np.random.Generator) -> Material:
    return Material(tint(rng, [palette.GREY, palette.SILVER, palette.BEIGE]), gloss=0.05, recolour=0.03, texture=0.5)


def _backless(builder: Builder, rng: np.random.Generator, corner: Array) -> tuple[Array, Array]:
    """Like every style, returns its rear and front feet at +y."""
    timber = palette.woodwork(rng)
    kind = weighted(rng, {"legs": 4, "padded": 2, "blocks": 2, "loops": 2, "crosses": 1, "solid": 0.8})
    top = corner - (0.035, rng.uniform(0.04, 0.22), _PLANK)
    x, y, z = top
    if kind == "padded":
        cushion(builder, corner * Z - 0.05 * Z, (2 * corner[0], 2 * corner[1], 0.1), palette.covering(rng), 0.03, 0.005)
    elif kind == "blocks" and rng.random() < 0.5:
        timber = _concrete(rng)
        builder.box(corner * Z - 0.045 * Z, (2 * corner[0], 2 * corner[1], 0.09), timber)
    else:
        _planks(builder, rng, corner, rng.integers(1, 6), timber)
    if kind == "blocks":
        with builder.mirrored():
            builder.box((0, y, z / 2), (2 * x, rng.uniform(0.04, 0.16), z), one_of(rng, [timber, _concrete(rng)]))
    elif kind == "solid":
        builder.box(z / 2 * Z, (2 * x, 2 * y, z), one_of(rng, [timber, _concrete(rng)]))
    elif kind == "crosses":
        with builder.mirrored(0), builder.mirrored(1):
            bar(builder, [(-x, y, z - 0.02), (x, y, 0.01)], 0.045, 0.05, timber)
        builder.box(z / 2 * Z, (0.035, 2 * y, 0.035), timber)
    elif kind == "loops":
        with builder.mirrored():
            loop = bent([(x, y, z), (x, y, 0.01), (-x, y, 0.01), (-x, y, z)], 0.03)
            bar(builder, loop, 0.055, 0.02, palette.metal(rng))
    else:
        Leg.wooden(rng, rng.uniform(0.04, 0.07), timber).add_four(builder, top, top * (X + Y))
        builder.box((z - 0.035) * Z, (2 * x, 2 * y, 0.06), timber)
    return top * (Y - X), top * (X + Y)


def _park(builder: Builder, rng: np.random.Generator, corner: Array, back: Backrest) -> tuple[Array, Array]:
    """Planks across frames of iron or concrete."""
    x, y, z = corner
    timber = (
        palette.wood(rng)
        if rng.random() < 0.7
        else Material(tint(rng, [palette.GREEN]), gloss=0.3, recolour=0.4, texture=0.1)
    )
    count = rng.integers(3, 9)
    _planks(builder, rng, corner, count, timber)
    rows = max(2, count - rng.integers(0, 3))
    for top in np.linspace(1, 0.2, rows, endpoint=False):
        back.rail(builder, top - 0.62 / rows, top, timber, _PLANK)
    heavy = rng.random() < 0.2
    iron = (
        _concrete(rng)
        if heavy
        else Material(tint(rng, [palette.BLACK, palette.GREEN]), gloss=0.4, recolour=0.15, texture=0.0)
    )
    size, splay = (0.09, 0.0) if heavy else (rng.uniform(0.028, 0.05), rng.uniform(0, 0.07))
    arms = not heavy and rng.random() < 0.65
    end, under = y - (0.02 if arms else rng.uniform(0.08, 0.25)), z - _PLANK - size / 2
    rear, front = np.array([-x - 0.05 - splay, 0, 0]), np.array([x - 0.04 + splay, 0, 0])
    spine = back.at(0, [0, 0.5, 1]) - (size / 2 + 0.01) * X
    for at in np.linspace(-end, end, 3 if y > 0.9 else 2):
        with builder.placed(at * Y):
            bar(builder, np.vstack([rear, (-x - splay * 0.1 - 0.02, 0, z * 0.5), spine]), size, size, iron)
            leg = np.array([front, (x - 0.07, 0, z * 0.5), (x - 0.03, 0, under), (-x, 0, under)])
            bar(builder, bent(leg, 0.08), size, size, iron)
            if arms and abs(at) == end:
                path = np.array([back.at(0, 0.55), (x + 0.03, 0, z + 0.23), (x - 0.04, 0, under)])
                bar(builder, bent(path, rng.uniform(0.1, 0.13)), size, size * 0.6, iron)
    return rear + end * Y, front + end * Y


def _garden(builder: Builder, rng: np.random.Generator, corner: Array, back: Backrest) -> tuple[Array, Array]:
    """All of timber, with posts at the corners."""
    x, y, z = corner
    timber, post = palette.woodwork(rng), rng.uniform(0.045, 0.07)
    _planks(builder, rng, corner, one_of(rng, [1, 4, 5, 6]), timber)
    infill = weighted(rng, {backrests.slatted: 6, backrests.ladder: 2, backrests.padded: 1.5})
    infill(builder, rng, back, timber, timber if rng.random() < 0.6 else palette.covering(rng))
    rear, front = np.array([-x - 0.03, y, 0]), np.array([x - post / 2, y, 0])
    arm = rng.uniform(0.18, 0.25) * (rng.random() < 0.8)
    builder.box((x - 0.03, 0, z - 0.06), (0.025, 2 * y, 0.07), timber)
    with builder.mirrored():
        bar(builder, [rear, *back.at(1, [0, 0.5, 1])], post, post, timber)
        bar(builder, [front, front + (z + arm) * Z], post, post, timber)
        for height in (z - 0.06, 0.14):
            builder.box((0, y, height), (2 * x, 0.028, 0.055), timber)
        if arm:
            bar(builder, [back.at(1, arm / back.height), corner + np.array([0.03, 0, arm])], post + 0.015, 0.03, timber)
    return rear, front


def _contoured(builder: Builder, rng: np.random.Generator, corner: Array, back: Backrest) -> tuple[Array, Array]:
    """Narrow slats round one curve from the knees to the shoulders, on posts, loops or blocks."""
    x, y, z = corner
    timber, iron = one_of(rng, [palette.wood, palette.wood, palette.metal])(rng), palette.metal(rng)
    curve = bent(np.vstack([(x + 0.02, 0, z - 0.07), (x, 0, z), back.at(0, [0, 1])]), rng.uniform(0.06, 0.18))
    along = np.append(0, np.cumsum(np.linalg.norm(np.diff(curve, axis=0), axis=1)))
    count, fill = rng.integers(9, 22), rng.uniform(0.6, 1)
    stations = centres(along[-1], count)[:, None] + along[-1] * (1 + np.array([-fill, fill]) / count) / 2
    for slat in np.stack([np.interp(stations, along, axis) for axis in curve.T], axis=-1):
        bar(builder, slat, 2 * y, 0.022, timber)
    end, kind = y - rng.uniform(0.04, 0.3), weighted(rng, {"legs": 2, "loop": 1, "post": 1, "block": 1})
    under, toe = z - 0.035, x * (0.7 if kind == "post" else 0.9)
    with builder.mirrored(), builder.placed(end * Y):
        bar(builder, curve - (0.02, 0, 0.025), 0.04, 0.03, iron)
        if kind == "block":
            builder.box(under / 2 * Z, (2 * toe, rng.uniform(0.06, 0.2), under), _concrete(rng))
        elif kind == "post":
            builder.box(under / 2 * Z, (0.07, 0.06, under), iron)
            builder.box(0.012 * Z, (2 * toe, 0.08, 0.024), iron)
        else:
            path = [(-toe, 0, 0), (-x * 0.6, 0, under), (x * 0.7, 0, under), (toe, 0, 0)]
            bar(builder, bent(path if kind == "legs" else np.roll(path, 2, axis=0), 0.06), 0.045, 0.03, iron)
    return np.array([-toe, end, 0]), np.array([toe, end, 0])


def _settle(builder: Builder, rng: np.random.Generator, corner: Array, back: Backrest) -> tuple[Array, Array]:
    """A pew or a hall bench: boards between solid ends, sometimes over a chest."""
    x, y, z = corner
    timber, thickness = palette.woodwork(rng), rng.uniform(0.025, 0.06)
    _planks(builder, rng, corner, 1, timber)
    back.rail(builder, one_of(rng, [0, 0, 0.4]), 1, timber, _PLANK)
    rear, front, elbow = np.array([-x - 0.08, y, 0]), corner * (X + Y), rng.uniform(0, 0.25) * Z
    end = np.array(
        [rear, front, corner + elbow, corner * (-0.4, 1, 1) + elbow, back.at(1, 1) + 0.05 * X, back.at(1, 1)]
    )
    with builder.mirrored():
        builder.loft([end - thickness / 2 * Y, end + thickness / 2 * Y], timber)
    if rng.random() < 0.45:
        builder.box(z / 2 * Z, (2 * x - 0.04, 2 * y, z - 0.06), timber)
    return rear, front


def generate(rng: np.random.Generator) -> Shape:
    builder = Builder()
    backless = rng.random() < 0.3
    front = rng.uniform((0.15 if backless else 0.2, 0.48, 0.38), (0.28, 1.2, 0.5))
    rear = front * (-1, 1, 1)
    if backless:
        feet, back_top = _backless(builder, rng, front), rear
    else:
        style = weighted(rng, {_park: 4.5, _garden: 3.2, _contoured: 2.3, _settle: 1})
        arch = rng.uniform(0.04, 0.12) * (style is _garden and rng.random() < 0.3)
        back = Backrest(
            x=rear[0],
            z=rear[2],
            height=rng.uniform(0.28, 0.55),
            width=2 * rear[1],
            lean=rng.uniform(0.1, 0.35),
            arch=arch,
        )
        feet, back_top = style(builder, rng, front, back), back.at(1, 1)
    load = on_seat(rng, back_top, rear, front) if rng.random() < 0.5 else None
    symmetry = Symmetry.HALF_TURN if backless else Symmetry.NONE
    return Shape("bench", builder.solid(), left_and_right(back_top, rear, front, *feet), symmetry, load)
