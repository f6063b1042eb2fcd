"""How boxes in the image overlap. Callers have a few at a time, for which plain floats are quicker than arrays."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from tp2m_ros.arrays import Array

Box = tuple[float, float, float, float]

_LEAST_AREA = 1e-9


def area(box: Box) -> float:
    # A user's box may hold 16-bit numbers, whose product would overflow.
    return float(box[2] - box[0]) * float(box[3] - box[1])


def iou(a: Box, b: Box) -> float:
    """Intersection over union."""
    common = _common_area(a, b)
    return common and common / max(area(a) + area(b) - common, _LEAST_AREA)


def share(a: Box, b: Box) -> float:
    """Of the first box that lies within the second."""
    common = _common_area(a, b)
    return common and common / max(area(a), _LEAST_AREA)


def overlap(a_xyxy: ArrayLike, b_xyxy: ArrayLike) -> Array:
    """(A, B) `iou` of two lists of boxes."""
    return _table(iou, a_xyxy, b_xyxy)


def share_within(a_xyxy: ArrayLike, b_xyxy: ArrayLike) -> Array:
    """(A, B) `share` of two lists of boxes."""
    return _table(share, a_xyxy, b_xyxy)


def _common_area(a: Box, b: Box) -> float:
    if a[0] >= b[2] or b[0] >= a[2] or a[1] >= b[3] or b[1] >= a[3]:
        return 0.0
    return area((max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])))


def _table(measure: Callable[[Box, Box], float], a_xyxy: ArrayLike, b_xyxy: ArrayLike) -> Array:
    rows, columns = (np.reshape(boxes, (-1, 4)).tolist() for boxes in (a_xyxy, b_xyxy))
    return np.reshape([measure(a, b) for a in rows for b in columns], (len(rows), len(columns)))
