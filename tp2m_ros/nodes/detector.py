"""`detector_node`: the 2D detector alone, for boxes that other nodes share."""

from collections.abc import Callable
from typing import Any

from vision_msgs.msg import Detection2DArray

from tp2m_ros.config import DetectorConfig
from tp2m_ros.engines.backends import choose_backend
from tp2m_ros.io import messages
from tp2m_ros.io.images import rgb_from_message
from tp2m_ros.io.messages_cdr import serialize
from tp2m_ros.networks.model import Model
from tp2m_ros.nodes.image_node import ImageNode
from tp2m_ros.nodes.process import run
from tp2m_ros.paths import SHIPPED_MODEL
from tp2m_ros.perception.detect import Detector

NAME = "detector_node"


class DetectorNode(ImageNode):
    detector: Detector

    def __init__(self, make_detector: Callable[..., Detector] = Detector) -> None:
        super().__init__(NAME)
        self._make_detector = make_detector
        self._publisher = self.create_publisher(Detection2DArray, "detections", 10)

    def load(self) -> None:
        config = self.settings[DetectorConfig]
        self.backend = choose_backend(config.backend)
        categories = {each.name: each for each in Model.open(config.model or SHIPPED_MODEL).categories}
        self.detector = self._make_detector(config.detector, config.backend, categories, config.min_detection_score)

    def unload(self) -> None:
        del self.detector

    def process(self, item: Any) -> None:
        if not self._publisher.get_subscription_count():
            return
        self.detector.min_score = self.settings[DetectorConfig].min_detection_score
        header = messages.header(messages.stamp_ns(item.header.stamp), item.header.frame_id)
        content = messages.detection2d_array(header, self.detector(rgb_from_message(item)))
        self._publisher.publish(serialize("vision_msgs/msg/Detection2DArray", content))


def main() -> int:
    return run(DetectorNode)
