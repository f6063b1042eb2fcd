"""Shots from a ROS 2 bag (db3 or mcap) or a ROS 1 bag, without ROS."""

import logging
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from posixpath import dirname, join
from typing import Any, NamedTuple

from rosbags.highlevel import AnyReader, AnyReaderError

from tp2m_ros.config import InputConfig
from tp2m_ros.errors import InputError
from tp2m_ros.geometry.camera import Camera
from tp2m_ros.io.images import depth_from_message, is_depth, rgb_from_message
from tp2m_ros.io.messages import NANOSECONDS, stamp_ns
from tp2m_ros.io.messages_cdr import typestore
from tp2m_ros.io.pairing import frame_of, is_rectified, nearest_by_stamp, raw_topic, why_unregistered
from tp2m_ros.io.shot import DEFAULT_FRAME_ID, DEFAULT_RATE_HZ, GivenCamera, NoCalibrationError, Shot, by_size
from tp2m_ros.perception.objects import Frame

BAG_SUFFIXES = (".bag", ".db3", ".mcap")
LOOK_AHEAD_NS = NANOSECONDS
"""How long before or after an image its depth, detections, CameraInfo and TF may have been recorded."""

_IMAGE_TYPES = ("sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage")
_INFO_TYPES = ("sensor_msgs/msg/CameraInfo",)
_DETECTION_TYPES = ("vision_msgs/msg/Detection2DArray",)
_TF, _TF_STATIC = "/tf", "/tf_static"

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class BagTopics:
    """Which topics to read. An empty `image` or `camera_info` is found if there is one clear choice."""

    image: str = ""
    camera_info: str = ""
    depth: str = ""
    detections: str = ""
    rectified: bool = False
    """The images are undistorted already. A topic named `image_rect...` always is."""
    depth_tolerance_s: float = InputConfig.depth_tolerance_s


class _Record(NamedTuple):
    topic: str
    recorded_ns: int
    message: Any
    """None if its bytes are damaged."""


def is_bag(path: Path) -> bool:
    if path.is_dir():
        return (path / "metadata.yaml").is_file() or any(each.suffix in BAG_SUFFIXES for each in path.iterdir())
    return path.suffix in BAG_SUFFIXES


class Bag:
    """One camera's images, each with the messages that belong to it."""

    def __init__(self, path: Path, topics: BagTopics, camera: GivenCamera | None = None) -> None:
        self._path = path
        with self._open() as reader:
            self.topics = _chosen_topics(reader, topics, needs_info=camera is None)
            self._length = reader.topics[self.topics.image].msgcount
            self.rate_hz = (self._length - 1) * NANOSECONDS / max(reader.duration, 1) or DEFAULT_RATE_HZ
            # These are often sent once, and may be recorded after the first images.
            self._first_info = _first_message(reader, self.topics.camera_info)
            self._static = tuple(each for record in _records(reader, _TF_STATIC) for each in _transforms(record))
        self._camera = None if camera is None else by_size(camera, self.topics.rectified)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Shot]:
        static = self._static
        for index, (image, nearby, transforms) in enumerate(self._images_with_context()):
            name = f"{index:06d}"
            if image.message is None:
                yield Shot(name, image.recorded_ns, _damaged, transforms=transforms, static_transforms=static)
            else:
                stamp = stamp_ns(image.message.header.stamp)
                info = _current_info(nearby, self.topics.camera_info, image) or self._first_info
                depth = _nearest(nearby, self.topics.depth, stamp, self.topics.depth_tolerance_s)
                detections = _nearest(nearby, self.topics.detections, stamp, 0)
                frame_id = frame_of(image.message) or (frame_of(info) if info else "") or DEFAULT_FRAME_ID
                load = partial(self._load, image.message, info, depth)
                yield Shot(name, stamp or image.recorded_ns, load, frame_id, transforms, static, detections)
            static = ()

    def _images_with_context(self) -> Iterator[tuple[_Record, list[_Record], tuple[Any, ...]]]:
        """Each image, the records around it, and the transforms read since the last. Memory stays bounded."""
        images: deque[_Record] = deque()
        nearby: deque[_Record] = deque()
        transforms: list[Any] = []

        def release(until_ns: float) -> Iterator[tuple[_Record, list[_Record], tuple[Any, ...]]]:
            while images and images[0].recorded_ns < until_ns:
                yield images.popleft(), list(nearby), tuple(transforms)
                transforms.clear()

        topics = self.topics
        with self._open() as reader:
            for record in _records(reader, topics.image, topics.camera_info, topics.depth, topics.detections, _TF):
                yield from release(record.recorded_ns - LOOK_AHEAD_NS)
                if record.topic == topics.image:
                    images.append(record)
                elif record.topic == _TF:
                    transforms += _transforms(record)
                elif record.message is not None:
                    nearby.append(record)
                    _forget(nearby, record.recorded_ns - 2 * LOOK_AHEAD_NS, topics.camera_info)
            yield from release(float("inf"))

    def _load(self, image: Any, info: Any, depth: Any) -> Frame:
        rgb = rgb_from_message(image)
        if self._camera:
            camera = self._camera(rgb.shape[1], rgb.shape[0])
        elif info is None:
            raise InputError("Every CameraInfo message is damaged.")
        else:
            camera = Camera.from_camera_info(info, self.topics.rectified)
        camera.check_image(rgb)
        if depth is None:
            return Frame(rgb, camera)
        if problem := why_unregistered(depth, frame_of(image)):
            raise InputError(problem)
        return Frame(rgb, camera, depth_from_message(depth))

    @contextmanager
    def _open(self) -> Iterator[AnyReader]:
        if self._path.is_dir() and not (self._path / "metadata.yaml").is_file():
            raise InputError(f"{self._path} has no metadata.yaml. Give one of its {', '.join(BAG_SUFFIXES)} files.")
        paths = [self._path]
        if self._path.is_dir() and self._path.suffix == ".bag":  # By its name, the reader would take it for ROS 1's.
            paths = sorted(each for each in self._path.iterdir() if each.suffix in BAG_SUFFIXES)
        try:
            # Bags from Humble and before hold no message definitions.
            with AnyReader(paths, default_typestore=typestore()) as reader:
                yield reader
        except InputError:
            raise
        except Exception as error:  # A damaged file fails in SQLite, a decompressor or struct, each in its own way.
            raise InputError(f"{self._path}: The bag cannot be read: {error}") from error


