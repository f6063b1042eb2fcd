"""Times `perception_node` through its topics. The node and the camera that feeds it are processes of their own."""

import json
import os
import time
from collections.abc import Iterator, Mapping
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import yaml

from tp2m_ros.config import PipelineConfig
from tp2m_ros.errors import Tp2mError
from tp2m_ros.evaluation.timing import figures as names
from tp2m_ros.evaluation.timing.children import Child, started
from tp2m_ros.evaluation.timing.command import engine_settings
from tp2m_ros.evaluation.timing.figures import Figure, Memory, MemoryGauge, Run, more_starts, sample
from tp2m_ros.evaluation.timing.scene import FRAME_PERIOD_S, HEADLINE, Case
from tp2m_ros.paths import FAST_DDS_PROFILE, FAST_DDS_PROFILE_VARIABLE

NODE, CAMERA = "tp2m_ros.nodes.timed_node", "tp2m_ros.nodes.timed_camera"
# Any of these may name another machine, or a middleware that would reach one.
_ROUTING_VARIABLES = (
    "ROS_STATIC_PEERS",
    "ROS_DISCOVERY_SERVER",
    "ROS_SUPER_CLIENT",
    "RMW_",
    "FAST",
    "CYCLONE",
    "ZENOH",
)
_DOMAINS = ("93", "94")


def has_ros() -> bool:
    return find_spec("rclpy") is not None


def isolated(environment: Mapping[str, str]) -> dict[str, str]:
    """The environment of a node that talks to this machine alone, and on another domain than the robot's."""
    kept = {name: value for name, value in environment.items() if not name.startswith(_ROUTING_VARIABLES)}
    domain = next(domain for domain in _DOMAINS if domain != environment.get("ROS_DOMAIN_ID"))
    # Humble knows only the first, and later releases prefer the second.
    return kept | {"ROS_LOCALHOST_ONLY": "1", "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST", "ROS_DOMAIN_ID": domain}


def time_ros(config: PipelineConfig, case: Case, seconds: float) -> Iterator[Figure]:
    tasks = (names.FRAME, names.GIVEN_BOXES, names.WITH_OVERLAY, names.WITHOUT_PROFILE)
    for task in tasks if case == HEADLINE else [names.GIVEN_BOXES]:
        first, runs, memory = _session(config, case, seconds, task)
        yield Figure.of(names.ROS, task, case, runs, memory)
        if task == names.FRAME:
            starts = [first, *(_session(config, case, 0, task)[0] for _ in range(more_starts(seconds)))]
            yield Figure.of(names.ROS, names.START, case, starts, Memory())


def _session(config: PipelineConfig, case: Case, seconds: float, task: str) -> tuple[Run, list[Run], Memory]:
    """The time from the node's start to its first answer, the frames that follow, and the node's memory."""
    own_detector = task == names.FRAME
    profile = {} if task == names.WITHOUT_PROFILE else {FAST_DDS_PROFILE_VARIABLE: str(FAST_DDS_PROFILE)}
    frame, detections = case.scene()
    parameters: dict[str, object] = {"use_detections": not own_detector, "detect_every": 1, "max_objects": case.objects}
    parameters |= {"min_score": 0.0, "settle_s": 0.0, **engine_settings(config)}
    with TemporaryDirectory() as temporary:
        scene, settings = Path(temporary, "scene.npz"), Path(temporary, "settings.yaml")
        settings.write_text(yaml.safe_dump({"/**": {"ros__parameters": parameters}}))
        boxes = [] if own_detector else [each.box_xyxy for each in detections]
        np.savez(
            scene,
            rgb=frame.rgb,
            matrix=frame.camera.matrix,
            boxes_xyxy=boxes,
            category=str(detections[0].category),
            period_s=FRAME_PERIOD_S,
            shows_meshes=case == HEADLINE,
            shows_overlay=task == names.WITH_OVERLAY,
        )
        environment, ros_arguments = isolated(os.environ) | {"ROS_LOG_DIR": temporary} | profile, _ros_arguments()
        gauge, began = MemoryGauge(), time.perf_counter()
        with (
            started(NODE, [*ros_arguments, "--params-file", str(settings)], environment) as node,
            started(CAMERA, [str(scene), *ros_arguments], environment) as camera,
        ):
            frames = _frames(node, camera)
            found = next(frames)[0].found
            first = Run(1000 * (time.perf_counter() - began), found)
            runs = sample((run for run, settled in frames if settled), seconds)
            return first, runs, gauge.read(node.process_id)


def _ros_arguments() -> list[str]:
    """Even a node on this machine and domain hears nothing that it would take for the robot's."""
    namespace = f"/tp2m_benchmark_{os.getpid()}"
    rules = (f"__ns:={namespace}", f"/tf:={namespace}/tf", f"/diagnostics:={namespace}/diagnostics")
    return ["--ros-args", *(word for rule in rules for word in ("-r", rule))]


def _frames(node: Child, camera: Child) -> Iterator[tuple[Run, bool]]:
    """Each frame's run, and whether every mesh that is to be shown has arrived."""
    while True:
        try:
            outside = _record(camera)
        except Tp2mError as error:
            raise Tp2mError(f"{error} The node logged: {node.last_words()}") from error
        inside = _record(node)
        stages = {names.TRACKER: inside["tracker_ms"], names.ROS_SHARE: inside["share_ms"]}
        stages[names.ROUND_TRIP] = outside["ms"] - inside["tracker_ms"]
        yield Run(outside["ms"], outside["found"], stages), outside["settled"]


def _record(child: Child) -> Any:
    """Libraries may print lines of their own."""
    while not (line := child.line()).startswith("{"):
        pass
    return json.loads(line)
