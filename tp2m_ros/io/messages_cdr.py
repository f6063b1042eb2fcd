"""Message contents as CDR bytes, which a publisher and a bag both take as they are."""

import struct
from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np
from rosbags.interfaces import Nodetype
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from tp2m_ros.arrays import Array

Content = Mapping[str, Any]
"""A message's fields by name. A nested message is a `Content` too, and a field left out is zero or empty."""

# The fields of vision_msgs 4 (Humble and later), which rosbags does not know.
_VISION_MSGS = {
    "ObjectHypothesis": "string class_id; float64 score",
    "ObjectHypothesisWithPose": "ObjectHypothesis hypothesis; geometry_msgs/PoseWithCovariance pose",
    "Point2D": "float64 x; float64 y",
    "Pose2D": "Point2D position; float64 theta",
    "BoundingBox2D": "Pose2D center; float64 size_x; float64 size_y",
    "BoundingBox3D": "geometry_msgs/Pose center; geometry_msgs/Vector3 size",
    "Detection2D": "std_msgs/Header header; ObjectHypothesisWithPose[] results; BoundingBox2D bbox; string id",
    "Detection3D": "std_msgs/Header header; ObjectHypothesisWithPose[] results; BoundingBox3D bbox; string id",
    "Detection2DArray": "std_msgs/Header header; Detection2D[] detections",
    "Detection3DArray": "std_msgs/Header header; Detection3D[] detections",
}

_POINT = "geometry_msgs/msg/Point"
# These bytes are not UTF-8 and read as NaN, so no text or valid number of a message can look like them.
_PLACEHOLDER = b"\xffpoint\xf8\xff" * 3
_PLACEHOLDER_XYZ = struct.unpack("<3d", _PLACEHOLDER)


@cache
def typestore() -> Typestore:
    """The definition of every message that this package reads or writes."""
    store = get_typestore(Stores.ROS2_JAZZY)
    types = {}
    for name, fields in _VISION_MSGS.items():
        types.update(get_types_from_msg(fields.replace("; ", "\n"), f"vision_msgs/msg/{name}"))
    store.register(types)
    return store


def serialize(typename: str, content: Content) -> bytes:
    """CDR bytes of one message. A sequence of points is given as an (N, 3) array."""
    point_arrays: list[Array] = []
    message = _build(typename, content, point_arrays)
    return _with_points(bytes(typestore().serialize_cdr(message, typename, little_endian=True)), point_arrays)


def _build(typename: str, content: Content, point_arrays: list[Array]) -> Any:
    kind, fields, defaults = _layout(typename)
    given = {name: _field(field, content[name], point_arrays) for name, field in fields if name in content}
    return kind(**{**defaults, **content, **given})  # A misspelt field stays, and raises.


@cache
def _layout(typename: str) -> tuple[type, list[tuple[str, Any]], dict[str, Any]]:
    """A message's class, the fields whose values need converting, and every field's empty value."""
    fields = typestore().fielddefs[typename][1]
    composite = [(name, field) for name, field in fields if field[0] != Nodetype.BASE]
    return typestore().types[typename], composite, {name: _field(field, None, []) for name, field in fields}


def _field(field: Any, value: Any, point_arrays: list[Array]) -> Any:
    kind, detail = field
    if kind == Nodetype.NAME:
        return _build(detail, value or {}, point_arrays)
    if kind == Nodetype.BASE:
        return value if value is not None else "" if detail[0] == "string" else 0
    (element_kind, element), length = detail
    if element_kind == Nodetype.BASE and element[0] != "string":
        if value is None:
            return np.zeros(length if kind == Nodetype.ARRAY else 0, element[0])
        return np.ascontiguousarray(value, element[0]).ravel()
    if value is None or len(value) == 0:
        return []
    if element == _POINT:
        point_arrays.append(value)
        return [typestore().types[_POINT](*_PLACEHOLDER_XYZ)]
    return [_field((element_kind, element), item, point_arrays) for item in value]


def _with_points(data: bytes, point_arrays: list[Array]) -> bytes:
    """Put each array in place of its placeholder, since a Python object for each point would take far longer.

    A point is a multiple of CDR's largest alignment, so what follows it stays aligned.
    """
    *heads, tail = data.split(_PLACEHOLDER) if point_arrays else [data]
    parts: list[Any] = []
    for head, points in zip(heads, point_arrays, strict=True):
        # The head ends in the placeholder's count, which is 1, and perhaps four zeros of padding.
        count_at = head.rindex(struct.pack("<I", 1))
        parts += [head[:count_at], struct.pack("<I", len(points)), head[count_at + 4 :]]
        parts.append(np.ascontiguousarray(points, "<f8").data)
    return b"".join([*parts, tail])
