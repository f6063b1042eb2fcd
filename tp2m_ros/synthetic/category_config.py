"""What a user may say about a new category and its mesh files."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.errors import InputError
from tp2m_ros.settings import Settings, setting
from tp2m_ros.synthetic.shape import Symmetry

METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048}
_AXES = {sign + name: np.eye(3)[index] * int(f"{sign}1") for sign in ("", "-") for index, name in enumerate("xyz")}


@dataclass(frozen=True)
class MeshConventions(Settings):
    units: str = setting("m", "The files' unit of length.", choices=tuple(METRES))
    up: str = setting("auto", "The files' axis that points up; auto is y for GLB, else z.", choices=("auto", *_AXES))
    front: str = setting(
        "auto",
        "The files' axis that the object faces along, such as --front=-y; auto is z where y is up, else x.",
        choices=("auto", *_AXES),
    )

    def in_object_frame(self, points: Array, path: Path) -> Array:
        """(N, 3) points of that file, in metres with x front, y left and z up."""
        up = self.up if self.up != "auto" else "y" if path.suffix.lower() == ".glb" else "z"
        front = self.front if self.front != "auto" else "z" if up.endswith("y") else "x"
        if _AXES[up] @ _AXES[front]:
            raise InputError(f"{path}: up is {up} and front is {front}. Give --up and --front two different axes.")
        object_from_file = np.array([_AXES[front], np.cross(_AXES[up], _AXES[front]), _AXES[up]])
        return np.asarray(METRES[self.units] * points @ object_from_file.T)


@dataclass(frozen=True)
class CategoryConfig(MeshConventions):
    keypoints: str = setting("", "A YAML file of your own keypoints and edges; empty to have them found.")
    symmetry: str = setting(
        "auto",
        "The turns about the up axis that leave it looking the same; auto goes by each mesh's shape, not its colours.",
        choices=("auto", *(symmetry.name.lower() for symmetry in Symmetry)),
    )
    on_floor: bool = setting(True, "Whether it stands on the floor, so that the ground plane may give its scale.")
    held_out: float = setting(0.25, "The share of the meshes, rounded down, that is set aside for scoring.", (0, 0.9))
