"""Readers for the papers' data, as their publishers lay them out. `docs/datasets.md` describes each."""

from collections.abc import Collection
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from tp2m_ros.errors import InputError

if TYPE_CHECKING:
    from tp2m_ros.evaluation.datasets.subject import Subject

Split = Literal["train", "test"]


@dataclass(frozen=True)
class DataSet:
    """What one data set's labels are good for. Its reader is the module of the same name."""

    name: str
    title: str
    trains: Literal["keypoints", "meshes"] | None
    lacks: str
    """Why it trains nothing else."""
    calibrated: bool = True
    """False if each object has a camera of its own, which was made up to look straight at it."""
    true_shapes: bool = True
    """False if a few shapes stand in for all the objects."""
    aligned: bool = True
    """False if the shapes' axes say nothing of front and up."""

    def check_trains_anything(self) -> None:
        if self.trains is None:
            raise InputError(f"{self.title} lacks {self.lacks}, so it is for evaluation only.")

    def subjects(self, folder: Path, split: Split, categories: Collection[str]) -> "list[Subject]":
        """Its objects of these categories. Their images and shapes are read only when asked for."""
        if not folder.is_dir():
            raise InputError(f"{folder} is not a folder.")
        subjects: list[Subject] = import_module(f"{__name__}.{self.name}").read(folder, split, categories)
        if not subjects:
            raise InputError(
                f"{folder} holds no {self.title} object to {split} on in the model's categories: "
                f"{', '.join(categories)}."
            )
        return subjects


DATASETS = {
    each.name: each
    for each in (
        DataSet("pascal3d", "PASCAL3D+", "keypoints", "the objects' own shapes", calibrated=False, true_shapes=False),
        DataSet("shapenet", "ShapeNet", "meshes", "keypoints"),
        DataSet("pix3d", "Pix3D", "meshes", "the wireframes' keypoints"),
        DataSet("co3d", "CO3D", None, "the objects' fronts", aligned=False),
    )
}
