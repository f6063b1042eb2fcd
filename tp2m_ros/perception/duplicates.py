"""A detector may box both an object and a part of it. In 3D, the two stand in one place."""

from collections.abc import Iterable, Sequence

import numpy as np

from tp2m_ros.perception.boxes import share_within
from tp2m_ros.perception.objects import PerceivedObject

_NESTED_SHARE = 0.9
# In diagonals. The centres of two chairs that touch are about 0.45 apart.
_SAME_PLACE = 0.25


def is_duplicate(obj: PerceivedObject, others: Iterable[PerceivedObject]) -> bool:
    return any(other.category == obj.category and _coincide(obj, other) for other in others)


def distinct(objects: Sequence[PerceivedObject]) -> list[PerceivedObject]:
    """In their order, with only the surest of each set of duplicates."""
    kept: list[int] = []
    for index in np.argsort([-obj.score * obj.detection.score for obj in objects], kind="stable"):
        if not is_duplicate(objects[index], (objects[each] for each in kept)):
            kept.append(index)
    return [objects[index] for index in sorted(kept)]


def _coincide(a: PerceivedObject, b: PerceivedObject) -> bool:
    apart = np.linalg.norm(a.camera_from_object[:3, 3] - b.camera_from_object[:3, 3]) / np.linalg.norm(a.size)
    boxes = [a.detection.box_xyxy, b.detection.box_xyxy]
    return bool(apart < _SAME_PLACE and share_within(boxes, boxes)[[0, 1], [1, 0]].max() > _NESTED_SHARE)
