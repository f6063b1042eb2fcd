"""PASCAL3D+ 1.1: photos from VOC 2012 and ImageNet, with viewpoints, keypoints and a few CAD models a class."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy.io import loadmat
from tqdm import tqdm

from tp2m_ros.arrays import Array
from tp2m_ros.errors import InputError
from tp2m_ros.evaluation.datasets import Split
from tp2m_ros.evaluation.datasets.files import read_pixels, reading
from tp2m_ros.evaluation.datasets.subject import Sample, Subject
from tp2m_ros.evaluation.datasets.true_shape import TrueShape
from tp2m_ros.geometry.camera import Camera
from tp2m_ros.geometry.rotations import about_axis, rigid, transformed
from tp2m_ros.perception.objects import Frame
from tp2m_ros.synthetic.shape import Symmetry

CATEGORIES = {"aeroplane": "airplane", "diningtable": "table", "tvmonitor": "display"} | {
    name: name for name in ("bicycle", "boat", "bottle", "bus", "car", "chair", "motorbike", "sofa", "train")
}
# The CAD models face -y, with z up.
_AXES = np.array([[0.0, -1.0, 0.0], [1.0, 0.0, 0.0], [0.0, 0.0, 1.0]])
_VOC_SETS = Path("PASCAL/VOCdevkit/VOC2012/ImageSets/Main")
_VISIBLE = 1
_FIRST_PIXEL = 1  # MATLAB's
_ROUND_TABLE_KEYPOINT = "top_up"


@dataclass(frozen=True)
class _Annotation:
    image: Path
    box_xyxy: Array
    intrinsics: tuple[float, float, float, float]
    camera_from_cad: Array
    clean: bool
    keypoints: dict[str, Array]

    def sample(self, _view: int) -> Sample:
        rgb = read_pixels(self.image, "RGB")
        frame = Frame(rgb, Camera(*self.intrinsics, rgb.shape[1], rgb.shape[0]))
        return Sample(self.image, frame, self.box_xyxy, self.camera_from_cad, self.clean, keypoints=self.keypoints)


def read(folder: Path, split: Split, categories: Collection[str]) -> list[Subject]:
    """Tests on VOC's validation set, and trains on its training set and all of ImageNet's photos."""
    if not (folder / "Annotations").is_dir():
        raise InputError(f"{folder / 'Annotations'} is missing. Give the folder PASCAL3D+_release1.1.")
    names = [name for name, category in CATEGORIES.items() if category in categories]
    photos = [(name, image) for name in names for image in _images(folder, name, split)]
    bar = tqdm(photos, "Reading PASCAL3D+", mininterval=2)
    return [subject for name, image in bar for subject in _subjects(folder, name, image)]


def _images(folder: Path, name: str, split: Split) -> Iterator[Path]:
    """A user may have unpacked only some classes."""
    if (folder / "Annotations" / f"{name}_pascal").is_dir():
        # Each line says whether the photo holds the class: 1, -1, or 0 for only difficult objects.
        listed = _lines(folder / _VOC_SETS / f"{name}_{'train' if split == 'train' else 'val'}.txt")
        yield from (folder / "Images" / f"{name}_pascal" / f"{line[0]}.jpg" for line in listed if line[-1] == "1")
    if split == "train" and (folder / "Annotations" / f"{name}_imagenet").is_dir():
        for part in ("train", "val"):
            listed = _lines(folder / "Image_sets" / f"{name}_imagenet_{part}.txt")
            yield from (folder / "Images" / f"{name}_imagenet" / f"{line[0]}.JPEG" for line in listed)


def _lines(path: Path) -> list[list[str]]:
    with reading(path):
        return [line.split() for line in path.read_text("utf-8-sig").splitlines() if line.strip()]


def _subjects(folder: Path, name: str, image: Path) -> Iterator[Subject]:
    path, cad = folder / "Annotations" / image.parent.name / f"{image.stem}.mat", folder / "CAD" / f"{name}.mat"
    with reading(path):
        for record in _listed(loadmat(path, simplify_cells=True)["record"]["objects"]):
            if record["class"] == name and not _flag(record, "difficult") and _has_fine_viewpoint(record):
                shape = partial(_cad_model, cad, name, int(record["cad_index"]))
                yield Subject(CATEGORIES[name], cad, shape, 1, _annotation(record, image).sample)


def _listed(structs: Any) -> list[dict[str, Any]]:
    """MATLAB does not tell one struct from a list of one."""
    return [structs] if isinstance(structs, dict) else list(structs)


def _flag(record: dict[str, Any], name: str) -> bool:
    return bool(np.any(record.get(name, 0)))


def _has_fine_viewpoint(record: dict[str, Any]) -> bool:
    """An object with too few keypoints has only coarse angles, and a distance of 0."""
    return isinstance(record.get("viewpoint"), dict) and _flag(record["viewpoint"], "distance")


def _annotation(record: dict[str, Any], image: Path) -> _Annotation:
    view = record["viewpoint"]
    azimuth, elevation, roll = np.radians([float(view[name]) for name in ("azimuth", "elevation", "theta")])
    # The data set's camera has y up and looks along -z at the model's origin, which appears at (px, py).
    rotation = np.diag([1, -1, -1]) @ about_axis(2, roll) @ about_axis(0, elevation - np.pi / 2)
    focal = float(view["focal"]) * float(view["viewport"])
    anchors = record["anchors"] if isinstance(record.get("anchors"), dict) else {}
    return _Annotation(
        image=image,
        box_xyxy=np.array(record["bbox"], float).reshape(4) - _FIRST_PIXEL,
        intrinsics=(focal, focal, float(view["px"]) - _FIRST_PIXEL, float(view["py"]) - _FIRST_PIXEL),
        camera_from_cad=rigid(rotation @ about_axis(2, -azimuth), (0, 0, float(view["distance"]))),
        clean=not (_flag(record, "truncated") or _flag(record, "occluded")),
        keypoints={
            name: np.array(anchor["location"], float) - _FIRST_PIXEL
            for name, anchor in anchors.items()
            if np.size(anchor["location"]) == 2 and anchor["status"] == _VISIBLE
        },
    )


def _cad_model(path: Path, name: str, number: int) -> TrueShape:
    models = _cad_models(path, name)
    if not 1 <= number <= len(models):
        raise InputError(f"{path} has {len(models)} models, but an annotation names number {number}.")
    return models[number - 1]


@cache
def _cad_models(path: Path, name: str) -> list[TrueShape]:
    with reading(path):
        return [_shape(cad, CATEGORIES[name]) for cad in _listed(loadmat(path, simplify_cells=True)[name])]


def _shape(cad: dict[str, Any], category: str) -> TrueShape:
    shape = TrueShape.from_points(category, _AXES, cad["vertices"], cad["faces"].astype(np.int32) - 1)
    # A keypoint that this model lacks is empty.
    anchors = {name: transformed(shape.canonical_from_file, cad[name]) for name in cad["pnames"] if np.size(cad[name])}
    symmetry = Symmetry.ROUND if _ROUND_TABLE_KEYPOINT in anchors else shape.symmetry
    return replace(shape, keypoints=anchors, symmetry=symmetry)
