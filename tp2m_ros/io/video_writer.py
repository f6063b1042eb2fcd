"""An MP4 file, a frame at a time."""

from pathlib import Path

import cv2

from tp2m_ros.arrays import Array
from tp2m_ros.errors import InputError

_RATE_LIMITS_HZ = (1.0, 120.0)


class VideoWriter:
    """The first frame sets the size, and later ones are stretched to it."""

    def __init__(self, path: Path, rate_hz: float) -> None:
        self._path = path
        # MPEG-4 refuses a rate whose fraction has a large denominator.
        self._rate_hz = round(min(max(rate_hz, _RATE_LIMITS_HZ[0]), _RATE_LIMITS_HZ[1]), 2)
        self._writer: cv2.VideoWriter | None = None
        self._size = (0, 0)

    def write(self, rgb: Array) -> None:
        if self._writer is None:
            self._size = (rgb.shape[1] + rgb.shape[1] % 2, rgb.shape[0] + rgb.shape[0] % 2)  # The codec's are even.
            codec = cv2.VideoWriter.fourcc(*"mp4v")
            self._writer = cv2.VideoWriter(str(self._path.resolve()), codec, self._rate_hz, self._size)
            if not self._writer.isOpened():
                raise InputError(f"OpenCV cannot write the video {self._path}.")
        self._writer.write(cv2.cvtColor(cv2.resize(rgb, self._size), cv2.COLOR_RGB2BGR))

    def close(self) -> None:
        if self._writer is not None:
            self._writer.release()
