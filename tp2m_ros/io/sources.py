"""Opens a photo, a folder of photos, a video or a bag, whichever the path is."""

from pathlib import Path

from tp2m_ros.errors import InputError
from tp2m_ros.geometry.camera import Camera
from tp2m_ros.io.bag_reader import Bag, BagTopics, is_bag
from tp2m_ros.io.photos import Photos, photo_paths
from tp2m_ros.io.shot import DEFAULT_RATE_HZ, CameraOfSize, NoCalibrationError, Source
from tp2m_ros.io.video_reader import VIDEO_SUFFIXES, Video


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
