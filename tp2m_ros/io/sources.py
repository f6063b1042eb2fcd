"""Shots from a photo, a folder of photos, a video or a bag."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count
from pathlib import Path
from typing import Protocol

import cv2

from tp2m_ros.arrays import Array
from tp2m_ros.errors import InputError
from tp2m_ros.geometry.camera import Camera, check_image_size
from tp2m_ros.io.bag_reader import Bag, BagTopics, is_bag
from tp2m_ros.io.images import read_photo
from tp2m_ros.io.messages import NANOSECONDS
from tp2m_ros.io.shot import DEFAULT_RATE_HZ, CameraOfSize, NoCalibrationError, Shot
from tp2m_ros.perception.objects import Frame

PHOTO_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".bmp", ".tif", ".tiff", ".ppm", ".pgm")
VIDEO_SUFFIXES = (".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".mpg", ".mpeg")


class Source(Protocol):
    """Shots in recorded order. Each iteration starts again from the first."""

    @property
    def rate_hz(self) -> float: ...

    def __len__(self) -> int: ...

    def __iter__(self) -> Iterator[Shot]: ...


def open_source(
    path: str | Path,
    camera: Camera | CameraOfSize | None = None,
    topics: BagTopics | None = None,
    rate_hz: float = DEFAULT_RATE_HZ,
) -> Source:
    """`camera` is needed for photos and videos, and overrides a bag's CameraInfo. Photos are `rate_hz` apart."""
    path = Path(path).expanduser()
    if not path.exists():
        raise InputError(f"{path}: No such file or folder.")
    camera_of_size = (lambda width, height: camera) if isinstance(camera, Camera) else camera
    if is_bag(path):
        return Bag(path, topics or BagTopics(), camera_of_size)
    if topics and (topics.image or topics.camera_info or topics.depth or topics.detections):
        raise InputError(f"{path} is not a bag, so it has no topics to choose from.")
    if camera_of_size is None:
        raise NoCalibrationError(f"{path} carries no calibration, and a metric pose needs one.")
    if path.suffix.lower() in VIDEO_SUFFIXES:
        return Video(path, camera_of_size)
    return Photos(photo_paths(path), camera_of_size, rate_hz)


def photo_paths(path: Path) -> list[Path]:
    """The file itself, or a folder's photos with `9.jpg` before `10.jpg`."""
    if not path.exists():
        raise InputError(f"{path}: No such file or folder.")
    if not path.is_dir():
        return [path]
    # Hidden files include the `._photo.jpg` that macOS leaves on shared disks.
    photos = [each for each in path.iterdir() if each.suffix.lower() in PHOTO_SUFFIXES and each.name[0] != "."]
    if not photos:
        raise InputError(f"{path} holds no photos ({', '.join(PHOTO_SUFFIXES)}).")
    return sorted(photos, key=_natural_order)


class Photos:
    def __init__(self, paths: Sequence[Path], camera: CameraOfSize, rate_hz: float = DEFAULT_RATE_HZ) -> None:
        self.rate_hz = rate_hz
        self._paths = paths
        self._camera = camera

    def __len__(self) -> int:
        return len(self._paths)

    def __iter__(self) -> Iterator[Shot]:
        for index, path in enumerate(self._paths):
            yield Shot(path.name, _stamp_ns(index, self.rate_hz), partial(self._load, path))

    def _load(self, path: Path) -> Frame:
        rgb = read_photo(path)
        try:
            return _frame(rgb, self._camera)
        except InputError as error:
            raise InputError(f"{path}: {error}") from error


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
                return
            load = partial(_frame, cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB), self._camera)
            yield Shot(f"{index:06d}", _stamp_ns(index, self.rate_hz), load)

    def _open(self) -> cv2.VideoCapture:
        # An absolute path, so that FFmpeg never takes a file's name for a protocol.
        capture = cv2.VideoCapture(str(self._path.resolve()), cv2.CAP_FFMPEG)
        if not capture.isOpened():
            raise InputError(f"{self._path}: The video is damaged, or OpenCV has no decoder for it.")
        return capture


def _frame(rgb: Array, camera_of_size: CameraOfSize) -> Frame:
    camera = camera_of_size(rgb.shape[1], rgb.shape[0])
    camera.check_image(rgb)
    return Frame(rgb, camera)


def _stamp_ns(index: int, rate_hz: float) -> int:
    """From one second on, since a stamp of zero means "the latest" to TF."""
    return NANOSECONDS + round(index * NANOSECONDS / rate_hz)


def _natural_order(path: Path) -> list[str | int]:
    return [int(part) if index % 2 else part for index, part in enumerate(re.split(r"(\d+)", path.name))]
