"""Keypoints for a mesh that has none, carried over from labelled shapes of its category.

All shapes are stretched to the unit cube. The examples that look most like the mesh from the cube's six sides are
bent onto it, taking their keypoints along, and those that fit best vote.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from scipy.ndimage import gaussian_filter, map_coordinates
from scipy.spatial import KDTree

from tp2m_ros.arrays import Array
from tp2m_ros.errors import InputError
from tp2m_ros.synthetic.raster import rasterize
from tp2m_ros.synthetic.shape import Shape, Solid, Symmetry

_VIEW_SIZE = 64
_POINTS = 2000
_CANDIDATES = 16
_VOTERS = 5
_FIELD_SIZE = 16
_REACHES = (0.25, 0.2, 0.15, 0.12, 0.1, 0.08, 0.06, 0.06)
"""How far each round of bending spreads a point's pull, in cube sides."""
_SLIDING_WEIGHT = 0.3
_TRUSTED_PULL = 0.8
_BENDING_COST = 0.25
_SIDE_SPACING = 0.5
_ON_SURFACE = 0.04
_ON_FLOOR = 0.01
_FOOT_STRETCH = 4


@dataclass(frozen=True)
class Scan:
    """A solid in the unit cube, as seen from the six sides."""

    origin: Array
    extent: Array
    depths: Array
    """(6, S, S) from 0 to 1, which is also the value where nothing is seen."""
    surface: Array
    """(N, 3), a point for each covered pixel."""
    sides: Array
    """(N,) the side that saw each point: twice its axis, plus 1 for the far side."""

    @classmethod
    def from_solid(cls, solid: Solid, size: int = _VIEW_SIZE) -> "Scan":
        origin, extent = solid.vertices.min(axis=0), np.ptp(solid.vertices, axis=0).clip(min=1e-6)
        corners = ((solid.vertices - origin) / extent * 2 - 1)[solid.faces]
        views = [np.roll(corners, 2 - axis, axis=2) * (1, 1, sign) + (0, 0, 2) for axis in range(3) for sign in (-1, 1)]
        images = torch.arange(6).repeat_interleave(len(corners))
        nearness = rasterize(torch.from_numpy(np.concatenate(views)).float(), images, 6, size)[1].numpy()
        depths = ((3 - nearness) / 2).clip(0, 1)
        sides, rows, columns = np.nonzero(nearness)
        along = np.where(sides % 2, 1 - depths[sides, rows, columns], depths[sides, rows, columns])
        in_view = np.stack([(columns + 0.5) / size, (rows + 0.5) / size, along], axis=1)
        surface = np.take_along_axis(in_view, (np.arange(3) + 2 - sides[:, None] // 2) % 3, axis=1)
        return cls(origin, extent, depths, surface, sides)

    def sample(self) -> tuple[Array, Array]:
        chosen = np.random.default_rng(0).permutation(len(self.sides))[:_POINTS]
        return self.surface[chosen], self.sides[chosen]


class Labeller:
    """Places one category's keypoints, given examples of that category."""

    def __init__(self, examples: Sequence[Shape]) -> None:
        if len({example.category for example in examples}) != 1 or examples[0].category is None:
            raise InputError("Placing keypoints takes at least one example, and all of one category.")
        self._examples = [(example, Scan.from_solid(example.solid)) for example in examples]

    def __call__(self, solid: Solid, symmetry: Symmetry = Symmetry.NONE) -> Array:
        """(K, 3) keypoints of a solid that faces +x with z up, in its own frame."""
        target = Scan.from_solid(solid)
        if not len(target.surface):
            raise InputError("The mesh has no surface to place keypoints on.")
        fits = [_carried(example, scan, target) for example, scan in self._candidates(target, symmetry)]
        votes = [keypoints for _, keypoints in sorted(fits, key=lambda fit: fit[0])[:_VOTERS]]
        return np.asarray(_consensus(np.array(votes), target) * target.extent + target.origin, np.float32)

    def _candidates(self, target: Scan, symmetry: Symmetry) -> list[tuple[Shape, Scan]]:
        # Keypoints mean something else on a round shape: a round table's corners are on its rim.
        is_round = symmetry is Symmetry.ROUND
        alike = [pair for pair in self._examples if (pair[0].symmetry is Symmetry.ROUND) == is_round]
        ranked = sorted(alike or self._examples, key=lambda pair: float(np.abs(pair[1].depths - target.depths).mean()))
        return ranked[:_CANDIDATES]


def _carried(example: Shape, scan: Scan, target: Scan) -> tuple[float, Array]:
    """Bends the example onto the target. Returns the cost of the fit, and where its keypoints went."""
    keypoints = (example.keypoints - scan.origin) / scan.extent
    clearance, on_floor = KDTree(scan.surface).query(keypoints)[0], keypoints[:, 2] < _ON_FLOOR
    (start, sides), (goal, goal_sides) = scan.sample(), target.sample()
    points, goal_tree = start, _tree(goal, goal_sides)
    for reach in _REACHES:
        tree = _tree(points, sides)
        (gaps, ahead), (goal_gaps, behind) = goal_tree.query(tree.data), tree.query(goal_tree.data)
        pulled = np.concatenate([np.arange(len(points)), behind])
        field = _field(points[pulled], np.vstack([goal[ahead], goal]) - points[pulled], sides[pulled], reach)
        points, keypoints = _moved(points, field), _moved(keypoints, field)
    keypoints[on_floor, 2] = 0
    cost = gaps.mean() + goal_gaps.mean() + _BENDING_COST * np.linalg.norm(points - start, axis=1).mean()
    return float(cost), np.column_stack([keypoints, clearance])


def _tree(points: Array, sides: Array) -> KDTree:
    """Points seen from different sides lie apart in a fourth dimension, so a seat's top never pairs with its bottom."""
    return KDTree(np.column_stack([points, sides * _SIDE_SPACING]))


def _field(points: Array, pulls: Array, sides: Array, reach: float) -> Array:
    """(3, G, G, G) local means of the pulls. A point says most about the axis that it was seen along."""
    shape = (_FIELD_SIZE,) * 3
    cells = np.ravel_multi_index(tuple(np.rint(points * (_FIELD_SIZE - 1)).astype(int).T), shape, mode="clip")

    def spread(values: Array) -> Array:
        sums = np.bincount(cells, values, minlength=_FIELD_SIZE**3).reshape(shape)
        return np.asarray(gaussian_filter(sums, reach * (_FIELD_SIZE - 1), mode="constant"))

    # A long pull is probably towards a part that only one of the shapes has, such as a rail between the legs.
    trust = np.exp(-((np.linalg.norm(pulls, axis=1) / (_TRUSTED_PULL * reach)) ** 2))
    weights = np.where(sides // 2 == np.arange(3)[:, None], 1, _SLIDING_WEIGHT)
    return np.stack([spread(trust * w * p) / (spread(w) + 1e-6) for w, p in zip(weights, pulls.T, strict=True)])


def _moved(points: Array, field: Array) -> Array:
    at = points.T * (_FIELD_SIZE - 1)
    return np.asarray(points + np.stack([map_coordinates(f, at, order=1, mode="nearest") for f in field], axis=1))


def _consensus(votes: Array, target: Scan) -> Array:
    """The median of (voters, K, 4) keypoints and clearances, brought as near the surface as it was on the examples."""
    median = np.median(votes, axis=0)
    keypoints, clearance = median[:, :3].clip(0, 1), median[:, 3]
    for keypoint, gap in zip(keypoints, clearance, strict=True):
        # A foot belongs on something that touches the floor, however near a rail above it may be.
        stretch = (1, 1, _FOOT_STRETCH if keypoint[2] == 0 else 1)
        offsets = target.surface - keypoint
        offset = offsets[np.linalg.norm(offsets * stretch, axis=1).argmin()]
        if gap < min(_ON_SURFACE, distance := np.linalg.norm(offset)):
            keypoint += offset * (1 - gap / distance)
    return np.asarray(keypoints)
