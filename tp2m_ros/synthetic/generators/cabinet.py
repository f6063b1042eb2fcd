"""Dressers, night stands, wardrobes, sideboards, bookcases and office cabinets."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.parts import belongings, palette
from tp2m_ros.synthetic.generators.parts.axes import Z, box_corners
from tp2m_ros.synthetic.generators.parts.casework import Fronts, Opening
from tp2m_ros.synthetic.generators.parts.chance import one_of, weighted
from tp2m_ros.synthetic.generators.parts.joinery import bent, centres
from tp2m_ros.synthetic.generators.parts.legs import short_feet
from tp2m_ros.synthetic.shape import Material, Shape, Solid, Symmetry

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


def _cubbies(builder: Builder, rng: np.random.Generator, space: Opening, fronts: Fronts) -> None:
    """A grid of cells, of which some are closed."""
    size, closed = rng.uniform(0.33, 0.5), one_of(rng, [0, 0, 0.3, 0.6])
    columns = space.columns(max(1, round(space.width / size)))
    for column in columns[1:]:
        builder.box((0, column.y - column.width / 2, space.z), (2 * space.x - 0.004, _WALL, space.height), fronts.face)
    for row in space.rows(*np.ones(max(1, round(space.height / size)))):
        builder.box((0, space.y, row.z - row.height / 2), (2 * space.x - 0.002, space.width, _WALL), fronts.face)
        for cell in row.columns(len(columns)):
            if rng.random() < closed:
                fronts.drawer(builder, cell)


def _side_by_side(builder: Builder, rng: np.random.Generator, space: Opening, fronts: Fronts) -> None:
    left, right = space.columns(2)
    builder.box((0, space.y, space.z), (2 * space.x - 0.004, _WALL, space.height), fronts.face)
    for bay, filling in zip((left, right), rng.permutation(3), strict=False):
        (_doors, _drawers, _shelves)[filling](builder, rng, bay, fronts)


def _glazed(builder: Builder, rng: np.random.Generator, space: Opening, fronts: Fronts) -> None:
    fronts.doors(builder, space, glazed=True)


@dataclass(frozen=True)
class _Kind:
    smallest: tuple[float, float, float]
    largest: tuple[float, float, float]
    fillings: tuple[_Filling, ...]
    office: bool = False
    kitchen: bool = False


_DRAWER_OVER_DOORS = _stacked(_drawers, _doors, 0.2, 0.3)
_NIGHT_STAND = (_drawers, _drawers, _DRAWER_OVER_DOORS, _stacked(_drawers, _shelves, 0.28, 0.45))
_HUTCH = (_shelves, _shelves, _stacked(_shelves, _doors, 0.55, 0.65), _stacked(_glazed, _DRAWER_OVER_DOORS, 0.5, 0.6))
_MEDIA_UNIT = (_three_bays, _cubbies, _side_by_side, _drawers, _stacked(_shelves, _drawers, 0.35, 0.55))
_KINDS = {
    _Kind((0.4, 0.9, 0.7), (0.52, 1.65, 0.98), (_drawers,)): 13,  # dresser
    _Kind((0.4, 0.6, 0.8), (0.52, 0.95, 1.4), (_drawers,)): 12,  # chest of drawers
    _Kind((0.3, 0.34, 0.36), (0.5, 0.68, 0.75), _NIGHT_STAND): 17,
    _Kind((0.45, 0.6, 1.6), (0.66, 2.4, 2.35), (_doors, _doors, _stacked(_doors, _drawers, 0.7, 0.86))): 12,  # wardrobe
    _Kind(
        (0.38, 1.1, 0.48), (0.5, 1.9, 0.95), (_three_bays, _DRAWER_OVER_DOORS, _doors, _side_by_side)
    ): 10,  # sideboard
    _Kind((0.26, 0.55, 0.8), (0.42, 1.2, 2.0), _HUTCH): 12,
    _Kind((0.33, 0.9, 0.32), (0.55, 2.2, 0.62), _MEDIA_UNIT): 8,
    _Kind((0.26, 0.4, 0.7), (0.42, 1.6, 1.9), (_cubbies,)): 5,
    _Kind((0.28, 0.3, 1.1), (0.6, 0.6, 2.15), (_doors, _glazed, _shelves, _stacked(_doors, _doors, 0.3, 0.65))): 5,
    _Kind((0.45, 0.3, 0.78), (0.64, 1.25, 0.94), (_doors, _drawers, _DRAWER_OVER_DOORS), kitchen=True): 9,
    _Kind((0.45, 0.38, 0.55), (0.66, 0.5, 1.4), (_files,), office=True): 7,
    _Kind((0.38, 0.5, 0.65), (0.6, 1.2, 1.15), (_doors, _doors, _files, _DRAWER_OVER_DOORS), office=True): 10,
    _Kind((0.38, 0.75, 1.2), (0.5, 1.2, 2.0), (_doors,), office=True): 3,
}


def _carcass(
    builder: Builder, depth: float, width: float, bottom: float, top: float, wall: float, board: Material, backed: bool
) -> None:
    middle, tall = (top + bottom) / 2, top - bottom
    with builder.mirrored():
        builder.box((0, (width - wall) / 2, middle), (depth, wall, tall), board)
    if backed:
        builder.box(((_WALL - depth) / 2, 0, middle), (_WALL, width - 2 * wall, tall), board)
    for z in (bottom + wall / 2, top - wall / 2):
        builder.box((_WALL / 2, 0, z), (depth - _WALL, width - 2 * wall, wall), board)


def _tap_and_basin(builder: Builder, rng: np.random.Generator, depth: float, height: float) -> None:
    with builder.placed(height * Z):
        rim = rng.uniform(0.01, 0.12)
        bowl = [(0.12, 0), (0.19, rim), (0.175, rim), (0.11, 0.004), (0, 0.004)]
        builder.lathe(bowl, one_of(rng, [palette.CHINA, palette.CHROME]), 16, rng.uniform(2, 8))
        x, top = 0.03 - depth / 2, rim + rng.uniform(0.08, 0.22)
        builder.tube(
            bent([(x, 0, 0), (x, 0, top), (x + 0.16, 0, top), (x + 0.16, 0, top - 0.04)], 0.06),
            0.012,
            palette.CHROME,
            6,
        )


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
    board = palette.paint(rng) if (kind.office or kind.kitchen) and rng.random() < 0.75 else palette.woodwork(rng)
    on_feet = not kind.office and rng.random() < 0.45
    clearance = rng.uniform(0.03, 0.2 if height < 1 else 0.14) if on_feet else rng.uniform(0.01, 0.1)
    if on_feet and 0.5 < height < 1.3 and rng.random() < 0.25:
        clearance = height * rng.uniform(0.25, 0.55)
    if on_feet:
        short_feet(builder, rng, depth, width, clearance, board if rng.random() < 0.7 else palette.metal(rng))
    else:
        recess = one_of(rng, [0.0, 0.04] if kind.office else [-0.025, 0.0, 0.04])
        builder.box(clearance / 2 * Z, (depth - recess, width - min(recess, 0), clearance), board)
    overhang = 0.0 if kind.office or rng.random() < 0.35 else rng.uniform(0.01, 0.03)
    lid, wall = rng.uniform(0.015, 0.06 if height > 1.5 else 0.04), rng.uniform(0.012, 0.02 if kind.office else 0.04)
    filling = one_of(rng, kind.fillings)
    backed = filling is not _shelves or rng.random() < 0.7
    _carcass(builder, depth, width, clearance, height - lid, wall, board, backed)
    lid_board = board if rng.random() < (0.2 if kind.kitchen else 0.88) else palette.woodwork(rng)
    builder.box((overhang / 2, 0, height - lid / 2), (depth + overhang, width + 2 * overhang, lid), lid_board)
    front = Opening(depth / 2, 0, (height - lid + clearance) / 2, width - 2 * wall, height - lid - clearance - 2 * wall)
    fronts = Fronts.sample(rng, board if rng.random() < 0.88 else palette.woodwork(rng), kind.office)
    filling(builder, rng, front, fronts)
    if kind.kitchen and width > 0.5 and rng.random() < 0.3:
        _tap_and_basin(builder, rng, depth, height)
    load = _load(rng, depth, width, height) if height < 1.5 and rng.random() < 0.65 else None
    symmetry = Symmetry.NONE if backed else Symmetry.HALF_TURN
    return Shape(
        "cabinet", builder.solid(), box_corners(depth, width, clearance if on_feet else 0, height), symmetry, load
    )
