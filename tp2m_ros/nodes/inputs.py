"""Joins each image to its calibration, depth, detections and camera pose. Needs no ROS."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tp2m_ros.arrays import Array
from tp2m_ros.config import InputConfig
from tp2m_ros.errors import InputError
from tp2m_ros.geometry.camera import Camera
from tp2m_ros.geometry.transforms import TransformBuffer, TransformError
from tp2m_ros.io.messages import NANOSECONDS, stamp_ns
from tp2m_ros.io.shot import DEFAULT_FRAME_ID

DEPTHS_KEPT = 30
DETECTIONS_KEPT = 64
DETECTIONS_WAIT_S = 10.0
TF_TOLERANCE_S = 0.05  # for a transform that does not come in time; odometry at 20 Hz is still good


@dataclass(frozen=True)
class Joined:
    """An image message and what goes with it. Pixels are decoded later, and only for images that are processed."""

    image: Any
    frame_id: str
    camera: Camera
    depth: Any | None
    detections: Any | None
    world_from_camera: Array | None
    problems: dict[str, str]
    """Why an optional input is missing, by subject."""


class Inputs:
    """One thread adds messages while another joins them."""

    def __init__(self, config: Callable[[], InputConfig], image_topic: str) -> None:
        self._config = config
        self._rectified = config().rectified or image_topic.removesuffix("/compressed").rpartition("/")[2].startswith(
            "image_rect"
        )
        self.depth_expected = False
        self.transforms = TransformBuffer()
        self._depths: deque[Any] = deque(maxlen=DEPTHS_KEPT)
        self._detections: deque[Any] = deque(maxlen=DETECTIONS_KEPT)
        self._camera_frame = ""
        self.camera: Camera | None = None
        self.camera_problem: str | None = None
        """Why the latest CameraInfo cannot be used."""
        self.last_joined_s = time.monotonic()
        if config().calibration_file:
            self.camera = Camera.from_yaml(Path(config().calibration_file).expanduser(), self._rectified)

    def add_camera_info(self, message: Any) -> None:
        """The latest serves, whatever its stamp. After a bad one there is none, since the camera has changed."""
        self._camera_frame = message.header.frame_id
        try:
            self.camera, self.camera_problem = Camera.from_camera_info(message, self._rectified), None
        except InputError as error:
            self.camera, self.camera_problem = None, f"Bad CameraInfo: {error}"

    def add_depth(self, message: Any) -> None:
        self._depths.append(message)

    def add_detections(self, message: Any) -> None:
        self._detections.append(message)

    def join(self, image: Any, waited_s: float) -> Joined | None:
        """None while the image should wait. It waits for good for a calibration and for detections."""
        config, camera, stamp = self._config(), self.camera, stamp_ns(image.header.stamp)
        detections = _nearest(self._detections, stamp, 0) if config.use_detections else None
        if camera is None or (config.use_detections and detections is None):
            return None
        patient = waited_s < config.input_wait_s
        frame_id = (image.header.frame_id or self._camera_frame).lstrip("/") or DEFAULT_FRAME_ID
        problems = {}

        depth = _nearest(self._depths, stamp, config.depth_tolerance_s) if self.depth_expected else None
        if self.depth_expected and depth is None:
            if patient:
                return None
            problems["depth"] = f"No depth is stamped within {config.depth_tolerance_s:g} s of the image."
        elif depth is not None and depth.header.frame_id.lstrip("/") not in ("", frame_id):
            problems["depth"] = f"Depth is in {depth.header.frame_id!r}, not registered to the image's {frame_id!r}."
            depth = None

        world_from_camera = None
        try:
            if config.fixed_frame:
                tolerance_s = 0 if patient else TF_TOLERANCE_S
                world_from_camera = self.transforms.lookup(
                    config.fixed_frame, frame_id, stamp / NANOSECONDS, tolerance_s
                )
        except TransformError as error:
            if patient:
                return None
            problems["tf"] = f"Missing TF from {config.fixed_frame!r} to the camera. {error}"

        self.last_joined_s = time.monotonic()
        return Joined(image, frame_id, camera, depth, detections, world_from_camera, problems)


def _nearest(messages: deque[Any], stamp: int, tolerance_s: float) -> Any | None:
    """The message nearest in time, and of equals the last to arrive, since a bag that loops repeats its stamps."""
    gaps = [(abs(stamp_ns(each.header.stamp) - stamp), each) for each in reversed(messages.copy())]
    gap, nearest = min(gaps, key=lambda pair: pair[0], default=(0, None))
    return nearest if gap <= tolerance_s * NANOSECONDS else None
