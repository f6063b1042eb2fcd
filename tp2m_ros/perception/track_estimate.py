"""All that the views of one object add up to: its pose, shape and front."""

import math

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.compiled import Matrix, Vector, kernel
from tp2m_ros.geometry.mesh import Mesh
from tp2m_ros.perception.algebra import add_outer, applied, from_rotation_vector, length, product, turn_between
from tp2m_ros.perception.objects import PerceivedObject, Wireframe
from tp2m_ros.perception.track_boxes import hugging_points
from tp2m_ros.perception.track_filter import PoseFilter
from tp2m_ros.perception.track_front import QUARTER, QUARTER_TURNS, FrontVote, alike, nearest_side, yaw_between
from tp2m_ros.perception.track_noise import Standing

_SHAPE_MEMORY = 100  # views
_LEAST_WEIGHT = 0.01
_CORNER_SHARE = 0.3  # of each extent: a keypoint that is further from the centre along all three is at a corner


class Estimate:
    def __init__(self, view: PerceivedObject, standing: Standing, camera_is_tracked: bool) -> None:
        self.filter = PoseFilter(view, standing, camera_is_tracked)
        self.front = FrontVote()
        self.side = 0
        """The side that the reported x axis points through. It is the front, unless the frame is held."""
        self.hold_frame = False
        """Keep `side` as it is, if the object is symmetric."""
        self.view = view
        """The latest view that was taken in."""
        self.view_side = 0
        """The side that it took for the front."""
        self.stray: PerceivedObject | None = None
        """The last frame's view, if the filter refused it. The object may have moved there."""
        self._symmetric_lead = 0.0
        self._best_scores = [0.0] * 4  # of the views that took each side for the front
        self._extents, self._extent_weights = np.zeros(3), np.zeros(3)
        # Keypoints are named after the front, so each choice of front has its own mean, as shares of the extents.
        self._points = np.zeros((4, *view.wireframe.points.shape))
        self._point_views = [0] * 4
        self._absorb(view, 0, standing, reported=False)

    @property
    def category(self) -> str:
        return self.view.category

    @property
    def is_symmetric(self) -> bool:
        """Whether most views show a box or a symmetric shape, which fills the same space with another front."""
        return self._symmetric_lead > 0

    @property
    def size(self) -> Array:
        """(3,) metres along the axes of the reported frame."""
        return np.asarray(_facing(self._extents, self.side) * (self.filter.diagonal_m / length(self._extents)))

    @property
    def score(self) -> float:
        """That of the best view with this front, unless other views dispute it. A held frame needs no front."""
        if self._is_held:
            return max(self._best_scores)
        return min(self._best_scores[self.side], 1 - self.front.doubt)

    @property
    def view_agrees(self) -> bool:
        """Whether the latest view's front looks like the one that all have voted for."""
        return alike(self.front.side, self.view.match.symmetry)[self.view_side]

    @property
    def front_yaw(self) -> float:
        """Of the front that the views have voted for, in the reported frame."""
        return math.remainder((self.front.side - self.side) * QUARTER, math.tau)

    @property
    def camera_from_object(self) -> Array:
        pose = self.filter.camera_from_object
        if self.side:
            pose[:3, :3] = product(self.filter.rotation, QUARTER_TURNS[self.side])
        return pose

    @property
    def _is_held(self) -> bool:
        return self.hold_frame and self.is_symmetric

    def update(self, view: PerceivedObject | None, standing: Standing, reported: bool) -> bool:
        """Take in this frame's view. False if there is none, or it lies too far from where the object should be."""
        self.stray = None
        if view is None:
            return False
        before = self.filter.rotation
        accepted = self.filter.update(view, self._facing_as_filtered(view), standing)
        if accepted:
            if length(turn_between(before, self.filter.rotation)) > QUARTER / 2:
                self.front.fade(math.inf)  # the votes were for the sides of a frame that has been given up
            side = nearest_side(view.camera_from_object[:3, :3], self.filter.rotation)
            self._absorb(view, side if view.match.symmetry else self.front.side, standing, reported)
        elif standing.trusted:
            self.stray = view
        return accepted

    def perceived(self, mesh: Mesh | None) -> PerceivedObject:
        """The filtered object, with the latest view's detection and match."""
        pose, size, covariance, view = self.camera_from_object, self.size, self.filter.covariance, self.view
        add_outer(covariance[3:, 3:], pose[:3, 2], pose[:3, 2], self.front.doubt * math.pi**2 + self.front_yaw**2)
        points, visible = self._points[self.side] * size, view.wireframe.visible
        if self.view_side != self.side:  # a view with another front has other names for the same corners
            seen = view.wireframe.points / view.size @ QUARTER_TURNS[(self.view_side - self.side) % 4].T
            visible = visible[np.linalg.norm(points[:, None] - seen * size, axis=-1).argmin(axis=1)]
        return PerceivedObject(
            category=view.category,
            score=self.score,
            detection=view.detection,
            camera_from_object=pose,
            covariance=covariance,
            size=size,
            scale_source=self.filter.scale_source,
            wireframe=Wireframe(points, view.wireframe.edges, view.wireframe.names, visible),
            match=view.match,
            mesh=mesh,
        )

    def outermost_points(self) -> Array:
        """(N, 3) in the camera's frame: a detector should now draw its box round these."""
        if stray := self.stray:
            return hugging_points(stray.camera_from_object, stray.size, stray.wireframe.points / stray.size)
        return hugging_points(self.camera_from_object, self.size, self._points[self.side])

    def _facing_as_filtered(self, view: PerceivedObject) -> Array:
        """The view's rotation, without the turns that are a matter of which side is the front.

        A box's sides are easily confused, while its edges are plain. A chair that is a quarter turn off is just wrong.
        """
        rotation = view.camera_from_object[:3, :3]
        yaw = yaw_between(rotation, self.filter.rotation)
        period = QUARTER if self.is_symmetric or view.match.symmetry == 4 else math.pi
        rest = math.remainder(yaw, period) if view.match.symmetry else 0
        return product(rotation, from_rotation_vector(np.array([0, 0, rest - yaw])))

    def _absorb(self, view: PerceivedObject, side: int, standing: Standing, reported: bool) -> None:
        self.view, self.view_side = view, side
        points = view.wireframe.points / view.size
        symmetric = view.match.symmetry != 1 or _are_at_corners(points)
        self._symmetric_lead += ((1 if symmetric else -1) * view.score - self._symmetric_lead) / _SHAPE_MEMORY
        if self.is_symmetric or (side - self.front.side) % 2 == 0:
            self.front.add(side, view.match, self.filter.rotation, standing.trusted, reported)
        if not self._is_held:
            self.side = self.front.side
        self._point_views[side] += 1
        self._points[side] += (points - self._points[side]) / min(self._point_views[side], _SHAPE_MEMORY)
        for each, is_alike in enumerate(alike(side, view.match.symmetry)):
            if is_alike and view.score > self._best_scores[each]:
                self._best_scores[each] = float(view.score)
        seen = _facing(view.size, side), length(view.camera_from_object[:3, 3])
        _average_extents(self._extents, self._extent_weights, *seen, self.filter.position, self.filter.rotation)


def _facing(extents: Array, side: int) -> Array:
    """A box's extents after `side` quarter turns."""
    return extents[[1, 0, 2]] if side % 2 else extents


@kernel
def _are_at_corners(shares: Matrix) -> bool:
    for point in range(len(shares)):
        for axis in range(3):
            if abs(shares[point, axis]) <= _CORNER_SHARE:
                return False
    return True


@kernel
def _average_extents(
    extents: Vector, weights: Vector, size: Vector, distance: float, position: Vector, rotation: Matrix
) -> None:
    """Take a view's `size` at its `distance` into the mean `extents` at the filter's pose, and into their `weights`.

    An image measures the extents that lie across the ray, as angles. One along the ray is the network's guess.
    """
    ray = applied(rotation.T, position)
    for axis in range(3):
        weight = (1 - (ray[axis] / length(ray)) ** 2) ** 2 + _LEAST_WEIGHT
        weights[axis] = (1 - 1 / _SHAPE_MEMORY) * weights[axis] + weight
        extents[axis] += (size[axis] * length(position) / distance - extents[axis]) * weight / weights[axis]
