"""All that the views of one object add up to: its pose, shape and front."""

import math
from dataclasses import replace

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.geometry.camera import Camera
from tp2m_ros.geometry.rotations import about_axis, rigid, transformed
from tp2m_ros.perception.objects import PerceivedObject
from tp2m_ros.perception.track_filter import PoseFilter
from tp2m_ros.perception.track_front import QUARTER_TURNS, FrontVote, align

Box = tuple[float, float, float, float]

_SHAPE_MEMORY = 100  # views
_SCORE_MEMORY = 10
_FACE_CENTRES = np.vstack([np.eye(3), -np.eye(3)]) / 2
_MIN_SHARE_IN_IMAGE = 0.25
_MIN_BOX_SIDE_PX = 8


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
        self._views = 0
        self._score = 0.0
        self._extents = np.zeros(3)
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
            score=min(self._score, 1 - self.front.doubt),
            camera_from_object=pose,
            covariance=covariance,
            size=size,
            scale_source=self.filter.scale_source,
            wireframe=replace(self.view.wireframe, points=points, visible=visible),
        )

    def box(self, camera: Camera) -> Box | None:
        """The box that a detector should draw now, or None if the object is out of view."""
        if self.stray:
            return _box(camera, self.stray.camera_from_object, self.stray.size, self.stray.wireframe.points)
        size = self.size
        return _box(camera, self.camera_from_object, size, self._points[self.front.side] * size)

    def _absorb(self, view: PerceivedObject, side: int, reported: bool) -> None:
        self.view, self.view_side = view, side
        self.front.add(side, view.match, self.filter.rotation, reported)
        self._views += 1
        self._point_views[side] += 1
        self._score += (view.score - self._score) / min(self._views, _SCORE_MEMORY)
        extents = np.abs(QUARTER_TURNS[side] @ view.size) / np.linalg.norm(view.size)
        self._extents += (extents - self._extents) / min(self._views, _SHAPE_MEMORY)
        points = view.wireframe.points / view.size
        self._points[side] += (points - self._points[side]) / min(self._point_views[side], _SHAPE_MEMORY)


def _box(camera: Camera, camera_from_object: Array, size: Array, keypoints: Array) -> Box | None:
    if camera_from_object[2, 3] <= 0:
        return None
    # The 3D box's corners stand far outside most objects. Its faces' centres and the keypoints hug them.
    points = transformed(camera_from_object, np.vstack([keypoints, _FACE_CENTRES * size]))
    pixels = camera.project(points[points[:, 2] > 0])
    whole = np.array([pixels.min(axis=0), pixels.max(axis=0)])
    cut = np.clip(whole, 0, [camera.width - 1, camera.height - 1])
    sides = cut[1] - cut[0]
    if sides.min() < _MIN_BOX_SIDE_PX or sides.prod() < _MIN_SHARE_IN_IMAGE * (whole[1] - whole[0]).prod():
        return None
    return tuple(cut.ravel().tolist())
