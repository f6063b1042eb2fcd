"""Fits a solid to a budget of faces."""

import fast_simplification
import numpy as np
import torch
from trimesh.creation import icosphere
from trimesh.geometry import align_vectors, faces_to_edges
from trimesh.graph import connected_component_labels

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.raster import rasterize
from tp2m_ros.synthetic.shape import Solid

_WELD = 1e-5
"""Vertices this close, in box diagonals, are one."""
_MATERIAL_SPACING = 4.0
_VIEW_SIZE = 192
_FIRST_CELL, _CELL_GROWTH = 1e-3, 1.25


def decimate(solid: Solid, budget: int) -> Solid:
    """At most `budget` faces, with no new holes. Pieces that cannot be seen from outside go first."""
    solid = _clustered(solid, _WELD)
    if len(solid.faces) <= budget:
        return solid
    piece = connected_component_labels(faces_to_edges(solid.faces), len(solid.vertices))[solid.faces[:, 0]]
    solid = _only(solid, np.isin(piece, piece[seen_faces(solid)]))
    result, cell = _collapsed(solid, budget), _FIRST_CELL
    while len(result.faces) > budget:
        # Borders are what is left, and only moving both their sides together shortens them without a tear.
        result, cell = _collapsed(_clustered(solid, cell), budget), cell * _CELL_GROWTH
    return result


def seen_faces(solid: Solid) -> Array:
    """Indices of the faces that cover a pixel in any of 42 views from all round."""
    unit = (solid.vertices - _bounds(solid).mean(axis=0)) / _diagonal(solid)
    seen = []
    for direction in icosphere(subdivisions=1).vertices:
        screen = unit @ align_vectors(direction, (0, 0, 1))[:3, :3].T * 2 + (0, 0, 2)
        corners = torch.from_numpy(screen.astype(np.float32)[solid.faces])
        seen.append(rasterize(corners, torch.zeros(len(corners), dtype=torch.long), 1, _VIEW_SIZE)[0].numpy())
    return np.setdiff1d(seen, [-1])


def _bounds(solid: Solid) -> Array:
    return np.stack([solid.vertices.min(axis=0), solid.vertices.max(axis=0)])


def _diagonal(solid: Solid) -> float:
    return float(np.linalg.norm(np.ptp(solid.vertices, axis=0)))


def _only(solid: Solid, keep: Array) -> Solid:
    used, faces = np.unique(solid.faces[keep], return_inverse=True)
    faces = faces.reshape(-1, 3).astype(np.int32)
    return Solid(solid.vertices[used].astype(np.float32), faces, solid.face_materials[keep], solid.materials)


def _labels(rows: Array) -> Array:
    """The same number, counting from 0, for equal rows of small non-negative integers."""
    keys = np.ravel_multi_index(tuple(rows.T), rows.max(axis=0) + 1)
    return np.unique(keys, return_inverse=True)[1]


def _clustered(solid: Solid, cell: float) -> Solid:
    """Vertices in one cell of a grid move to their mean, and merge unless their materials differ."""
    cells = _labels(((solid.vertices - _bounds(solid)[0]) / (cell * _diagonal(solid)) + 0.5).astype(np.int64))
    means = np.stack([np.bincount(cells, axis) for axis in solid.vertices.T], axis=1) / np.bincount(cells)[:, None]
    corners = cells[solid.faces]
    ordered = np.sort(corners, axis=1)
    distinct = np.sort(np.unique(ordered, axis=0, return_index=True)[1])
    distinct = distinct[np.diff(ordered[distinct]).all(axis=1)]
    faces = corners + solid.face_materials[:, None] * len(means)
    return _only(
        Solid(np.tile(means, (len(solid.materials), 1)), faces, solid.face_materials, solid.materials), distinct
    )


def _collapsed(solid: Solid, budget: int) -> Solid:
    """Quadric edge collapses that leave open edges and the borders between materials in place."""
    if len(solid.faces) <= budget:
        return solid
    # The library carries no face attributes, so each material moves to its own place along x, and is known by it after.
    origin, diagonal = _bounds(solid).mean(axis=0), _diagonal(solid)
    points = (solid.vertices.astype(float) - origin) / diagonal
    shift = np.zeros(len(points))
    shift[solid.faces] = solid.face_materials[:, None] * _MATERIAL_SPACING
    points[:, 0] += shift
    points, faces = fast_simplification.simplify(points, solid.faces, target_count=budget, agg=5, preserve_border=True)
    materials = np.rint(points[:, 0] / _MATERIAL_SPACING).astype(np.int32)
    points[:, 0] -= materials * _MATERIAL_SPACING
    return Solid((points * diagonal + origin).astype(np.float32), faces, materials[faces[:, 0]], solid.materials)
