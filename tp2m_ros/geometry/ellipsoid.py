"""The template that T-Pixel2Mesh deforms, at 156, 618, 2466 and 9858 vertices."""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise

import numpy as np

from tp2m_ros.arrays import Array

_RING_SIZES = (1, 6, 10, 14, 18, 18, 22, 18, 18, 14, 10, 6, 1)


@dataclass(frozen=True)
class Topology:
    """A closed triangle mesh's connections."""

    faces: Array
    """(F, 3), anticlockwise from outside."""

    @cached_property
    def _sides(self) -> tuple[Array, Array]:
        """The (E, 2) edges, and which of them runs from each of the (F, 3) corners to the next."""
        sides = np.sort(np.stack([self.faces, np.roll(self.faces, -1, axis=1)], axis=-1).reshape(-1, 2), axis=1)
        _, first, index = np.unique(sides @ (self.vertex_count, 1), return_index=True, return_inverse=True)
        return sides[first], index.reshape(-1, 3)

    @property
    def vertex_count(self) -> int:
        return int(self.faces.max()) + 1

    @property
    def edges(self) -> Array:
        return self._sides[0]

    @property
    def edge_faces(self) -> Array:
        """(E, 2) the faces on either side of each edge."""
        return np.argsort(self._sides[1].ravel(), kind="stable").reshape(-1, 2) // 3

    @cached_property
    def neighbours(self) -> tuple[Array, Array]:
        """(V, D) neighbours of each vertex, padded with itself, and (V, D) weights that average the real ones."""
        pairs = np.concatenate([self.edges, self.edges[:, ::-1]])
        pairs = pairs[np.argsort(pairs[:, 0], kind="stable")]
        degree = np.bincount(pairs[:, 0])
        real = np.arange(degree.max()) < degree[:, None]
        table = np.repeat(np.arange(len(degree))[:, None], degree.max(), axis=1)
        table[real] = pairs[:, 1]
        return table, (real / degree[:, None]).astype(np.float32)

    def unpooled(self) -> "Topology":
        """Each face split in four. The new vertices follow the old ones, one for each of `edges`."""
        (a, b, c), (ab, bc, ca) = self.faces.T, self._sides[1].T + self.vertex_count
        return Topology(
            np.array([[a, ab, ca], [b, bc, ab], [c, ca, bc], [ab, bc, ca]]).transpose(2, 0, 1).reshape(-1, 3)
        )


def sphere() -> Array:
    """(156, 3) float32 points on the unit sphere, in rings from the top down."""
    rings = []
    for polar, size in zip(np.linspace(0, np.pi, len(_RING_SIZES)), _RING_SIZES, strict=True):
        around = np.arange(size) * 2 * np.pi / size
        rings.append(
            np.stack([np.sin(polar) * np.cos(around), np.sin(polar) * np.sin(around), np.full(size, np.cos(polar))], 1)
        )
    return np.concatenate(rings).astype(np.float32)


@cache
def topology(level: int) -> Topology:
    """The sphere's connections after `level` unpoolings."""
    if level:
        return topology(level - 1).unpooled()
    rings = np.split(np.arange(sum(_RING_SIZES)), np.cumsum(_RING_SIZES)[:-1])
    return Topology(np.array([face for upper, lower in pairwise(rings) for face in _band(upper, lower)]))


def _band(upper: Array, lower: Array) -> list[tuple[int, int, int]]:
    """Triangles between two rings, taking the rings' edges in the order of their midpoints."""
    # Ties go opposite ways on the two sides, so that the mesh is its own mirror image in y.
    edges = [
        (middle, is_lower == (middle < 0.5), is_lower)
        for is_lower, ring in enumerate((upper, lower))
        for middle in (np.arange(len(ring)) + 0.5) / len(ring)
        if len(ring) > 1
    ]
    faces, i, j = [], 0, 0
    for _, _, is_lower in sorted(edges):
        a, b = upper[i % len(upper)], lower[j % len(lower)]
        i, j = i + (not is_lower), j + is_lower
        faces.append((a, b, lower[j % len(lower)] if is_lower else upper[i % len(upper)]))
    return faces
