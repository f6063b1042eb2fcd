"""The perception node's publishers. Nothing is made for a topic that nobody reads."""

from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pkgutil import resolve_name

from cv_bridge import CvBridge
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from sensor_msgs.msg import Image
from std_msgs.msg import Header

from tp2m_ros.io import messages
from tp2m_ros.io.messages_outputs import OUTPUT_TYPES, OutputEncoder
from tp2m_ros.io.overlay import draw_overlay
from tp2m_ros.nodes.side_job import SideJob
from tp2m_ros.perception.objects import Frame
from tp2m_ros.perception.track import Track

MESHES, OVERLAY = "~/meshes", "~/overlay"
# Markers are sent as changes, so a reader that lags must not lose the message before the last.
QOS = QoSProfile(depth=10)
LATCHED_QOS = QoSProfile(depth=10, durability=DurabilityPolicy.TRANSIENT_LOCAL)


@dataclass(frozen=True)
class Scene:
    """One image's result."""

    header: Header
    frame: Frame
    tracks: Sequence[Track]


class Outputs:
    def __init__(self, node: Node, frame_prefix: str, surviving: Callable[[str], AbstractContextManager[None]]) -> None:
        self._node, self._surviving = node, surviving
        self._encoder = OutputEncoder(frame_prefix)
        self._publishers = {
            topic: node.create_publisher(message_class(typename), topic, LATCHED_QOS if topic == MESHES else QOS)
            for topic, typename in OUTPUT_TYPES.items()
        }
        self._publishers[OVERLAY] = node.create_publisher(Image, OVERLAY, 1)
        self._bridge = CvBridge()
        # Drawing takes several times as long as a whole frame does on a GPU.
        self.overlays = SideJob(self._publish_overlay, "tp2m_overlay")
        self._mesh_readers: set[bytes] = set()
        self._newcomers = False

    def is_read(self, topic: str) -> bool:
        return bool(self._publishers[topic].get_subscription_count())

    def name_of(self, track: Track) -> str:
        return self._encoder.frame_prefix + track.name

    def look_for_newcomers(self) -> None:
        """A mesh is sent only when it changes, so each new reader needs all of them again."""
        readers = {bytes(each.endpoint_gid) for each in self._node.get_subscriptions_info_by_topic(MESHES)}
        # The graph may know of a reader before the publisher can reach it.
        matched = {*readers, b"%d matched" % self._publishers[MESHES].get_subscription_count()}
        self._newcomers |= bool(matched - self._mesh_readers)
        self._mesh_readers = matched

    def publish(self, scene: Scene, topics: Collection[str] = (*OUTPUT_TYPES, OVERLAY)) -> None:
        topics = [topic for topic in topics if self.is_read(topic)]
        resend = self._newcomers and MESHES in topics
        if resend:
            self._newcomers = False
        header = messages.header(messages.stamp_ns(scene.header.stamp), scene.header.frame_id)
        for topic, data in self._encoder.encode(header, scene.tracks, topics, resend):
            self._publishers[topic].publish(data)
        if OVERLAY in topics:
            self.overlays.offer(scene)

    def greet_newcomers(self, scene: Scene) -> None:
        if self._newcomers:
            self.publish(scene, [MESHES])

    def close(self) -> None:
        self.overlays.close()
        for publisher in self._publishers.values():
            self._node.destroy_publisher(publisher)

    def _publish_overlay(self, scene: Scene) -> None:
        with self._surviving("overlay"):
            objects = {self.name_of(track): track.object for track in scene.tracks}
            image = self._bridge.cv2_to_imgmsg(draw_overlay(scene.frame.rgb, scene.frame.camera, objects), "rgb8")
            image.header = scene.header
            self._publishers[OVERLAY].publish(image)


def message_class(typename: str) -> type:
    package, _, name = typename.split("/")
    return resolve_name(f"{package}.msg:{name}")
