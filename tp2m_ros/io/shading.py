"""A mesh as the camera sees it, lit, for overlays. It needs neither a GPU nor a display."""

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.compiled import compiled

_AMBIENT, _KEY, _HEADLAMP = 0.16, 0.68, 0.36
_LUMA = (0.3, 0.59, 0.11)
_TOWARDS_KEY_LIGHT = np.array([-0.45, -0.75, -0.48])  # above the camera's left shoulder


def vertex_brightness(points: Array, faces: Array) -> Array:
    """(V,) from 0 to a little over 1, of (V, 3) points in the camera's frame. Both sides of a face are lit."""
    normals = _vertex_normals(points, faces)
    facing = -np.einsum("ij,ij->i", normals, points) / np.maximum(np.linalg.norm(points, axis=1), 1e-9)
    key = np.maximum(np.sign(facing) * (normals @ _TOWARDS_KEY_LIGHT), 0)
    return np.asarray(_AMBIENT + _KEY * key + _HEADLAMP * np.abs(facing))


@compiled
def _vertex_normals(points: Array, faces: Array) -> Array:
    normals = np.zeros(points.shape)
    for a, b, c in faces:
        for axis in range(3):
            i, j = (axis + 1) % 3, (axis + 2) % 3
            cross = (points[b, i] - points[a, i]) * (points[c, j] - points[a, j])
            cross -= (points[b, j] - points[a, j]) * (points[c, i] - points[a, i])
            for corner in (a, b, c):
                normals[corner, axis] += cross
    return normals / (np.sqrt((normals * normals).sum(axis=1)).reshape(-1, 1) + 1e-20)


@compiled
def tint(image: Array, left: int, top: int, lit: Array, fine: int, colour: Array, opacity: float) -> None:
    """Paint `rasterize`'s result into an RGB image, in place. `fine` by `fine` samples to a pixel smooth the outline.

    What shows through is turned grey, since a red object would muddy a green mesh.
    """
    per_sample = 1 / fine**2
    for y in range(lit.shape[0] // fine):
        for x in range(lit.shape[1] // fine):
            covered = light = 0.0
            for row in range(y * fine, (y + 1) * fine):
                for column in range(x * fine, (x + 1) * fine):
                    covered += per_sample * (lit[row, column] > 0)
                    light += per_sample * lit[row, column]
            if covered:
                pixel = image[top + y, left + x]
                grey = _LUMA[0] * pixel[0] + _LUMA[1] * pixel[1] + _LUMA[2] * pixel[2]
                through = covered * (1 - opacity) * grey
                for channel in range(3):
                    mixed = (1 - covered) * pixel[channel] + through + opacity * light * colour[channel]
                    pixel[channel] = min(mixed, 255)
