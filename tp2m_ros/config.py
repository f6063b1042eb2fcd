"""Every setting, declared once. ROS parameters, command-line options and the reference page follow from these."""

import math
from dataclasses import dataclass

from tp2m_ros.errors import InputError
from tp2m_ros.settings import Settings, setting

BACKENDS = ("auto", "tensorrt", "cuda", "onnxruntime", "torch")


@dataclass(frozen=True)
class PipelineConfig(Settings):
    backend: str = setting(
        "auto", "What runs the networks; auto takes the fastest installed.", choices=BACKENDS, live=False
    )
    model: str = setting("", "Folder of a trained model; empty for the shipped one.", live=False)
    detector: str = setting("facebook/detr-resnet-50", "Hub id or folder of the 2D detector.", live=False)
    min_detection_score: float = setting(0.5, "Boxes that score lower are ignored.", (0, 1))
    min_score: float = setting(0.5, "Poses less likely than this to be within 30 degrees are dropped.", (0, 1))
    max_objects: int = setting(64, "Most objects in one image; the best-scored boxes are kept.", (1, 256))
    lss_steps: int = setting(5, "Paddings that Linear Scale Search tries for each mesh; 1 turns it off.", (1, 16))
    sizes: tuple[str, ...] = setting((), "True sizes in metres along x, y and z, such as chair=0.5,0.5,0.9.")
    use_ground: bool = setting(False, "Take scale from the ground plane, where the camera's pose is known.")
    ground_z: float = setting(0.0, "Height of the ground in the fixed frame, in metres.", (-10_000, 10_000))

    def __post_init__(self) -> None:
        super().__post_init__()
        self.sizes_m()

    def sizes_m(self) -> dict[str, tuple[float, ...]]:
        """`sizes` by category."""
        return dict(_parse_size(entry) for entry in self.sizes)


def _parse_size(entry: str) -> tuple[str, tuple[float, ...]]:
    category, _, numbers = entry.partition("=")
    try:
        size = tuple(float(number) for number in numbers.split(","))
    except ValueError:
        size = ()
    if len(size) != 3 or not all(0 < extent < math.inf for extent in size):
        raise InputError(f"sizes: {entry!r} is not a category and three lengths, such as chair=0.5,0.5,0.9")
    return category.strip(), size
