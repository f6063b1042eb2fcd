"""Opens the webs that a deformed ellipsoid leaves between legs, arms and spokes."""

import cv2
import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.geometry.mesh import Mesh
from tp2m_ros.geometry.rotations import transformed
from tp2m_ros.perception.objects import Match

# A face goes only if the chance of the object is under this in its cell of the mask and in all those around.
_EMPTY = 0.1
_LEAST_KEPT_SHARE = 0.5


def without_webs(mesh: Mesh, match: Match) -> Mesh:
    """A canonical mesh less the faces through which, or through whose mirror image, the camera sees the background."""
    crop, near = match.silhouette.crop, cv2.dilate(match.silhouette.whole, np.ones((3, 3), np.uint8))

    def is_empty(points: Array) -> Array:
        cells = np.floor((crop.project(transformed(match.camera_from_object, points)) + 1) * len(near) / 2)
        columns, rows = cells.clip(0, len(near) - 1).astype(int).T
        return np.asarray((near[rows, columns] < _EMPTY) & ((cells >= 0) & (cells < len(near))).all(axis=1))

    centres = mesh.vertices[mesh.faces].mean(axis=1)
    kept = ~(is_empty(centres) | is_empty(centres * (1, -1, 1)))
    # A mask that denies most of the mesh is no guide to its gaps.
    return Mesh(mesh.vertices, mesh.faces[kept]) if kept.mean() >= _LEAST_KEPT_SHARE else mesh
