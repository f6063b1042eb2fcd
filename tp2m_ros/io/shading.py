"""A mesh as the camera sees it, lit, for overlays. It needs neither a GPU nor a display."""

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.compiled import compiled

_AMBIENT, _KEY, _HEADLAMP = 0.16, 0.68, 0.36
_LUMA = (0.3, 0.59, 0.11)
_TOWARDS_KEY_LIGHT = np.array([-0.45, -0.75, -0.48])  # above the camera's left shoulder


def vertex_brightness(points: Array, faces: Array) -> Array:
    """(V,) from 0 to a little over 1, of (V, 3) points in the camera's frame. Both sides of a face are lit."""
    normals = vertex_normals(points, faces)
    facing = -np.einsum("ij,ij->i", normals, points) * nearness(points)
    key = np.maximum(np.sign(facing) * (normals @ _TOWARDS_KEY_LIGHT), 0)
    return np.asarray(_AMBIENT + _KEY * key + _HEADLAMP * np.abs(facing))


def nearness(points: Array) -> Array:
    """(V,) one over the distance from the camera."""
    return np.asarray(1 / np.maximum(np.sqrt(np.einsum("ij,ij->i", points, points)), 1e-9))


@compiled
def vertex_normals(points: Array, faces: Array) -> Array:
    """(V, 3) of length 1, each face weighed by its area. A vertex that no face uses gets z."""
    normals = np.zeros(points.shape)
    for face in range(len(faces)):
        a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
        for axis in range(3):
            i, j = (axis + 1) % 3, (axis + 2) % 3
            cross = (points[b, i] - points[a, i]) * (points[c, j] - points[a, j])
            cross -= (points[b, j] - points[a, j]) * (points[c, i] - points[a, i])
            for corner in (a, b, c):
                normals[corner, axis] += cross
    for vertex in range(len(normals)):
        length = np.sqrt(normals[vertex, 0] ** 2 + normals[vertex, 1] ** 2 + normals[vertex, 2] ** 2)
        for axis in range(3):
            normals[vertex, axis] = normals[vertex, axis] / length if length else axis == 2
    return normals


@compiled
def tint(image: Array, left: int, top: int, lit: Array, fine: int, colour: Array, opacity: float) -> None:
    """Paint `rasterize`'s result into an RGB image, in place. It has 1 or 2 samples along a pixel's side: `fine`.

    What shows through is turned grey, since a red object would muddy a green mesh.
    """
    for y in range(lit.shape[0] // fine):
        upper, lower, pixels = lit[y * fine], lit[y * fine + fine - 1], image[top + y, left:]
        for x in range(lit.shape[1] // fine):
            a, b, c, d = upper[x * fine], upper[x * fine + fine - 1], lower[x * fine], lower[x * fine + fine - 1]
            light = (a + b + c + d) / 4
            if light:
                covered = (int(a > 0) + int(b > 0) + int(c > 0) + int(d > 0)) / 4
                grey = _LUMA[0] * pixels[x, 0] + _LUMA[1] * pixels[x, 1] + _LUMA[2] * pixels[x, 2]
                through = covered * (1 - opacity) * grey
                for channel in range(3):
                    mixed = (1 - covered) * pixels[x, channel] + through + opacity * light * colour[channel]
                    pixels[x, channel] = min(mixed, 255)
