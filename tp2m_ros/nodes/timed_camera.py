"""For `tp2m benchmark`: sends one image at a time, and prints how long its poses took to come back."""

import json
import sys
import time
from collections.abc import Callable
from itertools import count
from typing import Any

import numpy as np
import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.serialization import deserialize_message
from sensor_msgs.msg import CameraInfo, Image
from vision_msgs.msg import Detection2DArray, Detection3DArray

from tp2m_ros.geometry.camera import Camera
from tp2m_ros.io import messages
from tp2m_ros.io.messages_cdr import serialize
from tp2m_ros.io.messages_outputs import OUTPUT_TYPES
from tp2m_ros.nodes.outputs import MESHES, OVERLAY, QOS, message_class
from tp2m_ros.perception.objects import Detection

OBJECTS = "~/objects"
SPIN_S = 0.005


class TimedCamera(Node):
    """Takes the outputs as bytes and decodes them between frames, to take none of the node's processor time."""

    def __init__(self, scene: Any) -> None:
        super().__init__("timed_camera")
        rgb = scene["rgb"]
        height, width = rgb.shape[:2]
        self._camera = Camera.from_matrix(scene["matrix"], width, height)
        self._image = {"width": width, "height": height, "encoding": "rgb8", "step": 3 * width, "data": rgb}
        self._detections = [Detection(str(scene["category"]), tuple(box)) for box in scene["boxes_xyxy"].tolist()]
        self._period_s, self._shows_meshes = float(scene["period_s"]), bool(scene["shows_meshes"])
        kinds = {"camera_info": CameraInfo, "image": Image} | (
            {"detections": Detection2DArray} if self._detections else {}
        )
        self._inputs = {topic: self.create_publisher(kind, topic, 1) for topic, kind in kinds.items()}
        self._answer: tuple[float, bytes] | None = None
        self._names: list[str] = []
        self._meshed: set[str] = set()
        callbacks = {OBJECTS: self._on_objects, MESHES: self._on_meshes}
        shown = {MESHES: self._shows_meshes, OVERLAY: bool(scene["shows_overlay"])}
        for topic, typename in (OUTPUT_TYPES | {OVERLAY: "sensor_msgs/msg/Image"}).items():
            if shown.get(topic, True):
                name, callback = topic.replace("~", "perception_node"), callbacks.get(topic, lambda _: None)
                self.create_subscription(message_class(typename), name, callback, QOS, raw=True)
        self._spinner = SingleThreadedExecutor()
        self._spinner.add_node(self)

    def run(self) -> None:
        self._spin_until(lambda: all(publisher.get_subscription_count() for publisher in self._inputs.values()))
        for number in count(1):
            print(json.dumps(self._exchange(round(number * self._period_s * messages.NANOSECONDS))), flush=True)

    def _exchange(self, stamp_ns: int) -> dict[str, object]:
        header = messages.header(stamp_ns, "camera")
        image = serialize("sensor_msgs/msg/Image", {"header": header, **self._image})
        info = messages.camera_info(header, self._camera)
        self._inputs["camera_info"].publish(serialize("sensor_msgs/msg/CameraInfo", info))
        settled = not self._shows_meshes or (bool(self._names) and self._meshed.issuperset(self._names))
        self._answer, sent = None, time.perf_counter()
        self._inputs["image"].publish(image)
        # After their image, as a detector's come. Sent just before it, they often arrive three seconds late.
        if self._detections:
            boxes = messages.detection2d_array(header, self._detections)
            self._inputs["detections"].publish(serialize("vision_msgs/msg/Detection2DArray", boxes))
        received, data = self._spin_until(lambda: self._answer)
        self._pause()
        self._names = [each.id for each in deserialize_message(data, Detection3DArray).detections]
        return {"ms": 1000 * (received - sent), "found": len(self._names), "settled": settled}

    def _pause(self) -> None:
        """Lets the node finish the frame's other topics, as it would between a camera's frames."""
        end = time.perf_counter() + self._period_s
        self._spin_until(lambda: time.perf_counter() >= end)

    def _spin_until(self, condition: Callable[[], Any]) -> Any:
        while not (result := condition()):
            self._spinner.spin_once(SPIN_S)
        return result

    def _on_objects(self, data: bytes) -> None:
        self._answer = time.perf_counter(), data

    def _on_meshes(self, data: bytes) -> None:
        self._meshed |= {name for name in self._names if f"{name}\0".encode() in data}


if __name__ == "__main__":
    rclpy.init()
    TimedCamera(np.load(sys.argv[1])).run()
