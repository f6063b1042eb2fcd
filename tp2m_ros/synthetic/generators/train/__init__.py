"""Trains of one to four vehicles: steam, diesel, electric, high-speed and trams."""

from collections.abc import Sequence

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.parts.axes import MIRROR_Y
from tp2m_ros.synthetic.generators.parts.chance import one_of
from tp2m_ros.synthetic.generators.parts.outdoor_materials import paint
from tp2m_ros.synthetic.generators.train.formations import freight_train, hauled_train, multiple_unit, steam_train, tram
from tp2m_ros.synthetic.generators.train.rolling_stock import HALF_GAUGE, Vehicle
from tp2m_ros.synthetic.shape import Material, Shape, Solid

_COUPLING_M = 0.6
_SLEEPER_PITCH_M = 0.65
_TRACK_BEYOND_M = 9.0
_RAIL = Material((0.36, 0.3, 0.27), gloss=0.7, recolour=0.0, texture=0.0)


def generate(rng: np.random.Generator) -> Shape:
    makers, symmetry = one_of(
        rng, [steam_train] * 3 + [freight_train] * 2 + [hauled_train] * 2 + [multiple_unit] * 4 + [tram]
    )(rng)
    builder, vehicles, front = Builder(), [], 0.0
    for make in makers:
        part = Builder()
        vehicle = make(part)
        offset = np.array([front - vehicle.length, 0, 0])
        with builder.placed(offset):
            builder.include(part.solid())
        vehicles.append(Vehicle(vehicle.length, vehicle.front + offset, vehicle.rear + offset, vehicle.crown + offset))
        front -= vehicle.length + _COUPLING_M
    return Shape("train", builder.solid(), _keypoints(vehicles), symmetry, _track(rng, -front))


def _keypoints(vehicles: Sequence[Vehicle]) -> Array:
    """The middle sections are the first two couplings, both sides of an only one, or thirds of a lone vehicle."""
    first = vehicles[0]
    if len(vehicles) == 1:
        thirds = [first.front[1, 0] + share * (first.rear[1, 0] - first.front[1, 0]) for share in (1 / 3, 2 / 3)]
        middle = [np.column_stack([[x, x], _inner(first.front, first.rear)]) for x in thirds]
    else:
        middle = [first.rear, vehicles[:3][-1].front]
    sections = [first.front, *middle, vehicles[-1].rear]
    return np.array([first.crown, *(p for top, low in sections for p in (top * MIRROR_Y, top, low, low * MIRROR_Y))])


def _inner(front: Array, rear: Array) -> Array:
    """The y and z of a section between two ends, which may differ in width and height."""
    return np.asarray((front[:, 1:] + rear[:, 1:]) / 2)


def _track(rng: np.random.Generator, length: float) -> Solid:
    builder = Builder()
    with builder.mirrored():
        builder.box((-length / 2, HALF_GAUGE, 0.03), (length + 2 * _TRACK_BEYOND_M, 0.09, 0.14), _RAIL)
    sleeper = paint(rng, [(0.25, 0.19, 0.14), (0.55, 0.53, 0.5)], recolour=0.0, texture=0.2, gloss=0.0)
    # Just above z = 0, where the ground is drawn.
    outline = np.array([[-0.13, -1.3, 0.03], [0.13, -1.3, 0.03], [0.13, 1.3, 0.03], [-0.13, 1.3, 0.03]])
    for x in np.arange(-length - _TRACK_BEYOND_M, _TRACK_BEYOND_M, _SLEEPER_PITCH_M):
        builder.quads(outline + np.array([x, 0, 0]), sleeper)
    return builder.solid()
