"""What lies on furniture, or sits on it, without being part of it."""

from collections.abc import Callable, Mapping

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.parts import palette
from tp2m_ros.synthetic.generators.parts.axes import X, Y, Z
from tp2m_ros.synthetic.generators.parts.chance import one_of, tint, weighted
from tp2m_ros.synthetic.generators.parts.joinery import bent, centres
from tp2m_ros.synthetic.generators.parts.person import seated
from tp2m_ros.synthetic.shape import Material, Solid

Thing = Callable[[Builder, np.random.Generator], None]
"""Adds itself standing on the origin, facing +x."""

_PLACE_WIDTH = 0.55
_HIPS_FROM_BACK = 0.14
_HIPS_FROM_EDGE = 0.36
"""At most, or the shins would sink into a deep seat."""


def _plate(builder: Builder, rng: np.random.Generator) -> None:
    radius = rng.uniform(0.08, 0.13)
    builder.lathe([(0, 0.004), (radius * 0.65, 0.004), (radius, rng.uniform(0.015, 0.06))], palette.CHINA, 12)
    if rng.random() < 0.6:
        food = Material(
            tint(rng, [palette.MUSTARD, palette.BROWN, palette.GREEN]), gloss=0.3, recolour=0.3, texture=0.8
        )
        builder.lathe([(radius * 0.6, 0.01), (radius * 0.4, 0.035), (0, 0.045)], food, 7)


def _cup(builder: Builder, rng: np.random.Generator) -> None:
    radius, height = rng.uniform(0.03, 0.045), rng.uniform(0.07, 0.15)
    material = one_of(rng, [palette.GLASS, palette.CHINA])
    builder.lathe([(radius * 0.8, 0), (radius, height), (0, height * 0.6)], material, 8)


def _wine_glass(builder: Builder, rng: np.random.Generator) -> None:
    profile = np.array([(0.035, 0), (0.004, 0.01), (0.004, 0.08), (0.04, 0.12), (0.032, 0.19)])
    builder.lathe(profile * rng.uniform(0.8, 1.1), palette.GLASS, 7)


def _flask(builder: Builder, rng: np.random.Generator) -> None:
    scale = rng.uniform(0.7, 1.05)
    glass = Material(tint(rng, [palette.GREEN, palette.BROWN, palette.SILVER]), gloss=0.9, recolour=0.2, texture=0.1)
    builder.lathe(np.array([(0.038, 0), (0.038, 0.18), (0.014, 0.23), (0.014, 0.3), (0, 0.3)]) * scale, glass, 8)
    builder.lathe(np.array([(0.04, 0.05), (0.04, 0.14)]) * scale, palette.printed(rng), 8)


def _vase(builder: Builder, rng: np.random.Generator) -> None:
    height = rng.uniform(0.1, 0.28)
    builder.lathe(np.column_stack([rng.uniform(0.03, 0.08, 4), np.linspace(0, height, 4)]), palette.plastic(rng), 8)
    leaves = Material(tint(rng, [palette.GREEN]), gloss=0.2, recolour=0.3, texture=0.5)
    for tip in rng.uniform((-0.16, -0.16, 0.08), (0.16, 0.16, 0.3), (12, 3)):
        builder.add(np.vstack([np.zeros(3), tip + rng.normal(0, 0.03, (2, 3))]) + height * Z, [[0, 1, 2]], leaves)


def _papers(builder: Builder, rng: np.random.Generator) -> None:
    thickness = rng.uniform(0.002, 0.02)
    builder.box(thickness / 2 * Z, (0.29, 0.21, thickness), palette.PAPER)


def _books(builder: Builder, rng: np.random.Generator) -> None:
    thickness = rng.uniform(0.015, 0.04)
    for index in range(rng.integers(1, 4)):
        with builder.placed((index + 0.5) * thickness * Z, (0, 0, rng.normal(0, 0.2))):
            builder.box((0, 0, 0), (rng.uniform(0.18, 0.27), rng.uniform(0.13, 0.2), thickness), palette.printed(rng))


def _carton(builder: Builder, rng: np.random.Generator) -> None:
    size = rng.uniform(0.07, 0.28, 3)
    builder.box(size / 2 * Z, size, palette.printed(rng))


def _leaning_picture(
    builder: Builder, width: float, height: float, lean: float, frame: Material, face: Material
) -> None:
    with builder.placed(rpy=(0, -lean, 0)):
        builder.box(height / 2 * Z, (0.012, width, height), frame)
        builder.box((0.006, 0, height / 2), (0.004, width - 0.03, height - 0.03), face)


def _photo(builder: Builder, rng: np.random.Generator) -> None:
    _leaning_picture(
        builder, rng.uniform(0.1, 0.22), rng.uniform(0.13, 0.26), 0.2, palette.wood(rng), palette.printed(rng)
    )


def _laptop(builder: Builder, rng: np.random.Generator) -> None:
    shell = palette.casing(rng)
    builder.box(0.01 * Z, (0.23, 0.33, 0.02), shell)
    builder.box((-0.025, 0, 0.02), (0.11, 0.28, 0.004), palette.RUBBER)
    with builder.placed(-0.115 * X):
        _leaning_picture(builder, 0.33, 0.24, rng.uniform(0.1, 0.45), shell, palette.screen(rng))


