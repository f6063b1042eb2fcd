"""`tp2m doctor`: what works on this machine, and the fix for what does not. It downloads nothing."""

import argparse
import os
import shlex
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from shutil import disk_usage
from typing import Literal

from tp2m_ros.cli import options
from tp2m_ros.config import PipelineConfig
from tp2m_ros.errors import Tp2mError

# module: the name that pip knows it by
LIBRARIES = {
    "numpy": "numpy",
    "cv2": "opencv-python-headless",
    "filelock": "filelock",
    "huggingface_hub": "huggingface_hub",
    "numba": "numba",
    "onnx": "onnx",
    "onnxscript": "onnxscript",
    "PIL": "pillow",
    "platformdirs": "platformdirs",
    "rosbags": "rosbags",
    "safetensors": "safetensors",
    "scipy": "scipy",
    "torch": "torch",
    "tqdm": "tqdm",
    "transformers": "transformers",
    "transforms3d": "transforms3d",
    "trimesh": "trimesh",
    "yaml": "PyYAML",
}
ROS_MODULES = (
    "cv_bridge",
    "diagnostic_msgs.msg",
    "rosgraph_msgs.msg",
    "sensor_msgs.msg",
    "std_srvs.srv",
    "tf2_msgs.msg",
    "vision_msgs.msg",
    "visualization_msgs.msg",
)
BACKEND_FIXES = {
    "tensorrt": "pip install tensorrt-rtx, or on a Jetson make the environment with --system-site-packages",
    "cuda": "Install a CUDA build of torch that matches the driver",
    "openvino": "pip install openvino",
    "onnxruntime": "pip install onnxruntime",
    "torch": "pip install torch",
}
ROOM_FOR_ENGINES = 2 * 10**9


@dataclass(frozen=True)
class Finding:
    level: Literal["ok", "note", "FAIL"]
    """Only FAIL keeps the package from working."""
    subject: str
    detail: str
    fix: str = ""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--camera", type=Path, metavar="FILE", help="Also check this calibration file.")
    options.add_engine_settings(parser)


def run(args: argparse.Namespace) -> int:
    failures = 0
    for finding in _findings(options.settings_from(args, PipelineConfig), args.camera):
        print(f"{finding.level:<5} {finding.subject:<12} {finding.detail}", flush=True)
        if finding.fix:
            print(f"{'':<18} Fix: {finding.fix}")
        failures += finding.level == "FAIL"
    print(f"Failed checks: {failures}." if failures else "Nothing failed. `tp2m demo` runs the whole pipeline.")
    return 1 if failures else 0


def _findings(config: PipelineConfig, calibration: Path | None) -> Iterator[Finding]:
    libraries = _libraries()
    yield from libraries
    yield (ros := _ros())
    if any(finding.level == "FAIL" for finding in libraries):
        return  # The other checks import them.
    if ros.level == "ok":
        yield from _transport()
    yield _cache()
    yield from _models(config)
    yield from _backends(config.backend)
    if calibration:
        yield _calibration(calibration)


def _why_not_importable(*modules: str) -> str | None:
    """Tried in another process, since a library built for another numpy or CPU can crash the one that imports it."""
    result = subprocess.run([sys.executable, "-c", f"import {', '.join(modules)}"], capture_output=True, text=True)
    if result.returncode == 0:
        return None
    return (result.stderr.strip().splitlines() or [f"importing it ends Python with status {result.returncode}"])[-1]


def _libraries() -> list[Finding]:
    if _why_not_importable(*LIBRARIES) is None:
        versions = ", ".join(f"{name} {_version(name)}" for name in ("numpy", "torch", "transformers"))
        return [Finding("ok", "libraries", f"Python {sys.version.split()[0]}, {versions}")]
    reasons = {module: _why_not_importable(module) for module in LIBRARIES}
    # Naming numpy keeps pip from replacing the one that ROS was built with.
    keep_numpy = "" if reasons["numpy"] else f" numpy=={_version('numpy')}"
    return [
        Finding("FAIL", module, reason, f"{sys.executable} -m pip install --upgrade {LIBRARIES[module]}{keep_numpy}")
        for module, reason in reasons.items()
        if reason
    ] or [Finding("FAIL", "libraries", "They import alone but not together.", "Install in a new environment")]


def _version(package: str) -> str:
    try:
        return version(package)
    except PackageNotFoundError:
        return "of unknown version"


def _ros() -> Finding:
    distribution = os.environ.get("ROS_DISTRO", "<distribution>")
    if reason := _why_not_importable("rclpy.node"):
        fix = f"source /opt/ros/{distribution}/setup.bash, and use the Python that ROS was built for"
        return Finding("note", "ROS 2", f"The nodes cannot run, though this command can: {reason}", fix)
    if _why_not_importable(*ROS_MODULES):
        missing = [name.partition(".")[0] for name in ROS_MODULES if _why_not_importable(name)]
        packages = " ".join(f"ros-{distribution}-{name.replace('_', '-')}" for name in missing)
        return Finding("FAIL", "ROS 2", f"The nodes need {', '.join(missing)}.", f"sudo apt install {packages}")
    return Finding("ok", "ROS 2", "rclpy, cv_bridge and the message packages import")


