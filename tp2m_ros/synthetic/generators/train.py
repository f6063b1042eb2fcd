"""Trains of one to four vehicles: steam, diesel, electric, high-speed and trams."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.locomotives import hood_unit, steam_engine
from tp2m_ros.synthetic.generators.palette import one_of
from tp2m_ros.synthetic.generators.rolling_stock import HALF_GAUGE, Livery, Nose, Vehicle, car, pantograph, wagon
from tp2m_ros.synthetic.generators.skins import paint
from tp2m_ros.synthetic.shape import Material, Shape, Solid, Symmetry

_Maker = Callable[[Builder], Vehicle]
_COUPLING_M = 0.6
_SLEEPER_PITCH_M = 0.65
_TRACK_BEYOND_M = 9.0
_MIRROR = np.array([1, -1, 1])
_RAIL = Material((0.36, 0.3, 0.27), gloss=0.7, recolour=0.0, texture=0.0)


def generate(rng: np.random.Generator) -> Shape:
    makers, symmetry = one_of(rng, [_steam] * 3 + [_freight] * 2 + [_hauled] * 2 + [_multiple_unit] * 4 + [_tram])(rng)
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
    return np.array([first.crown, *(p for top, low in sections for p in (top * _MIRROR, top, low, low * _MIRROR))])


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
        builder.add(outline + np.array([x, 0, 0]), [[0, 1, 2], [0, 2, 3]], sleeper)
    return builder.solid()


def _livery(rng: np.random.Generator) -> Livery:
    return Livery.from_random(rng, rng.uniform(1.35, 1.52), rng.uniform(3.6, 4.1))


def _like(seed: int, make: Callable[..., Vehicle], **arguments: object) -> _Maker:
    """Vehicles made from one seed get the same details."""
    return lambda builder: make(builder, np.random.default_rng(seed), **arguments)


def _seed(rng: np.random.Generator) -> int:
    return int(rng.integers(2**32))


def _trailers(rng: np.random.Generator, livery: Livery, goods: bool) -> list[_Maker]:
    count = one_of(rng, [0, 0, 1, 1, 1, 2, 2, 3])
    length = rng.uniform(7, 13) if goods or count == 3 else rng.uniform(11, 18)
    if goods:
        kind = one_of(rng, ["tank", "open", "van", "van"])
        return [partial(wagon, rng=rng, half_width=livery.half_width, length=length, kind=kind)] * count
    return [_like(_seed(rng), car, livery=livery, length=length, floor=1.0, ends=(Nose(), Nose()))] * count


def _steam(rng: np.random.Generator) -> tuple[list[_Maker], Symmetry]:
    livery = _livery(rng)
    engine = partial(steam_engine, rng=rng, half=livery.half_width)
    return [engine, *_trailers(rng, livery, rng.random() < 0.2)[:2]], Symmetry.NONE


def _freight(rng: np.random.Generator) -> tuple[list[_Maker], Symmetry]:
    livery = _livery(rng)
    return [partial(hood_unit, rng=rng, livery=livery), *_trailers(rng, livery, rng.random() < 0.85)], Symmetry.NONE


def _electrified(make: _Maker, height: float) -> _Maker:
    def with_pantograph(builder: Builder) -> Vehicle:
        vehicle = make(builder)
        pantograph(builder, vehicle.length / 2, height)
        return vehicle

    return with_pantograph


def _hauled(rng: np.random.Generator) -> tuple[list[_Maker], Symmetry]:
    livery, nose = _livery(rng), Nose.from_random(rng, streamlined=False)
    engine = _like(
        _seed(rng), car, livery=livery, length=rng.uniform(14, 20), floor=1.05, ends=(nose, nose), seats=False
    )
    if rng.random() < 0.4:
        engine = _electrified(engine, livery.height)
    stock = replace(_livery(rng), half_width=livery.half_width) if rng.random() < 0.6 else livery
    trailers = _trailers(rng, stock, rng.random() < 0.35)
    return [engine, *trailers], Symmetry.NONE if trailers else Symmetry.HALF_TURN


def _unit(
    rng: np.random.Generator, livery: Livery, nose: Nose, lengths: Sequence[float], floor: float, overhead: bool
) -> tuple[list[_Maker], Symmetry]:
    """Cars with a cab at both ends of the set."""
    seed, last = _seed(rng), len(lengths) - 1
    makers = [
        _like(
            seed,
            car,
            livery=livery,
            length=length,
            floor=floor,
            ends=(nose if place == last else Nose(), nose if place == 0 else Nose()),
        )
        for place, length in enumerate(lengths)
    ]
    if overhead:
        makers[last // 2] = _electrified(makers[last // 2], livery.height)
    return makers, Symmetry.HALF_TURN


def _multiple_unit(rng: np.random.Generator) -> tuple[list[_Maker], Symmetry]:
    streamlined = rng.random() < 0.25
    count = one_of(rng, [2, 2, 3] if streamlined else [1, 2, 2, 2, 3, 3])
    length = rng.uniform(14, 23 - 2 * count) if streamlined else rng.uniform(15 - 1.5 * count, 25 - 3 * count)
    floor = rng.uniform(0.45, 0.7) if streamlined else rng.uniform(0.7, 1.05)
    return _unit(rng, _livery(rng), Nose.from_random(rng, streamlined), [length] * count, floor, rng.random() < 0.35)


def _tram(rng: np.random.Generator) -> tuple[list[_Maker], Symmetry]:
    livery = Livery.from_random(rng, rng.uniform(1.15, 1.33), rng.uniform(3.1, 3.45))
    lengths = [rng.uniform(9, 13)] * int(rng.integers(1, 4))
    return _unit(rng, livery, Nose.from_random(rng, streamlined=False), lengths, rng.uniform(0.3, 0.55), overhead=True)