def monitor(builder: Builder, rng: np.random.Generator) -> None:
    shell = palette.casing(rng)
    builder.box(0.008 * Z, (0.17, 0.22, 0.016), shell)
    builder.box((-0.03, 0, 0.1), (0.03, 0.06, 0.2), shell)
    with builder.placed(0.1 * Z):
        _leaning_picture(builder, rng.uniform(0.38, 0.58), 0.33, 0.05, shell, palette.screen(rng))


def mirror(builder: Builder, rng: np.random.Generator) -> None:
    _leaning_picture(builder, rng.uniform(0.55, 1.0), rng.uniform(0.6, 0.95), 0.0, palette.wood(rng), palette.GLASS)


def _keyboard(builder: Builder, rng: np.random.Generator) -> None:
    builder.box(0.012 * Z, (0.15, 0.44, 0.024), palette.casing(rng))


def _bedside_lamp(builder: Builder, rng: np.random.Generator) -> None:
    scale = rng.uniform(0.7, 1.2)
    builder.lathe(np.array([(0.07, 0), (0.03, 0.03), (0.06, 0.12), (0.01, 0.3)]) * scale, palette.metal(rng), 8)
    builder.lathe(
        np.array([(0.16, 0.28), (0.1, 0.48)]) * scale,
        Material(palette.CREAM, gloss=0, recolour=0.2, texture=0.1, glow=0.4),
        12,
    )


MEAL: Mapping[Thing, float] = {_plate: 5, _cup: 4, _wine_glass: 2, _flask: 2, _vase: 0.6, _carton: 0.4, _papers: 0.5}
WORK: Mapping[Thing, float] = {
    _papers: 4,
    _books: 2,
    _laptop: 1.2,
    _cup: 1.2,
    _carton: 1.2,
    _keyboard: 0.8,
    _flask: 0.4,
    _photo: 0.4,
}
ORNAMENTS: Mapping[Thing, float] = {
    _vase: 1,
    _books: 2,
    _photo: 2,
    _bedside_lamp: 1.2,
    _carton: 1.2,
    _cup: 1,
    _plate: 0.7,
    _flask: 0.6,
}


def scatter(
    builder: Builder,
    rng: np.random.Generator,
    things: Mapping[Thing, float],
    top: tuple[float, float, float],
    count: int,
) -> None:
    """Up to `count` things, each in a cell of its own on a top of the given depth, width and height."""
    depth, width, height = top
    xs, ys = (centres(span - 0.08, max(1, round(span / 0.27))) for span in (depth, width))
    cells = np.stack(np.meshgrid(xs, ys, [height]), axis=-1).reshape(-1, 3)
    for cell in rng.permutation(cells)[:count]:
        with builder.placed(cell + rng.normal(0, 0.025, 3) * (X + Y), (0, 0, rng.normal(0, 0.7))):
            weighted(rng, things)(builder, rng)


def _blanket(builder: Builder, rng: np.random.Generator, back_top: Array, seat_rear: Array, seat_front: Array) -> None:
    """A blanket or a coat, over the back and perhaps down to the seat's edge."""
    thickness = max(0.05, seat_rear[0] - back_top[0] - 0.08)
    ridge = (back_top + 0.05 * Z) * (X + Z)
    behind, before = ridge - (0.07 + thickness / 4) * X, ridge + thickness * X
    path = [behind - rng.uniform(0.2, 0.45) * Z, behind, before, (seat_rear + 0.05) * (X + Z)]
    if rng.random() < 0.5:
        path += [(seat_front + 0.03) * (X + Z), (seat_front + 0.04) * (X + Z) - 0.2 * Z]
    half = min(rng.uniform(0.18, 0.5), seat_front[1])
    ys = np.linspace(-half, half, 6) + rng.uniform(-1, 1) * (seat_front[1] - half)
    grid = bent(path, 0.06)[:, None] + np.outer(ys, Y)
    builder.sheet(grid + rng.normal(0, 0.008, grid.shape), palette.cloth(rng))


def on_seat(rng: np.random.Generator, back_top: Array, seat_rear: Array, seat_front: Array) -> Solid:
    """Sitters, a blanket or odds and ends, given the seat's corners at +y."""
    builder = Builder()
    width, hips = 2 * seat_front[1], seat_rear * (X + Z) + _HIPS_FROM_BACK * X
    hips[0] = max(hips[0], seat_front[0] - _HIPS_FROM_EDGE)
    places = rng.permutation(centres(width, max(1, int(width / _PLACE_WIDTH))))
    kind = weighted(rng, {"sitters": 7, "blanket": 1.8 * (back_top[2] > seat_rear[2] + 0.1), "things": 1.2})
    if kind == "blanket":
        _blanket(builder, rng, back_top, seat_rear, seat_front)
        return builder.solid()
    for y in places[: rng.integers(1, 4)]:
        with builder.placed(y * Y, (0, 0, rng.normal(0, 0.12))):
            if kind == "sitters":
                builder.include(seated(rng, hips))
                continue
            with builder.placed(hips + 0.08 * X):
                if rng.random() < 0.6:
                    builder.blob(0.07 * Z, rng.uniform((0.25, 0.25, 0.1), (0.4, 0.45, 0.3)), palette.cloth(rng), 2.6)
                else:
                    _books(builder, rng)
    return builder.solid()
