"""Shots from a video."""

import logging
import math
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path

import cv2

from tp2m_ros.errors import InputError
from tp2m_ros.geometry.camera import check_image_size
from tp2m_ros.io.shot import DEFAULT_RATE_HZ, CameraOfSize, Shot, calibrated, evenly_stamped_ns

VIDEO_SUFFIXES = (".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".mpg", ".mpeg")
_LEAST_DECODED_SHARE = 0.9  # of the container's count, which may be an estimate

_log = logging.getLogger(__name__)


class Video:
    def __init__(self, path: Path, camera: CameraOfSize) -> None:
        self._path = path
        self._camera = camera
        capture = self._open()
        rate_hz = capture.get(cv2.CAP_PROP_FPS)
        self.rate_hz = rate_hz if 0 < rate_hz < math.inf else DEFAULT_RATE_HZ
        self._length = max(int(capture.get(cv2.CAP_PROP_FRAME_COUNT)), 0)
        check_image_size(int(capture.get(cv2.CAP_PROP_FRAME_WIDTH)), int(capture.get(cv2.CAP_PROP_FRAME_HEIGHT)))

    def __len__(self) -> int:
        """What the container says, which some formats only estimate."""
        return self._length

    def __iter__(self) -> Iterator[Shot]:
        capture = self._open()
        for index in count():
            decoded, bgr = capture.read()
            if not decoded:
                if index < _LEAST_DECODED_SHARE * self._length:
                    _log.warning("%s may be cut short: it ends after %d of %d frames.", self._path, index, self._length)
                return
            load = partial(calibrated, cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB), self._camera)
            yield Shot(f"{index:06d}", evenly_stamped_ns(index, self.rate_hz), load)

    def _open(self) -> cv2.VideoCapture:
        # An absolute path, so that FFmpeg never takes a file's name for a protocol.
        capture = cv2.VideoCapture(str(self._path.resolve()), cv2.CAP_FFMPEG)
        if not capture.isOpened():
            raise InputError(f"{self._path}: The video is damaged, or OpenCV has no decoder for it.")
        return capture
