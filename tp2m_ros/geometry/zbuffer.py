"""Draws one mesh on the CPU, without torch."""

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.compiled import compiled, inlined

# In pixels. A pixel on an edge belongs to both faces, so that rounding leaves no crack between them.
_SLACK = 1e-6


@compiled
def rasterize(pixels: Array, nearness: Array, values: Array, faces: Array, width: int, height: int) -> Array:
    """(height, width) float32: the vertices' `values` over the nearest face at each pixel, and 0 where there is none.

    `pixels` is (V, 2), and `nearness` (V,) is one over the distance.
    """
    image, nearest = np.zeros(height * width, np.float32), np.zeros(height * width, np.float32)
    for face in range(len(faces)):
        a, b, c = _downwards(pixels, faces[face, 0], faces[face, 1], faces[face, 2])
        ax, ay = pixels[a, 0], pixels[a, 1]
        bx, by, cx, cy = pixels[b, 0] - ax, pixels[b, 1] - ay, pixels[c, 0] - ax, pixels[c, 1] - ay
        area = bx * cy - by * cx
        if not abs(area) >= 1e-9:
            continue
        near_x, near_y = _gradient(nearness[b] - nearness[a], nearness[c] - nearness[a], bx, by, cx, cy)
        value_x, value_y = _gradient(values[b] - values[a], values[c] - values[a], bx, by, cx, cy)
        long, upper, lower = cx / cy, bx / max(by, _SLACK), (cx - bx) / max(cy - by, _SLACK)
        # Faces are often slivers, so each row's span is found rather than searched for.
        for row in range(*_whole_numbers(ay, ay + cy, height)):
            y = min(max(row - ay, 0.0), cy)
            one, other = ax + long * y, ax + bx + (upper if y < by else lower) * (y - by)
            near, value = nearness[a] + near_y * y - near_x * ax, values[a] + value_y * y - value_x * ax
            for column in range(*_whole_numbers(min(one, other), max(one, other), width)):
                # Unsigned, or numba would look for a negative index at every pixel.
                at, here = np.uint64(row * width + column), np.float32(near + near_x * column)
                image[at] = np.float32(value + value_x * column) if here > nearest[at] else image[at]
                nearest[at] = max(nearest[at], here)
    return image.reshape(height, width)


@inlined
def _downwards(pixels: Array, a: int, b: int, c: int) -> tuple[int, int, int]:
    a, b = (a, b) if pixels[a, 1] <= pixels[b, 1] else (b, a)
    b, c = (b, c) if pixels[b, 1] <= pixels[c, 1] else (c, b)
    return (a, b, c) if pixels[a, 1] <= pixels[b, 1] else (b, a, c)


@inlined
def _gradient(at_b: float, at_c: float, bx: float, by: float, cx: float, cy: float) -> tuple[float, float]:
    """Of the plane that is 0 at the origin and has these heights at b and c."""
    area = bx * cy - by * cx
    return (at_b * cy - at_c * by) / area, (at_c * bx - at_b * cx) / area


@inlined
def _whole_numbers(low: float, high: float, count: int) -> tuple[int, int]:
    """The start and end of those from `low` to `high` that are in `range(count)`. NaN gives none."""
    first, last = np.ceil(low - _SLACK), np.floor(high + _SLACK)
    return int(min(first if first > 0 else 0.0, count)), int(min(last + 1 if last > -1 else 0.0, count))
