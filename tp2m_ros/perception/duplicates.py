"""A detector may box both an object and a part of it, or give one object two classes."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from tp2m_ros.geometry.crop import cell_centres
from tp2m_ros.perception.boxes import iou, share
from tp2m_ros.perception.objects import PerceivedObject, Silhouette

_NESTED_SHARE = 0.9
# In diagonals. The centres of two chairs that touch are about 0.45 apart.
_SAME_PLACE = 0.25
# Intersections over unions. A chair under a table may share much of its box, but none of its pixels.
_SAME_BOX, _SAME_MASK = 0.5, 0.6


def is_duplicate(obj: PerceivedObject, others: Iterable[PerceivedObject]) -> bool:
    return any((_coincide if other.category == obj.category else _look_the_same)(obj, other) for other in others)


def distinct(objects: Sequence[PerceivedObject]) -> list[PerceivedObject]:
    """In their order, with only the surest of each set of duplicates."""
    kept: list[int] = []
    for index in np.argsort([-obj.score * obj.detection.score for obj in objects], kind="stable"):
        if not is_duplicate(objects[index], (objects[each] for each in kept)):
            kept.append(index)
    return [objects[index] for index in sorted(kept)]


def _coincide(a: PerceivedObject, b: PerceivedObject) -> bool:
    """Whether one box lies within the other, and the two stand in one place in 3D."""
    box_a, box_b = a.detection.box_xyxy, b.detection.box_xyxy
    if max(share(box_a, box_b), share(box_b, box_a)) <= _NESTED_SHARE:
        return False
    return math.dist(a.camera_from_object[:3, 3], b.camera_from_object[:3, 3]) < _SAME_PLACE * math.hypot(*a.size)


def _look_the_same(a: PerceivedObject, b: PerceivedObject) -> bool:
    """Whether they are the same pixels. Their places cannot tell, as each class's usual size gives another distance."""
    if iou(a.detection.box_xyxy, b.detection.box_xyxy) <= _SAME_BOX:
        return False
    of_a, of_b = _covered(a.match.silhouette, b.match.silhouette), _covered(b.match.silhouette, a.match.silhouette)
    return of_a * of_b > _SAME_MASK * (of_a + of_b - of_a * of_b)


def _covered(mask: Silhouette, cover: Silhouette) -> float:
    """The share of one visible mask that lies within another."""
    uv, size = cell_centres(len(mask.visible))[mask.visible > 0.5], len(cover.visible)
    cells = np.floor((cover.crop.project(mask.crop.rays(uv)) + 1) * size / 2).astype(int)
    columns, rows = cells[((cells >= 0) & (cells < size)).all(axis=1)].T
    return int((cover.visible[rows, columns] > 0.5).sum()) / max(len(uv), 1)
