"""Triangle meshes."""

from dataclasses import dataclass

import numpy as np

from tp2m_ros.arrays import Array


@dataclass(frozen=True)
class Mesh:
    vertices: Array
    """(V, 3) float32."""
    faces: Array
    """(F, 3) int32, anticlockwise from outside."""


def grid_quads(index: Array) -> Array:
    """(N, 4) corners of each cell of (..., rows, columns) grids of vertex numbers."""
    corners = [index[..., :-1, :-1], index[..., :-1, 1:], index[..., 1:, 1:], index[..., 1:, :-1]]
    return np.stack(corners, axis=-1).reshape(-1, 4)
