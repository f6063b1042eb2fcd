"""The area that a projected mesh covers."""

import numpy as np
from numba import njit

from tp2m_ros.arrays import Array

_SUBCELLS = 2


def outline(uv: Array, faces: Array, size: int) -> Array:
    """(size, size) share of each cell under the mesh, whose (V, 2) vertices run from -1 to 1 across the map."""
    covered = _cover((uv + 1) * (size * _SUBCELLS / 2) - 0.5, faces, size * _SUBCELLS)
    return np.asarray(covered.reshape(size, _SUBCELLS, size, _SUBCELLS).sum(axis=1).sum(axis=2) / _SUBCELLS**2)


@njit(cache=True, nogil=True)
def _cover(pixels: Array, faces: Array, size: int) -> Array:
    """OpenCV's polygon filling is slower, and widens every triangle by its border."""
    covered = np.zeros((size, size), np.float32)
    for a, b, c in faces:
        ax, ay, bx, by, cx, cy = pixels[a, 0], pixels[a, 1], pixels[b, 0], pixels[b, 1], pixels[c, 0], pixels[c, 1]
        for y in range(max(0, int(np.ceil(min(ay, by, cy)))), min(size, int(max(ay, by, cy)) + 1)):
            for x in range(max(0, int(np.ceil(min(ax, bx, cx)))), min(size, int(max(ax, bx, cx)) + 1)):
                ab = (bx - ax) * (y - ay) - (by - ay) * (x - ax)
                bc = (cx - bx) * (y - by) - (cy - by) * (x - bx)
                ca = (ax - cx) * (y - cy) - (ay - cy) * (x - cx)
                if (min(ab, bc, ca) >= 0 or max(ab, bc, ca) <= 0) and ab + bc + ca != 0:
                    covered[y, x] = 1
    return covered
