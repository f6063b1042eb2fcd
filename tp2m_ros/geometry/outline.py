"""The area that a mesh covers in an image, from its contour alone, for a fraction of the cost of drawing its faces."""

import math

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.compiled import compiled

_FINE = 2  # samples along a pixel's side


class Outliner:
    """For any meshes with these (F, 3) faces.

    Walk round each face clockwise. An edge between two faces that lie side by side in the image is walked once each
    way, which cancels. The edges that remain wind round a point once for each face that covers it.
    """

    def __init__(self, faces: Array) -> None:
        self._faces = faces.astype(np.uint32)
        self.vertex_count = int(faces.max()) + 1
        sides = np.stack([self._faces, np.roll(self._faces, -1, axis=1)], axis=2).reshape(-1, 2)
        self._edges, edge_of_side = np.unique(np.sort(sides, axis=1), axis=0, return_inverse=True)
        self._edge_of_side = edge_of_side.reshape(-1, 3).astype(np.uint32)

    def __call__(self, pixels: Array, size: int) -> Array:
        """(size, size) float32: the share of each pixel that is covered, with the vertices at (V, 2) pixels."""
        if len(pixels) < self.vertex_count:
            raise ValueError(f"The faces need {self.vertex_count} vertices, not {len(pixels)}.")
        samples = np.ascontiguousarray((pixels + 0.5) * _FINE - 0.5, float)
        walks = _net_walks(samples, self._faces, self._edge_of_side, len(self._edges))
        return _coverage(_crossings(samples, self._edges, walks, size * _FINE))


@compiled
def _net_walks(points: Array, faces: Array, edge_of_side: Array, edge_count: int) -> Array:
    """For each edge, how much more often it is walked from its lower vertex than towards it."""
    walks = np.zeros(edge_count, np.int32)
    for face in range(len(faces)):
        a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
        x, y = points[a, 0], points[a, 1]
        clockwise = (points[b, 0] - x) * (points[c, 1] - y) > (points[b, 1] - y) * (points[c, 0] - x)
        for side, rising in enumerate((a < b, b < c, c < a)):
            walks[edge_of_side[face, side]] += 2 * (rising == clockwise) - 1
    return walks


@compiled
def _crossings(points: Array, edges: Array, walks: Array, size: int) -> Array:
    """(size + 1, size): by how much the winding number changes on the way down to each sample."""
    changes = np.zeros((size + 1, size), np.int16)
    for edge, count in enumerate(walks):
        if not count:
            continue
        a, b = edges[edge, 0], edges[edge, 1]
        if points[a, 0] > points[b, 0]:
            a, b, count = b, a, -count
        slope = (points[b, 1] - points[a, 1]) / (points[b, 0] - points[a, 0])
        for column in range(_next_sample(points[a, 0], size), _next_sample(points[b, 0], size)):
            changes[_next_sample(points[a, 1] + slope * (column - points[a, 0]), size), column] += count
    return changes


@compiled
def _next_sample(position: float, size: int) -> int:
    """From 0 to `size`. NaN gives 0."""
    return math.ceil(min(position, size)) if position > 0 else 0


@compiled
def _coverage(changes: Array) -> Array:
    size = changes.shape[1] // _FINE
    image, winding = np.zeros((size, size), np.float32), np.zeros(size * _FINE, np.int16)
    for row in range(size * _FINE):
        for column in range(size * _FINE):
            winding[column] += changes[row, column]
        for column in range(size):
            covered = 0
            for sample in range(_FINE):
                covered += winding[_FINE * column + sample] != 0
            image[row // _FINE, column] += np.float32(covered) / np.float32(_FINE**2)
    return image
