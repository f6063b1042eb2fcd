"""The perception node's output topics, as bytes for a publisher or a bag."""

from collections.abc import Collection, Iterator, Sequence
from typing import TYPE_CHECKING

from tp2m_ros.io import messages
from tp2m_ros.io.messages_cdr import Content, serialize
from tp2m_ros.io.messages_markers import MeshMarkers, WireframeMarkers

if TYPE_CHECKING:
    from tp2m_ros.perception.track import Track

OUTPUT_TYPES = {
    "/tf": "tf2_msgs/msg/TFMessage",
    "~/objects": "vision_msgs/msg/Detection3DArray",
    "~/poses": "geometry_msgs/msg/PoseArray",
    "~/wireframes": "visualization_msgs/msg/MarkerArray",
    "~/meshes": "visualization_msgs/msg/MarkerArray",
}


class OutputEncoder:
    """Remembers which markers it has sent, so use one for each stream of frames."""

    def __init__(self, frame_prefix: str = "") -> None:
        self.frame_prefix = frame_prefix
        self._wireframes = WireframeMarkers()
        self._meshes = MeshMarkers()

    def encode(
        self,
        header: Content,
        tracks: "Sequence[Track]",
        topics: Collection[str] = OUTPUT_TYPES,
        resend_meshes: bool = False,
    ) -> Iterator[tuple[str, bytes]]:
        """Each of `topics` that has something to say, the most urgent first. `header` is the image's."""
        objects = {self.frame_prefix + track.name: track.object for track in tracks}
        versions = {self.frame_prefix + track.name: track.mesh_version for track in tracks}
        poses = {name: each.camera_from_object for name, each in objects.items()}
        builders = {
            "/tf": lambda: messages.tf_message(header, poses) if poses else None,
            "~/objects": lambda: messages.detection3d_array(header, objects),
            "~/poses": lambda: messages.pose_array(header, objects),
            "~/wireframes": lambda: self._wireframes.update(header, objects),
            "~/meshes": lambda: self._meshes.update(header, objects, versions, resend_meshes),
        }
        for topic, build in builders.items():
            if topic in topics and (content := build()) is not None:
                yield topic, serialize(OUTPUT_TYPES[topic], content)
