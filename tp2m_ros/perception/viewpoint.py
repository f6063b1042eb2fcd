"""Reads the network's viewpoint distribution."""

import math
from collections.abc import Sequence

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.compiled import compiled
from tp2m_ros.networks.layouts import AZIMUTH, VIEWPOINT_BINS

_TURN = 2 * math.pi
_MODE_REACH = math.radians(27.5)
_MOST_MODES = 4
_LEAST_MODE = 0.03
_CENTRES = [bins.centres for bins in VIEWPOINT_BINS]


@compiled
def wrapped(angle: float, period: float) -> float:
    """Within half a period of zero."""
    return float(angle - period * np.floor(angle / period + 0.5))


def _smoothing(centres: Array) -> Array:
    offsets = np.arccos(np.cos(centres - centres[:, None]))
    return np.asarray(np.exp(-0.5 * (offsets / np.radians(10)) ** 2))


_KERNELS = [_smoothing(centres) for centres in _CENTRES]


def modes(viewpoint: tuple[Array, ...]) -> Array:
    """(N, 7) likeliest first: azimuth, elevation and roll, their standard deviations, and the mode's mass."""
    left = viewpoint[0].copy()
    elevation, elevation_spread, _ = _take_mode(viewpoint[1].copy(), _CENTRES[1], _KERNELS[1])
    roll, roll_spread, _ = _take_mode(viewpoint[2].copy(), _CENTRES[2], _KERNELS[2])
    found: list[tuple[float, ...]] = []
    for _ in range(_MOST_MODES):
        azimuth, spread, mass = _take_mode(left, _CENTRES[0], _KERNELS[0])
        if found and mass < _LEAST_MODE:
            break
        found.append((azimuth, elevation, roll, spread, elevation_spread, roll_spread, mass))
    return np.array(found)


@compiled
def _take_mode(chances: Array, centres: Array, kernel: Array) -> tuple[float, float, float]:
    """The mean, standard deviation and mass of the highest mode, whose chances it then sets to zero."""
    peak, highest = 0.0, -1.0
    for index in range(len(chances)):
        smoothed = 0.0
        for other in range(len(chances)):
            smoothed += kernel[index, other] * chances[other]
        if smoothed > highest:
            peak, highest = centres[index], smoothed

    mass = moment = squares = 0.0
    for index in range(len(chances)):
        offset = wrapped(centres[index] - peak, _TURN)
        weight = chances[index] * (abs(offset) < _MODE_REACH) + 1e-12
        mass, moment, squares = mass + weight, moment + weight * offset, squares + weight * offset**2
    mean = moment / mass
    for index in range(len(chances)):
        chances[index] *= abs(wrapped(centres[index] - peak - mean, _TURN)) >= 1.3 * _MODE_REACH
    return peak + mean, math.sqrt(max(squares / mass - mean**2, 0.02**2)), mass


def mass_near(viewpoint: tuple[Array, ...], angles: Sequence[float], symmetry: int, reach: float) -> float:
    """The chance that each angle is within `reach` of `angles`, allowing for the symmetry."""
    periods = (_TURN / (symmetry or AZIMUTH.count), _TURN, _TURN)
    return math.prod(map(_mass_within, viewpoint, _CENTRES, angles, periods, (reach,) * 3))


@compiled
def _mass_within(chances: Array, centres: Array, angle: float, period: float, reach: float) -> float:
    mass = 0.0
    for index in range(len(chances)):
        mass += chances[index] * (abs(wrapped(centres[index] - angle, period)) < reach)
    return mass
