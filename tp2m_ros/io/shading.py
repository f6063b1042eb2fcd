"""A mesh as the camera sees it, lit, for overlays. It needs neither a GPU nor a display."""

import numpy as np
from numba import njit

from tp2m_ros.arrays import Array

_AMBIENT, _KEY, _HEADLAMP = 0.16, 0.68, 0.36
_TOWARDS_KEY_LIGHT = np.array([-0.45, -0.75, -0.48])  # above the camera's left shoulder


def vertex_brightness(points: Array, faces: Array) -> Array:
    """(V,) from 0 to a little over 1, of (V, 3) points in the camera's frame. Both sides of a face are lit."""
    normals = _vertex_normals(points, faces)
    facing = -np.einsum("ij,ij->i", normals, points) / np.maximum(np.linalg.norm(points, axis=1), 1e-9)
    key = np.maximum(np.sign(facing) * (normals @ _TOWARDS_KEY_LIGHT), 0)
    return np.asarray(_AMBIENT + _KEY * key + _HEADLAMP * np.abs(facing))


@njit(cache=True, nogil=True)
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


@njit(cache=True, nogil=True)
def rasterize(pixels: Array, nearness: Array, values: Array, faces: Array, width: int, height: int) -> Array:
    """(height, width) float32: the vertices' `values` over the nearest face at each pixel, and 0 where there is none.

    `pixels` is (V, 2), and `nearness` (V,) is one over the distance.
    """
    image = np.zeros((height, width), np.float32)
    nearest = np.zeros((height, width), np.float32)
    for a, b, c in faces:
        ax, ay, bx, by, cx, cy = pixels[a, 0], pixels[a, 1], pixels[b, 0], pixels[b, 1], pixels[c, 0], pixels[c, 1]
        area = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax)
        if abs(area) < 1e-9:
            continue
        per_area = 1 / area
        left, right = max(int(np.ceil(min(ax, bx, cx))), 0), min(int(max(ax, bx, cx)) + 1, width)
        top, bottom = max(int(np.ceil(min(ay, by, cy))), 0), min(int(max(ay, by, cy)) + 1, height)
        for y in range(top, bottom):
            for x in range(left, right):
                wa = ((bx - x) * (cy - y) - (by - y) * (cx - x)) * per_area
                wb = ((cx - x) * (ay - y) - (cy - y) * (ax - x)) * per_area
                wc = 1 - wa - wb
                if min(wa, wb, wc) < -1e-6:
                    continue
                here = wa * nearness[a] + wb * nearness[b] + wc * nearness[c]
                if here > nearest[y, x]:
                    nearest[y, x] = here
                    image[y, x] = wa * values[a] + wb * values[b] + wc * values[c]
    return image


@njit(cache=True, nogil=True)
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
                through = covered * (1 - opacity) * (0.3 * pixel[0] + 0.59 * pixel[1] + 0.11 * pixel[2])
                for channel in range(3):
                    mixed = (1 - covered) * pixel[channel] + through + opacity * light * colour[channel]
                    pixel[channel] = min(mixed, 255)
