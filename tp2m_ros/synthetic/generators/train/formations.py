"""Which vehicles make up a train, from the front."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.parts.chance import one_of
from tp2m_ros.synthetic.generators.train.carriages import Nose, carriage
from tp2m_ros.synthetic.generators.train.diesel import hood_unit
from tp2m_ros.synthetic.generators.train.rolling_stock import Livery, Vehicle, pantograph
from tp2m_ros.synthetic.generators.train.steam import steam_engine
from tp2m_ros.synthetic.generators.train.wagons import wagon
from tp2m_ros.synthetic.shape import Symmetry

_Maker = Callable[[Builder], Vehicle]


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
    return [_like(_seed(rng), carriage, livery=livery, length=length, floor=1.0, ends=(Nose(), Nose()))] * count


def steam_train(rng: np.random.Generator) -> tuple[list[_Maker], Symmetry]:
    livery = _livery(rng)
    engine = partial(steam_engine, rng=rng, half=livery.half_width)
    return [engine, *_trailers(rng, livery, rng.random() < 0.2)[:2]], Symmetry.NONE


def freight_train(rng: np.random.Generator) -> tuple[list[_Maker], Symmetry]:
    livery = _livery(rng)
    return [partial(hood_unit, rng=rng, livery=livery), *_trailers(rng, livery, rng.random() < 0.85)], Symmetry.NONE


def _electrified(make: _Maker, height: float) -> _Maker:
    def with_pantograph(builder: Builder) -> Vehicle:
        vehicle = make(builder)
        pantograph(builder, vehicle.length / 2, height)
        return vehicle

    return with_pantograph


def hauled_train(rng: np.random.Generator) -> tuple[list[_Maker], Symmetry]:
    livery, nose = _livery(rng), Nose.from_random(rng, streamlined=False)
    engine = _like(
        _seed(rng), carriage, livery=livery, length=rng.uniform(14, 20), floor=1.05, ends=(nose, nose), seats=False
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
            carriage,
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


def multiple_unit(rng: np.random.Generator) -> tuple[list[_Maker], Symmetry]:
    streamlined = rng.random() < 0.25
    count = one_of(rng, [2, 2, 3] if streamlined else [1, 2, 2, 2, 3, 3])
    length = rng.uniform(14, 23 - 2 * count) if streamlined else rng.uniform(15 - 1.5 * count, 25 - 3 * count)
    floor = rng.uniform(0.45, 0.7) if streamlined else rng.uniform(0.7, 1.05)
    return _unit(rng, _livery(rng), Nose.from_random(rng, streamlined), [length] * count, floor, rng.random() < 0.35)


def tram(rng: np.random.Generator) -> tuple[list[_Maker], Symmetry]:
    livery = Livery.from_random(rng, rng.uniform(1.15, 1.33), rng.uniform(3.1, 3.45))
    lengths = [rng.uniform(9, 13)] * int(rng.integers(1, 4))
    return _unit(rng, livery, Nose.from_random(rng, streamlined=False), lengths, rng.uniform(0.3, 0.55), overhead=True)