def _transport() -> Iterator[Finding]:
    from tp2m_ros.paths import FAST_DDS_PROFILE, FAST_DDS_PROFILE_VARIABLE

    on_fast_dds = "fastrtps" in (os.environ.get("RMW_IMPLEMENTATION") or "rmw_fastrtps_cpp")
    profiles = (os.environ.get(name, "") for name in (FAST_DDS_PROFILE_VARIABLE, "FASTDDS_DEFAULT_PROFILES_FILE"))
    if on_fast_dds and not any(Path(profile).is_file() for profile in profiles):
        export = f"export {FAST_DDS_PROFILE_VARIABLE}={shlex.quote(str(FAST_DDS_PROFILE))}"
        fix = f"Give /dev/shm 256 MB, and for the camera and the node: {export}"
        yield Finding("note", "transport", "With Fast DDS's defaults, large images come late or not at all.", fix)


def _cache() -> Finding:
    from tp2m_ros.paths import cache_folder

    folder = cache_folder().absolute()
    existing = next(each for each in (folder, *folder.parents) if each.exists())
    fix = "Set TP2M_CACHE to a writable folder with room for the engines"
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        prepared = (folder / "engines").is_dir()  # Engines that are built already need only be read.
        return Finding("note" if prepared else "FAIL", "cache", f"{folder} cannot be written to.", fix)
    free = disk_usage(existing).free
    detail = f"{folder}, {free / 10**9:.1f} GB free"
    return Finding("ok", "cache", detail) if free >= ROOM_FOR_ENGINES else Finding("note", "cache", detail, fix)


def _models(config: PipelineConfig) -> Iterator[Finding]:
    from tp2m_ros.networks.architectures import HourglassSpec
    from tp2m_ros.networks.model import Model
    from tp2m_ros.paths import SHIPPED_MODEL

    try:
        model = Model.open(config.model or SHIPPED_MODEL)
        model.keypoint_graph(), model.mesh_graph(steps=1)
    except Tp2mError as error:
        yield Finding("FAIL", "model", str(error), "Check --model" if config.model else "Install the package again")
    else:
        yield Finding("ok", "model", f"{len(model.categories)} categories in {model.folder}")
        specs = (model.keypoint_spec, model.mesh_spec)
        for name in sorted({spec.backbone.model for spec in specs if not isinstance(spec, HourglassSpec)}):
            yield _pretrained("backbone", name)
    yield _pretrained("detector", config.detector)


def _pretrained(subject: str, name: str) -> Finding:
    from huggingface_hub import try_to_load_from_cache

    from tp2m_ros.hub import PINNED_REVISIONS, WEIGHTS_FILE, model_folder

    try:
        if Path(name).expanduser().is_dir():
            return Finding("ok", subject, str(model_folder(name)))
        if isinstance(try_to_load_from_cache(name, WEIGHTS_FILE, revision=PINNED_REVISIONS.get(name)), str):
            return Finding("ok", subject, f"{name} is downloaded")
    except (Tp2mError, ValueError) as error:
        return Finding("FAIL", subject, str(error), "Give a hub id, or a folder that save_pretrained wrote")
    return Finding("note", subject, f"{name} is not downloaded yet.", "Run tp2m build-engines while there is a network")


def _backends(wanted: str) -> Iterator[Finding]:
    from tp2m_ros.engines.backends import AUTO, BACKENDS, GPU_BACKENDS, why_unusable
    from tp2m_ros.engines.driver import driver_version

    try:
        yield Finding("ok", "GPU", f"The driver supports CUDA {driver_version() // 1000}")
        candidates = BACKENDS
    except Tp2mError as error:
        level: Literal["note", "FAIL"] = "FAIL" if wanted in GPU_BACKENDS else "note"
        fix = "With an NVIDIA GPU, install its driver, and start a container with --gpus all"
        yield Finding(level, "GPU", f"Only the CPU can be used: {error}.", fix)
        candidates = tuple(name for name in BACKENDS if name not in GPU_BACKENDS)
    for name in dict.fromkeys(candidates if wanted in (AUTO, *GPU_BACKENDS) else (*candidates, wanted)):
        if reason := why_unusable(name):
            yield Finding("FAIL" if name == wanted else "note", name, reason, BACKEND_FIXES[name])
        else:
            yield Finding("ok", name, "This backend can run")


def _calibration(path: Path) -> Finding:
    from tp2m_ros.geometry.camera import Camera

    try:
        camera = Camera.from_yaml(path)
    except Tp2mError as error:
        return Finding("FAIL", "calibration", str(error), "Correct the file, or calibrate with camera_calibration")
    lens = camera.lens.description[0] if camera.distorted else "no distortion"
    return Finding("ok", "calibration", f"{camera.width} x {camera.height}, focal length {camera.fx:.1f} px, {lens}")
