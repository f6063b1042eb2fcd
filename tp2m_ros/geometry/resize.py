"""An image at another size, without aliasing."""

import cv2

from tp2m_ros.arrays import Array


def stretched(rgb: Array, size: tuple[int, int]) -> Array:
    """The whole image at this width and height."""
    # Halving first costs a fraction of averaging over areas of any size.
    while rgb.shape[1] >= 2 * size[0] and rgb.shape[0] >= 2 * size[1]:
        rgb = cv2.resize(rgb, (rgb.shape[1] // 2, rgb.shape[0] // 2))
    return cv2.resize(rgb, size)
