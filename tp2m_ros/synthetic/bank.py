"""Many shapes in a few flat tensors, ready to be drawn in batches."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.raster import runs, turned
from tp2m_ros.synthetic.shape import Shape

ABSENT = -1


@dataclass(frozen=True)
class Triangles:
    corners: Tensor
    """(T, 3, 3) in the world."""
    instance: Tensor
    """(T,) the placed solid that each comes from."""
    face: Tensor
    """(T,) rows of the bank's faces."""

    def where(self, keep: Tensor) -> "Triangles":
        rows = keep.nonzero()[:, 0]
        return Triangles(self.corners[rows], self.instance[rows], self.face[rows])


class ShapeBank:
    """Shapes in canonical space: centred on their box and divided by its diagonal.

    Solid i is shape i; the loads follow. A shape with no category has the index `len(categories)`.
    """

    def __init__(self, shapes: Sequence[Shape], categories: Sequence[str], device: torch.device) -> None:
        self.categories = tuple(categories)
        self.device = device
        self.category = np.array([(*categories, None).index(shape.category) for shape in shapes])
        self.symmetry = np.array([shape.symmetry for shape in shapes])
        self.by_artist = np.array([bool(shape.name) for shape in shapes])
        low, high = np.array([(s.solid.vertices.min(axis=0), s.solid.vertices.max(axis=0)) for s in shapes]).swapaxes(
            0, 1
        )
        centres = (low + high) / 2
        self.diagonal_m = np.linalg.norm(high - low, axis=1)
        self.extents = (high - low) / self.diagonal_m[:, None]
        self.keypoints = np.full((len(shapes), max(1, *(len(s.keypoints) for s in shapes)), 3), np.nan)
        for i, shape in enumerate(shapes):
            self.keypoints[i, : len(shape.keypoints)] = (shape.keypoints - centres[i]) / self.diagonal_m[i]

        loads = {i: shape.load for i, shape in enumerate(shapes) if shape.load is not None}
        self.load = np.full(len(shapes), ABSENT)
        self.load[list(loads)] = len(shapes) + np.arange(len(loads))
        solids, owners = [*(shape.solid for shape in shapes), *loads.values()], [*range(len(shapes)), *loads]

        def joined(parts: Sequence[Array], dtype: torch.dtype) -> Tensor:
            return torch.from_numpy(np.concatenate(parts)).to(device).to(dtype)

        def starts(counts: Sequence[int]) -> Tensor:
            return torch.tensor(np.cumsum([0, *counts]), device=device)

        placed = [(s.vertices - centres[i]) / self.diagonal_m[i] for s, i in zip(solids, owners, strict=True)]
        self.vertices = joined(placed, torch.float32)
        self._first_face = starts([len(s.faces) for s in solids])
        first_vertex = starts([len(s.vertices) for s in solids])[:-1].repeat_interleave(self._first_face.diff())
        self.faces = joined([s.faces for s in solids], torch.int32) + first_vertex[:, None].int()
        self.face_materials = joined([s.face_materials for s in solids], torch.int32)
        self._first_material = starts([len(s.materials) for s in solids])
        rows = [(*m.rgb, m.gloss, m.recolour, m.texture, m.glow) for s in solids for m in s.materials]
        self._materials = torch.tensor(rows, dtype=torch.float32, device=device)
        self.normals = _vertex_normals(self.vertices, self.faces)

    def triangles(self, solids: Tensor, world_from_solid: Tensor) -> Triangles:
        """The triangles of (I,) solids, any of them ABSENT, under (I, 3, 4) transforms."""
        instance, face = _members(self._first_face, solids)
        transforms = world_from_solid[instance, None]
        corners = turned(transforms[..., :3], self.vertices[self.faces[face]]) + transforms[..., 3]
        return Triangles(corners, instance, face)

    def materials(self, solids: Tensor) -> tuple[Tensor, Tensor]:
        """The (M, 7) fields of every `Material` of (I,) solids in turn, and the (I,) first row of each solid."""
        instance, rows = _members(self._first_material, solids)
        return self._materials[rows], torch.searchsorted(instance, torch.arange(len(solids), device=self.device))


def _members(first: Tensor, solids: Tensor) -> tuple[Tensor, Tensor]:
    instance, offset = runs((first[solids + 1] - first[solids]) * (solids != ABSENT))
    return instance, first[solids][instance] + offset


def _vertex_normals(vertices: Tensor, faces: Tensor) -> Tensor:
    normals = torch.zeros_like(vertices)
    for chunk in faces.split(1 << 22):
        a, b, c = vertices[chunk].unbind(1)
        normals.index_add_(0, chunk.flatten(), torch.linalg.cross(b - a, c - a).repeat_interleave(3, dim=0))
    return torch.nn.functional.normalize(normals, dim=1)
