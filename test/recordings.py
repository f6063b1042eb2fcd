"""Small recordings of a white square, and a stand-in for the networks that takes the square for a chair."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import trimesh
from camera_messages import camera_info, compressed_message, image_message, raw_message
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from simulated_world import CAMERA, looking_at, thing, true_match

from tp2m_ros.categories import shipped_categories
from tp2m_ros.config import PipelineConfig
from tp2m_ros.geometry.mesh import Mesh
from tp2m_ros.io import messages
from tp2m_ros.io.messages_cdr import serialize, typestore
from tp2m_ros.perception.objects import Detection, Frame
from tp2m_ros.perception.place import place

START_NS, PERIOD_NS = 1_700_000_000 * 10**9, 10**8
WORLD_FROM_CAMERA = looking_at([0, 0, 0.4], [2.5, 0, 1.2])


def square_image(left=300):
    rgb = np.full((CAMERA.height, CAMERA.width, 3), 40, np.uint8)
    rgb[220:260, left : left + 40] = 255
    return rgb


def chair_at(y=0.0, frame=None):
    match = true_match(thing("chair", 0, y, yaw=0.6), WORLD_FROM_CAMERA, cells=24)
    return place(match, shipped_categories()["chair"], frame or Frame(square_image(), CAMERA), None)


def box_mesh(size):
    box = trimesh.creation.box(size).subdivide().subdivide()
    return Mesh(np.array(box.vertices, np.float32), np.array(box.faces, np.int32))


class SquarePipeline:
    """The chair moves sideways with the square. `frames` holds all that `locate` was given."""

    backend = "none"
    config = PipelineConfig()

    def __init__(self):
        self.categories = shipped_categories()
        self.frames, self.detector_runs = [], 0

    def __call__(self, rgb, camera, detections=None, meshes=True):
        frame = Frame(rgb, camera)
        objects = self.locate(frame, self.detect(rgb) if detections is None else detections)
        return [replace(each, mesh=self.reconstruct(frame, each)) for each in objects] if meshes else objects

    def detect(self, rgb):
        self.detector_runs += 1
        return [self._chair(Frame(rgb, CAMERA)).detection] if rgb.max() > 200 else []

    def locate(self, frame, detections, min_score=None):
        self.frames.append(frame)
        return [replace(self._chair(frame), detection=each) for each in detections] if frame.rgb.max() > 200 else []

    def reconstruct(self, frame, obj):
        return box_mesh(obj.size)

    def _chair(self, frame):
        column = np.nonzero(frame.rgb[240, :, 0] > 200)[0].mean()
        return chair_at((column - 319.5) / 150, frame)


def stamp_ns(index):
    return START_NS + index * PERIOD_NS


def _header(index, frame_id="front"):
    return messages.header(stamp_ns(index), frame_id)


def _record(topic, typename, index, content, late_ns=0):
    return SimpleNamespace(topic=topic, typename=typename, at_ns=stamp_ns(index) + late_ns, content=content)


def _as_content(message, index, frame_id="front"):
    return {**vars(message), "header": _header(index, frame_id), "data": np.frombuffer(message.data, np.uint8)}


def image_record(index, topic="/front/image_raw", rgb=None, **fields):
    rgb = square_image(300 + index) if rgb is None else rgb
    if topic.endswith("/compressed"):
        content = _as_content(compressed_message(rgb[..., ::-1], ".png", "png"), index)
        return _record(topic, "sensor_msgs/msg/CompressedImage", index, {**content, **fields})
    return _record(topic, "sensor_msgs/msg/Image", index, {**_as_content(image_message(rgb, "bgr8"), index), **fields})


def depth_record(index, millimetres, frame_id="front", late_ns=0):
    content = _as_content(raw_message(np.full((48, 64), millimetres, np.uint16), "16UC1"), index, frame_id)
    return _record("/front/depth", "sensor_msgs/msg/Image", index, content, late_ns)


def info_record(index, camera=CAMERA, topic="/front/camera_info", late_ns=0, **fields):
    content = {**vars(camera_info(camera, **fields)), "header": _header(index), "roi": None}
    return _record(topic, "sensor_msgs/msg/CameraInfo", index, content, late_ns)


def tf_record(index, parent, child, parent_from_child, topic="/tf", late_ns=0):
    content = messages.tf_message(_header(index, parent), {child: parent_from_child})
    return _record(topic, "tf2_msgs/msg/TFMessage", index, content, late_ns)


def detections_record(index, label, late_ns=0):
    content = messages.detection2d_array(_header(index), [Detection(label, chair_at().detection.box_xyxy)])
    return _record("/boxes", "vision_msgs/msg/Detection2DArray", index, content, late_ns)


def camera_records(count=4):
    return [record for index in range(count) for record in (image_record(index), info_record(index))]


def write_ros2_bag(path, records, storage="SQLITE3"):
    """A record's content may be bytes, to stand for a damaged message."""
    with rosbag2.Writer(path, version=9, storage_plugin=rosbag2.StoragePlugin[storage]) as writer:
        _write(writer, typestore(), records, lambda it: it.content if isinstance(it.content, bytes) else _cdr(it))
    return path


def write_ros1_bag(path, records):
    store = get_typestore(Stores.ROS1_NOETIC)
    store.register(get_types_from_msg("geometry_msgs/TransformStamped[] transforms", "tf2_msgs/msg/TFMessage"))
    with rosbag1.Writer(path) as writer:
        _write(writer, store, records, lambda record: typestore().cdr_to_ros1(_cdr(record), record.typename))
    return path


def _cdr(record):
    return serialize(record.typename, record.content)


def _write(writer, store, records, encode):
    types = {record.topic: record.typename for record in records}
    connections = {topic: writer.add_connection(topic, typename, typestore=store) for topic, typename in types.items()}
    for record in sorted(records, key=lambda record: record.at_ns):
        writer.write(connections[record.topic], record.at_ns, encode(record))
