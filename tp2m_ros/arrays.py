"""The array type of every signature; docstrings state the shape and element type."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
