"""What a solid's shape alone tells: its symmetry, and keypoints that mean the same on others of its kind."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from tp2m_ros.arrays import Array
from tp2m_ros.geometry.rotations import about_axis
from tp2m_ros.synthetic.landmarks import Scan
from tp2m_ros.synthetic.shape import Solid, Symmetry

_VIEW_SIZE = 128
_TRIED_POINTS = 4000
_SAME_PLACE = 0.02
"""In diagonals of the box."""
_MOST_STRAY_SHARE = 0.005
_TURNS_DEG = {Symmetry.ROUND: (90, 45, 20), Symmetry.QUARTER_TURN: (90,), Symmetry.HALF_TURN: (180,)}

_CORNERS = np.array(list(product((1, 0), (0, 1), (1, 0))))
# As in the shipped categories, left is the left of someone who faces the object, and so lies at -y.
_SIDE_NAMES = {0: ("back", "front"), 2: ("bottom", "top"), 1: ("left", "right")}


@dataclass(frozen=True)
class Skeleton:
    """The keypoints of several solids of one kind."""

    names: tuple[str, ...]
    edges: tuple[tuple[int, int], ...]
    keypoints: Sequence[Array]
    """(K, 3) for each solid, in its frame."""


class Outline:
    """The surface of a solid that can be seen from outside."""

    def __init__(self, solid: Solid) -> None:
        self._scan = scan = Scan.from_solid(solid, _VIEW_SIZE)
        self.diagonal_m = float(np.linalg.norm(scan.extent))
        self._tree = KDTree((scan.surface - 0.5) * scan.extent / self.diagonal_m, balanced_tree=False)

    @property
    def is_blank(self) -> bool:
        return not self._tree.n

    def symmetry(self) -> Symmetry:
        for symmetry, turns_deg in _TURNS_DEG.items():
            if all(self._is_unchanged_by(about_axis(2, np.radians(turn))) for turn in turns_deg):
                return symmetry
        return Symmetry.NONE

    def stands_sideways(self) -> bool:
        """Whether its front mirrors its back, while its left does not mirror its right."""
        return self._is_unchanged_by(np.diag([-1, 1, 1])) and not self._is_unchanged_by(np.diag([1, -1, 1]))

    def corners(self) -> Array:
        """(8, 3) the points nearest to the box's corners, once the box is stretched to a cube."""
        surface = self._scan.surface
        nearest = [np.square(surface - corner).sum(axis=1).argmin() for corner in _CORNERS]
        return np.asarray(surface[nearest] * self._scan.extent + self._scan.origin)

    def _is_unchanged_by(self, transform: Array) -> bool:
        tried = np.random.default_rng(0).choice(self._tree.data, _TRIED_POINTS)
        distances = self._tree.query(tried @ transform.T, distance_upper_bound=_SAME_PLACE)[0]
        return bool(np.isinf(distances).mean() <= _MOST_STRAY_SHARE)


def corner_skeleton(outlines: Sequence[Outline]) -> Skeleton:
    """The box, shrunk onto each solid. Corners that meet on all of them, as a thin panel's do, become one keypoint."""
    corners = np.array([outline.corners() for outline in outlines])
    scaled = corners / np.array([outline.diagonal_m for outline in outlines])[:, None, None]
    gaps = np.linalg.norm(scaled[:, :, None] - scaled[:, None], axis=-1).max(axis=0)
    count, group = connected_components(gaps < 2 * _SAME_PLACE)
    sides = [(a, b) for a, b in combinations(range(len(_CORNERS)), 2) if (_CORNERS[a] != _CORNERS[b]).sum() == 1]
    edges = {(int(min(group[a], group[b])), int(max(group[a], group[b]))) for a, b in sides if group[a] != group[b]}
    return Skeleton(
        names=tuple(_name(_CORNERS[group == index]) for index in range(count)),
        edges=tuple(sorted(edges)),
        keypoints=list(np.stack([corners[:, group == index].mean(axis=1) for index in range(count)], axis=1)),
    )


def _name(corners: Array) -> str:
    """The sides of the box that all these corners lie on."""
    shared = [names[corners[0, axis]] for axis, names in _SIDE_NAMES.items() if not np.ptp(corners[:, axis])]
    return "_".join(shared) or "middle"
