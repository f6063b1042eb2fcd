"""`perception_node`: images in; tracked poses, wireframes and meshes out."""

import math
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from functools import partial
from typing import Any

from rclpy.qos import DurabilityPolicy, QoSProfile
from sensor_msgs.msg import CameraInfo
from std_msgs.msg import Header
from tf2_msgs.msg import TFMessage
from vision_msgs.msg import Detection2DArray

from tp2m_ros.categories import with_sizes
from tp2m_ros.config import NODE_SETTINGS, InputConfig, NodeConfig, OutputConfig, PipelineConfig, TrackerConfig
from tp2m_ros.engines.backends import GPU_BACKENDS
from tp2m_ros.errors import InputError
from tp2m_ros.io import messages
from tp2m_ros.io.images import depth_from_message, rgb_from_message
from tp2m_ros.nodes.image_node import IMAGE_TYPES, ImageNode
from tp2m_ros.nodes.inputs import Inputs, Joined
from tp2m_ros.nodes.outputs import MESHES, OVERLAY, Outputs, Scene
from tp2m_ros.nodes.process import run
from tp2m_ros.nodes.scene_saver import SceneSaver
from tp2m_ros.perception.objects import Detection, Frame
from tp2m_ros.perception.pipeline import Pipeline
from tp2m_ros.perception.track import Tracker
from tp2m_ros.settings import Settings, refuse_unknown

NAME = "perception_node"
TF_QOS = {
    "/tf": QoSProfile(depth=100),
    "/tf_static": QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL),
}
PAUSE_S = 1.0  # without a frame, after which meshes are finished from the last one
DETECTIONS_HOLD_S = 10.0  # an image is kept this long for its detections, unless a newer one is processed
LABELS_NAMED = 8


