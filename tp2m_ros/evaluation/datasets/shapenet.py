"""3D-R2N2's renders of ShapeNet, with ShapeNetCore v1's models or Pixel2Mesh's points."""

from collections.abc import Collection
from functools import partial
from pathlib import Path

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.errors import InputError
from tp2m_ros.evaluation.datasets import Split
from tp2m_ros.evaluation.datasets.files import box_around, read_mesh, read_pixels, reading
from tp2m_ros.evaluation.datasets.subject import TEST_VIEWS, Sample, Subject
from tp2m_ros.evaluation.datasets.true_shape import TrueShape
from tp2m_ros.geometry.camera import Camera
from tp2m_ros.geometry.rotations import from_viewpoint, rigid, transformed
from tp2m_ros.perception.objects import Frame

# The thirteenth class, rifle, is no category here.
CATEGORIES = {
    "02691156": "airplane",
    "02828884": "bench",
    "02933112": "cabinet",
    "02958343": "car",
    "03001627": "chair",
    "03211117": "display",
    "03636649": "lamp",
    "03691459": "loudspeaker",
    "04256520": "sofa",
    "04379243": "table",
    "04401088": "telephone",
    "04530566": "boat",
}
# Version 1's models face +x, with y up.
_AXES = np.array([[1.0, 0.0, 0.0], [0.0, 0.0, -1.0], [0.0, 1.0, 0.0]])
_RENDERS = ("ShapeNetRendering", "ShapeNetP2M")
_MODELS = "ShapeNetCore.v1"
_TRAINING_SHARE = 0.8
# 3D-R2N2's renderer ignores the field of view that it records, and keeps Blender's 35 mm lens on a 32 mm sensor.
_FOCAL_IN_WIDTHS = 35 / 32
_DISTANCE_UNIT = 1.75


def read(folder: Path, split: Split, categories: Collection[str]) -> list[Subject]:
    """As in 3D-R2N2 and Pixel2Mesh, the last fifth of each class's sorted ids is for testing."""
    renders = next((folder / name for name in _RENDERS if (folder / name).is_dir()), None)
    if renders is None:
        raise InputError(f"{folder} holds neither {' nor '.join(_RENDERS)}. Give the folder above the renders.")
    subjects = []
    for synset, category in CATEGORIES.items():
        if category in categories:
            models = sorted(path.parent for path in (renders / synset).glob("*/rendering"))
            first_test = int(len(models) * _TRAINING_SHARE)
            chosen = models[:first_test] if split == "train" else models[first_test:]
            subjects += [_subject(folder, model, category, split) for model in chosen]
    return subjects


def _subject(folder: Path, model: Path, category: str, split: Split) -> Subject:
    renders = model / "rendering"
    views = len(list(renders.glob("[0-9][0-9].png")))
    if not views:
        raise InputError(f"{renders / '00.png'} is missing.")
    path = _shape_file(folder, model)
    shape = partial(read_mesh, path, category, _AXES) if path.suffix == ".obj" else partial(_cloud, path, category)
    views = views if split == "train" else min(views, TEST_VIEWS)
    return Subject(category, path, shape, views, partial(_sample, renders))


def _shape_file(folder: Path, model: Path) -> Path:
    mesh = folder / _MODELS / model.parent.name / model.name / "model.obj"
    beside = (model / name for name in ("model.obj", "model_normal.xyz", "model.xyz", "rendering/00.xyz"))
    if found := next((path for path in (mesh, *beside) if path.exists()), None):
        return found
    if (pickled := model / "rendering" / "00.dat").exists():
        raise InputError(
            f"{pickled} is a pickle, which could run any code, so it is never opened. Unpack ShapeNetCore v1 as "
            f"{folder / _MODELS}, or save each model's points as text in rendering/00.xyz."
        )
    raise InputError(f"{mesh} is missing, and {model} holds no model.xyz. The renders fit ShapeNetCore v1, not v2.")


def _cloud(path: Path, category: str) -> TrueShape:
    """Pixel2Mesh's scripts write a model's own points, and copies of them in each view's camera frame."""
    file_from_stored = np.eye(4)
    if path.stem == "00":
        # That frame has y up and z backwards, and the unit of the recorded distances.
        file_from_stored = np.linalg.inv(_camera_from_file(path.parent, 0)) @ np.diag([1, -1, -1, 1])
        file_from_stored[:3, :3] *= _DISTANCE_UNIT
    with reading(path):
        rows = np.loadtxt(path, ndmin=2)
        if rows.shape[1] not in (3, 6):
            raise ValueError("each line must hold a point, or a point and its normal")
        turn = file_from_stored[:3, :3] / np.linalg.norm(file_from_stored[:3, 0])
        normals = rows[:, 3:] @ turn.T if rows.shape[1] == 6 else None
        return TrueShape.from_points(category, _AXES, transformed(file_from_stored, rows[:, :3]), normals=normals)


def _camera_from_file(renders: Path, view: int) -> Array:
    with reading(path := renders / "rendering_metadata.txt"):
        # The angle within the image's plane is always 0.
        azimuth, elevation, _, distance, _ = map(float, path.read_text().splitlines()[view].split())
    # Azimuth runs from +x to +z, which is the object's right.
    rotation = from_viewpoint(-np.radians(azimuth), np.radians(elevation), 0) @ _AXES
    return rigid(rotation, (0, 0, distance * _DISTANCE_UNIT))


def _sample(renders: Path, view: int) -> Sample:
    """On white, as Pixel2Mesh has them."""
    path = renders / f"{view:02d}.png"
    rgba = read_pixels(path, "RGBA")
    mask, cover = rgba[..., 3].copy(), rgba[..., 3:] / np.float32(255)
    rgb = (cover * rgba[..., :3] + (1 - cover) * 255).round().astype(np.uint8)
    height, width = mask.shape
    frame = Frame(rgb, Camera.from_focal_length(_FOCAL_IN_WIDTHS * width, width, height))
    return Sample(path, frame, box_around(mask, path), _camera_from_file(renders, view), mask=mask)
