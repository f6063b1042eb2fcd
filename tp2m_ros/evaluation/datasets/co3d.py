"""CO3D v2: videos that circle an object, with cameras and a point cloud in a frame of no particular axes or scale."""

import gzip
import json
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, cast

import numpy as np
import trimesh
from scipy.spatial import KDTree

from tp2m_ros.arrays import Array
from tp2m_ros.errors import InputError
from tp2m_ros.evaluation.datasets import Split
from tp2m_ros.evaluation.datasets.files import box_around, check_size, read_pixels, reading
from tp2m_ros.evaluation.datasets.subject import TEST_VIEWS, Sample, Subject
from tp2m_ros.evaluation.datasets.true_shape import TrueShape
from tp2m_ros.geometry.camera import Camera
from tp2m_ros.geometry.rotations import rigid
from tp2m_ros.perception.objects import Frame

CATEGORIES = {"cellphone": "telephone", "couch": "sofa", "motorcycle": "motorbike", "tv": "display"} | {
    name: name for name in ("bench", "bicycle", "bottle", "car", "chair")
}
# PyTorch3D's camera has x left and y up.
_OPTICAL_FROM_CAMERA = np.diag([-1.0, -1.0, 1.0, 1.0])
_LEAST_CAMERA_QUALITY = 0.5
_LEAST_MASK_PIXELS = 400
_CLOUD_POINTS = 30_000
# A point is a stray if its neighbours are this many times farther away than most points' are.
_STRAY_NEIGHBOURS, _STRAY_BEYOND = 16, 3.0


@dataclass(frozen=True)
class _Annotation:
    image: Path
    mask: Path
    camera: Camera
    camera_from_world: Array


def read(folder: Path, split: Split, categories: Collection[str]) -> list[Subject]:
    """Nothing is trained on CO3D, so every video that has good cameras and a point cloud is for testing."""
    present = [name for name in CATEGORIES if (folder / name).is_dir()]
    if not present:
        raise InputError(f"{folder} holds none of CO3D's folders {', '.join(CATEGORIES)}. Give the one above them.")
    wanted = [name for name in present if CATEGORIES[name] in categories and split == "test"]
    return [subject for name in wanted for subject in _subjects(folder, name)]


def _subjects(folder: Path, name: str) -> Iterator[Subject]:
    clouds, blanked, videos = _clouds(folder, name), _blanked(folder / name), defaultdict(list)
    with reading(path := folder / name / "frame_annotations.jgz"):
        for row in _rows(path):
            if row["sequence_name"] in clouds and row["image"]["path"] not in blanked and _shows_object(row):
                videos[row["sequence_name"]].append(row)
        for video, rows in videos.items():
            rows.sort(key=lambda row: row["frame_number"])
            # A video often ends where it began, so its last frame would repeat the first.
            chosen = np.unique(np.linspace(0, len(rows), TEST_VIEWS, endpoint=False).astype(int))
            frames = [_annotation(folder, rows[index]) for index in chosen]
            shape = partial(_cloud, clouds[video], CATEGORIES[name])
            yield Subject(CATEGORIES[name], clouds[video], shape, len(frames), partial(_sample, frames))


def _rows(path: Path) -> Any:
    return json.loads(gzip.decompress(path.read_bytes()))


def _clouds(folder: Path, name: str) -> dict[str, Path]:
    """By video. The annotations also list videos whose clouds were withheld, or not downloaded."""
    with reading(path := folder / name / "sequence_annotations.jgz"):
        listed = {
            row["sequence_name"]: folder / row["point_cloud"]["path"]
            for row in _rows(path)
            if row["point_cloud"] and (row["viewpoint_quality_score"] or 0) >= _LEAST_CAMERA_QUALITY
        }
    return {video: cloud for video, cloud in listed.items() if cloud.exists()}


def _blanked(folder: Path) -> set[str]:
    """The images that the publishers painted black, as the hidden targets of their challenge."""
    images: set[str] = set()
    for path in (folder / "set_lists").glob("set_lists_*_test*.json"):
        with reading(path):
            images.update(image for _, _, image in json.loads(path.read_bytes())["test"])
    return images


def _shows_object(row: dict[str, Any]) -> bool:
    if not (row["viewpoint"] and row["mask"]):
        return False
    return row["mask"].get("mass") is None or bool(row["mask"]["mass"] >= _LEAST_MASK_PIXELS)


def _annotation(folder: Path, row: dict[str, Any]) -> _Annotation:
    view, size = row["viewpoint"], np.array(row["image"]["size"][::-1])
    # Intrinsics are in halves of the shorter side, or in the older format of each side, from the image's centre.
    units = {"ndc_isotropic": size.min() / 2, "ndc_norm_image_bounds": size / 2}
    unit = units[view.get("intrinsics_format", "ndc_norm_image_bounds")]
    fx, fy = unit * np.array(view["focal_length"])
    cx, cy = (size - 1) / 2 - unit * np.array(view["principal_point"])
    return _Annotation(
        image=folder / row["image"]["path"],
        mask=folder / row["mask"]["path"],
        camera=Camera(fx, fy, cx, cy, *size.tolist()),
        # PyTorch3D multiplies points from the right.
        camera_from_world=_OPTICAL_FROM_CAMERA @ rigid(np.transpose(view["R"]), view["T"]),
    )


def _sample(frames: list[_Annotation], view: int) -> Sample:
    frame = frames[view]
    rgb, mask = read_pixels(frame.image, "RGB"), read_pixels(frame.mask, "L")
    for pixels, path in ((rgb, frame.image), (mask, frame.mask)):
        check_size(pixels, frame.camera.width, frame.camera.height, path)
    return Sample(frame.image, Frame(rgb, frame.camera), box_around(mask, frame.mask), frame.camera_from_world)


def _cloud(path: Path, category: str) -> TrueShape:
    """In the world's axes, and without the stray points that would set its box."""
    with reading(path):
        cloud = cast(trimesh.PointCloud, trimesh.load(path, process=False))
        points = np.random.default_rng(0).permutation(cloud.vertices)[:_CLOUD_POINTS]
        gaps = KDTree(points).query(points, [_STRAY_NEIGHBOURS])[0][:, 0]
        return TrueShape.from_points(category, np.eye(3), points[gaps <= _STRAY_BEYOND * np.median(gaps)])
