"""`replay_node`: a photo, folder, video or bag, published as a camera would."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from cv_bridge import CvBridge
from rclpy.clock import Clock, ClockType
from rclpy.duration import Duration
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.time import Time
from rosgraph_msgs.msg import Clock as ClockMessage
from sensor_msgs.msg import CameraInfo, Image
from tf2_msgs.msg import TFMessage
from vision_msgs.msg import Detection2DArray

from tp2m_ros.arrays import Array
from tp2m_ros.config import NODE_SETTINGS, ReplayConfig
from tp2m_ros.errors import InputError, Tp2mError
from tp2m_ros.io import messages
from tp2m_ros.io.bag_reader import Bag, BagTopics
from tp2m_ros.io.messages_cdr import serialize, typestore
from tp2m_ros.io.shot import NoCalibrationError, Shot, Source
from tp2m_ros.io.sources import open_source
from tp2m_ros.nodes.parameters import Parameters
from tp2m_ros.nodes.process import run
from tp2m_ros.paths import DEMO_CALIBRATION, DEMO_PHOTO

NAME = "replay_node"
TICK_S = 0.005
MAX_GAP_PERIODS = 50  # a longer gap in a recording is a jump of its clock, and is not waited out
DISCOVERY_S = 1.0
LINGER_S = 1.0  # subscribers lose what they have not yet taken from a publisher that ends
ACK_WAIT = Duration(seconds=7)  # Fast DDS offers a lost message again every 3 s


class ReplayNode(Node):
    def __init__(self) -> None:
        super().__init__(NAME)
        self.exit_status: int | None = None
        self.settings = Parameters(self, NODE_SETTINGS[NAME])
        self.settings.locked = True
        config = self.settings[ReplayConfig]
        self._source = _open(config)
        self._bridge = CvBridge()
        latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        topics = {
            "image": (Image, 5, True),
            "camera_info": (CameraInfo, 5, True),
            "/tf": (TFMessage, 100, True),
            "/tf_static": (TFMessage, latched, True),
            "/clock": (ClockMessage, 5, config.publish_clock),
            "depth": (Image, 5, config.depth_topic),
            "detections": (Detection2DArray, 5, config.detections_topic),
        }
        self._out = {name: self.create_publisher(kind, name, qos) for name, (kind, qos, on) in topics.items() if on}
        self._shots = self._laps()
        self._next: Shot | None = None
        self._due_s: float | None = None
        self._published = 0

    def start(self) -> None:
        self._next = next(self._shots, None)
        self.create_timer(TICK_S, self._tick, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def finish(self) -> None:
        """At the recording's end, let its last messages arrive."""
        if self.exit_status == 0:
            for publisher in self._out.values():
                publisher.wait_for_all_acked(ACK_WAIT)
            time.sleep(LINGER_S)

    def _laps(self) -> Iterator[Shot]:
        """A bag keeps its stamps, so its time goes back with each lap. Photos and videos go on from the present."""
        start_ns = time.time_ns()
        while True:
            published_before, offset_ns = self._published, None
            for shot in self._source:
                if not isinstance(self._source, Bag):
                    offset_ns = start_ns - shot.stamp_ns if offset_ns is None else offset_ns
                    shot = replace(shot, stamp_ns=shot.stamp_ns + offset_ns)
                    start_ns = shot.stamp_ns + round(messages.NANOSECONDS / self._source.rate_hz)
                yield shot
            if self._published == published_before:
                raise InputError("None of the recording's images can be used.")
            if not self.settings[ReplayConfig].loop:
                return

    def _tick(self) -> None:
        now, config = time.monotonic(), self.settings[ReplayConfig]
        if self._due_s is None:
            # What is played only once must not be played to nobody.
            if config.loop or self._out["image"].get_subscription_count():
                self._due_s = now + (0 if config.loop else DISCOVERY_S)
        elif self._next is None:
            self.exit_status = self.exit_status or 0
        elif now >= self._due_s:
            shot, self._next = self._next, None
            self._publish(shot)
            try:
                self._next = next(self._shots, None)
            except Tp2mError as error:
                self.get_logger().error(str(error))
                self.exit_status = 1
            self._due_s = max(self._due_s + self._gap_s(shot, self._next) / config.speed, now)

    def _gap_s(self, shot: Shot, following: Shot | None) -> float:
        period_s = 1 / self._source.rate_hz
        gap_s = (following.stamp_ns - shot.stamp_ns) / messages.NANOSECONDS if following else 0
        return gap_s if 0 < gap_s < MAX_GAP_PERIODS * period_s else period_s

    def _publish(self, shot: Shot) -> None:
        if "/clock" in self._out:
            self._out["/clock"].publish(ClockMessage(clock=Time(nanoseconds=shot.stamp_ns).to_msg()))
        self._publish_transforms("/tf_static", shot.static_transforms)
        self._publish_transforms("/tf", shot.transforms)
        try:
            frame = shot.load()
        except InputError as error:
            self.get_logger().warning(f"Skipping {shot.name}: {error}", throttle_duration_sec=5)
            return
        info = messages.camera_info(messages.header(shot.stamp_ns, shot.frame_id), frame.camera)
        self._out["camera_info"].publish(serialize("sensor_msgs/msg/CameraInfo", info))
        if shot.detections is not None:
            self._publish_recorded("detections", shot.detections, "vision_msgs/msg/Detection2DArray")
        if frame.depth is not None:
            self._publish_image("depth", shot, frame.depth, "32FC1")
        self._publish_image("image", shot, frame.rgb, "rgb8")
        self._published += 1

    def _publish_image(self, topic: str, shot: Shot, pixels: Array, encoding: str) -> None:
        image = self._bridge.cv2_to_imgmsg(pixels, encoding)
        image.header.stamp, image.header.frame_id = Time(nanoseconds=shot.stamp_ns).to_msg(), shot.frame_id
        self._out[topic].publish(image)

    def _publish_transforms(self, topic: str, transforms: Sequence[Any]) -> None:
        if transforms:
            typename = "tf2_msgs/msg/TFMessage"
            self._publish_recorded(topic, typestore().types[typename](list(transforms)), typename)

    def _publish_recorded(self, topic: str, message: Any, typename: str) -> None:
        self._out[topic].publish(bytes(typestore().serialize_cdr(message, typename)))


def _open(config: ReplayConfig) -> Source:
    calibration = config.calibration_file or ("" if config.source else DEMO_CALIBRATION)
    camera = Path(calibration) if calibration else None
    topics = BagTopics(image=config.image_topic, depth=config.depth_topic, detections=config.detections_topic)
    try:
        return open_source(config.source or DEMO_PHOTO, camera, topics, config.rate_hz)
    except NoCalibrationError as error:
        raise InputError(f"{error} Set calibration_file.") from error


def main() -> int:
    return run(ReplayNode)
