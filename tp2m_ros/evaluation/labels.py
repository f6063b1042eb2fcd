"""Labelled photos: a folder with `objects.jsonl`, whose format `docs/accuracy.md` gives."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.errors import InputError
from tp2m_ros.geometry.camera import Camera
from tp2m_ros.io.images import read_photo
from tp2m_ros.perception.objects import Detection, Frame

LABELS = "objects.jsonl"
T = TypeVar("T")


@dataclass(frozen=True)
class Label:
    detection: Detection
    source: str
    rotation: Array
    """(3, 3) camera from object."""
    relative_to_ray: bool
    """The rotation's z axis is the ray through the box's centre, not the optical axis."""
    position: Array | None
    yaw_ambiguity_deg: float
    clean: bool
    """Neither occluded nor truncated."""
    keypoints: dict[str, Array]

    @classmethod
    def from_row(cls, row: dict[str, Any]) -> "Label":
        x0, y0, x1, y1 = (float(value) for value in row["box_xyxy"])
        return cls(
            detection=Detection(row["category"], (x0, y0, x1, y1)),
            source=str(row.get("source", "")),
            rotation=np.array(row["R"], float).reshape(3, 3),
            relative_to_ray=bool(row.get("R_is_relative_to_ray")),
            position=np.array(row["t"], float).reshape(3) if row.get("t") else None,
            yaw_ambiguity_deg=float(row.get("yaw_ambiguity_deg") or 0),
            clean=not (row.get("truncated") or row.get("occluded")),
            keypoints={name: np.array(xy, float).reshape(2) for name, xy in (row.get("keypoints") or {}).items()},
        )


@dataclass(frozen=True)
class LabelledPhoto:
    path: Path
    matrix: Array | None
    labels: tuple[Label, ...]

    def frame(self) -> Frame:
        rgb = read_photo(self.path)
        size = rgb.shape[1], rgb.shape[0]
        return Frame(rgb, Camera.assumed(*size) if self.matrix is None else Camera.from_matrix(self.matrix, *size))


def read_labelled_photos(folder: Path) -> list[LabelledPhoto]:
    path = folder / LABELS
    if not path.is_file():
        raise InputError(f"{folder} has no {LABELS} of labels. For one of the papers' data sets, give --dataset.")
    labels, matrices = defaultdict(list), {}
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
            image = folder / row["image"]
            labels[image].append(Label.from_row(row))
            matrices[image] = np.array(row["K"], float) if row.get("K") else None
        except KeyError as error:
            raise InputError(f"{path}, line {number}: there is no {error}.") from error
        except (ValueError, TypeError, AttributeError) as error:
            raise InputError(f"{path}, line {number}: {error}") from error
    if not labels:
        raise InputError(f"{path} lists no objects.")
    return [LabelledPhoto(image, matrices[image], tuple(found)) for image, found in labels.items()]


def evenly(items: Sequence[T], limit: int | None) -> Sequence[T]:
    """At most `limit` of them, spread over the whole list: neighbours in a data set tend to be alike."""
    count = min(limit or len(items), len(items))
    return [items[index * len(items) // count] for index in range(count)]
