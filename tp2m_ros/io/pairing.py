"""Which messages belong with an image. A node and a bag's reader follow the same rules."""

from collections.abc import Iterable
from typing import Any

from tp2m_ros.io.messages import NANOSECONDS, stamp_ns

TF_TOLERANCE_S = 0.05
"""For an image beyond the newest transform. Odometry at 20 Hz is still good."""


def nearest_by_stamp(messages: Iterable[Any], stamp: int, tolerance_s: float) -> Any | None:
    """The message nearest in time, and of equals the first."""
    gaps = [(abs(stamp_ns(each.header.stamp) - stamp), each) for each in messages]
    gap, nearest = min(gaps, key=lambda pair: pair[0], default=(0, None))
    return nearest if gap <= tolerance_s * NANOSECONDS else None


def frame_of(message: Any) -> str:
    """ROS 1 may write `/camera` for `camera`."""
    return str(message.header.frame_id.lstrip("/"))


def why_unregistered(depth: Any, image_frame: str) -> str | None:
    if image_frame and frame_of(depth) not in ("", image_frame):
        return f"The depth is in {frame_of(depth)!r}, not registered to the image's {image_frame!r}."
    return None


def raw_topic(image_topic: str) -> str:
    return image_topic.removesuffix("/compressed")


def is_rectified(image_topic: str) -> bool:
    """By the names that `image_proc` gives."""
    return raw_topic(image_topic).rpartition("/")[2].startswith("image_rect")
