"""Opens a photo, a folder of photos, a video or a bag, whichever the path is."""

from pathlib import Path

from tp2m_ros.errors import InputError
from tp2m_ros.io.bag_reader import Bag, BagTopics, is_bag
from tp2m_ros.io.photos import Photos, photo_paths
from tp2m_ros.io.shot import DEFAULT_RATE_HZ, GivenCamera, NoCalibrationError, Source, by_size
from tp2m_ros.io.video_reader import VIDEO_SUFFIXES, Video


def open_source(
    path: str | Path,
    camera: GivenCamera | None = None,
    topics: BagTopics | None = None,
    rate_hz: float = DEFAULT_RATE_HZ,
) -> Source:
    """`camera` is needed for photos and videos, and overrides a bag's CameraInfo. Photos are `rate_hz` apart."""
    path, topics = Path(path).expanduser(), topics or BagTopics()
    if not path.exists():
        raise InputError(f"{path}: No such file or folder.")
    if is_bag(path):
        return Bag(path, topics, camera)
    if topics.image or topics.camera_info or topics.depth or topics.detections:
        raise InputError(f"{path} is not a bag, so it has no topics to choose from.")
    if camera is None:
        raise NoCalibrationError(f"{path} carries no calibration, and a metric pose needs one.")
    camera_of_size = by_size(camera, topics.rectified)
    if path.suffix.lower() in VIDEO_SUFFIXES:
        return Video(path, camera_of_size)
    return Photos(photo_paths(path), camera_of_size, rate_hz)
