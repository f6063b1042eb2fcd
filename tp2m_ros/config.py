"""Every setting, declared once. ROS parameters, command-line options and the reference page follow from these."""

import math
import re
from dataclasses import dataclass

from tp2m_ros.errors import InputError
from tp2m_ros.settings import Settings, setting

BACKENDS = ("auto", "tensorrt", "cuda", "openvino", "onnxruntime", "torch")


@dataclass(frozen=True)
class DetectorConfig(Settings):
    backend: str = setting(
        "auto", "What runs the networks; auto takes the fastest installed.", choices=BACKENDS, live=False
    )
    detector: str = setting("facebook/detr-resnet-50", "Hub id or folder of the 2D detector.", live=False)
    min_detection_score: float = setting(0.5, "Boxes that score lower are ignored.", (0, 1))
    model: str = setting("", "Folder of a trained model; empty for the shipped one.", live=False)


@dataclass(frozen=True)
class PipelineConfig(DetectorConfig):
    min_score: float = setting(0.78, "Poses less likely than this to be within 30 degrees are dropped.", (0, 1))
    max_objects: int = setting(64, "Most objects in one image; the best-scored boxes are kept.", (1, 256))
    lss_steps: int = setting(
        5, "Paddings that Linear Scale Search tries for each mesh; 1 turns it off.", (1, 16), live=False
    )
    open_webs: bool = setting(False, "Drop the faces that span gaps, as between legs. Meshes are then not closed.")
    sizes: tuple[str, ...] = setting((), "Sizes in metres that set the scale, as x,y,z: chair=0.5,0.5,0.9.")
    use_ground: bool = setting(False, "Take scale from the ground plane, where the camera's pose is known.")
    ground_z: float = setting(0.0, "Height of the ground in the fixed frame, in metres.", (-10_000, 10_000))

    def __post_init__(self) -> None:
        super().__post_init__()
        self.sizes_m()

    def sizes_m(self) -> dict[str, tuple[float, ...]]:
        """`sizes` by category."""
        return dict(_parse_size(entry) for entry in self.sizes)


@dataclass(frozen=True)
class TrackerConfig(Settings):
    detect_every: int = setting(5, "Frames from one run of the detector to the next, at most.", (1, 1000))
    lost_after_s: float = setting(0.8, "An object that is not found for this long is no longer reported.", (0.05, 60))
    remember_s: float = setting(30.0, "An object that is found again within this time keeps its name.", (1, 3600))
    settle_s: float = setting(0.5, "Longest wait for a new object's front to become clear.", (0, 10))
    hold_frames: bool = setting(
        True, "Keep a box-shaped or symmetric object's frame as first reported; false turns it to a front seen later."
    )


@dataclass(frozen=True)
class NodeConfig(Settings):
    autostart: bool = setting(True, "Configure and activate at once; false waits for a lifecycle manager.", live=False)
    reliability: str = setting(
        "auto",
        "QoS for images and depth; auto follows the publisher.",
        choices=("auto", "reliable", "best_effort"),
        live=False,
    )
    silence_s: float = setting(5.0, "Seconds without an input before it is reported missing.", (0.1, 3600))


@dataclass(frozen=True)
class InputConfig(Settings):
    calibration_file: str = setting("", "A calibration to use in place of camera_info.", live=False)
    rectified: bool = setting(
        False, "The images are undistorted already; a topic named image_rect... always is.", live=False
    )
    use_detections: bool = setting(False, "Take boxes from the detections topic, and load no detector.", live=False)
    label_map: tuple[str, ...] = setting(
        (), "Categories of your detector's labels, such as 56=chair; thing= leaves the class to the matcher."
    )
    fixed_frame: str = setting("", "A TF frame with z up to track in, such as odom; empty for none.", live=False)
    depth_tolerance_s: float = setting(0.02, "Most seconds between the stamps of an image and its depth.", (0, 10))
    input_wait_s: float = setting(0.2, "Seconds that an image waits for its depth and its transform.", (0, 10))
    detections_wait_s: float = setting(
        10.0, "Seconds that an image waits for your detections, before the tracks give its boxes.", (0, 10)
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        self.categories_by_label()

    def categories_by_label(self) -> dict[str, str | None]:
        """`label_map` by lower-case label."""
        categories = {}
        for entry in self.label_map:
            label, _, category = entry.rpartition("=")
            if not label.strip():
                raise InputError(f"label_map: {entry!r} is not a label and a category, such as 56=chair")
            categories[label.strip().lower()] = category.strip() or None
        return categories


@dataclass(frozen=True)
class OutputConfig(Settings):
    frame_prefix: str = setting(
        "auto", "Start of each object's frame name; auto makes it from the node's namespace and name.", live=False
    )
    save_folder: str = setting("~/tp2m_scenes", "Where the save_meshes service makes a folder for each call.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if not re.fullmatch(r"(\w[\w/.-]{0,127})?", self.frame_prefix, re.ASCII):
            raise InputError(
                f"frame_prefix must start with a letter, digit or _ and go on with those or /.-, "
                f"not {self.frame_prefix!r}"
            )


@dataclass(frozen=True)
class ReplayConfig(Settings):
    source: str = setting("", "A photo, a folder of photos, a video or a bag; empty for the demo photo.", live=False)
    calibration_file: str = setting("", "Needed for photos and videos; overrides a bag's CameraInfo.", live=False)
    image_topic: str = setting("", "The bag's camera, if it has several.", live=False)
    depth_topic: str = setting("", "The bag's registered depth; empty for none.", live=False)
    detections_topic: str = setting("", "The bag's 2D detections; empty for none.", live=False)
    rate_hz: float = setting(2.0, "Photos a second. Videos and bags keep their own rate.", (0.01, 1000), live=False)
    speed: float = setting(1.0, "Times faster than recorded.", (0.001, 1000))
    loop: bool = setting(True, "Start again at the end; false exits.")
    publish_clock: bool = setting(True, "Publish each image's stamp on /clock.", live=False)


NODE_SETTINGS: dict[str, tuple[type[Settings], ...]] = {
    "perception_node": (NodeConfig, InputConfig, OutputConfig, PipelineConfig, TrackerConfig),
    "detector_node": (NodeConfig, DetectorConfig),
    "replay_node": (ReplayConfig,),
}


def _parse_size(entry: str) -> tuple[str, tuple[float, ...]]:
    category, _, numbers = entry.partition("=")
    try:
        size = tuple(float(number) for number in numbers.split(","))
    except ValueError:
        size = ()
    if len(size) != 3 or not all(0 < extent < math.inf for extent in size):
        raise InputError(f"sizes: {entry!r} is not a category and three lengths, such as chair=0.5,0.5,0.9")
    return category.strip(), size
