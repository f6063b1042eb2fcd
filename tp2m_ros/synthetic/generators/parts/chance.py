"""Random choices."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

import numpy as np

T = TypeVar("T")
Rgb = tuple[float, float, float]


def one_of(rng: np.random.Generator, options: Sequence[T]) -> T:
    return options[rng.integers(len(options))]


def weighted(rng: np.random.Generator, weights: Mapping[T, float]) -> T:
    """A key, as often as its weight says."""
    totals = np.cumsum(list(weights.values()))
    return list(weights)[np.searchsorted(totals, rng.uniform(0, totals[-1]))]


def tint(rng: np.random.Generator, colours: Sequence[Rgb]) -> Rgb:
    """One of `colours`, a little off, so that no two materials are recoloured together by accident."""
    red, green, blue = np.clip(np.array(one_of(rng, colours)) * rng.uniform(0.85, 1.12) * rng.normal(1, 0.025, 3), 0, 1)
    return float(red), float(green), float(blue)
