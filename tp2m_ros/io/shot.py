"""One image of a photo, video or bag, with what was recorded beside it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from tp2m_ros.arrays import Array
from tp2m_ros.errors import InputError
from tp2m_ros.geometry.camera import Camera
from tp2m_ros.perception.objects import Frame

DEFAULT_FRAME_ID = "camera_optical_frame"
DEFAULT_RATE_HZ = 10.0

CameraOfSize = Callable[[int, int], Camera]
"""Gives the camera of an image of this width and height."""
GivenCamera = Path | Camera | CameraOfSize
"""A path is a calibration file's."""


class NoCalibrationError(InputError):
    """Nothing gives the images' intrinsics. Each caller adds how its own user can."""


@dataclass(frozen=True)
class Shot:
    name: str
    """The photo's file name, or the frame's number."""
    stamp_ns: int
    load: Callable[[], Frame]
    """Decodes the image. It raises `InputError` for a bad one, and the shots after it can still be read."""
    frame_id: str = DEFAULT_FRAME_ID
    transforms: tuple[Any, ...] = ()
    """The `TransformStamped` messages since the last shot. They run ahead of it, so that its pose can be found."""
    static_transforms: tuple[Any, ...] = ()
    """Those of `/tf_static`, which all come with the first shot."""
    detections: Any = None
    """The `Detection2DArray` with the image's stamp, if a topic was chosen and has one."""


class Source(Protocol):
    """Shots in recorded order. Each iteration starts again from the first."""

    @property
    def rate_hz(self) -> float: ...

    def __len__(self) -> int: ...

    def __iter__(self) -> Iterator[Shot]: ...


def by_size(given: GivenCamera, rectified: bool) -> CameraOfSize:
    """A file describes both the raw and the rectified images, and `rectified` chooses."""
    camera = Camera.from_yaml(given, rectified) if isinstance(given, Path) else given
    return (lambda width, height: camera) if isinstance(camera, Camera) else camera


def calibrated(rgb: Array, camera_of_size: CameraOfSize) -> Frame:
    camera = camera_of_size(rgb.shape[1], rgb.shape[0])
    camera.check_image(rgb)
    return Frame(rgb, camera)


def evenly_stamped_ns(index: int, rate_hz: float) -> int:
    """From one second on, since a stamp of zero means "the latest" to TF."""
    return round((1 + index / rate_hz) * 1e9)
