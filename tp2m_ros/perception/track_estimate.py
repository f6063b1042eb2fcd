"""All that the views of one object add up to: its pose, shape and front."""

import math
from dataclasses import replace

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.geometry.camera import Camera
from tp2m_ros.geometry.rotations import about_axis, angle_between, rigid
from tp2m_ros.perception.boxes import Box, projected_box
from tp2m_ros.perception.objects import PerceivedObject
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
        self._best_scores = np.zeros(4)  # of the views that took each side for the front
        self._extents, self._extent_weights = np.zeros(3), np.zeros(3)
        # Keypoints are named after the front, so each choice of front has its own mean, as shares of the extents.
        self._points = np.zeros((4, *view.wireframe.points.shape))
        self._point_views = np.zeros(4)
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
        extents = np.abs(self._extents @ QUARTER_TURNS[self.side])
        return np.asarray(extents * self.filter.diagonal_m / np.linalg.norm(extents))

    @property
    def score(self) -> float:
        """That of the best view with this front, unless other views dispute it. A held frame needs no front."""
        if self._is_held:
            return float(self._best_scores.max())
        return min(float(self._best_scores[self.side]), 1 - self.front.doubt)

    @property
    def view_agrees(self) -> bool:
        """Whether the latest view's front looks like the one that all have voted for."""
        return bool(alike(self.front.side, self.view.match.symmetry)[self.view_side])

    @property
    def front_yaw(self) -> float:
        """Of the front that the views have voted for, in the reported frame."""
        return math.remainder((self.front.side - self.side) * QUARTER, math.tau)

    @property
    def camera_from_object(self) -> Array:
        return np.asarray(self.filter.camera_from_object @ rigid(QUARTER_TURNS[self.side], 0))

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
            if angle_between(before, self.filter.rotation) > QUARTER / 2:
                self.front.fade(math.inf)  # the votes were for the sides of a frame that has been given up
            side = nearest_side(view.camera_from_object[:3, :3], self.filter.rotation)
            self._absorb(view, side if view.match.symmetry else self.front.side, standing, reported)
        elif standing.trusted:
            self.stray = view
        return accepted

    def perceived(self) -> PerceivedObject:
        """The filtered object, with the latest view's detection and match."""
        pose, size, covariance = self.camera_from_object, self.size, self.filter.covariance
        covariance[3:, 3:] += (self.front.doubt * math.pi**2 + self.front_yaw**2) * np.outer(pose[:3, 2], pose[:3, 2])
        points = self._points[self.side] * size
        # A view with another front has other names for the same corners.
        seen = self.view.wireframe.points / self.view.size @ QUARTER_TURNS[(self.view_side - self.side) % 4].T
        nearest = np.linalg.norm(points[:, None] - seen * size, axis=-1).argmin(axis=1)
        visible = self.view.wireframe.visible[slice(None) if self.view_side == self.side else nearest]
        return replace(
            self.view,
            score=self.score,
            camera_from_object=pose,
            covariance=covariance,
            size=size,
            scale_source=self.filter.scale_source,
            wireframe=replace(self.view.wireframe, points=points, visible=visible),
        )

    def box(self, camera: Camera) -> Box | None:
        """The box that a detector should draw now, or None if the object is out of view."""
        if self.stray:
            return projected_box(camera, self.stray.camera_from_object, self.stray.size, self.stray.wireframe.points)
        size = self.size
        return projected_box(camera, self.camera_from_object, size, self._points[self.side] * size)

    def _facing_as_filtered(self, view: PerceivedObject) -> Array:
        """The view's rotation, without the turns that are a matter of which side is the front.

        A box's sides are easily confused, while its edges are plain. A chair that is a quarter turn off is just wrong.
        """
        rotation = view.camera_from_object[:3, :3]
        yaw = yaw_between(rotation, self.filter.rotation)
        period = QUARTER if self.is_symmetric or view.match.symmetry == 4 else math.pi
        rest = math.remainder(yaw, period) if view.match.symmetry else 0
        return np.asarray(rotation @ about_axis(2, rest - yaw))

    def _absorb(self, view: PerceivedObject, side: int, standing: Standing, reported: bool) -> None:
        self.view, self.view_side = view, side
        points = view.wireframe.points / view.size
        symmetric = view.match.symmetry != 1 or np.abs(points).min() > _CORNER_SHARE
        self._symmetric_lead += ((1 if symmetric else -1) * view.score - self._symmetric_lead) / _SHAPE_MEMORY
        if self.is_symmetric or (side - self.front.side) % 2 == 0:
            self.front.add(side, view.match, self.filter.rotation, standing.trusted, reported)
        if not self._is_held:
            self.side = self.front.side
        self._point_views[side] += 1
        self._best_scores = np.maximum(self._best_scores, view.score * alike(side, view.match.symmetry))
        # An image measures the extents that lie across the ray, as angles. One along the ray is the network's guess.
        distance = np.linalg.norm(self.filter.position)
        extents = np.abs(QUARTER_TURNS[side] @ view.size) * distance / np.linalg.norm(view.camera_from_object[:3, 3])
        weights = (1 - self.filter.line_of_sight**2) ** 2 + _LEAST_WEIGHT
        self._extent_weights = (1 - 1 / _SHAPE_MEMORY) * self._extent_weights + weights
        self._extents += (extents - self._extents) * weights / self._extent_weights
        self._points[side] += (points - self._points[side]) / min(self._point_views[side], _SHAPE_MEMORY)
