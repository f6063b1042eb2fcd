"""Benches for parks, halls and dining rooms."""

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators import backrests, palette
from tp2m_ros.synthetic.generators.backrests import Backrest
from tp2m_ros.synthetic.generators.belongings import on_seat
from tp2m_ros.synthetic.generators.joinery import X, Y, Z, bar, bent, centres, cushion, pairs
from tp2m_ros.synthetic.generators.legs import Leg
from tp2m_ros.synthetic.shape import Material, Shape, Symmetry

_PLANK = 0.032


def _planks(b: Builder, rng: np.random.Generator, corner: Array, count: int, material: Material) -> None:
    x, y, z = corner
    fill = rng.uniform(0.72, 0.93) if count > 1 else 1
    for middle in centres(2 * x, count):
        b.box((middle, 0, z - _PLANK / 2), (2 * x / count * fill, 2 * y, _PLANK), material)


def _concrete(rng: np.random.Generator) -> Material:
    return Material(palette.tint(rng, [palette.GREY, palette.SILVER, palette.BEIGE]), 0.05, 0.03, 0.5)


def _backless(b: Builder, rng: np.random.Generator, corner: Array) -> tuple[Array, Array]:
    """Like every style, returns its rear and front feet at +y."""
    timber = palette.woodwork(rng)
    kind = palette.weighted(rng, {"legs": 4, "padded": 2, "blocks": 2, "loops": 2})
    top = corner - (0.035, rng.uniform(0.04, 0.22), _PLANK)
    x, y, z = top
    if kind == "padded":
        cushion(b, corner * Z - 0.05 * Z, (2 * corner[0], 2 * corner[1], 0.1), palette.covering(rng), 0.03, 0.005)
    elif kind == "blocks" and rng.random() < 0.5:
        timber = _concrete(rng)
        b.box(corner * Z - 0.045 * Z, (2 * corner[0], 2 * corner[1], 0.09), timber)
    else:
        _planks(b, rng, corner, rng.integers(1, 6), timber)
    if kind == "blocks":
        with b.mirrored():
            b.box((0, y, z / 2), (2 * x, rng.uniform(0.04, 0.16), z), palette.one_of(rng, [timber, _concrete(rng)]))
    elif kind == "loops":
        with b.mirrored():
            loop = bent([(x, y, z), (x, y, 0.01), (-x, y, 0.01), (-x, y, z)], 0.03)
            bar(b, loop, 0.055, 0.02, palette.metal(rng))
    else:
        Leg.wooden(rng, rng.uniform(0.04, 0.07), timber).add_four(b, top, top * (X + Y))
        b.box((z - 0.035) * Z, (2 * x, 2 * y, 0.06), timber)
    return top * (Y - X), top * (X + Y)


def _park(b: Builder, rng: np.random.Generator, corner: Array, back: Backrest) -> tuple[Array, Array]:
    """Planks across frames of iron or concrete."""
    x, y, z = corner
    timber = palette.wood(rng) if rng.random() < 0.7 else Material(palette.tint(rng, [palette.GREEN]), 0.3, 0.4, 0.1)
    count = rng.integers(3, 9)
    _planks(b, rng, corner, count, timber)
    rows = max(2, count - rng.integers(0, 3))
    for top in np.linspace(1, 0.2, rows, endpoint=False):
        back.rail(b, top - 0.62 / rows, top, timber, _PLANK)
    heavy = rng.random() < 0.2
    iron = _concrete(rng) if heavy else Material(palette.tint(rng, [palette.BLACK, palette.GREEN]), 0.4, 0.15, 0.0)
    size, splay = (0.09, 0.0) if heavy else (rng.uniform(0.028, 0.05), rng.uniform(0, 0.07))
    arms = not heavy and rng.random() < 0.65
    end, under = y - (0.02 if arms else rng.uniform(0.08, 0.25)), z - _PLANK - size / 2
    rear, front = np.array([-x - 0.05 - splay, 0, 0]), np.array([x - 0.04 + splay, 0, 0])
    spine = back.at(0, [0, 0.5, 1]) - (size / 2 + 0.01) * X
    for at in np.linspace(-end, end, 3 if y > 0.9 else 2):
        with b.placed(at * Y):
            bar(b, np.vstack([rear, (-x - splay * 0.1 - 0.02, 0, z * 0.5), spine]), size, size, iron)
            leg = np.array([front, (x - 0.07, 0, z * 0.5), (x - 0.03, 0, under), (-x, 0, under)])
            bar(b, bent(leg, 0.08), size, size, iron)
            if arms and abs(at) == end:
                path = np.array([back.at(0, 0.55), (x + 0.03, 0, z + 0.23), (x - 0.04, 0, under)])
                bar(b, bent(path, rng.uniform(0.1, 0.13)), size, size * 0.6, iron)
    return rear + end * Y, front + end * Y


def _garden(b: Builder, rng: np.random.Generator, corner: Array, back: Backrest) -> tuple[Array, Array]:
    """All of timber, with posts at the corners."""
    x, y, z = corner
    timber, post = palette.woodwork(rng), rng.uniform(0.045, 0.07)
    _planks(b, rng, corner, palette.one_of(rng, [1, 4, 5, 6]), timber)
    infill = palette.weighted(rng, {backrests.slatted: 6, backrests.ladder: 2, backrests.padded: 1.5})
    infill(b, rng, back, timber, timber if rng.random() < 0.6 else palette.covering(rng))
    rear, front = np.array([-x - 0.03, y, 0]), np.array([x - post / 2, y, 0])
    arm = rng.uniform(0.18, 0.25) * (rng.random() < 0.8)
    b.box((x - 0.03, 0, z - 0.06), (0.025, 2 * y, 0.07), timber)
    with b.mirrored():
        bar(b, [rear, *back.at(1, [0, 0.5, 1])], post, post, timber)
        bar(b, [front, front + (z + arm) * Z], post, post, timber)
        for height in (z - 0.06, 0.14):
            b.box((0, y, height), (2 * x, 0.028, 0.055), timber)
        if arm:
            bar(b, [back.at(1, arm / back.height), corner + np.array([0.03, 0, arm])], post + 0.015, 0.03, timber)
    return rear, front


def generate(rng: np.random.Generator) -> Shape:
    b = Builder()
    backless = rng.random() < 0.27
    front = rng.uniform((0.15 if backless else 0.2, 0.55, 0.41), (0.25, 1.05, 0.48))
    rear = front * (-1, 1, 1)
    if backless:
        feet, back_top = _backless(b, rng, front), rear
    else:
        style = _park if rng.random() < 0.58 else _garden
        arch = rng.uniform(0.04, 0.12) * (style is _garden and rng.random() < 0.3)
        back = Backrest(rear[0], rear[2], rng.uniform(0.34, 0.5), 2 * rear[1], rng.uniform(0.1, 0.35), arch=arch)
        feet, back_top = style(b, rng, front, back), back.at(1, 1)
    load = on_seat(rng, back_top, rear, front) if rng.random() < 0.5 else None
    symmetry = Symmetry.HALF_TURN if backless else Symmetry.NONE
    return Shape("bench", b.solid(), pairs(back_top, rear, front, *feet), symmetry, load)
