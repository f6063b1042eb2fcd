"""The boxes that tracks give in a detector's place."""

from collections.abc import Sequence

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.compiled import Mask, Matrix, Vector, kernel
from tp2m_ros.geometry.camera import Camera
from tp2m_ros.perception.boxes import Box, area, share
from tp2m_ros.perception.objects import Silhouette

_FACE_CENTRES = np.vstack([np.eye(3), -np.eye(3)]) / 2
_MIN_SHARE_IN_IMAGE = 0.25
_MIN_SIDE_PX = 8
_OBSCURED_SHARE = 0.25
_STRAY_SHARE = 0.002  # of a mask's cells on each side, which may be specks


def is_obscured(box: Box, nearer: list[Box], camera: Camera) -> bool:
    """Whether the image's border cuts the box, or nearer objects may hide much of it."""
    cut = min(box[:2]) <= 0 or box[2] >= camera.width - 1 or box[3] >= camera.height - 1
    return bool(cut or sum(share(box, other) for other in nearer) > _OBSCURED_SHARE)


def carried(box: Box, start: Box, end: Box, camera: Camera) -> Box | None:
    """`box`, moved and stretched as `start` must be to become `end`."""
    wider, taller = (end[2] - end[0]) / (start[2] - start[0]), (end[3] - end[1]) / (start[3] - start[1])
    x0, x1 = end[0] + (box[0] - start[0]) * wider, end[0] + (box[2] - start[0]) * wider
    y0, y1 = end[1] + (box[1] - start[1]) * taller, end[1] + (box[3] - start[1]) * taller
    return _within_image(camera, (x0, y0, x1, y1))


@kernel
def hugging_points(camera_from_object: Matrix, size: Vector, keypoint_shares: Matrix) -> Matrix:
    """(N, 3) points of an object that are before the camera, in its frame. None are if the object's centre is not.

    The 3D box's corners stand far outside most objects. Its faces' centres and the keypoints hug them.
    """
    keypoints, count = len(keypoint_shares), 0
    points = np.zeros((keypoints + len(_FACE_CENTRES), 3))
    for index in range(len(points) if camera_from_object[2, 3] > 0 else 0):
        for row in range(3):
            points[count, row] = camera_from_object[row, 3]
            for axis in range(3):
                along = keypoint_shares[index, axis] if index < keypoints else _FACE_CENTRES[index - keypoints, axis]
                points[count, row] += camera_from_object[row, axis] * along * size[axis]
        count += points[count, 2] > 0
    return points[:count]


def projected_boxes(camera: Camera, objects: Sequence[Array]) -> list[Box | None]:
    """The box round each object's (N, 3) points, or None if it is out of view."""
    return _boxes(camera, [(points, 0.0) for points in objects])


def outline_boxes(camera: Camera, silhouettes: Sequence[Silhouette]) -> list[Box | None]:
    """The box of what the network saw of each object, or None if that is next to nothing."""
    rims = [_rim(each.visible > 0.5, each.crop.camera_from_crop, each.crop.focal) for each in silhouettes]
    return _boxes(camera, [(rays, _STRAY_SHARE * (cells - 1)) for rays, cells in rims])


def _boxes(camera: Camera, objects: Sequence[tuple[Array, float]]) -> list[Box | None]:
    """From each object's points, and how many to leave out on each side. One call projects them all."""
    if not objects:
        return []
    pixels = camera.project(np.concatenate([points for points, _ in objects]))
    boxes, end = [], 0
    for points, strays in objects:
        start, end = end, end + len(points)
        boxes.append(_within_image(camera, _bounds(pixels[start:end], strays)) if end > start else None)
    return boxes


@kernel
def _rim(mask: Mask, camera_from_crop: Matrix, focal: float) -> tuple[Matrix, int]:
    """(N, 3) rays through the cells on the edge of a crop's mask, and how many cells it has in all."""
    side, count, cells = len(mask), 0, 0
    rays = np.empty((side * side, 3))
    for row in range(side):
        for column in range(side):
            if not mask[row, column]:
                continue
            cells += 1
            inner = 0 < row < side - 1 and 0 < column < side - 1
            if inner and mask[row - 1, column] & mask[row + 1, column] & mask[row, column - 1] & mask[row, column + 1]:
                continue
            x, y = ((2 * column + 1) / side - 1) / focal, ((2 * row + 1) / side - 1) / focal
            for k in range(3):
                rays[count, k] = camera_from_crop[k, 0] * x + camera_from_crop[k, 1] * y + camera_from_crop[k, 2]
            count += 1
    return rays[:count], cells


@kernel
def _ranked(values: Vector, sign: float, rank: float) -> float:
    """The value at this rank, which may be a fraction, from the least (`sign` 1) or the greatest (-1)."""
    whole = int(rank)
    least = np.zeros(min(whole + 2, len(values)))
    for index in range(len(values)):
        value, place = sign * values[index], min(index, len(least) - 1)
        if index < len(least) or value < least[place]:
            while place > 0 and value < least[place - 1]:
                least[place] = least[place - 1]
                place -= 1
            least[place] = value
    below = least[min(whole, len(least) - 1)]
    return sign * (below + (rank - whole) * (least[-1] - below))


@kernel
def _bounds(pixels: Matrix, strays: float) -> Box:
    x, y = pixels[:, 0], pixels[:, 1]
    return _ranked(x, 1.0, strays), _ranked(y, 1.0, strays), _ranked(x, -1.0, strays), _ranked(y, -1.0, strays)


def _within_image(camera: Camera, box: Box) -> Box | None:
    cut = max(box[0], 0.0), max(box[1], 0.0), min(box[2], camera.width - 1.0), min(box[3], camera.height - 1.0)
    if min(cut[2] - cut[0], cut[3] - cut[1]) < _MIN_SIDE_PX or area(cut) < _MIN_SHARE_IN_IMAGE * area(box):
        return None
    return cut
