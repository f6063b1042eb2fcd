"""Draws one mesh on the CPU, without torch."""

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.compiled import compiled


@compiled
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
