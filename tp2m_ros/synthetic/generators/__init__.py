"""Procedural shapes. The module or package named after a category has `generate(rng) -> Shape`.

A seed's shape depends on the order of the draws from `rng`, and the shipped weights were trained on these shapes.
"""

from importlib import import_module

import numpy as np

from tp2m_ros.synthetic.shape import Shape


def generate(category: str, seed: int) -> Shape:
    """The same shape for the same seed. `clutter` gives things of no known category."""
    shape: Shape = import_module(f"{__name__}.{category}").generate(np.random.default_rng(seed))
    return shape