class PerceptionNode(ImageNode):
    pipeline: Pipeline
    tracker: Tracker
    inputs: Inputs
    outputs: Outputs

    def __init__(self, make_pipeline: Callable[..., Pipeline] = Pipeline) -> None:
        super().__init__(NAME)
        self._make_pipeline = make_pipeline
        self._saver = SceneSaver(self, lambda: self.settings[OutputConfig].save_folder)
        self._tf_subscriptions: list[Any] = []
        self._scene: Scene | None = None
        self._scene_s = 0.0

    def load(self) -> None:
        self.inputs = Inputs(lambda: self.settings[InputConfig], self.resolve_topic_name("image"))
        self.pipeline = self._make_pipeline(**asdict(self.settings[PipelineConfig]))
        for group in NODE_SETTINGS[NAME]:
            self._check(self.settings[group])
        self.settings.check = self._check
        self.backend = self.pipeline.backend
        self.tracker = Tracker(self.pipeline, self.settings[TrackerConfig], background_meshes=True)
        self.outputs = Outputs(self, self._frame_prefix(), self.surviving)

    def warm_up(self) -> None:
        pipeline, detector = self.pipeline, not self.settings[InputConfig].use_detections
        # The mesh engine takes as long to load as all the rest. A GPU's engines can only load in turn.
        if self.backend not in GPU_BACKENDS:
            with ThreadPoolExecutor(1) as beside:
                mesh_engine = beside.submit(pipeline.reconstructor.prepare, pipeline.config.lss_steps)
                pipeline.warm_up(detector, meshes=False)
                mesh_engine.result()
        pipeline.warm_up(detector, meshes=True)

    def unload(self) -> None:
        self.tracker.close()
        self.outputs.close()
        self.settings.check = lambda _: None
        del self.pipeline, self.tracker, self.inputs, self.outputs

    def connect(self) -> None:
        super().connect()
        config = self.settings[InputConfig]
        self.subscribe("depth", IMAGE_TYPES, self.inputs.add_depth, depth=2)
        if not config.calibration_file:
            self.subscribe("camera_info", [CameraInfo], self.inputs.add_camera_info)
        if config.use_detections:
            self.subscribe("detections", [Detection2DArray], self.inputs.add_detections, depth=10)
        if config.fixed_frame:
            self._tf_subscriptions = [
                self.create_subscription(TFMessage, topic, partial(self._on_tf, topic == "/tf_static"), qos)
                for topic, qos in TF_QOS.items()
            ]
        self.inputs.last_whole_s = time.monotonic()

    def disconnect(self) -> None:
        super().disconnect()
        while self._tf_subscriptions:
            self.destroy_subscription(self._tf_subscriptions.pop())
        self.outputs.overlays.cancel()
        if self._scene is not None:
            self.outputs.publish(replace(self._scene, tracks=[]), ["~/wireframes", MESHES])
        self._scene = None
        self.tracker.reset()

    def hold_s(self) -> float:
        config = self.settings[InputConfig]
        return DETECTIONS_HOLD_S if config.use_detections else config.input_wait_s

    def next_item(self) -> Joined | None:
        # A node that is slower than its camera would otherwise drop nearly every image that has detections.
        return self.images.take(self.inputs.join_detected, self.inputs.join)

    def process(self, item: Joined) -> None:
        for subject, problem in item.problems.items():
            self.health.event(subject, problem)
        frame = Frame(rgb_from_message(item.image), item.camera, self._depth(item), item.world_from_camera)
        header = Header(stamp=item.image.header.stamp, frame_id=item.frame_id)
        detect = not self.settings[InputConfig].use_detections
        self.outputs.publish(self._track(header, frame, self._detections(item), detect))

    def idle(self) -> None:
        scene = self._scene
        if scene is None:
            return
        # The tracker hands over a mesh with the next frame, and a paused camera sends none.
        lacking = any(track.seen and track.object.mesh is None for track in scene.tracks)
        if lacking and self._meshes_wanted() and time.monotonic() - self._scene_s > PAUSE_S:
            self.outputs.publish(self._track(scene.header, scene.frame, None, detect=False), [MESHES, OVERLAY])
        else:
            self.outputs.greet_newcomers(scene)

    def watch(self) -> None:
        super().watch()
        self.inputs.depth_expected = bool(self.topics["depth"].publisher_count)
        self.outputs.look_for_newcomers()
        self.health.state("calibration", self.inputs.camera_problem, error=True)
        self.health.state("waiting", self._why_starved())

    def tick(self) -> None:
        self._saver.offer(self._scene)

    def status_values(self) -> dict[str, str]:
        scene, values = self._scene, super().status_values()
        for track in scene.tracks if scene else ():
            name = self.outputs.name_of(track)
            values[f"{name} scale source"] = track.object.scale_source
            if track.front_yaw:
                values[f"{name} front yaw"] = f"{math.degrees(track.front_yaw):.0f}"
        return values

    def _track(self, header: Header, frame: Frame, detections: list[Detection] | None, detect: bool) -> Scene:
        if self.pipeline.config != self.settings[PipelineConfig]:
            self.pipeline.config = self.settings[PipelineConfig]
        self.tracker.config = self.settings[TrackerConfig]
        # Some drivers stamp nothing. If time stood still for them, no track would ever end.
        stamp_s = messages.stamp_ns(header.stamp) / messages.NANOSECONDS or time.monotonic()
        try:
            tracks = self.tracker.update(frame, stamp_s, detections, self._meshes_wanted(), detect)
        finally:
            self._scene_s = time.monotonic()
        self._scene = Scene(header, frame, tracks)
        return self._scene

    def _meshes_wanted(self) -> bool:
        return self._saver.waiting or self.outputs.is_read(MESHES) or self.outputs.is_read(OVERLAY)

    def _depth(self, item: Joined) -> Any:
        """Bad depth costs only the measured scale, and the pose says so."""
        with self.surviving("depth"):
            return None if item.depth is None else depth_from_message(item.depth)
        return None

    def _detections(self, item: Joined) -> list[Detection] | None:
        if item.detections is None:
            return None
        label_map = self.settings[InputConfig].categories_by_label()
        categories = messages.label_categories(self.pipeline.categories.values(), label_map)
        detections, unknown = messages.read_detections(item.detections, categories)
        if unknown and not detections:
            labels = [label[:40] for label in sorted(unknown)[:LABELS_NAMED]]
            self.health.event("labels", f"No box has a known label: {labels}. label_map can give them categories.")
        if len(detections) > (limit := self.settings[PipelineConfig].max_objects):
            self.health.event("objects", f"{len(detections)} detections: only the best {limit} (max_objects) are used.")
        return detections

    def _on_tf(self, static: bool, message: TFMessage) -> None:
        if error := messages.add_transforms(self.inputs.transforms, message.transforms, static):
            self.health.event("transforms", f"Bad transform: {error}")

    def _why_starved(self) -> str | None:
        """Images come, but what they cannot do without does not."""
        waited_s = time.monotonic() - self.inputs.last_whole_s
        if not self.images_arrive() or waited_s < self.settings[NodeConfig].silence_s:
            return None
        if self.inputs.camera is None and self.inputs.camera_problem is None:
            return f"No CameraInfo on {self.topics['camera_info'].name}. Remap it, or set calibration_file."
        if self.inputs.camera is not None and self.ready and "detections" in self.topics and not self.busy.locked():
            return f"No detections on {self.topics['detections'].name} carry the stamp of an image."
        return None

    def _check(self, group: Settings) -> None:
        if isinstance(group, PipelineConfig):
            with_sizes(self.pipeline.model.categories, group.sizes_m())
            if group.use_ground and not self.settings[InputConfig].fixed_frame:
                raise InputError("use_ground needs a fixed_frame, in which to find the ground.")
        elif isinstance(group, InputConfig):
            named = filter(None, group.categories_by_label().values())
            refuse_unknown(named, self.pipeline.categories, "category in label_map")

    def _frame_prefix(self) -> str:
        """By default, two nodes never share a frame name, and a lone node's names are short."""
        prefix = self.settings[OutputConfig].frame_prefix
        if prefix != "auto":
            return prefix
        parts = self.get_fully_qualified_name().removesuffix(f"/{NAME}").split("/")
        return "".join(f"{part}/" for part in parts if part)


def main() -> int:
    return run(PerceptionNode)
