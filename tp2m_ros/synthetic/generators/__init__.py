"""Procedural shapes. The module or package named after a category has `generate(rng) -> Shape`.

A seed's shape depends on the order of the draws from `rng`, and the shipped weights were trained on these shapes.
"""

from importlib import import_module
from pkgutil import iter_modules

import numpy as np

from tp2m_ros.errors import InputError
from tp2m_ros.synthetic.shape import Shape

_GENERATORS = {module.name for module in iter_modules(__path__)} - {"parts"}


def generate(category: str, seed: int) -> Shape:
    """The same shape for the same seed. `clutter` gives things of no known category."""
    if category not in _GENERATORS:
        raise InputError(f"No shapes can be generated for {category!r}, which is not a shipped category.")
    shape: Shape = import_module(f"{__name__}.{category}").generate(np.random.default_rng(seed))
    return shape
