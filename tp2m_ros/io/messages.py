"""The contents of standard messages, without ROS. `messages_cdr.serialize` turns them into bytes."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from transforms3d.quaternions import mat2quat

from tp2m_ros.arrays import Array
from tp2m_ros.categories import Category
from tp2m_ros.errors import InputError
from tp2m_ros.geometry.camera import Camera
from tp2m_ros.geometry.transforms import TransformBuffer, TransformError
from tp2m_ros.io.messages_cdr import Content
from tp2m_ros.perception.objects import Detection, PerceivedObject

NANOSECONDS = 1_000_000_000
MAX_DETECTIONS = 4096

NamedObjects = Mapping[str, PerceivedObject]
"""Objects by the name of their TF frame."""


def stamp_ns(stamp: Any) -> int:
    """A `builtin_interfaces/Time` as one number."""
    return int(stamp.sec) * NANOSECONDS + int(stamp.nanosec)


def time(nanoseconds: int) -> Content:
    sec, nanosec = divmod(nanoseconds, NANOSECONDS)
    return {"sec": sec, "nanosec": nanosec}


def header(nanoseconds: int, frame_id: str) -> Content:
    return {"stamp": time(nanoseconds), "frame_id": frame_id}


def vector(xyz: Iterable[float]) -> Content:
    return dict(zip("xyz", xyz, strict=True))


def pose(parent_from_child: Array) -> Content:
    x, y, z = parent_from_child[:3].tolist()
    return {"position": vector((x[3], y[3], z[3])), "orientation": _orientation((*x[:3], *y[:3], *z[:3]))}


@lru_cache(maxsize=256)  # Four topics give each of a frame's poses.
def _orientation(rotation: tuple[float, ...]) -> Content:
    return dict(zip("wxyz", mat2quat(np.reshape(rotation, (3, 3))).tolist(), strict=True))


def pose_array(header: Content, objects: NamedObjects) -> Content:
    return {"header": header, "poses": [pose(each.camera_from_object) for each in objects.values()]}


def tf_message(header: Content, parent_from_children: Mapping[str, Array]) -> Content:
    transforms = []
    for child, parent_from_child in parent_from_children.items():
        placed = pose(parent_from_child)
        transform = {"translation": placed["position"], "rotation": placed["orientation"]}
        transforms.append({"header": header, "child_frame_id": child, "transform": transform})
    return {"transforms": transforms}


def detection3d_array(header: Content, objects: NamedObjects) -> Content:
    detections = []
    for name, each in objects.items():
        placed = pose(each.camera_from_object)
        result = {
            "hypothesis": {"class_id": each.category, "score": each.score},
            "pose": {"pose": placed, "covariance": each.covariance},
        }
        box = {"center": placed, "size": vector(each.size)}
        detections.append({"header": header, "id": name, "results": [result], "bbox": box})
    return {"header": header, "detections": detections}


def detection2d_array(header: Content, detections: Sequence[Detection]) -> Content:
    contents = []
    for each in detections:
        left, top, right, bottom = each.box_xyxy
        centre = {"position": {"x": (left + right) / 2, "y": (top + bottom) / 2}}
        box = {"center": centre, "size_x": right - left, "size_y": bottom - top}
        result = {
            "hypothesis": {"class_id": each.category or "", "score": each.score},
            "pose": {"pose": pose(np.eye(4))},
        }
        contents.append({"header": header, "results": [result], "bbox": box})
    return {"header": header, "detections": contents}


def camera_info(header: Content, camera: Camera) -> Content:
    model, coefficients = camera.lens.description
    matrices = {"k": camera.matrix, "r": np.eye(3), "p": np.column_stack([camera.matrix, np.zeros(3)])}
    size = {"width": camera.width, "height": camera.height}
    return {"header": header, **size, "distortion_model": model, "d": coefficients, **matrices}


def label_categories(categories: Iterable[Category], label_map: Mapping[str, str | None]) -> dict[str, str | None]:
    """What `read_detections` needs: the categories' own labels, with the user's over them."""
    return {**{label: each.name for each in categories for label in (each.name, *each.labels)}, **label_map}


def read_detections(message: Any, categories: Mapping[str, str | None]) -> tuple[list[Detection], set[str]]:
    """The boxes of a `Detection2DArray`, and the labels that were passed over.

    `categories` gives the category of each lower-case label, or None to leave it to the matcher, as no label does.
    """
    if len(message.detections) > MAX_DETECTIONS:
        raise InputError(f"{len(message.detections)} detections in one message; the limit is {MAX_DETECTIONS}")
    detections, unknown = [], set()
    for each in message.detections:
        best = max((result.hypothesis for result in each.results), key=lambda it: it.score, default=None)
        label, score = (best.class_id.strip().lower(), best.score) if best else ("", 1.0)
        if label and label not in categories:
            unknown.add(label)
            continue
        centre, half_x, half_y = each.bbox.center.position, each.bbox.size_x / 2, each.bbox.size_y / 2
        if not (math.isfinite(centre.x + centre.y + half_x + half_y) and min(half_x, half_y) >= 0):
            raise InputError(
                f"A box needs a finite centre and a size of 0 or more, not ({centre.x:g}, {centre.y:g}) "
                f"and {each.bbox.size_x:g} x {each.bbox.size_y:g}."
            )
        box = (centre.x - half_x, centre.y - half_y, centre.x + half_x, centre.y + half_y)
        detections.append(Detection(categories.get(label), box, score))
    return detections, unknown


def add_transforms(buffer: TransformBuffer, transforms: Iterable[Any], static: bool) -> TransformError | None:
    """Add `TransformStamped` messages. A bad one does not keep the others out: the last one's error is returned."""
    failure = None
    for each in transforms:
        t, q = each.transform.translation, each.transform.rotation
        stamp_s = None if static else stamp_ns(each.header.stamp) / NANOSECONDS
        try:
            buffer.add(each.header.frame_id, each.child_frame_id, (t.x, t.y, t.z), (q.x, q.y, q.z, q.w), stamp_s)
        except TransformError as error:
            failure = error
    return failure
