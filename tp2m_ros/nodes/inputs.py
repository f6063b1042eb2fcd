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
from tp2m_ros.io.pairing import TF_TOLERANCE_S, frame_of, is_rectified, nearest_by_stamp, why_unregistered
from tp2m_ros.io.shot import DEFAULT_FRAME_ID

DEPTHS_KEPT = 30
DETECTIONS_KEPT = 64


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
        self._rectified = config().rectified or is_rectified(image_topic)
        self.depth_expected = False
        self.transforms = TransformBuffer()
        self._depths: deque[Any] = deque(maxlen=DEPTHS_KEPT)
        self._detections: deque[Any] = deque(maxlen=DETECTIONS_KEPT)
        self._camera_frame = ""
        self.camera: Camera | None = None
        self.camera_problem: str | None = None
        """Why the latest CameraInfo cannot be used."""
        self.last_whole_s = time.monotonic()
        """When an image last had its calibration and any detections that it needs."""
        if config().calibration_file:
            self.camera = Camera.from_yaml(Path(config().calibration_file).expanduser(), self._rectified)

    def add_camera_info(self, message: Any) -> None:
        """The latest serves, whatever its stamp. After a bad one there is none, since the camera has changed."""
        self._camera_frame = frame_of(message)
        try:
            self.camera, self.camera_problem = Camera.from_camera_info(message, self._rectified), None
        except InputError as error:
            self.camera, self.camera_problem = None, f"Bad CameraInfo: {error}"

    def add_depth(self, message: Any) -> None:
        self._depths.append(message)

    def add_detections(self, message: Any) -> None:
        self._detections.append(message)

    def join_detected(self, image: Any, waited_s: float) -> Joined | None:
        """As `join`, but only for an image whose detections have come."""
        return None if self._detections_of(image) is None else self.join(image, waited_s)

    def join(self, image: Any, waited_s: float) -> Joined | None:
        """None while the image should wait. It waits for good for a calibration."""
        config, camera, detections = self._config(), self.camera, self._detections_of(image)
        awaits_detections = config.use_detections and detections is None
        if camera is None or (awaits_detections and waited_s < config.detections_wait_s):
            return None
        patient, stamp = waited_s < config.input_wait_s, stamp_ns(image.header.stamp)
        frame_id = frame_of(image) or self._camera_frame or DEFAULT_FRAME_ID
        problems = {}

        depth = _latest_near(self._depths, stamp, config.depth_tolerance_s) if self.depth_expected else None
        if self.depth_expected and depth is None:
            if patient:
                return None
            problems["depth"] = f"No depth is stamped within {config.depth_tolerance_s:g} s of the image."
        elif depth is not None and (problem := why_unregistered(depth, frame_id)):
            depth, problems["depth"] = None, problem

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

        if not awaits_detections:
            self.last_whole_s = time.monotonic()
        return Joined(image, frame_id, camera, depth, detections, world_from_camera, problems)

    def _detections_of(self, image: Any) -> Any | None:
        return _latest_near(self._detections, stamp_ns(image.header.stamp), 0)


def _latest_near(messages: deque[Any], stamp: int, tolerance_s: float) -> Any | None:
    """Of equally near messages the last to arrive, since a bag that loops repeats its stamps."""
    return nearest_by_stamp(reversed(messages.copy()), stamp, tolerance_s)
