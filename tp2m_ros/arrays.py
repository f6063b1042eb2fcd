"""What every layer needs of numpy."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
"""In every signature; docstrings state the shape and element type."""


def inverse(matrix: Array) -> Array:
    """Of a small matrix, a column at a time.

    For all columns at once, numpy 1's OpenBLAS wakes its threads, which then spin until the next frame.
    """
    return np.asarray(np.linalg.solve(matrix, np.eye(len(matrix))[..., None])[..., 0].T)
