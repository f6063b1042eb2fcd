"""An image at another size, without aliasing."""

import cv2

from tp2m_ros.arrays import Array


def stretched(rgb: Array, size: tuple[int, int]) -> Array:
    """The whole image at this width and height. An image of that size is returned as it is."""
    # Halving first costs a fraction of averaging over areas of any size.
    while rgb.shape[1] >= 2 * size[0] and rgb.shape[0] >= 2 * size[1]:
        rgb = cv2.resize(rgb, (rgb.shape[1] // 2, rgb.shape[0] // 2))
    return rgb if (rgb.shape[1], rgb.shape[0]) == size else cv2.resize(rgb, size)
