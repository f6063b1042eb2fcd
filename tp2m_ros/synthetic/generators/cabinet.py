"""Dressers, night stands, wardrobes, sideboards, bookcases and office cabinets."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.parts import belongings, palette
from tp2m_ros.synthetic.generators.parts.axes import Z, box_corners
from tp2m_ros.synthetic.generators.parts.casework import Fronts, Opening
from tp2m_ros.synthetic.generators.parts.chance import one_of, weighted
from tp2m_ros.synthetic.generators.parts.joinery import centres
from tp2m_ros.synthetic.generators.parts.legs import short_feet
from tp2m_ros.synthetic.shape import Material, Shape, Solid

_WALL = 0.02


def _drawers(builder: Builder, rng: np.random.Generator, space: Opening, fronts: Fronts) -> None:
    rows = max(1, round(space.height / rng.uniform(0.16, 0.26)))
    columns = 1 if space.width < 0.95 else 2 if rng.random() < 0.8 else 3
    split_top = 0.65 < space.width < 0.95 and rng.random() < 0.4
    for index, row in enumerate(space.rows(*np.linspace(1, rng.uniform(1, 1.4), rows))):
        for opening in row.columns(2 if split_top and index == 0 else columns):
            fronts.drawer(builder, opening)


def _files(builder: Builder, rng: np.random.Generator, space: Opening, fronts: Fronts) -> None:
    shares = (1, 1, 2) if space.height < 0.7 and rng.random() < 0.5 else (1,) * max(2, round(space.height / 0.32))
    for opening in space.rows(*shares):
        fronts.drawer(builder, opening)
        builder.box((space.x + 0.015, space.y, opening.z + opening.height * 0.3), (0.004, 0.08, 0.03), palette.PAPER)


def _doors(builder: Builder, rng: np.random.Generator, space: Opening, fronts: Fronts) -> None:
    fronts.doors(builder, space, glazed=rng.random() < 0.08)


def _row_of_books(builder: Builder, rng: np.random.Generator, space: Opening, covers: list[Material]) -> None:
    widths = rng.uniform(0.025, 0.08, 12)
    ends = np.cumsum(widths)
    side, fits = one_of(rng, [-1, 1]), ends < space.width * rng.uniform(0.1, 1.2) - 0.03
    for width, end in zip(widths[fits & (ends < space.width)], ends, strict=False):
        height = min(rng.uniform(0.17, 0.3), space.height * 0.85)
        centre = (
            space.x - 0.11,
            space.y + side * (space.width / 2 - end + width / 2),
            space.z + (height - space.height) / 2,
        )
        builder.box(centre, (0.17, width * 0.95, height), one_of(rng, covers))


def _shelves(builder: Builder, rng: np.random.Generator, space: Opening, fronts: Fronts) -> None:
    rows = space.rows(*np.ones(max(1, round(space.height / rng.uniform(0.28, 0.4)))))
    columns = max(1, round(space.width / rng.uniform(0.45, 0.9)))
    for y in centres(space.width, columns)[1:] - space.width / columns / 2:
        builder.box((0, space.y + y, space.z), (2 * space.x - 0.004, _WALL, space.height), fronts.face)
    covers = [palette.printed(rng) for _ in range(5)] if rng.random() < 0.65 else []
    for row in rows:
        builder.box((0, space.y, row.z - row.height / 2), (2 * space.x - 0.002, space.width, _WALL), fronts.face)
        for cell in row.columns(columns) if covers else []:
            _row_of_books(builder, rng, cell, covers)


_Filling = Callable[[Builder, np.random.Generator, Opening, Fronts], None]


def _stacked(upper: _Filling, lower: _Filling, least: float, most: float) -> _Filling:
    """One filling over another, the upper taking between `least` and `most` of the height."""

    def fill(builder: Builder, rng: np.random.Generator, space: Opening, fronts: Fronts) -> None:
        share = rng.uniform(least, most)
        for filling, opening in zip((upper, lower), space.rows(share, 1 - share), strict=True):
            filling(builder, rng, opening, fronts)

    return fill


def _three_bays(builder: Builder, rng: np.random.Generator, space: Opening, fronts: Fronts) -> None:
    left, middle, right = space.columns(3)
    fronts.door(builder, left, 1)
    fronts.door(builder, right, -1)
    one_of(rng, [_drawers, _drawers, _shelves])(builder, rng, middle, fronts)


def _glazed(builder: Builder, rng: np.random.Generator, space: Opening, fronts: Fronts) -> None:
    fronts.doors(builder, space, glazed=True)


@dataclass(frozen=True)
class _Kind:
    smallest: tuple[float, float, float]
    largest: tuple[float, float, float]
    fillings: tuple[_Filling, ...]
    office: bool = False


_DRAWER_OVER_DOORS = _stacked(_drawers, _doors, 0.2, 0.3)
_NIGHT_STAND = (_drawers, _drawers, _DRAWER_OVER_DOORS, _stacked(_drawers, _shelves, 0.28, 0.45))
_HUTCH = (_shelves, _shelves, _stacked(_shelves, _doors, 0.55, 0.65), _stacked(_glazed, _DRAWER_OVER_DOORS, 0.5, 0.6))
_KINDS = {
    _Kind((0.4, 0.9, 0.7), (0.52, 1.65, 0.98), (_drawers,)): 16,  # dresser
    _Kind((0.4, 0.6, 0.8), (0.52, 0.95, 1.4), (_drawers,)): 15,  # chest of drawers
    _Kind((0.33, 0.38, 0.45), (0.47, 0.65, 0.72), _NIGHT_STAND): 22,
    _Kind((0.5, 0.75, 1.7), (0.63, 1.7, 2.15), (_doors, _stacked(_doors, _drawers, 0.7, 0.86))): 9,  # wardrobe
    _Kind((0.38, 1.1, 0.48), (0.5, 1.9, 0.95), (_three_bays, _DRAWER_OVER_DOORS, _doors)): 10,  # sideboard
    _Kind((0.26, 0.55, 0.8), (0.42, 1.2, 2.0), _HUTCH): 10,
    _Kind((0.45, 0.38, 0.55), (0.66, 0.5, 1.4), (_files,), office=True): 7,
    _Kind((0.38, 0.5, 0.65), (0.6, 1.2, 1.15), (_doors, _doors, _files, _DRAWER_OVER_DOORS), office=True): 10,
    _Kind((0.38, 0.75, 1.2), (0.5, 1.2, 2.0), (_doors,), office=True): 3,
}


def _carcass(
    builder: Builder, depth: float, width: float, bottom: float, top: float, wall: float, board: Material
) -> None:
    middle, tall = (top + bottom) / 2, top - bottom
    with builder.mirrored():
        builder.box((0, (width - wall) / 2, middle), (depth, wall, tall), board)
    builder.box(((_WALL - depth) / 2, 0, middle), (_WALL, width - 2 * wall, tall), board)
    for z in (bottom + wall / 2, top - wall / 2):
        builder.box((_WALL / 2, 0, z), (depth - _WALL, width - 2 * wall, wall), board)


def _load(rng: np.random.Generator, depth: float, width: float, height: float) -> Solid:
    builder = Builder()
    belongings.scatter(builder, rng, belongings.ORNAMENTS, (depth, width, height), rng.integers(1, 7))
    if width > 0.9 and height < 1.05 and rng.random() < 0.45:
        with builder.placed((-depth * 0.35, 0, height)):
            one_of(rng, [belongings.mirror, belongings.monitor])(builder, rng)
    return builder.solid()


def generate(rng: np.random.Generator) -> Shape:
    builder = Builder()
    kind = weighted(rng, _KINDS)
    depth, width, height = rng.uniform(kind.smallest, kind.largest)
    board = palette.paint(rng) if kind.office and rng.random() < 0.75 else palette.woodwork(rng)
    on_feet = not kind.office and rng.random() < 0.45
    clearance = rng.uniform(0.04, 0.2 if height < 1 else 0.12) if on_feet else rng.uniform(0.02, 0.09)
    if on_feet:
        short_feet(builder, rng, depth, width, clearance, board)
    else:
        recess = one_of(rng, [0.0, 0.04] if kind.office else [-0.025, 0.0, 0.04])
        builder.box(clearance / 2 * Z, (depth - recess, width - min(recess, 0), clearance), board)
    overhang = 0.0 if kind.office or rng.random() < 0.35 else rng.uniform(0.01, 0.03)
    lid, wall = rng.uniform(0.015, 0.035), rng.uniform(0.012, 0.02 if kind.office else 0.04)
    _carcass(builder, depth, width, clearance, height - lid, wall, board)
    lid_board = board if rng.random() < 0.88 else palette.woodwork(rng)
    builder.box((overhang / 2, 0, height - lid / 2), (depth + overhang, width + 2 * overhang, lid), lid_board)
    front = Opening(depth / 2, 0, (height - lid + clearance) / 2, width - 2 * wall, height - lid - clearance - 2 * wall)
    fronts = Fronts.sample(rng, board if rng.random() < 0.88 else palette.woodwork(rng), kind.office)
    one_of(rng, kind.fillings)(builder, rng, front, fronts)
    load = _load(rng, depth, width, height) if height < 1.5 and rng.random() < 0.65 else None
    return Shape("cabinet", builder.solid(), box_corners(depth, width, clearance if on_feet else 0, height), load=load)
