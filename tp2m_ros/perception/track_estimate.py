"""All that the views of one object add up to: its pose, shape and front."""

import math
from dataclasses import replace

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.geometry.camera import Camera
from tp2m_ros.geometry.rotations import about_axis, rigid
from tp2m_ros.perception.objects import PerceivedObject
from tp2m_ros.perception.track_boxes import Box, projected_box
from tp2m_ros.perception.track_filter import PoseFilter
from tp2m_ros.perception.track_front import QUARTER_TURNS, FrontVote, align, alike

_SHAPE_MEMORY = 100  # views
_LEAST_WEIGHT = 0.01


class Estimate:
    def __init__(self, view: PerceivedObject, camera_is_tracked: bool) -> None:
        self.filter = PoseFilter(view, camera_is_tracked)
        self.front = FrontVote()
        self.view = view
        """The latest view that was taken in."""
        self.view_side = 0
        """The side that it took for the front."""
        self.stray: PerceivedObject | None = None
        """The last frame's view, if the filter refused it. The object may have moved there."""
        self._best_scores = np.zeros(4)  # of the views that took each side for the front
        self._extents, self._extent_weights = np.zeros(3), np.zeros(3)
        # Keypoints are named after the front, so each choice of front has its own mean, as shares of the extents.
        self._points = np.zeros((4, *view.wireframe.points.shape))
        self._point_views = np.zeros(4)
        self._absorb(view, 0, reported=False)

    @property
    def category(self) -> str:
        return self.view.category

    @property
    def size(self) -> Array:
        """(3,) metres along the axes of the reported frame."""
        extents = np.abs(self._extents @ QUARTER_TURNS[self.front.side])
        return np.asarray(extents * self.filter.diagonal_m / np.linalg.norm(extents))

    @property
    def score(self) -> float:
        """That of the best view with this front, unless other views dispute the front."""
        return min(float(self._best_scores[self.front.side]), 1 - self.front.doubt)

    @property
    def view_agrees(self) -> bool:
        """Whether the latest view's front looks like the track's."""
        return bool(alike(self.front.side, self.view.match.symmetry)[self.view_side])

    @property
    def camera_from_object(self) -> Array:
        return np.asarray(self.filter.camera_from_object @ rigid(QUARTER_TURNS[self.front.side], 0))

    def update(self, view: PerceivedObject | None, trusted: bool, reported: bool) -> bool:
        """Take in this frame's view. False if there is none, or it lies too far from where the object should be."""
        self.stray = None
        if view is None:
            return False
        rotation = view.camera_from_object[:3, :3]
        side, yaw = align(rotation, self.filter.rotation)
        if view.match.symmetry == 0:
            side = self.front.side
        else:
            yaw = side * math.pi / 2
        accepted = self.filter.update(view, rotation @ about_axis(2, -yaw), trusted)
        if accepted:
            self._absorb(view, side, reported)
        elif trusted:
            self.stray = view
        return accepted

    def perceived(self) -> PerceivedObject:
        """The filtered object, with the latest view's detection and match."""
        pose, size, covariance = self.camera_from_object, self.size, self.filter.covariance
        covariance[3:, 3:] += self.front.doubt * math.pi**2 * np.outer(pose[:3, 2], pose[:3, 2])
        points = self._points[self.front.side] * size
        # A view with another front has other names for the same corners.
        seen = self.view.wireframe.points / self.view.size @ QUARTER_TURNS[(self.view_side - self.front.side) % 4].T
        nearest = np.linalg.norm(points[:, None] - seen * size, axis=-1).argmin(axis=1)
        visible = self.view.wireframe.visible[slice(None) if self.view_side == self.front.side else nearest]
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
        return projected_box(camera, self.camera_from_object, size, self._points[self.front.side] * size)

    def _absorb(self, view: PerceivedObject, side: int, reported: bool) -> None:
        self.view, self.view_side = view, side
        self.front.add(side, view.match, self.filter.rotation, reported)
        self._point_views[side] += 1
        self._best_scores = np.maximum(self._best_scores, view.score * alike(side, view.match.symmetry))
        # An image measures the extents that lie across the ray, as angles. One along the ray is the network's guess.
        distance = np.linalg.norm(self.filter.position)
        extents = np.abs(QUARTER_TURNS[side] @ view.size) * distance / np.linalg.norm(view.camera_from_object[:3, 3])
        weights = (1 - self.filter.line_of_sight**2) ** 2 + _LEAST_WEIGHT
        self._extent_weights = (1 - 1 / _SHAPE_MEMORY) * self._extent_weights + weights
        self._extents += (extents - self._extents) * weights / self._extent_weights
        points = view.wireframe.points / view.size
        self._points[side] += (points - self._points[side]) / min(self._point_views[side], _SHAPE_MEMORY)
