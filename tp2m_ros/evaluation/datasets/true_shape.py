"""A data set's mesh or point cloud, in canonical space."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import torch
from scipy.spatial import KDTree

from tp2m_ros.arrays import Array
from tp2m_ros.geometry.rotations import about_axis, rigid, transformed
from tp2m_ros.synthetic.shape import Symmetry
from tp2m_ros.synthetic.surface import outer_surface

_SQUARE_WITHIN = 1.15
_NORMAL_NEIGHBOURS = 10


@dataclass(frozen=True)
class TrueShape:
    """x front, y left and z up, centred on its box and divided by the box's diagonal."""

    points: Array
    """(N, 3) float32: a mesh's vertices, or a cloud."""
    extents: Array
    symmetry: int
    canonical_from_file: Array
    """(4, 4): a turn, a shift and a scale."""
    faces: Array | None = None
    normals: Array | None = None
    """(N, 3) unsigned, of a cloud."""
    keypoints: Mapping[str, Array] = field(default_factory=dict)

    @classmethod
    def from_points(
        cls, category: str, axes: Array, points: Array, faces: Array | None = None, normals: Array | None = None
    ) -> "TrueShape":
        """From (N, 3) points in the file's frame, in which the rows of `axes` point to the front, the left and up."""
        if not (len(points) and np.isfinite(points).all() and np.ptp(points, axis=0).any()):
            raise ValueError("it holds no surface")
        used = points if faces is None else points[np.unique(faces)]
        length, width, _ = np.ptp(used @ axes.T, axis=0)
        if category == "table" and length > _SQUARE_WITHIN * width:
            axes = about_axis(2, np.pi / 2) @ axes  # A table's front is one of its long sides.
        low, high = (used @ axes.T).min(axis=0), (used @ axes.T).max(axis=0)
        diagonal = np.linalg.norm(high - low)
        canonical_from_file = rigid(axes / diagonal, -(low + high) / 2 / diagonal)
        return cls(
            points=transformed(canonical_from_file, points).astype(np.float32),
            extents=(high - low) / diagonal,
            symmetry=_usual_symmetry(category, square=max(length, width) < _SQUARE_WITHIN * min(length, width)),
            canonical_from_file=canonical_from_file,
            faces=faces,
            normals=None if normals is None else (normals @ axes.T).astype(np.float32),
        )

    def pose(self, camera_from_file: Array) -> Array:
        """(4, 4) rigid camera from object, in diagonals of the box."""
        scaled = camera_from_file @ np.linalg.inv(self.canonical_from_file)
        scaled[:3] /= np.linalg.norm(scaled[:3, 0])
        return np.asarray(scaled)

    def surface(self, count: int) -> "TrueShape":
        """As a cloud of `count` points with normals. Of a mesh, only what can be seen from outside is kept."""
        if self.faces is not None:
            corners = torch.from_numpy(self.points[self.faces])
            points, normals = outer_surface(corners, torch.zeros(len(corners), dtype=torch.long), 1, count)
            return replace(self, points=points[0].numpy(), normals=normals[0].numpy(), faces=None)
        rows = np.resize(np.random.default_rng(0).permutation(len(self.points)), count)
        found = _normals_at(self.points[rows], self.points) if self.normals is None else self.normals[rows]
        return replace(self, points=self.points[rows], normals=found)


def _usual_symmetry(category: str, square: bool) -> Symmetry:
    """No data set labels symmetry, so it is judged from the category and from whether the box is square from above."""
    if category == "bottle" or (category == "lamp" and square):
        return Symmetry.ROUND
    if category == "table":
        return Symmetry.QUARTER_TURN if square else Symmetry.HALF_TURN
    return Symmetry.HALF_TURN if category == "train" else Symmetry.NONE


def _normals_at(queries: Array, cloud: Array) -> Array:
    """The direction in which the cloud spreads least around each query."""
    near = cloud[KDTree(cloud).query(queries, min(_NORMAL_NEIGHBOURS, len(cloud)))[1]]
    near -= near.mean(axis=1, keepdims=True)
    return np.asarray(np.linalg.eigh(near.swapaxes(1, 2) @ near)[1][..., 0])
