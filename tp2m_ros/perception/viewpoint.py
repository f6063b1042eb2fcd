"""Reads the network's viewpoint distribution."""

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.networks.layouts import AZIMUTH, VIEWPOINT_BINS

_CENTRES = [bins.centres for bins in VIEWPOINT_BINS]
_MODE_REACH = np.radians(27.5)
_MOST_MODES = 4
_LEAST_MODE = 0.03


def wrapped(angle: Array | float, period: float = 2 * np.pi) -> Array:
    return np.asarray((angle + period / 2) % period - period / 2)


_OFFSETS = [wrapped(centres - centres[:, None]) for centres in _CENTRES]
_WINDOWS = [np.abs(offsets) < _MODE_REACH for offsets in _OFFSETS]
_KERNELS = [np.exp(-0.5 * (offsets / np.radians(10)) ** 2) for offsets in _OFFSETS]


def modes(viewpoint: tuple[Array, ...]) -> Array:
    """(N, 7) likeliest first: azimuth, elevation and roll, their standard deviations, and the mode's mass."""
    (elevation, elevation_spread, _), (roll, roll_spread, _) = _mode(1, viewpoint[1]), _mode(2, viewpoint[2])
    left = viewpoint[0]
    found: list[tuple[float, ...]] = []
    for _ in range(_MOST_MODES):
        azimuth, spread, mass = _mode(0, left)
        if found and mass < _LEAST_MODE:
            break
        found.append((azimuth, elevation, roll, spread, elevation_spread, roll_spread, mass))
        left = np.where(np.abs(wrapped(_CENTRES[0] - azimuth)) < 1.3 * _MODE_REACH, 0, left)
    return np.array(found)


def _mode(axis: int, chances: Array) -> tuple[float, float, float]:
    peak = (_KERNELS[axis] @ chances).argmax()
    weights, offsets = chances * _WINDOWS[axis][peak] + 1e-12, _OFFSETS[axis][peak]
    mass = weights.sum()
    mean = weights @ offsets / mass
    return _CENTRES[axis][peak] + mean, max(np.sqrt(weights @ (offsets - mean) ** 2 / mass), 0.02), mass


def mass_near(viewpoint: tuple[Array, ...], angles: Array, symmetry: int, reach: float) -> float:
    """The chance that each angle is within `reach` of `angles`, allowing for the symmetry."""
    periods = (2 * np.pi / (symmetry or AZIMUTH.count), 2 * np.pi, 2 * np.pi)
    parts = zip(viewpoint, _CENTRES, angles, periods, strict=True)
    return float(
        np.prod(
            [chances @ (np.abs(wrapped(centres - angle, period)) < reach) for chances, centres, angle, period in parts]
        )
    )