def _chosen_topics(reader: AnyReader, wanted: BagTopics, needs_info: bool) -> BagTopics:
    images = _topics_of(reader, _IMAGE_TYPES)
    firsts = {topic: _first_message(reader, topic) for topic in images}
    depths = [topic for topic, first in firsts.items() if first is not None and is_depth(first)]
    # A raw topic and its compressed copy are one camera.
    cameras = [topic for topic in images if topic not in depths and not _is_copy(topic, images)]
    image = _choose("image", wanted.image, images if wanted.image else cameras)
    info = ""
    if needs_info:
        infos = _topics_of(reader, _INFO_TYPES)
        beside = join(dirname(raw_topic(image)), "camera_info")
        if not wanted.camera_info and beside not in infos:
            others = f" If one of {', '.join(infos)} describes it, choose that as the camera_info topic."
            raise NoCalibrationError(f"The bag has no {beside} beside {image}.{others if infos else ''}")
        info = _choose("camera_info", wanted.camera_info or beside, infos)
    detections = wanted.detections and _choose("detections", wanted.detections, _topics_of(reader, _DETECTION_TYPES))
    if detections and "vision_msgs/msg/Point2D" not in reader.typestore.types:
        raise InputError(f"{detections} has the fields of a vision_msgs from before Humble, which cannot be read.")
    return replace(
        wanted,
        image=image,
        camera_info=info,
        depth=wanted.depth and _choose("depth", wanted.depth, [topic for topic in images if topic != image]),
        detections=detections,
        rectified=wanted.rectified or is_rectified(image),
    )


def _is_copy(topic: str, images: list[str]) -> bool:
    return raw_topic(topic) != topic and raw_topic(topic) in images


def _choose(role: str, wanted: str, candidates: list[str]) -> str:
    matches = [topic for topic in candidates if not wanted or topic.lstrip("/") == wanted.lstrip("/")]
    if len(matches) == 1:
        return matches[0]
    if not candidates:
        raise InputError(f"The bag has no {role} topic with messages.")
    problem = f"has no {role} topic {wanted}" if wanted else "holds several cameras"
    raise InputError(f"The bag {problem}. Choose the {role} topic from: {', '.join(candidates)}.")


def _topics_of(reader: AnyReader, types: tuple[str, ...]) -> list[str]:
    return sorted(topic for topic, info in reader.topics.items() if info.msgtype in types and info.msgcount)


def _records(reader: AnyReader, *topics: str) -> Iterator[_Record]:
    connections = [each for each in reader.connections if each.topic in topics]
    if not connections:
        return  # To the reader, no connections means all of them.
    for connection, recorded_ns, data in reader.messages(connections):
        try:
            message = reader.deserialize(data, connection.msgtype)
        except AnyReaderError:
            _log.warning("A damaged message on %s was recorded at %.3f s.", connection.topic, recorded_ns / NANOSECONDS)
            message = None
        yield _Record(connection.topic, recorded_ns, message)


def _first_message(reader: AnyReader, topic: str) -> Any:
    return next((record.message for record in _records(reader, topic) if record.message is not None), None)


def _transforms(record: _Record) -> list[Any]:
    return [] if record.message is None else list(record.message.transforms)


def _forget(nearby: deque[_Record], before_ns: int, info_topic: str) -> None:
    """Drop old records, except the last CameraInfo among them: it holds until the next, however long that takes."""
    old = [nearby.popleft() for _ in range(sum(record.recorded_ns < before_ns for record in nearby))]
    nearby.extendleft([record for record in old if record.topic == info_topic][-1:])


def _current_info(nearby: list[_Record], topic: str, image: _Record) -> Any:
    """The CameraInfo with the image's stamp, or else the last one recorded before the image."""
    earlier = [record.message for record in nearby if record.topic == topic and record.recorded_ns <= image.recorded_ns]
    stamp = stamp_ns(image.message.header.stamp)
    return (stamp and _nearest(nearby, topic, stamp, 0)) or (earlier[-1] if earlier else None)


def _nearest(nearby: list[_Record], topic: str, stamp: int, tolerance_s: float) -> Any:
    return nearest_by_stamp((record.message for record in nearby if record.topic == topic), stamp, tolerance_s)


def _damaged() -> Frame:
    raise InputError("The image message is damaged.")
