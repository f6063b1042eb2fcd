"""Pix3D: photos of furniture, each with its own model, pose and mask."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.errors import InputError
from tp2m_ros.evaluation.datasets import Split
from tp2m_ros.evaluation.datasets.files import check_size, read_mesh, read_pixels, reading
from tp2m_ros.evaluation.datasets.subject import Sample, Subject
from tp2m_ros.geometry.camera import Camera
from tp2m_ros.geometry.rotations import rigid
from tp2m_ros.io.images import read_photo
from tp2m_ros.perception.objects import Frame

CATEGORIES = {"chair": "chair", "sofa": "sofa", "table": "table", "desk": "table", "wardrobe": "cabinet"}
# The models face -z, with y up.
_AXES = np.array([[0.0, 0.0, -1.0], [-1.0, 0.0, 0.0], [0.0, 1.0, 0.0]])
# Its camera has x left and y up.
_OPTICAL_FROM_CAMERA = np.diag([-1.0, -1.0, 1.0, 1.0])
_SENSOR_WIDTH_MM = 32
# Mesh R-CNN leaves these out too: they differ from their masks.
_FAULTY = ("img/table/0045.png", "img/table/1749.jpg")


@dataclass(frozen=True)
class _Annotation:
    image: Path
    mask: Path | None
    camera: Camera
    box_xyxy: Array
    camera_from_model: Array
    clean: bool


def read(folder: Path, split: Split, categories: Collection[str]) -> list[Subject]:
    listed = _split_images(folder, split)
    by_model: dict[tuple[str, Path], list[_Annotation]] = {}
    with reading(path := folder / "pix3d.json"):
        for row in json.loads(path.read_bytes()):
            category = CATEGORIES.get(row["category"], "")
            if category in categories and row["img"] not in _FAULTY and (listed is None or row["img"] in listed):
                by_model.setdefault((category, folder / row["model"]), []).append(_annotation(folder, row, split))
    return [
        Subject(category, model, partial(read_mesh, model, category, _AXES), len(photos), partial(_sample, photos))
        for (category, model), photos in by_model.items()
    ]


def _split_images(folder: Path, split: Split) -> set[str] | None:
    """Pix3D is all for testing, unless Mesh R-CNN's split S2 is there, whose halves share no model."""
    training = folder / "pix3d_s2_train.json"
    if training.exists():
        with reading(path := folder / f"pix3d_s2_{split}.json"):
            return {image["file_name"] for image in json.loads(path.read_bytes())["images"]}
    if split == "train":
        raise InputError(f"Pix3D has no training split of its own, and Mesh R-CNN's {training} is missing.")
    return None


def _annotation(folder: Path, row: dict[str, Any], split: Split) -> _Annotation:
    width, height = row["img_size"]
    return _Annotation(
        image=folder / row["img"],
        mask=folder / row["mask"] if split == "train" else None,
        camera=Camera.from_focal_length(row["focal_length"] * width / _SENSOR_WIDTH_MM, width, height),
        box_xyxy=np.array(row["bbox"], float).reshape(4) - 0.5,
        camera_from_model=_OPTICAL_FROM_CAMERA @ rigid(row["rot_mat"], row["trans_mat"]),
        clean=not (row["truncated"] or row["occluded"] or row["slightly_occluded"]),
    )


def _sample(photos: list[_Annotation], view: int) -> Sample:
    photo, mask = photos[view], None
    rgb, size = read_photo(photo.image), (photo.camera.width, photo.camera.height)
    check_size(rgb, *size, photo.image)
    if photo.mask:
        mask = read_pixels(photo.mask, "L")
        check_size(mask, *size, photo.mask)
    return Sample(photo.image, Frame(rgb, photo.camera), photo.box_xyxy, photo.camera_from_model, photo.clean, mask)
