"""Training crops from the papers' data sets, prepared by other processes while the networks learn."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from safetensors.numpy import load_file, save_file
from torch import Tensor
from torch.nn.functional import normalize
from torch.utils.data import DataLoader, Dataset

from tp2m_ros.arrays import Array
from tp2m_ros.errors import InputError
from tp2m_ros.evaluation.datasets import DATASETS, DataSet
from tp2m_ros.evaluation.datasets.faults import Faults
from tp2m_ros.evaluation.datasets.files import reading
from tp2m_ros.evaluation.datasets.subject import Subject
from tp2m_ros.evaluation.datasets.true_shape import TrueShape
from tp2m_ros.files import write_whole
from tp2m_ros.paths import cache_folder
from tp2m_ros.settings import refuse_unknown
from tp2m_ros.synthetic.renderer import Renders
from tp2m_ros.synthetic.scene import View, tensor
from tp2m_ros.training.labelled_crops import LabelledCrop, labelled_crop
from tp2m_ros.training.mesh_loss import TRUTH_POINTS
from tp2m_ros.training.sources import KEYPOINT_FRAMING, MESH_FRAMING

_SURFACE_FORMAT = 1
_KEPT = {"points": "f2", "normals": "f2", "extents": "f8", "symmetry": "i8", "canonical_from_file": "f8"}
_MOST_WORKERS = 12
_CHUNK, _CHUNKS_AHEAD = 16, 4


@dataclass(frozen=True)
class _Fault:
    """Sent back as a value: a DataLoader would bury an exception's message in a traceback."""

    subject: int
    message: str


class _Crops(Dataset[LabelledCrop | _Fault]):
    def __init__(self, subjects: Sequence[Subject], categories: Sequence[str], for_meshes: bool) -> None:
        self._subjects, self._categories, self._for_meshes = subjects, list(categories), for_meshes

    def __getitem__(self, draw: tuple[int, int, int]) -> LabelledCrop | _Fault:
        index, view, seed = draw
        subject = self._subjects[index]
        try:
            shape = _kept_surface(subject) if self._for_meshes else subject.shape()
            sample = subject.sample(view)
            framing = MESH_FRAMING if self._for_meshes else KEYPOINT_FRAMING
            category = self._categories.index(subject.category)
            return labelled_crop(sample, shape, category, framing, np.random.default_rng(seed))
        except InputError as error:
            return _Fault(index, str(error))


class RecordedSource:
    """A `Source` that serves every image of a training split once an epoch, in a new order each time."""

    def __init__(
        self,
        dataset: DataSet,
        subjects: Sequence[Subject],
        categories: Sequence[str],
        device: torch.device,
        seed: int,
        workers: int,
    ) -> None:
        self.dataset, self._device = dataset, device
        self._views = np.array([subject.views for subject in subjects])
        loader = DataLoader(
            _Crops(subjects, categories, dataset.trains == "meshes"),
            _CHUNK,
            sampler=_draws(self._views, np.random.default_rng(seed)),
            num_workers=workers,
            collate_fn=list,
            worker_init_fn=_single_threaded,
            prefetch_factor=_CHUNKS_AHEAD if workers else None,
        )
        self._crops = _sound(loader, Faults(len(subjects)))

    def __len__(self) -> int:
        """The images in an epoch."""
        return int(self._views.sum())

    def for_keypoints(self, batch: int) -> Renders:
        check_trains(self.dataset, "keypoints")
        return self._renders(list(islice(self._crops, batch)))

    def for_meshes(self, batch: int) -> tuple[Renders, Tensor, Tensor]:
        check_trains(self.dataset, "meshes")
        crops = list(islice(self._crops, batch))
        surface = self._stacked(crops, "surface").float()
        return self._renders(crops), surface[..., :3], normalize(surface[..., 3:], dim=2)

    def _stacked(self, crops: Sequence[LabelledCrop], name: str) -> Tensor:
        return torch.as_tensor(np.stack([getattr(crop, name) for crop in crops]), device=self._device)

    def _renders(self, crops: Sequence[LabelledCrop]) -> Renders:
        def floats(name: str) -> Tensor:
            return self._stacked(crops, name).float()

        keypoints = np.full((len(crops), max(1, *(len(crop.keypoints) for crop in crops)), 3), np.nan)
        for row, crop in zip(keypoints, crops, strict=True):
            row[: len(crop.keypoints)] = crop.keypoints
        return Renders(
            images=self._stacked(crops, "image"),
            half_box=floats("half_box"),
            view=View(floats("crop_from_object"), floats("eye"), floats("focal")),
            category=self._stacked(crops, "category"),
            symmetry=self._stacked(crops, "symmetry"),
            extents=floats("extents"),
            visible=floats("visible"),
            whole=floats("whole"),
            coordinates=floats("coordinates"),
            keypoints=tensor(keypoints, self._device),
            keypoints_seen=torch.as_tensor(np.isfinite(keypoints[..., 0]), device=self._device),
        )


def open_source(
    name: str, folder: Path, categories: Sequence[str], device: torch.device, seed: int, workers: int | None = None
) -> RecordedSource:
    """`categories` are the model's names, in its order. By default every core but one prepares crops."""
    refuse_unknown([name], DATASETS, "data set")
    dataset = DATASETS[name]
    dataset.check_trains_anything()
    if workers is None:
        workers = min(len(os.sched_getaffinity(0)) - 1, _MOST_WORKERS)
    return RecordedSource(dataset, dataset.subjects(folder, "train", categories), categories, device, seed, workers)


def check_trains(dataset: DataSet, network: str) -> None:
    """Refuses a network, "keypoints" or "meshes", for which this data set has no labels."""
    if dataset.trains != network:
        raise InputError(f"{dataset.title} lacks {dataset.lacks}, so it cannot train the network for {network}.")


def _draws(views: Array, rng: np.random.Generator) -> Iterator[tuple[int, int, int]]:
    """Without end: a subject, one of its views, and a seed for the crop."""
    subjects, first = np.repeat(np.arange(len(views)), views), views.cumsum() - views
    while True:
        for image in rng.permutation(len(subjects)):
            yield int(subjects[image]), int(image - first[subjects[image]]), int(rng.integers(1 << 62))


def _single_threaded(_worker: int) -> None:
    cv2.setNumThreads(0)


def _sound(loader: DataLoader[LabelledCrop | _Fault], faults: Faults) -> Iterator[LabelledCrop]:
    for crop in chain.from_iterable(loader):
        if isinstance(crop, _Fault):
            faults.note(crop.subject, crop.message)
        else:
            yield crop


def _kept_surface(subject: Subject) -> TrueShape:
    """Reading and sampling a mesh takes far longer than making a crop, so the points are kept on disk."""
    with reading(file := subject.shape_file):
        key = (_SURFACE_FORMAT, TRUTH_POINTS, subject.category, file.resolve(), file.stat().st_mtime_ns)
    path = cache_folder() / "surfaces" / f"{hashlib.sha256(repr(key).encode()).hexdigest()}.safetensors"
    if not path.exists():
        cloud = subject.shape().surface(TRUTH_POINTS)
        with write_whole(path) as draft:
            save_file({name: np.array(getattr(cloud, name), kind, order="C") for name, kind in _KEPT.items()}, draft)
    kept: dict[str, Any] = load_file(path)
    return TrueShape(symmetry=int(kept.pop("symmetry")), **kept)
