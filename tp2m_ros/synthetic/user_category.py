"""A category and its training shapes, from a folder of meshes."""

import hashlib
import logging
import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.categories import Category
from tp2m_ros.errors import InputError
from tp2m_ros.geometry.wireframe import WireframeModel
from tp2m_ros.synthetic.category_config import CategoryConfig
from tp2m_ros.synthetic.shape import Shape, Symmetry
from tp2m_ros.synthetic.sheets import axes_sheet
from tp2m_ros.synthetic.traits import Outline, corner_skeleton
from tp2m_ros.synthetic.user_keypoints import read_skeleton
from tp2m_ros.synthetic.user_meshes import read_meshes

logger = logging.getLogger(__name__)

# A few meshes understate how much a category varies.
_LEAST_SIZE_SPREAD = 0.05
_STRETCH, _STRETCHED_COPIES = 0.08, 50


@dataclass(frozen=True)
class UserCategory:
    category: Category
    training: tuple[Shape, ...]
    held_out: tuple[Shape, ...]

    @classmethod
    def from_folder(cls, name: str, folder: Path, config: CategoryConfig) -> "UserCategory":
        solids = read_meshes(folder, config)
        outlines = [Outline(solid) for solid in solids.values()]
        for mesh, outline in zip(solids, outlines, strict=True):
            _check_outline(folder / mesh, outline)
        path = Path(config.keypoints).expanduser()
        skeleton = read_skeleton(path, solids, config) if config.keypoints else corner_skeleton(outlines)
        symmetries = [
            o.symmetry() if config.symmetry == "auto" else Symmetry[config.symmetry.upper()] for o in outlines
        ]
        shapes = [
            Shape(name, solid, keypoints, symmetry, name=mesh)
            for (mesh, solid), keypoints, symmetry in zip(solids.items(), skeleton.keypoints, symmetries, strict=True)
        ]
        # In alphabetical order, near-identical meshes would be set aside together.
        aside = sorted(solids, key=lambda mesh: hashlib.sha256(os.fsencode(mesh)).digest())
        aside = aside[: int(config.held_out * len(shapes))]
        training = tuple(shape for shape in shapes if shape.name not in aside)
        sizes = np.log([np.ptp(shape.solid.vertices, axis=0) for shape in training])
        category = Category(
            name=name,
            size_m=tuple(np.exp(sizes.mean(axis=0)).tolist()),
            size_spread=tuple(np.maximum(sizes.std(axis=0), _LEAST_SIZE_SPREAD).tolist()),
            on_floor=config.on_floor,
            # A name cannot hold a space, as COCO's "potted plant" does.
            labels=(name.replace("_", " "),) if "_" in name else (),
            keypoints=skeleton.names,
            edges=skeleton.edges,
        )
        return cls(category, training, tuple(shape for shape in shapes if shape.name in aside))

    def sheet(self) -> Array:
        notes = [""] * len(self.training) + [", set aside"] * len(self.held_out)
        return axes_sheet([*self.training, *self.held_out], self.category.edges, notes)

    def wireframe(self) -> WireframeModel:
        """Fitted to stretched copies, so that even one mesh gives a wireframe that can deform."""
        low, high = (np.array([end(s.solid.vertices, axis=0) for s in self.training]) for end in (np.min, np.max))
        centred = np.array([shape.keypoints for shape in self.training]) - (low + high)[:, None] / 2
        stretch = np.random.default_rng(0).lognormal(0, _STRETCH, (_STRETCHED_COPIES, len(low), 3))
        stretch /= np.linalg.norm(stretch * (high - low), axis=2, keepdims=True)
        return WireframeModel.fit(np.concatenate(centred * stretch[:, :, None]), np.concatenate(stretch * (high - low)))


def _check_outline(path: Path, outline: Outline) -> None:
    if outline.is_blank:
        raise InputError(f"{path} is empty to a camera: its triangles are too thin or too small to be seen.")
    if outline.stands_sideways():
        logger.warning(
            "%s seems to stand sideways: its front mirrors its back, but its left does not mirror its right. "
            "Training mirrors left and right, so it could not tell this front from this back. Check the axes.",
            path,
        )
