"""Options that several commands share."""

import argparse
import math
from collections.abc import Collection, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from tp2m_ros.config import PipelineConfig
from tp2m_ros.errors import InputError
from tp2m_ros.settings import Setting, Settings

if TYPE_CHECKING:
    from tp2m_ros.geometry.camera import Camera
    from tp2m_ros.io.shot import GivenCamera
    from tp2m_ros.perception.objects import Detection
    from tp2m_ros.perception.pipeline import Pipeline

S = TypeVar("S", bound=Settings)

DEFAULT_OUT = Path("out")
BOX_WITHOUT_POSE = "A box gave no pose. --min-score 0 shows the doubtful one."
HOW_TO_CALIBRATE = "Give --camera FILE, or else --focal-px N or --fov-deg N: distances are then as good as that number."


def add_settings(
    parser: argparse.ArgumentParser, kind: type[Settings], title: str, without: Collection[str] = ()
) -> None:
    """One option for each declared setting: `min_score` becomes `--min-score`."""
    group = parser.add_argument_group(title)
    for setting in kind.declared():
        if setting.name not in without:
            default = "" if setting.default in ("", ()) else f" Default: {setting.default}."
            described = (setting.description + default).replace("%", "%%")
            group.add_argument(f"--{setting.name.replace('_', '-')}", help=described, **_how_to_parse(setting))


def add_engine_settings(parser: argparse.ArgumentParser) -> None:
    """The settings that decide which engines are loaded."""
    add_settings(parser, PipelineConfig, "pipeline", without=[it.name for it in PipelineConfig.declared() if it.live])


def settings_from(args: argparse.Namespace, kind: type[S]) -> S:
    given = {each.name: getattr(args, each.name, None) for each in kind.declared()}
    return kind.from_mapping({name: value for name, value in given.items() if value is not None})


def pipeline_from(args: argparse.Namespace) -> "Pipeline":
    from tp2m_ros.perception.pipeline import Pipeline

    return Pipeline(**asdict(settings_from(args, PipelineConfig)))


def add_outputs(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, default=DEFAULT_OUT, metavar="DIR", help="Results' folder. Default: out.")
    parser.add_argument("--mesh-format", choices=("ply", "glb"), default="ply", help="Default: ply.")
    parser.add_argument("--no-meshes", dest="meshes", action="store_false", help="Poses and wireframes only.")


def make_out_folder(args: argparse.Namespace) -> None:
    """So that a bad `--out` is refused before a long run, not after it."""
    if args.out:
        args.out.mkdir(parents=True, exist_ok=True)


def add_show(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--show", action="store_true", help="Open each photo's objects in a window; needs open3d.")


def add_camera(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("camera")
    one = group.add_mutually_exclusive_group()
    one.add_argument("--camera", type=Path, metavar="FILE", help="Calibration file, from ROS or OpenCV.")
    one.add_argument(
        "--focal-px", type=partial(number_within, 1, 1e6), metavar="N", help="Focal length of an ideal, centred lens."
    )
    one.add_argument(
        "--fov-deg", type=partial(number_within, 1, 170), metavar="N", help="Its field of view across the width."
    )
    group.add_argument("--rectified", action="store_true", help="The images are undistorted already.")


def camera_from(args: argparse.Namespace) -> "GivenCamera | None":
    from tp2m_ros.geometry.camera import Camera

    if args.camera:
        return Path(args.camera)
    if args.focal_px:
        return partial(Camera.from_focal_length, args.focal_px)
    if args.fov_deg:
        focal_in_widths = 0.5 / math.tan(math.radians(args.fov_deg) / 2)
        return lambda width, height: Camera.from_focal_length(focal_in_widths * width, width, height)
    return None


def add_boxes(parser: argparse.ArgumentParser, description: str) -> None:
    parser.add_argument("--box", type=_box, action="append", metavar="[CATEGORY=]X0,Y0,X1,Y1", help=description)


def detections_from(args: argparse.Namespace) -> "list[Detection] | None":
    from tp2m_ros.perception.objects import Detection

    return [Detection(category, box) for category, box in args.box] if args.box else None


def check_boxes(detections: "Sequence[Detection] | None", camera: "Camera") -> None:
    """The pipeline passes over such a box, but one that was typed is a mistake."""
    from tp2m_ros.perception.pipeline import clipped_box

    for detection in detections or ():
        if not clipped_box(detection, camera):
            box, size = ",".join(f"{side:g}" for side in detection.box_xyxy), f"{camera.width} x {camera.height}"
            raise InputError(f"--box {box} covers next to none of the {size} image. Give its corners in pixels.")


def number_within(least: float, greatest: float, text: str) -> float:
    """An argparse type, once its limits are bound."""
    try:
        if least <= float(text) <= greatest:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a number from {least:g} to {greatest:g}")


def _box(text: str) -> tuple[str | None, tuple[float, float, float, float]]:
    category, _, numbers = text.rpartition("=")
    try:
        x0, y0, x1, y1 = (float(number) for number in numbers.split(","))
        if -math.inf < x0 < x1 < math.inf and -math.inf < y0 < y1 < math.inf:
            return category.strip() or None, (x0, y0, x1, y1)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not left, top, right and bottom, such as chair=120,80,310,400")


def _how_to_parse(setting: Setting) -> dict[str, Any]:
    kind = type(setting.default)
    if kind is bool:
        return {"action": argparse.BooleanOptionalAction}
    if kind is tuple:
        return {"action": "append", "metavar": "TEXT"}
    if setting.choices:
        return {"choices": setting.choices}
    return {"type": kind, "metavar": "TEXT" if kind is str else "N"}
