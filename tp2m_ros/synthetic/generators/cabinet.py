"""Dressers, night stands, wardrobes, sideboards, bookcases and office cabinets."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators import belongings, palette
from tp2m_ros.synthetic.generators.casework import Fronts, Opening
from tp2m_ros.synthetic.generators.joinery import Z, box_corners, centres
from tp2m_ros.synthetic.generators.legs import short_feet
from tp2m_ros.synthetic.shape import Material, Shape, Solid

_WALL = 0.02


def _drawers(b: Builder, rng: np.random.Generator, o: Opening, fronts: Fronts) -> None:
    rows = max(1, round(o.height / rng.uniform(0.16, 0.26)))
    columns = 1 if o.width < 0.95 else 2 if rng.random() < 0.8 else 3
    split_top = 0.65 < o.width < 0.95 and rng.random() < 0.4
    for index, row in enumerate(o.rows(*np.linspace(1, rng.uniform(1, 1.4), rows))):
        for opening in row.columns(2 if split_top and index == 0 else columns):
            fronts.drawer(b, opening)


def _files(b: Builder, rng: np.random.Generator, o: Opening, fronts: Fronts) -> None:
    shares = (1, 1, 2) if o.height < 0.7 and rng.random() < 0.5 else (1,) * max(2, round(o.height / 0.32))
    for opening in o.rows(*shares):
        fronts.drawer(b, opening)
        b.box((o.x + 0.015, o.y, opening.z + opening.height * 0.3), (0.004, 0.08, 0.03), palette.PAPER)


def _doors(b: Builder, rng: np.random.Generator, o: Opening, fronts: Fronts) -> None:
    fronts.doors(b, o, glazed=rng.random() < 0.08)


def _row_of_books(b: Builder, rng: np.random.Generator, o: Opening, covers: list[Material]) -> None:
    widths = rng.uniform(0.025, 0.08, 12)
    ends = np.cumsum(widths)
    side, fits = palette.one_of(rng, [-1, 1]), ends < o.width * rng.uniform(0.1, 1.2) - 0.03
    for width, end in zip(widths[fits & (ends < o.width)], ends, strict=False):
        height = min(rng.uniform(0.17, 0.3), o.height * 0.85)
        centre = (o.x - 0.11, o.y + side * (o.width / 2 - end + width / 2), o.z + (height - o.height) / 2)
        b.box(centre, (0.17, width * 0.95, height), palette.one_of(rng, covers))


def _shelves(b: Builder, rng: np.random.Generator, o: Opening, fronts: Fronts) -> None:
    rows = o.rows(*np.ones(max(1, round(o.height / rng.uniform(0.28, 0.4)))))
    columns = max(1, round(o.width / rng.uniform(0.45, 0.9)))
    for y in centres(o.width, columns)[1:] - o.width / columns / 2:
        b.box((0, o.y + y, o.z), (2 * o.x - 0.004, _WALL, o.height), fronts.face)
    covers = [palette.printed(rng) for _ in range(5)] if rng.random() < 0.65 else []
    for row in rows:
        b.box((0, o.y, row.z - row.height / 2), (2 * o.x - 0.002, o.width, _WALL), fronts.face)
        for cell in row.columns(columns) if covers else []:
            _row_of_books(b, rng, cell, covers)


_Filling = Callable[[Builder, np.random.Generator, Opening, Fronts], None]


def _stacked(upper: _Filling, lower: _Filling, least: float, most: float) -> _Filling:
    """One filling over another, the upper taking between `least` and `most` of the height."""

    def fill(b: Builder, rng: np.random.Generator, o: Opening, fronts: Fronts) -> None:
        share = rng.uniform(least, most)
        for filling, opening in zip((upper, lower), o.rows(share, 1 - share), strict=True):
            filling(b, rng, opening, fronts)

    return fill


def _three_bays(b: Builder, rng: np.random.Generator, o: Opening, fronts: Fronts) -> None:
    left, middle, right = o.columns(3)
    fronts.door(b, left, 1)
    fronts.door(b, right, -1)
    palette.one_of(rng, [_drawers, _drawers, _shelves])(b, rng, middle, fronts)


def _glazed(b: Builder, rng: np.random.Generator, o: Opening, fronts: Fronts) -> None:
    fronts.doors(b, o, glazed=True)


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


def _carcass(b: Builder, depth: float, width: float, bottom: float, top: float, wall: float, board: Material) -> None:
    middle, tall = (top + bottom) / 2, top - bottom
    with b.mirrored():
        b.box((0, (width - wall) / 2, middle), (depth, wall, tall), board)
    b.box(((_WALL - depth) / 2, 0, middle), (_WALL, width - 2 * wall, tall), board)
    for z in (bottom + wall / 2, top - wall / 2):
        b.box((_WALL / 2, 0, z), (depth - _WALL, width - 2 * wall, wall), board)


def _load(rng: np.random.Generator, depth: float, width: float, height: float) -> Solid:
    b = Builder()
    belongings.scatter(b, rng, belongings.ORNAMENTS, (depth, width, height), rng.integers(1, 7))
    if width > 0.9 and height < 1.05 and rng.random() < 0.45:
        with b.placed((-depth * 0.35, 0, height)):
            palette.one_of(rng, [belongings.mirror, belongings.monitor])(b, rng)
    return b.solid()


def generate(rng: np.random.Generator) -> Shape:
    b = Builder()
    kind = palette.weighted(rng, _KINDS)
    depth, width, height = rng.uniform(kind.smallest, kind.largest)
    board = palette.paint(rng) if kind.office and rng.random() < 0.75 else palette.woodwork(rng)
    on_feet = not kind.office and rng.random() < 0.45
    clearance = rng.uniform(0.04, 0.2 if height < 1 else 0.12) if on_feet else rng.uniform(0.02, 0.09)
    if on_feet:
        short_feet(b, rng, depth, width, clearance, board)
    else:
        recess = palette.one_of(rng, [0.0, 0.04] if kind.office else [-0.025, 0.0, 0.04])
        b.box(clearance / 2 * Z, (depth - recess, width - min(recess, 0), clearance), board)
    overhang = 0.0 if kind.office or rng.random() < 0.35 else rng.uniform(0.01, 0.03)
    lid, wall = rng.uniform(0.015, 0.035), rng.uniform(0.012, 0.02 if kind.office else 0.04)
    _carcass(b, depth, width, clearance, height - lid, wall, board)
    lid_board = board if rng.random() < 0.88 else palette.woodwork(rng)
    b.box((overhang / 2, 0, height - lid / 2), (depth + overhang, width + 2 * overhang, lid), lid_board)
    front = Opening(depth / 2, 0, (height - lid + clearance) / 2, width - 2 * wall, height - lid - clearance - 2 * wall)
    fronts = Fronts.sample(rng, board if rng.random() < 0.88 else palette.woodwork(rng), kind.office)
    palette.one_of(rng, kind.fillings)(b, rng, front, fronts)
    load = _load(rng, depth, width, height) if height < 1.5 and rng.random() < 0.65 else None
    return Shape("cabinet", b.solid(), box_corners(depth, width, clearance if on_feet else 0, height), load=load)
